package resolve

import (
	"slices"
	"strconv"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// Member looks up receiver.name.
func (b *Binder) Member(receiver *Value, q Query) Found {
	if !receiver.known() || !b.descend() {
		return Unknown
	}
	defer b.ascend()
	r := b.rules(q.From)
	switch receiver.kind {
	case module:
		return b.inModule(r, Module{receiver.sym, receiver.name}, q)
	case union, all:
		return b.inParts(r, receiver, q, b.Member)
	case static:
		return b.inStatic(r, receiver, q)
	case tuple:
		return b.inTuple(r, receiver, q)
	case callable, function:
		return b.inFunction(r, receiver, q)
	}
	f := b.inType(r, receiver, q)
	if r.dynamic() {
		return b.preferring(f, func(d *facts.Def) bool { return !d.Is(facts.Static) })
	}
	return f
}

// preferring drops the hits that fail a test, if any pass it.
func (b *Binder) preferring(f Found, test Filter) Found {
	f.hits = preferred(f.hits, func(h hit) bool { return test(b.Def(h.sym)) })
	return f
}

func (b *Binder) inModule(r *Rules, m Module, q Query) Found {
	if f := r.Modules.InModule(b, m, q); f.Ok() {
		return f
	}
	if q.Space != facts.Any && r.Modules.InModule(b, m, Query{From: q.From, Name: q.Name}).Ok() {
		return Found{} // it is there, in another name space
	}
	return Unknown
}

// inParts looks in a union, where every part counts, or in an intersection, where
// one that has the member is enough.
func (b *Binder) inParts(r *Rules, receiver *Value, q Query, inPart func(*Value, Query) Found) (f Found) {
	firstDecides := receiver.kind == all && r.Typing != PropertyBags
	isLibrarys := false
	for _, part := range receiver.args {
		if part.isExclusion() {
			continue
		}
		own := inPart(part, q)
		if firstDecides && len(own.hits) > 0 && !inLibrary(own.hits[0].sym) {
			return own
		}
		isLibrarys = isLibrarys || part.is(foreign) && !own.Open
		lacksIt := part != nil && own.Open && !own.Ok()
		if !lacksIt || len(f.hits) == 0 {
			f = f.merge(own)
		}
	}
	if receiver.kind == all && r.Typing == PropertyBags && isLibrarys {
		f.Open = false // what our part of `Props & HTMLAttributes` lacks is the other's
	}
	if len(f.hits) > 0 {
		// A part without the member is one that a test has ruled out.
		f.Open = receiver.kind == union && slices.Contains(receiver.args, nil)
		if receiver.kind == all {
			f.hits, f.Value = b.withoutExcluded(f.hits, receiver.args, q), nil
		}
	}
	return f
}

// inStatic looks on a type itself.
func (b *Binder) inStatic(r *Rules, receiver *Value, q Query) (f Found) {
	if v := b.instantiate(receiver, nil); v.is(instance) {
		f = b.inType(r, v, q) // Member would prefer those that are not static
	} else {
		f = b.Member(v, q)
	}
	f.hits = slices.Clone(f.hits)
	for i := range f.hits {
		f.hits[i].viaType, f.hits[i].viaSubtype = true, receiver.orSubtype
	}
	if r.dynamic() {
		return b.preferring(f, func(d *facts.Def) bool { return d.Is(facts.Static) })
	}
	return f
}

func (b *Binder) inTuple(r *Rules, receiver *Value, q Query) Found {
	if n, err := strconv.Atoi(q.Name); err == nil {
		return Found{Value: receiver.arg(n)}
	}
	if r.extendsLibraries() {
		return b.inType(r, Foreign(library.Tuple), q)
	}
	return b.Member(b.builtin(r, library.Tuple, combine(union, receiver.args)), q)
}

func (b *Binder) inFunction(r *Rules, receiver *Value, q Query) Found {
	if !r.dynamic() {
		if r.InfersTypes {
			return Outside
		}
		return Unknown
	}
	for _, h := range receiver.hits {
		if f := b.Follow(r.Modules.Attached(b, b.instanceOf(h.sym), q), q.Space, nil); f.Ok() {
			return f
		}
	}
	switch {
	case slices.Contains(r.Words.Invoke, q.Name):
		return Found{Value: receiver}
	case q.Name == r.Words.Bind:
		return Found{Value: seal(Value{kind: function, inner: receiver})}
	}
	return Unknown // a decorator may have made it something else
}

// own lists the members called name that a type has, without inherited ones, as the file from sees them.
func (b *Binder) own(from facts.FileID, owner *Value, name string) []facts.Sym {
	r := b.rules(from)
	return remember(b, &b.ownMembers, memberKey{owner.key(), name, r}, func() (syms []facts.Sym) {
		if owner.is(instance) {
			syms = b.Children(owner.sym, name)
		}
		switch {
		case r.Subtyping == Traits:
			return append(syms, b.inImpls(from, owner, name)...)
		case inLibrary(owner.sym) && !r.Extensions && r.Typing != PropertyBags:
			return syms
		}
		return append(syms, r.Modules.Attached(b, owner, Query{From: from, Name: name})...)
	})
}

// declaredIn finds what one type declares by a name.
func (b *Binder) declaredIn(r *Rules, owner *Value, q Query) Found {
	if r.Typing == PropertyBags && q.Space == facts.Fields {
		q.Space = facts.Values // a key may fill a method
	}
	f := b.Follow(b.own(q.From, owner, q.Name), q.Space, func(d *facts.Def) bool {
		if d.Kind == facts.Field {
			return r.Subtyping != Traits || q.Space != facts.Values // `Point::x` is never the field
		}
		return d.Kind != facts.Constructor || r.dynamic()
	})
	if r.Interop != nil && owner.is(instance) && b.inOtherLanguage(owner.sym, q.From) && q.Name != "" {
		return b.membersAcross(owner, q, f)
	}
	return f
}

// gaps says why a type may have members that were not found.
type gaps struct {
	unknownSuper bool
	// library is the type itself or a supertype, if that is a library's.
	library *Value
	// inherited are the type arguments of the supertypes that are a library's, as in `extends Repository<User>`.
	inherited []*Value
}

// inType looks in a type and its supertypes.
func (b *Binder) inType(r *Rules, receiver *Value, q Query) (f Found) {
	var args *env
	// asReceiver gives a supertype the receiver's type arguments. An associated type is sought
	// without them, since they may be made of that very type.
	asReceiver := func(super *Value) *Value {
		if !super.generic || r.Subtyping == Traits && q.Space == facts.Types {
			return super
		}
		if args == nil {
			args = b.bindParams(receiver, &env{NoSym, receiver, nil})
		}
		return b.subst(super, args)
	}
	var g gaps
	if receiver.fromLibrary() && !b.isParam(receiver) {
		g.library = receiver
	}
	for i, l := 0, b.ancestry(r, receiver); l != nil; i, l = i+1, b.nextToSearch(l, i, q, f.hits) {
		var next Found
		switch owner := l.typ; {
		case owner == nil:
			g.unknownSuper = true
		case i > 0 && b.standsForOthers(owner):
			owner = asReceiver(owner)
			if owner != receiver {
				next = b.Member(owner, q)
			}
			g.unknownSuper = g.unknownSuper || next.Open
			if len(next.hits) == 0 {
				continue
			}
		case owner.hasType():
			// A library's trait says nothing of the methods that a macro may give our type.
			lends := owner.fromLibrary() && (r.Subtyping != Traits || b.isParam(receiver))
			if lends && i > 0 && owner.is(foreign) && r.InfersTypes {
				g.inherited = append(g.inherited, asReceiver(owner).args...)
			}
			if lends && (g.library == nil || i > 0 && owner.provenance > g.library.provenance) {
				g.library = owner
			}
			next = b.declaredIn(r, owner, q)
			if i == 0 {
				next.hits = askedOf(next.hits, receiver, receiver)
			} else if next.Ok() {
				next.hits = askedOf(next.hits, receiver, asReceiver(owner))
			}
		}
		if !next.Ok() {
			continue
		}
		f = f.merge(next)
		if !b.supertypesAdd(r, next, q) {
			break
		}
	}
	if f.Ok() {
		return b.narrow(r, q, f)
	}
	return b.missing(r, receiver, q, g)
}

// standsForOthers reports whether a supertype has no members of its own, as a union or a type parameter.
func (b *Binder) standsForOthers(super *Value) bool {
	return super.is(union) || super.is(module) || super.is(tuple) || b.isParam(super)
}

// askedOf copies hits, and records the receiver and the type that they were found in.
func askedOf(hits []hit, receiver, owner *Value) []hit {
	hits = slices.Clone(hits)
	for i := range hits {
		hits[i].receiver, hits[i].owner = receiver, owner
	}
	return hits
}

// supertypesAdd reports whether the search goes on above a type that has the name. It does
// for overloads, and for a mere `self.x = 1`, which a supertype may declare.
func (b *Binder) supertypesAdd(r *Rules, f Found, q Query) bool {
	if len(f.hits) == 0 {
		return r.overloadsByType() && q.Space == facts.Methods
	}
	first := f.hits[0]
	if first.view&asProperty != 0 || len(f.hits) == 1 && first.view&asAccessor != 0 {
		return false // an accessor has no overloads to gather
	}
	isFunction := b.Def(first.sym).Kind == facts.Function || b.Def(first.sym).Kind == facts.Method
	if r.overloadsByType() && (q.Space == facts.Methods || isFunction) {
		return true
	}
	return every(f.hits, func(h hit) bool { return b.Def(h.sym).Is(facts.Inline) })
}

// narrow chooses among several members of one name, before any arguments are looked at.
func (b *Binder) narrow(r *Rules, q Query, f Found) Found {
	if r.libraries != nil {
		f.hits = preferred(f.hits, func(h hit) bool { return !inLibrary(h.sym) })
	}
	if r.Typing == PropertyBags {
		// A model's member says less than our own `this.state = {...}`.
		f.hits = preferred(f.hits, func(h hit) bool { return !inLibrary(h.sym) })
		f = b.withFilled(f, q)
	}
	f = b.preferring(f, func(d *facts.Def) bool { return !d.Is(facts.Inline) })
	if len(f.hits) < 2 {
		return f
	}
	if r.Subtyping == Traits {
		return b.narrowImpls(f)
	}
	if r.Extensions {
		f.hits = preferred(f.hits, func(h hit) bool { return r.Modules.Reachable(b, h.sym, q.From) })
	}
	f.hits = preferred(f.hits, func(h hit) bool { return b.takesGenerics(h.sym, q) })
	return f
}
