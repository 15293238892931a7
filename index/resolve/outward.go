package resolve

import (
	"slices"

	"greppy/index/facts"
)

// A search is the state of a walk outward through the scopes.
type search struct {
	query
	// nests says that the name can reach past the innermost type or module, and passed that one has been left.
	nests, passed bool
	// onClass says that self is the class itself, as it is until a method is left.
	onClass bool
	// receivers are those of the blocks that were left without finding the name.
	receivers []*value
}

// name looks a bare name up from a scope outward, in all the files that share each scope.
func (n namespaces) name(b *binder, scope facts.Sym, q query) (gathered found) {
	s := search{query: q, nests: !n.constantsNest || q.name[0] >= 'A' && q.name[0] <= 'Z', onClass: true}
	for ; ; scope = b.parent(scope) {
		f := n.atScope(b, scope, &s)
		if !f.ok() && !f.open || n.gathers && b.allCallable(f) {
			f = b.beyond(f, n.imported(b, scope, q))
		}
		if !gathered.ok() && slices.ContainsFunc(s.receivers, func(receiver *value) bool { return n.mayShadow(b, receiver, f, q) }) {
			return found{maybe: append(n.unbound(b, q).maybe, f.hits...), open: true}
		}
		gathered = b.beyond(gathered, f)
		done := gathered.ok() || gathered.open
		if top := scope.Def == facts.NoDef; done && (top || !n.gathers || !b.allCallable(gathered)) {
			return gathered
		} else if top {
			return n.unbound(b, q)
		}
	}
}

func (b *binder) allCallable(f found) bool {
	return len(f.hits) > 0 && !slices.ContainsFunc(f.hits, func(h hit) bool { return !b.def(h.sym).Kind.Callable() })
}

// beyond adds to what a scope has the functions of the next, which a call may mean if the nearer do not suit it.
func (b *binder) beyond(near, far found) found {
	if !near.ok() && !near.open {
		return far
	}
	if !b.allCallable(near) {
		return near
	}
	level := near.hits[len(near.hits)-1].level + 1
	for _, h := range far.hits {
		// An extension that suits a receiver in reach has been found as its member.
		if d := b.def(h.sym); d.Kind.Callable() && (h.receiver != nil || !isExtension(d) || near.hits[0].receiver == nil) {
			h.level = level
			near = near.merge(found{hits: []hit{h}})
		}
	}
	return near
}

// atScope looks in one scope, apart from its wildcard imports.
func (n namespaces) atScope(b *binder, scope facts.Sym, s *search) (f found) {
	r, q := b.rules(s.from), s.query
	switch d, top := b.def(scope), scope.Def == facts.NoDef; {
	case top || d.Kind == facts.Module && d.Type == 0:
		f = b.inScope(scope, q, func(d *facts.Def) bool { return d.Kind == facts.Import && lexical(d) })
		if (!f.ok() && !f.open || n.gathers) && (top || !s.passed && !d.Is(facts.Grouped)) {
			f = b.beyond(f, n.in(b, n.fullName(b, scope), q))
		}
		s.passed = s.passed || n.innermost || !s.nests
	case d.Kind == facts.Scope:
		if n.constantsNest && (s.nests || s.passed) || q.space == facts.Types {
			break
		}
		if receiver, has := b.blockReceiver(scope); has {
			if f, s.passed = n.inherited(b, receiver, q), s.passed || !s.nests; !f.ok() {
				s.receivers = append(s.receivers, receiver)
			}
		}
	case holdsMembers(d.Kind) && r.implicitThis || d.Kind == facts.Module:
		if self := b.selfOf(scope); (s.nests || !s.passed) && d.Kind != facts.Variant {
			if r.dynamic && s.onClass {
				self = staticOf(self)
			}
			f = n.inherited(b, self, q)
		}
		if !f.ok() && n.prototypes && d.Owner != "" { // a nested class that is defined outside its owner
			f = n.inherited(b, b.eval(scope.File, d.Type), q)
		}
		s.passed = s.passed || !s.nests
	case d.Kind == facts.Impl:
		f = b.inScope(scope, q, nil)
	case !holdsMembers(d.Kind):
		s.onClass = s.onClass && (d.Is(facts.Static) || !d.Kind.Callable())
		if f = b.inScope(scope, q, lexical); !f.ok() && d.Owner != "" && r.implicitThis {
			f = n.inherited(b, b.ownerOf(scope), q)
		}
	}
	return f
}

// inherited finds a member of the receiver by its bare name.
func (n namespaces) inherited(b *binder, self *value, q query) found {
	f := b.member(self, q)
	hits := slices.DeleteFunc(slices.Clone(f.hits), func(h hit) bool { return inLibrary(h.sym) })
	for i, h := range hits {
		hits[i].viaType = h.viaType || b.def(h.sym).Is(facts.Receiver)
	}
	return found{hits: hits, ambiguous: f.ambiguous}
}

// imported gathers from all the wildcards of a scope, since each may add an overload.
func (n namespaces) imported(b *binder, scope facts.Sym, q query) (f found) {
	wildcards := b.children(scope, "*")
	if scope.Def == facts.NoDef {
		b.namesakes(b.defining(facts.Everywhere), b.rules(q.from), facts.Everywhere, func(sym facts.Sym, _ *facts.Def) {
			wildcards = append(wildcards, sym)
		})
	}
	q.seen = map[typeKey]bool{}
	for _, sym := range wildcards {
		source := b.eval(sym.File, b.def(sym).Type)
		if source.is(instance) {
			source = staticOf(source)
		}
		if next := b.fromWildcard(source, q); len(next.hits) > 0 {
			next.ambiguous = len(f.hits) > 0 && f.hits[0].sym != next.hits[0].sym
			f = f.merge(next)
		}
	}
	return f
}

// unbound is a name that no scope has. A receiver that the graph cannot see, or
// a macro, may still supply any of its namesakes.
func (n namespaces) unbound(b *binder, q query) found {
	r := b.rules(q.from)
	f, known := found{open: true}, false
	b.namesakes(b.defining(q.name), r, q.name, func(sym facts.Sym, d *facts.Def) {
		if !d.Visible() || !admits(q.space, d) || d.Kind == facts.Constructor || b.abroad(sym, q.from) && !b.reachesAbroad(sym, q.from) {
			return
		}
		known = known || !d.Kind.Callable()
		if r.implicitThis && b.isMember(sym) && !b.inC(q.from) {
			f.maybe = append(f.maybe, hit{sym: sym})
		}
	})
	if standard := b.inStandard(r, q.name); !known && standard.ok() {
		return standard
	}
	if !known && f.maybe == nil && (!n.prototypes || q.name == "std") {
		f.val = foreignNamed(q.name)
	}
	return f
}
