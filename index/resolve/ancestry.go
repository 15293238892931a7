package resolve

import (
	"slices"

	"greppy/index/facts"
)

// ancestry lists a type and its supertypes in the order that members are looked up, as
// code under the rules r sees them. Their arguments are in terms of the type's own
// parameters, and nil stands for a supertype that is unknown.
func (b *Binder) ancestry(r *Rules, v *Value) *lineage {
	if v.namelessForeign() || v.is(foreign) && !r.extendsLibraries() {
		return b.link(v, nil)
	}
	if v.ours() {
		r = b.rules(v.sym.File) // its own language decides, whoever asks
	}
	line := remember(b, &b.ancestries, ancestryKey{v.key(), r}, func() *lineage {
		if v.is(instance) {
			return b.linearise(r, b.instanceOf(v.sym))
		}
		return b.linearise(r, Foreign(v.name))
	})
	switch {
	case line != nil:
		return line
	case b.cut == 0: // it ran out of room
		return b.link(v, b.link(nil, nil))
	}
	return b.link(v, nil)
}

// linearise works out an ancestry. A type that is reached twice counts once: where it is shallowest under embedding,
// and otherwise after all that extend it.
//
//	class B(A); class C(A); class D(B, C)    D, B, C, A
func (b *Binder) linearise(r *Rules, start *Value) *lineage {
	var direct []*Value
	for _, super := range b.supertypes(r, start) {
		if super.is(all) {
			direct = append(direct, super.args...)
		} else {
			direct = append(direct, super)
		}
	}
	// The ancestry is the fresh types, which are listed from the last, and then the shared ones.
	var fresh []*Value
	var shared *lineage
	if r.Subtyping == Embedding && len(direct) > 1 {
		fresh = b.embedded(r, start, direct)
	} else {
		fresh, shared = b.inherited(r, direct)
	}
	if start.is(instance) && b.findType(shared, start) != nil { // it extends itself
		cycle := slices.Collect(shared.all)
		slices.Reverse(cycle)
		fresh, shared = append(cycle, fresh...), nil
	}
	line := shared
	for _, super := range withoutRepeats(start, fresh) {
		isSame := func(other *Value) bool { return equal(super, other, 0) }
		if super.is(instance) && b.findType(shared, super) == nil || !super.is(instance) && !line.hasOther(isSame) {
			line = b.link(super, line)
		}
	}
	return b.link(start, line)
}

// above is what a direct supertype has in its turn, and the arguments to put into that.
func (b *Binder) above(r *Rules, super *Value) (*lineage, *env) {
	if !super.is(instance) || b.isParam(super) {
		return nil, nil
	}
	e := b.bindParams(super, nil)
	return b.ancestry(r, super).above, e
}

func (b *Binder) inherited(r *Rules, direct []*Value) (fresh []*Value, shared *lineage) {
	for i, super := range slices.Backward(direct) {
		rest, e := b.above(r, super)
		needsArguments := func() bool { return rest != nil && e != nil && rest.generic }
		if !needsArguments() && rest.endsIn(fresh, shared) {
			fresh, shared = nil, rest
		}
		at, isLast := len(fresh), i == len(direct)-1
		fresh = append(fresh, super)
		for ; rest != shared.last(rest.len()) && (!isLast || needsArguments()); rest = rest.above {
			if !isLast || len(fresh)-at < deepestArguments {
				fresh = append(fresh, b.subst(rest.typ, e))
			} else {
				fresh = append(fresh, withUnknownArguments(rest.typ))
			}
		}
		slices.Reverse(fresh[at:])
		if isLast {
			shared = rest
		}
	}
	return fresh, shared
}

// deepestArguments is how far up an ancestry the type arguments are known. The types above that are the same
// for every subclass, so a long chain of generic classes shares them too.
const deepestArguments = 64

func withUnknownArguments(typ *Value) *Value {
	if !typ.isGeneric() {
		return typ
	}
	plain := *typ
	plain.generic, plain.origin, plain.args = false, nil, make([]*Value, len(typ.args))
	return &plain
}

// endsIn reports whether a lineage ends in some types, which are listed from the last, and then another lineage.
func (l *lineage) endsIn(types []*Value, rest *lineage) bool {
	l = l.last(int32(len(types)) + rest.len())
	for _, typ := range slices.Backward(types) {
		if l == nil || !equal(l.typ, typ, 0) {
			return false
		}
		l = l.above
	}
	return l == rest
}

// embedded lists, from the deepest, all that a type embeds.
func (b *Binder) embedded(r *Rules, start *Value, direct []*Value) []*Value {
	supers := slices.Clone(direct)
	for _, super := range direct {
		rest, e := b.above(r, super)
		for deeper := range rest.all {
			supers = append(supers, b.subst(deeper, e))
		}
	}
	supers = withoutRepeats(start, supers)
	slices.Reverse(supers)
	return supers
}

func withoutRepeats(start *Value, supers []*Value) []*Value {
	seen := map[typeKey]bool{start.key(): true}
	return slices.DeleteFunc(supers, func(v *Value) bool {
		if !v.is(instance) {
			return false
		}
		repeated := seen[v.key()]
		seen[v.key()] = true
		return repeated
	})
}

// supertypes lists a type's direct supertypes. That of a type parameter is its bound.
func (b *Binder) supertypes(r *Rules, v *Value) (supers []*Value) {
	d := b.Def(v.sym)
	switch {
	case d.Kind == facts.TypeParam && d.Type == 0:
		return nil
	case d.Kind == facts.TypeParam:
		return []*Value{b.boundOf(v.sym)}
	case v.is(instance):
		supers = mapValues(b.evalList(v.sym.File, d.Supers), func(super *Value) *Value { return asBase(d, super) })
		for _, part := range b.otherParts(v.sym) {
			supers = append(supers, b.evalList(part.File, b.Def(part).Supers)...)
		}
	}
	if r.Subtyping == Traits {
		supers = append(supers, b.implementedTraits(r, v)...)
	}
	return supers
}

// asBase takes a class whose base is chosen at run time to extend each of the choices, unknown ones too.
//
//	Base = Fast if compiled else Plain
//	class Parser(Base): ...
func asBase(class *facts.Def, super *Value) *Value {
	if class.Kind != facts.Class || !super.is(union) {
		return super
	}
	return seal(Value{kind: all, args: super.args})
}

// seenAs is v as a value of target's type, or nil if it is not known to be one.
func (b *Binder) seenAs(v, target *Value) *Value {
	if v == nil || v.SameType(target) {
		return v
	}
	if v.compound() {
		for _, part := range v.args {
			if seen := b.seenAs(part, target); seen != nil {
				return seen
			}
		}
	}
	if !v.is(instance) {
		return nil
	}
	if super := b.findType(b.ancestry(b.rules(v.sym.File), v), target); super != nil {
		return b.subst(super, b.bindParams(v, nil))
	}
	return nil
}

// mayBeSame reports whether two values may have the same type. What is unknown or
// generic matches anything.
func (b *Binder) mayBeSame(x, y *Value, depth int) bool {
	matchesAll := func(v *Value) bool { return v == nil || b.isParam(v) || v.compound() || v.namelessForeign() }
	isObject := func(v *Value) bool { return b.Def(v.sym).Kind == facts.Object }
	switch {
	case depth > deepestCompared || matchesAll(x) || matchesAll(y):
		return true
	case x.kind != y.kind:
		return false
	case x.is(instance) && (x.inner != nil || y.inner != nil): // an associated type
		return true
	case x.is(instance) && isObject(x) && isObject(y):
		return true
	case x.hasType() && x.key() != y.key(), x.is(tuple) && len(x.args) != len(y.args):
		return false
	}
	for i := range min(len(x.args), len(y.args)) {
		if !b.mayBeSame(x.args[i], y.args[i], depth+1) {
			return false
		}
	}
	return true
}

// surelySame reports whether two values are known to have one type, without regard to its arguments.
func (b *Binder) surelySame(r *Rules, x, y *Value) bool {
	x, y = b.comparable(r, x), b.comparable(r, y)
	switch {
	case x.is(function):
		return y.is(function) && len(x.args) == len(y.args)
	case x.is(static):
		return y.is(static) && b.surelySame(r, x.inner, y.inner)
	case x.is(foreign):
		return y.namedForeign() && x.name == y.name
	case !x.is(instance) || !y.is(instance):
		return false
	case x.sym == y.sym, b.isParam(x) && b.isParam(y):
		return true
	}
	return b.Def(x.sym).Is(facts.Partial) && b.fullName(x.sym) == b.fullName(y.sym)
}

// comparable is the form in which code under the rules r compares a type with another.
func (b *Binder) comparable(r *Rules, v *Value) *Value {
	if r.Interop != nil && !r.Interop.Native {
		v = b.portable(r.Interop.Platform, v)
	}
	return b.oneDeclaration(v)
}
