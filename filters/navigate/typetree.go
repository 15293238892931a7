package navigate

import (
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/schema"
)

func typeTreeCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "type-tree", Operands: "SYMBOL...", Min: 1, Max: runner.Many,
		Summary: "show a type's ancestors and descendants, or a method's overrides",
		Details: "A row marked base is what the row above it extends, implements or overrides. A row marked implements does that to the row above it. " +
			"Each stands once, under the farthest of its parents.",
		Examples: []string{"greppy type-tree Sender", "greppy type-tree Sender.send --json | greppy read -"},
		Run:      forEach(typeTree),
	})
}

func typeTree(q question) bool {
	for _, s := range q.symbols {
		if kind := s.Def().Kind; !kind.IsType() && kind != facts.Method && kind != facts.Field {
			q.Fail(schema.Errorf(schema.ExitNotFound, "%s is a %s, and only types and their members have ancestors", s.Qualified(), s.Kind()).
				Try("greppy who-calls %s", schema.ShellQuote(s.ID())))
		} else if !emitHierarchy(q, s) {
			return false
		}
	}
	return true
}

func emitHierarchy(q question, s graph.Symbol) bool {
	rows := s.Hierarchy()
	more := query.EmitAll(q.query, rows, func(r *graph.Reach, hinted bool) schema.Record {
		row := q.query.Describe(r.Symbol, hinted)
		row.Depth = &r.Depth
		if r.Parent != nil {
			row.Parent, row.Relation = r.Parent.Symbol.ID(), schema.Base
			if r.Via.Ref.Relation == facts.Implements {
				row.Relation = facts.Implements.String()
			}
		}
		return row
	})
	var libraries []string
	if s.Def().Kind.IsType() {
		libraries = q.query.Graph.Resolver().LibrarySupertypes(s.Sym)
	}
	if len(libraries) > 0 {
		q.Note("bases of " + s.Qualified() + " outside the repository: " + strings.Join(libraries, ", "))
	} else if len(rows) == 1 {
		q.Say("%s in the repository", q.none("ancestors or descendants"))
	}
	return more
}
