package query

import (
	"cmp"
	"path/filepath"
	"slices"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/resolve"
	"greppy/index/resolve/external"
	"greppy/index/resolve/installed"
)

func (q *Query) libraryUses(found []external.Use) (uses []graph.Use) {
	for _, u := range found {
		use := graph.Use{In: q.Graph.Symbol(facts.Sym{File: u.File, Def: u.Ref.In}), Target: q.librarySymbol(u.Target), Ref: u.Ref, Certainty: u.Certainty}
		if u.Certainty == graph.Guess {
			use.Why = resolve.UnknownReceiver
		}
		uses = append(uses, use)
	}
	return uses
}

// UsesOfExternal lists the repository's uses of a library's definition, or of its overloads.
func (q *Query) UsesOfExternal(symbols []graph.Symbol) []graph.Use {
	var declarations []facts.Sym
	for _, s := range symbols {
		dir, base := filepath.Split(q.call.RecordPath(s.Path()).Abs)
		if id, ok := q.libraries().Files.Lookup(filepath.Join(installed.Dir(dir), base)); ok {
			declarations = append(declarations, facts.Sym{File: id, Def: s.Sym.Def})
		}
	}
	if declarations == nil {
		return nil
	}
	uses := q.libraryUses(q.libraries().Uses(declarations))
	graph.SortUses(uses)
	return uses
}

// LibraryCalls lists the first call of each library definition that some definitions make, with the guesses last.
// It tells of a library that could not be looked into.
func (q *Query) LibraryCalls(symbols []graph.Symbol) (calls []graph.Use) {
	for _, s := range symbols {
		calls = append(calls, q.libraryUses(q.libraries().Callees(s.Sym))...)
	}
	if missing := q.libraries().Files.TakeMissing(); missing != nil {
		q.call.Notice("%s; try: %s", missing.Problem, missing.Command)
	}
	slices.SortStableFunc(calls, func(a, b graph.Use) int { return cmp.Compare(a.Certainty, b.Certainty) })
	seen := map[graph.Symbol]bool{}
	return slices.DeleteFunc(calls, func(u graph.Use) bool {
		repeated := seen[u.Target]
		seen[u.Target] = true
		return repeated
	})
}
