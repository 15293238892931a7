package graph

import (
	"slices"
	"strings"

	"greppy/index/facts"
)

// isAdded reports whether a definition has no counterpart in its file as it was.
func (e *earlierFile) isAdded(s Symbol) bool {
	if !s.IsDefinition() || e.facts == nil {
		return false
	}
	then := e.namesakes(e.facts, s.fullName())
	if slices.ContainsFunc(then, func(id facts.DefID) bool { return e.facts.Defs[id].Label() == s.Def().Label() }) {
		return false
	}
	// With other parameters it is a new overload only if there are more of them now.
	return len(e.namesakes(s.Facts(), s.fullName())) > len(then)
}

// foldAdded marks the roots that are parts of a definition that the diff added whole.
func foldAdded(roots []*Reach) {
	added := map[fileName]bool{}
	for _, r := range roots {
		if r.Added {
			added[fileName{r.Symbol.Sym.File, r.Symbol.fullName()}] = true
		}
	}
	for _, r := range keep(roots, func(r *Reach) bool { return r.Added }) {
		owner, isMember := strings.CutSuffix(r.Symbol.fullName(), "::"+r.Symbol.Name())
		r.Folded = isMember && added[fileName{r.Symbol.Sym.File, owner}]
	}
}
