package search

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/meaning/terms"
	"greppy/index/parallel"
	"greppy/index/text"
	"greppy/index/text/regex"
	"greppy/schema"
	"greppy/schema/limits"
)

func plusCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "plus", Operands: "QUERY", Min: 1, Max: 1,
		Summary: "rank definitions by text, name, meaning and graph neighbours at once",
		Details: "For when you do not know whether QUERY is a name, a message or a description.\n" +
			"Text that lies in no definition is listed as a matching line.",
		Examples: []string{`greppy plus "connection reset"`, "greppy plus parseHeader --json | greppy read -"},
		Style:    schema.Style{Hints: true},
		Run:      plus,
	})
}

// A candidate is a definition, or a matching line that is in none.
type candidate struct {
	symbol graph.Symbol
	line   int // of the match, outside a definition
	text   string
}

// fusion adds up rankings by reciprocal rank, which needs no common scale.
type fusion map[candidate]float64

// The weights of the rankings. Literal evidence outranks a guess from meaning, and a
// neighbour is listed alone only behind the good hits of the others.
const (
	textWeight, nameWeight, meaningWeight, neighbourWeight = 1.1, 1.3, 1.0, 0.5
	// halvingRank is how many places down a ranking its weight has halved.
	halvingRank = 4
)

func (f fusion) add(weight float64, ranking []candidate) {
	for place, found := range ranking {
		f[found] += weight * halvingRank / float64(halvingRank+place)
	}
}

func (f fusion) ranking() []candidate {
	candidates := make([]candidate, 0, len(f))
	for found := range f {
		candidates = append(candidates, found)
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(f[b], f[a]), graph.Compare(a.symbol, b.symbol), cmp.Compare(a.line, b.line))
	})
	return candidates
}

func plus(c *runner.Call) error {
	q, err := newSearcher(c)
	if err != nil {
		return err
	}
	limit := c.Ranked()
	var byText, byName, byMeaning []candidate
	var group sync.WaitGroup
	group.Go(func() { byText, byName = q.byText(), q.byName() })
	for _, hit := range q.byMeaning(max(limit, limits.PlusDepth)) {
		byMeaning = append(byMeaning, candidate{symbol: q.Graph.Symbol(hit.Sym)})
	}
	group.Wait()

	f := fusion{}
	f.add(meaningWeight, byMeaning)
	// Text and names say only that something matches, so meaning orders what they find.
	slices.SortStableFunc(byText, f.compare)
	f.add(textWeight, byText)
	f.add(nameWeight, byName)
	if len(f) == 0 {
		return q.noMatch()
	}
	f.add(neighbourWeight, q.neighbours(f))

	candidates := f.ranking()
	if limit > 0 {
		candidates = candidates[:min(len(candidates), limit)]
	}
	query.EmitAll(q.Query, candidates, func(found candidate, hinted bool) schema.Record {
		record := &schema.Code{Place: schema.Place{Type: schema.TypeMatch, File: found.symbol.Path(), Line: found.line}}
		if found.line == 0 {
			record = q.describe(found.symbol, hinted)
		} else {
			record.SetText([]byte(found.text))
		}
		record.Score = rounded(f[found] / (textWeight + nameWeight + meaningWeight + neighbourWeight))
		return record
	})
	return nil
}

// compare orders candidates that another ranking cannot tell apart.
func (f fusion) compare(a, b candidate) int {
	return cmp.Or(cmp.Compare(tier(a), tier(b)), cmp.Compare(f[b], f[a]))
}

// tier puts code before tests, and both before loose lines.
func tier(found candidate) int {
	switch {
	case found.line > 0 || found.symbol.Def().Kind == facts.Heading:
		return 2
	case found.symbol.Test():
		return 1
	}
	return 0
}

// byText lists the definitions that hold the query as it stands, and each file's first such line outside them.
func (q *searcher) byText() (candidates []candidate) {
	re, err := regex.Compile([]string{q.question}, regex.Options{Fixed: true, SmartCase: true})
	if err != nil {
		return nil // a query of several lines
	}
	files := []int{}
	for id := range q.Snapshot.Len() {
		if q.call.WantsFile(q.Snapshot.Path(facts.FileID(id))) {
			files = append(files, id)
		}
	}
	seen, lines := map[graph.Symbol]bool{}, 0
	for line, err := range text.Search(q.Snapshot.Root(), q.Snapshot.Tree(), files, re) {
		if err != nil {
			continue
		}
		lines++
		if lines > limits.PlusLines {
			return nil // text this common singles out nothing
		}
		symbol, inside := q.Graph.LocateIn(facts.FileID(line.File), line.Number)
		if seen[symbol] {
			continue
		}
		seen[symbol] = true
		if inside && q.Wants(symbol) {
			candidates = append(candidates, candidate{symbol: symbol})
		} else if !inside && q.call.Kind == "" && len(line.Text) <= limits.PlusLineBytes {
			candidates = append(candidates, candidate{symbol, line.Number, line.Text})
		}
	}
	return candidates
}

// byName lists the definitions whose name holds the query, in any of the usual spellings.
func (q *searcher) byName() (candidates []candidate) {
	words := terms.Words(q.question)
	spellings := []string{q.question}
	if len(words) > 1 {
		spellings = append(spellings, strings.Join(words, ""), strings.Join(words, "_"))
	}
	var symbols []graph.Symbol
	for _, spelling := range spellings {
		if !strings.ContainsAny(spelling, " \t\n") && len(spelling) <= limits.PlusLineBytes {
			named, _ := q.Graph.Search(spelling)
			symbols = append(symbols, named...)
		}
	}
	return q.wanted(symbols)
}

// wanted keeps the first of each symbol that passes --kind and --path, up to the depth that is fused.
func (q *searcher) wanted(symbols []graph.Symbol) (candidates []candidate) {
	for _, s := range symbols {
		if len(candidates) == limits.PlusDepth {
			break
		}
		if found := (candidate{symbol: s}); s.IsDefinition() && s.Def().Visible() && q.Wants(s) && !slices.Contains(candidates, found) {
			candidates = append(candidates, found)
		}
	}
	return candidates
}

// neighbours lists the best candidates, so that none is overtaken on its own strength,
// and then their callers and callees, those that are candidates themselves first.
func (q *searcher) neighbours(f fusion) []candidate {
	var seeds []graph.Symbol
	for _, found := range f.ranking() {
		if found.line == 0 && len(seeds) < limits.PlusSeeds {
			seeds = append(seeds, found.symbol)
		}
	}
	around := slices.Concat(parallel.Map(seeds, func(seed graph.Symbol) (around []graph.Symbol) {
		for _, call := range graph.CallsOf([]graph.Symbol{seed}).Calls {
			if call.Certainty != graph.Guess {
				around = append(around, call.Target)
			}
		}
		if len(q.Snapshot.Mentioning(seed.Name())) <= limits.PlusCallerFiles {
			for _, use := range seed.Uses() {
				if use.Certainty != graph.Guess {
					around = append(around, use.In)
				}
			}
		}
		return around
	})...)
	slices.SortStableFunc(around, func(a, b graph.Symbol) int { return f.compare(candidate{symbol: a}, candidate{symbol: b}) })
	return q.wanted(append(seeds, around...))
}
