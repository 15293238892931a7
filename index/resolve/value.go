package resolve

import (
	"fmt"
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
	tuple                // args are its elements
	union                // one of args: `A | B`
	all                  // all of args at once: `A & B`, or the declarations of one type
	pending              // unknown until a type parameter is replaced
)

// Value is what an expression stands for. A nil *Value is unknown. Values are immutable.
type Value struct {
	kind kind
	// self marks "the receiver's type", which a member access replaces with the real one.
	self bool
	// fixed marks `super`, whose methods are called without dispatch.
	fixed bool
	// orSubtype marks a static that may be a subclass, as one annotated `type[Base]` may, and the name Base may not.
	orSubtype bool
	// generic says that substitution could change the value.
	generic    bool
	provenance provenance // of a foreign value
	sym        facts.Sym
	// name is a foreign thing's last name, or a Module's Name.
	name string
	// args are type arguments, a function's parameters, or the parts of a compound.
	// On a foreign value they are what went into it, and so might come out.
	args []*Value
	// inner is a static's instance, a function's result, or the type that an
	// associated type was taken from.
	inner *Value
	// hits are a callable's functions.
	hits []hit
	// actual is the value that `super` stands for.
	actual *Value
	// origin is set on a member of a generic type. Until that type is known, the
	// value is what its bound has.
	origin *origin
}

// origin is the lookup that gave a value, to be repeated once base is known.
type origin struct {
	base *Value
	q    Query
}

// NoSym names no definition.
var NoSym = facts.Sym{File: -1, Def: facts.NoDef}

var (
	nothingValue = &Value{kind: nothing}
	someForeign  = &Value{kind: foreign, sym: NoSym}
)

func (v *Value) is(k kind) bool { return v != nil && v.kind == k }

// known reports whether a value can say anything about its members.
func (v *Value) known() bool { return v != nil && v.kind != nothing && v.kind != pending }

func (v *Value) arg(i int) *Value {
	if v == nil || i < 0 || i >= len(v.args) {
		return nil
	}
	return v.args[i]
}

func (v *Value) isGeneric() bool { return v != nil && v.generic }

// namedForeign reports whether a value is a library's, and of a type whose name is known.
func (v *Value) namedForeign() bool { return v.is(foreign) && v.name != "" }

// namelessForeign reports whether all that is known of a value is that a library made it.
func (v *Value) namelessForeign() bool { return v.is(foreign) && v.name == "" }

// ours reports whether a value is of a type that the repository declares.
func (v *Value) ours() bool { return v.is(instance) && !inLibrary(v.sym) }

// modelled reports whether a value is of a type in a library's model.
func (v *Value) modelled() bool { return v.is(instance) && inLibrary(v.sym) }

func (v *Value) fromLibrary() bool { return v.is(foreign) || v.modelled() }

// hasType reports whether a value is of some type, as opposed to a module, a function or a compound.
func (v *Value) hasType() bool { return v.is(instance) || v.is(foreign) }

// IsForeign reports whether a value comes from outside the repository.
func (v *Value) IsForeign() bool { return v.is(foreign) }

// Module is the module that a value is, if it is one.
func (v *Value) Module() (Module, bool) {
	if !v.is(module) {
		return Module{}, false
	}
	return Module{v.sym, v.name}, true
}

// Type is the definition of a value's type, if it has one.
func (v *Value) Type() (facts.Sym, bool) {
	if !v.is(instance) {
		return NoSym, false
	}
	return v.sym, true
}

// Alternatives lists what a value may be: the parts of a union, or just itself.
func (v *Value) Alternatives() []*Value {
	if v.is(union) {
		return v.args
	}
	return []*Value{v}
}

// SameType reports whether two values are known to be of one type, without regard to its arguments.
func (v *Value) SameType(other *Value) bool {
	return v != nil && other.is(v.kind) && v.key() == other.key()
}

// TypeID is equal for two values of the SameType, and serves as a key of a Grouping.
func (v *Value) TypeID() string {
	if v == nil {
		return ""
	}
	return fmt.Sprint(v.key())
}

// typeKey identifies a type: ours by its definition, and a foreign one by its name.
type typeKey struct {
	sym  facts.Sym
	name string
}

func (v *Value) key() typeKey { return typeKey{v.sym, v.name} }

// seal finishes a new value, which is generic if any part of it is.
func seal(v Value) *Value {
	v.generic = v.generic || v.self || v.inner.isGeneric() || slices.ContainsFunc(v.args, (*Value).isGeneric)
	return &v
}

func staticOf(v *Value) *Value {
	if v == nil || v.kind == foreign {
		return v
	}
	return seal(Value{kind: static, inner: v})
}

// Foreign is something from outside the repository, known by its last name.
func Foreign(name string, args ...*Value) *Value {
	return seal(Value{kind: foreign, sym: NoSym, name: name, args: args})
}

// widestUnion bounds a union, which would otherwise grow with every call that returns one. Its further parts are unknown.
const widestUnion = 64

// combine makes a union or an intersection. An unknown part stays in a union,
// since it could be anything, and drops out of an intersection.
func combine(k kind, parts []*Value) *Value {
	var flat []*Value
	add := func(part *Value) {
		dropped := part.is(nothing) || part == nil && k == all
		switch {
		case dropped, len(flat) > widestUnion, slices.ContainsFunc(flat, func(other *Value) bool { return equal(part, other, 0) }):
		case len(flat) < widestUnion:
			flat = append(flat, part)
		case k == union:
			flat = append(flat, nil)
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
		return seal(Value{kind: k, args: flat})
	case k == union && len(parts) > 0:
		return nothingValue
	}
	return nil
}

// deepestCompared bounds how far into their arguments types are compared. A comparison
// that starts at a greater depth than 0 looks at fewer levels.
const deepestCompared = 3

func equal(a, b *Value, depth int) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	if !a.SameType(b) || a.kind == callable {
		return false
	}
	if a.self != b.self || a.origin != b.origin || a.provenance != b.provenance {
		return false
	}
	return depth > deepestCompared || equal(a.inner, b.inner, depth+1) &&
		slices.EqualFunc(a.args, b.args, func(x, y *Value) bool { return equal(x, y, depth+1) })
}

func mapValues(values []*Value, f func(*Value) *Value) []*Value {
	if len(values) == 0 {
		return nil
	}
	mapped := make([]*Value, len(values))
	for i, v := range values {
		mapped[i] = f(v)
	}
	return mapped
}

// each applies f to every part of a union or intersection.
func (v *Value) each(f func(*Value) *Value) *Value { return combine(v.kind, mapValues(v.args, f)) }

func (v *Value) compound() bool { return v.is(union) || v.is(all) }

// mostCarried bounds what a foreign value remembers of its inputs.
const mostCarried = 4

// derived is something that a library made from the given values. It remembers those of
// the repository's types, since a wrapper or a mock passes their members on:
//
//	mock(mailer).send()    may be Mailer.send
func (b *Binder) derived(inputs []*Value) *Value {
	var carried []*Value
	var gather func(v *Value, depth int)
	gather = func(v *Value, depth int) {
		switch {
		case v == nil || depth > deepestCompared || len(carried) >= mostCarried || v.is(module):
		case v.ours():
			if !slices.ContainsFunc(carried, func(other *Value) bool { return other.sym == v.sym }) {
				carried = append(carried, v)
			}
		case v.is(callable):
			gather(b.call(v, arguments{}), depth+1)
			gather(b.firstInput(v), depth+1)
		case v.is(static):
			gather(v.inner, depth+1)
		case v.is(function):
			gather(v.inner, depth+1)
			gather(b.firstInput(v), depth+1)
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
		return someForeign
	}
	return Foreign("", carried...)
}
