package resolve

import (
	"slices"

	"greppy/index/facts"
)

// Namespaces is the Modules of the languages in which a definition's qualified name, and
// not its file, says what it is. A language without namespaces has just the root.
type Namespaces struct{}

// Import takes the specifier for the name of a namespace.
func (Namespaces) Import(_ *Binder, _ facts.Sym, specifier string) *Value { return Package(specifier) }

// InModule finds what any file declares in the namespace. What none does is a library's.
func (Namespaces) InModule(b *Binder, m Module, q Query) Found {
	r, space := b.rules(q.From), m.Name
	if m.Sym != NoSym {
		space = b.fullName(m.Sym)
	}
	f := b.inNamespace(space, q)
	if q.ViaWildcard() {
		f.Value = nil // a wildcard brings in no nested namespace
		return f
	}
	allOurs := m.Sym != NoSym && b.Def(m.Sym).Visible()
	if f.Ok() || allOurs || !r.mayBeLibrary(space) {
		return f
	}
	if b.hasNativePackage(r, dotted(space, q.Name)) {
		return Found{Value: Package(dotted(space, q.Name))}
	}
	return FileModules{}.Undeclared(b, q)
}

// mayBeLibrary reports whether a name that the repository lacks is taken for a library's.
func (r *Rules) mayBeLibrary(name string) bool {
	return r.Words.Standard == "" || name == r.Words.Standard
}

// Around finds what the scope imports by name, and then what its namespace has.
func (Namespaces) Around(b *Binder, scope facts.Sym, q Query) Found {
	f := b.InScope(scope, q, isLocalImport)
	if b.endsSearch(b.rules(q.From), f) {
		return f
	}
	return b.withOuter(f, b.inNamespace(b.fullName(scope), q))
}

// Undeclared leaves the name open: a receiver that the graph cannot see, or a macro, may
// still supply any of its namesakes.
func (Namespaces) Undeclared(b *Binder, q Query) Found {
	// What a build script sees depends on its own text.
	if r := b.rules(q.From); len(b.Defining(q.Name)) > few && !b.isBuildScript(q.From) {
		return b.RememberLookup(undeclaredKey{r, q.Name, q.Space, b.onlyFunctions(q.From)}, func() Found { return b.undeclared(q) })
	}
	return b.undeclared(q)
}

type undeclaredKey struct {
	*Rules
	name          string
	space         facts.Space
	onlyFunctions bool
}

func (b *Binder) undeclared(q Query) Found {
	r, f := b.rules(q.From), Unknown
	mayBeMember := r.ClassScope == ImplicitReceiver && !b.onlyFunctions(q.From)
	namesData := false // something here that is no function has the name
	for sym, d := range b.Namesakes(q.From, q.Name) {
		if !d.Visible() || !admits(q.Space, d) || d.Kind == facts.Constructor || !b.visibleAcross(sym, q.From) {
			continue
		}
		namesData = namesData || !d.Kind.Callable()
		if mayBeMember && b.IsMember(sym) {
			f.maybe = append(f.maybe, hit{sym: sym})
		}
	}
	if namesData {
		return f
	}
	if standard := b.Standard(q); standard.Ok() {
		return standard
	}
	if f.maybe == nil && r.mayBeLibrary(q.Name) {
		f.Value = Foreign(q.Name)
	}
	return f
}

// Attached finds extensions, and the members of a type's other declarations.
func (Namespaces) Attached(b *Binder, owner *Value, q Query) (syms []facts.Sym) {
	if !owner.is(instance) && !owner.namedForeign() {
		return nil
	}
	full := b.fullTypeName(owner, "")
	for sym, d := range b.NamesakesBy(&byExtendedType, q.From, q.Name, full) {
		if d.Kind == facts.Import || d.Kind == facts.Impl || d.Is(facts.Outward) {
			continue
		}
		inside := owner.is(instance) && b.Parent(sym) == owner.sym
		if !inside && b.SameRules(sym.File, q.From) && b.addsTo(sym, owner, full) {
			syms = append(syms, sym)
		}
	}
	return syms
}

// byExtendedType groups definitions by the full name of the type that they may add to.
var byExtendedType = Grouping{Keys: func(b *Binder, sym facts.Sym, d *facts.Def) []string {
	switch {
	case d.Kind == facts.Import, d.Kind == facts.Impl, b.rules(sym.File).Linking == Headers && d.Kind.Callable():
		return nil
	case b.isExtension(sym):
		return []string{b.fullTypeName(b.extended(sym), "")}
	}
	return b.namespacesOf(sym)
}}

// namespacesOf lists the qualified names under which a definition is found.
func (b *Binder) namespacesOf(sym facts.Sym) []string {
	if b.Def(sym).Kind == facts.Variant && b.Def(b.Parent(sym)).Is(facts.Embedded) {
		return []string{b.container(sym), b.container(b.Parent(sym))}
	}
	return []string{b.container(sym)}
}

// In byNamespace, the private definitions and the openings of a namespace stand apart, under a key with one of these ends.
const privateEnd, openingEnd = " private", " opening"

var byNamespace = Grouping{Keys: func(b *Binder, sym facts.Sym, d *facts.Def) []string {
	if d.Kind == facts.Import || d.Kind == facts.Constructor {
		return nil
	}
	keys := b.namespacesOf(sym)
	for i := range keys {
		if opensNamespace(d) {
			keys[i] += openingEnd
		} else if d.Is(facts.Private) {
			keys[i] += privateEnd
		}
	}
	return keys
}}

func opensNamespace(d *facts.Def) bool { return d.Kind == facts.Module && d.Is(facts.Hidden) }

// addsTo reports whether a definition outside a type, whose full name is given, is its member.
func (b *Binder) addsTo(sym facts.Sym, owner *Value, full string) bool {
	d := b.Def(sym)
	switch {
	case b.rules(sym.File).Linking == Headers:
		nestedType := d.Kind.IsType() && d.Owner != "" && b.container(sym) == full
		return nestedType || sym.File == owner.sym.File && b.isUnscopedConstant(sym, full)
	case b.isExtension(sym):
		return b.fullTypeName(b.extended(sym), "") == full
	}
	reopened := b.Def(owner.sym).Is(facts.Partial) || b.Def(b.Parent(sym)).Kind == facts.Impl
	return reopened && b.container(sym) == full
}

// Reachable keeps a private definition to its file, and to those that take that file in.
func (Namespaces) Reachable(b *Binder, sym facts.Sym, from facts.FileID) bool {
	return FileModules{}.Reachable(b, sym, from) || b.rules(from).Linking != ByName && b.includes(from, sym.File)
}

// inNamespace finds what the files of the project declare in one namespace.
func (b *Binder) inNamespace(space string, q Query) Found {
	r := b.rules(q.From)
	candidates, groups := b.grouped(&byNamespace, q.From, q.Name)
	openings := candidates
	if groups != nil {
		candidates, openings = slices.Concat(groups[space], b.inReach(groups[space+privateEnd], q.From)), groups[space+openingEnd]
		slices.SortFunc(candidates, bySource)
	}
	syms := kept(slices.Compact(candidates), func(sym facts.Sym) bool { return !opensNamespace(b.Def(sym)) && b.declaresIn(space, sym, q) })
	isNamespace := slices.ContainsFunc(openings, func(sym facts.Sym) bool { return opensNamespace(b.Def(sym)) && b.declaresIn(space, sym, q) })
	seesSubpackages := space == "" || r.OuterScopes != RootOnly
	if syms == nil && !isNamespace && seesSubpackages {
		isNamespace = b.hasNativePackage(r, dotted(space, q.Name))
	}
	if isNamespace && (syms == nil || b.typesOfAnotherBuild(syms, q)) {
		return Found{Value: Package(dotted(space, q.Name))}
	}
	if q.Space == facts.Types {
		syms = kept(syms, func(sym facts.Sym) bool { return b.takesGenerics(sym, q) })
	}
	return b.pick(syms, q)
}

// declaresIn reports whether a definition is one that a query can find in a namespace.
func (b *Binder) declaresIn(space string, sym facts.Sym, q Query) bool {
	d := b.Def(sym)
	switch {
	case d.Kind == facts.Import, d.Kind == facts.Constructor, d.Is(facts.Outward), !admits(q.Space, d):
		return false
	case b.inOtherLanguage(sym, q.From) && !crossesLanguages(d):
		return false
	case d.Owner != "" && d.Kind.Callable() && b.rules(q.From).dynamic(): // a method that is stored in a value
		return false
	}
	inIt := b.container(sym) == space || b.isUnscopedConstant(sym, space)
	return inIt && Namespaces{}.Reachable(b, sym, q.From)
}

// typesOfAnotherBuild reports whether syms, which share a namespace's name, are types that
// the asking file is not built with. No build has both, but a build script may declare one.
func (b *Binder) typesOfAnotherBuild(syms []facts.Sym, q Query) bool {
	if b.rules(q.From).Linking != ByName || q.Space == facts.Types {
		return false
	}
	return every(syms, func(sym facts.Sym) bool { return sym.File != q.From && b.Def(sym).Kind.IsType() })
}

// takesGenerics reports whether a definition has as many type parameters as a name is
// written with. A method's can also be inferred from its arguments.
func (b *Binder) takesGenerics(sym facts.Sym, q Query) bool {
	if !b.rules(q.From).GenericArity {
		return true
	}
	d := b.Def(sym)
	inferred := q.generics == 0 && d.Kind.Callable() && d.Params != 0
	return inferred || len(b.typeParams(sym)) == q.generics
}

// isUnscopedConstant reports whether sym stands in space through its enum, as RED does in `enum color { RED }`.
func (b *Binder) isUnscopedConstant(sym facts.Sym, space string) bool {
	return b.Def(sym).Kind == facts.Variant && b.Def(b.Parent(sym)).Is(facts.Embedded) && b.container(b.Parent(sym)) == space
}

// pick narrows the definitions of one qualified name to those that a file means.
func (b *Binder) pick(syms []facts.Sym, q Query) (f Found) {
	r := b.rules(q.From)
	syms = b.preferInContext(syms, q)
	// Overloads and the parts of one type stay together. Of copies, the nearest is meant.
	belongsWithOthers := func(sym facts.Sym) bool {
		d := b.Def(sym)
		isOverload := r.overloadsByType() && d.Kind.Callable() && !b.sameOverload(sym, syms[0])
		return isOverload || d.Is(facts.Partial|facts.Platform)
	}
	if len(syms) > 1 && !slices.ContainsFunc(syms, belongsWithOthers) {
		syms = b.Closest(preferred(syms, func(sym facts.Sym) bool { return sym.File == q.From }), b.Path(q.From))
		f.Ambiguous = !every(syms, func(sym facts.Sym) bool { return sym.File == syms[0].File })
	}
	for _, sym := range syms {
		notSourced := r.Linking == Sourcing && !b.includes(q.From, sym.File)
		testStandIn := r.dynamic() && b.Def(sym).Kind.Callable() && b.File(sym.File).Test && !b.File(q.From).Test
		f.hits = append(f.hits, hit{sym: sym})
		f.Ambiguous = f.Ambiguous || notSourced || testStandIn
	}
	return f
}

// preferInContext keeps the namesakes that suit what the file includes, and the place of the name.
func (b *Binder) preferInContext(syms []facts.Sym, q Query) []facts.Sym {
	r := b.rules(q.From)
	if r.Linking != ByName {
		syms = preferred(syms, func(sym facts.Sym) bool { return b.includes(q.From, sym.File) })
	}
	if q.Space == facts.Types {
		syms = preferred(syms, func(sym facts.Sym) bool { return !b.Def(sym).Is(facts.Singleton) })
	} else if r.Linking == Headers { // `struct stat`, beside the function stat
		syms = preferred(syms, func(sym facts.Sym) bool { return !b.Def(sym).Kind.IsType() })
	}
	syms = preferred(syms, func(sym facts.Sym) bool { return b.takesGenerics(sym, q) })
	if r.Linking == Headers {
		return b.prototypesFirst(syms)
	}
	return syms
}
