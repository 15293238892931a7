package resolve

import (
	"slices"

	"greppy/index/facts"
)

// How well an argument suits a parameter, from worst to best.
type match uint8

const (
	mismatch  match = iota
	possible        // too little is known to say
	converted       // by boxing, or as one of a variable number
	widened         // to a supertype or a wider number
	identical
)

// choose narrows overloads to those that a call can mean, best first. sure is false
// if the arguments' types do not settle it.
func (b *binder) choose(hits []hit, args arguments) (chosen []hit, sure bool) {
	if len(hits) == 1 {
		return hits, true
	}
	nodes, r := b.argumentNodes(args), b.rules(hits[0].sym.File)
	if shared := b.chooser(hits, args); shared != nil {
		return shared.choose(b, hits, args)
	}
	fitting := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool {
		return !inLibrary(h.sym) && !accepts(b.callParams(h), len(nodes))
	})
	if len(fitting) == 0 {
		return hits, false
	}
	if len(fitting) == 1 || len(nodes) == 0 && !r.overloads {
		return fitting, len(fitting) == 1
	}
	return b.chooseByTypes(r, fitting, b.evalList(args.file, args.list))
}

// leftToLibrary reports whether a call fits none of the overloads that the
// repository declares, in a type that may inherit others from a library.
func (b *binder) leftToLibrary(r *rules, hits []hit, args arguments) bool {
	receiver := hits[0].receiver
	if !receiver.is(instance) || !slices.ContainsFunc(b.ancestry(r, receiver), fromLibrary) {
		return false
	}
	values := b.evalList(args.file, args.list)
	return !slices.ContainsFunc(hits, func(h hit) bool {
		if b.abroad(h.sym, args.file) {
			return b.takes(h, b.passed(args))
		}
		return inLibrary(h.sym) || accepts(b.callParams(h), len(values)) && b.candidate(r, h, values).worst != mismatch
	})
}

type candidate struct {
	hit     hit
	params  []*value
	matches []match
	worst   match
}

// closerThan reports whether c takes the arguments' very types wherever it differs
// from other, so that it wins whatever the unknown ones are.
func (c candidate) closerThan(other candidate) (closer bool) {
	for i, m := range c.matches {
		switch {
		case m == identical:
			closer = closer || other.matches[i] != identical
		case !equal(c.params[i], other.params[i], 4):
			return false
		}
	}
	return closer
}

func (b *binder) chooseByTypes(r *rules, hits []hit, args []*value) (chosen []hit, sure bool) {
	var candidates []candidate
	for _, h := range hits {
		c := b.candidate(r, h, args)
		overridden := r.overloads && slices.ContainsFunc(candidates, func(nearer candidate) bool {
			return inLibrary(h.sym) || b.parent(nearer.hit.sym) != b.parent(h.sym) && b.sameParams(nearer.hit.sym, h.sym)
		})
		if c.worst != mismatch && !overridden {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) == 0 {
		return hits, false
	}
	// A call that needs no conversion beats every one that does, and one that
	// surely applies beats all that are less specific.
	direct := slices.ContainsFunc(candidates, func(c candidate) bool { return c.worst >= widened })
	for i, c := range candidates {
		beaten := direct && c.worst == converted
		for j, other := range candidates {
			beaten = beaten || r.overloads && i != j && (other.closerThan(c) ||
				other.worst >= max(c.worst, converted) && b.asSpecific(r, other, c) && !b.asSpecific(r, c, other))
		}
		if !beaten {
			chosen = append(chosen, c.hit)
		}
	}
	if len(chosen) == 0 {
		return hits, false
	}
	return chosen, len(chosen) == 1
}

func (b *binder) candidate(r *rules, h hit, args []*value) candidate {
	s := b.signatureOf(h, nil)
	c := candidate{hit: h, worst: identical}
	if len(args) != len(s.params) {
		c.worst = converted
	}
	for i, arg := range args {
		p, _ := s.param(i, "")
		typ := b.subst(b.eval(s.file, p.A), s.env)
		m := b.assignable(r, arg, typ)
		if isRest(p) {
			if m = min(m, converted); len(args) == len(s.params) && b.typeName(arg) == "array" {
				typ = b.builtin(r, "array", typ)
				m = b.assignable(r, arg, typ)
			}
		}
		c.params, c.matches, c.worst = append(c.params, typ), append(c.matches, m), min(c.worst, m)
	}
	return c
}

func (b *binder) asSpecific(r *rules, c, than candidate) bool {
	for i, param := range c.params {
		if b.assignable(r, param, than.params[i]) < widened {
			return false
		}
	}
	return true
}

// sameParams reports whether one method has the parameters needed to override another.
func (b *binder) sameParams(x, y facts.Sym) bool {
	return slices.EqualFunc(b.declaredParams(x), b.declaredParams(y), func(p, q facts.Node) bool {
		return isRest(p) == isRest(q) && b.same(b.eval(x.File, p.A), b.eval(y.File, q.A), 0)
	})
}

// typeName is the name of a library's type, and "" for any other value.
func (b *binder) typeName(v *value) string {
	switch {
	case v.is(foreign):
		return v.name
	case v.is(instance) && inLibrary(v.sym):
		return b.def(v.sym).Name
	}
	return ""
}

var (
	primitives = [...]string{"boolean", "byte", "short", "char", "int", "long", "float", "double"}
	boxes      = [...]string{"Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"}
)

func (b *binder) primitive(r *rules, v *value) int {
	if !r.overloads {
		return -1
	}
	return slices.Index(primitives[:], b.typeName(v))
}

func (b *binder) assignable(r *rules, arg, param *value) match {
	arg, param = b.native(r, arg), b.native(r, param)
	from, to := b.primitive(r, arg), b.primitive(r, param)
	switch {
	case param == nil || param.compound() || r.jvm && param == foreignValue && b.mixed():
		return possible
	case b.isParam(param) && (arg == nil || arg.sym != param.sym):
		bound := b.boundOf(param.sym)
		if bound == nil || bound.generic && !bound.is(instance) || b.isParam(bound) {
			bound = b.builtin(r, "Object")
		}
		return min(b.assignable(r, arg, bound), widened)
	case b.typeName(param) == "Object" && from < 0:
		if b.typeName(arg) == "Object" {
			return identical
		}
		return widened
	case arg == nil || arg.compound() || arg.is(foreign) && arg.name == "":
		return possible
	case arg.is(nothing):
		if to >= 0 {
			return mismatch
		}
		return widened
	case from >= 0 || to >= 0:
		return b.assignableNumber(r, arg, param, from, to)
	case arg.is(function) || arg.is(callable):
		return b.assignableFunction(arg, param)
	case !arg.is(instance) && !arg.is(foreign) || !param.is(instance) && !param.is(foreign):
		return possible
	case arg.key() == param.key():
		if b.typeName(arg) == "array" {
			if m := b.assignable(r, arg.arg(0), param.arg(0)); m != converted {
				return m
			}
			return mismatch
		}
		return identical
	case b.seenAs(arg, param) != nil:
		return widened
	case r.dynamic || r.traits && (b.isParam(arg) || b.def(param.sym).Kind == facts.Trait):
		return possible
	case r.traits || param.is(instance) && (!inLibrary(param.sym) || b.def(param.sym).Kind == facts.Struct):
		// A library's type never extends ours, nor one that is final.
		if slices.Contains(b.ancestry(r, arg), nil) {
			return possible
		}
		return mismatch
	case slices.ContainsFunc(b.ancestry(r, arg), func(super *value) bool { return super == nil || super.is(foreign) }):
		return possible
	case param.is(foreign) && inLibrary(arg.sym) && b.def(arg.sym).Kind != facts.Struct:
		return possible
	}
	return mismatch
}

func (b *binder) assignableNumber(r *rules, arg, param *value, from, to int) match {
	const char = 3
	switch {
	case from == to:
		return identical
	case to < 0:
		return min(b.assignable(r, b.builtin(r, boxes[from]), param), converted)
	case from < 0:
		if unboxed := slices.Index(boxes[:], b.typeName(arg)); unboxed >= 0 {
			return min(b.assignableNumber(r, arg, param, unboxed, to), converted)
		}
	case from > 0 && from < to && to != char:
		return widened
	}
	return mismatch
}

func (b *binder) assignableFunction(arg, param *value) match {
	if param.is(foreign) {
		return possible
	}
	s, shape, ok := b.target(param, arguments{})
	switch {
	case shape != nil:
		return widened
	case !ok || param.is(static):
		return mismatch
	case arg.is(function) && arg.args != nil && len(arg.args) != len(s.params) && !inLibrary(s.hit.sym) && b.rules(s.file).shared() == nil:
		return mismatch
	}
	return widened
}

// wider is the type of an arithmetic expression.
func (b *binder) wider(r *rules, x, y *value) *value {
	const integer = 4
	widest := integer
	for _, v := range [...]*value{x, y} {
		name := b.typeName(v)
		if name == "String" || name == "boolean" {
			return v
		}
		widest = max(widest, slices.Index(primitives[:], name), slices.Index(boxes[:], name))
	}
	if b.typeName(x) == "" || b.typeName(y) == "" {
		return nil
	}
	return b.builtin(r, primitives[widest])
}

// fit chooses the overload that a method reference means.
func (b *binder) fit(file facts.FileID, n facts.Node) found {
	f := b.lookup(file, n.A, facts.Any)
	if len(f.hits) < 2 {
		return f
	}
	hits, r := f.hits, b.rules(file)
	var args []*value
	if s, _, ok := b.target(b.eval(file, n.B), arguments{}); ok {
		for _, p := range s.params {
			args = append(args, b.subst(b.eval(s.file, p.A), s.env))
		}
		unbound := func(h hit) bool { return h.viaType && !b.def(h.sym).Is(facts.Static) }
		hits = slices.DeleteFunc(slices.Clone(hits), func(h hit) bool {
			if unbound(h) {
				return !accepts(b.callParams(h), len(args)-1)
			}
			return !accepts(b.callParams(h), len(args))
		})
		if len(hits) == 0 {
			hits = f.hits
		} else if unbound(hits[0]) {
			args = args[1:]
		}
	}
	chosen, sure := b.chooseByTypes(r, hits, args)
	f.hits, f.ambiguous = chosen, !sure
	return f
}
