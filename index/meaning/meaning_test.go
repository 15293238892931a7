package meaning

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"greppy/index/home"
	"greppy/index/meaning/model"
	"greppy/index/meaning/model/modeltest"
	"greppy/index/store"
	"greppy/schema/limits"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func useModel(t *testing.T) {
	t.Setenv(model.Env, modeltest.Folder(t, model.Default))
	t.Setenv(home.StoreEnv, t.TempDir())
}

func functions(prefix string, count int) string {
	source := "package p\n"
	for i := range count {
		source += fmt.Sprintf("func %s%c%c() {}\n", prefix, 'A'+i/20, 'a'+i%20)
	}
	return source
}

func tree(root string, files map[string]string) *store.Snapshot {
	for name, source := range files {
		must(0, os.WriteFile(filepath.Join(root, name), []byte(source), 0o600))
	}
	return must(store.Open(must(home.Root(root)), store.Options{}))
}

func TestOnlyNewTextIsEmbedded(t *testing.T) {
	useModel(t)
	snapshot := func(root string, functions ...string) *store.Snapshot {
		source := "package p\nfunc " + strings.Join(functions, "() {}\nfunc ") + "() {}\n"
		return tree(root, map[string]string{"a.go": source})
	}
	expect := func(want int64, s *store.Snapshot) {
		t.Helper()
		var embedded int64
		x := must(Open(s, Options{Wait: true, Progress: func(activity string, p home.Progress) {
			if activity == "embedding" {
				embedded = p.Done
			}
		}}))
		if status := Inspect(s); x.VectorsErr != nil || embedded != want || status.Embedded != status.Passages {
			t.Fatalf("embedded %d, want %d; %v, %+v", embedded, want, x.VectorsErr, status)
		}
	}
	// A file has a passage too, which lists its definitions.
	first, second := t.TempDir(), t.TempDir()
	expect(4, snapshot(first, "open", "read", "shut"))
	expect(2, snapshot(first, "open", "read", "shut", "seek"))
	expect(0, snapshot(first, "open", "read", "shut"))
	expect(0, snapshot(second, "open", "read", "shut", "seek"))

	// The background job leaves the work to a waiter, and does it if there is none.
	x := must(Open(snapshot(first, "peek"), Options{Wait: true}))
	must(0, os.Remove(x.logPath(x.Snapshot.Dir())))
	must(0, x.reopen())
	x.background = true
	waiter := must(x.waitJob().Begin())
	for _, want := range []int{2, 0} {
		must(0, x.embed(x.backlog(), func(_, _ int64) {}))
		if left := len(x.backlog().keys); left != want {
			t.Fatalf("%d passages are left, want %d", left, want)
		}
		if want > 0 {
			waiter.End()
		}
	}
}

func TestSlicesEndFullyEmbedded(t *testing.T) {
	useModel(t)
	snapshot := tree(t.TempDir(), map[string]string{"a.go": functions("step", 100)})
	// Each job that is started ends at once and without a word, as one that is killed.
	options := Options{Slice: time.Nanosecond, Background: []string{"-test.run=^$"}}
	search := func() error {
		for newIndex(snapshot, options).job().Running() {
			time.Sleep(time.Millisecond)
		}
		return must(Open(snapshot, options)).VectorsErr
	}
	if err := search(); !errors.As(err, new(*Pending)) {
		t.Fatalf("the first search gives %v, want a job", err)
	}
	var done int64
	for err := search(); err != nil; err = search() {
		unfinished, ok := errors.AsType[*Unfinished](err)
		if !ok || unfinished.Done <= done || unfinished.Left <= 0 || int(unfinished.Done) != Inspect(snapshot).Embedded {
			t.Fatalf("after %d passages, a search gives %#v", done, err)
		}
		done = unfinished.Done
	}
	if status := Inspect(snapshot); done == 0 || status.Embedded != status.Passages {
		t.Errorf("the last slice began after %d passages, and left %+v", done, status)
	}
}

func TestWhatTheJobLeavesIsEmbeddedAsCandidates(t *testing.T) {
	useModel(t)
	snapshot := tree(t.TempDir(), map[string]string{"a.go": functions("step", 3), "a_test.go": functions("Test", limits.Candidates+5)})
	expect := func(x *Index, want int) {
		t.Helper()
		if x.VectorsErr != nil || x.Vectors() != want {
			t.Fatalf("%d vectors, want %d; %v", x.Vectors(), want, x.VectorsErr)
		}
	}
	t.Setenv(MinutesEnv, "0")
	x := must(Open(snapshot, Options{Slice: time.Hour}))
	expect(x, 0)
	x.Ensure([]int32{2, 1, 2})
	expect(x, 2)
	if status := Inspect(snapshot); !status.TooLarge || status.Embedded != 2 || status.Passages != 4 {
		t.Errorf("the status is %+v", status)
	}

	t.Setenv(MinutesEnv, "")
	x = must(Open(snapshot, Options{Wait: true}))
	expect(x, 4)
	var all []int32
	for entry := range int32(x.Corpus.Len) {
		all = append(all, entry)
	}
	hurried := must(Open(snapshot, Options{Slice: time.Nanosecond}))
	if hurried.Ensure(all); !errors.Is(hurried.VectorsErr, ErrOutOfTime) || hurried.Vectors() <= 4 {
		t.Errorf("without time, a search has %d vectors and says %v", hurried.Vectors(), hurried.VectorsErr)
	}
	x = must(Open(snapshot, Options{Wait: true}))
	for range 2 {
		x.Ensure(all)
		expect(x, limits.Candidates)
	}

	t.Setenv(MinutesEnv, "soon")
	if x := must(Open(snapshot, Options{})); x.Usable() || !strings.Contains(fmt.Sprint(x.VectorsErr), "=soon is not a whole number") {
		t.Errorf("a bad limit gives %v", x.VectorsErr)
	}
}

func TestWorktreesShareOneJob(t *testing.T) {
	useModel(t)
	main, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	files := map[string]string{"a.go": functions("step", limits.InlinePassages+1)}
	const script = `git init -q && git -c user.name=a -c user.email=a@example.com commit -qm start --allow-empty && git worktree add -q "$0"`
	git := exec.Command("sh", "-c", script, linked)
	git.Dir = main
	must(git.Output())
	first, second := tree(main, files), tree(linked, files)
	// A job that is started ends at once, so only the first worktree can make vectors.
	options := Options{Background: []string{"-test.run=^$"}}

	run := must(newIndex(first, options).job().Begin())
	if err := must(Open(second, options)).VectorsErr; !errors.As(err, new(*Pending)) {
		t.Fatalf("the second worktree gives %v", err)
	}
	if started, _ := filepath.Glob(filepath.Join(second.Dir(), "embed.*")); len(started) > 0 {
		t.Errorf("the second worktree has a job of its own: %s", started)
	}
	run.End()
	must(Open(first, Options{Wait: true}))
	if x := must(Open(second, options)); x.VectorsErr != nil || x.Vectors() != limits.InlinePassages+2 {
		t.Errorf("the second worktree has %d vectors, and says %v", x.Vectors(), x.VectorsErr)
	}
}
