package resolve

import (
	"cmp"
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve/installed"
)

// Libraries is the Modules of a language that go on where its usual ones stop: into the installed source of a library.
// A Binder under them treats that source as it does the repository's, and falls back on the models for the rest.
type Libraries interface {
	Modules
	// Global finds a name that needs no import. With the Space Types, it may be a model's name for the type of a literal.
	Global(b *Binder, q Query) Found
}

// What the Libraries of only some languages can do.
type (
	// implFinder lists the library files that may have Impl blocks for a type. The Sym is negative for a primitive.
	implFinder interface {
		Extending(b *Binder, typ facts.Sym, name string) []facts.FileID
	}
	// memberGuesser lists what a member may be that its receiver, whose type's name may be empty, is not known to have.
	memberGuesser interface {
		Likely(b *Binder, receiver string, q Query) []facts.Sym
	}
	// declarer tells the files that have only types, and whose code is found with Files.CodeOnly.
	declarer interface {
		DeclaresPackage(path string) bool
	}
	// readOnlyNamer names the type that a value of another has if it must not be changed, or gives "".
	readOnlyNamer interface {
		ReadOnlyName(typ string) string
	}
	// stubFollower leads from a declaration that only gives types to the source that it describes, or to nothing.
	stubFollower interface {
		Described(b *Binder, stub facts.Sym) []facts.Sym
	}
)

// withLibraries gives each language that has them its Libraries.
type withLibraries struct {
	Languages
	files *installed.Files
	rules map[*Rules]*Rules
}

func (w withLibraries) RulesOf(language string) *Rules {
	return w.extend(w.Languages.RulesOf(language))
}

func (w withLibraries) RulesAt(path string) *Rules { return w.extend(w.Languages.RulesAt(path)) }

func (w withLibraries) extend(r *Rules) *Rules {
	if r == nil || r.Libraries == nil {
		return r
	}
	if w.rules[r] == nil {
		extended := *r
		extended.libraries = r.Libraries(w.files)
		extended.Modules = extended.libraries
		w.rules[r] = &extended
	}
	return w.rules[r]
}

func (b *Binder) isInstalled(sym facts.Sym) bool { return int(sym.File) >= b.Len() }

// installedType is the real type behind one of a model's names, or nil.
func (b *Binder) installedType(r *Rules, name string, args []*Value) *Value {
	if r.libraries == nil {
		return nil
	}
	f := r.libraries.Global(b, Query{From: modelID(r.Library), Name: name, Space: facts.Types})
	if len(f.hits) == 0 {
		return nil
	}
	return b.instantiate(b.ValueOf(f), args)
}

// modelWith is v as the model has it, if v's type is the standard library's and the model knows a piece of syntax for it. The
// source says what a loop or an await yields only through more of the type system than the binder has.
func (b *Binder) modelWith(r *Rules, v *Value, operation string) *Value {
	if r.libraries == nil || !v.is(instance) || !b.isInstalled(v.sym) {
		return v
	}
	f := b.inModel(r.Library, b.Def(v.sym).Name)
	if len(f.hits) == 0 || !b.Def(f.hits[0].sym).Kind.IsType() {
		return v
	}
	model := b.instanceOf(f.hits[0].sym, v.args...)
	if len(b.Member(model, Query{From: modelID(r.Library), Name: operation}).hits) == 0 {
		return v
	}
	return model
}

// implFiles lists the files that may have Impl blocks for a type of that name.
func (b *Binder) implFiles(from facts.FileID, typ *Value, name string) []facts.FileID {
	finder, ok := b.rules(from).libraries.(implFinder)
	if !ok || typ.ours() && !b.isInstalled(typ.sym) {
		return b.Defining(name)
	}
	return slices.Concat(b.Defining(name), finder.Extending(b, typ.sym, name))
}

// readOnly is a value that must not be changed. Only a library's declarations give that a type of its own.
func (b *Binder) readOnly(r *Rules, v *Value) *Value {
	namer, ok := r.libraries.(readOnlyNamer)
	switch {
	case ok && v.compound():
		return v.each(func(part *Value) *Value { return b.readOnly(r, part) })
	case ok && v.is(instance) && b.isInstalled(v.sym):
		if name := namer.ReadOnlyName(b.Def(v.sym).Name); name != "" {
			return cmp.Or(b.installedType(r, name, v.args), v)
		}
	}
	return v
}

// pastInstalledPointer is pastPointer where the pointer's source is read. A function without self is no method, and a
// pointer has most of its traits only if what it points at has them.
//
//	impl<I: ExactSizeIterator> ExactSizeIterator for Box<I> { fn len(&self) }
//	workers.len()    the slice's, for a Box<[Worker]>
func (b *Binder) pastInstalledPointer(receiver *Value, q Query, f Found) Found {
	method := f.hits[0].sym
	isInherent := b.Def(method).Trait == "" && b.ParentKind(method) == facts.Impl
	if inLibrary(method) || isInherent && b.Def(method).Is(facts.Receiver) || q.Name == b.rules(q.From).Words.Copy {
		return f
	}
	if _, isPointer := b.derefTarget(q.From, receiver); !isPointer || !b.descend() {
		return f
	}
	defer b.ascend()
	target := b.deref(q.From, receiver)
	pointed := b.pastPointer(target, q, b.Member(target, q))
	switch {
	case isInherent, b.takesSelfAs(method, receiver):
		return pointed
	case len(pointed.hits) == 0:
		f.Open = f.Open || !target.known()
	case b.Def(pointed.hits[0].sym).Trait == "" && b.ParentKind(pointed.hits[0].sym) == facts.Impl:
		return pointed
	}
	return f
}
