package resolve

import "greppy/index/facts"

// Modules is how a language finds things in other files. An implementation embeds
// FileModules or Namespaces, and replaces what differs. It asks the Repo about
// paths, and the Binder's exported methods about definitions.
type Modules interface {
	// Import is what a specifier means at a place: nil if it should be in the repository
	// and is not, and Foreign if it is a library.
	Import(b *Binder, from facts.Sym, specifier string) *Value
	// InModule looks a name up in an imported module.
	InModule(b *Binder, m Module, q Query) Found
	// Around looks a bare name up in the module that the code stands in, before that
	// module's wildcard imports. The scope is the top of a file, or an inline module.
	Around(b *Binder, scope facts.Sym, q Query) Found
	// Undeclared decides what a bare name means that no scope has.
	Undeclared(b *Binder, q Query) Found
	// Attached lists the members of a type that are declared outside it.
	Attached(b *Binder, owner *Value, q Query) []facts.Sym
	// Reachable reports whether code in a file is allowed to name a definition.
	Reachable(b *Binder, sym facts.Sym, from facts.FileID) bool
}

// Module is a file, an inline module, or a package that spans files.
type Module struct {
	// Sym is the top of the file or the inline module, and NoSym for a package.
	Sym facts.Sym
	// Name is whatever the language's Modules know a package by, such as its directory.
	Name string
}

// Value is the module as the value of an expression.
func (m Module) Value() *Value { return &Value{kind: module, sym: m.Sym, name: m.Name} }

// FileModule is a file as a module.
func FileModule(id facts.FileID) *Value { return Module{Sym: Top(id)}.Value() }

// Package is a module that spans files.
func Package(name string) *Value { return Module{Sym: NoSym, Name: name}.Value() }

// Top is the outermost scope of a file.
func Top(id facts.FileID) facts.Sym { return facts.Sym{File: id, Def: facts.NoDef} }

// Query is a name to look up on behalf of a file.
type Query struct {
	// From is the file that asks. For a member, it may be a library's model, which has no path.
	From facts.FileID
	Name string
	// Space is the kind of thing that the name's place calls for, such as a type or a method.
	Space facts.Space
	// generics counts the type arguments that are written after the name.
	generics int
	// follower is facts.Assigned or facts.Updated if the name is written to.
	follower string
	// search is set once a wildcard import is followed.
	search *wildcardSearch
}

// ViaWildcard reports whether the search came through a wildcard import, which brings in
// only what a module really has.
func (q Query) ViaWildcard() bool { return q.search != nil }

// Lowercase reports whether the name starts as that of a package or a variable does, by convention.
func (q Query) Lowercase() bool { return q.Name != "" && q.Name[0] >= 'a' }

// FileModules is the Modules of a language whose names stay in their file.
type FileModules struct{}

// Import takes every specifier for a library's.
func (FileModules) Import(*Binder, facts.Sym, string) *Value { return someForeign }

// InModule finds what the module declares or imports by name.
func (FileModules) InModule(b *Binder, m Module, q Query) Found { return b.InScope(m.Sym, q, nil) }

// Around finds what the scope declares or imports by name.
func (FileModules) Around(b *Binder, scope facts.Sym, q Query) Found {
	return b.InScope(scope, q, bindsLocally)
}

// Undeclared takes the name for the standard library's, or another library's.
func (FileModules) Undeclared(b *Binder, q Query) Found {
	if f := b.Standard(q); f.Ok() {
		return f
	}
	return Found{Value: Foreign(q.Name)}
}

// Attached lists nothing.
func (FileModules) Attached(*Binder, *Value, Query) []facts.Sym { return nil }

// Reachable keeps a private definition to its file.
func (FileModules) Reachable(b *Binder, sym facts.Sym, from facts.FileID) bool {
	return sym.File == from || !b.Def(sym).Is(facts.Private)
}
