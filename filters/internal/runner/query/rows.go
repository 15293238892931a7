package query

import (
	"slices"

	"greppy/index/graph"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/schema"
	"greppy/schema/limits"
)

// Row is a symbol's record without its hint, so it reads no file.
func Row(s graph.Symbol) *schema.Code {
	d := s.Def()
	return &schema.Code{
		Place: schema.Place{Type: schema.TypeDefinition, File: s.Path(), Line: s.Line(), Symbol: s.Qualified()},
		ID:    s.ID(), Kind: s.Kind(), StartLine: int(d.StartLine), EndLine: int(d.EndLine),
		Col: int(d.Col), Language: s.Language(), Test: s.Test(), External: s.External(),
	}
}

// Explain gives the record of a guess its reason.
func Explain(row *schema.Code, why resolve.Why, weak bool) {
	row.Why, row.Weak = string(why), weak
	if why == resolve.LibraryReceiver {
		row.Why, row.Library = schema.WhyReceiver, true
	}
}

// Wants reports whether a row about s passes --path and --kind.
func (q *Query) Wants(s graph.Symbol) bool {
	return q.call.WantsKind(s.Kind()) && q.call.WantsFile(s.Path())
}

// EmitAll emits one record for each item, and reports whether to go on. The records are
// made on all cores, a batch at a time, and hinted says whether a hint would be seen: a
// hint reads a file, and most rows of a long answer are never printed.
func EmitAll[T any](q *Query, items []T, record func(item T, hinted bool) schema.Record) bool {
	c := q.call
	for size := limits.Rows; len(items) > 0; size = min(4*size, limits.RowBatch) {
		batch := items[:min(size, len(items))]
		items = items[len(batch):]
		crossesOffset := c.Emitted() < c.Offset && c.Offset < c.Emitted()+len(batch)
		printsSome := c.Shows() || crossesOffset
		hinted := printsSome && (c.JSON || c.Style.Hints)
		records := parallel.Map(batch, func(item T) schema.Record { return record(item, hinted) })
		if slices.ContainsFunc(records, func(r schema.Record) bool { return !c.Emit(r) }) {
			return false
		}
	}
	return true
}

// Describe is a symbol's record for a list of definitions: with its hint if hinted, and
// with its source under --code. Where text shows hints, the signature stands in for a missing doc comment.
func (q *Query) Describe(s graph.Symbol, hinted bool) *schema.Code {
	row := Row(s)
	if hinted {
		row.Hint, row.Composed = s.Hint()
	}
	if hinted && q.call.Style.Hints && !row.IsDocumented() && !s.InOutline() {
		row.Excerpt = graph.Excerpt(s.Signature())
	}
	if q.call.Code {
		source, _ := s.Source() // a file that has just gone leaves a plain row
		row.SetText(source)
	}
	return row
}
