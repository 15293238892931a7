package resolve

import (
	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// missing decides what a name means that no declaration of the receiver's type has.
func (b *Binder) missing(r *Rules, receiver *Value, q Query, g gaps) Found {
	if q.Name == "" || library.IsOperation(q.Name) || q.Name == facts.ConstructMember || q.Name == facts.CallMember {
		return Found{}
	}
	f := b.implicit(r, receiver, q, g)
	switch {
	case f.Ok():
	case g.unknownSuper || g.library == nil:
		return Unknown
	default:
		f = b.ofLibrary(r, receiver, q)
		if g.inherited != nil {
			f.Value = b.derived(append(g.inherited, f.Value))
		}
		f.Open = receiver.mayBeOurs() && !r.ClosedLibraries
		if r.Subtyping == Traits && g.library.provenance == libraryModule {
			f.Value = f.Value.alongPath(g.library, q)
		} else {
			f.Value = f.Value.memberOf(b.asForeign(g.library), q)
		}
		if r.Typing == PropertyBags && q.Space == facts.Fields {
			// A key goes into the library, which can know it only from a type of ours that it was given.
			f.Open = f.Open && len(receiver.args) > 0 && f.maybe == nil
		}
	}
	if f.Value != nil && !r.InfersTypes {
		return b.unlessExtended(r, receiver, q, f)
	}
	return f
}

// mayBeQualified reports whether x.name could be a type or a function in the module x.
func mayBeQualified(q Query) bool { return q.Space != facts.Methods && q.Space != facts.Fields }

// implicit finds a member that neither a type nor its supertypes declare.
func (b *Binder) implicit(r *Rules, receiver *Value, q Query, g gaps) Found {
	if f := b.qualifiedInModel(r, receiver, q); f.Ok() {
		return f
	}
	if root := b.inModel(r.Library, library.Object); len(root.hits) > 0 {
		owner := b.instanceOf(root.hits[0].sym)
		if f := b.Follow(b.Children(owner.sym, q.Name), q.Space, nil); len(f.hits) > 0 {
			return Found{hits: askedOf(f.hits[:1], receiver, owner), Open: g.unknownSuper && r.Subtyping != Traits}
		}
	}
	switch {
	case r.Subtyping == Traits:
		return b.throughTraits(receiver, q)
	case r.Typing == PropertyBags && receiver.namedForeign() && (q.Name == facts.DefaultExport || q.Name == facts.WholeExport):
		return Found{Value: receiver} // a library's module stands for what it exports whole
	case r.Typing == PropertyBags:
		return b.byIndexSignature(r, receiver, q)
	}
	return Found{}
}

// qualifiedInModel finds a name that the model keeps at its top level: `iter.Seq` whole,
// and `typing.List` or the nested `Map.Entry` by its last part.
func (b *Binder) qualifiedInModel(r *Rules, receiver *Value, q Query) Found {
	if receiver.namedForeign() && mayBeQualified(q) {
		if f := b.inModel(r.Library, receiver.name+"."+q.Name); f.Ok() {
			return f
		}
		f := b.Standard(q)
		if len(f.hits) > 0 && r.Subtyping != Embedding && b.Def(f.hits[0].sym).Kind != facts.Function {
			return f
		}
	}
	if r.Interop.native() && inLibrary(receiver.sym) && q.Space != facts.Methods {
		return b.Standard(q)
	}
	return Found{}
}

// byIndexSignature gives any name to a type such as `{[key: string]: User}`.
func (b *Binder) byIndexSignature(r *Rules, receiver *Value, q Query) Found {
	if q.Name == facts.IndexMember || inLibrary(receiver.sym) && b.Def(receiver.sym).Name != r.Words.Dictionary {
		return Found{}
	}
	f := b.inType(r, receiver, Query{From: q.From, Name: facts.IndexMember})
	if len(f.hits) == 0 || b.isInstalled(f.hits[0].sym) { // its keys may be numbers, as those of Window are
		return Found{}
	}
	v := b.ValueOf(f)
	if v == nil {
		return Found{}
	}
	return Found{Value: v, Open: b.Def(f.hits[0].sym).Is(facts.Abstract)}
}

// ofLibrary is a member that a library's type seems to have. It might still be one of ours:
// of a type that went into that value, or added to the library's type from here.
func (b *Binder) ofLibrary(r *Rules, receiver *Value, q Query) Found {
	f := Found{Value: b.derived(receiver.args)}
	if receiver.is(foreign) {
		for _, carried := range f.Value.args {
			f.maybe = append(f.maybe, b.Member(carried, q).hits...)
		}
		if f.maybe != nil {
			f.Value = b.derived([]*Value{b.ValueOf(Found{hits: f.maybe})})
		}
		if f.Value == someForeign && receiver.name != "" && mayBeQualified(q) {
			f.Value = Foreign(q.Name)
		}
	}
	switch {
	case r.Subtyping == Traits:
		f.maybe = append(f.maybe, b.addedByTraits(receiver, q)...)
	case r.Typing == PropertyBags:
		f.maybe = append(f.maybe, b.assignedHere(receiver, q)...)
	}
	return f
}

// assignedHere lists the methods that a file assigns to an object which a library made.
//
//	const app = Object.create(proto)
//	app.listen = function () {}
func (b *Binder) assignedHere(receiver *Value, q Query) (hits []hit) {
	for id, d := range b.File(q.From).Named(q.Name) {
		if sym := (facts.Sym{File: q.From, Def: id}); d.Owner != "" && equal(b.OwnerOf(sym), receiver, 0) {
			hits = append(hits, hit{sym: sym})
		}
	}
	return hits
}
