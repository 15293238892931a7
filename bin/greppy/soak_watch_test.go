package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"greppy/bin/greppy/greppytest"
	"greppy/index/watch/watchtest"
)

// watcherOf returns the watcher's record in `index status`.
func watcherOf(r *greppytest.Repo) gjson.Result {
	return gjson.Get(r.Run("index", "status", "--json").Stdout, `..#(name=="watcher")`)
}

// A sideRepo is a repository inside the soak's root that one worker has to itself, so that it knows what queries must find there.
type sideRepo struct {
	*worker
	dir     string // of the file, which moves
	version int    // names the function in the file
	// elsewhere is the version on the other branch.
	elsewhere int
}

// upsetWatcher keeps a watcher running beside the other workers, and asks about each kind of change directly after making it.
func (w *worker) upsetWatcher() {
	s := &sideRepo{worker: w, dir: "side/a"}
	s.write()
	s.shell("git -C side init -q && git -C side add . && git -C side commit -qm first && git add side")
	defer os.RemoveAll(filepath.Join(w.repo.Dir, "side"))
	w.run(false, "index", "--watch")
	var answered, restarts int64
	changes := []func(){s.write, s.renameDirectory, s.switchBranch, s.ignore, s.write, s.overflow}
	// One whole round is made however slow the machine is.
	for round := 0; !w.Failed() && (round == 0 || w.running()); round++ {
		for _, change := range changes {
			change()
			s.expect(true)
		}
		status := watcherOf(w.repo)
		answered, restarts = answered+status.Get("answered").Int(), restarts+status.Get("restarts").Int()
		s.check(watchtest.Kill(s.pid()))
		s.write()
		s.expect(true)
		w.run(false, "index", "--watch")
	}
	w.Logf("the watchers answered %d times, and started afresh %d times", answered, restarts)
	if answered < int64(len(changes)) || restarts == 0 {
		w.Error("the watcher was not put to the test")
	}
}

func (s *sideRepo) check(err error) {
	if err != nil {
		s.Error(err)
	}
}

func (s *sideRepo) shell(line string) {
	if got := s.repo.Shell(line); got.Code != 0 {
		s.Errorf("%s: %s", line, got.Stderr)
	}
}

func (s *sideRepo) pid() int {
	for range 10 {
		if pid := watcherOf(s.repo).Get("pid").Int(); pid > 0 {
			return int(pid)
		}
	}
	s.Fatalf("the watcher has gone: %s", watcherOf(s.repo))
	return 0
}

func (s *sideRepo) file() string { return s.dir + "/deep/side.py" }

func (s *sideRepo) write() {
	s.version = max(s.version, s.elsewhere) + 1
	s.repo.Write(s.file(), fmt.Sprintf("def aside%d(): pass\n", s.version))
}

func (s *sideRepo) renameDirectory() {
	from := s.dir
	s.dir = fmt.Sprint("side/d", s.version)
	s.check(os.Rename(filepath.Join(s.repo.Dir, from), filepath.Join(s.repo.Dir, s.dir)))
}

func (s *sideRepo) switchBranch() {
	s.shell("cd side && git add -A && git commit -qm before && git branch -f before")
	before := s.version
	s.write()
	s.shell("cd side && git commit -qam after")
	s.expect(true)
	s.shell("cd side && git checkout -q --detach before")
	s.version, s.elsewhere = before, s.version
}

// ignore hides the file, which git must not track for that, by a rule in the tree or in git's own directory.
func (s *sideRepo) ignore() {
	rules := []string{"side/.gitignore", "side/.git/info/exclude"}[s.random.IntN(2)]
	s.shell("git -C side rm -qr --cached .")
	s.repo.Write(rules, "*.py\n")
	s.expect(false)
	s.repo.Write(rules, "")
}

func (s *sideRepo) overflow() {
	s.check(watchtest.Overflow(s.pid(), filepath.Join(s.repo.Dir, s.dir), s.write))
}

// expect asks the graph and the text index. grep reads ignored files too.
func (s *sideRepo) expect(listed bool) {
	line := fmt.Sprintf("%s:def aside%d(): pass\n", s.file(), s.version)
	if got, _ := s.run(false, "grep", "-r", "--include=*.py", fmt.Sprintf("def aside%d(", s.version), "side"); got != line {
		s.Errorf("grep gives %q, want %q", got, line)
	}
	want := ""
	if listed {
		want = fmt.Sprintf("%s aside%d", s.file(), s.version)
	}
	// The Anchor is always found, so that the command succeeds.
	out, _ := s.run(false, "search-pattern", "--json", `def aside|func Anchor`)
	var got []string
	for _, record := range gjson.Get(out, `..#(file%"side/*")#`).Array() {
		got = append(got, record.Get("file").String()+" "+record.Get("symbol").String())
	}
	if strings.Join(got, ", ") != want {
		s.Errorf("the graph has %q, want %q", got, want)
	}
}
