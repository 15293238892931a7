package resolve

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// A match is how well an argument suits a parameter, from worst to best.
type match uint8

const (
	mismatch  match = iota
	possible        // too little is known to say
	converted       // by boxing, or as one of a variable number
	widened         // to a supertype or a wider number
	identical
)

// suits rates an argument for a parameter of h. Where the library is modelled, that follows
// the language's conversions. Elsewhere it says only what holds whatever they are.
func (b *Binder) suits(r *Rules, h hit, arg, param *Value) match {
	if r.InfersTypes {
		return b.assignable(r, arg, param)
	}
	if b.isParam(param) && b.Parent(param.sym) == h.sym && b.Def(param.sym).Type == 0 {
		return widened // the argument decides it
	}
	return b.surelyAssignable(r, b.comparable(r, arg), b.comparable(r, param))
}

// suitsRest revises the rating m of an argument for a parameter that takes any number.
// The last one may instead be the whole list.
func (b *Binder) suitsRest(r *Rules, arg, param *Value, m match, last bool) (*Value, match) {
	switch {
	case !r.InfersTypes && b.isScalar(arg):
		return param, m
	case !r.InfersTypes:
		return param, possible
	case last && b.libraryName(arg) == library.Array:
		list := b.builtin(r, library.Array, param)
		return list, b.assignable(r, arg, list)
	}
	return param, min(m, converted)
}

// isScalar reports whether a value is known to be no array.
func (b *Binder) isScalar(v *Value) bool {
	v = b.oneDeclaration(v)
	return v.is(function) || v.namedForeign() || v.ours()
}

// assignable follows the conversions of a language whose library is modelled.
func (b *Binder) assignable(r *Rules, arg, param *Value) match {
	arg, param = b.native(r, arg), b.native(r, param)
	numbers := r.Interop.numbers()
	from, to := numbers.primitive(b.libraryName(arg)), numbers.primitive(b.libraryName(param))
	switch {
	case param == nil, param.compound(), param == someForeign && b.isMixed(r):
		return possible
	case b.isParam(param) && (arg == nil || arg.sym != param.sym):
		return min(b.assignable(r, arg, b.erasure(r, param)), widened)
	case b.libraryName(param) == library.Object && from < 0:
		if b.libraryName(arg) == library.Object {
			return identical
		}
		return widened
	case arg == nil, arg.compound(), arg.namelessForeign():
		return possible
	case arg.is(nothing) && to >= 0:
		return mismatch
	case arg.is(nothing):
		return widened
	case from >= 0 || to >= 0:
		return b.assignableNumber(r, arg, param, from, to)
	case arg.is(function) || arg.is(callable):
		return b.assignableFunction(arg, param)
	case b.isClassForShape(arg, param):
		return b.suitsShape(arg, param)
	case arg.hasType() && param.hasType():
		return b.assignableType(r, arg, param)
	}
	return possible
}

// erasure is the type that any value of a type parameter has.
func (b *Binder) erasure(r *Rules, param *Value) *Value {
	bound := b.boundOf(param.sym)
	if bound == nil || b.isParam(bound) || bound.generic && !bound.is(instance) {
		return b.builtin(r, library.Object)
	}
	return bound
}

func (b *Binder) assignableType(r *Rules, arg, param *Value) match {
	traits := r.Subtyping == Traits
	isFinal := func(v *Value) bool { return b.Def(v.sym).Kind == facts.Struct }
	switch {
	case arg.key() == param.key() && b.libraryName(arg) == library.Array:
		if m := b.assignable(r, arg.arg(0), param.arg(0)); m != converted {
			return m
		}
		return mismatch // an int[] is no Integer[]
	case arg.key() == param.key():
		return identical
	case b.seenAs(arg, param) != nil:
		return widened
	case r.Typing == PropertyBags && b.areDifferentPrimitives(arg, param):
		return mismatch
	case r.dynamic(), traits && (b.isParam(arg) || b.Def(param.sym).Kind == facts.Trait):
		return possible
	}
	ancestry := b.ancestry(r, arg)
	switch {
	case ancestry.hasUnknown():
		return possible
	case traits, param.ours(), param.modelled() && isFinal(param):
		return mismatch // a library's type never extends ours, nor one that is final
	case ancestry.hasOther((*Value).IsForeign):
		return possible
	case param.is(foreign) && inLibrary(arg.sym) && !isFinal(arg):
		return possible
	}
	return mismatch
}

// assignableNumber takes the ranks of the primitive types, and -1 for the side that is none.
func (b *Binder) assignableNumber(r *Rules, arg, param *Value, from, to int) match {
	numbers := r.Interop.numbers()
	switch {
	case from == to:
		return identical
	case to < 0:
		return min(b.assignable(r, b.builtin(r, numbers[from].Box), param), converted)
	case from < 0:
		if unboxed := numbers.boxed(b.libraryName(arg)); unboxed >= 0 {
			return min(b.assignableNumber(r, arg, param, unboxed, to), converted)
		}
	case from < to && numbers[from].Widens && numbers[to].Receives:
		return widened
	}
	return mismatch
}

func (b *Binder) assignableFunction(arg, param *Value) match {
	if param.is(foreign) {
		return possible
	}
	s, shape, ok := b.target(param, arguments{})
	switch {
	case shape != nil:
		return widened
	case !ok || param.is(static):
		return mismatch
	}
	countsKnown := arg.is(function) && arg.args != nil && !inLibrary(s.hit.sym) && b.rules(s.file).InfersTypes
	if countsKnown && len(arg.args) != len(s.params) {
		return mismatch
	}
	return widened
}

// literalKind sorts the types that literals have, and that nothing extends. It is "" for any other.
func literalKind(v *Value) string {
	if !v.is(foreign) {
		return ""
	}
	return library.LiteralKind(v.name)
}

// surelyAssignable rates an argument without a model of the language's conversions.
func (b *Binder) surelyAssignable(r *Rules, arg, param *Value) match {
	switch {
	case b.libraryName(param) == facts.Anything:
		return widened
	case arg.is(function):
		return b.takesLambda(r, param)
	case param.is(function) && literalKind(arg) != "" && r.RareConversions:
		return mismatch
	case !b.isNamedType(arg) || !b.isNamedType(param):
		return possible
	case r.Pointers && b.libraryName(arg) == library.Char: // it may point at a string
		return possible
	case b.surelySame(r, arg, param):
		// The model has one type for all sequences, and a type argument may be what differs.
		sameArgs := slices.EqualFunc(arg.args, param.args, func(x, y *Value) bool { return b.surelySame(r, x, y) })
		if arg.modelled() || !sameArgs {
			return possible
		}
		return identical
	}
	ancestry := b.ancestry(r, arg)
	isSubtype := ancestry.has(func(super *Value) bool { return b.surelySame(r, super, param) })
	switch {
	case isSubtype && len(param.args) == 0:
		return widened
	case isSubtype, !r.RareConversions, ancestry.hasUnknown():
		return possible
	case param.ours(), literalKind(param) != "" && literalKind(param) != literalKind(arg):
		return mismatch
	case !ancestry.hasOther((*Value).fromLibrary) && b.Def(arg.sym).Kind != facts.Enum:
		return mismatch
	}
	return possible
}

func (b *Binder) isNamedType(v *Value) bool {
	if v.is(instance) {
		return !b.isParam(v) && b.Def(v.sym).Kind != facts.Type
	}
	return v.namedForeign()
}

func (b *Binder) takesLambda(r *Rules, param *Value) match {
	ourClass := b.isNamedType(param) && param.ours() && b.Def(param.sym).Kind != facts.Interface
	switch {
	case param.is(function):
		return identical
	case r.Pointers: // a function's address converts to a truth value
		return possible
	case literalKind(param) != "", ourClass && r.RareConversions:
		return mismatch
	}
	return possible
}
