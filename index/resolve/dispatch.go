package resolve

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// OwnerOf is a value of the type that a member belongs to.
func (b *Binder) OwnerOf(member facts.Sym) *Value {
	if d := b.Def(member); d.Owner != "" {
		if receiver := b.evalList(member.File, d.Supers); receiver != nil {
			return receiver[0]
		}
		return nil
	}
	if !holdsMembers(b.ParentKind(member)) && b.Def(member).Kind != facts.Method {
		return nil
	}
	return b.selfOf(b.Parent(member))
}

// virtual reports whether a member takes part in overriding, on either side.
func (b *Binder) virtual(sym facts.Sym) bool {
	r, d := b.rules(sym.File), b.Def(sym)
	if inLibrary(sym) || d.Is(facts.Private) {
		return false
	}
	if d.Is(facts.Static) && r.overloadsByType() && !r.StaticsOverride {
		return false
	}
	switch d.Kind {
	case facts.Method:
		return true
	case facts.Field:
		if r.Typing == Dynamic { // `self.size = 1` assigns what a base may declare, and overrides nothing
			return r.FieldsOverride && !d.Is(facts.Inline)
		}
		return r.Typing == PropertyBags || r.FieldsOverride && d.Is(facts.Exported)
	case facts.Type, facts.Const:
		return r.Subtyping == Traits
	}
	return false
}

// overridable reports whether a call of sym can run another method. Under embedding only an interface's can, and
// under traits only a trait's.
func (b *Binder) overridable(sym facts.Sym) bool {
	switch b.rules(sym.File).Subtyping {
	case Embedding:
		return b.virtual(sym) && b.Def(sym).Owner == ""
	case Traits:
		return b.virtual(sym) && b.ParentKind(sym) != facts.Impl
	}
	return b.virtual(sym)
}

// routeOf says how a use of the member h can end up in an override, if it can.
func (b *Binder) routeOf(h hit) (routeKey, bool) {
	key, seen, r := routeKey{h.sym, NoSym}, h.receiver, b.rules(h.sym.File)
	if seen == nil || seen.fixed || !b.overridable(h.sym) {
		return key, false
	}
	concrete := seen.is(instance) && !b.isParam(seen) && seen.inner == nil
	switch {
	case !concrete || seen.sym == b.Parent(h.sym):
		return key, true
	case r.Subtyping == Embedding && !b.structural(seen.sym), r.Subtyping == Traits && b.Def(seen.sym).Kind == facts.Trait:
		return key, true
	}
	// The receiver's own type may rule it out: a sibling class never runs this override.
	return routeKey{h.sym, seen.sym}, !h.viaType || h.viaSubtype
}

// dispatches reports whether a use of the member h can end up in method.
func (b *Binder) dispatches(h hit, method facts.Sym) bool {
	key, ok := b.routeOf(h)
	if !ok || !b.leadsTo(key, method) {
		return false
	}
	r := b.rules(method.File)
	isPromoted := r.Subtyping == Embedding && h.receiver.ours() && b.Def(h.receiver.sym).Kind == facts.Struct
	mayBeOther := !h.viaType || h.viaSubtype
	return mayBeOther || isPromoted || b.dispatchesOnType(r, h.receiver)
}

// dispatchesOnType reports whether a call on a type itself, such as `T::default()` or
// `cls.create()`, may run a subtype's member.
func (b *Binder) dispatchesOnType(r *Rules, typ *Value) bool {
	if r.Subtyping == Traits || typ.self {
		return true
	}
	return r.StaticsOverride && (b.isParam(typ) || b.Def(typ.sym).Kind == facts.Interface)
}

// overrides reports whether member stands in for base in some type.
func (b *Binder) overrides(member, base facts.Sym) bool {
	if member == base || !b.answersTo(member, base) || !b.virtual(member) || !b.overridable(base) {
		return false
	}
	// Hundreds of overloads, as a visitor has, make too many pairs to remember.
	if r := b.rules(member.File); r.overloadsByType() && r == b.rules(base.File) {
		if own, other := b.firstClass(member), b.firstClass(base); own != other && own != "" && other != "" {
			return false
		}
	}
	return remember(b, &b.standsFor, [2]facts.Sym{member, base}, func() bool { return b.standsIn(member, base) })
}

func (b *Binder) standsIn(member, base facts.Sym) bool {
	r := b.rules(member.File)
	switch {
	case b.inOtherLanguage(base, member.File):
		return b.overridesAcross(member, base)
	case r.Subtyping == Traits:
		trait := b.traitOf(member)
		return trait.is(instance) && trait.sym == b.Parent(base)
	}
	own, above := b.oneDeclaration(b.OwnerOf(member)), b.oneDeclaration(b.OwnerOf(base))
	switch {
	case !above.is(instance), b.isExtension(member):
		return false
	case b.surelySame(r, own, above):
		// An Impl block gives a default to its interface's member: `extension Shape { func area() }`.
		return b.ParentKind(base) == facts.Interface && b.ParentKind(member) == facts.Impl && b.sameShape(r, member, base)
	case own.fromLibrary() && b.ParentKind(member) == facts.Impl: // `extension String: Shape { ... }`
		conforms := func(super *Value) bool { return b.seenAs(super, above) != nil }
		return b.sameShape(r, member, base) && slices.ContainsFunc(b.evalList(member.File, b.Def(b.Parent(member)).Supers), conforms)
	}
	return own.is(instance) && b.sameShape(r, member, base) && b.servesAs(member, above.sym)
}

// sameShape reports whether a member has the kind and the parameters that it needs to override base.
func (b *Binder) sameShape(r *Rules, member, base facts.Sym) bool {
	x, y := b.Def(member), b.Def(base)
	isField := func(d *facts.Def) bool { return d.Kind == facts.Field || d.Is(facts.Property) }
	switch {
	case r.Subtyping == Embedding:
		return !x.Is(facts.Abstract) && b.sameParams(member, base)
	case !r.overloadsByType():
		return true
	case r.Overloading == ByLabels && (x.Signature != y.Signature || x.Is(facts.Static) != y.Is(facts.Static)):
		return false
	case x.Kind != y.Kind && isField(x) != isField(y):
		return false
	}
	return isField(x) || b.sameParams(member, base)
}

func (b *Binder) sameParams(x, y facts.Sym) bool {
	return slices.EqualFunc(b.declaredParams(x), b.declaredParams(y), func(p, q facts.Node) bool {
		return isRest(p) == isRest(q) && b.mayBeSame(b.Eval(x.File, p.A), b.Eval(y.File, q.A), 0)
	})
}

// servesAs reports whether method's type, or one that inherits method, is a target.
//
//	class Base { void close() {} }
//	class Pipe extends Base implements Closer {}    Base.close serves as Closer.close
func (b *Binder) servesAs(method, target facts.Sym) bool {
	owner := b.oneDeclaration(b.OwnerOf(method))
	if !owner.is(instance) {
		return false
	}
	if b.isSubtype(owner.sym, target) {
		return true
	}
	if b.isSubtype(target, owner.sym) || !b.takesMixins(target) {
		return false
	}
	return slices.ContainsFunc(b.heirs(method), func(heir facts.Sym) bool { return b.isSubtype(heir, target) })
}

// takesMixins reports whether a type's members can be overridden by those of a type that does not descend from it.
//
//	class Page(Cached, View): ...    Cached.render runs where View calls self.render()
func (b *Binder) takesMixins(typ facts.Sym) bool {
	return b.Def(typ).Kind == facts.Interface || b.structural(typ) || b.rules(typ.File).Typing == Dynamic
}

// Implementations lists the methods that implement or override a method, or the types
// that implement or extend a type. Under traits, a type is given by its Impl block.
func (r *Resolver) Implementations(sym facts.Sym) []facts.Sym {
	b := r.acquire()
	defer r.release(b)
	rules := b.rules(sym.File)
	var syms []facts.Sym
	switch {
	case b.virtual(sym) && b.IsMember(sym):
		syms = b.overriders(sym, false)
	case b.structural(sym):
		syms = b.implementers(sym)
	case b.Def(sym).Kind.IsType() && rules.Subtyping != Embedding:
		syms = slices.DeleteFunc(b.subtypes(sym), func(subtype facts.Sym) bool {
			return b.Def(subtype).Kind == facts.Object && rules.Typing == PropertyBags // a mere literal
		})
	}
	slices.SortFunc(syms, bySource)
	return b.withoutPrototypes(slices.Compact(syms))
}

// MayServeLibrary reports whether code outside the repository may call a method by
// its name, because it may implement or override something of a library's.
func (r *Resolver) MayServeLibrary(method facts.Sym) bool {
	b := r.acquire()
	defer r.release(b)
	d, rules := b.Def(method), b.rules(method.File)
	mayDemand := func(super *Value) bool {
		return super == nil || super.fromLibrary() && !slices.Contains(rules.Words.Markers, b.libraryName(super))
	}
	switch {
	case d.Kind != facts.Method || !b.virtual(method):
		return false
	case rules.Subtyping == Traits:
		return d.Trait != "" && mayDemand(b.traitOf(method))
	case rules.Words.RunByRuntime != nil && rules.Words.RunByRuntime(d.Name):
		return true
	}
	for _, protocol := range [...]string{library.Object, library.Called} {
		if f := b.inModel(rules.Library, protocol); len(f.hits) > 0 && b.Children(f.hits[0].sym, d.Name) != nil {
			return true
		}
	}
	owner := b.OwnerOf(method)
	return rules.Subtyping != Embedding && owner.is(instance) && b.ancestry(rules, owner).hasOther(mayDemand)
}

// MayBeCalledUnseen is wider than MayServeLibrary: it also holds where there is no sign of such a call, but no
// proof against one. That is too little to stop a rename, and enough not to call a method unused.
func (r *Resolver) MayBeCalledUnseen(method facts.Sym) bool {
	if r.MayServeLibrary(method) {
		return true
	}
	b := r.acquire()
	defer r.release(b)
	ask := b.rules(method.File).MayBeCalledUnseen
	return ask != nil && ask(b, method)
}
