package resolve

import (
	"slices"
	"strconv"

	"greppy/index/facts"
)

// member looks up receiver.name.
func (b *binder) member(receiver *value, q query) found {
	if !receiver.known() || !b.descend() {
		return unknown
	}
	defer b.ascend()
	r := b.rules(q.from)
	switch receiver.kind {
	case module:
		if f := r.inModule(b, receiver, q); f.ok() {
			return f
		}
		if q.space != facts.Any && r.inModule(b, receiver, query{from: q.from, name: q.name}).ok() {
			return found{} // it is there, in another name space
		}
		return unknown
	case union, all:
		return b.inParts(r, receiver, q)
	case static:
		var f found
		if v := b.instantiate(receiver, nil); v.is(instance) {
			f = b.inType(r, v, q) // a value would prefer the members that are not static
		} else {
			f = b.member(v, q)
		}
		f.hits = slices.Clone(f.hits)
		for i := range f.hits {
			f.hits[i].viaType = true
		}
		return b.preferring(f, func(d *facts.Def) bool { return d.Is(facts.Static) || !r.dynamic })
	case tuple:
		if n, err := strconv.Atoi(q.name); err == nil {
			return found{val: receiver.arg(n)}
		}
		if r.openLibraries {
			return b.inType(r, foreignNamed("tuple"), q)
		}
		return b.member(b.builtin(r, "tuple", combine(union, receiver.args)), q)
	case callable, function:
		return b.inFunction(r, receiver, q)
	}
	f := b.inType(r, receiver, q)
	return b.preferring(f, func(d *facts.Def) bool { return !d.Is(facts.Static) || !r.dynamic })
}

// preferring drops the hits that fail a test, if any pass it.
func (b *binder) preferring(f found, test func(*facts.Def) bool) found {
	if len(f.hits) > 1 {
		f.hits = narrowed(f.hits, func(h hit) bool { return test(b.def(h.sym)) })
	}
	return f
}

// inParts looks in a union, where every part counts, or in an intersection, where
// one that has the member is enough.
func (b *binder) inParts(r *rules, receiver *value, q query) (f found) {
	for _, part := range receiver.args {
		own := b.member(part, q)
		if receiver.kind == all && len(own.hits) > 0 && !inLibrary(own.hits[0].sym) && !r.objects {
			return own
		}
		if part != nil && own.open && !own.ok() && len(f.hits) > 0 {
			continue
		}
		f = f.merge(own)
	}
	if len(f.hits) > 0 {
		// A part without the member is one that a test has ruled out.
		f.open = receiver.kind == union && slices.Contains(receiver.args, nil)
		if receiver.kind == all {
			f.val = nil
		}
	}
	return f
}

func (b *binder) inFunction(r *rules, receiver *value, q query) found {
	if r.shared() != nil && !r.dynamic {
		return unknown // a function's type may be extended
	}
	if !r.dynamic {
		return outside
	}
	for _, h := range receiver.hits {
		if f := b.follow(r.attached(b, r, b.instanceOf(h.sym), q.name), q.space, nil); f.ok() {
			return f
		}
	}
	switch q.name {
	case "call", "apply":
		return found{val: receiver}
	case "bind":
		return found{val: seal(value{kind: function, inner: receiver})}
	}
	return unknown // a decorator may have made it something else
}

// own lists the members that a type has by that name, without inherited ones.
func (b *binder) own(r *rules, owner *value, name string) []facts.Sym {
	return remember(b, &b.ownMembers, memberKey{owner.key(), name, r}, func() (syms []facts.Sym) {
		if owner.is(instance) {
			syms = b.children(owner.sym, name)
		}
		if inLibrary(owner.sym) && !r.openLibraries {
			return syms
		}
		return append(syms, r.attached(b, r, owner, name)...)
	})
}

// inType looks in a type and its supertypes.
func (b *binder) inType(r *rules, receiver *value, q query) found {
	var f found
	var e *env
	blind, borrowed := false, receiver.is(foreign) || inLibrary(receiver.sym) && !b.isParam(receiver)
	for i, owner := range b.ancestry(r, receiver) {
		var next found
		switch {
		case owner == nil:
			blind = true
		case owner.is(instance) && (i == 0 || !b.isParam(owner)), owner.is(foreign):
			borrowed = borrowed || r.lends(b, receiver, owner)
			next = b.follow(b.own(r, owner, q.name), q.space, func(d *facts.Def) bool { return r.selectable(d, q.space) })
			if r.jvm && owner.is(instance) && b.abroad(owner.sym, q.from) && q.name != "" {
				next = b.membersAbroad(owner, q, next)
			}
		}
		nested := i > 0 && owner != nil && (owner.is(union) || owner.is(module) || owner.is(tuple) || b.isParam(owner))
		if !next.ok() && !nested {
			continue
		}
		if i == 0 {
			owner = receiver
		} else if owner.generic && (!r.associatedTypes || q.space != facts.Types) { // else they may be made of the very type that is sought
			if e == nil {
				e = b.bindParams(receiver, &env{noSym, receiver, nil})
			}
			owner = b.subst(owner, e)
		}
		if nested {
			if owner != receiver {
				next = b.member(owner, q)
			}
			if blind = blind || next.open; len(next.hits) == 0 {
				continue
			}
		} else {
			next.hits = slices.Clone(next.hits)
			for j := range next.hits {
				next.hits[j].receiver, next.hits[j].owner = receiver, owner
			}
		}
		if f = f.merge(next); !b.keepsLooking(r, next, q) {
			break
		}
	}
	if f.ok() {
		return r.narrow(b, q, b.preferring(f, func(d *facts.Def) bool { return !d.Is(facts.Inline) }))
	}
	if f = b.missing(r, receiver, q, blind, borrowed); r.shared() != nil && f.val != nil {
		return r.shared().absent(b, receiver, q, f)
	}
	return f
}

// keepsLooking reports whether supertypes can add to what a type itself has.
func (b *binder) keepsLooking(r *rules, f found, q query) bool {
	if len(f.hits) > 0 && f.hits[0].guise&asProperty != 0 || len(f.hits) == 1 && f.hits[0].guise&asAccessor != 0 {
		return false // an accessor has no overloads to gather
	}
	if r.overloads && (q.space == facts.Methods || r.shared() != nil && len(f.hits) > 0 && b.def(f.hits[0].sym).Kind <= facts.Method) {
		return true
	}
	return len(f.hits) > 0 && !slices.ContainsFunc(f.hits, func(h hit) bool { return !b.def(h.sym).Is(facts.Inline) })
}

// missing decides what a name means that no declaration of the receiver's type has.
// blind says that a supertype is unknown, and borrowed that one is a library's.
func (b *binder) missing(r *rules, receiver *value, q query, blind, borrowed bool) found {
	if q.name == "" || q.name[0] == '$' || q.name == facts.ConstructMember || q.name == facts.CallMember {
		return found{}
	}
	if receiver.is(foreign) && receiver.name != "" && q.space != facts.Methods && q.space != facts.Fields {
		if f := b.inStandard(r, receiver.name+"."+q.name); f.ok() {
			return f
		}
		if f := b.inStandard(r, q.name); len(f.hits) > 0 && !r.embedding && b.def(f.hits[0].sym).Kind != facts.Function {
			return f
		}
	}
	if f := r.implicit(b, r, receiver, q, blind); f.ok() {
		return f
	}
	if r.objects && q.name != facts.IndexMember && (!inLibrary(receiver.sym) || b.def(receiver.sym).Name == "Record") {
		if f := b.inType(r, receiver, query{from: q.from, name: facts.IndexMember}); len(f.hits) > 0 {
			return found{val: b.valueOf(f), open: b.def(f.hits[0].sym).Is(facts.Abstract)}
		}
	}
	if blind || !borrowed {
		return unknown
	}
	f := found{val: b.derived(receiver.args)}
	if receiver.is(foreign) {
		for _, carried := range f.val.args {
			f.maybe = append(f.maybe, b.member(carried, q).hits...)
		}
		if f.maybe != nil {
			f.val = b.derived([]*value{b.valueOf(found{hits: f.maybe})})
		}
		if f.val == foreignValue && receiver.name != "" && q.space != facts.Methods && q.space != facts.Fields {
			f.val = foreignNamed(q.name)
		}
	}
	f.maybe = append(f.maybe, r.added(b, r, receiver, q)...)
	return f
}

// ancestry lists a type and its supertypes in the order that members are looked
// up. Their arguments are in terms of the type's own parameters, and nil stands for
// a supertype that is unknown.
func (b *binder) ancestry(r *rules, v *value) []*value {
	if v.is(foreign) && (!r.openLibraries || v.name == "") {
		return []*value{v}
	}
	if r.jvm && v.is(instance) && !inLibrary(v.sym) {
		r = b.rules(v.sym.File) // the answer is kept for whoever asks next
	}
	line := remember(b, &b.ancestries, v.key(), func() []*value {
		start := foreignNamed(v.name)
		if v.is(instance) {
			start = b.instanceOf(v.sym)
		}
		return b.linearise(r, start)
	})
	if line == nil {
		return []*value{v}
	}
	return line
}

func (b *binder) linearise(r *rules, start *value) []*value {
	var direct, inherited []*value
	for _, super := range b.supertypes(r, start) {
		if super.is(all) {
			direct = append(direct, super.args...)
		} else {
			direct = append(direct, super)
		}
	}
	line := []*value{start}
	for _, super := range direct {
		line = append(line, super)
		if !super.is(instance) || b.isParam(super) {
			continue
		}
		e := b.bindParams(super, nil)
		for _, above := range b.ancestry(r, super)[1:] {
			if r.embedding {
				inherited = append(inherited, b.subst(above, e))
			} else {
				line = append(line, b.subst(above, e))
			}
		}
	}
	line = append(line, inherited...)
	// A type that is reached twice counts once: where it is shallowest under
	// embedding, and otherwise after all that extend it.
	seen := map[typeKey]bool{start.key(): true}
	repeated := func(v *value) bool {
		if !v.is(instance) {
			return false
		}
		was := seen[v.key()]
		seen[v.key()] = true
		return was
	}
	supers := line[1:]
	if r.embedding {
		return line[:1+len(slices.DeleteFunc(supers, repeated))]
	}
	slices.Reverse(supers)
	supers = slices.DeleteFunc(supers, repeated)
	slices.Reverse(supers)
	return line[:1+len(supers)]
}

func (b *binder) supertypes(r *rules, v *value) (supers []*value) {
	if d := b.def(v.sym); d.Kind == facts.TypeParam {
		if d.Type == 0 {
			return nil
		}
		return []*value{b.boundOf(v.sym)}
	} else if v.is(instance) {
		supers = b.evalList(v.sym.File, d.Supers)
		if shared := r.shared(); shared != nil {
			for _, part := range shared.parts(b, v.sym) {
				supers = append(supers, b.evalList(part.File, b.def(part).Supers)...)
			}
		}
	}
	return append(supers, r.implemented(b, v)...)
}

// same reports whether two values may have the same type. What is unknown or
// generic matches anything.
func (b *binder) same(x, y *value, depth int) bool {
	switch {
	case x == nil || y == nil || depth > 3 || b.isParam(x) || b.isParam(y) || x.compound() || y.compound():
		return true
	case x.is(foreign) && x.name == "" || y.is(foreign) && y.name == "":
		return true
	case x.kind != y.kind:
		return false
	case x.is(instance) && (x.inner != nil || y.inner != nil || b.def(x.sym).Kind == facts.Object && b.def(y.sym).Kind == facts.Object):
		return true
	case x.key() != y.key() && (x.is(instance) || x.is(foreign)), x.is(tuple) && len(x.args) != len(y.args):
		return false
	}
	for i := range min(len(x.args), len(y.args)) {
		if !b.same(x.args[i], y.args[i], depth+1) {
			return false
		}
	}
	return true
}
