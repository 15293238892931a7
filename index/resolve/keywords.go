package resolve

import (
	"slices"

	"greppy/index/facts"
)

// Records describes a language in which a keyword argument, or a key, can name a field.
//
//	@dataclass
//	class Dial: angle: int
//	Dial(angle=3)          the field
//	turn(angle=3)          a parameter of turn, if it has one of that name
//	anything(angle=3)      a guess at the fields called angle that a keyword can fill
type Records struct {
	// Bases are the libraries' types whose subtypes are constructed from their fields.
	Bases []string
	// Keyed is the one whose subtypes are dictionaries, with their fields as keys.
	Keyed string
	// Copy is the model's function that copies its first argument, and changes the fields that its keywords name.
	Copy string
	// Partial is the model's function that passes its keywords on to its first argument.
	Partial string
}

// keyword finds the field that a keyword argument or a key names. of is an OpKeywords.
func (b *Binder) keyword(of facts.Node, q Query) Found {
	if f := b.keyOf(b.Eval(q.From, of.B), q); f.Ok() || of.A == 0 {
		return f
	}
	call := b.File(q.From).Node(of.A)
	return b.keywordTo(b.Eval(q.From, call.A), arguments{q.From, call.B}, q)
}

// keyOf finds a key of a dictionary whose type declares its keys.
func (b *Binder) keyOf(dictionary *Value, q Query) (f Found) {
	for _, v := range dictionary.Alternatives() {
		if b.extendsNamed(v, b.rules(q.From).Records.Keyed) {
			f.hits = withHits(f.hits, b.declaredFields(v, q)...)
		}
	}
	return f
}

func (b *Binder) keywordTo(callee *Value, args arguments, q Query) (f Found) {
	if !callee.known() || !b.descend() {
		return b.anyFillable(q)
	}
	defer b.ascend()
	switch {
	case callee.compound():
		for _, part := range callee.args {
			f = f.merge(b.keywordTo(part, args, q))
		}
		return f
	case callee.is(foreign), callee.is(callable) && inLibrary(callee.hits[0].sym):
		return b.keywordToLibrary(callee, args, q)
	case callee.is(callable):
		return b.keywordToFunction(callee.hits, q)
	case callee.is(static):
		return b.keywordToClass(b.instantiate(callee, nil), q)
	case callee.ours():
		return b.keywordTo(b.asFunction(callee), args, q)
	}
	return b.anyFillable(q)
}

// keywordToFunction follows a keyword to a parameter, or else into `**rest`, whose type may declare its keys.
func (b *Binder) keywordToFunction(overloads []hit, q Query) Found {
	if b.haveParameter(overloads, q.Name) {
		return Found{}
	}
	for _, h := range overloads {
		for _, p := range b.declaredParams(h.sym) {
			if typ := b.File(h.sym.File).Node(p.A); isRest(p) && typ.Op == facts.OpKeywords {
				if f := b.keyOf(b.Eval(h.sym.File, typ.B), q); f.Ok() {
					return f
				}
			}
		}
	}
	return b.anyFillable(q)
}

func (b *Binder) haveParameter(functions []hit, name string) bool {
	return slices.ContainsFunc(functions, func(h hit) bool {
		return slices.ContainsFunc(b.declaredParams(h.sym), func(p facts.Node) bool { return p.Name == name && !isRest(p) })
	})
}

// keywordToClass follows a keyword to a written constructor, or to the one that is made from the fields.
func (b *Binder) keywordToClass(v *Value, q Query) Found {
	if !v.ours() {
		return b.anyFillable(q) // as in `dict(angle=3)`, which may be spread later
	}
	fields, written := b.declaredFields(v, q), b.writtenConstructors(v)
	if fields == nil { // attrs takes `cash=1` for the field _cash
		private := b.declaredFields(v, Query{From: q.From, Name: "_" + q.Name})
		fields = kept(private, func(h hit) bool { return b.Def(h.sym).Is(facts.Respelled) })
	}
	switch {
	case b.haveParameter(written, q.Name):
		return Found{}
	case fields != nil && b.isRecord(v) && (written == nil || b.extendsNamed(v, b.rules(q.From).Records.Bases...)):
		return Found{hits: fields}
	case written != nil:
		f := b.keywordToFunction(written, q)
		if f.Ok() || fields == nil {
			return f
		}
		return Found{maybe: fields}
	case fields != nil && !b.hasOutsideBase(v): // the call would fail unless a decorator or a metaclass takes the fields
		return Found{hits: fields}
	case fields != nil:
		return Found{maybe: fields}
	}
	// A library's constructor may set any attribute, and so run a property's setter.
	own := b.Member(v, Query{From: q.From, Name: q.Name}).hits
	own = kept(own, func(h hit) bool { return b.Def(h.sym).Kind == facts.Field || b.Def(h.sym).Is(facts.Property) })
	if own != nil || !b.ancestry(b.rules(q.From), v).hasUnknown() {
		return Found{maybe: own}
	}
	return b.anyFillable(q)
}

// writtenConstructors is constructors, but for those that the one made for a record hides.
func (b *Binder) writtenConstructors(v *Value) []hit {
	hits := kept(b.constructors(v), func(h hit) bool { return !inLibrary(h.sym) })
	for class := range b.ancestry(b.rules(v.sym.File), v).all {
		switch {
		case hits == nil || !class.is(instance):
		case class.sym == b.Parent(hits[0].sym):
			return hits
		case b.Def(class.sym).Is(facts.Record):
			return nil
		}
	}
	return hits
}

// keywordToLibrary follows a keyword through a library's function. Any may pass it to a class that it is given:
//
//	pool.submit(Dial, angle=3)
func (b *Binder) keywordToLibrary(callee *Value, args arguments, q Query) (f Found) {
	given, records := b.evalList(args.file, args.list), b.rules(q.From).Records
	if callee.is(callable) && len(given) > 0 {
		switch b.Def(callee.hits[0].sym).Name {
		case records.Copy:
			return b.keywordTo(staticOf(given[0]), arguments{}, q)
		case records.Partial:
			return b.keywordTo(given[0], arguments{}, q)
		}
	}
	if callee.mayBeOurs() {
		f = b.anyFillable(q)
	}
	for _, v := range given {
		if v.is(static) && v.inner.ours() {
			f.maybe = withHits(f.maybe, b.declaredFields(v.inner, q)...)
		}
	}
	return f
}

// declaredFields finds the fields of a name that stand in the body of a class, or of its ancestors.
func (b *Binder) declaredFields(v *Value, q Query) []hit {
	return kept(b.Member(v, Query{From: q.From, Name: q.Name}).hits, func(h hit) bool {
		return !inLibrary(h.sym) && isDeclaredField(b.Def(h.sym))
	})
}

func isDeclaredField(d *facts.Def) bool { return d.Kind == facts.Field && !d.Is(facts.Inline) }

// fillable is the key under which anyFillable remembers.
type fillable struct {
	rules *Rules
	name  string
}

// anyFillable guesses at the fields of a name that some keyword could fill: those of records, and of
// classes that a library may construct from their fields, as an ORM does.
func (b *Binder) anyFillable(q Query) Found {
	return b.RememberLookup(fillable{b.rules(q.From), q.Name}, func() (f Found) {
		for sym, d := range b.Namesakes(q.From, q.Name) {
			if !isDeclaredField(d) || !d.Visible() {
				continue
			}
			if class := b.instanceOf(b.Parent(sym)); b.isRecord(class) || b.hasOutsideBase(class) {
				f.maybe = append(f.maybe, hit{sym: sym})
			}
		}
		return f
	})
}

func (b *Binder) isRecord(v *Value) bool {
	r := b.rules(v.sym.File)
	isMarked := func(class *Value) bool { return class.is(instance) && b.Def(class.sym).Is(facts.Record) }
	return b.extendsNamed(v, r.Records.Bases...) || b.ancestry(r, v).has(isMarked)
}

// extendsNamed reports whether a value's type is ours, and descends from a library's with one of the names.
func (b *Binder) extendsNamed(v *Value, names ...string) bool {
	return v.ours() && b.ancestry(b.rules(v.sym.File), v).hasOther(func(super *Value) bool {
		return super.namedForeign() && slices.Contains(names, super.name)
	})
}

// hasOutsideBase reports whether a class has an ancestor that is unknown, or of a library that is not the standard one.
func (b *Binder) hasOutsideBase(v *Value) bool {
	return b.ancestry(b.rules(v.sym.File), v).hasOther(func(super *Value) bool {
		return super == nil || super.is(foreign) && super.provenance != standardThing
	})
}
