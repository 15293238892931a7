package navigate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/stash"
	"greppy/index/graph"
	"greppy/index/parallel"
	"greppy/schema"
	"greppy/schema/limits"
)

func briefCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "brief", Operands: "SYMBOL...", Min: 1, Max: runner.Many,
		Summary:  "sketch a definition: purpose, signature, steps and callers",
		Details:  "A step is a line, what it calls or raises, and what that callee's doc comment says. The steps of a type are its members.",
		Examples: []string{"greppy brief Mailer.send"},
		Style:    schema.Style{Hints: true},
		Run:      forEach(brief),
	})
}

func brief(q question) bool {
	for _, s := range q.symbols {
		one := q
		one.symbols, one.several = []graph.Symbol{s}, false
		// --path and --kind choose among the users, and never hide the subject.
		if b := makeBrief(one, s); !q.query.Wants(s) {
			putUnfiltered(q.Call, b)
		} else if !q.Emit(b) {
			return false
		}
	}
	return true
}

func makeBrief(q question, s graph.Symbol) *schema.Brief {
	b := &schema.Brief{Code: *q.query.Describe(s, true), Steps: []schema.Step{}, Library: []string{}, Callers: []schema.Code{}}
	b.Type, b.Signature, b.Excerpt = schema.TypeBrief, s.Signature(), ""
	var members []graph.Symbol
	if !s.Def().Kind.Callable() {
		members = s.Members()
	}
	b.Steps = append(b.Steps, parallel.Map(members, func(m graph.Symbol) schema.Step {
		return schema.Step{Line: m.Line(), Callee: m.Name(), Target: m.ID(), Hint: m.Summary()}
	})...)
	if len(members) == 0 {
		body := graph.CallsOf(q.symbols)
		b.Steps, b.Library = append(b.Steps, steps(body)...), append(b.Library, body.Library...)
	}

	uses := s.Uses()
	b.Note = explainUnused(q, uses)
	uses = slices.DeleteFunc(uses, func(u graph.Use) bool { return u.Weak || !q.query.Wants(u.In) })
	b.Callers = append(b.Callers, parallel.Map(graph.Callers(uses), func(u graph.Use) schema.Code {
		row := useRecord(q.Call, u, q.JSON)
		row.Content = schema.Content{}
		return *row
	})...)
	if !q.Uncapped() {
		b.Library = shortenLibraryCalls(b.Library)
		b.Steps, b.MoreSteps = capped(b.Steps, limits.BriefSteps, "step", (*schema.Step).Render)
		b.Callers, b.MoreCallers = capped(b.Callers, limits.BriefCallers, "user", (*schema.Code).Render)
	}
	return b
}

// steps merges calls and raises by line. One call with many guessed callees is one step.
func steps(body graph.Body) []schema.Step {
	calls := slices.CompactFunc(slices.Clone(body.Calls), func(a, b graph.Use) bool { return a.Ref == b.Ref })
	all := parallel.Map(calls, func(u graph.Use) schema.Step {
		step := schema.Step{Line: int(u.Ref.Line), Callee: u.Ref.Name, Certainty: u.Certainty.String(), Raises: u.Ref.Raised}
		if u.Certainty != graph.Guess {
			step.Callee, step.Target = u.Target.Qualified(), u.Target.ID()
			step.Hint, step.Composed = u.Target.Hint()
		}
		return step
	})
	for _, raised := range body.Raises {
		all = append(all, schema.Step{Line: int(raised.Line), Callee: raised.Name, Raises: true})
	}
	slices.SortStableFunc(all, func(a, b schema.Step) int { return cmp.Compare(a.Line, b.Line) })
	return all
}

// capped keeps the first of a brief's items, and returns the trailer that stands for the rest.
func capped[T any](items []T, most int, noun string, render func(*T, *schema.Text)) ([]T, string) {
	if len(items) <= most+1 {
		return items, "" // a trailer would be longer than the one line that it hid
	}
	var rest schema.Text
	for i := most; i < len(items); i++ {
		render(&items[i], &rest)
	}
	id, _ := stash.Save(stash.Header{Kind: stash.Lines}, rest.Bytes()) // without an id, the trailer says what to do
	return items[:most], runner.Trailer(fmt.Sprintf("%d more %ss", len(items)-most, noun), id)
}
