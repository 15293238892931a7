package resolve

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// Under traits, a type has its methods and supertypes from Impl blocks, anywhere:
//
//	impl Queue { fn len(&self) }
//	impl Display for Queue { fn fmt(&self) }

// impls lists the Impl blocks that extend a type, in the language of the file from.
func (b *Binder) impls(from facts.FileID, typ *Value) []facts.Sym {
	return remember(b, &b.implsOf, typ.key(), func() (impls []facts.Sym) {
		name := typ.name
		if typ.is(instance) {
			name = b.Def(typ.sym).Name
		}
		isIt := func(target *Value) bool { return target.SameType(typ) || target.is(tuple) && typ.name == library.Tuple }
		for sym, d := range b.NamesakesIn(b.implFiles(from, typ, name), from, name) {
			if d.Kind == facts.Impl && slices.ContainsFunc(b.selfOf(sym).Alternatives(), isIt) {
				impls = append(impls, sym)
			}
		}
		return impls
	})
}

func (b *Binder) inImpls(from facts.FileID, owner *Value, name string) (members []facts.Sym) {
	if b.isParam(owner) || name == "" || library.IsOperation(name) {
		return nil
	}
	for _, impl := range b.impls(from, owner) {
		members = append(members, b.Children(impl, name)...)
	}
	return members
}

// implementedTraits is a type's traits, in terms of its own parameters.
func (b *Binder) implementedTraits(r *Rules, v *Value) (traits []*Value) {
	if d := b.Def(v.sym); v.is(instance) && (d.Kind == facts.Trait || d.Kind == facts.Type) {
		return nil
	}
	own := v
	if v.is(instance) {
		own = b.unapplied(v.sym)
	}
	for _, impl := range b.impls(modelID(r.Library), v) {
		for _, trait := range b.evalList(impl.File, b.Def(impl).Supers) {
			if !trait.is(instance) {
				continue
			}
			// The model gives an iterator its element as a type argument.
			if element := b.Children(impl, r.Words.Element[0]); inLibrary(trait.sym) && element != nil {
				trait = b.instanceOf(trait.sym, b.Eval(impl.File, b.Def(element[0]).Type))
			}
			traits = append(traits, b.subst(trait, b.unify(b.selfOf(impl), own, nil, 0)))
		}
	}
	return traits
}

// narrowImpls chooses among the members of one name that several Impl blocks give to a type.
func (b *Binder) narrowImpls(f Found) Found {
	f.hits = preferred(f.hits, func(h hit) bool {
		return b.ParentKind(h.sym) != facts.Impl || b.mayBeSame(b.selfOf(b.Parent(h.sym)), h.owner, 0)
	})
	f = b.preferring(f, func(d *facts.Def) bool { return d.Trait == "" }) // inherent before a trait's
	first := b.Parent(f.hits[0].sym)
	f.Ambiguous = !every(f.hits, func(h hit) bool {
		other := b.Parent(h.sym)
		return b.Def(first).Trait == b.Def(other).Trait && equal(b.selfOf(first), b.selfOf(other), deepestCompared-1)
	})
	return f
}

// derefTarget is the member that says what a smart pointer points at.
func (b *Binder) derefTarget(from facts.FileID, v *Value) (facts.Sym, bool) {
	for _, name := range [...]string{library.Deref, b.rules(from).Words.Deref} {
		if syms := b.own(from, v, name); len(syms) > 0 {
			return syms[0], true
		}
	}
	return NoSym, false
}

// deref is what a smart pointer points at.
func (b *Binder) deref(from facts.FileID, v *Value) *Value {
	v = b.modelWith(b.rules(from), v, library.Deref)
	sym, ok := b.derefTarget(from, v)
	if !ok {
		return nil
	}
	return b.subst(b.Eval(sym.File, b.Def(sym).Type), b.envOf(hit{sym: sym, receiver: v, owner: v}))
}

// throughTraits finds a member by dereferencing, or in a trait that every type has.
func (b *Binder) throughTraits(receiver *Value, q Query) (f Found) {
	if receiver.is(instance) && q.Space != facts.Values { // a path such as `Box::leak` does not dereference
		if _, isPointer := b.derefTarget(q.From, receiver); isPointer {
			pointed := b.Member(b.deref(q.From, receiver), q)
			if !pointed.Ok() {
				pointed.Value = nothingValue // the search ends here all the same
			}
			if len(pointed.hits) > 0 || inLibrary(receiver.sym) {
				return pointed
			}
		}
	}
	if q.Space == facts.Fields {
		return f
	}
	for _, h := range b.traitsInReach(q) {
		if impl, ok := b.blanketImpl(b.Parent(h.sym)); ok {
			if own := b.Children(impl, q.Name); own != nil {
				h.sym = own[0]
			}
			f.hits = append(f.hits, hit{sym: h.sym, receiver: receiver, owner: receiver})
		}
	}
	f.Ambiguous = len(f.hits) > 1
	return f
}

// pastPointer corrects a method that was found on a library's smart pointer, where the call means that of what it points at.
func (b *Binder) pastPointer(receiver *Value, q Query, f Found) Found {
	if q.Space != facts.Methods || len(f.hits) == 0 || b.rules(q.From).Subtyping != Traits {
		return f
	}
	if receiver.is(instance) && b.isInstalled(receiver.sym) {
		return b.pastInstalledPointer(receiver, q, f)
	}
	if !receiver.modelled() {
		return f
	}
	if _, isPointer := b.derefTarget(q.From, receiver); !isPointer {
		return f
	}
	if b.takesSelfAs(f.hits[0].sym, receiver) {
		return b.Member(b.deref(q.From, receiver), q)
	}
	return b.pastUnseenTrait(receiver, q, f)
}

// takesSelfAs reports whether a method's self is spelled as the pointer. The pointer's own method would then need two.
//
//	impl<P> Write for Pin<P> { fn poll(self: Pin<&mut Self>) }
//	Pin::new(&mut file).poll()    is the file's
func (b *Binder) takesSelfAs(method facts.Sym, pointer *Value) bool {
	params := b.declaredParams(method)
	if inLibrary(method) || b.ParentKind(method) != facts.Impl || len(params) == 0 {
		return false
	}
	self := b.Eval(method.File, params[0].A)
	return self.SameType(pointer) && self.arg(0).SameType(pointer)
}

// pastUnseenTrait looks through a smart pointer whose own method is of a trait that is not in scope.
//
//	impl task::Schedule for Arc<Shared> { fn schedule(&self) }
//	impl Shared { fn schedule(&self) }
//	shared.schedule()    the second, unless the file imports Schedule
func (b *Binder) pastUnseenTrait(receiver *Value, q Query, f Found) Found {
	trait := b.traitOf(f.hits[0].sym)
	if !trait.ours() {
		return f
	}
	name := b.Def(trait.sym).Name
	pointed := b.Member(b.deref(q.From, receiver), q)
	if len(pointed.hits) == 0 || b.Def(pointed.hits[0].sym).Trait != "" || has(b.name(Top(q.From), Query{From: q.From, Name: name, Space: facts.Types}).hits, trait.sym) {
		return f
	}
	// An inner scope may import it, and it is in scope in its own Impl blocks.
	if b.namesTrait(q.From, trait.sym) {
		pointed = pointed.merge(f)
		pointed.Ambiguous = true
	}
	return pointed
}

// blanketImpl finds a block beside a trait that gives it to any type, as `impl<T: Read> ReadExt for T`
// does. `impl<T: Trait> Trait for &T` only forwards, and gives the trait to no new type.
func (b *Binder) blanketImpl(trait facts.Sym) (facts.Sym, bool) {
	for id := range b.File(trait.File).Defs {
		impl := facts.Sym{File: trait.File, Def: facts.DefID(id)}
		d := b.Def(impl)
		if d.Kind != facts.Impl || d.Supers == 0 || !b.isParam(b.selfOf(impl)) {
			continue
		}
		implemented := b.evalList(impl.File, d.Supers)[0]
		if implemented.is(instance) && implemented.sym == trait && b.seenAs(b.selfOf(impl), implemented) == nil {
			return impl, true
		}
	}
	return NoSym, false
}

// traitsInReach lists the members with q's name of the traits that q's file names.
func (b *Binder) traitsInReach(q Query) []hit {
	if q.From < 0 {
		return nil
	}
	return slices.Clip(remember(b, &b.traitMembers, nameKey{Top(q.From), q.Name, q.Space}, func() (hits []hit) {
		for sym, d := range b.NamesakesBy(&inTraits, q.From, q.Name, "") {
			if b.ParentKind(sym) == facts.Trait && admits(q.Space, d) && b.namesTrait(q.From, b.Parent(sym)) {
				hits = append(hits, hit{sym: sym})
			}
		}
		return hits
	}))
}

// inTraits has the members of traits under the empty key.
var inTraits = Grouping{Keys: func(b *Binder, sym facts.Sym, _ *facts.Def) []string {
	if b.ParentKind(sym) != facts.Trait {
		return nil
	}
	return []string{""}
}}

func (b *Binder) namesTrait(file facts.FileID, trait facts.Sym) bool {
	if trait.File == file {
		return true
	}
	name := b.Def(trait).Name
	for range b.File(file).RefsNamed(name) {
		return true
	}
	return len(b.name(Top(file), Query{From: file, Name: name, Space: facts.Types}).hits) > 0
}

// viaTrait finds what `Trait::method(x)` runs: the method of x's type, if that is
// known to implement the trait.
func (b *Binder) viaTrait(callee facts.NodeID, args arguments) []hit {
	n := b.File(args.file).Node(callee)
	if n.Op != facts.OpMember || args.list == 0 {
		return nil
	}
	trait := b.instantiate(b.Eval(args.file, n.A), nil)
	mayBeTrait := trait.fromLibrary() || trait.is(instance) && b.Def(trait.sym).Kind == facts.Trait
	if !mayBeTrait || trait.self {
		return nil
	}
	receiver := b.evalList(args.file, args.list)[0]
	if receiver.is(static) { // a unit struct, which is its own value
		receiver = receiver.inner
	}
	if !receiver.hasType() {
		return nil
	}
	for _, sym := range b.own(args.file, receiver, n.Name) {
		if implemented := b.traitOf(sym); b.Def(sym).Is(facts.Receiver) && implemented != nil && implemented.key() == trait.key() {
			return []hit{{sym: sym, receiver: receiver, owner: receiver}}
		}
	}
	return nil
}

// traitOf is the trait that a member of an Impl block implements, or nil.
func (b *Binder) traitOf(member facts.Sym) *Value {
	if b.ParentKind(member) != facts.Impl {
		return nil
	}
	for _, trait := range b.evalList(member.File, b.Def(b.Parent(member)).Supers) {
		return trait
	}
	return nil
}

// addedByTraits lists the methods that the repository's traits could add to a
// library's type. If even its name is unknown, that includes their implementations.
func (b *Binder) addedByTraits(receiver *Value, q Query) []hit {
	if q.Space == facts.Fields || q.Space == facts.Types {
		return nil
	}
	declared := b.traitsInReach(q)
	if len(declared) == 0 || !receiver.namelessForeign() {
		return declared
	}
	hits := declared
	for sym := range b.Namesakes(q.From, q.Name) {
		trait := b.traitOf(sym)
		inReach := trait != nil && slices.ContainsFunc(declared, func(h hit) bool { return b.Parent(h.sym) == trait.sym })
		if inReach && (b.OwnerOf(sym).fromLibrary() || b.OwnerOf(sym).is(tuple)) {
			hits = append(hits, hit{sym: sym})
		}
	}
	return hits
}

// alongPath is memberOf for what a library's path names. A type that is written out shows all that can come
// out of it. The type arguments of a function's result may be inferred from what is done with it later.
//
//	fn f(path: syn::Path) { path.segments.len() }          the library's
//	let (tx, rx) = flume::unbounded(); rx.recv()?.run()    may be ours
func (v *Value) alongPath(source *Value, q Query) *Value {
	switch {
	case !mayBeQualified(q):
		return v
	case q.Space != facts.Types && namedLikeType(source.name):
		return v.from(libraryType)
	}
	return v.from(libraryModule)
}
