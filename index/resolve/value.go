package resolve

import (
	"slices"

	"greppy/index/facts"
)

type kind uint8

const (
	foreign  kind = iota // something from outside the repository, of which little is known
	nothing              // null, or no value at all
	module               // a file, an inline module or a package
	static               // a type itself; inner is a value of it
	instance             // a value of the type sym, which may be a type parameter
	callable             // named functions, with the receiver that they were taken from
	function             // a function known only by its shape
	tuple
	union
	all
	pending // unknown until a type parameter is replaced
)

// value is what an expression stands for. A nil *value is unknown. Values are immutable.
type value struct {
	kind kind
	// self marks "the receiver's type", which a member access replaces with the real one.
	self bool
	// fixed marks `super`, whose methods are called without dispatch.
	fixed bool
	// generic says that substitution could change the value.
	generic bool
	sym     facts.Sym
	// name is a foreign thing's last name, or a package's directory.
	name string
	// args are type arguments, a function's parameters, or the parts of a compound.
	// On a foreign value they are what went into it, and so might come out.
	args []*value
	// inner is a static's instance, a function's result, or the type that an
	// associated type was taken from.
	inner *value
	hits  []hit
	// origin is set on a member of a generic type. Until that type is known, the
	// value is what its bound has.
	origin *origin
}

type origin struct {
	base *value
	q    query
}

var (
	noSym        = facts.Sym{File: -1, Def: facts.NoDef}
	nothingValue = &value{kind: nothing}
	foreignValue = &value{kind: foreign, sym: noSym}
)

func (v *value) is(k kind) bool { return v != nil && v.kind == k }

// known reports whether a value can say anything about its members.
func (v *value) known() bool { return v != nil && v.kind != nothing && v.kind != pending }

func (v *value) arg(i int) *value {
	if v == nil || i < 0 || i >= len(v.args) {
		return nil
	}
	return v.args[i]
}

func seal(v value) *value {
	v.generic = v.generic || v.self || v.inner != nil && v.inner.generic ||
		slices.ContainsFunc(v.args, func(arg *value) bool { return arg != nil && arg.generic })
	return &v
}

func staticOf(v *value) *value {
	if v == nil || v.kind == foreign {
		return v
	}
	return seal(value{kind: static, inner: v})
}

func foreignNamed(name string, args ...*value) *value {
	return seal(value{kind: foreign, sym: noSym, name: name, args: args})
}

// widest bounds a union, which would otherwise grow with every call that returns one.
const widest = 64

// combine makes a union or an intersection. An unknown part stays in a union,
// since it could be anything, and drops out of an intersection.
func combine(k kind, parts []*value) *value {
	var flat []*value
	add := func(part *value) {
		if !part.is(nothing) && (part != nil || k == union) && len(flat) < widest &&
			!slices.ContainsFunc(flat, func(other *value) bool { return equal(part, other, 0) }) {
			flat = append(flat, part)
		}
	}
	for _, part := range parts {
		if !part.is(k) || part.origin != nil {
			add(part)
			continue
		}
		for _, inner := range part.args {
			add(inner)
		}
	}
	switch {
	case len(flat) == 1:
		return flat[0]
	case len(flat) > 1:
		return seal(value{kind: k, args: flat})
	case k == union && len(parts) > 0:
		return nothingValue
	}
	return nil
}

func equal(a, b *value, depth int) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if a.kind != b.kind || a.sym != b.sym || a.name != b.name || a.self != b.self || a.kind == callable || a.origin != b.origin {
		return false
	}
	return depth > 3 || equal(a.inner, b.inner, depth+1) &&
		slices.EqualFunc(a.args, b.args, func(x, y *value) bool { return equal(x, y, depth+1) })
}

func mapValues(values []*value, f func(*value) *value) []*value {
	if len(values) == 0 {
		return nil
	}
	mapped := make([]*value, len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return mapped
}

// each applies f to every part of a union or intersection.
func (v *value) each(f func(*value) *value) *value { return combine(v.kind, mapValues(v.args, f)) }

func (v *value) compound() bool { return v.is(union) || v.is(all) }

// hit is a definition that a lookup found.
type hit struct {
	sym facts.Sym
	// For a member: receiver is what it was asked of, and owner is that value seen
	// as the type that declares the member.
	receiver, owner *value
	viaType         bool // asked of the type, not of a value
	// level counts the scopes that had a namesake before this one was found.
	level uint8
	guise guise
}

// found is the outcome of a lookup. With no hits and nothing open, the name belongs
// to a library.
type found struct {
	hits []hit
	// maybe are members of what a library's wrapper holds.
	maybe []hit
	// val is the result where it is no definition: a module, or something foreign.
	val *value
	// open says that the name could also mean any plausible namesake.
	open bool
	// ambiguous says that the name means one of the hits, and not all of them.
	ambiguous bool
}

var (
	unknown = found{open: true}
	outside = found{val: foreignValue}
)

func (f found) ok() bool { return len(f.hits) > 0 || f.val != nil }

func (f found) merge(other found) found {
	for _, h := range other.hits {
		if !slices.ContainsFunc(f.hits, func(own hit) bool { return own.sym == h.sym }) {
			f.hits = append(slices.Clip(f.hits), h)
		}
	}
	f.maybe = append(slices.Clip(f.maybe), other.maybe...)
	if f.val == nil {
		f.val = other.val
	} else if other.val != nil {
		f.val = combine(union, []*value{f.val, other.val})
	}
	f.open, f.ambiguous = f.open || other.open, f.ambiguous || other.ambiguous
	return f
}

// mostCarried bounds what a foreign value remembers of its inputs.
const mostCarried = 4

// derived is something that a library made from the given values. It remembers
// those of the repository's types, since a wrapper or a mock passes their members on.
func (b *binder) derived(inputs []*value) *value {
	var carried []*value
	var gather func(v *value, depth int)
	gather = func(v *value, depth int) {
		switch {
		case v == nil || depth > 3 || len(carried) >= mostCarried || v.is(module):
		case v.is(instance) && !inLibrary(v.sym):
			if !slices.ContainsFunc(carried, func(other *value) bool { return other.sym == v.sym }) {
				carried = append(carried, v)
			}
		case v.is(callable):
			gather(b.call(v, arguments{}), depth+1)
		case v.is(static), v.is(function):
			gather(v.inner, depth+1)
		default:
			for _, arg := range v.args {
				gather(arg, depth+1)
			}
		}
	}
	for _, input := range inputs {
		gather(input, 0)
	}
	if carried == nil {
		return foreignValue
	}
	return foreignNamed("", carried...)
}
