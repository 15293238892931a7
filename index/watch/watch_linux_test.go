package watch_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"greppy/index/filename/foldtest"
	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/walk"
	"greppy/index/watch"
	"greppy/index/watch/watchtest"
)

func TestMain(m *testing.M) {
	watchtest.Main()
	os.Exit(m.Run())
}

const stored = "tree"

// A scene is a root, a stored tree of it, and a watcher that vouches for all of that.
type scene struct {
	*testing.T
	root, dir, outside string
	pid                int
}

var allDirs = []string{"", "a", "a/deep", "b"}

func newScene(t *testing.T) *scene {
	// No socket's address could hold this path.
	s := &scene{T: t, root: filepath.Join(t.TempDir(), "root"), dir: filepath.Join(t.TempDir(), strings.Repeat("long", 40)), outside: t.TempDir()}
	s.must(os.Mkdir(s.dir, 0o700))
	for _, file := range []string{"top", "a/x", "a/deep/x", "b/x", "b/x.o", "ignored/x"} {
		s.write(file, "text")
	}
	s.write(".gitignore", "ignored\n")
	s.write("b/.gitignore", ".gitignore\n*.o\n")
	s.store()
	s.pid = int(watchtest.Start(t, s.root, s.dir, stored).PID)
	s.expectUnvouched()
	return s
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) at(path string) string { return filepath.Join(s.root, path) }

func (s *scene) write(path, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.at(path)), 0o755))
	s.must(os.WriteFile(s.at(path), []byte(text), 0o644))
}

// store saves the tree as it is now, once its stamps can be trusted.
func (s *scene) store() {
	s.Helper()
	time.Sleep(35 * time.Millisecond)
	tree, err := walk.Scan(s.root, nil)
	s.must(err)
	s.must(home.WriteFile(filepath.Join(s.dir, stored), slices.Concat(tree.Bytes(), flat.Frame("rest", []byte("more")))))
}

func (s *scene) settle() watch.Status {
	s.Helper()
	status, err := watch.Prepare(s.root, s.dir, stored)
	s.must(err)
	return status
}

// unvouched puts a query's question.
func (s *scene) unvouched() (dirs []string, answered bool) {
	s.Helper()
	file, err := watch.Open(s.root, s.dir, stored)
	s.must(err)
	defer home.Unmap(file.Data)
	for i := range file.Tree.DirCount() {
		if !file.Vouched.Has(i) {
			dirs = append(dirs, strings.Clone(file.Tree.Dir(i).Path()))
		}
	}
	return dirs, file.Vouched != nil
}

// answer asks again if a busy machine made the query give up.
func (s *scene) answer() []string {
	s.Helper()
	for range 100 {
		if dirs, answered := s.unvouched(); answered {
			return dirs
		}
		time.Sleep(50 * time.Millisecond)
	}
	s.Fatal("the watcher does not answer")
	return nil
}

// expectUnvouched wants at least these directories at once, and no others once the watcher has had another look.
func (s *scene) expectUnvouched(want ...string) {
	s.Helper()
	got := s.answer()
	if slices.ContainsFunc(want, func(dir string) bool { return !slices.Contains(got, dir) }) {
		s.Fatalf("at once, only %q are not vouched for; want %q", got, want)
	}
	// A mount anywhere on the machine makes it start afresh.
	for restarts := int64(-1); restarts != s.settle().Restarts; got = s.answer() {
		restarts = s.settle().Restarts
	}
	if !slices.Equal(got, want) {
		s.Fatalf("%q are not vouched for; want %q", got, want)
	}
}

func (s *scene) expectFullCheck() {
	s.Helper()
	if dirs, answered := s.unvouched(); answered || !slices.Equal(dirs, allDirs) {
		s.Fatalf("the watcher was believed, but for %q", dirs)
	}
}

func (s *scene) writeMapped(path string) (finish func()) {
	file, err := os.OpenFile(s.at(path), os.O_RDWR, 0)
	s.must(err)
	data, err := unix.Mmap(int(file.Fd()), 0, 1, unix.PROT_WRITE, unix.MAP_SHARED)
	s.must(err)
	data[0]++
	return func() { s.must(errors.Join(unix.Munmap(data), file.Close())) }
}

func TestEveryChangeIsSeen(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*scene)
		want   []string
	}{
		"a write":                     {func(s *scene) { s.write("a/x", "more") }, []string{"a"}},
		"a read":                      {func(s *scene) { _, _ = os.ReadFile(s.at("a/x")) }, nil},
		"a write to an ignored file":  {func(s *scene) { s.write("b/x.o", ""); s.write("ignored/y", "") }, nil},
		"rules that ignore their own": {func(s *scene) { s.write("b/.gitignore", ".gitignore\n") }, []string{"b"}},
		"a change of mode":            {func(s *scene) { s.must(os.Chmod(s.at("b/x"), 0o600)) }, []string{"b"}},
		"a write through a mapping":   {func(s *scene) { s.writeMapped("b/x")() }, []string{"b"}},
		"a link from outside": {func(s *scene) {
			s.must(os.Link(s.at("a/deep/x"), s.outside+"/link"))
		}, []string{"a/deep"}},
		"a write through a link from outside": {func(s *scene) {
			s.must(os.Link(s.at("a/deep/x"), s.outside+"/link"))
			s.store()
			s.expectUnvouched()
			s.must(os.WriteFile(s.outside+"/link", nil, 0))
		}, []string{"a/deep"}},
		"a write to one of two names": {func(s *scene) {
			s.must(os.Link(s.at("a/x"), s.at("b/y")))
			s.store()
			s.expectUnvouched()
			s.write("b/y", "")
		}, []string{"a", "b"}},
		"a directory moved out": {func(s *scene) { s.must(os.Rename(s.at("a"), s.outside+"/a")) }, []string{"", "a", "a/deep"}},
		"a link in the place of a directory": {func(s *scene) {
			s.must(errors.Join(os.Rename(s.at("a"), s.outside+"/a"), os.Symlink(s.outside+"/a", s.at("a"))))
			s.write("a/deep/x", "")
		}, []string{"", "a", "a/deep"}},
		"a write below directories that changed places": {func(s *scene) {
			s.must(unix.Renameat2(unix.AT_FDCWD, s.at("a"), unix.AT_FDCWD, s.at("b"), unix.RENAME_EXCHANGE))
			s.store()
			s.expectUnvouched()
			s.write("b/deep/y", "")
		}, []string{"b/deep"}},
		"a write before its directory has a watch": {func(s *scene) {
			s.write("new/x", "")
			s.store()
			s.write("new/x", "more")
		}, []string{"new"}},
		"a write that an overflow hides": {func(s *scene) {
			s.must(watchtest.Overflow(s.pid, s.root, func() { s.write("a/deep/x", "") }))
			if s.settle().Restarts == 0 {
				s.Error("the queue did not overflow")
			}
		}, []string{"", "a/deep"}},
		"a write through an open mapping, once a query has met it": {func(s *scene) {
			s.Cleanup(s.writeMapped("b/x"))
			watch.Doubt(home.Layers{Own: s.dir}, "b/x")
		}, []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			c.change(s)
			s.expectUnvouched(c.want...)
		})
	}
}

func TestFUSEIsNotWatched(t *testing.T) {
	root, dir := foldtest.Dir(t), t.TempDir()
	err := watch.Start(root, dir, root, dir, "1m")
	if err == nil {
		_, err = watch.Prepare(root, dir)
	}
	if err == nil || !strings.Contains(err.Error(), "does not report every change") {
		t.Errorf("watching a FUSE file system: %v", err)
	}
}

func TestWithoutAnAnswerEverythingIsChecked(t *testing.T) {
	s := newScene(t)
	s.must(watchtest.WhileStopped(s.pid, s.expectFullCheck))
	s.expectUnvouched()

	// Its root, at another path, is not the root that the watcher knows.
	s.root, s.outside = s.outside, s.root
	s.expectFullCheck()
	s.root, s.outside = s.outside, s.root

	s.must(watchtest.Kill(s.pid))
	s.expectFullCheck()
	if _, err := watch.Inspect(s.root, s.dir); err == nil || errors.Is(err, watch.ErrAbsent) {
		t.Errorf("the status of a killed watcher is %v", err)
	}
	watchtest.Start(t, s.root, s.dir, stored)
	s.expectUnvouched()
}

func TestAnotherVersionIsNotBelieved(t *testing.T) {
	s := newScene(t)
	_, err := watch.Stop(s.dir)
	s.must(err)
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET, 0)
	s.must(err)
	defer unix.Close(socket)
	t.Chdir(s.dir)
	s.must(errors.Join(unix.Bind(socket, &unix.SockaddrUnix{Name: "watch.sock"}), unix.Listen(socket, 1)))
	go func() {
		if client, _, err := unix.Accept(socket); err == nil {
			_, _ = unix.Read(client, make([]byte, 1000))
			_, _ = unix.Write(client, flat.Bytes(slices.Repeat([]uint64{1}, 20)))
			_ = unix.Close(client)
		}
	}()
	if _, err := watch.Inspect(s.root, s.dir); err == nil || !strings.Contains(err.Error(), "another version") {
		t.Errorf("its status is %v", err)
	}
}

func TestDamageIsFoundWithAWatcherToo(t *testing.T) {
	s := newScene(t)
	path := filepath.Join(s.dir, stored)
	data, err := os.ReadFile(path)
	s.must(err)
	time.Sleep(35 * time.Millisecond)
	data[len(data)/2]++
	s.must(os.WriteFile(path, data, 0))
	if _, err := watch.Open(s.root, s.dir, stored); !errors.Is(err, flat.ErrDamaged) {
		t.Errorf("opening a damaged tree: %v", err)
	}
}

func TestItExits(t *testing.T) {
	stop := func(s *scene) {
		if stopped, err := watch.Stop(s.dir); err != nil || !stopped {
			s.Fatalf("stopped: %t, %v", stopped, err)
		}
	}
	for name, cause := range map[string]func(*scene){
		"when told":           stop,
		"without its cache":   func(s *scene) { s.must(os.RemoveAll(s.dir)) },
		"without its root":    func(s *scene) { s.must(os.RemoveAll(s.root)) },
		"when its root moves": func(s *scene) { s.must(os.Rename(s.root, s.outside+"/moved")) },
		"when it is resumed":  func(s *scene) { s.must(watchtest.WhileStopped(s.pid, func() { stop(s) })) },
		"when idle": func(s *scene) {
			stop(s)
			s.must(watch.Start(s.root, s.dir, s.root, s.dir, "1ms"))
			for _, err := watch.Inspect(s.root, s.dir); !errors.Is(err, watch.ErrAbsent); _, err = watch.Inspect(s.root, s.dir) {
				time.Sleep(time.Millisecond)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			cause(s)
			s.must(watchtest.AwaitExit(s.pid))
		})
	}
}
