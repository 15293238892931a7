package resolve

import (
	"slices"

	"greppy/index/facts"
)

// blockReceiver is the receiver that a Kotlin lambda or a Ruby block is run with, if
// it has one of its own. The Scope that stands for the block has the flag Receiver
// and that value, or else the call that it is passed to.
func (b *binder) blockReceiver(block facts.Sym) (receiver *value, has bool) {
	d, file := b.def(block), block.File
	if d.Is(facts.Receiver) {
		return b.eval(file, d.Type), true
	}
	call := b.file(file).Node(d.Type)
	if call.Op != facts.OpCall {
		return nil, false
	}
	args := arguments{file, call.B}
	f := b.bindCall(file, call.A, args)
	hits := f.hits
	if len(hits) > 0 && !b.def(hits[0].sym).Kind.Callable() {
		hits = b.constructors(b.instantiate(b.valueOf(f), nil))
	} else if name := b.file(file).Node(call.A).Name; hits == nil && f.open {
		// Any namesake may be what is called, so one that has a receiver leaves it unknown.
		b.namesakes(b.defining(name), b.rules(file), name, func(sym facts.Sym, _ *facts.Def) {
			_, lends := b.lentBy(hit{sym: sym}, arguments{})
			has = has || lends && b.takes(hit{sym: sym}, b.passed(args))
		})
	}
	for i, h := range hits {
		lent, lends := b.lentBy(h, args)
		if has = has || lends; i == 0 {
			receiver = lent
		} else if !equal(receiver, lent, 0) {
			receiver = nil
		}
	}
	return receiver, has
}

// lentBy is the receiver that a function gives to the block that it takes.
func (b *binder) lentBy(h hit, args arguments) (receiver *value, lends bool) {
	if !b.def(h.sym).Kind.Callable() {
		return nil, false
	}
	f, params := b.file(h.sym.File), b.declaredParams(h.sym)
	at := slices.IndexFunc(params, func(p facts.Node) bool { return f.Node(p.A).Op == facts.OpParam })
	if at < 0 {
		return nil, false
	}
	for i, p := range params {
		if i != at && b.eval(h.sym.File, p.A).is(function) {
			return nil, true // the block may be the other one
		}
	}
	s := b.signatureOf(h, nil)
	if receiver = b.subst(b.eval(s.file, f.Node(params[at].A).B), b.infer(&s, args)); b.isParam(receiver) {
		return nil, true
	}
	return receiver, true
}

// mayShadow reports whether a block's receiver could have a member that hides what
// was found further out. A library's members are unknown, and are taken to clash
// only with the names of other members.
func (n namespaces) mayShadow(b *binder, receiver *value, outer found, q query) bool {
	if len(outer.hits) == 0 || b.def(outer.hits[0].sym).Kind.IsType() {
		return false
	}
	receiver = b.declaration(receiver)
	line := []*value{nil}
	if receiver.is(instance) || receiver.is(foreign) && receiver.name != "" {
		line = b.ancestry(b.rules(q.from), receiver)
	}
	if h := outer.hits[0]; h.receiver != nil && !h.viaType {
		return slices.ContainsFunc(line, func(v *value) bool { return v == nil || fromLibrary(v) })
	}
	return slices.Contains(line, nil) && slices.ContainsFunc(n.unbound(b, q).maybe, func(h hit) bool {
		return !slices.ContainsFunc(outer.hits, func(own hit) bool { return own.sym == h.sym })
	})
}
