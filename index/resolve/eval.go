package resolve

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// Eval is the value of a node.
func (b *Binder) Eval(file facts.FileID, id facts.NodeID) *Value {
	if id == 0 {
		return nil
	}
	return remember(b, &b.values, keyOf(file, id, facts.Any), func() *Value { return b.compute(file, id) })
}

func (b *Binder) evalList(file facts.FileID, list facts.NodeID) (values []*Value) {
	for id := range b.File(file).List(list) {
		values = append(values, b.Eval(file, id))
	}
	return values
}

func (b *Binder) compute(file facts.FileID, id facts.NodeID) *Value {
	n, r := b.File(file).Node(id), b.rules(file)
	switch n.Op {
	case facts.OpName, facts.OpMember, facts.OpDef:
		if n.Space == facts.Indexed {
			return b.indexed(b.Eval(file, n.A), Query{From: file, Name: n.Name})
		}
		return b.ValueOf(b.lookup(file, id, facts.Any))
	case facts.OpModule:
		if file < 0 {
			return someForeign
		}
		return r.Modules.Import(b, b.scopeOf(file, n.A), n.Name)
	case facts.OpBuiltin:
		switch n.Name {
		case library.Without:
			return exclusion(b.evalList(file, n.B))
		case library.ReadOnly:
			return b.readOnly(r, b.Eval(file, b.File(file).Node(n.B).A))
		}
		return b.builtin(r, n.Name, b.evalList(file, n.B)...)
	case facts.OpParam:
		return b.Eval(file, n.A)
	case facts.OpSelf:
		return b.selfOf(facts.Sym{File: file, Def: facts.DefID(n.N)})
	case facts.OpSuper:
		return b.superOf(facts.Sym{File: file, Def: facts.DefID(n.N)})
	case facts.OpInstance:
		return b.instantiate(b.Eval(file, n.A), b.evalList(file, n.B))
	case facts.OpStatic:
		v := b.Eval(file, n.A)
		if r.Typing == Dynamic && v.ours() && !v.self {
			return seal(Value{kind: static, inner: v, orSubtype: true})
		}
		return staticOf(v)
	case facts.OpApply:
		return b.apply(b.Eval(file, n.A), b.evalList(file, n.B))
	case facts.OpCall:
		return b.call(b.Eval(file, n.A), arguments{file, n.B})
	case facts.OpArgument:
		call := b.File(file).Node(n.A)
		return b.expected(b.Eval(file, call.A), arguments{file, call.B}, int(n.N), b.Eval(file, n.B))
	case facts.OpInput:
		return b.input(r, b.Eval(file, n.A), int(n.N))
	case facts.OpNth:
		return b.nth(file, b.Eval(file, n.A), int(n.N))
	case facts.OpIndex:
		return b.index(file, b.Eval(file, n.A), n.B)
	case facts.OpElement, facts.OpKey, facts.OpAwait, facts.OpUnwrap, facts.OpEnter:
		return b.operate(file, b.Eval(file, n.A), n.Op)
	case facts.OpTuple:
		return seal(Value{kind: tuple, args: b.evalList(file, n.A)})
	case facts.OpUnion:
		return combine(union, b.evalList(file, n.A))
	case facts.OpAll:
		return combine(all, b.evalList(file, n.A))
	case facts.OpFirst:
		return b.first(file, n)
	case facts.OpFunc:
		return seal(Value{kind: function, args: b.evalList(file, n.A), inner: b.Eval(file, n.B)})
	case facts.OpPayload:
		return b.payload(file, b.lookup(file, n.A, facts.Any), n.B)
	case facts.OpWider:
		return b.wider(r, b.Eval(file, n.A), b.Eval(file, n.B))
	case facts.OpFit:
		return b.ValueOf(b.fit(file, n))
	}
	return nil
}

// first is the value of an OpFirst: its first operand, unless the second says more.
func (b *Binder) first(file facts.FileID, n facts.Node) *Value {
	x := b.Eval(file, n.A)
	if b.informative(x) {
		return x
	}
	if y := b.Eval(file, n.B); b.informative(y) || !x.known() {
		return y
	}
	return x
}

// informative reports whether a value names a type, and for a container also what it holds.
func (b *Binder) informative(v *Value) bool {
	if !v.known() || v.namelessForeign() {
		return false
	}
	return !v.modelled() || len(v.args) == 0 || v.args[0].known()
}

func (b *Binder) instanceOf(sym facts.Sym, args ...*Value) *Value {
	return seal(Value{kind: instance, sym: sym, args: args, generic: b.Def(sym).Kind == facts.TypeParam})
}

// selfOf is the receiver inside a type, or inside a block that extends one.
func (b *Binder) selfOf(sym facts.Sym) *Value {
	if d := b.Def(sym); d.Kind == facts.Impl {
		return b.Eval(sym.File, d.Type)
	}
	args := make([]*Value, 0, 2)
	for _, param := range b.typeParams(sym) {
		args = append(args, b.instanceOf(param))
	}
	return seal(Value{kind: instance, sym: sym, args: args, self: true})
}

// superOf is the value of `super` inside a class.
func (b *Binder) superOf(class facts.Sym) *Value {
	supers := b.evalList(class.File, b.Def(class).Supers)
	if len(supers) == 0 {
		return someForeign
	}
	return combine(all, mapValues(supers, func(super *Value) *Value {
		if super == nil {
			return nil
		}
		fixed := *super
		fixed.fixed, fixed.actual = true, b.selfOf(class)
		return &fixed
	}))
}

// ValueOf is what a name is worth as an expression.
func (b *Binder) ValueOf(f Found) *Value {
	var parts []*Value
	var functions []hit
	merged := false // several declarations of one thing, as opposed to alternatives
	for _, h := range f.hits {
		d := b.Def(h.sym)
		switch {
		case h.view&asAccessor != 0:
			parts = append(parts, seal(Value{kind: function, inner: b.single(h, d)}))
		case h.view&asProperty != 0:
			if d.Params == 0 {
				parts = append(parts, b.subst(b.Eval(h.sym.File, d.Type), b.envOf(h)))
			}
		case d.Is(facts.Property) && d.Kind.Callable():
			if !d.Accessor.Writes() {
				parts = append(parts, b.subst(b.Eval(h.sym.File, d.Type), b.envOf(h)))
			}
		case d.Kind.Callable(), d.Is(facts.Property), hasPayload(d):
			if d.Kind == facts.Field { // a record's component, which is also its accessor
				parts, merged = append(parts, b.single(h, d)), true
			}
			functions = append(functions, h)
		default:
			merged = merged || (d.Kind.IsType() || d.Kind == facts.Module) && b.rules(h.sym.File).MergesDeclarations
			parts = append(parts, b.single(h, d))
		}
	}
	if functions != nil {
		parts = append(parts, &Value{kind: callable, hits: functions})
	}
	if f.Value != nil {
		parts = append(parts, f.Value)
		merged = merged || f.Value.is(module) && len(f.hits) > 0 && b.inBags(f.hits[0].sym)
	}
	switch {
	case len(parts) == 1:
		return parts[0]
	case merged:
		return combine(all, parts)
	}
	return combine(union, parts)
}

// hasPayload reports whether a variant is constructed by a call or a literal, as `Some(x)` is.
func hasPayload(d *facts.Def) bool {
	return d.Kind == facts.Variant && d.Type == 0 && (d.Params != 0 || d.BodyStart != d.BodyEnd)
}

// single is the value of one definition that is no function.
func (b *Binder) single(h hit, d *facts.Def) *Value {
	switch {
	case d.Kind == facts.Module && d.Type == 0:
		return &Value{kind: module, sym: h.sym}
	case d.Kind == facts.Module:
		files := b.Eval(h.sym.File, d.Type)
		if files.is(union) { // one for each configuration, and not all of them need exist
			return combine(union, slices.DeleteFunc(slices.Clone(files.args), func(m *Value) bool { return m == nil }))
		}
		return files
	case d.Kind == facts.Variant && d.Type == 0:
		return b.instanceOf(b.Parent(h.sym))
	case d.Kind == facts.Type && d.Is(facts.Abstract):
		return staticOf(seal(Value{kind: instance, sym: h.sym, inner: h.receiver}))
	case d.Kind == facts.Type && d.Is(facts.Alias) && h.owner != nil:
		return staticOf(b.subst(b.Eval(h.sym.File, d.Type), b.envOf(h)))
	case d.Kind == facts.Object && b.inBags(h.sym):
		return staticOf(b.unapplied(h.sym))
	case d.Kind.IsType(), d.Kind == facts.Object, d.Kind == facts.TypeParam:
		return staticOf(b.instanceOf(h.sym))
	}
	v := b.Eval(h.sym.File, d.Type)
	if v.isGeneric() {
		v = b.subst(v, b.envOf(h))
	}
	descriptor := b.rules(h.sym.File).Words.Descriptor
	readThroughInstance := h.receiver != nil && !h.viaType && !d.Is(facts.Inline)
	if descriptor != "" && readThroughInstance && v.is(instance) {
		// Of its overloads, the one for an instance stands last, before the implementation.
		if get := b.Member(v, Query{From: h.sym.File, Name: descriptor}); len(get.hits) > 0 {
			return b.call(b.ValueOf(Found{hits: get.hits[max(len(get.hits)-2, 0):]}), arguments{})
		}
	}
	return v
}

// instantiate is a value of the type t, with aliases expanded.
func (b *Binder) instantiate(t *Value, args []*Value) *Value {
	switch {
	case t == nil:
		return nil
	case t.compound():
		return t.each(func(part *Value) *Value {
			if part.is(module) {
				return nil
			}
			return b.instantiate(part, args)
		})
	case t.is(foreign) && len(args) > 0:
		return Foreign(t.name, args...).from(min(t.provenance, libraryType))
	case t.is(foreign):
		return t.from(min(t.provenance, libraryType))
	case t.is(callable) && len(t.hits) > 0:
		return b.instanceOf(t.hits[0].sym)
	case t.is(function):
		return t.inner
	case t.is(module):
		return someForeign
	case t.is(instance):
		if f := b.Member(t, Query{From: t.sym.File, Name: facts.ConstructMember}); len(f.hits) > 0 {
			return b.call(b.ValueOf(f), arguments{})
		}
		return t
	case !t.is(static):
		return t
	}
	v := t.inner
	if v.is(instance) && len(args) > 0 && b.Def(v.sym).Kind != facts.TypeParam {
		v = seal(Value{kind: instance, sym: v.sym, args: args, inner: v.inner})
	}
	if d := b.Def(v.sym); v.is(instance) && d.Is(facts.Alias) && d.Kind == facts.Type {
		return b.subst(b.Eval(v.sym.File, d.Type), b.bindParams(v, nil))
	}
	return v
}

// apply gives a generic function or type its type arguments.
func (b *Binder) apply(f *Value, args []*Value) *Value {
	switch {
	case f.is(callable):
		return &Value{kind: callable, hits: f.hits, args: args}
	case f.is(static), f.is(foreign):
		return staticOf(b.instantiate(f, args))
	}
	return f
}

// payload is the subject of a match, seen as the variant or struct that a pattern names.
func (b *Binder) payload(file facts.FileID, pattern Found, subject facts.NodeID) *Value {
	var v *Value
	if len(pattern.hits) > 0 && b.Def(pattern.hits[0].sym).Kind == facts.Variant {
		v = b.instanceOf(pattern.hits[0].sym)
	} else {
		v = b.instantiate(b.ValueOf(pattern), nil)
	}
	if !v.is(instance) {
		return v
	}
	typ := v.sym
	if b.Def(typ).Kind == facts.Variant {
		typ = b.Parent(typ)
	}
	if len(b.typeParams(typ)) == 0 {
		return v
	}
	switch actual := b.Eval(file, subject); {
	case actual.is(instance) && actual.sym == typ:
		return b.instanceOf(v.sym, actual.args...)
	case actual.is(foreign) && inLibrary(typ):
		return b.instanceOf(v.sym, b.derived(actual.args), someForeign)
	}
	return b.instanceOf(v.sym, make([]*Value, len(b.typeParams(typ)))...)
}
