package navigate

import (
	"slices"
	"strings"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/diff"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/parallel"
	"greppy/schema"
	"greppy/schema/limits"
)

// impactOnTests gives one answer for all the operands, since they share their commands.
func impactOnTests(c *runner.Call, q *query.Query) {
	var files []diff.File
	q.OnDiff = func(more []diff.File) { files = append(files, more...) }
	var roots []graph.Symbol
	for t := range q.Targets(c.Args) {
		if t.Symbol.Facts() != nil {
			roots = append(roots, t.Symbol.Narrow(int32(t.Line), 0))
		} else {
			c.Note(schema.DisplayPath(t.File) + " is not in the graph, so no test is chosen for it")
		}
	}
	change := q.Graph.Change(files)
	for _, warning := range change.Warnings {
		c.Notice("%s", warning)
	}
	if c.Failed() && len(roots)+len(files) == 0 {
		return
	}
	depth := 0
	if c.Flags.IsSet("depth") {
		depth = c.Flags.Int("depth")
	}
	selection := q.Graph.Tests(roots, change, depth, q.Wants)
	if len(selection.Tests) == 0 {
		c.Say("no test reaches it in the graph; a test may still run it as a program, or through a library")
	}
	emitTests(c, q, selection.Tests)
	if selection.Stopped {
		c.Note("tests beyond --depth were not sought")
	}
	noteDataFiles(c, files)
	sayCommands(c, selection.Tests)
}

// emitTests puts the line for the rows that text leaves out before the commands, which end the answer.
func emitTests(c *runner.Call, q *query.Query, tests []graph.SelectedTest) {
	record := func(test graph.SelectedTest, hinted bool) schema.Record {
		row := q.Describe(test.Symbol, hinted)
		row.Certainty, row.Command = test.Certainty.String(), test.Command
		if c.JSON { // text would indent it
			row.Depth = &test.Depth
		}
		return row
	}
	shown := len(tests)
	if c.Capped() {
		shown = min(shown, limits.Rows)
	}
	if query.EmitAll(q, tests[:shown], record) {
		rest := parallel.Map(tests[shown:], func(test graph.SelectedTest) schema.Record { return record(test, false) })
		c.Fold(rest, func(count int) string { return schema.Count(count, "more test") })
	}
}

// noteDataFiles names the changed files that tests may read, and that the graph cannot follow.
func noteDataFiles(c *runner.Call, files []diff.File) {
	var names []string
	for _, file := range files {
		if lang.For(file.Path()) == nil || lang.OutlineOnly(file.Path()) {
			names = append(names, schema.DisplayPath(file.Path()))
		}
	}
	if len(names) > limits.NamedMentions {
		names = append(names[:limits.NamedMentions], "…")
	}
	if len(names) > 0 {
		c.Note("no test is chosen for what is not code: " + strings.Join(names, ", "))
	}
}

func sayCommands(c *runner.Call, tests []graph.SelectedTest) {
	var commands []string
	without := 0
	for _, test := range tests {
		if test.Command == "" {
			without++
		} else if !slices.Contains(commands, test.Command) {
			commands = append(commands, test.Command)
		}
	}
	if without > 0 {
		c.Note("no runner is known for " + schema.Count(without, "test") + "; greppy where-am-i has the project's test command")
	}
	if !c.JSON {
		for _, command := range commands {
			c.Say("run: %s", command)
		}
	}
}
