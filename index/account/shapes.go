package account

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve"
)

// inSameShapes lists the namesakes of a field in the unnamed types that have the same fields as its own. Where
// types are identical by their shape, these may be one type, which a rename must change in each place.
//
//	type Report struct{ Sums struct{ Hits int } }
//	r.Sums = struct{ Hits int }{Hits: 1}
func (s *subject) inSameShapes() (uses []resolve.Use) {
	if !s.Is(facts.Secondary) || s.language.Rules == nil || s.language.Rules.Subtyping != resolve.Embedding {
		return nil
	}
	shape, function := fieldNames(s.file, s.Parent), bodyAround(s.file, s.Def)
	for _, id := range s.src.Defining(s.Name) {
		if s.src.Language(id) != s.file.Language {
			continue
		}
		f := s.src.Facts(id)
		for def, d := range f.Named(s.Name) {
			if !d.Is(facts.Secondary) || id == s.sym.File && def == s.sym.Def || !slices.Equal(fieldNames(f, d.Parent), shape) {
				continue
			}
			// Two functions seldom share a type that each writes in its own body.
			other := bodyAround(f, d)
			if function == nil || other == nil || id == s.sym.File && function.Start == other.Start {
				uses = append(uses, s.guess(id, d.Line, d.Col, resolve.SameShape, false))
			}
		}
	}
	return uses
}

func fieldNames(f *facts.File, owner facts.DefID) (names []string) {
	for _, d := range f.Inside(owner) {
		if d.Parent == owner {
			names = append(names, d.Name)
		}
	}
	return names
}

// bodyAround is the function in whose body a definition stands, or nil.
func bodyAround(f *facts.File, d *facts.Def) *facts.Def {
	for id := d.Parent; id != facts.NoDef; id = f.Defs[id].Parent {
		if outer := &f.Defs[id]; outer.Kind.Callable() && d.Start >= outer.BodyStart {
			return outer
		}
	}
	return nil
}
