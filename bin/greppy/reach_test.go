package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"greppy/bin/greppy/greppytest"
	"greppy/index/home"
	"greppy/schema/limits"
)

// wideFiles is enough for every kind of result to be kept.
const wideFiles = limits.KeptItems + 100

func widePath(i int) string { return fmt.Sprintf("p%d/f%d.go", i%4, i) }

// wideSource is a function that calls base.Root or an earlier function of its package, and may be run through an interface.
func wideSource(i int, random *rand.Rand) string {
	callee := "base.Root"
	if i >= 200 {
		callee = fmt.Sprint("F", random.IntN(i/12)*4+i%4)
	}
	extra := []string{"", "j.Run()", "unknown().Run()", fmt.Sprintf("F%d(j)", random.IntN(50)*4+i%4)}[random.IntN(4)]
	source := fmt.Sprintf("package p%d\n\nimport \"m/base\"\n\n", i%4)
	if random.IntN(2) == 0 {
		source += fmt.Sprintf("// F%d does step %d.\n", i, random.IntN(10))
	}
	source += fmt.Sprintf("func F%d(j base.Job) {\n\t%s(j)\n\t%s\n}\n", i, callee, extra)
	if i%100 == 0 {
		source += fmt.Sprintf("\ntype T%[1]d struct{}\n\nfunc (T%[1]d) Run() { F%[1]d(nil) }\n", i)
	}
	return source
}

// fannedRepo has one function that all the others reach.
func fannedRepo(t *testing.T, random *rand.Rand) *greppytest.Repo {
	files := map[string]string{"go.mod": "module m\n", "base/base.go": "package base\n\ntype Job interface{ Run() }\n\nfunc Root(Job) {}\n"}
	for i := range wideFiles {
		files[widePath(i)] = wideSource(i, random)
	}
	r := greppytest.New(t, files)
	r.Env = append(r.Env, "GREPPY_WAIT=1")
	return r
}

var keptQuestions = [][]string{{"impact", "base.Root", "--json", "--code"}, {"impact", "base.Root", "--all", "--guesses"}, {"where-am-i"}}

func keptFiles(r *greppytest.Repo) []string {
	paths, _ := filepath.Glob(filepath.Join(r.Store, "cache", "roots", "*", "kept", "[a-z]*"))
	return paths
}

// settle lets the files' stamps age, as no result is used again while they are too young to be trusted.
func settle(r *greppytest.Repo) { r.Shell("sleep 0.1") }

// TestKeptEqualsFresh makes seeded changes, and compares the answers that follow, the first and the repeated, with those of an empty store.
func TestKeptEqualsFresh(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("GREPPY_TEST_SEEDS"))
	for seed := range cmp.Or(seeds, 1) {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		r := fannedRepo(t, random)
		for step, change := range append([]int{-1}, random.Perm(4)...) {
			disturbWide(r, change, random)
			if step%2 == 0 {
				settle(r)
			}
			fresh := *r
			fresh.Env = append(slices.Clone(r.Env), home.StoreEnv+"="+t.TempDir())
			for _, args := range keptQuestions {
				want := fresh.Run(args...)
				if first, again := r.Run(args...), r.Run(args...); want.Code != 0 || first != want || again != want {
					t.Fatalf("seed %d, step %d: %q ends with %d; the first answer is right: %t; the repeated one: %t", seed, step, args, want.Code, first == want, again == want)
				}
			}
			r.Run(keptQuestions[0]...) // so that its result is the one at hand when the next change comes
		}
	}
}

func disturbWide(r *greppytest.Repo, change int, random *rand.Rand) {
	i := 200 + random.IntN(wideFiles-200)
	switch change {
	case 0:
		r.Write(widePath(i), "\n"+wideSource(i, random))
	case 1:
		r.Shell("rm " + widePath(i))
	case 2:
		r.Shell(fmt.Sprintf("mv %s p%d/a.go", widePath(i), i%4))
	case 3: // only a manifest: the files of p1 now look for base in their own module
		r.Write("p1/go.mod", "module m\n")
	}
}

func TestKeptResultsAreUsedAndMayBeLost(t *testing.T) {
	t.Parallel()
	r := fannedRepo(t, rand.New(rand.NewPCG(0, 2)))
	ask := func() string { return r.Run("impact", "base.Root", "--json").Stdout + r.Run("where-am-i").Stdout }
	settle(r)
	want, paths := ask(), keptFiles(r)
	if len(paths) != 3 {
		t.Fatalf("kept %q", paths)
	}
	for _, path := range paths {
		before, _ := os.Stat(path)
		got := ask()
		if after, _ := os.Stat(path); got != want || !os.SameFile(before, after) {
			t.Errorf("%s was not used, or changed the answer", path)
		}
	}
	damages := map[string]func(data []byte) []byte{
		"cut short": func(data []byte) []byte { return data[:len(data)/2] },
		"flipped":   func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
	}
	for name, damage := range damages {
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil || os.WriteFile(path, damage(data), 0o600) != nil {
				t.Fatal("cannot damage", path)
			}
		}
		var readers sync.WaitGroup // each also writes the results anew
		for range 3 {
			readers.Go(func() {
				if ask() != want {
					t.Errorf("%s: the answer differs", name)
				}
			})
		}
		readers.Wait()
	}
}

func lastWord(text string) string { return text[strings.LastIndexByte(text, ' ')+1 : len(text)-1] }

var rowPattern = regexp.MustCompile(`(?m)^ *(\S+\.go):\d+  (\S+)`)

// rowsOf lists the file and name of each row, sorted.
func rowsOf(text string) (rows []string) {
	for _, match := range rowPattern.FindAllStringSubmatch(text, -1) {
		rows = append(rows, match[1]+" "+match[2])
	}
	slices.Sort(rows)
	return rows
}

func TestTextStopsEarlyAndExpandFinishes(t *testing.T) {
	t.Parallel()
	r := fannedRepo(t, rand.New(rand.NewPCG(0, 3)))
	r.Shell(`git add -A && sed -i 's/Root(Job) {}/Root(Job) { println() }/' base/base.go`)
	for _, command := range []string{
		"greppy impact base.Root",
		"git diff | greppy impact -",
		"cd p1 && greppy --path . impact ../base/base.go::Root --guesses",
		"greppy impact F1099 base.Root F4",
	} {
		page := r.Shell(command).Stdout
		if !strings.Contains(page, "\n# reaches at least ") || !strings.Contains(page, "\n… at least ") {
			t.Fatalf("%s:\n%s", command, page)
		}
		got := rowsOf(page + r.Run("expand", lastWord(page)).Stdout)
		if want := rowsOf(r.Shell(command + " --all").Stdout); !slices.Equal(got, want) {
			t.Errorf("%s: the page and the rest have %d rows, and --all %d", command, len(got), len(want))
		}
	}

	page := r.Run("impact", "base.Root").Stdout
	whole := rowsOf(r.Run("impact", "base.Root", "--all").Stdout)
	if got := r.Pipe(page, "read", "-", "--json").Stdout; strings.Count(got, "\n") != len(whole) {
		t.Errorf("a pipe got %d of %d rows", strings.Count(got, "\n"), len(whole))
	}

	// A caller that would now stand on the first page was not shown, so it is part of the rest.
	r.Write("p0/a.go", "package p0\n\nimport \"m/base\"\n\nfunc First() { base.Root(nil) }\n")
	got := rowsOf(page + r.Run("expand", lastWord(page)).Stdout)
	if want := rowsOf(r.Run("impact", "base.Root", "--all").Stdout); !slices.Equal(got, want) || len(got) != len(whole)+1 {
		t.Errorf("after an edit: %d rows, and --all has %d", len(got), len(want))
	}
	r.Shell("rm base/base.go")
	if gone := r.Run("expand", lastWord(page)); gone.Code != 1 || !strings.Contains(gone.Stderr, "run the command that printed it again") {
		t.Errorf("without the root: %+v", gone)
	}
}
