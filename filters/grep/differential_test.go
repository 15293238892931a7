package grep_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
)

const casesPerWorld = 50

// setting reads a number from the environment, for longer or other runs than CI's.
func setting(name string, fallback int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return fallback
}

// version returns the start of what an installed tool prints for --version.
func version(t *testing.T, tool string) string {
	out, err := exec.Command(tool, "--version").Output()
	if err != nil {
		t.Skipf("%s is not installed: %v", tool, err)
	}
	return string(out)
}

// followed reports whether the installed tool is the version that the built-in engine follows.
func followed(t *testing.T, tool string) bool {
	v := version(t, tool)
	return strings.HasPrefix(v, "grep (GNU grep) 3.8\n") || strings.HasPrefix(v, "ripgrep 13.")
}

// TestDifferential compares the three paths with the installed tools on drawn
// trees and command lines. GREPPY_DIFF_CASES and GREPPY_DIFF_SEED choose the run.
func TestDifferential(t *testing.T) {
	greppy := os.Getenv("GREPPY_DIFF_BINARY") // a long run must outlast rebuilds
	if greppy == "" {
		greppy = greppytest.Binary(t, "greppy")
	}
	withBuiltin := map[string]bool{"grep": followed(t, "grep"), "rg": followed(t, "rg")}
	paths := map[string]int{}
	first := setting("GREPPY_DIFF_SEED", 1)
	for seed := first; seed < first+setting("GREPPY_DIFF_CASES", 400)/casesPerWorld; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			obeyPermissions()
			r := rand.New(rand.NewPCG(uint64(seed), 0))
			w := drawWorld(t, greppy, r)
			for range casesPerWorld {
				c := pick(r, drawGrep, drawRg)(r, w)
				w.compare(c, withBuiltin[c.tool], paths)
			}
		})
	}
	t.Log(paths)
	if paths["rg indexed"] == 0 || paths["grep indexed"] == 0 && strings.Contains(version(t, "grep"), "(GNU grep)") {
		t.Error("the indexed path was not tried for both tools")
	}
}

// compare runs a call on every path, and counts the one that it takes by default.
func (w *world) compare(c call, withBuiltin bool, tally map[string]int) {
	w.t.Helper()
	want := c.normal(w.run(c, c.tool, c.args...))
	check := func(engine string) string {
		got, path := w.through(engine, c)
		if got = c.normal(got); got == want {
			return path
		}
		if fault := c.knownFault(got, want); fault != "" && engine == "builtin" {
			tally["builtin differs: "+fault]++
		} else {
			w.t.Errorf("%s: %s %q in %q, env %q, stdin %q\n%s", path, c.tool, c.args, c.dir, c.env, c.stdin, difference(got, want))
		}
		return path
	}
	path, _, _ := strings.Cut(check("auto"), ",")
	if tally[c.tool+" "+path]++; path == "indexed" {
		check("system")
	}
	if withBuiltin {
		check("builtin")
	}
}

var (
	timings   = regexp.MustCompile(`"(secs|nanos|human)":[^,}]*`)
	assertion = regexp.MustCompile(`^\^|\\[bB]`)
)

// normal removes what differs between two runs of rg itself: timings, and the
// order of files unless it is asked for.
func (c call) normal(r result) result {
	if c.tool != "rg" {
		return r
	}
	r.stdout = timings.ReplaceAllString(r.stdout, "")
	if !slices.Contains(c.args, "--sort") {
		asSet := func(text string) string {
			lines := strings.SplitAfter(strings.ReplaceAll(text, "\x00", "\x00\n"), "\n")
			slices.Sort(lines)
			return strings.Join(lines, "")
		}
		r.stdout, r.stderr = asSet(r.stdout), asSet(r.stderr)
		if slices.Contains(c.args, "-q") && r.code == 0 {
			r.stderr = "" // a race between the first match and the errors
		}
	}
	return r
}

// knownFault names the quirk of the real tool's that may account for a difference.
// The built-in engine does not copy these, and the manual lists them. The other
// two paths have no such excuse.
func (c call) knownFault(got, want result) string {
	has := func(flags ...string) bool {
		return slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	positions := has("-o", "-r", "--column", "--vimgrep", "--json", "--color=always", "--count-matches")
	switch {
	case c.tool == "grep" && withoutPadding(got) == withoutPadding(want):
		return "where a read ends before a late NUL"
	case c.tool != "rg":
	case strings.Contains(want.stderr, "USAGE:"):
		return "usage text"
	case got.code != want.code || got.stderr != want.stderr:
	case positions && has("-w") && !has("-F"):
		return "-w misplaces a match"
	case positions && !has("-F") && slices.ContainsFunc(c.args, assertion.MatchString):
		return "an assertion loses sight of the match before"
	case has("-U") && has("-r"):
		return "-U -r repeats lines"
	case has("-U") && has("-m", "-m1") && has("-A1", "-C1", "--context=2"):
		return "-U -m repeats context"
	}
	return ""
}

func withoutPadding(r result) result {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(r.stdout)), func(line string) bool { return strings.Contains(line, "~") })
	r.stdout = strings.Join(lines, "")
	return r
}

// difference shows two results from shortly before where they part.
func difference(got, want result) string {
	same := 0
	for same < min(len(got.stdout), len(want.stdout)) && got.stdout[same] == want.stdout[same] {
		same++
	}
	from := max(same-100, 0)
	got.stdout, want.stdout = got.stdout[from:min(len(got.stdout), same+120)], want.stdout[from:min(len(want.stdout), same+120)]
	return fmt.Sprintf(" got %v\nwant %v", got, want)
}
