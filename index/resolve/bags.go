package resolve

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// This file holds what is true only of PropertyBags, where a type is no more than its members.

func (b *Binder) inBags(sym facts.Sym) bool { return b.rules(sym.File).Typing == PropertyBags }

// TypeName is the name of a value's type, be it ours or a library's, and "" if that is not known.
func (b *Binder) TypeName(v *Value) string {
	if v.ours() {
		return b.Def(v.sym).Name
	}
	return b.libraryName(v)
}

// capturedParams lists the type parameters that are in scope at a literal, which it takes for its own.
//
//	type Box<T> = { item: T }    the item of a Box<User> is a User
func (b *Binder) capturedParams(object facts.Sym) (params []facts.Sym) {
	for outer := b.Parent(object); outer.Def != facts.NoDef; outer = b.Parent(outer) {
		params = append(params, b.typeParams(outer)...)
		if b.Def(outer).Kind == facts.Object {
			break // it has those from further out
		}
	}
	return params
}

// exclusion is the part of an intersection that library.Without stands for. It has no members.
func exclusion(args []*Value) *Value {
	return seal(Value{kind: pending, name: library.Without, args: args})
}

func (v *Value) isExclusion() bool { return v.is(pending) && v.name == library.Without }

// withoutExcluded drops the members that an intersection takes out of one part, to declare them again in another.
//
//	Omit<Options, "size"> & { size: number }    size is not that of Options
func (b *Binder) withoutExcluded(hits []hit, parts []*Value, q Query) []hit {
	for _, part := range parts {
		names := func(keys *Value) bool {
			return keys.is(foreign) && keys.name == library.Key+q.Name || len(b.Member(keys, q).hits) > 0
		}
		if len(hits) > 1 && part.isExclusion() && slices.ContainsFunc(part.args[1:], names) {
			excluded := b.Member(part.args[0], q).hits
			hits = preferred(hits, func(h hit) bool { return !has(excluded, h.sym) })
		}
	}
	return hits
}

// withFilled adds, as what a literal's own key may also mean, the member that it fills or replaces.
//
//	const limits = { size: 1 } satisfies Options
//	limits.size    must change when Options.size does
func (b *Binder) withFilled(f Found, q Query) Found {
	if len(f.hits) != 1 || !b.Def(f.hits[0].sym).Is(facts.Hidden) || b.ParentKind(f.hits[0].sym) != facts.Object {
		return f
	}
	type filling struct {
		literal facts.Sym
		name    string
		space   facts.Space
	}
	literal := b.Parent(f.hits[0].sym)
	// Literals may be spread into each other in a circle, as in `a = {...a, size: 1}`.
	filled := b.RememberLookup(filling{literal, q.Name, q.Space}, func() (filled Found) {
		for _, super := range b.evalList(literal.File, b.Def(literal).Supers) {
			above := b.Member(super, q)
			filled.maybe = withHits(withHits(filled.maybe, above.hits...), above.maybe...)
		}
		return filled
	})
	f.maybe = withHits(f.maybe, filled.maybe...)
	return f
}

// callableParts drops from a union what a call rules out: the State of `State | (() => State)`.
func (b *Binder) callableParts(f *Value) *Value {
	return combine(union, preferred(f.args, func(part *Value) bool { return !b.isData(part) }))
}

// isData reports whether a value is known to be a bag that cannot be called.
func (b *Binder) isData(v *Value) bool {
	if v.is(all) {
		return every(v.args, func(part *Value) bool { return part.isExclusion() || b.isData(part) })
	}
	return v.is(instance) && b.inBags(v.sym) && b.asFunction(v) == nil
}

// unifyInputs infers type parameters from what a function takes, as the P of `memo((props: P) => ...)` is.
func (b *Binder) unifyInputs(pattern, actual *Value, e *env, depth int) *env {
	const mostInputs = 2
	if pattern.is(instance) && !b.inBags(pattern.sym) {
		return e
	}
	for i := range mostInputs {
		input := pattern.arg(i)
		if pattern.is(instance) {
			input = b.input(b.rules(pattern.sym.File), pattern, i)
		}
		if b.isParam(input) && b.inBags(input.sym) {
			e = b.unify(input, b.input(b.rules(input.sym.File), actual, i), e, depth+1)
		}
	}
	return e
}

// firstInput is what a function of a bag language takes first. A library's wrapper may pass it on.
//
//	const Live = observer((props: Props) => ...)
//	<Live size={1} />    may be Props.size
func (b *Binder) firstInput(f *Value) *Value {
	input := f.arg(0)
	if f.is(callable) && b.inBags(f.hits[0].sym) {
		input = b.input(b.rules(f.hits[0].sym.File), f, 0)
	}
	if input.is(all) || input.ours() && b.inBags(input.sym) {
		return input
	}
	return nil
}

// areDifferentPrimitives holds of a string and a number, which no conversion joins.
func (b *Binder) areDifferentPrimitives(x, y *Value) bool {
	return b.isPrimitive(x) && b.isPrimitive(y) && x.sym != y.sym
}

func (b *Binder) isPrimitive(v *Value) bool { return v.modelled() && b.Def(v.sym).Kind == facts.Struct }
