package resolve

import (
	"slices"

	"greppy/index/facts"
)

// structural reports whether a type is implemented by having its methods.
func (b *Binder) structural(typ facts.Sym) bool {
	switch d := b.Def(typ); d.Kind {
	case facts.Interface:
		return b.rules(typ.File).Subtyping == Embedding
	case facts.Object, facts.Class:
		return d.Is(facts.Abstract)
	}
	return false
}

func (b *Binder) isSubtype(typ, target facts.Sym) bool {
	return typ == target || remember(b, &b.standsFor, [2]facts.Sym{typ, target}, func() bool {
		v, r := b.instanceOf(typ), b.rules(typ.File)
		if r.Subtyping != Embedding && b.seenAs(v, b.instanceOf(target)) != nil {
			return true
		}
		methods := b.demanded(target)
		return len(methods) > 0 && every(methods, func(method facts.Sym) bool { return b.provides(r, v, method) })
	})
}

// demanded lists the methods that a structural type demands.
func (b *Binder) demanded(typ facts.Sym) []facts.Sym {
	if !b.structural(typ) {
		return nil
	}
	return remember(b, &b.demands, typ, func() (methods []facts.Sym) {
		for super := range b.ancestryOf(typ).all {
			if super.is(instance) {
				methods = append(methods, b.childrenOfKind(super.sym, facts.Method)...)
			}
		}
		return methods
	})
}

// provides reports whether v has a method that a structural type demands.
func (b *Binder) provides(r *Rules, v *Value, wanted facts.Sym) bool {
	d := b.Def(wanted)
	f := b.Member(v, Query{From: v.sym.File, Name: d.Name})
	switch {
	case r.Subtyping != Embedding:
		return len(f.hits) > 0
	case len(f.hits) == 0: // something embedded from a library may have it
		return d.Is(facts.Exported) && b.ancestry(r, v).hasOther((*Value).IsForeign)
	}
	have := f.hits[0].sym
	if inLibrary(have) || inLibrary(wanted) {
		return true
	}
	// Two packages' unexported names differ, though they are spelled alike.
	sameName := d.Is(facts.Exported) || b.Dir(have.File) == b.Dir(wanted.File)
	if !sameName || b.Def(have).Kind != facts.Method {
		return false
	}
	return b.sameParams(have, wanted) && b.mayBeSame(b.Eval(have.File, b.Def(have).Type), b.Eval(wanted.File, d.Type), 0)
}

// subtypes lists what declares that it extends, implements or embeds typ, directly or not.
func (b *Binder) subtypes(typ facts.Sym) []facts.Sym { return reachable(typ, b.directSubtypes) }

// heirs lists the subtypes of a member's type that inherit it.
func (b *Binder) heirs(member facts.Sym) []facts.Sym {
	owner := b.ownerType(member)
	return remember(b, &b.heirsOf, member, func() (heirs []facts.Sym) {
		reachable(owner, func(typ facts.Sym) []facts.Sym {
			if typ == owner {
				return b.directSubtypes(typ)
			}
			switch hits := b.Member(b.instanceOf(typ), Query{From: member.File, Name: b.Def(member).Name}).hits; {
			case len(hits) == 0:
			case hits[0].sym == member:
				heirs = append(heirs, typ)
			case b.ownerType(hits[0].sym) == typ: // all below it meet its own member first
				return nil
			}
			return b.directSubtypes(typ)
		})
		return heirs
	})
}

// directSubtypes may list one more than once.
func (b *Binder) directSubtypes(typ facts.Sym) []facts.Sym {
	return remember(b, &b.subtypesOf, typ, func() (subtypes []facts.Sym) {
		s := b.spellingOf(typ)
		if s.name == "" {
			return nil
		}
		spellings := []spelling{s}
		for _, alias := range b.aliases(typ.File, typ) {
			spellings = append(spellings, anywhere(s.rules, alias.name))
		}
		for _, spelled := range spellings {
			byBase := b.extendersOf(spelled, s.name)
			found := kept(byBase[NoSym], func(sym facts.Sym) bool { return b.listsSupertype(sym, typ) })
			subtypes = append(subtypes, slices.SortedFunc(slices.Values(append(found, byBase[typ]...)), bySource)...)
		}
		return subtypes
	})
}

type extendersKey struct {
	spelling
	base string
}

// extendersOf has, by their bases, the types that extend one of some name in the files with a spelling. A thousand classes
// may have that name. Those whose base is made of several are under NoSym.
func (b *Binder) extendersOf(s spelling, name string) map[facts.Sym][]facts.Sym {
	return remember(b, &b.extendersByBase, extendersKey{s, name}, func() (byBase map[facts.Sym][]facts.Sym) {
		for _, id := range b.filesWith(s) {
			if !b.rules(id).Sees(s.rules) {
				continue
			}
			byName := b.extendersIn(id)
			for _, sym := range slices.Concat(byName[name], byName[""]) {
				for _, base := range b.basesLike(sym, name) {
					if base.is(instance) {
						store(&byBase, base.sym, append(byBase[base.sym], sym))
					} else if base.is(all) {
						store(&byBase, NoSym, append(byBase[NoSym], sym))
					}
				}
			}
		}
		return byBase
	})
}

// extendersIn has the types of a file by the names of their supertypes, and under "" those that may have any.
func (b *Binder) extendersIn(file facts.FileID) map[string][]facts.Sym {
	return remember(b, &b.extenders, file, func() (byName map[string][]facts.Sym) {
		f := b.File(file)
		for i := range f.Defs {
			if f.Defs[i].Supers == 0 || !holdsMembers(f.Defs[i].Kind) {
				continue
			}
			for super := range f.List(f.Defs[i].Supers) {
				name := f.Node(f.Node(super).A).Name
				if b.rules(file).Subtyping != Embedding { // an import may have renamed it
					v := asBase(&f.Defs[i], b.Eval(file, super))
					if !v.is(instance) && !v.is(all) {
						continue
					}
					typ, _ := v.Type()
					name = b.Def(typ).Name
				}
				store(&byName, name, append(byName[name], facts.Sym{File: file, Def: facts.DefID(i)}))
			}
		}
		return byName
	})
}

func (b *Binder) listsSupertype(sym, typ facts.Sym) bool {
	return slices.ContainsFunc(b.basesLike(sym, b.Def(typ).Name), func(v *Value) bool {
		return v.is(instance) && v.sym == typ || v.is(all) && b.seenAs(v, b.instanceOf(typ)) != nil
	})
}

// basesLike evaluates those of a type's direct supertypes that may have a name.
func (b *Binder) basesLike(typ facts.Sym, name string) (bases []*Value) {
	f, d := b.File(typ.File), b.Def(typ)
	for super := range f.List(d.Supers) {
		// Where imports cannot rename a type, its name rules most out unevaluated.
		if b.rules(typ.File).Subtyping != Embedding || f.Node(f.Node(super).A).Name == name {
			bases = append(bases, asBase(d, b.Eval(typ.File, super)))
		}
	}
	return bases
}

// implementers finds the types that have a structural type's methods, starting
// from the method with the rarest name.
func (b *Binder) implementers(typ facts.Sym) (syms []facts.Sym) {
	methods := b.demanded(typ)
	if len(methods) == 0 {
		return nil
	}
	for method, d := range b.Namesakes(typ.File, b.rarestName(methods)) {
		owner := b.OwnerOf(method)
		if d.Kind != facts.Method || !owner.is(instance) {
			continue
		}
		for _, candidate := range append(b.subtypes(owner.sym), owner.sym) {
			if b.Def(candidate).Visible() && !b.structural(candidate) && b.isSubtype(candidate, typ) {
				syms = append(syms, candidate)
			}
		}
	}
	return syms
}

// rarestName is that of the method whose name the fewest files define.
func (b *Binder) rarestName(methods []facts.Sym) string {
	return b.Def(slices.MinFunc(methods, func(x, y facts.Sym) int {
		return len(b.Defining(b.Def(x).Name)) - len(b.Defining(b.Def(y).Name))
	})).Name
}

// MeetsLibrary reports whether a class or one of its subtypes may have a library's base, whose code then sees its members.
//
//	class Paged: page_size = 20
//	class Books(Paged, ListView): ...
func (r *Resolver) MeetsLibrary(class facts.Sym) bool {
	b := r.acquire()
	defer r.release(b)
	return slices.ContainsFunc(append([]facts.Sym{class}, b.subtypes(class)...), func(sym facts.Sym) bool {
		return b.ancestryOf(sym).hasOther(func(super *Value) bool { return super == nil || super.is(foreign) })
	})
}

// Redeclares reports whether a member has the name of one that its type inherits.
func (r *Resolver) Redeclares(member facts.Sym) bool {
	b := r.acquire()
	defer r.release(b)
	owner := b.ownerType(member)
	return owner != NoSym && len(b.Member(b.superOf(owner), Query{From: member.File, Name: b.Def(member).Name}).hits) > 0
}

// Supertypes lists the types of the repository that a type extends or implements, at any distance.
func (r *Resolver) Supertypes(typ facts.Sym) []facts.Sym { return r.supertypes(typ, false) }

// NearestSupertypes is Supertypes, but may leave out those that one of them has in turn.
func (r *Resolver) NearestSupertypes(typ facts.Sym) []facts.Sym { return r.supertypes(typ, true) }

func (r *Resolver) supertypes(typ facts.Sym, onlyNearest bool) (supers []facts.Sym) {
	b := r.acquire()
	defer r.release(b)
	for l := b.ancestryOf(typ).above; l != nil; l = l.above {
		if !l.typ.ours() {
			continue
		}
		supers = append(supers, l.typ.sym)
		if onlyNearest && len(supers) > few && b.Def(l.typ.sym).Visible() && b.impliesRest(l) {
			break
		}
	}
	return supers
}
