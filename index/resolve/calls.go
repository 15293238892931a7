package resolve

import (
	"slices"

	"greppy/index/facts"
)

// signature is one way to call something. Its types are as declared; env applies to them.
type signature struct {
	hit    hit
	file   facts.FileID
	params []facts.Node
	// taken has the parameter of each argument of the call, once that has been worked out.
	taken  []facts.Node
	result *Value
	env    *env
}

func (b *Binder) signatureOf(h hit, explicit []*Value) signature {
	d := b.Def(h.sym)
	s := signature{hit: h, file: h.sym.File, params: b.callParams(h), result: b.Eval(h.sym.File, d.Type)}
	if d.Kind == facts.Variant && d.Type == 0 {
		s.result = b.unapplied(b.Parent(h.sym))
	}
	s.env = b.envOf(h)
	for i, param := range b.typeParams(h.sym) {
		if i < len(explicit) && explicit[i] != nil {
			s.env = &env{param, explicit[i], s.env}
		}
	}
	return s
}

// takenBy lists the parameter of each argument.
func (b *Binder) takenBy(s *signature, args arguments) []facts.Node {
	if s.taken == nil {
		s.taken, _ = b.assign(s.file, s.params, b.passed(args))
	}
	return s.taken
}

// unapplied is a value of a type whose arguments are still its parameters.
func (b *Binder) unapplied(typ facts.Sym) *Value { return b.instanceOf(typ, b.selfOf(typ).args...) }

// chosen is the signature of the overload that a call means. If several are left, that is
// the best of them where they can be ranked, and otherwise what all of them agree on.
func (b *Binder) chosen(hits []hit, explicit []*Value, args arguments) signature {
	ranked := b.choosingRules(hits, args).InfersTypes
	hits, _ = b.choose(hits, args)
	s := b.signatureOf(hits[0], explicit)
	if ranked {
		return s
	}
	for _, h := range hits[1:] {
		other := b.signatureOf(h, explicit)
		s.result = b.common(s.result, other.result)
		for i, p := range b.takenBy(&other, args) {
			if own := &b.takenBy(&s, args)[i]; !equal(b.Eval(s.file, own.A), b.Eval(other.file, p.A), 0) {
				own.A = 0
			}
		}
	}
	return s
}

// common is what two results agree on.
func (b *Binder) common(x, y *Value) *Value {
	switch {
	case equal(x, y, 0):
		return x
	case x.is(instance) && x.SameType(y):
		return b.instanceOf(x.sym, make([]*Value, len(x.args))...)
	}
	return nil
}

// target reduces anything callable to one signature, and then ok is true, or else to
// shape, a function of which only the type is known. It gives neither for anything else.
func (b *Binder) target(f *Value, args arguments) (s signature, shape *Value, ok bool) {
	if hits := b.applied(f); hits != nil {
		return b.chosen(hits, nil, args), nil, true
	}
	switch {
	case f.is(callable):
		return b.chosen(f.hits, f.args, args), nil, true
	case f.is(static):
		if v := b.instantiate(f, nil); v.is(instance) {
			return b.construction(v, args), nil, true
		}
	case f.is(function):
		return s, f, false
	case f.is(instance):
		if inner := b.asFunction(f); inner != nil && b.descend() {
			defer b.ascend()
			return b.target(inner, args)
		}
	case f.compound():
		for _, part := range f.args {
			s, shape, ok = b.target(part, args)
			if ok || shape != nil {
				break
			}
		}
	}
	return s, shape, ok
}

// asFunction is what calling a value of a named type calls.
func (b *Binder) asFunction(v *Value) *Value {
	r := b.rules(v.sym.File)
	for _, name := range [...]string{facts.CallMember, r.Words.Call} {
		if name == "" {
			continue
		}
		if f := b.inType(r, v, Query{From: v.sym.File, Name: name}); len(f.hits) > 0 {
			return b.ValueOf(Found{hits: f.hits})
		}
	}
	for super := range b.ancestry(r, v).all {
		if super.is(function) {
			return b.subst(super, b.bindParams(v, nil))
		}
		if !r.overloadsByType() || !super.is(instance) || b.Def(super.sym).Kind != facts.Interface {
			continue
		}
		// A lambda stands for an interface's one abstract method.
		for _, sym := range b.childrenOfKind(super.sym, facts.Method) {
			if b.Def(sym).Is(facts.Abstract) {
				return &Value{kind: callable, hits: []hit{{sym: sym, receiver: v, owner: b.seenAs(v, super)}}}
			}
		}
	}
	if r.Subtyping == Traits {
		return b.deref(v.sym.File, v)
	}
	return nil
}

// infer binds the type parameters that a call's arguments decide.
func (b *Binder) infer(s *signature, args arguments) *env {
	e, taken := s.env, b.takenBy(s, args)
	for i, id := range b.argumentNodes(args) {
		if pattern := b.Eval(s.file, taken[i].A); pattern.isGeneric() {
			actual := b.Eval(args.file, id)
			if b.isClassForShape(actual, pattern) {
				e = b.unifyShape(pattern, actual, e)
			}
			e = b.unify(pattern, actual, e, 0)
		}
	}
	return e
}

// call is the result of calling f.
func (b *Binder) call(f *Value, args arguments) *Value {
	switch {
	case f.is(foreign):
		// Without inheritance, only a generic function gives back something that has our members, and the standard ones are modelled.
		if args.list == 0 || b.rules(args.file).Subtyping == Embedding && f.provenance == standardThing {
			return b.derived(f.args).resultOf(f)
		}
		return b.derived(append(b.evalList(args.file, args.list), f.args...)).resultOf(f)
	case f.is(union):
		if f = b.callableParts(f); !f.is(union) {
			return b.call(f, args)
		}
		return f.each(func(part *Value) *Value { return b.call(part, args) })
	case f.is(callable) && b.Def(f.hits[0].sym).Kind == facts.Macro:
		if !b.Def(f.hits[0].sym).Is(facts.Alias) || args.list == 0 {
			return nil
		}
		return b.operate(args.file, b.evalList(args.file, args.list)[0], facts.OpUnwrap) // one like `try!(x)`
	}
	s, shape, ok := b.target(f, args)
	switch {
	case shape != nil:
		return shape.inner
	case !ok && f.is(static):
		return b.instantiate(f, nil)
	case !ok && f.modelled():
		return b.derived(f.args)
	case !s.result.isGeneric():
		return s.result
	case s.result.self && args.list != 0 && b.copiesArgument(s.hit):
		return b.evalList(args.file, args.list)[0]
	}
	return b.subst(s.result, b.withUndecided(&s, b.infer(&s, args)))
}

func (b *Binder) copiesArgument(h hit) bool {
	return h.viaType && inLibrary(h.sym) && b.Def(h.sym).Name == b.rules(h.sym.File).Words.Copy
}

// withUndecided binds the type parameters that only the caller's context could decide.
// Their bound is all that is sure, and under traits the bound's methods are not the ones that run.
func (b *Binder) withUndecided(s *signature, e *env) *env {
	params := b.typeParams(s.hit.sym)
	if s.hit.viaType && s.hit.owner.is(instance) && len(s.hit.owner.args) == 0 {
		params = append(slices.Clip(params), b.typeParams(s.hit.owner.sym)...)
	}
	for _, param := range params {
		if _, bound := e.get(param); bound {
			continue
		}
		var fallback *Value
		if b.rules(s.file).Subtyping != Traits {
			fallback = b.subst(b.fallback(param), e)
		}
		e = &env{param, fallback, e}
	}
	return e
}

// expected is the type that a call wants of argument i. wanted is the type that the call's
// own place wants of its result, or nil. This is how x gets a type in `users.map(x => x.name)`.
func (b *Binder) expected(f *Value, args arguments, i int, wanted *Value) *Value {
	if f.is(foreign) {
		if !b.rules(args.file).InfersTypes {
			return nil
		}
		if made := b.derived(append(b.evalList(args.file, args.list), f.args...)); made != someForeign {
			return made.outOf(f)
		}
		return f.outOf(f)
	}
	s, shape, ok := b.target(f, args)
	if !ok {
		return shape.arg(i)
	}
	p, _ := paramAt(s.params, i) // for a call that lists only the arguments before i
	if taken := b.takenBy(&s, args); i < len(taken) {
		p = taken[i]
	}
	if p.A == 0 {
		return nil
	}
	typ, e := b.Eval(s.file, p.A), b.unify(s.result, wanted, b.infer(&s, args), 0)
	for _, param := range b.typeParams(s.hit.sym) {
		if _, bound := e.get(param); !bound && b.Def(param).Supers != 0 {
			e = &env{param, b.subst(b.fallback(param), e), e}
		}
	}
	if b.isParam(typ) {
		if _, bound := e.get(typ.sym); !bound {
			typ = b.boundOf(typ.sym)
		}
	}
	return b.subst(typ, e)
}

// input is the type of parameter i of the function type f.
func (b *Binder) input(r *Rules, f *Value, i int) *Value {
	switch {
	case r.Subtyping == Embedding && (f.is(foreign) || f.is(static)):
		return nil
	case f.is(foreign):
		return b.derived(f.args).outOf(f)
	case !r.InfersTypes && !f.is(function):
		return nil
	}
	s, shape, ok := b.target(f, arguments{})
	if p, known := paramAt(s.params, i); ok && known {
		return b.subst(b.Eval(s.file, p.A), s.env)
	}
	return shape.arg(i)
}
