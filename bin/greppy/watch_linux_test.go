package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"greppy/bin/greppy/greppytest"
	"greppy/index/watch/watchtest"
	"greppy/schema/limits"
)

// watched is a repository whose watcher ends when the test removes the store.
func watched(t *testing.T) *greppytest.Repo {
	files := map[string]string{"go.mod": "module shop\n", "cart/cart.go": "package cart\n\nfunc TotalPrice() int { return 1 }\n"}
	for i := range 20 {
		files[fmt.Sprintf("pages/p%d/page.html", i)] = "<p>nothing</p>\n"
	}
	r := greppytest.New(t, files)
	r.Env = append(r.Env, "GREPPY_EMBED_MODEL=none")
	prints(t, r, 0, "git add . && git commit -qm first && git branch other && greppy index --watch", "text     ready", "watcher  ready")
	return r
}

func TestWatchAndUnwatch(t *testing.T) {
	r := watched(t)
	first := watcherOf(r)
	prints(t, r, 0, "greppy index --watch", fmt.Sprint("process ", first.Get("pid"), ";"))
	prints(t, r, 0, "greppy doctor", "watcher  ok")
	for _, query := range []string{"read TotalPrice", "rg TotalPrice .", "grep -r TotalPrice .", "search 'total price'"} {
		before := watcherOf(r).Get("answered").Int()
		ownQuestions := watcherOf(r).Get("answered").Int() - before
		prints(t, r, 0, "for i in 1 2 3; do greppy "+query+"; done", "TotalPrice")
		if watcherOf(r).Get("answered").Int() <= before+2*ownQuestions {
			t.Errorf("%s does not use the watcher", query)
		}
	}
	if err := watchtest.Kill(int(first.Get("pid").Int())); err != nil {
		t.Fatal(err)
	}
	prints(t, r, 0, "greppy index status", "watcher  absent — queries check every file: the watcher has gone")
	prints(t, r, 0, "greppy doctor", "watcher  missing", "try: greppy index --watch")
	for _, stop := range []string{"greppy index --unwatch | grep stopped", "greppy cache clear --root ."} {
		prints(t, r, 0, "greppy index --watch", "watcher  ready")
		pid := watcherOf(r).Get("pid").Int()
		prints(t, r, 0, stop)
		if err := watchtest.AwaitExit(int(pid)); err != nil || watcherOf(r).Exists() {
			t.Errorf("after %s: %v %s", stop, err, watcherOf(r))
		}
	}
	prints(t, r, 0, "greppy index --unwatch", "none was running")
	prints(t, r, 64, "greppy index --watch --unwatch", "--unwatch goes with neither")
	prints(t, r.In(greppytest.Sandbox{Writable: true}), 0, "greppy index --watch", "not watching", "this sandbox ends every process")
}

func TestDoctorSuggestsTheWatcherForALargeTree(t *testing.T) {
	r := greppytest.New(t, map[string]string{"0": ""})
	prints(t, r, 1, "greppy index --only graph && greppy doctor | grep ^watcher")
	for i := range limits.WatchedTreeFiles {
		if err := os.Link(r.Dir+"/0", fmt.Sprint(r.Dir, "/", i+1)); err != nil {
			t.Fatal(err)
		}
	}
	prints(t, r, 0, "greppy index --only graph && greppy doctor", "try: greppy index --watch")
}

// Each part of the index answers with the watcher as a store without one does, directly after seeded changes.
func TestWatchedQueriesAreFresh(t *testing.T) {
	r, random := watched(t), rand.New(rand.NewPCG(1, 0))
	changes := []string{
		`echo '<a onclick="TotalPrice()">' >>pages/p%d/page.html`,
		`mkdir -p new%[1]d/deep && printf 'package deep\nimport "shop/cart"\nfunc Use%[1]d() { cart.TotalPrice() }\n' >new%[1]d/deep/use.go`,
		`mv pages/p%[1]d pages/swap && mv pages/p9 pages/p%[1]d && mv pages/swap pages/p9`,
		`echo 'new%d/' >.gitignore`,
		`mkdir -p .git/info && echo 'new%d/' >.git/info/exclude`,
		`git add -A && git commit -qm %d; git checkout -q - || git checkout -q other`,
	}
	const queries = `greppy who-calls TotalPrice; greppy search 'use total price'; greppy search-pattern TotalPrice; `
	for step := range 2 * len(changes) {
		change := fmt.Sprintf(changes[step%len(changes)], random.IntN(3))
		got := r.Shell("{ " + change + "; } >/dev/null; " + queries + "greppy rg --sort path TotalPrice .; greppy grep -r TotalPrice .")
		want := r.Shell("export GREPPY_STORE_DIR=" + t.TempDir() + "; " + queries + "rg --sort path TotalPrice .; grep -r TotalPrice .")
		if got.Stdout != want.Stdout || !strings.Contains(got.Stdout, "cart/cart.go") {
			t.Fatalf("after %s:\n%s%s\nwant:\n%s", change, got.Stdout, got.Stderr, want.Stdout)
		}
	}
	if status := watcherOf(r); status.Get("answered").Int() < int64(2*len(changes)) {
		t.Errorf("the watcher hardly answered: %s", status)
	}
}

func TestWatcherAmongNamespaces(t *testing.T) {
	r := watched(t)
	if got := r.Shell("unshare -rm true"); got.Code != 0 && os.Getenv("CI") != "true" {
		t.Skipf("needs user namespaces: %s", got.Stderr)
	}
	r.Write("../other/cart.go", "package cart\n\nfunc TotalPrice() int { return 2 }\n")
	inside := func(lines ...string) string { return "unshare -rm sh -ec '" + strings.Join(lines, "; ") + "'" }
	mountAndAsk := []string{"mount --bind ../other cart", "greppy rg -c return.2 cart", "greppy read TotalPrice"}

	// The watcher is outside, and cannot see this mount.
	prints(t, r, 0, inside(append(mountAndAsk, "greppy index status")...), "cart.go:1\n", "return 2", "sees other mounts")
	prints(t, r, 0, "greppy read TotalPrice", "return 1")
	// It is inside, and inotify says nothing of the mount.
	got := prints(t, r, 0, inside(slices.Concat([]string{"greppy index --watch"}, mountAndAsk, []string{"greppy index status --json"})...), "return 2")
	if restarts := gjson.Get(got.Stdout[strings.Index(got.Stdout, "{\"type"):], `..#(name=="watcher").restarts`); restarts.Int() == 0 {
		t.Errorf("the watcher did not notice the mount:\n%s", got.Stdout)
	}
	prints(t, r, 0, inside("echo 5 >/proc/sys/user/max_inotify_watches", "greppy index --watch", "greppy read TotalPrice"),
		"too few inotify watches", "sysctl fs.inotify.max_user_watches=", "return 1")
}
