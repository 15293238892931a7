package resolve

import (
	"slices"

	"greppy/index/facts"
)

// A function may run the block that it is given with another receiver, whose members are
// then in scope:
//
//	fun html(body: Page.() -> Unit)
//	html { title("Home") }          title is Page.title

// atBlock looks in a block, and then on the receiver that it is run with.
func (b *Binder) atBlock(scope facts.Sym, w *walk) Found {
	if f := b.InScope(scope, w.Query, bindsLocally); f.Decided() {
		return f
	}
	// Constants and types are found where the block is written, whatever its receiver.
	lexical := w.Space == facts.Types || w.rules.OuterScopes == ConstantsOnly && !w.confined
	if lexical || w.confined && w.left {
		return Found{}
	}
	receiver, ok := b.blockReceiver(scope)
	if !ok {
		return Found{}
	}
	w.left = w.left || w.confined
	f := b.onReceiver(receiver, w.Query)
	if !f.Ok() {
		w.receivers = append(w.receivers, receiver)
	}
	return f
}

// blockReceiver is the receiver that a block is run with, if it has one of its own. The
// Type of the block's Scope is the receiver itself if the Scope has the flag Receiver, and
// otherwise the call that the block is passed to.
func (b *Binder) blockReceiver(block facts.Sym) (receiver *Value, ok bool) {
	d, file := b.Def(block), block.File
	if d.Is(facts.Receiver) {
		return b.Eval(file, d.Type), true
	}
	call := b.File(file).Node(d.Type)
	if call.Op != facts.OpCall {
		return nil, false
	}
	args := arguments{file, call.B}
	f := b.bindCall(call.A, args)
	callees := f.hits
	switch {
	case len(callees) > 0 && !b.isCallable(callees[0]):
		callees = b.constructors(b.instantiate(b.ValueOf(f), nil))
	case len(callees) == 0 && f.Open:
		return nil, b.anyNamesakeGivesReceiver(b.File(file).Node(call.A).Name, args)
	}
	for i, h := range callees {
		given, gives := b.receiverGivenBy(h, args)
		ok = ok || gives
		if i == 0 {
			receiver = given
		} else if !equal(receiver, given, 0) {
			receiver = nil
		}
	}
	return receiver, ok
}

func (b *Binder) anyNamesakeGivesReceiver(name string, args arguments) bool {
	for sym := range b.Namesakes(args.file, name) {
		if _, gives := b.receiverGivenBy(hit{sym: sym}, arguments{}); gives && b.takes(hit{sym: sym}, b.passed(args)) {
			return true
		}
	}
	return false
}

// receiverGivenBy is the receiver that a function gives to the block that it takes.
func (b *Binder) receiverGivenBy(h hit, args arguments) (receiver *Value, gives bool) {
	if !b.isCallable(h) {
		return nil, false
	}
	f, params := b.File(h.sym.File), b.declaredParams(h.sym)
	at := slices.IndexFunc(params, func(p facts.Node) bool { return f.Node(p.A).Op == facts.OpParam })
	if at < 0 {
		return nil, false
	}
	for i, p := range params {
		if i != at && b.Eval(h.sym.File, p.A).is(function) {
			return nil, true // the block may be the other one
		}
	}
	s := b.signatureOf(h, nil)
	receiver = b.subst(b.Eval(s.file, f.Node(params[at].A).B), b.infer(&s, args))
	if b.isParam(receiver) {
		return nil, true
	}
	return receiver, true
}

// mayBeShadowed reports whether the receiver of a block that the walk has left could have
// a member that hides what was found further out. A library's members are unknown, and are
// taken to clash only with the names of other members.
func (b *Binder) mayBeShadowed(outer Found, w *walk) bool {
	if len(w.receivers) == 0 || len(outer.hits) == 0 || b.Def(outer.hits[0].sym).Kind.IsType() {
		return false
	}
	var types []*Value
	for _, receiver := range w.receivers {
		receiver = b.oneDeclaration(receiver)
		if receiver.is(instance) || receiver.namedForeign() {
			types = slices.AppendSeq(types, b.ancestry(w.rules, receiver).all)
		} else {
			types = append(types, nil)
		}
	}
	someUnknown := slices.Contains(types, nil)
	if h := outer.hits[0]; h.receiver != nil && !h.viaType {
		return someUnknown || slices.ContainsFunc(types, (*Value).fromLibrary)
	}
	return someUnknown && !every(w.rules.Modules.Undeclared(b, w.Query).maybe, func(h hit) bool { return has(outer.hits, h.sym) })
}
