package search

import (
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/embedding"
	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/meaning"
	"greppy/index/meaning/model"
	"greppy/index/meaning/rank"
	"greppy/schema"
	"greppy/schema/limits"
)

// byVariable set to "vectors" makes search ignore words, to measure what the model does alone.
const byVariable = "GREPPY_SEARCH_BY"

func searchCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "search", Operands: "QUESTION", Min: 1, Max: 1,
		Summary: "list the eight definitions likeliest to do what QUESTION says",
		Details: "Ask in plain English; the code need not share a word with it. `-` reads the question from stdin.\n" +
			"It may be a whole bug report, whose names, paths, messages and stack frames all count.\n" +
			"Until the repository is embedded, the model reads only the best matches by words, unless --wait is given.",
		Examples: []string{`greppy search "restrict a value to a range"`, `greppy search "retry a request" --kind function --limit 3 --json | greppy read -`},
		Style:    schema.Style{Hints: true},
		Run:      search,
	})
}

func search(c *runner.Call) error {
	q, err := newSearcher(c)
	if err != nil {
		return err
	}
	hits := q.byMeaning(c.Ranked())
	if len(hits) == 0 {
		return q.noMatch()
	}
	q.emitHits(hits)
	return nil
}

// rounded keeps three decimals, and stays above zero, which a record would leave out.
func rounded(score float64) float64 { return max(math.Round(score*1000), 1) / 1000 }

// A searcher is a question with the indexes open.
type searcher struct {
	*query.Query
	call     *runner.Call
	question string
	index    *meaning.Index
	// lineScorer gives the share of the question that a line has.
	lineScorer func() func(string) float64
}

func newSearcher(c *runner.Call) (*searcher, error) {
	q := &searcher{call: c, question: c.Args[0]}
	if q.question == "-" {
		text, err := io.ReadAll(io.LimitReader(c.Stdin(), limits.QueryBytes+1))
		if err != nil {
			return nil, err
		}
		q.question = string(text)
	}
	if len(q.question) > limits.QueryBytes {
		return nil, runner.Usagef("the question is longer than %d bytes; keep the summary, the message and the stack trace", limits.QueryBytes).
			Try("greppy search-pattern TEXT --fixed, for exact text")
	}
	q.question = tidied(q.question)
	if q.question == "" {
		return nil, runner.Usagef("the question is empty").Try(`greppy %s "what the code does"`, c.Flags.Name)
	}
	var err error
	if q.Query, err = query.Open(c); err != nil {
		return nil, err
	}
	if q.index, err = embedding.Open(c, q.Snapshot, c.Wait); err != nil {
		return nil, err
	}
	q.lineScorer = sync.OnceValue(func() func(string) float64 { return rank.LineScorer(q.index, q.question) })
	return q, nil
}

// tidied gives a pasted text plain line ends, since the model would read the others as tokens.
func tidied(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// noticeIfDegraded says why the answer is not the best that it could be.
func (q *searcher) noticeIfDegraded() {
	lacking := q.index.VectorsErr
	if lacking == nil || errors.Is(lacking, model.ErrOff) {
		return
	}
	how, next := "by words alone", ""
	if q.index.Usable() {
		how = "with some vectors missing"
	}
	switch pending, isPending := errors.AsType[*meaning.Pending](lacking); {
	case isPending:
		next = " (--wait waits)"
		if _, err := home.FindBinary("greppy-model"); err != nil && pending.Download != nil {
			lacking, next = err, "" // the job is bound to fail
		}
	case errors.As(lacking, new(*meaning.Unfinished)) || errors.Is(lacking, meaning.ErrOutOfTime):
		next = " (--wait does it all)"
	case errors.Is(lacking, model.ErrOffline) || errors.Is(lacking, meaning.ErrUnstored):
	case home.Sandboxed():
		next = " (the user can run `greppy index` outside the sandbox)"
	default:
		next = " (greppy index tries again)"
	}
	q.call.Notice("searched %s: %v%s", how, lacking, next)
}

func (q *searcher) byMeaning(limit int) []rank.Hit {
	defer q.noticeIfDegraded() // ranking embeds the candidates
	frames, question := q.ReadReport(q.question)
	options := rank.Options{
		Limit: limit, File: q.call.WantsFile, Kind: func(kind facts.Kind) bool { return q.call.WantsKind(kind.String()) },
		Frames: frames, VectorsOnly: os.Getenv(byVariable) == "vectors",
	}
	hits := rank.Search(q.index, question, options)
	if merged := q.mergePrototypes(hits); len(merged) == len(hits) || limit == 0 {
		return merged
	}
	options.Limit *= 2 // each function may have come twice
	hits = q.mergePrototypes(rank.Search(q.index, question, options))
	return hits[:min(len(hits), limit)]
}

// mergePrototypes gives a function once, at its definition, although its prototype may be what matched.
func (q *searcher) mergePrototypes(hits []rank.Hit) (kept []rank.Hit) {
	seen := map[facts.Sym]bool{}
	for _, hit := range hits {
		if body := q.Graph.Symbol(hit.Sym).Definition(); q.Wants(body) {
			hit.Sym = body.Sym
		}
		if !seen[hit.Sym] {
			kept, seen[hit.Sym] = append(kept, hit), true
		}
	}
	return kept
}

func (q *searcher) noMatch() error {
	within := ""
	if filters := q.call.Filters(); filters != "" {
		within = " within " + filters
	}
	q.call.Say("no match%s; for exact text, try: greppy search-pattern -i REGEX", within)
	return schema.Exit(schema.ExitNotFound)
}
