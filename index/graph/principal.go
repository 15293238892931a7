package graph

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/lang"
)

// InOutline reports whether the symbol is a heading, a key or a schema object of a file that is not program text.
func (s Symbol) InOutline() bool { return lang.OutlineOnly(s.Path()) }

// Principal drops the namesakes that only stand beside the real thing: what prose
// and data define, if any code does, and a prototype whose definition is there too.
func (g *Graph) Principal(symbols []Symbol) []Symbol {
	if len(symbols) < 2 {
		return symbols
	}
	if code := keep(symbols, func(s Symbol) bool { return !s.InOutline() }); len(code) > 0 {
		symbols = code
	}
	if !slices.ContainsFunc(symbols, func(s Symbol) bool { return family(s.Language()) == "c" }) {
		return symbols
	}
	syms := make([]facts.Sym, len(symbols))
	for i, s := range symbols {
		syms[i] = s.Sym
	}
	syms = g.resolver().Defined(syms)
	return keep(symbols, func(s Symbol) bool { return slices.Contains(syms, s.Sym) })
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
	if family(s.Language()) != "c" || !s.Def().Kind.Callable() {
		return nil
	}
	for _, file := range s.g.src.Defining(s.Name()) {
		for id, d := range s.g.src.Facts(file).Named(s.Name()) {
			other := facts.Sym{File: file, Def: id}
			if d.Is(facts.Abstract) != s.Def().Is(facts.Abstract) && len(s.g.resolver().Defined([]facts.Sym{s.Sym, other})) == 1 {
				found = append(found, s.g.Symbol(other))
			}
		}
	}
	return found
}
