package navigate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/diff"
	"greppy/index/graph"
	"greppy/index/kept"
	"greppy/schema"
	"greppy/schema/limits"
)

func impactCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "impact", Operands: "SYMBOL|FILE...", Min: 1, Max: runner.Many,
		Summary: "show the tree of transitive callers, with the tests marked",
		Details: "Each definition stands once, as near the root as it can. A piped diff gives the definitions that it touches, " +
			"their callers, and whatever still refers to a name that it removed. Text stops counting once it has its rows and " +
			"hundreds more, and then says \"at least\"; expand, --all and --json give them all.",
		Flags: []cli.Flag{
			depthFlag(limits.ImpactDepth, "follow `N` levels"),
			&cli.StringFlag{Name: "direction", Value: "incoming", Usage: "`WAY` is incoming for callers, or outgoing for callees"},
			guessesFlag(),
			&cli.BoolFlag{Name: "tests", Usage: "only the tests that are reached, at any depth and through guesses too, and the commands that run them"},
		},
		Examples: []string{"greppy impact Mailer.send --depth 2", "git diff | greppy impact - --tests"},
		Run:      impact,
	})
}

func impact(c *runner.Call) error {
	direction := c.Flags.String("direction")
	if direction != "incoming" && direction != "outgoing" {
		return runner.Usagef("--direction is incoming or outgoing, not %q", direction)
	}
	walk := graph.Walk{Depth: c.Flags.Int("depth"), Outgoing: direction == "outgoing", Guesses: c.Flags.Bool("guesses")}
	if c.Flags.Bool("tests") && walk.Outgoing {
		return runner.Usagef("--tests follows callers, so leave out --direction outgoing")
	}
	mayStop, err := c.AllowStop()
	if err != nil {
		return err
	}
	q, err := query.Open(c)
	if err != nil {
		return err
	}
	q.Graph.Kept = kept.Of(q.Snapshot)
	if mayStop {
		walk.Enough = func(reached []*graph.Reach) bool { return fillsPage(q, reached) }
	}
	q.WholeFiles = !walk.Outgoing
	if c.Flags.Bool("tests") {
		impactOnTests(c, q)
		return nil
	}
	// The files of a diff are one change, whose callers are worth listing only once.
	var files []diff.File
	q.OnDiff = func(more []diff.File) { files = append(files, more...) }
	answerEach(c, q, func(asked question) bool {
		reached := q.Graph.Impact(asked.symbols, walk)
		more := emitImpact(c, q, reached, walk)
		switch alone := len(reached.Reached) == len(asked.symbols); {
		case !alone || reached.Guesses > 0:
			summarise(c, reached, walk)
		case walk.Outgoing:
			c.Say("%s in the repository", asked.none("callees"))
		default:
			c.Say("%s", cmp.Or(explainUnused(asked, graph.UsesOf(asked.symbols)), asked.none("uses")+" but imports or its own"))
		}
		return more
	})
	if len(files) > 0 {
		changeImpact(c, q, q.Graph.Change(files), walk)
	}
	return nil
}

// fillsPage reports whether a walk has found the rows that text shows, and so many more that counting the rest would take
// long. The roots alone are never enough, since callers are shown ahead of most of them.
func fillsPage(q *query.Query, reached []*graph.Reach) bool {
	if len(reached) < limits.CountedDefinitions || reached[len(reached)-1].Depth == 0 {
		return false
	}
	rows := 0
	for _, r := range reached {
		if !r.Folded && q.Wants(r.Symbol) {
			rows++
		}
	}
	return rows > limits.Rows
}

func changeImpact(c *runner.Call, q *query.Query, change *graph.Change, walk graph.Walk) {
	for _, warning := range change.Warnings {
		c.Notice("%s", warning)
	}
	reached := q.Graph.ChangeImpact(change, walk)
	if len(reached.Reached) == 0 {
		c.Say("no code in the graph is touched by the diff")
		return
	}
	emitImpact(c, q, reached, walk)
	summarise(c, reached, walk)
	for _, r := range reached.Reached {
		if !r.Removed {
			break
		}
		if len(r.Unseen) > 0 {
			c.Say("# %s was removed, and occurs where the graph cannot see: %s", r.Symbol.Qualified(), whereToLook(r.Symbol.Name(), r.Unseen))
		}
	}
}

func emitImpact(c *runner.Call, q *query.Query, reached *graph.Impact, walk graph.Walk) bool {
	if reached.Unfinished {
		c.Stop()
	}
	record := func(r *graph.Reach, hinted bool) *schema.Code {
		if r.Parent != nil && !walk.Outgoing {
			return useRecord(c, r.Via, hinted)
		}
		row := q.Describe(r.Symbol, hinted)
		if r.Added {
			row.Change = schema.ChangeAdded
		} else if r.Touched {
			row.Change = schema.ChangeModified
		}
		switch {
		case r.Removed:
			// It has no place in the working tree, and so no id that would lead there.
			row = &schema.Code{Place: row.Place, Kind: row.Kind, Language: row.Language, Test: row.Test}
			row.Type, row.Line = schema.TypeRemoved, 0
		case !r.Symbol.IsDefinition():
			row.Line = int(r.Via.Ref.Line)
		}
		return row
	}
	hints := hintsAhead(c, q, reached.Reached)
	return emitTree(c, q, reached.Reached, func(r *graph.Reach, hinted bool) *schema.Code {
		hint, isMade := hints[r]
		if !isMade || !hinted {
			return record(r, hinted)
		}
		row := record(r, false)
		row.Hint, row.Composed = hint.Sentence, hint.IsComposed
		return row
	})
}

// hintsAhead makes together the hints of a long answer that prints them all, as its rows come in no order of files.
func hintsAhead(c *runner.Call, q *query.Query, forest []*graph.Reach) map[*graph.Reach]graph.Hint {
	if !c.JSON || c.Limit > 0 || len(forest) < limits.KeptItems {
		return nil
	}
	rows := slices.DeleteFunc(slices.Clone(forest), func(r *graph.Reach) bool { return r.Parent == nil || !q.Wants(r.Symbol) })
	symbols := make([]graph.Symbol, len(rows))
	for i, r := range rows {
		symbols[i] = r.Symbol
	}
	hints := make(map[*graph.Reach]graph.Hint, len(rows))
	for i, hint := range q.Graph.Hints(symbols) {
		hints[rows[i]] = hint
	}
	return hints
}

// summarise gives the size of the whole, which a capped tree does not show, and what was not followed.
func summarise(c *runner.Call, reached *graph.Impact, walk graph.Walk) {
	var parts []string
	if !c.JSON && c.Hiding() {
		others, tests, files := 0, 0, map[string]bool{}
		for _, r := range reached.Reached {
			if r.Parent != nil {
				others, files[r.Symbol.Path()] = others+1, true
				if r.Symbol.Test() {
					tests++
				}
			}
		}
		verb := "reaches"
		if reached.Unfinished {
			verb = "reaches at least"
		}
		parts = append(parts, fmt.Sprintf("%s %s in %s, %d in tests", verb, schema.Count(others, "definition"), schema.Count(len(files), "file"), tests))
	}
	if reached.Frontier > 0 && !c.Flags.IsSet("depth") {
		parts = append(parts, fmt.Sprintf("stopped at --depth %d", walk.Depth))
	}
	if reached.Unfinished {
		parts = append(parts, fmt.Sprintf("counted only to depth %d", reached.Reached[len(reached.Reached)-1].Depth))
	}
	switch {
	case reached.Guesses == 0:
	case reached.Unfinished: // a deeper level may reach what they lead to, so their number says nothing
		parts = append(parts, "guesses not followed (--guesses follows them)")
	default:
		parts = append(parts, guessesNotFollowed(reached.Guesses))
	}
	c.Note(strings.Join(parts, "; "))
}

// whereToLook names the first line in each of a few files.
func whereToLook(name string, lines []graph.Line) string {
	lines = slices.CompactFunc(slices.Clone(lines), func(a, b graph.Line) bool { return a.Path == b.Path })
	var places []string
	for _, line := range lines[:min(len(lines), limits.NamedMentions)] {
		places = append(places, fmt.Sprintf("%s:%d", schema.DisplayPath(line.Path), line.Number))
	}
	text := strings.Join(places, ", ")
	if more := len(lines) - len(places); more > 0 {
		text += fmt.Sprintf(" and %s; greppy rg -nwF -e %s", schema.Count(more, "other file"), schema.ShellQuote(name))
	}
	return text
}
