package rank

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/meaning"
	"greppy/index/meaning/model"
	"greppy/index/meaning/model/modeltest"
	"greppy/index/store"
)

// A row is a line of a question set. The first names a repository and
// a commit; the rest have the definitions or the files that answer a question.
type row struct {
	Repo, Commit, Path string
	Query, Style       string
	Files              []string
	Answers            []place
}

type place struct {
	File string
	Line int32
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// An example is a question with its candidates measured.
type example struct {
	row
	// group is the kind of set, and where it is from.
	group, repo string
	style       [styles]float32
	pool        []candidate
	// answers has, by a right candidate's number, which of the row's answers or files it is.
	answers map[int32]int
}

// checkoutOf finds the set's repository in dir, under its name or as NAME-COMMIT, with seven digits.
func checkoutOf(t *testing.T, dir string, header row) string {
	root := filepath.Join(dir, path.Base(header.Repo))
	if _, err := os.Stat(root + "-" + header.Commit[:7]); err == nil {
		root += "-" + header.Commit[:7]
	}
	if head, _ := exec.Command("git", "-C", root, "rev-parse", "HEAD").Output(); !bytes.HasPrefix(head, []byte(header.Commit)) {
		t.Fatalf("%s must be %s at %s", root, header.Repo, header.Commit)
	}
	return must(home.Root(root))
}

// eachSet opens the repository of each set in testdata, and of those that match the pattern in GREPPY_TEST_SETS. It
// embeds them, so it runs only where GREPPY_TEST_CHECKOUTS names a directory that has them.
func eachSet(t *testing.T, visit func(group string, x *meaning.Index, options Options, rows []row)) {
	checkouts := os.Getenv("GREPPY_TEST_CHECKOUTS")
	if checkouts == "" {
		t.Skip("set GREPPY_TEST_CHECKOUTS")
	}
	if os.Getenv(model.Env) == "" {
		t.Setenv(model.Env, modeltest.Folder(t, model.Default))
	}
	for _, set := range append(must(filepath.Glob("testdata/*.ndjson")), must(filepath.Glob(os.Getenv("GREPPY_TEST_SETS")))...) {
		var rows []row
		for line := range bytes.Lines(must(os.ReadFile(set))) {
			rows = append(rows, row{})
			must(0, json.Unmarshal(line, &rows[len(rows)-1]))
		}
		group := filepath.Base(filepath.Dir(set))
		if group == "testdata" {
			group += strings.TrimSuffix(set[strings.LastIndexByte(set, '-'):], ".ndjson")
		}
		x := must(meaning.Open(must(store.Open(checkoutOf(t, checkouts, rows[0]), store.Options{})), meaning.Options{Wait: true}))
		inScope := func(file string) bool { return strings.HasPrefix(file, rows[0].Path) }
		visit(group, x, Options{File: inScope, Kind: func(facts.Kind) bool { return true }}, rows)
	}
}

func newExample(x *meaning.Index, options Options, r row, by evidence) (example, *search) {
	s := newSearch(x, r.Query, options)
	e := example{row: r, style: s.question.style, pool: s.candidates(by == byBoth), answers: map[int32]int{}}
	s.score(e.pool)
	for _, c := range e.pool {
		at := place{s.path(c.file), x.Snapshot.Facts(s.sym(&c).File).Defs[c.Def].Line}
		if i := max(slices.Index(r.Answers, at), slices.Index(r.Files, at.File)); i >= 0 {
			e.answers[c.number] = i
		}
	}
	return e, s
}

// figures gathers means by name.
type figures map[string]*spread

func (f figures) add(name string, value float32) {
	if f[name] == nil {
		f[name] = new(spread)
	}
	f[name].add(value, 1)
}

func (f figures) mean(name string) float64 { return f[name].sum / f[name].count }

func (f figures) log(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		t.Logf("%s: %.3f of %.0f", name, f.mean(name), f[name].count)
	}
}

// judge adds the figures of an example whose pool is in order.
func (f figures) judge(e example) {
	firsts := map[int]int{}
	for at, c := range slices.Backward(e.pool[:min(len(e.pool), 10)]) {
		if answer, ok := e.answers[c.number]; ok {
			firsts[answer] = at
		}
	}
	best, gain, ideal := len(e.pool)+10, 0.0, 0.0
	for _, at := range firsts {
		best, gain = min(best, at), gain+1/math.Log2(float64(at+2))
	}
	for i := range e.Files {
		ideal += 1 / math.Log2(float64(i+2))
	}
	if e.Files != nil {
		f.add(e.group+" ndcg10", float32(gain/ideal))
		return
	}
	f.add(e.group+" top1", indicator(best == 0))
	f.add(e.group+" top8", indicator(best < 8))
	if e.Style == "paraphrase" {
		f.add(e.group+" top8 of paraphrases", indicator(best < 8))
	}
}

// TestQuality guards a change of ranking, and says how far an answer's remarks can be trusted.
func TestQuality(t *testing.T) {
	f, hasModel := figures{}, false
	eachSet(t, func(group string, x *meaning.Index, options Options, rows []row) {
		by := byWords
		if hasModel = x.Usable(); hasModel {
			by = byBoth
		}
		for _, r := range rows[1:] {
			e, s := newExample(x, options, r, by)
			e.group = group
			f.judge(e)
			hits := s.hits(e.pool)
			if f.add("no match", indicator(hits == nil)); hits == nil {
				continue
			}
			_, isRight := e.answers[e.pool[0].number]
			for remark, isMade := range map[string]bool{"weak": hits[0].Weak, "far ahead": hits[0].FarAhead, "neither": !hits[0].Weak && !hits[0].FarAhead} {
				if isMade {
					f.add("first row right when "+remark, indicator(isRight))
				}
			}
		}
		if !strings.HasSuffix(group, "topics") {
			return
		}
		options.Limit = 1
		for question := range strings.Lines(string(must(os.ReadFile("testdata/nonsense.txt")))) {
			hits := Search(x, question, options)
			f.add("nonsense: no match", indicator(hits == nil))
			f.add("nonsense: no match or weak", indicator(hits == nil || hits[0].Weak))
		}
	})
	f.log(t)
	for name, floors := range map[string][evidences]float64{
		"testdata-definitions top1": {0.42, 0.52}, "testdata-definitions top8": {0.62, 0.85}, "testdata-topics ndcg10": {0.89, 0.91},
		"nonsense: no match or weak": {0.85, 0.9},
	} {
		if floor := floors[int(indicator(hasModel))]; f.mean(name) < floor {
			t.Errorf("%s is below %v", name, floor)
		}
	}
}
