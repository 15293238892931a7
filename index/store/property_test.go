package store

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"greppy/index/home"
	"greppy/index/watch"
	"greppy/index/watch/watchtest"
)

// TestUpdatedEqualsFresh makes seeded edits, renames and deletions, and compares all
// that the updated index holds with a fresh one. GREPPY_TEST_SEEDS sets how many seeds.
func TestUpdatedEqualsFresh(t *testing.T) {
	eachSeed(t, 6, func(t *testing.T, root string, random *rand.Rand) {
		for range 40 {
			disturbSome(root, random)
			expectFresh(t, root)
		}
	})
}

// TestWatchedEqualsFresh is the same in a git repository with a watcher, which also overflows and is killed.
func TestWatchedEqualsFresh(t *testing.T) {
	if !watch.Supported {
		t.Skip("there is no watcher for this platform")
	}
	eachSeed(t, 2, func(t *testing.T, root string, random *rand.Rand) {
		const steps, overflowAt, killAt = 40, 12, 27
		write(t, root, "still/f.go", "package still\n")
		must(t, git(root, "init", "-q"))
		dir, err := home.Cache.ForRoot(root)
		must(t, err)
		expectFresh(t, root)
		pid, spared := int(watchtest.Start(t, root, dir, ManifestPath).PID), 0
		for step := range steps {
			change := func() { disturbSome(root, random) }
			switch {
			case step == overflowAt:
				must(t, watchtest.Overflow(pid, root, change))
			case step == killAt:
				must(t, watchtest.Kill(pid))
				change()
			case random.IntN(5) == 0:
				switchBranch(root, random)
			default:
				change()
			}
			before, _ := watch.Inspect(root, dir)
			expectFresh(t, root)
			if after, _ := watch.Inspect(root, dir); after.Answered > before.Answered {
				spared++
			} else if step == overflowAt && after.Restarts == 0 {
				t.Fatal("the queue did not overflow")
			}
			// The next change is to meet a watcher that vouches for all that it can.
			time.Sleep(35 * time.Millisecond)
			open(t, root, Options{}).Close()
			pid = int(watchtest.Start(t, root, dir, ManifestPath).PID)
		}
		if spared < steps/2 {
			t.Errorf("the watcher answered after only %d of %d changes", spared, steps)
		}
	})
}

func eachSeed(t *testing.T, usual int, run func(t *testing.T, root string, random *rand.Rand)) {
	seeds, _ := strconv.Atoi(os.Getenv("GREPPY_TEST_SEEDS"))
	for seed := range cmp.Or(seeds, usual) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { run(t, newRoot(t, 12, 0), rand.New(rand.NewPCG(uint64(seed), 0))) })
	}
}

func expectFresh(t *testing.T, root string) {
	t.Helper()
	if got, want := dump(open(t, root, Options{})), freshDump(t, root); got != want {
		t.Fatalf("updated:\n%s\nfresh:\n%s", got, want)
	}
}

func git(root string, args ...string) error {
	return exec.Command("git", append([]string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).Run()
}

// switchBranch commits what it can, and goes to one of two branches.
func switchBranch(root string, random *rand.Rand) {
	_ = git(root, "add", "-A", "--ignore-errors")
	_ = git(root, "commit", "-qm", "work")
	if branch := fmt.Sprint("b", random.IntN(2)); git(root, "checkout", "-qf", branch) != nil {
		_ = git(root, "checkout", "-qb", branch)
	}
}

func disturbSome(root string, random *rand.Rand) {
	for range 1 + random.IntN(3) {
		disturb(root, random)
	}
	// Old stamps are trusted and young ones are not; both ways must be taken.
	if random.IntN(3) == 0 {
		time.Sleep(35 * time.Millisecond)
	}
}

// disturb makes one change. One that cannot be made, such as moving a missing file, does nothing.
func disturb(root string, random *rand.Rand) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	dir := func() string { return filepath.Join(root, pick("p", "p", "q", "p/r")) }
	file := func() string {
		return filepath.Join(dir(), fmt.Sprint("f", random.IntN(6), pick(".go", ".go", "_test.go", ".py", ".ts", ".txt")))
	}
	source := func(path string) []byte {
		form := map[string]string{".py": "def F%d():\n    F%d()\n", ".ts": "export function F%d() { F%d() }\n"}[filepath.Ext(path)]
		return fmt.Appendf(nil, cmp.Or(form, "package p\n\nfunc F%d() { F%d() }\n"), random.IntN(10), random.IntN(10))
	}
	path := file()
	_ = os.MkdirAll(filepath.Dir(path), 0o755)
	switch random.IntN(17) {
	case 0:
		_ = os.Remove(path)
	case 1, 2:
		_ = os.Rename(file(), path)
	case 3:
		_ = os.Rename(dir(), dir())
	case 4:
		_ = os.RemoveAll(filepath.Join(root, pick("q", "p/r")))
	case 5:
		_ = os.WriteFile(path, []byte(pick("", "\x00binary", "package p\nfunc (\nfunc F1() {}\n")), 0o644)
	case 6:
		_ = os.WriteFile(filepath.Join(dir(), ".gitignore"), []byte(pick("", "f1*", "r/", "*.go\n!f2.go")), 0o644)
	case 7, 8:
		if before, err := os.Stat(path); err == nil {
			_ = os.WriteFile(path, source(path), 0o644)
			_ = os.Chtimes(path, before.ModTime(), before.ModTime())
		}
	case 9:
		_ = os.WriteFile(path+"~", source(path), 0o644)
		_ = os.Rename(path+"~", path)
	case 10:
		_ = exec.Command("git", "init", "-q", dir()).Run()
	case 11:
		if git := filepath.Join(dir(), ".git"); random.IntN(2) == 0 {
			_ = os.RemoveAll(git)
		} else {
			_ = os.WriteFile(filepath.Join(git, "info", "exclude"), []byte(pick("", "f2*", "*.py")), 0o644)
		}
	case 12:
		_ = os.Link(file(), path)
	default:
		_ = os.WriteFile(path, source(path), 0o644)
	}
}
