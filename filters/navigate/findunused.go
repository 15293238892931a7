package navigate

import (
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/schema"
)

func findUnusedCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "find-unused", Operands: "[PATH...]", Max: runner.Many,
		Summary: "list the definitions that nothing uses",
		Details: "These are the definitions of which who-calls says `no callers`, and those that only use themselves. Uses are sought in the whole " +
			"repository, whatever PATH is. One marked exported may have users in other repositories.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "private", Usage: "leave out the exported ones, as for a library"},
			&cli.BoolFlag{Name: "check", Usage: "exit 1 if there is any"},
		},
		Examples: []string{"greppy find-unused src", "greppy find-unused --private --check"},
		Style:    schema.Style{Kinds: true},
		Run:      findUnused,
	})
}

func findUnused(c *runner.Call) error {
	q, err := query.Open(c)
	if err != nil {
		return err
	}
	candidates := slices.DeleteFunc(definitionsUnder(c, q), func(s graph.Symbol) bool {
		return !q.Graph.HasCode(s.Sym.File) || c.Flags.Bool("private") && isExported(s)
	})
	q.ExpectSearches(len(candidates))
	var unused []graph.Symbol
	exported, unsure := 0, 0
	for i, verdict := range parallel.Map(candidates, func(s graph.Symbol) liveness { return livenessOf(q, s) }) {
		switch s := candidates[i]; verdict {
		case alive:
		case outOfSight:
			unsure++
		case dead:
			unused = append(unused, s)
			if isExported(s) {
				exported++
			}
		}
	}
	query.EmitAll(q, unused, func(s graph.Symbol, hinted bool) schema.Record {
		row := q.Describe(s, hinted)
		row.Exported = isExported(s)
		return row
	})
	if len(unused) == 0 && !c.Failed() {
		c.Say("no unused definitions")
	}
	if exported > 0 {
		c.Note(schema.Count(exported, "exported name") + " may have users outside the repository; --private leaves those out")
	}
	if unsure > 0 {
		c.Note(schema.Count(unsure, "definition") + " could have uses in what the index leaves out; greppy index status lists that")
	}
	if len(unused) > 0 && c.Flags.Bool("check") {
		return schema.Exit(schema.ExitNotFound)
	}
	return nil
}

// isExported takes a member of a type that is not exported for exported too, since a function may hand out such a value.
func isExported(s graph.Symbol) bool { return s.Def().Is(facts.Exported) }

type liveness uint8

const (
	alive liveness = iota
	dead
	outOfSight // nothing uses it, but a part of the tree that could is not indexed
)

// livenessOf asks what explainUnused does, with the cheapest question first, since nearly every definition has a plain use.
func livenessOf(q *query.Query, s graph.Symbol) liveness {
	isOutside := func(file facts.FileID, ref facts.Ref) bool {
		return file != s.Sym.File || !s.Facts().Within(ref.In, s.Sym.Def)
	}
	// Most are used in their own file, which spares binding every namesake in the others.
	for ref := range s.Facts().RefsNamed(s.Name()) {
		isItself := ref.Line == s.Def().Line && ref.Col == s.Def().Col
		if !isItself && isOutside(s.Sym.File, ref) && slices.Contains(q.Graph.Resolver().BindAmong(s.Sym.File, ref, s.Sym).Targets, s.Sym) {
			return alive
		}
	}
	if s.CalledImplicitly() != "" {
		return alive
	}
	switch {
	case s.Def().Kind == facts.Method && q.Graph.Resolver().IsOverridden(s.Sym):
		return alive
	case slices.ContainsFunc(q.Graph.Resolver().Uses(s.Sym), func(u resolve.Use) bool { return isOutside(u.File, u.Ref) }):
		return alive // without a search of strings and markup
	case slices.ContainsFunc(s.Uses(), func(u graph.Use) bool { return isOutside(u.In.Sym.File, u.Ref) }):
		return alive
	case q.LeftOutWithUses(s) != "":
		return outOfSight
	}
	return dead
}
