package navigate

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/parallel"
	"greppy/schema"
)

func listSymbolsCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "list-symbols", Operands: "[PATH...]", Max: runner.Many,
		Summary:  "list every definition in the repository, or under some paths",
		Examples: []string{"greppy list-symbols src --kind class", "git diff --name-only | greppy list-symbols - --json"},
		Style:    schema.Style{Kinds: true},
		Run: func(c *runner.Call) error {
			q, err := query.Open(c)
			if err != nil {
				return err
			}
			symbols := definitionsUnder(c, q)
			if len(symbols) == 0 && !c.Failed() {
				c.Say("no definitions")
			}
			query.EmitAll(q, symbols, func(s graph.Symbol, hinted bool) schema.Record { return q.Describe(s, hinted) })
			return nil
		},
	})
}

// definitionsUnder lists, by place, the definitions under the operands that pass --path and --kind.
func definitionsUnder(c *runner.Call, q *query.Query) []graph.Symbol {
	scope := map[string]bool{".": len(c.Args) == 0}
	for _, operand := range c.Args {
		if operand == "-" {
			for t := range q.Targets([]string{operand}) {
				scope[t.File] = true
			}
		} else if path, err := c.Path(operand); err != nil {
			c.Fail(err)
		} else {
			scope[path.File] = true
		}
	}
	var files []facts.FileID
	for id := range facts.FileID(q.Snapshot.Len()) {
		if file := q.Snapshot.Path(id); q.Snapshot.Parsed(id) && isInScope(file, scope) && c.WantsFile(file) {
			files = append(files, id)
		}
	}
	return slices.DeleteFunc(slices.Concat(parallel.Map(files, q.Graph.Contents)...), func(s graph.Symbol) bool { return !c.WantsKind(s.Kind()) })
}

func isInScope(file string, scope map[string]bool) bool {
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if scope[file[:end]] {
			return true
		}
	}
	return scope["."]
}
