package search

import (
	"strings"

	"greppy/filters/internal/runner/query"
	"greppy/index/graph"
	"greppy/index/meaning/rank"
	"greppy/schema"
	"greppy/schema/limits"
)

// A ranked row should show enough to act on without another call.

// describe is a hit's record. Without a doc comment, it has the line that bears most on the question.
func (q *searcher) describe(s graph.Symbol, hinted bool) *schema.Code {
	record := q.Describe(s, hinted)
	if record.Excerpt != "" {
		record.Excerpt = tellingLine(s, record.Excerpt, q.lineScorer())
	}
	return record
}

// leastGain is how much more of the question a line must have than the signature, to be shown in its place.
const leastGain = 0.12

// tellingLine is the line of the body that adds the most of the question to what the row says anyway, or else the signature.
func tellingLine(s graph.Symbol, signature string, score func(string) float64) string {
	row := s.Path() + " " + s.Qualified() + " "
	best, most := signature, score(row+signature)+leastGain
	body := s.Body()
	for line := range strings.Lines(string(body[:min(len(body), limits.TellingBytes)])) {
		line = graph.Excerpt(line)
		if share := score(row + line); share > most {
			best, most = line, share
		}
	}
	return best
}

// emitHits emits search's answer, and says what the rows alone would not.
func (q *searcher) emitHits(hits []rank.Hit) {
	best := hits[0]
	source := q.settlingSource(best)
	query.EmitAll(q.Query, hits, func(hit rank.Hit, hinted bool) schema.Record {
		s := q.Graph.Symbol(hit.Sym)
		if source == "" {
			record := q.describe(s, hinted)
			record.Score, record.Weak = rounded(hit.Score), best.Weak
			return record
		}
		// The source takes the room of the other rows' hints, and of its own if that is in it, as a docstring is.
		record := query.Row(s)
		record.Score = rounded(hit.Score)
		if hit != best {
			return record
		}
		if summary := s.Summary(); !strings.Contains(source, summary) {
			record.Hint = summary
		}
		return &quotedRow{record, source}
	})
	if best.Weak {
		q.call.Note("weak matches: the code may not exist, or be described in other words")
	}
}

// settlingSource is what text quotes under the first row: its code, if it is far ahead and short.
func (q *searcher) settlingSource(best rank.Hit) string {
	isPlainText := !q.call.JSON && !q.call.Code && q.call.Offset == 0
	if !isPlainText || !best.FarAhead {
		return ""
	}
	source := string(q.Graph.Symbol(best.Sym).Code())
	if len(source) > limits.WinnerBytes || schema.CountLines(source) > limits.WinnerLines {
		return ""
	}
	return source
}

// quotedRow is a row with source below it.
type quotedRow struct {
	*schema.Code
	source string
}

func (r *quotedRow) Render(t *schema.Text) {
	r.Code.Render(t)
	t.Quote(r.source)
}
