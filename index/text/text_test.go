package text

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"greppy/index/home"
	"greppy/index/text/regex"
	"greppy/index/walk"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, root, path, content string) {
	t.Helper()
	path = filepath.Join(root, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// indexed returns a root with 100 files d0/f0 to d9/f99, of which d7/f77 alone holds a needle.
func indexed(t *testing.T) (string, *walk.Tree) {
	t.Setenv(home.StoreEnv, t.TempDir())
	root := must(filepath.EvalSymlinks(t.TempDir()))
	for i := range 100 {
		write(t, root, fmt.Sprintf("d%d/f%d", i/10, i), "hay\n")
	}
	write(t, root, "d7/f77", "hay\r\na needle, needles\r\n")
	tree := must(walk.Scan(root, nil))
	for racy := true; racy; {
		time.Sleep(10 * time.Millisecond)
		tree, racy = must(walk.Scan(root, nil)), false
		for i := range tree.Len() {
			racy = racy || tree.Racy(i)
		}
	}
	if err := Update(root, tree); err != nil {
		t.Fatal(err)
	}
	return root, tree
}

func needle() regex.Needs { return must(regex.Compile([]string{"needle"}, regex.Options{})).Needs }

func TestOnlyCandidatesAndChangesAreRead(t *testing.T) {
	root, tree := indexed(t)
	write(t, root, "d1/f10", "needle\n")
	write(t, root, "d2/new", "needle"+strings.Repeat("\x00", 9))
	tree = must(walk.Scan(root, tree))
	var read []string
	for _, id := range worthReading(root, tree, nil, needle()) {
		read = append(read, tree.Path(id))
	}
	if want := []string{"d1/f10", "d2/new", "d7/f77"}; !slices.Equal(read, want) {
		t.Errorf("read %q, want %q", read, want)
	}
	if got, want := Word(root, tree, nil, "needle"), []Line{{10, 1, 0, "needle", 0, 6}, {78, 2, 5, "a needle, needles", 2, 8}}; !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
	candidates := must(NewCandidateFilter(root, needle(), false))
	for path, want := range map[string]bool{
		"d0": true, "d1": false, "d1/f10": false, "d1/f11": true, "d2": false, "d2/new": false, "d2/f20": true, "d7/f77": false, "d2/unknown": false,
	} {
		if candidates.RulesOut(path) != want {
			t.Errorf("RulesOut(%q) is not %v", path, want)
		}
	}
	if entries, ok := candidates.Entries("d1"); !ok || len(entries) != 1 || entries[0].Name() != "f10" {
		t.Errorf("d1 has the entries %v, %v", entries, ok)
	}
	if entries, ok := candidates.Entries("d2"); ok {
		t.Errorf("d2 has changed, and yet has the entries %v", entries)
	}
	if below := must(NewCandidateFilter(root+"/d1", needle(), false)); below.RulesOut("f10") || !below.RulesOut("f11") {
		t.Error("a candidates of a sub-directory is wrong")
	}
}

func TestStaleAfterManyChanges(t *testing.T) {
	root, tree := indexed(t)
	for i := range 10 {
		if stale := Stale(root, must(walk.Scan(root, tree))); stale != (i > 5) {
			t.Errorf("after %d changes of 100, stale is %v", i, stale)
		}
		write(t, root, fmt.Sprintf("d0/f%d", i), "new\n")
	}
}

func TestDamageLosesNoMatch(t *testing.T) {
	root, tree := indexed(t)
	x := must(Open(root))
	sound, path, lists := slices.Clone(x.data), x.path, len(tree.Bytes())
	x.Close()
	r := rand.New(rand.NewPCG(1, 1))
	damaged := [][]byte{nil, sound[:lists], sound[:len(sound)-1]}
	for at := lists - 8; at < len(sound); at++ {
		flipped := slices.Clone(sound)
		flipped[at] ^= 1 << r.IntN(8)
		damaged = append(damaged, flipped)
	}
	want, _ := tree.Lookup("d7/f77")
	for i, data := range damaged {
		if err := home.WriteFile(path, data); err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(worthReading(root, tree, nil, needle()), want) {
			t.Fatalf("damage %d hid the match", i)
		}
	}
}

func TestListsSurviveEncoding(t *testing.T) {
	root, tree := indexed(t)
	r := rand.New(rand.NewPCG(2, 2))
	postings, want := make([]posting, 200), make([][]int, 200)
	for list := range postings {
		for id := range tree.Len() {
			if r.IntN(1+list) == 0 {
				postings[list].add(uint32(id))
				want[list] = append(want[list], id)
			}
		}
	}
	if err := publish(filepath.Join(must(home.Cache.ForRoot(root)), FileName), tree, postings); err != nil {
		t.Fatal(err)
	}
	x := must(Open(root))
	defer x.Close()
	for list := range postings {
		if got := slices.Collect(x.list(list).between(0, tree.Len())); !slices.Equal(got, want[list]) {
			t.Fatalf("list %d has %v, want %v", list, got, want[list])
		}
	}
}
