package resolve

import (
	"fmt"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// namespaces is the rules of the languages in which a definition's qualified name,
// and not its file, says what it is. A language without namespaces has just the root.
type namespaces struct {
	ordinary
	// callsConstructors lets a constructor be called by its own name, as any method is.
	callsConstructors bool
	// innermost keeps the namespaces around the innermost one out of scope.
	innermost bool
	// constantsNest lets only capitalised names reach past the innermost type or module.
	constantsNest bool
	// includes makes what a file takes in, directly or not, hide all else.
	includes bool
	// prototypes pairs declarations with their definitions.
	prototypes bool
	// flat puts nested functions in the root too, and is sure of none that no include reaches.
	flat bool
}

var (
	cRules      = typedRules(namespaces{includes: true, prototypes: true})
	csharpRules = typedRules(namespaces{})
	kotlinRules = typedRules(namespaces{innermost: true})
	scalaRules  = typedRules(namespaces{})
	swiftRules  = typedRules(namespaces{})
	phpRules    = rules{moduleRules: namespaces{innermost: true, callsConstructors: true}, library: library.None, dynamic: true}
	rubyRules   = rules{moduleRules: namespaces{constantsNest: true, callsConstructors: true}, library: library.None, dynamic: true, implicitThis: true, mergesDeclarations: true}
	elixirRules = rules{moduleRules: namespaces{constantsNest: true}, library: library.None}
	bashRules   = rules{moduleRules: namespaces{includes: true, flat: true}, library: library.None}
	luaRules    = rules{moduleRules: luaModules{}, library: library.None, dynamic: true}
)

func typedRules(n namespaces) rules {
	return rules{moduleRules: n, library: library.Containers, implicitThis: true, overloads: true, mergesDeclarations: !n.prototypes}
}

func dotted(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "." + name
}

// fullName is a definition's qualified name. Where it has none, it is a name that nothing else has.
func (n namespaces) fullName(b *binder, sym facts.Sym) string {
	switch d := b.def(sym); {
	case sym.Def == facts.NoDef:
		return ""
	case d.Kind == facts.Impl && d.Type != 0:
		return n.typeName(b, b.selfOf(sym), d.Name)
	case d.Name != "" && (d.Kind.IsType() || d.Kind == facts.Module):
		return dotted(n.container(b, sym), d.Name)
	}
	return fmt.Sprint(sym)
}

func (n namespaces) typeName(b *binder, v *value, written string) string {
	for v.is(all) {
		v = v.args[0]
	}
	if v.is(instance) && !inLibrary(v.sym) {
		return n.fullName(b, v.sym)
	}
	return "?" + written
}

// container is the qualified name of what a definition is in.
func (n namespaces) container(b *binder, sym facts.Sym) string {
	d := b.def(sym)
	if n.flat || d.Parent == facts.NoDef && d.Owner == "" {
		return ""
	}
	place := remember(b, &b.modules, nameKey{scope: sym}, func() *value {
		outer := n.fullName(b, b.parent(sym))
		if n.prototypes && d.Owner != "" && d.Supers != 0 && !d.Kind.IsType() {
			if owner := b.ownerOf(sym); owner.is(instance) || owner.is(all) {
				return packageModule(n.typeName(b, owner, d.Owner))
			}
		} else if d.Supers != 0 && !d.Kind.IsType() && d.Kind != facts.Module {
			return packageModule(outer) // an extension is imported from where it stands
		}
		return packageModule(dotted(outer, strings.ReplaceAll(d.Owner, "::", ".")))
	})
	if place == nil {
		return "?"
	}
	return place.name
}

func (namespaces) module(_ *binder, _ facts.Sym, specifier string) *value {
	return packageModule(specifier)
}

// in finds what the files of the project declare in one namespace.
func (n namespaces) in(b *binder, space string, q query) found {
	var syms []facts.Sym
	isNamespace := false
	b.namesakes(b.defining(q.name), b.rules(q.from), q.name, func(sym facts.Sym, d *facts.Def) {
		hidden := d.Kind == facts.Module && d.Is(facts.Hidden)
		switch {
		case d.Kind == facts.Import || d.Is(facts.Outward) || d.Kind == facts.Constructor || !admits(q.space, d) || hidden && isNamespace:
		case d.Owner != "" && !n.prototypes && d.Kind.Callable() && b.rules(q.from).dynamic:
		case n.container(b, sym) != space && !n.spills(b, sym, space) || !n.reachable(b, sym, q.from):
		case hidden:
			isNamespace = true
		default:
			syms = append(syms, sym)
		}
	})
	if syms == nil && isNamespace {
		return found{val: packageModule(dotted(space, q.name))}
	}
	return n.pick(b, syms, q)
}

// spills reports whether sym is a constant of a C enum that stands in space.
func (n namespaces) spills(b *binder, sym facts.Sym, space string) bool {
	return b.def(sym).Kind == facts.Variant && b.def(b.parent(sym)).Is(facts.Embedded) && n.container(b, b.parent(sym)) == space
}

func narrowed(syms []facts.Sym, keep func(facts.Sym) bool) []facts.Sym {
	if kept := slices.DeleteFunc(slices.Clone(syms), func(sym facts.Sym) bool { return !keep(sym) }); len(kept) > 0 {
		return kept
	}
	return syms
}

// pick narrows the definitions of one qualified name to those that a file means.
func (n namespaces) pick(b *binder, syms []facts.Sym, q query) (f found) {
	r := b.rules(q.from)
	included := func(sym facts.Sym) bool { return b.takesIn(q.from, sym.File) }
	if len(syms) > 1 {
		if n.includes {
			syms = narrowed(syms, included)
		}
		if n.prototypes && q.space != facts.Types {
			syms = narrowed(syms, func(sym facts.Sym) bool { return !b.def(sym).Kind.IsType() })
		}
		if q.space == facts.Types {
			syms = narrowed(syms, func(sym facts.Sym) bool { return b.def(sym).Twin != facts.Companion })
		}
		syms = n.distinct(b, syms)
		// Overloads and the parts of one type stay together. Of copies, the nearest is meant.
		if !slices.ContainsFunc(syms, func(sym facts.Sym) bool {
			d := b.def(sym)
			return d.Twin == facts.Partial || r.overloads && d.Kind.Callable() && !n.sameSignature(b, sym, syms[0])
		}) {
			syms = b.closest(narrowed(syms, func(sym facts.Sym) bool { return sym.File == q.from }), q.from)
			f.ambiguous = slices.ContainsFunc(syms, func(sym facts.Sym) bool { return sym.File != syms[0].File })
		}
	}
	for _, sym := range syms {
		f.hits = append(f.hits, hit{sym: sym})
		f.ambiguous = f.ambiguous || n.flat && !included(sym)
	}
	return f
}

func (n namespaces) inModule(b *binder, m *value, q query) found {
	space := m.name
	if m.sym != noSym {
		space = n.fullName(b, m.sym)
	}
	if f := n.in(b, space, q); f.ok() || q.seen != nil || m.sym != noSym && b.def(m.sym).Visible() || n.prototypes {
		return f
	}
	if f := b.inStandard(b.rules(q.from), q.name); f.ok() {
		return f
	}
	return found{val: foreignNamed(q.name)}
}

func (n namespaces) global(b *binder, q query) found { return n.in(b, "", q) }

// name looks a bare name up from a scope outward, in all the files that share each scope.
func (n namespaces) name(b *binder, scope facts.Sym, q query) found {
	r := b.rules(q.from)
	nests := !n.constantsNest || q.name[0] >= 'A' && q.name[0] <= 'Z'
	static, passed := false, false
	for s := scope; ; s = b.parent(s) {
		var f found
		d, top := b.def(s), s.Def == facts.NoDef
		namespace := top || d.Kind == facts.Module && d.Type == 0
		switch {
		case namespace:
			f = b.inScope(s, q, func(d *facts.Def) bool { return d.Kind == facts.Import })
			if !f.ok() && !f.open && (top || !passed) {
				f = n.in(b, n.fullName(b, s), q)
			}
			passed = passed || n.innermost || !nests
		case holdsMembers(d.Kind) && r.implicitThis || d.Kind == facts.Module:
			if self := b.selfOf(s); (nests || !passed) && d.Kind != facts.Variant {
				if r.dynamic && (static || s == scope) {
					self = staticOf(self)
				}
				f = n.inherited(b, self, q)
			}
			passed = passed || !nests
		case d.Kind == facts.Impl:
			f = b.inScope(s, q, nil)
		case !holdsMembers(d.Kind):
			static = static || d.Is(facts.Static)
			if f = b.inScope(s, q, lexical); !f.ok() && d.Owner != "" && r.implicitThis {
				f = n.inherited(b, b.ownerOf(s), q)
			}
		}
		if !f.ok() && !f.open {
			f = n.imported(b, s, q)
		}
		if f.ok() || f.open {
			return f
		}
		if top {
			return n.unbound(b, q)
		}
	}
}

// inherited finds a member of the receiver by its bare name.
func (n namespaces) inherited(b *binder, self *value, q query) found {
	f := b.member(self, q)
	hits := slices.DeleteFunc(slices.Clone(f.hits), func(h hit) bool { return inLibrary(h.sym) })
	for i, h := range hits {
		hits[i].viaType = h.viaType || b.def(h.sym).Is(facts.Receiver)
	}
	return found{hits: hits}
}

// imported gathers from all the wildcards of a scope, since each may add an overload.
func (n namespaces) imported(b *binder, scope facts.Sym, q query) (f found) {
	wildcards := b.children(scope, "*")
	if scope.Def == facts.NoDef {
		b.namesakes(b.defining(facts.Everywhere), b.rules(q.from), facts.Everywhere, func(sym facts.Sym, _ *facts.Def) {
			wildcards = append(wildcards, sym)
		})
	}
	q.seen = map[typeKey]bool{}
	for _, sym := range wildcards {
		source := b.eval(sym.File, b.def(sym).Type)
		if source.is(instance) {
			source = staticOf(source)
		}
		if next := b.fromWildcard(source, q); len(next.hits) > 0 {
			next.ambiguous = len(f.hits) > 0 && f.hits[0].sym != next.hits[0].sym
			f = f.merge(next)
		}
	}
	return f
}

// unbound is a name that no scope has. A receiver that the graph cannot see, or
// a macro, may still supply any of its namesakes.
func (n namespaces) unbound(b *binder, q query) found {
	r := b.rules(q.from)
	f, known := found{open: true}, false
	b.namesakes(b.defining(q.name), r, q.name, func(sym facts.Sym, d *facts.Def) {
		if !d.Visible() || !admits(q.space, d) || d.Kind == facts.Constructor {
			return
		}
		known = known || !d.Kind.Callable()
		if r.implicitThis && b.isMember(sym) && !strings.HasSuffix(b.src.Path(q.from), ".c") {
			f.maybe = append(f.maybe, hit{sym: sym})
		}
	})
	if standard := b.inStandard(r, q.name); !known && standard.ok() {
		return standard
	}
	if !known && f.maybe == nil && (!n.prototypes || q.name == "std") {
		f.val = foreignNamed(q.name)
	}
	return f
}

func (n namespaces) reachable(b *binder, sym facts.Sym, from facts.FileID) bool {
	return plain{}.reachable(b, sym, from) || n.includes && b.takesIn(from, sym.File)
}

func (n namespaces) selectable(d *facts.Def, _ facts.Space) bool {
	return d.Kind != facts.Constructor || n.callsConstructors
}

// attached finds extensions, and the members of a type's other declarations.
func (n namespaces) attached(b *binder, owner *value, name string) (syms []facts.Sym) {
	if !owner.is(instance) {
		return nil
	}
	full, reopened := n.fullName(b, owner.sym), b.def(owner.sym).Twin == facts.Partial
	b.namesakes(b.defining(name), b.rules(owner.sym.File), name, func(sym facts.Sym, d *facts.Def) {
		switch parent := b.def(b.parent(sym)); {
		case b.parent(sym) == owner.sym && !isExtension(d) || d.Kind == facts.Import || d.Kind == facts.Impl || d.Is(facts.Outward):
		case n.prototypes:
			if n.spills(b, sym, full) && sym.File == owner.sym.File {
				syms = append(syms, sym)
			}
		case isExtension(d):
			if n.typeName(b, b.evalList(sym.File, d.Supers)[0], "") == full && b.parent(sym) != owner.sym {
				syms = append(syms, sym)
			}
		case (reopened || parent.Kind == facts.Impl) && n.container(b, sym) == full:
			syms = append(syms, sym)
		}
	})
	return syms
}

func isExtension(d *facts.Def) bool {
	return d.Supers != 0 && !holdsMembers(d.Kind) && d.Kind != facts.Module
}

// parts lists the other declarations that add to a type.
func (n namespaces) parts(b *binder, typ facts.Sym) (parts []facts.Sym) {
	own := b.def(typ)
	if inLibrary(typ) || own.Name == "" {
		return nil
	}
	b.namesakes(b.defining(own.Name), b.rules(typ.File), own.Name, func(sym facts.Sym, d *facts.Def) {
		if sym != typ && (d.Kind == facts.Impl || d.Twin == facts.Partial) && n.fullName(b, sym) == n.fullName(b, typ) {
			parts = append(parts, sym)
		}
	})
	return parts
}

// absent decides about a member that a library seems to own. That is sure only of a
// type that is named, and that nothing here extends by that name.
func (n namespaces) absent(b *binder, receiver *value, q query, f found) found {
	r := b.rules(q.from)
	if receiver.is(foreign) && receiver.name == "" || r.dynamic && receiver.is(instance) {
		return unknown
	}
	b.namesakes(b.defining(q.name), r, q.name, func(sym facts.Sym, d *facts.Def) {
		if !n.prototypes && !r.dynamic && (isExtension(d) || b.parentKind(sym) == facts.Impl) {
			f.maybe, f.val = append(f.maybe, hit{sym: sym}), nil
		}
	})
	if f.val.is(foreign) && (receiver.is(instance) || receiver.name != "std") {
		f.val = b.derived(f.val.args)
	}
	return f
}

// settle has the last word on a reference.
func (n namespaces) settle(b *binder, file facts.FileID, ref *facts.Ref, f found) found {
	node := b.file(file).Node(ref.Node)
	fits := func(h hit) bool {
		d := b.def(h.sym)
		if node.Op != facts.OpCall || !d.Kind.Callable() || d.Is(facts.Variadic) {
			return true
		}
		count := len(b.argumentNodes(arguments{file, node.B}))
		return accepts(b.callParams(h), count) || h.receiver == nil && d.Is(facts.Receiver) && accepts(b.callParams(h), count+1)
	}
	f.maybe = slices.DeleteFunc(slices.Clone(f.maybe), func(h hit) bool { return !fits(h) })
	overloaded := b.rules(file).overloads && !strings.HasSuffix(b.src.Path(file), ".c") || b.rules(file) == &elixirRules
	if overloaded && len(f.hits) > 0 {
		if fitting := slices.DeleteFunc(slices.Clone(f.hits), func(h hit) bool { return !fits(h) }); len(fitting) > 0 {
			f.hits = fitting
		} else {
			f.ambiguous, f.open = true, true // it means an overload that lies elsewhere
		}
		if first := f.hits[0].sym; node.Op != facts.OpCall && b.def(first).Kind.Callable() && ref.Relation != facts.AsImport {
			f.ambiguous = f.ambiguous || slices.ContainsFunc(f.hits, func(h hit) bool { return b.def(h.sym).Twin != b.def(first).Twin })
		}
	}
	if n.prototypes {
		f.hits = n.withCounterparts(b, f.hits)
	}
	return f
}
