package graph

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/parallel"
	"greppy/schema/limits"
)

// Chains is the answer to how one definition reaches another.
type Chains struct {
	// Found holds the chains, shortest first, each as its call sites in order.
	Found [][]Use
	// Guesses counts the guessed calls that the search met and did not follow.
	Guesses int
}

// ChainSite is a call in a tree of chains.
type ChainSite struct {
	Use
	Depth int
	// Above is the definition that holds the call before this one; zero at depth 0.
	Above Symbol
}

// Tree merges the chains where they start alike, and lists each call before those that follow it.
func (c Chains) Tree() []ChainSite { return branches(nil, c.Found, 0) }

func branches(sites []ChainSite, chains [][]Use, depth int) []ChainSite {
	chains = keep(chains, func(chain []Use) bool { return len(chain) > depth })
	for _, first := range firstOfEach(chains, func(chain []Use) Use { return chain[depth] }) {
		site := ChainSite{Use: first[depth], Depth: depth}
		if depth > 0 {
			site.Above = first[depth-1].In
		}
		sites = branches(append(sites, site), keep(chains, func(chain []Use) bool { return chain[depth] == first[depth] }), depth+1)
	}
	return sites
}

// A front is one side of the search: what it has seen from one end, and the latest level of that.
type front struct {
	outgoing bool
	seen     map[Symbol]bool
	level    []Symbol
}

func newFront(ends []Symbol, outgoing bool) *front {
	f := &front{outgoing: outgoing, seen: map[Symbol]bool{}, level: ends}
	for _, s := range ends {
		f.seen[s] = true
	}
	return f
}

// callGraph is the part of the graph that the search has met: the surest and
// earliest site for each caller and callee.
type callGraph struct {
	sites            map[[2]Symbol]Use
	callees, callers map[Symbol][]Symbol
	guessed          map[site]bool
	isStart          map[Symbol]bool // and is not also an end
}

// Chains finds the shortest call chains, at most limit of them. It grows whichever
// end has less to look at, so it is quick when either is remote, and it says that
// there is no chain only once one end has nowhere left to go. Chains much longer
// than the shortest are not sought. Of walk, it reads Guesses, and Depth if positive.
func (g *Graph) Chains(from, to []Symbol, limit int, walk Walk) Chains {
	met := callGraph{map[[2]Symbol]Use{}, map[Symbol][]Symbol{}, map[Symbol][]Symbol{}, map[site]bool{}, map[Symbol]bool{}}
	for _, s := range from {
		met.isStart[s] = !slices.Contains(to, s)
	}
	forward, backward := newFront(from, true), newFront(to, false)
	var found [][]Use
	var left map[Symbol]int
	haveMet := slices.ContainsFunc(from, func(s Symbol) bool { return backward.seen[s] })
	for length := 1; len(found) < limit && (walk.Depth <= 0 || length <= walk.Depth); length++ {
		if len(found) > 0 && length > len(found[0])+limits.ChainDetour {
			break
		}
		// Every chain as long as the two depths together has been met, and any chain once a side is done.
		done := len(forward.level) == 0 || len(backward.level) == 0
		if !done {
			near, far := forward, backward
			if len(forward.level) > len(backward.level) {
				near, far = backward, forward
			}
			met.grow(near, walk.Guesses)
			haveMet, left = haveMet || slices.ContainsFunc(near.level, func(s Symbol) bool { return far.seen[s] }), nil
			if !haveMet {
				continue
			}
		}
		if left == nil {
			left = met.distances(to)
		}
		if done && !slices.ContainsFunc(from, func(s Symbol) bool { return met.leadsTo(s, left) }) {
			break
		}
		for _, start := range from {
			found = met.extend(found, &trail{on: map[Symbol]bool{}}, start, length, left, limit)
		}
	}
	return Chains{found, len(met.guessed)}
}

func (c *callGraph) grow(f *front, guesses bool) {
	var next []Symbol
	for _, uses := range parallel.Map(f.level, func(s Symbol) []Use { return s.edges(f.outgoing, false, nil) }) {
		for _, use := range uses {
			if !use.In.IsDefinition() || !use.runs() {
				continue
			}
			if c.isStart[use.Target] {
				continue // the rest of such a chain is a shorter one
			}
			if use.Certainty == Guess && !guesses {
				c.guessed[use.site()] = true
				continue
			}
			pair := [2]Symbol{use.In, use.Target}
			known, ok := c.sites[pair]
			if !ok {
				c.callees[use.In] = append(c.callees[use.In], use.Target)
				c.callers[use.Target] = append(c.callers[use.Target], use.In)
			}
			if !ok || compareUses(use, known) < 0 {
				c.sites[pair] = use
			}
			if s := use.far(f.outgoing); !f.seen[s] {
				next, f.seen[s] = append(next, s), true
			}
		}
	}
	f.level = next
}

// runs reports whether a use may run its target: a call, or a function passed on.
func (u Use) runs() bool {
	return u.Ref.Relation == facts.AsCall || u.Ref.Relation == facts.AsValue && u.Target.Def().Kind.Callable()
}

// distances counts the calls from each definition to the nearest end.
func (c *callGraph) distances(ends []Symbol) map[Symbol]int {
	left := map[Symbol]int{}
	for _, s := range ends {
		left[s] = 0
	}
	for queue := slices.Clone(ends); len(queue) > 0; queue = queue[1:] {
		for _, caller := range c.callers[queue[0]] {
			if _, ok := left[caller]; !ok {
				left[caller], queue = left[queue[0]]+1, append(queue, caller)
			}
		}
	}
	return left
}

func (c *callGraph) leadsTo(s Symbol, left map[Symbol]int) bool {
	return slices.ContainsFunc(c.callees[s], func(callee Symbol) bool { _, ok := left[callee]; return ok })
}

// A trail is the start of a chain, and the definitions that it has passed.
type trail struct {
	calls []Use
	on    map[Symbol]bool
}

// extend adds the chains that go on from at for exactly steps more calls, and pass nothing twice.
func (c *callGraph) extend(found [][]Use, chain *trail, at Symbol, steps int, left map[Symbol]int, limit int) [][]Use {
	chain.on[at] = true
	defer delete(chain.on, at)
	var onward []Use
	for _, callee := range c.callees[at] {
		distance, ok := left[callee]
		finishes := distance == 0 && steps == 1
		canFinish := distance > 0 && distance < steps && !chain.on[callee]
		if ok && (finishes || canFinish) {
			onward = append(onward, c.sites[[2]Symbol{at, callee}])
		}
	}
	slices.SortFunc(onward, compareUses)
	for _, use := range onward {
		switch {
		case len(found) == limit:
			return found
		case steps == 1:
			found = append(found, append(slices.Clone(chain.calls), use))
		default:
			chain.calls = append(chain.calls, use)
			found = c.extend(found, chain, use.Target, steps-1, left, limit)
			chain.calls = chain.calls[:len(chain.calls)-1]
		}
	}
	return found
}
