package resolve

import (
	"math"
	"slices"

	"greppy/index/facts"
)

// Fate says where a reference ends. Unlike a Binding, it tells a name that is missing from one that is a library's, so that
// two states of a repository can be compared.
type Fate uint8

// The fates.
const (
	// Bound: it reaches a definition or a file, a library through one of our modules, or something of which nothing is known.
	Bound Fate = iota
	// OnlyDeclared: it reaches a prototype, and no definition.
	OnlyDeclared
	// Misfit: it calls something that does not take its arguments.
	Misfit
	// Lacking: one of our modules or types is asked for a name that it does not have.
	Lacking
	// Unseen: like Lacking, but a supertype, a subtype or a wildcard import that cannot be followed may supply the name.
	Unseen
	// Undeclared: no scope has a bare name.
	Undeclared
	// InPackage: it names a package, which some languages assume of any name that they cannot find.
	InPackage
	// LeadsOutside: its path leads to nothing in the repository.
	LeadsOutside
)

// maxImportHops ends a cycle of modules that import a name from each other.
const maxImportHops = 16

// Fate follows a reference to its end.
func (r *Resolver) Fate(file facts.FileID, ref facts.Ref) Fate {
	b := r.acquire()
	defer r.release(b)
	f := b.bind(file, &ref)
	if ref.Name == facts.Unspelled {
		return Bound
	}
	if b.misfits(file, &ref, f) {
		return Misfit
	}
	if len(f.hits) > 0 && every(f.hits, func(h hit) bool { return !inLibrary(h.sym) && b.lacksDefinition(h.sym) }) {
		return OnlyDeclared
	}
	return b.fate(file, b.File(file).CalleeID(ref.Node), f, 0)
}

func (b *Binder) lacksDefinition(sym facts.Sym) bool {
	isDefinition := func(other facts.Sym) bool { return !isPrototype(b.Def(other)) }
	return b.rules(sym.File).Linking == Headers && isPrototype(b.Def(sym)) && !slices.ContainsFunc(b.counterparts(sym), isDefinition)
}

// misfits reports whether a call surely means functions of the repository, and none of them takes its arguments.
func (b *Binder) misfits(file facts.FileID, ref *facts.Ref, f Found) bool {
	if ref.Relation != facts.AsCall || ref.Args == facts.AnyArgs {
		return false
	}
	// Only a language that chooses among overloads records a call's arguments. The others count them.
	r, call := b.rules(file), b.File(file).Node(ref.Node)
	args, passed, hits := arguments{file, call.B}, unlabelled(int(ref.Args)), f.hits
	if call.Op == facts.OpCall {
		// What the name alone means, since a call that suits nothing may have been left to a library.
		passed, hits = b.passed(args), b.bindNode(file, call.A).hits
	}
	if len(hits) > 0 && every(hits, func(h hit) bool { return b.Def(h.sym).Kind == facts.Class }) {
		hits = b.constructors(b.instantiate(b.ValueOf(Found{hits: hits[:1]}), nil))
	}
	suits := func(h hit) bool {
		d := b.Def(h.sym)
		mayBeWrapped := r.Typing == Dynamic && d.Start != d.Decl // by a decorator, which may pass arguments of its own
		switch {
		case !d.Kind.Callable(), d.Kind == facts.Macro, d.Is(facts.Property), inLibrary(h.sym), mayBeWrapped, b.ignoresArity(h.sym):
			return true
		case !b.takes(h, passed):
			return false
		}
		return call.Op != facts.OpCall || r.Overloading == NoOverloading || b.rate(r, h, passed, b.argumentTypes(r, args)).worst != mismatch
	}
	return len(hits) > 0 && !slices.ContainsFunc(hits, suits) && !slices.ContainsFunc(f.hits, func(h hit) bool { return inLibrary(h.sym) })
}

func (b *Binder) fateOfNode(file facts.FileID, id facts.NodeID, hops int) Fate {
	if hops > maxImportHops {
		return Lacking
	}
	return b.fate(file, id, b.lookup(file, id, facts.Any), hops+1)
}

// fate judges a node by what its lookup found.
func (b *Binder) fate(file facts.FileID, id facts.NodeID, f Found, hops int) Fate {
	m, isModule := f.Value.Module()
	switch {
	case len(f.hits) > 0, isModule && m.Sym != NoSym:
		return Bound
	case isModule:
		return InPackage
	}
	switch n := b.File(file).Node(id); n.Op {
	case facts.OpModule:
		return LeadsOutside
	case facts.OpName:
		return b.fateOfName(b.scopeOf(file, n.A), n.Name, hops)
	case facts.OpMember:
		return b.fateOfMember(file, n, f, hops)
	case facts.OpFirst:
		return b.fate(file, b.File(file).CalleeID(n.A), f, hops)
	}
	return Bound
}

func (b *Binder) fateOfName(scope facts.Sym, name string, hops int) Fate {
	fate := Undeclared
	for ; ; scope = b.Parent(scope) {
		for _, sym := range b.Children(scope, name) {
			if d := b.Def(sym); isLocalImport(d) {
				return b.fateOfNode(sym.File, d.Type, hops)
			} else if d.Kind == facts.TypeParam {
				return Bound
			}
		}
		if scope.Def == facts.NoDef {
			return fate
		}
		if holdsMembers(b.Def(scope).Kind) && b.rules(scope.File).ClassScope == ImplicitReceiver && b.mayInherit(b.selfOf(scope), scope.File, name) {
			fate = Unseen
		}
	}
}

func (b *Binder) fateOfMember(file facts.FileID, n facts.Node, f Found, hops int) Fate {
	if b.File(file).Node(n.A).Op == facts.OpKeywords {
		return Unseen
	}
	receiver := b.Eval(file, n.A)
	if m, ok := receiver.Module(); ok {
		return b.fateInModule(m, n.Name, hops)
	}
	if receiver.is(static) {
		receiver = b.instantiate(receiver, nil)
	}
	switch receiver = b.oneDeclaration(receiver); {
	case receiver.ours() && b.mayInherit(receiver, file, n.Name):
		return Unseen
	case receiver.ours():
		return Lacking
	case receiver.compound():
		return Unseen
	}
	// The receiver's own name may be what is missing.
	fate := b.fateOfNode(file, n.A, hops)
	if fate == Bound && receiver.fromLibrary() && b.rules(file).extendsLibraries() {
		return Unseen
	}
	return fate
}

func (b *Binder) fateInModule(m Module, name string, hops int) Fate {
	if m.Sym == NoSym {
		return LeadsOutside
	}
	for _, sym := range b.Children(m.Sym, name) {
		if d := b.Def(sym); d.Kind == facts.Import && (d.Is(facts.Exported) || b.rules(sym.File).Typing != PropertyBags) {
			if fate := b.fateOfNode(sym.File, d.Type, hops); fate != LeadsOutside || b.Eval(sym.File, d.Type) == nil {
				return fate
			}
			return Bound
		}
	}
	for _, sym := range b.Children(m.Sym, facts.Wildcard) {
		if b.Eval(sym.File, b.Def(sym).Type).IsForeign() {
			return Unseen
		}
	}
	return Lacking
}

// mayInherit reports whether a value of one of our types may have a member that the type does not declare.
func (b *Binder) mayInherit(typ *Value, from facts.FileID, name string) bool {
	if !typ.ours() {
		return true
	}
	if b.isParam(typ) || b.Member(typ, Query{From: from, Name: name}).Value != nil {
		return true
	}
	if slices.Contains(b.evalList(typ.sym.File, b.Def(typ.sym).Supers), nil) {
		return true
	}
	// Where types are not checked, a base class may call what only its subclasses define.
	defines := func(subtype facts.Sym) bool { return len(b.Children(subtype, name)) > 0 }
	return b.rules(from).Typing == Dynamic && remember(b, &b.definedBelow, nameKey{scope: typ.sym, name: name}, func() bool {
		return slices.ContainsFunc(b.subtypes(typ.sym), defines)
	})
}

// ModuleOf is the module of the repository, or the package, that a node of a file stands for.
func (r *Resolver) ModuleOf(file facts.FileID, node facts.NodeID) (Module, bool) {
	b := r.acquire()
	defer r.release(b)
	b.cut, b.steps = math.MaxInt, 0
	for _, v := range b.Eval(file, node).Alternatives() {
		if m, ok := v.Module(); ok {
			return m, true
		}
	}
	return Module{}, false
}

// Locate finds what a specifier, as a file would write it in an import, leads to. An included file counts as a module.
func (r *Resolver) Locate(file facts.FileID, specifier string) (Module, bool) {
	b := r.acquire()
	defer r.release(b)
	b.cut, b.steps = math.MaxInt, 0
	rules := b.rules(file)
	if rules.Linking != ByName {
		if files := b.included(file, specifier); len(files) > 0 {
			return Module{Sym: Top(files[0])}, true
		}
	}
	if _, namesNoFiles := rules.Modules.(Namespaces); namesNoFiles {
		return Module{}, false
	}
	return rules.Modules.Import(b, Top(file), specifier).Module()
}
