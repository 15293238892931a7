package resolve

import (
	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// construction is the signature of a call of the type of v.
func (b *Binder) construction(v *Value, args arguments) signature {
	s := signature{hit: hit{sym: v.sym}, file: v.sym.File, result: v}
	if hits := b.constructors(v); hits != nil {
		constructor := b.chosen(hits, nil, args)
		s.file, s.params, s.taken = constructor.file, constructor.params, constructor.taken
		if len(v.args) > 0 && b.inBags(v.sym) {
			s.env = b.bindParams(v, nil)
		}
	} else if b.Def(v.sym).Kind == facts.Struct { // its fields are the parameters of its literal
		for _, field := range b.childrenOfKind(v.sym, facts.Field) {
			s.params = append(s.params, facts.Node{Name: b.Def(field).Name, A: b.Def(field).Type, Space: facts.Optional})
		}
	}
	if len(v.args) == 0 && !b.isParam(v) && len(b.typeParams(v.sym)) > 0 {
		s.result = b.unapplied(v.sym)
	}
	return s
}

// constructors lists the ways to construct a type. Without overloads, a type that has
// none inherits them.
func (b *Binder) constructors(v *Value) (hits []hit) {
	if v.is(all) { // the declarations of one type
		v = v.args[0]
	}
	if !v.is(instance) {
		return nil
	}
	r := b.rules(v.sym.File)
	if r.Subtyping != Inheritance {
		return nil
	}
	declared := func(owner *Value) (hits []hit) {
		if !owner.is(instance) {
			return nil
		}
		names := append([]string{b.Def(owner.sym).Name}, r.Words.Constructors...)
		if inLibrary(owner.sym) {
			names = []string{library.Constructor}
		}
		for _, name := range names {
			for _, sym := range b.own(v.sym.File, owner, name) {
				if b.Def(sym).Kind == facts.Constructor {
					hits = append(hits, hit{sym: sym, receiver: v, owner: owner})
				}
			}
		}
		return hits
	}
	for steps, l := 0, b.ancestry(r, v); l != nil; steps, l = steps+1, l.above {
		if hits = declared(l.typ); hits != nil || r.overloadsByType() {
			break
		}
		if steps == few {
			if l = b.skipTo(l, constructorQuestion{r}, func(owner *Value) bool { return declared(owner) != nil }); l == nil {
				break
			}
			return declared(l.typ)
		}
	}
	return hits
}

type constructorQuestion struct{ *Rules }

// applied lists what may run when a singleton object is called: its Apply methods, and
// the constructor of a case class beside it.
//
//	case class Path(parts: List[String])
//	object Path { def apply(text: String) }
//	Path("a/b")
func (b *Binder) applied(f *Value) (hits []hit) {
	parts := []*Value{f}
	if f.is(all) {
		parts = f.args
	}
	var constructors []hit
	for _, part := range parts {
		if !part.is(static) || !part.inner.is(instance) {
			return nil
		}
		typ := part.inner.sym
		switch apply := b.rules(typ.File).Words.Apply; {
		case apply == "":
			return nil
		case b.Def(typ).Is(facts.Singleton):
			hits = append(hits, b.Member(part.inner, Query{From: typ.File, Name: apply}).hits...)
		default:
			constructors = b.caseConstructors(part.inner)
		}
	}
	if hits == nil {
		return nil
	}
	return append(hits, constructors...)
}

// caseConstructors lists the constructors that a class's name runs without `new`.
func (b *Binder) caseConstructors(class *Value) []hit {
	return kept(b.constructors(class), func(h hit) bool { return b.Def(h.sym).Is(facts.Static) })
}

// constructed is the constructors that a call of a class may run.
func (b *Binder) constructed(s *site) (hits []hit, sure bool) {
	class := b.ValueOf(Found{hits: s.hits})
	hits = b.applied(class)
	if hits == nil {
		for _, one := range class.Alternatives() { // copies, of which one is meant
			hits = append(hits, b.constructors(b.instantiate(one, nil))...)
		}
	}
	if hits == nil {
		return nil, false
	}
	sure = len(hits) == 1
	if n := b.File(s.file).Node(s.ref.Node); n.Op == facts.OpCall {
		hits, sure = b.choose(hits, arguments{s.file, n.B})
	}
	f := b.settle(s.file, &s.ref, Found{hits: hits, Ambiguous: !sure})
	return f.hits, !f.Ambiguous
}
