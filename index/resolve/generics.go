package resolve

import (
	"slices"

	"greppy/index/facts"
)

// env binds type parameters to values. The receiver's type is bound under noSym.
type env struct {
	param facts.Sym
	value *value
	next  *env
}

func (e *env) get(param facts.Sym) (*value, bool) {
	for ; e != nil; e = e.next {
		if e.param == param {
			return e.value, true
		}
	}
	return nil, false
}

func (b *binder) isParam(v *value) bool {
	return v.is(instance) && v.generic && b.def(v.sym).Kind == facts.TypeParam
}

func (b *binder) boundOf(param facts.Sym) *value { return b.eval(param.File, b.def(param).Type) }

// fallback is what a parameter is when nothing decides it: its default, else its bound.
func (b *binder) fallback(param facts.Sym) *value {
	for _, v := range b.evalList(param.File, b.def(param).Supers) {
		if v != nil {
			return v
		}
	}
	return b.boundOf(param)
}

// typeParams lists a definition's type parameters.
func (b *binder) typeParams(sym facts.Sym) []facts.Sym {
	if sym.Def == facts.NoDef {
		return nil
	}
	return remember(b, &b.parameters, sym, func() (params []facts.Sym) {
		d, defs := b.def(sym), b.file(sym.File).Defs
		if d.Kind == facts.Variant {
			return b.typeParams(b.parent(sym))
		}
		for id := sym.Def + 1; int(id) < len(defs) && defs[id].Kind == facts.TypeParam && defs[id].Parent == sym.Def; id++ {
			params = append(params, facts.Sym{File: sym.File, Def: id})
		}
		if params == nil && d.Kind == facts.Class { // they are variables, named in its bases
			for _, v := range b.evalList(sym.File, d.Params) {
				if b.isParam(v) && !slices.Contains(params, v.sym) {
					params = append(params, v.sym)
				}
			}
		}
		return params
	})
}

// bindParams adds the type arguments of an instance to e. One that is left out takes its default.
func (b *binder) bindParams(v *value, e *env) *env {
	for i, param := range b.typeParams(v.sym) {
		if i < len(v.args) {
			e = &env{param, v.args[i], e}
		} else if fallback := b.evalList(param.File, b.def(param).Supers); fallback != nil {
			e = &env{param, b.subst(fallback[0], e), e}
		} else if inLibrary(param) {
			e = &env{param, nil, e}
		}
	}
	return e
}

// envOf is what the way a member was reached says of the type parameters in its type.
func (b *binder) envOf(h hit) (e *env) {
	if h.receiver != nil {
		e = &env{noSym, h.receiver, nil}
	}
	if h.owner == nil {
		return e
	}
	switch d, parent := b.def(h.sym), b.parent(h.sym); {
	case b.parentKind(h.sym) == facts.Impl:
		return b.unify(b.selfOf(parent), h.owner, e, 0)
	case d.Owner != "":
		if receiver := b.evalList(h.sym.File, d.Supers); receiver != nil {
			return b.unify(receiver[0], h.owner, e, 0)
		}
	case h.owner.is(instance) && (!h.viaType || len(h.owner.args) > 0):
		return b.bindParams(h.owner, e)
	}
	return e
}

// subst replaces the type parameters in v.
func (b *binder) subst(v *value, e *env) *value {
	if v == nil || !v.generic || e == nil {
		return v
	}
	if v.origin != nil {
		if base := b.subst(v.origin.base, e); base != v.origin.base {
			return b.indexed(base, v.origin.q)
		}
		return v
	}
	if v.self {
		if receiver, ok := e.get(noSym); ok {
			return receiver
		}
	}
	if b.isParam(v) {
		if bound, ok := e.get(v.sym); ok {
			return bound
		}
		return v
	}
	if !b.descend() {
		return nil
	}
	defer b.ascend()
	replace := func(part *value) *value { return b.subst(part, e) }
	if v.compound() {
		return v.each(replace)
	}
	changed := *v
	changed.generic, changed.args, changed.inner = false, mapValues(v.args, replace), replace(v.inner)
	switch {
	case v.is(static):
		return staticOf(changed.inner)
	case v.is(instance) && v.inner != nil && changed.inner != v.inner:
		return b.reproject(v, changed.inner)
	}
	return seal(changed)
}

// indexed is the type of a member of base. If base is itself a parameter, the member
// is looked up again once it is replaced.
func (b *binder) indexed(base *value, q query) *value {
	v := b.valueOf(b.member(base, q))
	if base == nil || !base.self && base.origin == nil && !b.isParam(base) {
		return v
	}
	deferred := value{kind: pending}
	if v != nil {
		deferred = *v
	}
	deferred.generic, deferred.origin = true, &origin{base, q}
	return &deferred
}

// reproject takes the associated type v from another base type.
func (b *binder) reproject(v, base *value) *value {
	if base == nil || b.projections >= mostProjections {
		return nil
	}
	b.projections++
	defer func() { b.projections-- }()
	f := b.member(base, query{from: v.sym.File, name: b.def(v.sym).Name, space: facts.Types})
	if len(f.hits) == 0 {
		return nil
	}
	return b.instantiate(b.valueOf(found{hits: f.hits[:1]}), nil)
}

// unify extends e with what matching pattern against actual says of type parameters.
func (b *binder) unify(pattern, actual *value, e *env, depth int) *env {
	if pattern == nil || !pattern.generic || pattern.origin != nil || !actual.known() || depth > 5 {
		return e
	}
	switch {
	case b.isParam(pattern):
		if _, bound := e.get(pattern.sym); bound || actual.sym == pattern.sym {
			return e
		}
		return b.unify(b.boundOf(pattern.sym), actual, &env{pattern.sym, actual, e}, depth+1)
	case pattern.compound():
		// The parts with structure go first: in `T | T[]`, an array is not the T.
		for _, bare := range [...]bool{false, true} {
			for _, part := range pattern.args {
				if b.isParam(part) == bare {
					e = b.unify(part, actual, e, depth+1)
				}
			}
		}
	case pattern.is(static):
		if actual.is(static) {
			return b.unify(pattern.inner, b.instantiate(actual, nil), e, depth+1)
		}
	case pattern.is(function):
		return b.unify(pattern.inner, b.call(actual, arguments{}), e, depth+1)
	case pattern.is(instance) && (actual.is(function) || actual.is(callable)):
		return b.unify(b.call(pattern, arguments{}), b.call(actual, arguments{}), e, depth+1)
	case pattern.is(instance) && actual.is(tuple):
		return b.unify(pattern.arg(0), combine(union, actual.args), e, depth+1)
	case actual.compound():
		for _, part := range actual.args {
			e = b.unify(pattern, part, e, depth+1)
		}
	default:
		seen := b.seenAs(actual, pattern)
		if seen == nil && actual.is(foreign) && pattern.is(instance) && inLibrary(pattern.sym) {
			seen = &value{args: []*value{b.derived(actual.args), b.derived(actual.args)}}
		}
		for i, arg := range pattern.args {
			e = b.unify(arg, seen.arg(i), e, depth+1)
		}
	}
	return e
}

// seenAs is v as a value of target's type, or nil if it is not known to be one.
func (b *binder) seenAs(v, target *value) *value {
	if v == nil || v.kind == target.kind && v.key() == target.key() {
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
	for _, super := range b.ancestry(b.rules(v.sym.File), v) {
		if super != nil && super.kind == target.kind && super.key() == target.key() {
			return b.subst(super, b.bindParams(v, nil))
		}
	}
	return nil
}
