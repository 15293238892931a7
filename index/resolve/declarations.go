package resolve

import (
	"slices"

	"greppy/index/facts"
)

// One thing can be declared more than once: a prototype and its definition, the parts of
// a partial class, one declaration for each platform. A use of one is a use of them all.

// oneDeclaration stands one declaration in for a type that has several.
func (b *Binder) oneDeclaration(v *Value) *Value {
	if v.is(all) && v.args[0].is(instance) && b.Def(v.args[0].sym).Is(facts.Partial) {
		return v.args[0]
	}
	return v
}

// otherParts lists the other declarations that add supertypes to a type.
func (b *Binder) otherParts(typ facts.Sym) (parts []facts.Sym) {
	own := b.Def(typ)
	mayHaveParts := own.Is(facts.Partial) || b.rules(typ.File).Extensions
	if !mayHaveParts || inLibrary(typ) || own.Name == "" {
		return nil
	}
	extending := remember(b, &b.extendingParts, memberKey{name: own.Name, asker: b.rules(typ.File)}, func() (syms []facts.Sym) {
		for sym, d := range b.Namesakes(typ.File, own.Name) {
			if d.Supers != 0 && (d.Kind == facts.Impl || d.Is(facts.Partial)) {
				syms = append(syms, sym)
			}
		}
		return syms
	})
	return kept(extending, func(sym facts.Sym) bool { return sym != typ && b.fullName(sym) == b.fullName(typ) })
}

// withCounterparts adds the other declarations of each hit.
func (b *Binder) withCounterparts(hits []hit) []hit {
	for _, h := range hits {
		for _, sym := range b.counterparts(h.sym) {
			counterpart := h
			counterpart.sym = sym
			hits = withHits(hits, counterpart)
		}
	}
	return hits
}

// counterparts lists the other declarations of a function, a variable or a type.
func (b *Binder) counterparts(sym facts.Sym) []facts.Sym {
	switch d := b.Def(sym); {
	case d.Is(facts.Platform):
		return b.onAllPlatforms(sym)
	case b.rules(sym.File).Linking != Headers:
		return nil
	case d.Kind.IsType():
		return remember(b, &b.linked, sym, func() []facts.Sym { return b.restatingTypedefs(sym) })
	case hasLinkage(d):
		return remember(b, &b.linked, sym, func() []facts.Sym { return b.linkedWith(sym) })
	}
	return nil
}

func (b *Binder) onAllPlatforms(sym facts.Sym) (syms []facts.Sym) {
	for other := range b.Namesakes(sym.File, b.Def(sym).Name) {
		if b.differOnlyByPlatform(sym, other) {
			syms = append(syms, other)
		}
	}
	return syms
}

// differOnlyByPlatform holds of two such namesakes:
//
//	expect fun now(): Long
//	actual fun now(): Long = nanoTime()
func (b *Binder) differOnlyByPlatform(x, y facts.Sym) bool {
	own, other := b.Def(x), b.Def(y)
	if !own.Is(facts.Platform) || !other.Is(facts.Platform) {
		return false
	}
	sameSort := own.Kind.Callable() == other.Kind.Callable() && own.Kind.IsType() == other.Kind.IsType()
	return sameSort && own.Signature == other.Signature && own.Owner == other.Owner && b.container(x) == b.container(y)
}

func isPrototype(d *facts.Def) bool { return d.Is(facts.Abstract) && !d.Kind.IsType() }

// hasLinkage reports whether a definition is of a kind that a header can declare apart.
func hasLinkage(d *facts.Def) bool {
	switch d.Kind {
	case facts.Function, facts.Method, facts.Constructor:
		return !d.Is(facts.Outward)
	case facts.Var, facts.Const:
		return true
	}
	return d.Kind == facts.Field && isPrototype(d)
}

// sameOverload reports whether two namesakes are one function. Any two are where there are no overloads.
func (b *Binder) sameOverload(x, y facts.Sym) bool {
	if b.onlyFunctions(x.File) || b.onlyFunctions(y.File) {
		return true
	}
	// A definition may name its class where the prototype stands inside it.
	sameOwner := b.Def(x).Owner == b.Def(y).Owner || b.rules(x.File).Linking == Headers
	return sameOwner && b.Def(x).ParamTypes == b.Def(y).ParamTypes && b.Def(x).Const == b.Def(y).Const
}

// prototypesFirst leaves one of a prototype and its definition, so that they do not count
// as overloads. The prototype stays, since it has the default arguments.
func (b *Binder) prototypesFirst(syms []facts.Sym) (distinct []facts.Sym) {
	if len(syms) < 2 {
		return syms
	}
	// Where there are overloads, only a prototype with the same parameters can declare one.
	hasOverloads := !slices.ContainsFunc(syms, func(sym facts.Sym) bool { return b.onlyFunctions(sym.File) })
	declared := map[string][]facts.Sym{}
	for _, prototypes := range [...]bool{true, false} {
		for _, sym := range syms {
			d, params := b.Def(sym), ""
			if hasOverloads {
				params = d.ParamTypes
			}
			declares := func(other facts.Sym) bool { return d.Kind != facts.Macro && b.sameOverload(sym, other) }
			if isPrototype(d) != prototypes || slices.ContainsFunc(declared[params], declares) {
				continue
			}
			if distinct = append(distinct, sym); prototypes {
				declared[params] = append(declared[params], sym)
			}
		}
	}
	return distinct
}

// byLinkage groups functions and variables by what they are in. The prototypes are also under anyPrototype.
var byLinkage = Grouping{Keys: func(b *Binder, sym facts.Sym, d *facts.Def) []string {
	switch {
	case !hasLinkage(d):
		return nil
	case isPrototype(d):
		return []string{b.container(sym), anyPrototype}
	}
	return []string{b.container(sym)}
}}

const anyPrototype = " prototype"

// linkedWith lists all the prototypes of a function or variable, and for a prototype the nearest definitions.
func (b *Binder) linkedWith(sym facts.Sym) []facts.Sym {
	own := b.Def(sym)
	if _, groups := b.grouped(&byLinkage, sym.File, own.Name); groups != nil && groups[anyPrototype] == nil {
		return nil
	}
	var namesakes, prototypes, definitions []facts.Sym
	for other, d := range b.NamesakesBy(&byLinkage, sym.File, own.Name, b.container(sym)) {
		sameSort := hasLinkage(d) && d.Kind.Callable() == own.Kind.Callable()
		if sameSort && b.sameLinkage(sym, other) && b.container(other) == b.container(sym) {
			namesakes = append(namesakes, other)
		}
	}
	// Types can be spelled in more ways than one, so a lone pair needs only the same number of them.
	lonePair := len(namesakes) == 2 && isPrototype(b.Def(namesakes[0])) != isPrototype(b.Def(namesakes[1])) &&
		len(b.declaredParams(namesakes[0])) == len(b.declaredParams(namesakes[1]))
	for _, other := range namesakes {
		switch {
		case other == sym, !lonePair && !b.sameOverload(sym, other):
		case isPrototype(b.Def(other)):
			prototypes = append(prototypes, other)
		case isPrototype(own):
			definitions = append(definitions, other)
		}
	}
	definitions = preferred(definitions, func(other facts.Sym) bool { return other.File == sym.File })
	return append(b.Closest(definitions, b.Path(sym.File)), prototypes...)
}

// sameLinkage reports whether two namesakes can be one symbol. Two that are `static` are only
// if one's file includes the other's.
func (b *Binder) sameLinkage(x, y facts.Sym) bool {
	private := b.Def(x).Is(facts.Private)
	switch {
	case x.File == y.File:
		return true
	case private != b.Def(y).Is(facts.Private):
		return false
	}
	return !private || b.includes(x.File, y.File) || b.includes(y.File, x.File)
}

// restatingTypedefs pairs a struct with the `typedef struct name name` that stands apart from it.
func (b *Binder) restatingTypedefs(sym facts.Sym) (typedefs []facts.Sym) {
	restates := func(sym facts.Sym) bool {
		f, d := b.File(sym.File), b.Def(sym)
		return d.Kind.IsType() && d.Is(facts.Alias) && f.Node(f.Node(d.Type).A).Name == d.Name
	}
	if restates(sym) {
		return nil
	}
	for other := range b.Namesakes(sym.File, b.Def(sym).Name) {
		if restates(other) && b.includes(sym.File, other.File) && b.container(other) == b.container(sym) {
			typedefs = append(typedefs, other)
		}
	}
	return typedefs
}

// withoutPrototypes drops the prototypes whose definition is among syms.
func (b *Binder) withoutPrototypes(syms []facts.Sym) []facts.Sym {
	if len(syms) < 2 || !slices.ContainsFunc(syms, func(sym facts.Sym) bool { return isPrototype(b.Def(sym)) }) {
		return syms
	}
	sorted := slices.SortedFunc(slices.Values(syms), bySource)
	definedHere := func(other facts.Sym) bool {
		_, isAmong := slices.BinarySearchFunc(sorted, other, bySource)
		return isAmong && !isPrototype(b.Def(other))
	}
	return slices.DeleteFunc(slices.Clone(syms), func(sym facts.Sym) bool {
		return isPrototype(b.Def(sym)) && slices.ContainsFunc(b.counterparts(sym), definedHere)
	})
}

// Defined drops from syms each prototype whose definition is among them, since the two are one symbol.
func (r *Resolver) Defined(syms []facts.Sym) []facts.Sym {
	b := r.acquire()
	defer r.release(b)
	return b.withoutPrototypes(syms)
}

// Counterparts lists, in order, the other declarations of a function, a variable or a type.
func (r *Resolver) Counterparts(sym facts.Sym) []facts.Sym {
	b := r.acquire()
	defer r.release(b)
	return slices.SortedFunc(slices.Values(b.counterparts(sym)), bySource)
}
