package graph

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/parallel"
)

// Hierarchy is a type's tree of ancestors and descendants, or a method's of what it overrides and what overrides it. The
// root comes first and each row before its children. An ancestor's Via has the relation AsType, and a descendant's Implements.
func (s Symbol) Hierarchy() []*Reach {
	root := &Reach{Symbol: s}
	ancestors, descendants := s.ancestors(false), s.g.symbols(s.g.resolver().Implementations(s.Sym))
	relatives := slices.Concat(ancestors, descendants)
	above := map[Symbol][]Symbol{}
	for i, symbols := range parallel.Map(relatives, func(relative Symbol) []Symbol { return relative.ancestors(true) }) {
		above[relatives[i]] = symbols
	}
	below := map[Symbol][]Symbol{}
	for _, ancestor := range ancestors {
		for _, further := range above[ancestor] {
			below[further] = append(below[further], ancestor)
		}
	}
	grow(root, ancestors, below, facts.AsType)
	grow(root, descendants, above, facts.Implements)
	return flatten(root, nil)
}

// grow hangs each relative under the farthest of those that stand between it and the root.
func grow(root *Reach, relatives []Symbol, nearer map[Symbol][]Symbol, relation facts.Relation) {
	isRelative := map[Symbol]bool{}
	for _, s := range relatives {
		isRelative[s] = true
	}
	between := map[Symbol][]Symbol{}
	for _, s := range relatives {
		between[s] = keep(nearer[s], func(other Symbol) bool { return isRelative[other] })
	}
	// A row's depth is that of the longest way to it, which those in between need first.
	placed := map[Symbol]*Reach{root.Symbol: root}
	var place func(s Symbol) *Reach
	place = func(s Symbol) *Reach {
		if r, isStarted := placed[s]; isStarted {
			return r
		}
		placed[s] = nil
		parent := root
		for _, other := range between[s] {
			if r := place(other); r != nil && r.Depth > parent.Depth {
				parent = r
			}
		}
		placed[s] = &Reach{Symbol: s, Parent: parent, Depth: parent.Depth + 1, Via: Use{Ref: s.asRef(relation)}}
		return placed[s]
	}
	byDistance := func(a, b Symbol) int { return len(between[a]) - len(between[b]) }
	for _, s := range firstOfEach(slices.SortedStableFunc(slices.Values(relatives), byDistance), itself) {
		if r := place(s); r != root {
			r.Parent.Children = append(r.Parent.Children, r)
		}
	}
}

func itself(s Symbol) Symbol { return s }

func flatten(r *Reach, rows []*Reach) []*Reach {
	rows = append(rows, r)
	for _, child := range r.Children {
		rows = flatten(child, rows)
	}
	return rows
}

func (g *Graph) symbols(syms []facts.Sym) []Symbol {
	symbols := make([]Symbol, len(syms))
	for i, sym := range syms {
		symbols[i] = g.Symbol(sym)
	}
	return symbols
}

// ancestors lists, at any distance, the supertypes of a type, or the methods that a method overrides. With
// onlyNearest, it may leave out the ancestors of those.
func (s Symbol) ancestors(onlyNearest bool) []Symbol {
	resolver := s.g.resolver()
	overridden, supertypes := resolver.Overridden, resolver.Supertypes
	if onlyNearest {
		overridden, supertypes = resolver.NearestOverridden, resolver.NearestSupertypes
	}
	if !s.Def().Kind.IsType() {
		return s.g.symbols(overridden(s.Sym))
	}
	found := s.g.symbols(supertypes(s.Sym))
	// An interface that is implemented by shape is named nowhere near the type, so its methods lead there.
	for _, method := range s.attachedMethods() {
		for _, demanded := range s.g.symbols(resolver.Overridden(method.Sym)) {
			if owner := demanded.Parent(); owner.IsDefinition() && resolver.IsSubtype(s.Sym, owner.Sym) {
				found = append(found, owner)
			}
		}
	}
	found = keep(found, func(other Symbol) bool { return other != s && other.Def().Visible() })
	return firstOfEach(found, itself)
}

// attachedMethods lists the methods that are declared for a type outside it, in the files of its directory.
func (s Symbol) attachedMethods() (methods []Symbol) {
	for _, file := range slices.Concat([]facts.FileID{s.Sym.File}, s.g.repo.In(s.g.src.Mentioning(s.Name()), s.g.repo.Dir(s.Sym.File))) {
		methods = append(methods, s.g.attached.get(file, func() map[string][]Symbol {
			byOwner := map[string][]Symbol{}
			for id, d := range s.g.src.Facts(file).Definitions() {
				if d.Kind == facts.Method && d.Owner != "" {
					byOwner[d.Owner] = append(byOwner[d.Owner], s.g.Symbol(facts.Sym{File: file, Def: id}))
				}
			}
			return byOwner
		})[s.Name()]...)
	}
	return methods
}
