package graph

import (
	"cmp"
	"fmt"
	"slices"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/parallel"
)

// Walk says which way, and how far, to follow the graph.
type Walk struct {
	Depth    int
	Outgoing bool // to callees, in place of callers
	Guesses  bool
	// Enough, if set, is shown what has been reached before each level is followed, and can end the walk there.
	Enough func(reached []*Reach) bool
}

// Reach is a definition, or a file's top level, that a walk arrived at.
type Reach struct {
	Symbol Symbol
	// Via is the use that led here. On a root only its line is set, if that.
	Via Use
	// Certainty is the weakest on the way from the root.
	Certainty Certainty
	Depth     int
	Parent    *Reach
	Children  []*Reach
	// Repeats counts the neighbours that stand elsewhere in the tree: repeats and cycles.
	Repeats int
	// Removed marks a root that a diff took away. Its Symbol belongs to the tree as it was.
	Removed bool
	// WholeFile marks a root that stands for all of its file.
	WholeFile bool
	// Touched marks a root that a diff changed, and Added one that is new in it. Folded marks a part of another that is new.
	Touched, Added, Folded bool
	// Unseen is where a removed name still occurs out of the graph's sight.
	Unseen []Line
}

// Impact is a forest in which each definition stands once, as near a root as it can.
type Impact struct {
	// Reached is in order of depth, so the roots come first.
	Reached []*Reach
	// Guesses counts the guessed uses that were not followed and lead out of the forest.
	Guesses int
	// Frontier counts the definitions at the greatest depth allowed, which were not followed.
	Frontier int
	// Unfinished says that Walk.Enough ended the walk. The deepest rows then lack their children and repeats.
	Unfinished bool
}

// Impact follows callers, or callees, from the roots.
func (g *Graph) Impact(roots []Symbol, walk Walk) *Impact {
	level := make([]*Reach, len(roots))
	for i, s := range roots {
		level[i] = &Reach{Symbol: s, WholeFile: !s.IsDefinition()}
	}
	if walk.Enough != nil || slices.ContainsFunc(roots, Symbol.External) {
		return spread(level, nil, walk)
	}
	question := fmt.Append(about(roots), walk)
	return reuse(g, "impact", question, (*codec).impact, func() (*Impact, int) {
		impact := spread(level, nil, walk)
		return impact, len(impact.Reached)
	})
}

// ChangeImpact follows what a diff touched, and the remaining uses of what it removed.
func (g *Graph) ChangeImpact(c *Change, walk Walk) *Impact {
	var level []*Reach
	dangling := map[Symbol][]Use{}
	if !walk.Outgoing {
		for _, removed := range g.removals(c) {
			level = append(level, &Reach{Symbol: removed.symbol, Removed: true, Unseen: removed.unseen})
			dangling[removed.symbol] = removed.uses
		}
	}
	isTouched := map[Symbol]bool{}
	for _, touch := range c.Touched {
		isTouched[touch.Symbol] = true
	}
	for _, touch := range c.Touched {
		// A prototype and its definition are one.
		if body := touch.Symbol.Definition(); body != touch.Symbol && isTouched[body] {
			continue
		}
		level = append(level, &Reach{Symbol: touch.Symbol, Via: Use{Ref: facts.Ref{Line: int32(touch.Line)}}, Touched: true, Added: c.added[touch.Symbol]})
	}
	foldAdded(level)
	return spread(level, dangling, walk)
}

// A walker is the state of one walk.
type walker struct {
	Walk
	impact Impact
	// dangling has the remaining uses of each root that was removed.
	dangling map[Symbol][]Use
	seen     map[facts.Sym]bool
	// guessed has the far end of each guess that was not followed.
	guessed map[site]facts.Sym
	given   givenByName
	// listers has, for a method with many implementations, the one caller that lists them.
	listers map[Symbol]*Reach
}

func spread(level []*Reach, dangling map[Symbol][]Use, walk Walk) *Impact {
	w := &walker{Walk: walk, dangling: dangling, seen: map[facts.Sym]bool{}, guessed: map[site]facts.Sym{}, given: givenByName{}, listers: map[Symbol]*Reach{}}
	for _, r := range level {
		if !r.Removed {
			w.seen[r.Symbol.Sym] = true
		}
	}
	impact := &w.impact
	for depth := 0; len(level) > 0; depth++ {
		impact.Reached = append(impact.Reached, level...)
		if depth == walk.Depth {
			impact.Frontier = len(keep(level, func(r *Reach) bool { return r.Symbol.IsDefinition() && !r.Symbol.Test() }))
			break
		}
		if walk.Enough != nil && walk.Enough(impact.Reached) {
			impact.Unfinished = true
			break
		}
		if walk.Outgoing && len(level) > manyImplementations {
			w.shareImplementations(level)
		}
		level = w.claim(level, mapNamesakes(level, w.given, w.openEdges))
	}
	for _, sym := range w.guessed {
		if !w.seen[sym] {
			impact.Guesses++
		}
	}
	for _, r := range impact.Reached {
		slices.SortStableFunc(r.Children, func(a, b *Reach) int { return cmp.Compare(a.rank(), b.rank()) })
	}
	return impact
}

// manyImplementations is how many a method may have, or how many callers a level, and each caller still list them.
const manyImplementations = 64

// shareImplementations leaves the many implementations of a method to the first of its callers, which would claim them anyway.
func (w *walker) shareImplementations(level []*Reach) {
	for i, methods := range parallel.Map(level, func(r *Reach) (methods []Symbol) {
		if !r.Symbol.IsDefinition() {
			return nil
		}
		r.Symbol.reaches(func(method Symbol) bool {
			if len(method.overriders()) > manyImplementations {
				methods = append(methods, method)
			}
			return true
		})
		return methods
	}) {
		for _, method := range methods {
			w.listers[method] = cmp.Or(w.listers[method], level[i])
		}
	}
}

// openEdges lists the edges of r that may lead somewhere new, and counts the others as its repeats.
// Deep in a walk those are nearly all, and a level has no room for them.
func (w *walker) openEdges(r *Reach, given *account.Given) (open []Use) {
	var edges []Use
	switch {
	case r.Removed:
		edges = w.dangling[r.Symbol]
	case r.WholeFile:
		edges = r.Symbol.fileEdges()
	case w.Outgoing && r.Symbol.IsDefinition():
		edges = r.Symbol.reaches(func(method Symbol) bool {
			lister := w.listers[method]
			if lister != nil && lister != r {
				r.Repeats += len(method.overriders())
			}
			return lister != nil && lister != r
		})
	default:
		edges = r.Symbol.edges(w.Outgoing, r.Depth == 0, given)
		if given != nil {
			dispatched, guessed := given.LeftOut()
			if r.Repeats += dispatched; w.Guesses {
				r.Repeats += guessed
			}
		}
	}
	var last [Guess + 1]Symbol
	for _, use := range edges {
		s, certainty := use.far(w.Outgoing), max(use.Certainty, r.Certainty)
		if s == last[certainty] && w.follows(certainty) {
			continue
		}
		last[certainty] = s
		switch {
		case r.Removed || !w.seen[s.Sym]:
			open = append(open, use)
		case w.follows(certainty):
			r.Repeats++
		case w.Outgoing: // a call may mean several, and the last one counts
			open = append(open, use)
		}
	}
	return open
}

func (w *walker) follows(certainty Certainty) bool { return certainty != Guess || w.Guesses }

// claim hangs the next level under this one. The surest way to a definition claims it, whichever parent that comes from.
func (w *walker) claim(level []*Reach, edges [][]Use) (next []*Reach) {
	for certainty := Exact; certainty <= Guess; certainty++ {
		for i, parent := range level {
			for _, use := range edges[i] {
				s := use.far(w.Outgoing)
				switch {
				case max(use.Certainty, parent.Certainty) != certainty:
				case !w.follows(certainty):
					w.guessed[use.site()] = s.Sym
				case w.seen[s.Sym] && !parent.Removed:
					parent.Repeats++
				default:
					child := &Reach{Symbol: s, Via: use, Certainty: certainty, Depth: parent.Depth + 1, Parent: parent}
					parent.Children = append(parent.Children, child)
					if w.seen[s.Sym] {
						// A use of something removed is broken, so it is never folded away.
						w.impact.Reached = append(w.impact.Reached, child)
					} else {
						next, w.seen[s.Sym] = append(next, child), true
					}
				}
			}
		}
	}
	return next
}

// ByUrgency orders rows by how much a reader with little room needs them: the
// nearest first, and what a diff broke before what it only touched.
func ByUrgency(a, b *Reach) int {
	distance := func(r *Reach) int {
		if r.Removed || r.Parent != nil && r.Parent.Removed {
			return r.Depth - 2
		}
		return r.Depth
	}
	return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.rank(), b.rank()))
}

// rank puts sure rows before unsure ones, and within each, code before its tests.
func (r *Reach) rank() int {
	if r.Symbol.Test() {
		return 2*int(r.Certainty) + 1
	}
	return 2 * int(r.Certainty)
}

// far is the end of a use that a walk moves on to.
func (u Use) far(outgoing bool) Symbol {
	if outgoing {
		return u.Target
	}
	return u.In
}

// edges lists the uses that a walk can follow from s. An import runs nothing, and
// an implementation is affected only by a change to the very thing it implements. Strings and markup
// are searched for what changed, and not for all that this reaches.
func (s Symbol) edges(outgoing, changed bool, given *account.Given) []Use {
	if !s.IsDefinition() {
		return nil
	}
	if outgoing {
		return s.reaches(nil)
	}
	uses := slices.DeleteFunc(narrowTopLevel(s.referencesBeyond(account.Reach(changed), given)), func(u Use) bool { return u.Ref.Relation == facts.AsImport || u.Weak })
	if changed {
		uses = append(uses, s.implementations()...)
	}
	if host, ok := s.host(); ok && !slices.ContainsFunc(uses, func(u Use) bool { return u.In == host.In && u.Certainty == Exact }) {
		uses = append(uses, host)
	}
	return uses
}

// host treats a function that is declared inside another as a value used there: a
// decorated handler or a method of an unnamed class is never called by its name.
func (s Symbol) host() (Use, bool) {
	d := s.Def()
	if !d.Kind.Callable() && !isBlock(d) {
		return Use{}, false
	}
	for outer := s.Parent(); outer.IsDefinition(); outer = outer.Parent() {
		if kind := outer.Def().Kind; !kind.IsType() && kind != facts.Module {
			return Use{In: outer, Target: s, Ref: s.asRef(facts.AsValue)}, true
		}
	}
	return Use{}, false
}
