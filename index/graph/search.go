package graph

import (
	"cmp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/parallel"
)

// Search lists the definitions whose name contains part, in either case. Exact
// matches come first, then names that start with it, then the rest; within each,
// prominent definitions and short names lead. Secondary definitions come after all those. A qualified part such as "Mailer.se"
// looks among that owner's members. With no match, the error is an *UnknownError.
func (g *Graph) Search(part string) ([]Symbol, error) {
	part = strings.TrimSpace(part)
	found := g.containing(part, nil)
	if starts := nameStarts(part); len(found) == 0 && len(starts) > 1 {
		at := starts[len(starts)-1]
		found = g.containing(part[at:], qualifierParts(part[:at]))
	}
	if len(found) == 0 {
		return g.Candidates(part) // it may be an id, or have a suffix
	}
	return found, nil
}

func (g *Graph) containing(part string, qualifiers []string) []Symbol {
	if part == "" {
		return nil
	}
	type hit struct {
		symbol                     Symbol
		closeness, obscurity, size int
	}
	lower := strings.ToLower(part)
	hits := slices.Concat(parallel.Map(g.src.DefinedContaining(part), func(name string) (hits []hit) {
		closeness := 3
		switch {
		case name == part:
			closeness = 0
		case len(name) == len(part):
			closeness = 1
		case strings.HasPrefix(strings.ToLower(name), lower):
			closeness = 2
		}
		for _, s := range g.named(name, (*facts.Def).Addressable) {
			if len(qualifiers) == 0 || s.fit(qualifiers) > fitNone {
				hits = append(hits, hit{s, closeness, s.obscurity(), len(name)})
			}
		}
		return hits
	})...)
	slices.SortFunc(hits, func(a, b hit) int {
		// A test that starts with the part is further from the question than code that only contains it.
		if c := cmp.Or(cmp.Compare(min(a.closeness, 2), min(b.closeness, 2)), cmp.Compare(a.obscurity, b.obscurity),
			cmp.Compare(a.closeness, b.closeness), cmp.Compare(a.size, b.size)); c != 0 {
			return c
		}
		return Compare(a.symbol, b.symbol)
	})
	var primary, secondary []Symbol
	for _, h := range hits {
		if isSecondary(h.symbol.Def()) {
			secondary = append(secondary, h.symbol)
		} else {
			primary = append(primary, h.symbol)
		}
	}
	return append(primary, secondary...)
}
