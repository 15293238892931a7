package resolve

import (
	"greppy/index/facts"
	"greppy/index/resolve/installed"
	"greppy/index/resolve/library"
)

// Rules is all that the binder knows of a language. Languages that have the same
// Rules, as C and C++ do, share all their names. The zero value of each field is the
// most common behaviour.
type Rules struct {
	// Modules finds things in other files.
	Modules Modules
	// Library models the standard containers that types flow through. It may be nil.
	Library *library.Library
	// Libraries, if set, makes the Modules that go on into the source of installed libraries.
	Libraries func(*installed.Files) Libraries
	libraries Libraries // what it made, in the copy of these rules that a LibraryResolver binds by
	// Interop, if set, lets the language see the others of its platform.
	Interop *Interop
	// Words are the names that the language gives a meaning.
	Words Words
	// Records is for a language whose extractor makes OpKeywords nodes.
	Records Records

	ClassScope  ClassScope
	OuterScopes OuterScopes
	Linking     Linking
	Typing      Typing
	Subtyping   Subtyping
	Overloading Overloading

	// InfersTypes says that the extractor follows a type through every expression, and that
	// Library covers what a compiler would need. What a library's value has is then the
	// library's. Without it, a value that cannot be named may still be one of ours.
	InfersTypes bool
	// ClosedLibraries says that a library's value can be of one of our types only if that type, or a value of it, went in.
	ClosedLibraries bool
	// RareConversions says that a type of the repository's is not converted to or from another,
	// so that an argument of the wrong type rules an overload out.
	RareConversions bool
	// ImportsPackages says that an import names a package or what is in one, and never a file.
	ImportsPackages bool
	// ModulesAreValues lets any expression stand before the dot of a module's function.
	ModulesAreValues bool
	// Extensions lets any file add members to any type: `fun String.shout()`.
	Extensions bool
	// MergesDeclarations makes namesakes in one scope parts of one thing, as two
	// `interface Options` are. Otherwise a build or a run picks one of them.
	MergesDeclarations bool
	// OverloadsSpanScopes lets a call pass over a nearer function that does not suit it:
	// inside a class with `log()`, `log(text)` means the top-level one.
	OverloadsSpanScopes bool
	// GenericArity makes `Task` and `Task<T>` two types.
	GenericArity bool
	// Metaclasses keeps `Job.run`, a method of the class, apart from `job.run`.
	Metaclasses bool
	// FieldsOverride lets a field implement another: `override val size = 0`.
	FieldsOverride bool
	// StaticsOverride lets a static member implement an interface's: `static func zero()`.
	StaticsOverride bool
	// Pointers gives a pointer or an array the type of what it points at.
	Pointers bool

	// IgnoresArity reports whether a file's functions take any number of arguments,
	// whatever they declare.
	IgnoresArity func(f *facts.File) bool
	// AnyValueMayHold reports whether a definition that is no member can be taken from a value of unknown type.
	//
	//	def limit(owner) = owner::LIMIT
	AnyValueMayHold func(d *facts.Def) bool
	// OnlyFunctions reports whether a file has neither methods nor overloads, though others
	// with these rules do.
	OnlyFunctions func(path string) bool
	// MayBeCalledUnseen reports whether a library could call a method, although nothing shows that one does.
	MayBeCalledUnseen func(b *Binder, method facts.Sym) bool
	// DirectoryOnly reports whether only the files of a definition's own directory can
	// name it. It spares a search of the others.
	DirectoryOnly func(b *Binder, sym facts.Sym) bool
}

// Words are the names of the members that a language's syntax runs without spelling them,
// and of the few library types that the binder must tell apart.
type Words struct {
	// Constructors are the names of constructors, beside the name of their class.
	Constructors []string
	// Call runs when an instance is called, and Apply when a singleton object is.
	Call, Apply string
	// Descriptor runs when a class attribute is read through an instance, as Python's __get__ does.
	Descriptor string
	// Element, Index, Unwrap, Await and Enter give the results of the operations of those
	// names in package facts. The first that a type has is taken.
	Element, Index, Unwrap, Await, Enter []string
	// Iterators are those of Element whose result must be iterated in turn.
	Iterators []string
	// Deref is the member type that a smart pointer points at.
	Deref string
	// Copy, called on a library's type as `Arc::clone(x)` is, gives its argument's type.
	Copy string
	// Invoke are a function's own methods that call it, and Bind the one that returns it.
	Invoke []string
	Bind   string
	// Dictionary is the library's type that has any key as a member.
	Dictionary string
	// Standard is the one namespace that is known to be a library's, in a language where
	// any other unknown name may come from a macro or from a header that was not found.
	Standard string
	// Markers are the library's supertypes that demand no methods beyond its model's list.
	Markers []string
	// RunByRuntime reports whether the runtime calls methods of that name.
	RunByRuntime func(name string) bool
}

// protocol lists the members that an operation may run.
func (w *Words) protocol(op facts.Op) []string {
	switch op {
	case facts.OpElement:
		return w.Element
	case facts.OpIndex:
		return w.Index
	case facts.OpUnwrap:
		return w.Unwrap
	case facts.OpAwait:
		return w.Await
	case facts.OpEnter:
		return w.Enter
	}
	return nil
}

// ClassScope says whether a bare name can mean a member of the class around it.
type ClassScope uint8

const (
	// ExplicitReceiver: never. A method writes `this.size`.
	ExplicitReceiver ClassScope = iota
	// ClassBody: only directly in the class's body, and not in its methods.
	ClassBody
	// ImplicitReceiver: everywhere inside it, and inherited members too.
	ImplicitReceiver
)

// OuterScopes says what a bare name reaches beyond the innermost module or namespace.
type OuterScopes uint8

const (
	// AllOuterScopes: everything. In `namespace A.B`, the types of A are in scope.
	AllOuterScopes OuterScopes = iota
	// RootOnly: the root, but not the namespaces between.
	RootOnly
	// ConstantsOnly: everything for a capitalised name, and the root for any other.
	ConstantsOnly
	// NoOuterScopes: nothing that the file declares. `mod tests` needs `use super::*`.
	NoOuterScopes
)

// ImportsFiles reports whether code under these rules can name a file as a module or include one.
func (r *Rules) ImportsFiles() bool {
	_, namesNoFiles := r.Modules.(Namespaces)
	return r.Linking != ByName || !namesNoFiles && !r.ImportsPackages
}

// Linking says how a file comes to see another, in a language with Namespaces.
type Linking uint8

const (
	// ByName: every file sees every qualified name.
	ByName Linking = iota
	// Headers: what a file includes hides all else, and a prototype or a class's
	// declaration is joined with the definitions that stand elsewhere.
	Headers
	// Sourcing: all functions are global, nested ones too, but only those of the files
	// that are taken in are sure.
	Sourcing
)

// Typing says whether a value can have members that its type does not declare.
type Typing uint8

const (
	// Static: it cannot.
	Static Typing = iota
	// Dynamic: it can, and a constructor is a method like any other.
	Dynamic
	// PropertyBags is Dynamic, and any value is a bag of properties: a field can implement
	// a method, an index signature covers what is not declared, and an import is private
	// to its file.
	PropertyBags
)

// Subtyping says how a type comes to have another's members, and to stand in for it.
type Subtyping uint8

const (
	// Inheritance: it lists its supertypes.
	Inheritance Subtyping = iota
	// Embedding: members are promoted from embedded fields, shallowest first, and an
	// interface is implemented by having its methods.
	Embedding
	// Traits: members and supertypes come from Impl blocks, which may extend a library's types.
	Traits
)

// Overloading says what tells functions of one name apart.
type Overloading uint8

const (
	// NoOverloading: nothing. Namesakes are alternatives, or signatures of one function.
	NoOverloading Overloading = iota
	// ByArity: their number of parameters.
	ByArity
	// ByTypes: their parameters' types.
	ByTypes
	// ByLabels: their types, and the labels of their arguments, which are part of the name.
	ByLabels
)

func (r *Rules) dynamic() bool { return r.Typing != Static }

func (r *Rules) overloadsByType() bool { return r.Overloading >= ByTypes }

// extendsLibraries reports whether the repository can add members to a library's types.
func (r *Rules) extendsLibraries() bool { return r.Extensions || r.Subtyping == Traits }

// Sees reports whether code under these rules can name what is declared under other.
func (r *Rules) Sees(other *Rules) bool {
	return r == other || r.Interop != nil && other.Interop != nil && r.Interop.Platform == other.Interop.Platform
}

// Languages is the registry of languages, as far as the binder needs it. Both
// methods return nil for a language without rules.
type Languages interface {
	// RulesOf takes the name that a file's facts carry.
	RulesOf(language string) *Rules
	// RulesAt goes by a file's path alone.
	RulesAt(path string) *Rules
}

// noRules serves the files that are no program text.
var noRules = Rules{Modules: FileModules{}}

// containerRules serves library.Containers, the model that several languages share.
var containerRules = Rules{
	Modules: Namespaces{}, Library: library.Containers, ClassScope: ImplicitReceiver,
	Overloading: ByTypes, RareConversions: true, Extensions: true,
}
