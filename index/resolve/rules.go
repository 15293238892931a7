package resolve

import (
	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// rules is all that the resolver knows of one family of languages.
type rules struct {
	moduleRules
	library *library.Library

	// implicitThis puts a type's members, inherited ones too, in scope in its methods.
	implicitThis bool
	// overloads gathers methods from all supertypes, and chooses by argument types.
	overloads bool
	// embedding promotes members shallowest first, and implements interfaces by shape.
	embedding bool
	// traits attaches members and supertypes to a type from Impl blocks.
	traits bool
	// openLibraries lets the repository add members and supertypes to a library's
	// types, tuples among them.
	openLibraries bool
	// associatedTypes lets a supertype's arguments be made of the type's own member types.
	associatedTypes bool
	// dynamic lets a value have members that its type does not declare.
	dynamic bool
	// objects makes any value a bag of properties: a field can implement a method, an
	// index signature covers what is not declared, and imports are private to a file.
	objects bool
	// classBodies puts a class's attributes in scope in its body, but not in its
	// methods, and reads them through their __get__.
	classBodies bool
	// mergesDeclarations makes namesakes in one scope parts of one thing. Otherwise
	// they are alternatives, of which a build or a run picks one.
	mergesDeclarations bool
	// sealedModules stops a name lookup at the nearest module.
	sealedModules bool
	// looseGlobals makes a name that is declared nowhere in reach a guess, because
	// the language has ways to supply it that the graph cannot see.
	looseGlobals bool
	// properties lets a field override or implement another.
	properties bool
	// typesDispatch lets a static member implement an interface's.
	typesDispatch bool
	// pointers gives a pointer or an array the type of what it points at.
	pointers bool
	// jvm lets the languages that have it see each other's definitions (jvm.go).
	jvm bool
	// applies names the method that runs when a singleton object is called.
	applies string
	// protocol names the members that stand behind syntax, such as a loop's.
	protocol map[facts.Op][]string
}

// moduleRules is how a language finds things in other files.
type moduleRules interface {
	lookupRules
	// module is what a specifier means at a place: nil if it should be in the
	// repository and is not, and foreign if it is a library.
	module(b *binder, from facts.Sym, specifier string) *value
	// inModule looks a name up in a module on behalf of a file.
	inModule(b *binder, m *value, q query) found
	// global looks up a name that its file neither declares nor imports by name.
	// Wildcard imports come after it, unless it consults them itself.
	global(b *binder, q query) found
	// attached lists the members of a type that are declared outside it.
	attached(b *binder, r *rules, owner *value, name string) []facts.Sym
	// reachable reports whether code in a file is allowed to name a definition.
	reachable(b *binder, sym facts.Sym, from facts.FileID) bool
}

// sharedScopes is what module rules add if a scope or a type can span files, and
// so cannot be read from one file's definitions.
type sharedScopes interface {
	// name looks up a bare name, in place of the walk through one file's scopes.
	name(b *binder, scope facts.Sym, q query) found
	// parts lists the other declarations that add supertypes and constructors to a type.
	parts(b *binder, typ facts.Sym) []facts.Sym
	// absent revises the finding that a member belongs to a library.
	absent(b *binder, receiver *value, q query, f found) found
	// called revises what a name means, given that it is called with these arguments.
	called(b *binder, f found, args arguments) found
	// choose and signature take the place of the binder's choose and signatureOf.
	choose(b *binder, hits []hit, args arguments) (chosen []hit, sure bool)
	signature(b *binder, hits []hit, explicit []*value, args arguments) signature
	// overrides reports whether a member stands in for its namesake base.
	overrides(b *binder, member, base facts.Sym) bool
	// suits reports whether a reference has the arguments that a definition takes.
	suits(b *binder, h hit, file facts.FileID, ref *facts.Ref) bool
}

func (r *rules) shared() sharedScopes {
	shared, _ := r.moduleRules.(sharedScopes)
	return shared
}

// query is a name to look up on behalf of a file.
type query struct {
	from  facts.FileID
	name  string
	space facts.Space
	// generics counts the type arguments that are written after the name.
	generics int
	// follower is facts.Assigned or facts.Updated if the name is written to.
	follower string
	// seen holds the modules whose wildcards this search has already followed.
	seen map[typeKey]bool
}

// plain is the module rules of a language that has none: names stay in their file.
// Other rules embed it for the parts that they do not need.
type plain struct{ ordinary }

func (plain) module(*binder, facts.Sym, string) *value { return foreignValue }

func (plain) inModule(b *binder, m *value, q query) found { return b.inScope(m.sym, q, nil) }

func (plain) global(*binder, query) found { return found{} }

func (plain) attached(*binder, *rules, *value, string) []facts.Sym { return nil }

func (plain) reachable(b *binder, sym facts.Sym, from facts.FileID) bool {
	return sym.File == from || !b.def(sym).Is(facts.Private)
}

var plainRules = rules{moduleRules: plain{}, library: library.None, looseGlobals: true}

// Libraries take the file ids below noSym's.
func libraryID(l *library.Library) facts.FileID { return facts.FileID(-2 - l.Index) }

func libraryFile(id facts.FileID) *facts.File {
	if id == noSym.File {
		return noFacts
	}
	return library.At(int(-2 - id)).Facts()
}

// inStandard looks a name up in a language's model of its standard library.
func (b *binder) inStandard(r *rules, name string) found {
	id := libraryID(r.library)
	return b.inScope(facts.Sym{File: id, Def: facts.NoDef}, query{from: id, name: name}, nil)
}

// builtin is a value of one of a language's own types.
func (b *binder) builtin(r *rules, name string, args ...*value) *value {
	if name == "" {
		return nothingValue
	}
	if f := b.inStandard(r, name); f.ok() {
		return b.instantiate(b.valueOf(f), args)
	}
	return foreignNamed(name, args...)
}
