package graph

import (
	"cmp"
	"slices"

	"greppy/index/facts"
	"greppy/index/lang"
)

// InOutline reports whether the symbol is a heading, a key or a schema object of a file that is not program text.
func (s Symbol) InOutline() bool { return lang.OutlineOnly(s.Path()) }

// Principal drops the namesakes that only stand beside the real thing: what notebooks define, if any other
// file does, what prose and data define, if any code does, and a prototype whose definition is there too.
func (g *Graph) Principal(symbols []Symbol) []Symbol {
	if len(symbols) < 2 {
		return symbols
	}
	if plain := keep(symbols, func(s Symbol) bool { return !lang.IsWrapped(s.Path()) }); len(plain) > 0 {
		symbols = plain
	}
	if slices.ContainsFunc(symbols, func(s Symbol) bool { return !s.InOutline() && !isSecondary(s.Def()) }) {
		symbols = keep(symbols, func(s Symbol) bool { return !s.InOutline() })
	}
	if !slices.ContainsFunc(symbols, func(s Symbol) bool { return s.reading().Prototypes }) {
		return symbols
	}
	syms := make([]facts.Sym, len(symbols))
	for i, s := range symbols {
		syms[i] = s.Sym
	}
	return g.symbols(g.resolver().Defined(syms))
}

// Definition is the function that a C or C++ prototype declares, if there is exactly one, and else the symbol itself.
func (s Symbol) Definition() Symbol {
	if s.Def().Is(facts.Abstract) {
		if found := s.counterparts(); len(found) == 1 {
			return found[0]
		}
	}
	return s
}

// counterparts lists a prototype's definitions, or a definition's prototypes.
func (s Symbol) counterparts() (found []Symbol) {
	if !s.reading().Prototypes || !s.Def().Kind.Callable() {
		return nil
	}
	for _, other := range s.g.symbols(s.g.resolver().Counterparts(s.Sym)) {
		if other.Def().Is(facts.Abstract) != s.Def().Is(facts.Abstract) && len(s.g.resolver().Defined([]facts.Sym{s.Sym, other.Sym})) == 1 {
			found = append(found, other)
		}
	}
	return found
}

// SortByProminence puts first the namesakes that a user most likely means: the
// project's own code before tests and generated or vendored files, types and
// functions before data, and outer definitions before local ones.
func SortByProminence(symbols []Symbol) {
	obscurity := make(map[facts.Sym]int, len(symbols))
	for _, s := range symbols {
		obscurity[s.Sym] = s.obscurity()
	}
	slices.SortFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(cmp.Compare(obscurity[a.Sym], obscurity[b.Sym]), Compare(a, b))
	})
}

// obscurity ranks a definition by the signs that a user does not mean it. Each sign outweighs all those after it.
func (s Symbol) obscurity() (rank int) {
	d := s.Def()
	for _, obscure := range []bool{
		s.InOutline(),
		s.Test(),
		s.Facts().Generated || IsForeign(s.Path()),
		s.Parent().Def().Kind.Callable() && !d.Is(facts.Inline),
		!d.Kind.Callable() && !d.Kind.IsType(),
		d.Owner != "" || d.Parent != facts.NoDef,
	} {
		rank *= 2
		if obscure {
			rank++
		}
	}
	return rank
}
