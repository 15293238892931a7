package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/watch/watchtest"
)

// TestMain lets the test binary stand in for greppy as the background build, and as the watcher.
func TestMain(m *testing.M) {
	watchtest.Main()
	if len(os.Args) == 3 && os.Args[1] == "background" {
		if _, err := Open(os.Args[2], Options{}); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

type fataler interface {
	Helper()
	Fatal(args ...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t fataler, root, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, path)), 0o755))
	must(t, os.WriteFile(filepath.Join(root, path), []byte(text), 0o644))
}

// newRoot makes a tree of files that each define one function and call the one before.
func newRoot(t *testing.T, files, padding int) string {
	t.Setenv(home.StoreEnv, t.TempDir())
	root := t.TempDir()
	for i := range files {
		write(t, root, fmt.Sprintf("p/f%d.go", i), fmt.Sprintf("package p\n\nfunc F%d() { F%d() }\n//%s\n", i+1, i, strings.Repeat("\n", padding)))
	}
	return root
}

func open(t fataler, root string, options Options) *Snapshot {
	t.Helper()
	s, err := Open(root, options)
	must(t, err)
	return s
}

// dump is everything that a snapshot can say, as text. Names are looked up before
// and after facts are read, so that either can be the first to meet damage.
func dump(s *Snapshot) string {
	defer s.Close()
	var out strings.Builder
	fmt.Fprintln(&out, s.Mentioning("F1"), s.DefinedContaining("f1"))
	for id := range facts.FileID(s.Len()) {
		definitions, references := s.Counts(id)
		fmt.Fprintln(&out, s.Path(id), s.Size(id), s.Hash(id), s.Skip(id), definitions, references)
		if file := s.Facts(id); file != nil {
			fmt.Fprintln(&out, file.Language, file.Test, file.Defs)
			for _, ref := range file.Refs(nil) {
				fmt.Fprintln(&out, ref, s.Mentioning(ref.Name))
			}
		}
	}
	for name := range s.DefinedNames() {
		fmt.Fprintln(&out, name, s.Defining(name), s.Mentioning(name))
	}
	return out.String()
}

// freshDump builds an index of its own.
func freshDump(t fataler, root string) string {
	t.Helper()
	usual := os.Getenv(home.StoreEnv)
	defer os.Setenv(home.StoreEnv, usual)
	must(t, os.Setenv(home.StoreEnv, filepath.Join(usual, "fresh")))
	defer os.RemoveAll(filepath.Join(usual, "fresh"))
	return dump(open(t, root, Options{}))
}

func stored(root, pattern string) []string {
	dir, _ := home.Cache.Existing(root)
	paths, _ := filepath.Glob(filepath.Join(dir, graphDir, pattern))
	return paths
}

func TestNamesAcrossPages(t *testing.T) {
	const files = 3*pageNames + 1
	s := open(t, newRoot(t, files, 0), Options{})
	defer s.Close()
	for i := range files {
		id, _ := s.Lookup(fmt.Sprintf("p/f%d.go", i))
		want := []facts.FileID{id}
		if defining, mentioning := s.Defining(fmt.Sprint("F", i+1)), s.Mentioning(fmt.Sprint("F", i)); !slices.Equal(defining, want) || !slices.Equal(mentioning, want) {
			t.Errorf("file %d: defining %v, mentioning %v", id, defining, mentioning)
		}
	}
	for _, name := range []string{"", "A", "F", "F1\x00F10", "F999", "z"} {
		if ids := s.Defining(name); len(ids) > 0 {
			t.Errorf("%q is defined by %v", name, ids)
		}
	}
	if got, want := s.DefinedContaining("f38"), []string{"F38", "F380", "F381", "F382", "F383", "F384", "F385"}; !slices.Equal(got, want) {
		t.Errorf("containing f38: %q", got)
	}
}

func TestAppendLower(t *testing.T) {
	for c := range 256 {
		want := byte(c)
		if 'A' <= c && c <= 'Z' {
			want += 'a' - 'A'
		}
		if got := appendLower(nil, slices.Repeat([]byte{byte(c)}, 9)); !slices.Equal(got, slices.Repeat([]byte{want}, 9)) {
			t.Errorf("%#x became %x", c, got)
		}
	}
}

func TestDamageAnywhereLeavesAnswersRight(t *testing.T) {
	root := newRoot(t, 3, 0)
	want := dump(open(t, root, Options{}))
	for _, pattern := range []string{"*" + segmentSuffix, manifestFile} {
		for at := 0; ; at += 13 {
			path := stored(root, pattern)[0]
			data, err := os.ReadFile(path)
			must(t, err)
			if at >= len(data) {
				break
			}
			if data[at] ^= 0x10; at%5 == 0 {
				data = data[:at]
			}
			must(t, os.WriteFile(path, data, 0o600))
			for _, query := range []string{"first", "second"} {
				if got := dump(open(t, root, Options{})); got != want {
					t.Fatalf("%s damaged at %d, %s query:\n%s\nwant:\n%s", pattern, at, query, got, want)
				}
			}
			s := open(t, root, Options{})
			if !s.m.segments[0].verify() {
				t.Fatalf("%s damaged at %d was not rebuilt", pattern, at)
			}
			s.Close()
		}
	}
}

func TestVerifyFindsDamageThatNoQueryMet(t *testing.T) {
	root := newRoot(t, 3, 0)
	open(t, root, Options{}).Close()
	path := stored(root, "*"+segmentSuffix)[0]
	data, err := os.ReadFile(path)
	must(t, err)
	data[0]++
	must(t, os.WriteFile(path, data, 0o600))
	s := open(t, root, Options{Verify: true})
	defer s.Close()
	if !s.m.segments[0].verify() {
		t.Error("the damage is still there")
	}
}

func TestManyFirstQueriesMakeOneBuild(t *testing.T) {
	root := newRoot(t, 200, 0)
	var group sync.WaitGroup
	var segments sync.Map
	var count atomic.Int32
	for range 8 {
		group.Go(func() {
			s, err := Open(root, Options{})
			if err != nil || len(s.Defining("F200")) != 1 {
				t.Errorf("no answer (error: %v)", err)
				return
			}
			for _, ref := range s.m.refs {
				if _, seen := segments.LoadOrStore(ref.id, true); !seen {
					count.Add(1)
				}
			}
		})
	}
	if group.Wait(); count.Load() != 1 {
		t.Errorf("%d segments were built", count.Load())
	}
}

func TestOverlaysStayFewAndOldSnapshotsStayWhole(t *testing.T) {
	root := newRoot(t, 40, 0)
	want := dump(open(t, root, Options{}))
	first := open(t, root, Options{})
	for i := range 40 {
		write(t, root, fmt.Sprintf("p/f%d.go", i), fmt.Sprintf("package p\n\nfunc G%d() {}\n", i))
		open(t, root, Options{}).Close()
		if count := len(stored(root, "*"+segmentSuffix)); count > maxOverlays+1 {
			t.Fatalf("%d segments after %d edits", count, i+1)
		}
	}
	if dump(first) != want {
		t.Error("a snapshot changed under its reader")
	}
	if dump(open(t, root, Options{})) != freshDump(t, root) {
		t.Error("merged segments differ from fresh ones")
	}
}

// slowly makes a build of several batches outlast a patience of a second.
func slowly(root string) Options {
	return Options{Patience: time.Second, Background: []string{"background", root}, Progress: func(home.Progress) { time.Sleep(time.Second) }}
}

func TestLongBuildMovesToTheBackground(t *testing.T) {
	root := newRoot(t, 12, batchCost)
	_, err := Open(root, slowly(root))
	if busy, ok := errors.AsType[*Busy](err); !ok || busy.Done == 0 || busy.Done >= busy.Total || busy.Seconds() < 1 {
		t.Fatalf("error %#v, want Busy and part done", err)
	}
	dir, _ := home.Cache.Existing(root)
	run, err := Job(dir).Begin()
	must(t, err)
	run.End()
	s, err := Inspect(root)
	must(t, err)
	if !s.Complete() || dump(s) != freshDump(t, root) {
		t.Errorf("the background build did not finish the index: %s", Job(dir).Log())
	}
}

func TestInterruptedBuildIsResumed(t *testing.T) {
	root := newRoot(t, 12, batchCost)
	options := slowly(root)
	options.Background = []string{"background", filepath.Join(root, "dies-at-once")}
	if _, err := Open(root, options); !errors.As(err, new(*Busy)) {
		t.Fatalf("error %v, want Busy", err)
	}
	partial, err := Inspect(root)
	must(t, err)
	if partial.Complete() || len(partial.m.refs) != 1 {
		t.Fatalf("complete: %t, segments: %d", partial.Complete(), len(partial.m.refs))
	}
	s := open(t, root, Options{})
	if s.m.refs[0] != partial.m.refs[0] {
		t.Error("the first run's work was done again")
	}
	if dump(s) != freshDump(t, root) {
		t.Error("the resumed index differs from a fresh one")
	}
}

func TestStoreInsideTheRootIsNotIndexed(t *testing.T) {
	root := newRoot(t, 1, 0)
	t.Setenv(home.StoreEnv, filepath.Join(root, "store"))
	for range 2 {
		if s := open(t, root, Options{}); s.Len() != 1 {
			t.Fatalf("%d files", s.Len())
		}
	}
}

func TestBuildStaysWhereItsJobWasKilled(t *testing.T) {
	root := newRoot(t, 12, batchCost)
	options := slowly(root)
	options.Background = []string{"background", filepath.Join(root, "dies-at-once")}
	if _, err := Open(root, options); !errors.As(err, new(*Busy)) {
		t.Fatalf("error %v, want Busy", err)
	}
	for dir, _ := home.Cache.Existing(root); Job(dir).Running(); {
		time.Sleep(time.Millisecond)
	}
	// So much is left to do that the second call is a long one too.
	for i := range 12 {
		write(t, root, fmt.Sprintf("q/f%d.go", i), "package q\n"+strings.Repeat("\n", batchCost))
	}
	told, pause := 0, options.Progress
	options.Staying = func(home.Progress) { told++ }
	options.Progress = func(p home.Progress) {
		if told == 0 {
			pause(p)
		}
	}
	if s := open(t, root, options); told != 1 || dump(s) != freshDump(t, root) {
		t.Errorf("told %d times, or the index differs from a fresh one", told)
	}
}
