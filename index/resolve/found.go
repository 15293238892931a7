package resolve

import (
	"slices"

	"greppy/index/facts"
)

// hit is a definition that a lookup found.
type hit struct {
	sym facts.Sym
	// For a member: receiver is what it was asked of, and owner is that value seen
	// as the type that declares the member.
	receiver, owner *Value
	viaType         bool // asked of the type, not of a value
	viaSubtype      bool // and a subtype may stand in that type's place
	// level counts the scopes that had a namesake before this one was found.
	level uint8
	// misfit marks a function that does not take the arguments of the call that may mean it.
	misfit bool
	view   view
}

// Found is the outcome of a lookup. With no definitions and nothing open, the name
// belongs to a library.
type Found struct {
	hits []hit
	// maybe are definitions that the name might mean, such as the members of what a
	// library's wrapper holds.
	maybe []hit
	// Value is the result where it is no definition: a module, or something foreign.
	Value *Value
	// Open says that the name could also mean any plausible namesake.
	Open bool
	// Ambiguous says that the name means one of the definitions, and not all of them.
	Ambiguous bool
}

var (
	// Unknown is a name that could mean any namesake.
	Unknown = Found{Open: true}
	// Outside is a name that means something of a library's.
	Outside = Found{Value: someForeign}
)

// Definitions is a lookup that found these.
func Definitions(syms ...facts.Sym) (f Found) {
	for _, sym := range syms {
		f.hits = append(f.hits, hit{sym: sym})
	}
	return f
}

// Syms lists the definitions that were found.
func (f Found) Syms() []facts.Sym {
	syms := make([]facts.Sym, len(f.hits))
	for i, h := range f.hits {
		syms[i] = h.sym
	}
	return syms
}

// Ok reports whether anything was found.
func (f Found) Ok() bool { return len(f.hits) > 0 || f.Value != nil }

// Decided reports whether a search can stop here: the name was found, or is declared as something unknown.
func (f Found) Decided() bool { return f.Ok() || f.Open }

func (f Found) merge(other Found) Found {
	f.hits = withHits(f.hits, other.hits...)
	f.maybe = append(slices.Clip(f.maybe), other.maybe...)
	if f.Value == nil {
		f.Value = other.Value
	} else if other.Value != nil {
		f.Value = combine(union, []*Value{f.Value, other.Value})
	}
	f.Open, f.Ambiguous = f.Open || other.Open, f.Ambiguous || other.Ambiguous
	return f
}

// withHits adds the definitions that hits lacks. It leaves hits alone, since results are remembered.
func withHits(hits []hit, more ...hit) []hit {
	hits = slices.Clip(hits)
	var known map[facts.Sym]bool
	if len(more) > few {
		known = map[facts.Sym]bool{}
		for _, h := range hits {
			known[h.sym] = true
		}
	}
	for _, h := range more {
		switch {
		case known == nil && has(hits, h.sym), known[h.sym]:
			continue
		case known != nil:
			known[h.sym] = true
		}
		hits = append(hits, h)
	}
	return slices.Clip(hits)
}

func asMisfits(hits []hit) []hit {
	hits = slices.Clone(hits)
	for i := range hits {
		hits[i].misfit = true
	}
	return hits
}

func has(hits []hit, sym facts.Sym) bool {
	return slices.ContainsFunc(hits, func(h hit) bool { return h.sym == sym })
}

// kept is the elements that pass a test, and nil if none does.
func kept[T any](all []T, test func(T) bool) (passing []T) {
	for _, x := range all {
		if test(x) {
			passing = append(passing, x)
		}
	}
	return passing
}

// preferred is the elements that pass a test, and all of them if none does.
func preferred[T any](all []T, test func(T) bool) []T {
	if len(all) < 2 {
		return all
	}
	if passing := kept(all, test); passing != nil {
		return passing
	}
	return all
}

func every[T any](all []T, test func(T) bool) bool {
	return !slices.ContainsFunc(all, func(x T) bool { return !test(x) })
}
