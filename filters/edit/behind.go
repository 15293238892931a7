package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"greppy/filters/edit/dangling"
	"greppy/filters/internal/journal"
	"greppy/filters/internal/runner/query"
	"greppy/index/graph"
	"greppy/index/store"
	"greppy/schema"
	"greppy/schema/limits"
)

// leftBehind is what an edit did to the code that it did not change.
type leftBehind struct {
	edit *dangling.Edit
	// unknown says why the uses of what the edit took away could not be looked for.
	unknown  string
	findings []dangling.Finding
}

// inspect compares the texts of an edit while its other checks run.
func (e *editor) inspect(changes []journal.Change) <-chan *dangling.Edit {
	// A rename has bound its new name over the new text, and lists what it left.
	if e.Flags.Name == "rename" {
		changes = nil
	}
	inspected := make(chan *dangling.Edit, 1)
	go func() { inspected <- dangling.Inspect(changes) }()
	return inspected
}

// openIndexFor opens the index if the edit needs it. That must come before the files are written, as only the earlier state
// tells the uses of a definition from those of its namesakes.
func (e *editor) openIndexFor(edit *dangling.Edit) {
	e.behind.edit = edit
	if e.index != nil || !edit.NeedsIndex() {
		return
	}
	patience := limits.EditPatience
	if e.Flags.Bool("verify") {
		patience = limits.BuildPatience
	}
	var err error
	if e.index, err = query.OpenWithin(e.Call, patience); err == nil || !edit.MayDangle() {
		return
	}
	e.behind.unknown = err.Error()
	if _, busy := errors.AsType[*store.Busy](err); busy {
		e.behind.unknown = "the index is still being built"
	}
}

func (e *editor) findLeftBehind() {
	var index graph.Source
	if e.index != nil && e.behind.edit.NeedsIndex() {
		index = e.index.Snapshot
	}
	e.behind.findings = e.behind.edit.Find(index)
	if hasListedGuesses := len(e.leftovers.guesses)+len(e.leftovers.weak) > 0; hasListedGuesses {
		e.behind.findings = slices.DeleteFunc(e.behind.findings, func(f dangling.Finding) bool { return f.Why != "" })
	}
}

// broken counts the places that the edit has certainly broken.
func (b *leftBehind) broken() (count int) {
	for _, f := range b.findings {
		if f.IsSure() {
			count++
		}
	}
	return count
}

// printLeftBehind lists the findings under a heading for each problem.
func (e *editor) printLeftBehind() {
	say := e.Say
	// The diff of a dry run must stay a diff.
	isBesideDiff := e.Flags.Bool("dry-run") && !e.JSON
	if isBesideDiff {
		say = e.Notice
	}
	if e.behind.unknown != "" {
		say("not checked for dangling uses: %s", e.behind.unknown)
	}
	for _, section := range []struct{ problem, heading string }{
		{schema.Dangling, "left dangling"}, {schema.Misfit, "arguments no longer fit"}, {schema.Unused, "imports left unused"},
	} {
		records, names := e.behind.with(section.problem)
		if !e.JSON && len(records) > 0 {
			// The heading has the names, so one row serves a whole line.
			records = slices.CompactFunc(records, func(a, b leftover) bool { return a.Place == b.Place })
			heading := section.heading + ": " + someOf(names)
			if isBesideDiff {
				say("%s%s", heading, listSites(len(records), func(i int) string { return rowOf(records[i]) }))
				continue
			}
			say("%s", heading)
		}
		for _, record := range records {
			e.Emit(record)
		}
	}
	var weak []schema.Record
	for _, f := range e.behind.findings {
		if f.Weak {
			weak = append(weak, recordOf(f))
		}
	}
	if line := e.Aside(weak, func(count int) string { return schema.Count(count, schema.WeakGuess) }); line != "" {
		say("%s", line)
	}
}

// with gives the records of one problem, the guesses last and the weak ones not at all, and the names that they spell.
func (b *leftBehind) with(problem string) (records []leftover, names []string) {
	var guesses []leftover
	isNamed := map[string]bool{}
	for _, f := range b.findings {
		switch {
		case f.Problem != problem || f.Weak:
			continue
		case f.Why != "":
			guesses = append(guesses, recordOf(f))
		default:
			records = append(records, recordOf(f))
		}
		if !isNamed[f.Name] {
			names, isNamed[f.Name] = append(names, f.Name), true
		}
	}
	return append(records, guesses...), names
}

func rowOf(record schema.Record) string {
	var t schema.Text
	record.Render(&t)
	return strings.TrimSuffix(t.String(), "\n")
}

func someOf(names []string) string {
	list := strings.Join(names[:min(len(names), limits.EditSites)], ", ")
	if len(names) > limits.EditSites {
		list += fmt.Sprintf(" and %d more", len(names)-limits.EditSites)
	}
	return list
}

func recordOf(f dangling.Finding) leftover {
	code := &schema.Code{
		Place: schema.Place{Type: schema.TypeUse, File: f.Path, Line: int(f.Line), Symbol: f.Symbol},
		Col:   int(f.Col), Target: f.Target, Relation: f.Relation.String(), Certainty: schema.Exact, Test: f.Test,
		Problem: f.Problem, Name: f.Name,
	}
	if f.Why != "" {
		code.Certainty = schema.Guess
		query.Explain(code, f.Why, f.Weak)
	}
	code.SetText([]byte(f.Source))
	return leftover{code}
}
