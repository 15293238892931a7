package resolve

import (
	"math"
	"slices"

	"greppy/index/facts"
)

// wildcardSearch is the state of one search through wildcard imports.
type wildcardSearch struct {
	// followed holds the scopes whose wildcards it has been through, and returns counts how often it came back to one.
	followed map[facts.Sym]bool
	returns  int
}

// InWildcards finds what the wildcard imports of a scope bring in. The first that has
// the name decides, unless the language has overloads, to which each may add.
func (b *Binder) InWildcards(scope facts.Sym, q Query, accept Filter) (f Found) {
	wildcards := b.wildcardsFor(scope, q.Name)
	if len(wildcards) == 0 {
		return Found{}
	}
	if q.search == nil {
		q.search = &wildcardSearch{followed: map[facts.Sym]bool{}}
	} else if q.search.followed[scope] {
		q.search.returns++
		return Found{}
	}
	q.search.followed[scope] = true
	for _, sym := range wildcards {
		d := b.Def(sym)
		if !accept.passes(d) || d.Is(facts.Static) && q.Space == facts.Macros {
			continue
		}
		next := b.fromWildcard(b.Eval(sym.File, d.Type), q)
		switch {
		case len(next.hits) > 0 && b.rules(scope.File).Overloading != NoOverloading:
			next.Ambiguous = len(f.hits) > 0 && f.hits[0].sym != next.hits[0].sym
			f = f.merge(next)
		case len(next.hits) > 0:
			return next
		case !f.Ok() && next.Value != nil && next.Value != someForeign && !next.Open:
			return next
		}
	}
	return f
}

// PassedOn is InWildcards for a module that passes the same on to all who ask, always by the same filter. It is
// remembered, so that the modules of a long chain do not each follow it to the end.
func (b *Binder) PassedOn(module facts.Sym, q Query, accept Filter) Found {
	if q.search == nil || len(q.search.followed) < few {
		return b.InWildcards(module, q, accept)
	}
	key := nameKey{module, q.Name, q.Space}
	if f, isKnown := b.passedOn[key]; isKnown {
		return f
	}
	returns, outer := q.search.returns, b.cut
	b.cut = math.MaxInt
	f := b.InWildcards(module, q, accept)
	if q.search.returns == returns && b.cut == math.MaxInt && len(b.Children(module, facts.Wildcard)) > 0 {
		store(&b.passedOn, key, f)
	}
	b.cut = min(b.cut, outer)
	return f
}

// A barrel is a scope with many wildcards.
type barrel struct {
	wildcards []facts.Sym
	// byName has the positions of those that lead to a file with a name, and anyName of those that may bring in any.
	byName  map[string][]int
	anyName []int
}

// wildcardsFor lists the wildcards of a scope that may bring in a name.
func (b *Binder) wildcardsFor(scope facts.Sym, name string) (wildcards []facts.Sym) {
	if b.barrels[scope] == nil {
		// An installed library's files are parsed only when they are needed.
		if wildcards = b.wildcards(scope); len(wildcards) <= few || b.rules(scope.File).libraries != nil {
			return wildcards
		}
	}
	index := remember(b, &b.barrels, scope, func() *barrel { return b.indexBarrel(scope) })
	if index == nil {
		return b.wildcards(scope)
	}
	positions := slices.Concat(index.byName[name], index.anyName)
	slices.Sort(positions)
	for _, i := range slices.Compact(positions) {
		wildcards = append(wildcards, index.wildcards[i])
	}
	return wildcards
}

func (b *Binder) indexBarrel(scope facts.Sym) *barrel {
	index := &barrel{wildcards: b.wildcards(scope), byName: map[string][]int{}}
	// passingOn has the files with wildcards of their own that were met.
	passingOn := map[facts.Sym]bool{}
	// add files the names that a wildcard brings in, and reports whether those are all.
	var add func(wildcard facts.Sym, position int) bool
	add = func(wildcard facts.Sym, position int) bool {
		source := b.Eval(wildcard.File, b.Def(wildcard).Type)
		switch {
		case source == nil, source.is(foreign), source.is(module) && source.sym == scope:
			return true
		case !source.is(module), source.sym.Def != facts.NoDef, inLibrary(source.sym), passingOn[source.sym]:
			return false
		}
		defs := b.File(source.sym.File).Defs
		for i := range defs {
			if d := &defs[i]; d.Parent == facts.NoDef {
				index.byName[d.Name] = append(index.byName[d.Name], position)
			}
		}
		inner := b.wildcards(source.sym)
		passingOn[source.sym] = len(inner) > 0
		return b.Children(source.sym, facts.WholeExport) == nil && every(inner, func(next facts.Sym) bool { return add(next, position) })
	}
	for position, wildcard := range index.wildcards {
		if !add(wildcard, position) {
			index.anyName = append(index.anyName, position)
		}
	}
	return index
}

// wildcards lists a scope's wildcard imports. The top of a file also has the project's: `global using System`.
func (b *Binder) wildcards(scope facts.Sym) []facts.Sym {
	wildcards := b.Children(scope, facts.Wildcard)
	if scope.Def == facts.NoDef && !inLibrary(scope) {
		for sym := range b.Namesakes(scope.File, facts.Everywhere) {
			wildcards = append(wildcards, sym)
		}
	}
	return wildcards
}

func (b *Binder) fromWildcard(source *Value, q Query) (f Found) {
	switch {
	case source.is(module):
		return b.rules(q.From).Modules.InModule(b, Module{source.sym, source.name}, q)
	case source.is(static):
		return Found{hits: b.Member(source, q).hits}
	case source.is(instance):
		return b.fromWildcard(staticOf(source), q)
	case source.is(callable): // a macro, whose expansion declares things here
		for _, h := range source.hits {
			f = b.InScope(h.sym, q, nil)
			if !f.Ok() && b.Def(h.sym).Kind == facts.Macro {
				f = b.InWildcards(h.sym, q, nil)
			}
			if f.Ok() {
				break
			}
		}
	case source.compound():
		for _, part := range source.args {
			f = f.merge(b.fromWildcard(part, q))
		}
	}
	return f
}
