package resolve

import (
	"slices"

	"greppy/index/facts"
)

// Namesakes share sites: a call through an interface is a use of each implementation, and a call on an unknown value
// may be one of them all.

// A route is the sites that name one base on one type, and so dispatch to the same overrides.
type route struct {
	routeKey
	sites []*site
}

type routeKey struct {
	base facts.Sym
	// narrowedTo is the receiver's type where that rules some overrides out, and otherwise NoSym.
	narrowedTo facts.Sym
}

func (b *Binder) leadsTo(rt routeKey, member facts.Sym) bool {
	serves := func() bool { return b.servesAs(member, rt.narrowedTo) }
	return b.overrides(member, rt.base) && (rt.narrowedTo == NoSym || remember(b, &b.serves, [2]facts.Sym{member, rt.narrowedTo}, serves))
}

func (s *sites) routesByType(b *Binder) *typeIndex {
	s.indexOnce.Do(func() {
		s.index = b.indexByType(len(s.routes), func(b *Binder, i int) facts.Sym {
			if typ := s.routes[i].narrowedTo; typ != NoSym {
				return typ
			}
			return b.ownerType(s.routes[i].base)
		})
	})
	return s.index
}

// Given remembers the shared sites that some namesakes were given, for a caller who needs each only once. A thousand
// implementers with a thousand calls through their interface would otherwise have a million uses. It serves one goroutine.
type Given struct {
	dispatched, guessed int // see LeftOut
	// routes has the number of callers on each route that was given.
	routes map[*route]int
	open   map[*sites]*openSites
}

// LeftOut counts the callers that were left out since it was last asked, because a namesake had them.
func (g *Given) LeftOut() (dispatched, guessed int) {
	dispatched, guessed, g.dispatched, g.guessed = g.dispatched, g.guessed, 0, 0
	return dispatched, guessed
}

// openSites are those that may mean any namesake.
type openSites struct {
	left    []*site
	callers map[facts.Sym]bool // of the others
}

// mostRepeated is how many sites are given again rather than counted. Such a count may have a caller twice.
const mostRepeated = 64

func (s *site) caller() facts.Sym { return facts.Sym{File: s.file, Def: s.ref.In} }

// concerning visits the sites that could be uses of sym, some more than once. visit says whether one is.
func (s *sites) concerning(b *Binder, sym facts.Sym, given *Given, visit func(*site) bool) {
	visitAll(s.byTarget[sym], visit)
	for _, list := range s.guessed[sym] {
		visitAll(s.guessing[list], visit)
	}
	if given == nil || len(s.open) <= mostRepeated {
		visitAll(s.open, visit)
	} else {
		given.visitOpen(s, visit)
	}
	switch {
	case len(s.routes) == 0 || !b.virtual(sym):
	case given != nil:
		given.visitRoutes(b, s, sym, visit)
	default:
		for _, i := range s.routesByType(b).search(b, sym, func(i int) bool { return b.leadsTo(s.routes[i].routeKey, sym) }, nil) {
			visitAll(s.routes[i].sites, visit)
		}
	}
}

func visitAll(sites []*site, visit func(*site) bool) {
	for _, site := range sites {
		visit(site)
	}
}

func (g *Given) visitOpen(s *sites, visit func(*site) bool) {
	if g.open[s] == nil {
		store(&g.open, s, &openSites{slices.Clone(s.open), map[facts.Sym]bool{}})
	}
	open := g.open[s]
	g.guessed += len(open.callers)
	open.left = slices.DeleteFunc(open.left, func(site *site) bool {
		isUse := visit(site)
		if isUse {
			open.callers[site.caller()] = true
		}
		return isUse
	})
}

// routesQuestion is the same for the members that override the same bases of a lineage.
type routesQuestion struct {
	*Given
	*sites
	*Rules
	facts.Signature
	facts.Flags
	facts.Kind
}

func (g *Given) visitRoutes(b *Binder, s *sites, sym facts.Sym, visit func(*site) bool) {
	var met map[*route]bool
	visited, repeated := 0, 0
	// follow counts the callers on the routes, and visits the sites that are new.
	follow := func(entries []int) (callers int) {
		for _, i := range entries {
			rt := s.routes[i]
			if met[rt] || !b.leadsTo(rt.routeKey, sym) {
				continue
			}
			store(&met, rt, true)
			count, isGiven := g.routes[rt]
			if isGiven {
				repeated += len(rt.sites)
			}
			if !isGiven || repeated <= mostRepeated {
				count = g.visitRoute(rt, sym, visit)
				visited += count
			}
			callers += count
		}
		return callers
	}
	index, d := s.routesByType(b), b.Def(sym)
	callers := follow(index.shapes.narrow(b, index.anywhere, sym))
	for _, line := range index.lineages(b, sym) {
		question := routesQuestion{g, s, b.rules(sym.File), d.Signature, d.Flags, d.Kind}
		callers += fold(b, line, question, func(end *lineage, above int) int { return above + follow(index.at(end)) })
	}
	g.dispatched += callers - visited
}

// visitRoute counts the callers whose sites are uses.
func (g *Given) visitRoute(rt *route, sym facts.Sym, visit func(*site) bool) (callers int) {
	last := NoSym
	for _, site := range rt.sites {
		if visit(site) && site.caller() != last {
			last, callers = site.caller(), callers+1
		}
	}
	// A site that is only a guess for this member is surer for the next.
	if !slices.ContainsFunc(rt.sites, func(site *site) bool { return has(site.maybe, sym) }) {
		store(&g.routes, rt, callers)
	}
	return callers
}
