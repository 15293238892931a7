package navigate

import (
	"cmp"
	"slices"
	"strings"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/input"
	"greppy/filters/internal/runner/query"
	"greppy/index/graph"
	"greppy/schema"
)

// A question is one subject of a verb: a definition, or all that one name means, such as its overloads.
type question struct {
	*runner.Call
	query   *query.Query
	symbols []graph.Symbol
	// several is set when the call may have other subjects, so that answers must say whose they are.
	several bool
	// byPlace is set when the subject was given as FILE:LINE, so that the answer must say which definition that is.
	byPlace bool
}

// forEach makes a verb of a function that answers one question, and reports whether to go on.
func forEach(answer func(question) bool) func(*runner.Call) error {
	return func(c *runner.Call) error {
		q, err := query.Open(c)
		if err != nil {
			return err
		}
		answerEach(c, q, answer)
		return nil
	}
}

func answerEach(c *runner.Call, q *query.Query, answer func(question) bool) {
	several := len(c.Args) > 1 || slices.Contains(c.Args, "-")
	byPlace := slices.ContainsFunc(c.Args, isPlace)
	for symbols := range q.Groups(c.Args) {
		if !answer(question{c, q, symbols, several, byPlace}) {
			return
		}
	}
}

func isPlace(operand string) bool {
	for range input.Locations(operand) {
		return true
	}
	return false
}

func (q question) name() string {
	return cmp.Or(q.symbols[0].Qualified(), schema.DisplayPath(q.symbols[0].Path()))
}

// none says that the answer is empty: "no callers", or "no callers of Open".
func (q question) none(what string) string {
	if q.several || q.byPlace {
		return "no " + what + " of " + q.name()
	}
	return "no " + what
}

// filter applies --path and --kind, and says so if they leave nothing of an answer.
func filter[T any](q question, items []T, noun string, about func(T) graph.Symbol) []T {
	total := len(items)
	items = slices.DeleteFunc(items, func(item T) bool { return !q.query.Wants(about(item)) })
	if len(items) == 0 && total > 0 {
		q.Say("%s", q.NoneLeft(strings.TrimPrefix(q.none(noun+"s"), "no "), total))
	}
	return items
}

// list emits a question's rows, under a heading if the call has several. The rows that
// the cap hides lose their heading, so each of those says whose it is.
func list[T any](q question, items []T, whose string, record func(item T, hinted bool) *schema.Code) bool {
	if (q.several || q.byPlace) && len(items) > 0 && q.Shows() {
		q.Print("# %s %s", whose, q.name())
	}
	return query.EmitAll(q.query, items, func(item T, hinted bool) schema.Record {
		if !q.several {
			return record(item, hinted)
		}
		return &markedRow{Code: *record(item, hinted), call: q.Call, whenHidden: whose + " " + q.name()}
	})
}

// markedRow is a record whose text has words that its JSON has no need of.
type markedRow struct {
	schema.Code
	marks []string
	// whenHidden is a mark for a row that is kept for `greppy expand`, away from its context.
	whenHidden string
	call       *runner.Call
}

// Render writes the row with its marks.
func (r *markedRow) Render(t *schema.Text) {
	marks := r.marks
	if r.whenHidden != "" && r.call.Hiding() {
		marks = append(slices.Clip(marks), r.whenHidden)
	}
	if r.IsListing() {
		r.Code.Render(t)
		return
	}
	t.Row(&r.Code, marks...)
	t.WriteByte('\n')
	t.QuoteSource(&r.Code)
}

// useRecord describes a site. Its symbol, id and kind are those of the definition that it sits in.
func useRecord(c *runner.Call, use graph.Use, hinted bool) *schema.Code {
	row := query.Row(use.In)
	row.Type, row.Line, row.Col = schema.TypeUse, int(use.Ref.Line), int(use.Ref.Col)
	row.Target, row.Relation, row.Certainty = idOrPath(use.Target), use.Ref.Relation.String(), use.Certainty.String()
	row.Access = use.Access()
	query.Explain(row, use.Why, use.Weak)
	if hinted {
		row.Hint, row.Composed = use.In.Hint()
	}
	if c.Code {
		text, isCut := use.Statement()
		row.SetText(text)
		row.Cut = isCut
	}
	return row
}

// idOrPath names what is used: a definition, or a whole file.
func idOrPath(s graph.Symbol) string { return cmp.Or(s.ID(), s.Path()) }
