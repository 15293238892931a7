package walk

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A checkout is a directory that is scanned again and again, as by successive queries.
type checkout struct {
	*testing.T
	root string
	tree *Tree
}

func newCheckout(t *testing.T) *checkout {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return &checkout{T: t, root: t.TempDir()}
}

func (c *checkout) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *checkout) write(path, text string) {
	c.Helper()
	path = under(c.root, path)
	c.must(os.MkdirAll(filepath.Dir(path), 0o755))
	c.must(os.WriteFile(path, []byte(text), 0o644))
}

func (c *checkout) git(args ...string) string {
	c.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir = c.root
	out, err := cmd.Output()
	if err != nil {
		c.Fatalf("git %q: %v", args, err)
	}
	return string(out)
}

// settle lets the stamps age, so that the next scan trusts them and the one after reuses its work.
func settle() { time.Sleep(time.Duration(fineTick)) }

func omissions(tree *Tree) map[string]Reason {
	all := map[string]Reason{}
	for o := range tree.Omitted() {
		all[o.Path] = o.Reason
	}
	return all
}

// scan updates the tree, checks it against a fresh one, and returns its paths.
func (c *checkout) scan() (paths []string) {
	c.Helper()
	tree, err := Scan(c.root, c.tree)
	c.must(err)
	fresh, err := Scan(c.root, nil)
	c.must(err)
	c.checkShortcuts(cmp.Or(c.tree, fresh), tree)
	c.tree = tree
	if got, want := LeftOut(c.root, tree), LeftOut(c.root, fresh); !reflect.DeepEqual(got, want) {
		c.Fatalf("updated leaves out %v, fresh %v", got, want)
	}
	if tree.Len() != fresh.Len() || !maps.Equal(omissions(tree), omissions(fresh)) {
		c.Fatalf("updated: %d files, omits %v\nfresh: %d files, omits %v", tree.Len(), omissions(tree), fresh.Len(), omissions(fresh))
	}
	for i := range tree.Len() {
		if tree.Path(i) != fresh.Path(i) || tree.Stamp(i) != fresh.Stamp(i) {
			c.Fatalf("updated has %s %v, fresh has %s %v", tree.Path(i), tree.Stamp(i), fresh.Path(i), fresh.Stamp(i))
		}
		paths = append(paths, tree.Path(i))
	}
	return paths
}

// checkShortcuts compares what a tree finds without a pass over its files with such a pass.
func (c *checkout) checkShortcuts(old, tree *Tree) {
	c.Helper()
	var changed []int
	named := map[string][]int{}
	for i := range tree.Len() {
		if was, ok := old.Lookup(tree.Path(i)); !ok || old.Stamp(was) != tree.Stamp(i) || old.Racy(was) {
			changed = append(changed, i)
		}
		name := filepath.Base(tree.Path(i))
		named[name] = append(named[name], i)
	}
	if got := tree.ChangedSince(old); !slices.Equal(got, changed) {
		c.Fatalf("files %v have changed, want %v", got, changed)
	}
	for name, want := range named {
		if got := slices.Collect(tree.Named(name)); !slices.Equal(got, want) {
			c.Fatalf("files %v are named %s, want %v", got, name, want)
		}
	}
}

func (c *checkout) expect(want ...string) {
	c.Helper()
	if got := c.scan(); !slices.Equal(got, want) {
		c.Fatalf("listed %q\nwant   %q", got, want)
	}
}

// listedByGit is the regular files among those that git lists.
func (c *checkout) listedByGit() []string {
	paths := slices.DeleteFunc(splitFields(c.git("ls-files", "-z", "-co", "--exclude-standard")), func(path string) bool {
		info, err := os.Lstat(filepath.Join(c.root, path))
		return err != nil || !info.Mode().IsRegular()
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}

func TestIgnoreRulesAreGits(t *testing.T) {
	c := newCheckout(t)
	c.git("init", "-q")
	for _, path := range []string{"a/x", "a/b/x", "a.log", "keep.log", "tracked.log", "private", "mine", "out/x", "out/deep/tracked"} {
		c.write(path, "")
	}
	c.write("a/.gitignore", "")
	c.write("a/b/.gitignore", "*")
	c.write(".gitignore", "*.log\n!keep.log\nout/\n!out/x\n")
	c.write(".git/info/exclude", "private\n")
	c.git("add", "-f", "tracked.log", "out/deep/tracked")
	settle()
	c.expect(".gitignore", "a/.gitignore", "a/x", "keep.log", "mine", "out/deep/tracked", "tracked.log")
	c.expect(c.listedByGit()...)

	c.write(filepath.Join(os.Getenv("HOME"), "rules"), "mine\n")
	c.git("config", "--global", "core.excludesFile", "~/rules")
	c.git("rm", "-q", "--cached", "tracked.log")
	c.expect(".gitignore", "a/.gitignore", "a/x", "keep.log", "out/deep/tracked")
}

func TestWithoutGit(t *testing.T) {
	c := newCheckout(t)
	c.write(".gitignore", "node_modules\n")
	c.write("node_modules/x.js", "")
	c.write(".hg/store", "")
	c.write("a.js", "")
	c.expect(".gitignore", "a.js")
	c.git("init", "-q")
	c.write(".git/info/exclude", ".hg\n*.js\n")
	t.Setenv("PATH", "")
	c.expect(".gitignore")
}

func TestRootBelowTheTop(t *testing.T) {
	c := newCheckout(t)
	c.git("init", "-q")
	c.write(".gitignore", "/sub/a\nalone/\n*.o\n")
	for _, path := range []string{"sub/a", "sub/b", "sub/c.o", "alone/d.o"} {
		c.write(path, "")
	}
	(&checkout{T: t, root: filepath.Join(c.root, "sub")}).expect("b")
	(&checkout{T: t, root: filepath.Join(c.root, "alone")}).expect("d.o")
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	c := newCheckout(t)
	c.git("init", "-q")
	c.write("real/a.go", "")
	c.git("add", ".")
	c.git("commit", "-qm", "first")
	c.git("worktree", "add", "-q", "nested")
	c.must(os.Symlink("real", filepath.Join(c.root, "link")))
	c.must(os.Symlink("loop", filepath.Join(c.root, "loop")))
	c.must(syscall.Mkfifo(filepath.Join(c.root, "real", "pipe.go"), 0o644))
	want := map[string]Reason{".git": Control, "nested": Worktree, "link": Symlink, "loop": Symlink, "real/pipe.go": Special}
	if os.Getuid() != 0 {
		c.must(os.Mkdir(filepath.Join(c.root, "locked"), 0))
		want["locked"] = Unreadable
	}
	settle()
	c.expect("real/a.go")
	if got := omissions(c.tree); !maps.Equal(got, want) {
		t.Errorf("omitted %v, want %v", got, want)
	}

	c.write(".git/info/exclude", "*.tmp\n")
	c.write("nested/x.tmp", "")
	(&checkout{T: t, root: filepath.Join(c.root, "nested")}).expect("real/a.go")
	c.must(os.Remove(filepath.Join(c.root, "nested", ".git")))
	c.expect("nested/real/a.go", "real/a.go")
}

func TestUnchangedTreeIsReused(t *testing.T) {
	c := newCheckout(t)
	for i := range 1000 {
		c.write(fmt.Sprintf("d%d/f%d", i%50, i), "")
	}
	settle()
	c.scan()
	allocations := testing.AllocsPerRun(3, func() {
		if again, err := Scan(c.root, c.tree); err != nil || again != c.tree {
			t.Fatalf("an unchanged tree was made anew (error: %v)", err)
		}
	})
	if allocations > 40 && runtime.GOOS == "linux" {
		t.Errorf("%v allocations for an unchanged tree", allocations)
	}
	if from, to := c.tree.Under("d1"); to-from != 20 || !strings.HasPrefix(c.tree.Path(from), "d1/") {
		t.Errorf("d1 is files %d to %d", from, to)
	}
}

func TestRacyStamps(t *testing.T) {
	const second, milli = int64(time.Second), int64(time.Millisecond)
	scanned := 1000*second + 500*milli
	for _, c := range []struct {
		stamp Stamp
		want  bool
	}{
		{Stamp{Ctime: scanned - milli}, true},
		{Stamp{Ctime: scanned + milli}, true},
		{Stamp{Ctime: scanned - 100*milli}, false},
		{Stamp{Ctime: 999 * second}, true},
		{Stamp{Ctime: 998 * second}, false},
		{Stamp{Ctime: 1, Mtime: 99999 * second}, false},
	} {
		if got := c.stamp.Racy(scanned); got != c.want {
			t.Errorf("%+v: racy is %t", c.stamp, got)
		}
	}
}

// TestFollowsGit makes seeded changes to files, rules and git's index, and
// compares the updated tree with git's list. GREPPY_TEST_SEEDS sets how many seeds.
func TestFollowsGit(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("GREPPY_TEST_SEEDS"))
	for seed := range cmp.Or(seeds, 3) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			c, random := newCheckout(t), rand.New(rand.NewPCG(uint64(seed), 0))
			c.git("init", "-q")
			for range 30 {
				for range 1 + random.IntN(4) {
					c.disturb(random)
				}
				if random.IntN(4) > 0 {
					settle()
				}
				c.expect(c.listedByGit()...)
			}
		})
	}
}

// disturb makes one change. Some cannot be made, such as a file where a directory is; they do nothing.
func (c *checkout) disturb(random *rand.Rand) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	dir := func() string { return filepath.Join(c.root, pick("", "a", "b", "a-b"), pick("", "", "a", "b c")) }
	file := func() string { return filepath.Join(dir(), pick("a", "a.o", "b.o", "x.go", "中")) }
	put := func(path, text string) {
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = os.WriteFile(path, []byte(text), 0o644)
	}
	rule := func() string {
		return pick("", "", "!") + pick("", "", "/", "**/", "a/", "*/") + pick("*", "**", "a", "b*", "*.o", "[a-b].?", "[!x]*", "a/**/*.go") + pick("", "", "/") + "\n"
	}
	switch random.IntN(12) {
	case 0, 1:
		put(filepath.Join(dir(), ruleFile), rule()+rule())
	case 2:
		put(filepath.Join(c.root, ".git/info/exclude"), rule())
	case 3:
		_ = os.RemoveAll(pick(file(), filepath.Join(dir(), ruleFile), filepath.Join(dir(), "a")))
	case 4:
		_ = os.Rename(filepath.Join(dir(), "a"), filepath.Join(dir(), "b"))
	case 5:
		c.git("add", "-f", ".")
	case 6:
		c.git("rm", "-qrf", "--cached", "--ignore-unmatch", pick("a", "b", "*.o"))
	case 7:
		path := file()
		put(path+"~", "saved")
		_ = os.Rename(path+"~", path)
	default:
		put(file(), pick("one", "two"))
	}
}
