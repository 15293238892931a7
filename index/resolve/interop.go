package resolve

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
	"greppy/index/resolve/repo"
)

// The languages of one platform, such as Java, Kotlin and Scala, keep their own rules and
// see each other's definitions. This file has the packages and types that they share;
// accessors.go has the names that differ.

// Platform is what several languages compile to. This is the one place that says which see each other.
type Platform struct {
	// Library is the model of the native language.
	Library *library.Library
	Numbers Numbers
	// Absorbing are the types that an operator gives whatever its other operand, as String does.
	Absorbing []string
	// SharedTypes have one name in all its languages.
	SharedTypes []string
	// FileClass names the class that holds what a file declares at its top level, or is "".
	FileClass func(path string) string
	// FileNames is the reverse: the base names of the files that could have that class.
	FileNames func(class string) []string
}

// Interop is one language's part in a platform.
type Interop struct {
	Platform *Platform
	// Native marks the language whose names are the platform's: a file is in the package
	// that it declares, and a field is a field.
	Native bool
	// ReadsAccessors lets `x.size` run a native getSize or setSize.
	ReadsAccessors bool
	// FieldsAreMethods makes a field `size` the method size() to others.
	FieldsAreMethods bool
	// SetterSuffix and SingletonSuffix are added to the compiled names of a field's setter and of a singleton.
	SetterSuffix, SingletonSuffix string
	// CompanionField and InstanceField are the fields in which others find a class's companion and a singleton's value.
	CompanionField, InstanceField string
	// IsBuildScript reports whether a file is written for a build tool, whose receivers are unknown.
	IsBuildScript func(path string) bool
}

// native and numbers accept a nil Interop, which most languages have.
func (i *Interop) native() bool { return i != nil && i.Native }

func (i *Interop) numbers() Numbers {
	if !i.native() {
		return nil
	}
	return i.Platform.Numbers
}

// inOtherLanguage reports whether a definition of the repository is under other rules than a file.
func (b *Binder) inOtherLanguage(sym facts.Sym, from facts.FileID) bool {
	return !inLibrary(sym) && from >= 0 && !b.SameRules(sym.File, from)
}

func (b *Binder) isNative(file facts.FileID) bool { return b.rules(file).Interop.native() }

type (
	mixedKey          struct{ *Platform }
	nativePackagesKey struct{ *Platform }
)

// isMixed reports whether the repository has more than one language of r's platform.
func (b *Binder) isMixed(r *Rules) bool {
	return r.Interop != nil && repo.Once(b.Repo, mixedKey{r.Interop.Platform}, func() bool {
		var first *Rules
		for _, path := range b.Files("") {
			switch other := b.languages.RulesAt(path); {
			case other == nil || !r.Sees(other):
			case first == nil:
				first = other
			case first != other:
				return true
			}
		}
		return false
	})
}

// hasNativePackage reports whether files of the native language stand in a package, or
// below it. One file speaks for its directory.
func (b *Binder) hasNativePackage(r *Rules, name string) bool {
	return r.Interop != nil && repo.Once(b.Repo, nativePackagesKey{r.Interop.Platform}, func() map[string]bool {
		packages, read := map[string]bool{}, map[string]bool{}
		for id, path := range b.Files("") {
			other := b.languages.RulesAt(path)
			if other == nil || !other.Interop.native() || read[b.Dir(id)] {
				continue
			}
			for name := b.File(id).Package; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
				packages[name], read[b.Dir(id)] = true, true
			}
		}
		return packages
	})[name]
}

// crossesLanguages reports whether other languages see a definition that stands in a package.
// An alias is its own language's, and a function is reached through a class.
func crossesLanguages(d *facts.Def) bool {
	return d.Kind.IsType() && d.Kind != facts.Type || d.Kind == facts.Module
}

// InOtherLanguages finds, for the native language, what the others put in a package.
func (b *Binder) InOtherLanguages(pkg string, q Query) Found {
	if q.From < 0 || q.Space == facts.Methods || !b.isMixed(b.rules(q.From)) {
		return Found{}
	}
	if f := b.inNamespace(pkg, q); len(f.hits) > 0 {
		return f
	}
	if b.filesOfClass(q.From, pkg, q.Name) != nil {
		return Found{Value: Package(pkg + fileClassMark + q.Name)}
	}
	return Found{}
}

// portable is one of the native language's types as the others name it.
func (b *Binder) portable(p *Platform, v *Value) *Value {
	name := b.libraryName(v)
	if i := p.Numbers.primitive(name); i >= 0 {
		return Foreign(p.Numbers[i].Portable)
	}
	if !v.is(instance) || v.sym.File != modelID(p.Library) || b.isParam(v) {
		return v
	}
	if i := p.Numbers.boxed(name); i >= 0 {
		return Foreign(p.Numbers[i].Portable)
	}
	switch element := p.Numbers.primitive(b.libraryName(v.arg(0))); {
	case name == library.Object:
		return Foreign(facts.Anything)
	case name == library.Array && element >= 0:
		return Foreign(p.Numbers[element].PortableArray)
	case name == library.Array:
		return b.builtin(&containerRules, name, v.args...)
	}
	return Foreign(name, v.args...)
}

// native is the reverse of portable, if r are the native language's rules.
func (b *Binder) native(r *Rules, v *Value) *Value {
	switch {
	case !r.Interop.native():
		return v
	case v.is(instance) && v.sym.File == modelID(library.Containers):
		return someForeign // that model has one type for arrays, lists and sets
	case !v.is(foreign):
		return v
	case v.name == facts.Anything:
		return b.builtin(r, library.Object)
	case slices.Contains(r.Interop.Platform.SharedTypes, v.name):
		return b.builtin(r, v.name, v.args...)
	}
	for _, number := range r.Interop.Platform.Numbers {
		switch v.name {
		case number.Portable:
			return b.builtin(r, number.Primitive)
		case number.PortableArray:
			return b.builtin(r, library.Array, b.builtin(r, number.Primitive))
		}
	}
	return v
}

// choosingRules are those that choose among overloads. The native language's know neither
// defaults nor named arguments, so they serve only a call that stays in that language.
func (b *Binder) choosingRules(hits []hit, args arguments) *Rules {
	r := b.rules(hits[0].sym.File)
	if !r.Interop.native() || !b.isMixed(r) {
		return r
	}
	if caller := b.rules(args.file); args.list != 0 && caller.Interop != nil && !caller.Interop.Native {
		return caller
	}
	for _, h := range hits {
		if !inLibrary(h.sym) && !b.isNative(h.sym.File) {
			return b.rules(h.sym.File)
		}
	}
	return r
}

// argumentTypes evaluates a call's arguments for the rules r that rate them.
func (b *Binder) argumentTypes(r *Rules, args arguments) []*Value {
	values := b.evalList(args.file, args.list)
	if r.Interop.native() || !b.isNative(args.file) {
		return values
	}
	// A library's constant or field is known by its own name, which r would take for its type's.
	numbers := b.rules(args.file).Interop.numbers()
	return mapValues(values, func(v *Value) *Value {
		if !v.is(foreign) || numbers.primitive(v.name) >= 0 {
			return v
		}
		if v.name == strings.ToUpper(v.name) || v.name[0] >= 'a' {
			return nil
		}
		return v
	})
}

// overridesAcross reports whether a member stands in for one of another language.
func (b *Binder) overridesAcross(member, base facts.Sym) bool {
	above := b.oneDeclaration(b.OwnerOf(base))
	if !above.is(instance) || b.isExtension(member) || b.isExtension(base) {
		return false
	}
	params := func(sym facts.Sym) []facts.Node {
		if b.Def(sym).Is(facts.Property) {
			return nil
		}
		return b.declaredParams(sym)
	}
	own, other := params(member), params(base)
	name, d := b.Def(member).Name, b.Def(base)
	if d.Kind == facts.Field && strings.HasPrefix(name, setterPrefix) && name != d.Name {
		other = []facts.Node{{A: d.Type}}
	}
	platform := b.rules(member.File).Interop.Platform
	return slices.EqualFunc(own, other, func(p, q facts.Node) bool {
		return b.mayBeOneType(b.portable(platform, b.Eval(member.File, p.A)), b.portable(platform, b.Eval(base.File, q.A)))
	}) && b.servesAs(member, above.sym)
}

// mayBeOneType compares portable types without their arguments.
func (b *Binder) mayBeOneType(x, y *Value) bool {
	// Functions and containers go by other names in the native language.
	renamed := func(v *Value) bool { return v.is(function) || v.modelled() }
	mayBeRenamed := func(v *Value) bool {
		if !v.is(foreign) {
			return renamed(v)
		}
		return v.name != facts.Anything && (literalKind(v) == "" || literalKind(v) == library.Bytes)
	}
	if renamed(x) && mayBeRenamed(y) || renamed(y) && mayBeRenamed(x) {
		return true
	}
	return b.mayBeSame(x, y, deepestCompared)
}

// visibleAcross reports whether a reference with an unknown receiver could mean a definition,
// if that is in another language.
func (b *Binder) visibleAcross(sym facts.Sym, from facts.FileID) bool {
	if !b.inOtherLanguage(sym, from) {
		return true
	}
	d := b.Def(sym)
	if b.scriptIgnores(from, sym) || b.isExtension(sym) || d.Is(facts.Private) {
		return false
	}
	return (d.Is(facts.Exported) || b.isNative(sym.File)) && (crossesLanguages(d) || b.IsMember(sym))
}

// scriptIgnores reports whether a file is a build script that does not name a definition's class. Most
// receivers in such a script are unknown, and nearly all of them are the build tool's.
func (b *Binder) scriptIgnores(file facts.FileID, sym facts.Sym) bool {
	return b.isBuildScript(file) && !slices.Contains(b.Mentioning(b.Def(b.Parent(sym)).Name), file)
}

func (b *Binder) isBuildScript(file facts.FileID) bool {
	interop := b.rules(file).Interop
	return interop != nil && interop.IsBuildScript != nil && !inLibrary(Top(file)) && interop.IsBuildScript(b.Path(file))
}

// Unbound lists the references in the other languages of a platform that may mean sym, under
// its own name or a translated one, and that are neither among its Uses nor surely another's.
// It looks in the files that mentioning gives for a name.
func (r *Resolver) Unbound(sym facts.Sym, mentioning func(name string) []facts.FileID) (places []Use) {
	b := r.acquire()
	defer r.release(b)
	if !b.isMixed(b.rules(sym.File)) {
		return nil
	}
	for _, name := range append(b.translations(sym), b.Def(sym).Name) {
		places = append(places, b.unboundAcross(sym, name, mentioning(name))...)
	}
	if places == nil {
		return nil
	}
	uses := r.Uses(sym)
	return slices.DeleteFunc(ordered(places), func(use Use) bool {
		_, isListed := slices.BinarySearchFunc(uses, use, byPlace)
		return isListed
	})
}

// unboundAcross lists the references to one name of sym that are not surely another's. A common
// name mostly means a library's member. That is believed in a file that does not name the owner,
// if the name is a translation or the file's language has a definition of it too.
func (b *Binder) unboundAcross(sym facts.Sym, name string, files []facts.FileID) (places []Use) {
	files = kept(files, func(file facts.FileID) bool {
		return b.rules(file).Sees(b.rules(sym.File)) && b.inOtherLanguage(sym, file)
	})
	if files == nil {
		return nil
	}
	translated := name != b.Def(sym).Name
	namingOwner := b.Mentioning(b.Def(b.Parent(sym)).Name)
	definedIn := map[*Rules]bool{}
	for other := range b.Namesakes(sym.File, name) {
		definedIn[b.rules(other.File)] = true
	}
	for _, file := range files {
		if translated && b.scriptIgnores(file, sym) {
			continue
		}
		believeLibrary := (translated || definedIn[b.rules(file)]) && !slices.Contains(namingOwner, file)
		for ref := range b.File(file).RefsNamed(name) {
			f := b.bind(file, &ref)
			another := slices.ContainsFunc(f.hits, func(h hit) bool { return !inLibrary(h.sym) })
			if f.Open || !another && !believeLibrary {
				places = append(places, Use{File: file, Ref: ref, Certainty: Guess})
			}
		}
	}
	return places
}
