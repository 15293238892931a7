package search

import (
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/store"
	"greppy/index/text"
	"greppy/index/text/regex"
	"greppy/schema"
	"greppy/schema/limits"
)

func patternCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "search-pattern", Operands: "REGEX", Min: 1, Max: 1,
		Summary: "list the lines that match, each with the definition it sits in",
		Details: "It searches all the repository's text, configuration and documentation included. The syntax is\n" +
			"ripgrep's. --kind keeps the matches in that kind of definition, and --code shows the definition.",
		Examples: []string{
			"greppy search-pattern 'TODO|FIXME'",
			"greppy search-pattern --fixed 'return nil' --kind method --json | greppy read -",
		},
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "fixed", Aliases: []string{"F"}, Usage: "take REGEX as a plain string"},
			&cli.BoolFlag{Name: "ignore-case", Aliases: []string{"i"}, Usage: "match either case"},
		},
		ShortFlagAdvice: "greppy rg -n -C 3 REGEX, for lines of context and the other flags of grep",
		Run:             searchPattern,
	})
}

func searchPattern(c *runner.Call) error {
	re, err := compilePattern(c)
	if err != nil {
		return err
	}
	q, err := query.Open(c)
	if err != nil {
		return err
	}
	q.RefreshTextIndex()
	files := []int{}
	for id := range q.Snapshot.Len() {
		if file := facts.FileID(id); q.Snapshot.Skip(file) != store.Binary && c.WantsFile(q.Snapshot.Path(file)) {
			files = append(files, id)
		}
	}
	var batch []patternHit
	emit := func() bool {
		more := query.EmitAll(q, batch, patternHit.record)
		batch = batch[:0]
		return more
	}
	matched, shown := 0, map[graph.Symbol]bool{}
	for line, err := range text.Search(q.Snapshot.Root(), q.Snapshot.Tree(), files, re) {
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				c.Notice("%v", err)
			}
			continue
		}
		matched++
		symbol, _ := q.Graph.LocateIn(facts.FileID(line.File), line.Number)
		if !c.WantsKind(symbol.Kind()) {
			continue
		}
		hit := patternHit{symbol: symbol, line: line.Number, col: line.Start + 1, text: matchWindow(line), whole: c.Code && symbol.IsDefinition()}
		if hit.whole && !c.JSON && c.Emitted()+len(batch) >= c.Offset {
			hit.whole, shown[symbol] = !shown[symbol], true // a reader needs it once
		}
		batch = append(batch, hit)
		batchDone := len(batch) == limits.RowBatch || c.Emitted()+len(batch) == c.Offset+c.Limit
		if batchDone && !emit() {
			return nil
		}
	}
	emit()
	if c.Emitted() == 0 {
		return noMatch(c, re, matched)
	}
	return nil
}

func compilePattern(c *runner.Call) (*regex.Regexp, error) {
	pattern := c.Args[0]
	if pattern == "" {
		return nil, runner.Usagef("the pattern is empty")
	}
	options := regex.Options{Fixed: c.Flags.Bool("fixed"), IgnoreCase: c.Flags.Bool("ignore-case"), CRLF: true}
	re, err := regex.Compile([]string{pattern}, options)
	quoted := schema.ShellQuote(pattern)
	if fault, ok := errors.AsType[*regex.SyntaxError](err); ok {
		return nil, runner.Usagef("bad regex: %s, at character %d of %s", fault.Reason, fault.Start+1, quoted).
			Try("greppy search-pattern --fixed -- %s", quoted)
	}
	switch {
	case errors.Is(err, regex.ErrNewline):
		return nil, runner.Usagef("a match cannot hold a newline; for a backslash and an n, use --fixed").Try("greppy rg -U -- %s", quoted)
	case err != nil:
		return nil, runner.Usagef("bad regex: %v", err).Try("greppy grep -rnF -- %s", quoted)
	}
	return re, nil
}

// noMatch says that nothing was found, and what to loosen.
func noMatch(c *runner.Call, re *regex.Regexp, matched int) error {
	pattern := c.Args[0]
	quoted := schema.ShellQuote(pattern)
	fixed := ""
	if c.Flags.Bool("fixed") {
		fixed = "--fixed "
	}
	err := schema.Errorf(schema.ExitNotFound, "no line matches %s", quoted)
	switch {
	case matched > 0:
		return schema.Errorf(schema.ExitNotFound, "%s", c.NoneLeft("matching lines", matched)).
			Try("greppy search-pattern %s-- %s", fixed, quoted)
	case c.Scoped():
		return schema.Errorf(schema.ExitNotFound, "no line within --path matches %s", quoted)
	case fixed == "" && strings.Contains(pattern, `\|`):
		// In grep's basic syntax this means "or", and here it is a plain bar.
		return err.Try("greppy search-pattern -- %s", schema.ShellQuote(strings.ReplaceAll(pattern, `\|`, "|")))
	case fixed == "" && (!re.Single || strings.ContainsAny(pattern, "($")):
		return err.Try("greppy search-pattern --fixed -- %s", quoted)
	}
	return err
}

// A patternHit is a matching line, and the definition or the file's top level that it is in.
type patternHit struct {
	symbol    graph.Symbol
	line, col int
	text      string
	whole     bool // show the definition in place of the line
}

func (h patternHit) record(hinted bool) schema.Record {
	s := h.symbol
	record := &schema.Code{Place: schema.Place{File: s.Path()}, Language: s.Language(), Test: s.Test()}
	if s.IsDefinition() {
		record = query.Row(s)
		if hinted {
			record.Hint, record.Composed = s.Hint()
		}
	}
	record.Type, record.Line, record.Col = schema.TypeMatch, h.line, h.col
	shown := []byte(h.text)
	if h.whole {
		if source, err := s.Source(); err == nil {
			shown = source
		}
	}
	record.SetText(shown)
	return record
}

// matchWindow returns a line, or of a long one the part around the match, with
// an ellipsis wherever it is cut.
func matchWindow(line text.Line) string {
	const width = limits.MatchWindowBytes
	if len(line.Text) <= width {
		return line.Text
	}
	margin := max(width-(line.End-line.Start), width/4) / 2
	start := max(min(line.Start-margin, len(line.Text)-width), 0)
	insideCharacter := func(at int) bool { return 0 < at && at < len(line.Text) && !utf8.RuneStart(line.Text[at]) }
	characterStart := func(at int) int {
		for back := 1; back < utf8.UTFMax && insideCharacter(at); back++ {
			at--
		}
		return at
	}
	start, end := characterStart(start), characterStart(start+width)
	window := line.Text[start:end]
	if start > 0 {
		window = "…" + window
	}
	if end < len(line.Text) {
		window += "…"
	}
	return window
}
