package query

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/input"
	"greppy/index/diff"
	"greppy/index/graph"
	"greppy/schema"
)

// stdin yields what each piped record, line and diff names, and reports whether to go on.
func (q *Query) stdin(yield func(Target) bool) bool {
	scanner := input.NewScanner(q.call.Stdin())
	named := false
	var stack trace
	defer q.endTrace(&stack)
	for item := range scanner.Items() {
		var targets []Target
		err := item.Err
		switch {
		case item.Record.Exists():
			targets, err = q.fromRecord(item.Record)
		case item.Text != "":
			targets = q.fromLine(item, scanner, &stack)
		case item.Diff != nil && q.OnDiff != nil:
			q.OnDiff(q.acrossWorkTrees(item.Diff))
			named = true
		case item.Diff != nil:
			targets = q.fromDiff(q.acrossWorkTrees(item.Diff))
		}
		if err != nil && (!stack.isSeen || item.Record.Exists()) {
			q.reportFaults(&stack)
			q.call.FailLine(item.Number, err)
		}
		for _, t := range targets {
			named = true
			t.Record, t.Input = item.Record, item.Number
			if !yield(t) {
				return false
			}
		}
	}
	q.reportFaults(&stack)
	if !named && !q.call.Failed() {
		q.call.Notice(runner.NamesNoCode)
	}
	return true
}

func (q *Query) fromRecord(record gjson.Result) ([]Target, error) {
	if loc, isEvent := input.RipgrepEvent(record); isEvent {
		if loc.File == "" {
			return nil, nil
		}
		path, err := q.file(loc.File)
		if err != nil {
			return nil, err
		}
		return q.at(path, loc)
	}
	id, file, symbol := record.Get("id").Str, record.Get("file").Str, record.Get("symbol").Str
	line := int(record.Get("line").Int())
	switch {
	case record.Get("untrusted").Bool() && record.Get("type").Str != schema.TypeWebConsole:
		return nil, nil // a web page's fields may have any names; a console message's file is one that greppy found
	case strings.Contains(id, "::"):
		targets, err := q.name(q.rooted(id))
		for i := range targets {
			if line > 0 && (file == "" || file == targets[i].File) {
				targets[i].Line = line
			}
		}
		return targets, err
	case file != "" && (line > 0 || symbol == ""):
		path := q.call.RecordPath(file)
		if _, indexed := q.Snapshot.Lookup(path.File); !indexed {
			var err error
			if path, err = q.file(file); err != nil {
				return nil, err
			}
		}
		return q.at(path, input.Location{Line: max(line, 0), Name: symbol})
	case file != "":
		return q.name(q.rooted(file + "::" + symbol))
	case symbol != "":
		return q.name(symbol)
	}
	return nil, nil
}

// rooted keeps a record's id from being read as relative to the working directory.
func (q *Query) rooted(id string) string {
	if q.call.Dir() == q.call.Root() || strings.HasPrefix(id, "/") {
		return id
	}
	return q.call.Root() + "/" + id
}

func (q *Query) fromText(text string, scanner *input.Scanner) ([]Target, error) {
	if strings.HasPrefix(strings.TrimLeft(text, " "), strings.TrimLeft(schema.Gutter, " ")) {
		return nil, nil
	}
	for file := range input.ContextFiles(text) {
		if _, err := q.path(file); err == nil {
			return nil, nil
		}
	}
	loc, path, locationErr := q.location(text)
	switch {
	case locationErr == nil:
		if loc.EndLine > 0 {
			scanner.Skip = input.SourceOf(path.Abs, loc)
		}
		return q.at(path, loc)
	case input.Decoration(text):
		return nil, nil
	}
	text = strings.TrimSpace(text)
	targets, err := q.nameOrFile(text)
	if _, unknown := errors.AsType[*graph.UnknownError](err); !unknown {
		return targets, err
	}
	number, _, colon := strings.Cut(text, ":")
	switch {
	case colon && strings.Trim(number, "0123456789") == "":
		return nil, errors.New("a line number without its file; give grep -H")
	case !errors.Is(locationErr, errNoLocation):
		return nil, locationErr
	case strings.ContainsAny(text, " \t"):
		return nil, schema.Errorf(schema.ExitNotFound, "%.60q is no record, location or symbol", text)
	}
	return nil, err
}

func (q *Query) fromDiff(files []diff.File) []Target {
	change := q.Graph.Change(files)
	for _, warning := range change.Warnings {
		q.call.Notice("%s", warning)
	}
	var targets []Target
	for _, touched := range change.Touched {
		targets = append(targets, Target{Symbol: touched.Symbol, File: touched.Symbol.Path(), Line: touched.Line, Namesakes: 1})
	}
	return targets
}
