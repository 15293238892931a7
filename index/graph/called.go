package graph

import (
	"cmp"
	"slices"
	"strings"

	"greppy/index/facts"
)

// A calledName is where a definition first calls or raises something of that name.
type calledName struct {
	name      string
	line, col int32
	raised    bool
}

// calledNames lists what the definition itself calls and raises, in source order. What stands above its name, as a decorator does, is left out.
func (s Symbol) calledNames() []calledName {
	byDef := s.g.called.get(s.Sym.File, func() [][]calledName { return calledIn(s.Facts()) })
	names := slices.Clone(byDef[s.Sym.Def])
	slices.SortFunc(names, func(a, b calledName) int {
		if a.line != b.line {
			return cmp.Compare(a.line, b.line)
		}
		return cmp.Or(cmp.Compare(a.col, b.col), strings.Compare(a.name, b.name))
	})
	return names
}

func calledIn(f *facts.File) [][]calledName {
	byDef := make([][]calledName, len(f.Defs))
	for r := range f.RefsByName() {
		runs := r.Relation == facts.AsCall || r.Raised
		if !runs || r.In == facts.NoDef || r.Line < f.Defs[r.In].Line {
			continue
		}
		names := byDef[r.In]
		if last := len(names) - 1; last < 0 || names[last].name != r.Name || names[last].raised != r.Raised {
			byDef[r.In] = append(names, calledName{r.Name, r.Line, r.Col, r.Raised})
		}
	}
	return byDef
}

// refsIn groups the references of a file that may run something by the definition that holds them.
func (g *Graph) refsIn(file facts.FileID) map[facts.DefID][]facts.Ref {
	return g.calls.get(file, func() map[facts.DefID][]facts.Ref {
		byDef := map[facts.DefID][]facts.Ref{}
		for _, r := range g.src.Facts(file).Refs(mayRun) {
			byDef[r.In] = append(byDef[r.In], r)
		}
		return byDef
	})
}
