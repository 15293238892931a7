package edit

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"greppy/bin/greppy/greppytest"
	"greppy/filters/edit/treetest"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/store"
)

// TestRandomRenames renames 50 random definitions of a checkout, one at a time, verifies each, and undoes it. It runs
// only if GREPPY_RENAME_TREE names a checkout whose check passes. GREPPY_RENAME_UNDER limits the sample to a directory,
// and GREPPY_RENAME_SEED draws another.
func TestRandomRenames(t *testing.T) {
	dir := os.Getenv("GREPPY_RENAME_TREE")
	if dir == "" {
		t.Skip("GREPPY_RENAME_TREE is not set")
	}
	greppy := func(args ...string) (records []gjson.Result, stderr string, code int) {
		var messages strings.Builder
		cmd := exec.Command(greppytest.Binary(t, "greppy"), append([]string{"--root", dir, "--wait", "--json"}, args...)...)
		cmd.Stderr = &messages
		out, _ := cmd.Output()
		return gjson.GetBytes(out, "..#(type)#").Array(), messages.String(), cmd.ProcessState.ExitCode()
	}
	counts := map[string]int{}
	for _, target := range sampleDefinitions(t, dir, 50) {
		id, name := target[0], target[1]
		records, stderr, code := greppy("rename", "--verify", "--", id, name+"Renamed")
		outcome := "compiled"
		switch {
		case code == 13:
			outcome = "refused"
		case code == 17 && listsABrokenSite(records):
			outcome = "broke at a listed site"
		case code != 0 || records[0].Get("verify").Str != "passed":
			outcome = "failed"
			t.Errorf("%s: exit %d: %s%.2000s", id, code, stderr, slices.DeleteFunc(slices.Clone(records), func(r gjson.Result) bool { return r.Get("type").Str != "diagnostic" }))
		}
		counts[outcome]++
		t.Logf("%s: %s, %d records %.200s", id, outcome, len(records), stderr)
		if len(records) > 0 {
			if _, stderr, code := greppy("undo", records[0].Get("edit").Str); code != 0 {
				t.Fatal(stderr)
			}
		}
	}
	if t.Log(counts); counts["compiled"]+counts["refused"] < 48 {
		t.Error("more than two broke")
	}
}

// sampleDefinitions draws ids and names of Go or Java definitions. Tests are left out: as nothing calls them, renaming
// them would prove little.
func sampleDefinitions(t *testing.T, root string, count int) (sample [][2]string) {
	snapshot, err := store.Open(root, store.Options{})
	treetest.Must(t, err)
	defer snapshot.Close()
	g := graph.New(snapshot)
	var all []graph.Symbol
	for id := range facts.FileID(snapshot.Len()) {
		if language := snapshot.Language(id); (language == "go" || language == "java") && strings.HasPrefix(snapshot.Path(id), os.Getenv("GREPPY_RENAME_UNDER")) {
			all = append(all, slices.DeleteFunc(slices.Clone(g.Outline(id)), func(s graph.Symbol) bool { return s.Test() || s.Kind() == "constructor" })...)
		}
	}
	seed, _ := strconv.ParseUint(os.Getenv("GREPPY_RENAME_SEED"), 10, 64)
	for _, i := range rand.New(rand.NewPCG(seed, 6)).Perm(len(all))[:count] {
		sample = append(sample, [2]string{strings.Clone(all[i].ID()), strings.Clone(all[i].Name())})
	}
	return sample
}

func listsABrokenSite(records []gjson.Result) bool {
	listed := map[string]bool{}
	for _, r := range records {
		switch site := r.Get("file").Str + ":" + r.Get("line").Raw; r.Get("type").Str {
		case "use", "match":
			listed[site] = true
		case "diagnostic":
			if listed[site] {
				return true
			}
		}
	}
	return false
}
