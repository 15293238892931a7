package read

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/schema"
	"greppy/schema/limits"
)

func readCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "read", Operands: "SYMBOL|FILE...", Min: 1, Max: runner.Many,
		Summary: "print a definition exactly, or a file's outline",
		Details: "FILE:LINE means the definition there, or the few lines around it if there is none. With --lines it is read-file. " +
			"A name that the repository does not define is followed through its imports into the installed source of a library. " +
			"FILE:LINE::NAME is what the name means on that line.",
		Examples: []string{
			"greppy read Mailer.send",
			"greppy read src/mail.py",
			"greppy callees Mailer.send --json | greppy read -",
		},
		Flags: []cli.Flag{
			countFlag("head", "only the first `M` lines of each definition", 0),
			countFlag("tail", "only the last `N` lines", 0),
			linesFlag(), handleFlag(), rawFlag(),
		},
		Run: func(c *runner.Call) error {
			if c.Flags.IsSet("lines") {
				return readFiles(c)
			}
			if err := checkFlags(c, "head", "tail"); err != nil {
				return err
			}
			return eachDefinition(c, printEnds)
		},
	})
}

// eachDefinition hands each definition that the operands name to show, once. A file gets
// its outline, and a place in no definition the lines around it.
func eachDefinition(c *runner.Call, show func(*runner.Call, *excerpt) (more bool, err error)) error {
	q, err := query.Open(c)
	if err != nil {
		return err
	}
	q.ReachUnindexed, q.CommonMeanings = true, true
	r := &reader{c: c, files: map[string]*file{}}
	seen := map[graph.Symbol]bool{}
	outlined, marked := map[string]bool{}, map[frame]bool{}
	for t := range q.Targets(c.Args) {
		more := true
		// An outline's rows have kinds of their own.
		if !c.WantsFile(t.File) || t.Line > 0 && !c.WantsKind(t.Symbol.Kind()) {
			c.Filtered()
			continue
		}
		sayDiagnostic(c, t)
		if place := (frame{t.File, t.Line}); t.IsFrame && !marked[place] {
			marked[place] = true
			markFrame(c, q, t)
		}
		switch {
		case t.InLibrary && c.Flags.Bool("handle"):
			err = runner.Usagef("%s is a library's, which is not edited and so has no handle", t.Symbol.Qualified())
		case t.Symbol.IsDefinition() && !seen[t.Symbol]:
			seen[t.Symbol] = true
			var e *excerpt
			if e, err = r.definition(t.Symbol); err == nil {
				if t.Guess {
					e.record.Certainty = schema.Guess
				}
				more, err = show(c, e)
			}
		case !t.Symbol.IsDefinition() && t.Line > 0:
			more, err = r.around(t)
		case t.Line == 0 && !outlined[t.File]:
			outlined[t.File] = true
			more, err = outline(c, q, t)
		}
		if err != nil {
			c.Fail(err)
			err = nil
		}
		if !more {
			break
		}
	}
	return nil
}

// sayDiagnostic repeats a piped diagnostic, whose message the source cannot show.
func sayDiagnostic(c *runner.Call, t query.Target) {
	message := t.Record.Get("message").Str
	if message == "" || c.Flags.Bool("raw") {
		return
	}
	if c.JSON && t.Record.Get("type").Str == "diagnostic" {
		_, _ = c.Stdout().Write([]byte(t.Record.Raw + "\n"))
	}
	c.Print("%s:%d: %s: %s", schema.DisplayPath(t.File), t.Line, cmp.Or(t.Record.Get("severity").Str, "error"), message)
}

type frame struct {
	file string
	line int
}

// markFrame quotes the line that a stack trace names, ahead of its definition, whose text stays exact.
func markFrame(c *runner.Call, q *query.Query, t query.Target) {
	if !c.Flags.Bool("raw") {
		line := bytes.TrimSpace(q.Graph.LineText(t.Symbol.Sym.File, t.Line))
		c.Print("# failed at %s:%d: %.*s", schema.DisplayPath(t.File), t.Line, limits.QuotedRunes, line)
	}
}

// printEnds prints a definition, or its ends with --head and --tail. A trailer stands for
// each part that is left out.
func printEnds(c *runner.Call, e *excerpt) (more bool, err error) {
	head, tail, lines := c.Flags.Int("head"), c.Flags.Int("tail"), e.lines()
	if head+tail == 0 || head >= len(lines)-tail {
		return e.print(c)
	}
	more = true
	if head > 0 {
		more, err = e.part(lines, 0, head).print(c)
	}
	if gap := e.part(lines, head, len(lines)-tail); more && err == nil && !c.Flags.Bool("raw") {
		c.Print("%s", gap.trailer(gap.expandID()))
	}
	if tail > 0 && more && err == nil {
		more, err = e.part(lines, len(lines)-tail, len(lines)).print(c)
	}
	return more, err
}

func outline(c *runner.Call, q *query.Query, t query.Target) (more bool, err error) {
	symbols := q.Outline(t)
	file := schema.ShellQuote(t.File)
	wantsEnds := c.Flags.IsSet("head") || c.Flags.IsSet("tail")
	if wantsEnds || c.Flags.Bool("raw") || c.Flags.Bool("handle") {
		return true, runner.Usagef("read gives a file's outline, and these flags are for definitions").Try("greppy read-file %s", file)
	}
	if len(symbols) == 0 {
		c.Say("no definitions in %s; `greppy read-file %s` prints it", schema.DisplayPath(t.File), file)
		return true, nil
	}
	if len(symbols) > limits.Rows {
		// The cap should fall on fields and locals before it falls on a function.
		slices.SortStableFunc(symbols, func(a, b graph.Symbol) int { return outlineTier(a) - outlineTier(b) })
	}
	if !c.JSON {
		symbols = mainFirst(symbols)
	}
	c.Style.Kinds, c.Style.Lines = true, true
	defer func() { c.Style.Kinds, c.Style.Lines = false, false }()
	for _, s := range symbols {
		if !c.Emit(q.Describe(s, true)) {
			return false, nil
		}
	}
	if !c.JSON && t.Input == 0 && c.Emitted() > c.Offset {
		c.Say("next: greppy read %s", schema.ShellQuote(t.File+"::NAME"))
		c.Say("next: greppy read-file %s --lines A:B", file)
	}
	return true, nil
}

// outlineTier is 1 for fields, variants and locals, and 0 for the rest.
func outlineTier(s graph.Symbol) int {
	if kind := s.Def().Kind; kind == facts.Field || kind == facts.Variant || s.Parent().Def().Kind.Callable() {
		return 1
	}
	return 0
}
