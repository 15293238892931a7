package query

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"greppy/filters/internal/runner/input"
	"greppy/index/graph"
)

// Target is what an operand, or one item of input, names.
type Target struct {
	// Symbol is the definition. For a place in none it is the file's top level, or zero if
	// the file is not indexed.
	Symbol graph.Symbol
	// File is as records give it. Line is the line that was named, else the line of the
	// definition's name; it is 0 for a whole file.
	File string
	Line int
	// EndLine is the end of FILE:START-END, else 0.
	EndLine int
	// Namesakes is how many definitions the same name yielded, this one included.
	Namesakes int
	// InLibrary says that a name was followed into a library, and Guess that it may mean something else.
	InLibrary, Guess bool
	// IsFrame says that the line is one of a stack trace.
	IsFrame bool
	// Record is the piped record, if there was one.
	Record gjson.Result
	// Input is the number of the line of stdin, or 0 for an operand.
	Input int
}

// Definitions yields each definition that the operands name, once; `-` stands for all
// that stdin names. Piped places that are in no definition are counted in a notice.
func (q *Query) Definitions(operands []string) iter.Seq[graph.Symbol] {
	return func(yield func(graph.Symbol) bool) {
		for group := range q.Groups(operands) {
			for _, s := range group {
				if !yield(s) {
					return
				}
			}
		}
	}
}

// Targets yields everything that the operands name, repeats included; `-` stands for all
// that stdin names, as it arrives. A bad operand or line is reported with Call.Fail and
// the rest go on, so an edit should ask Call.Failed before it writes.
func (q *Query) Targets(operands []string) iter.Seq[Target] {
	return func(yield func(Target) bool) {
		piped := false
		for _, operand := range operands {
			if operand == "-" {
				if !piped && !q.stdin(yield) {
					return
				}
				piped = true
				continue
			}
			targets, err := q.Resolve(operand)
			if err != nil {
				q.call.Fail(err)
			}
			for _, t := range targets {
				if !yield(t) {
					return
				}
			}
		}
	}
}

// Words yields the operands as they are, for a verb that takes parts of names. For `-` it
// yields each plain line of stdin, and the last part of each record's symbol.
func (q *Query) Words(operands []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, operand := range operands {
			if operand != "-" {
				if !yield(operand) {
					return
				}
				continue
			}
			for item := range input.NewScanner(q.call.Stdin()).Items() {
				word := strings.TrimSpace(item.Text)
				if parts := strings.Split(item.Record.Get("symbol").Str, "::"); item.Record.Exists() {
					word = parts[len(parts)-1]
				}
				if item.Err != nil {
					q.call.FailLine(item.Number, item.Err)
				} else if word != "" && !yield(word) {
					return
				}
			}
		}
	}
}
