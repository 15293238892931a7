package resolve

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// Java, Kotlin and Scala keep their own rules, and see each other's definitions. This file
// has the packages and types that they share; jvmnames.go has the names that differ.

// sees reports whether code under one set of rules can name what is declared under another.
func (r *rules) sees(other *rules) bool { return r == other || r.jvm && other.jvm }

// abroad reports whether a definition of the repository is in another language than a file.
func (b *binder) abroad(sym facts.Sym, from facts.FileID) bool {
	return !inLibrary(sym) && from >= 0 && b.rules(sym.File) != b.rules(from)
}

func (b *binder) inJava(file facts.FileID) bool { return b.file(file).Language == "java" }

type (
	mixedKey        struct{}
	javaPackagesKey struct{}
)

// mixed reports whether the repository has more than one of the three languages.
func (p *project) mixed() bool {
	return once(p, mixedKey{}, func() bool {
		languages := map[string]bool{}
		for id := range facts.FileID(p.src.Len()) {
			switch extension := path.Ext(p.src.Path(id)); extension {
			case ".java", ".kt", ".kts", ".scala", ".sc", ".sbt":
				languages[extension[:2]] = true
			}
		}
		return len(languages) > 1
	})
}

// hasJavaPackage reports whether Java files stand in a package, or below it. One file speaks for its directory.
func (p *project) hasJavaPackage(name string) bool {
	return once(p, javaPackagesKey{}, func() map[string]bool {
		packages, read := map[string]bool{}, map[string]bool{}
		for id := range facts.FileID(p.src.Len()) {
			if !strings.HasSuffix(p.src.Path(id), ".java") || read[p.dir(id)] {
				continue
			}
			if f := p.src.Facts(id); f != nil {
				for name := f.Package; name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
					packages[name], read[p.dir(id)] = true, true
				}
			}
		}
		return packages
	})[name]
}

// crosses reports whether other languages see a definition that stands in a package. An
// alias is its own language's, and a function is reached through a class.
func crosses(d *facts.Def) bool {
	return d.Kind.IsType() && d.Kind != facts.Type || d.Kind == facts.Module
}

// typeAbroad finds, for Java, what Kotlin or Scala put in a package.
func (b *binder) typeAbroad(pkg string, q query) found {
	if q.from < 0 || q.space == facts.Methods || !b.mixed() {
		return found{}
	}
	if f := (namespaces{}).in(b, pkg, q); len(f.hits) > 0 {
		return f
	}
	if name := pkg + facadeMark + q.name; b.facadeFiles(name) != nil {
		return found{val: packageModule(name)}
	}
	return found{}
}

// The types that Java and the others spell differently.
var (
	portableNumbers = [...]string{"Boolean", "Byte", "Short", "Char", "Int", "Long", "Float", "Double"}
	portableArrays  = [...]string{"BooleanArray", "ByteArray", "ShortArray", "CharArray", "IntArray", "LongArray", "FloatArray", "DoubleArray"}
)

// portable is one of Java's own types as Kotlin and Scala name it.
func (b *binder) portable(v *value) *value {
	name := b.typeName(v)
	if i := slices.Index(primitives[:], name); i >= 0 {
		return foreignNamed(portableNumbers[i])
	}
	if !v.is(instance) || v.sym.File != libraryID(library.Java) || b.isParam(v) {
		return v
	}
	if i := slices.Index(boxes[:], name); i >= 0 {
		return foreignNamed(portableNumbers[i])
	}
	switch element := slices.Index(primitives[:], b.typeName(v.arg(0))); {
	case name == "Object":
		return foreignNamed(facts.Anything)
	case name == "array" && element >= 0:
		return foreignNamed(portableArrays[element])
	case name == "array":
		return b.instantiate(b.valueOf(b.inStandard(&rules{library: library.Containers}, name)), v.args)
	}
	return foreignNamed(name, v.args...)
}

// native is the reverse of portable, for Java's rules r.
func (b *binder) native(r *rules, v *value) *value {
	if !r.jvm || !v.is(foreign) && (!v.is(instance) || v.sym.File != libraryID(library.Containers)) {
		return v
	}
	if v.is(instance) {
		return foreignValue // the model has one type for arrays, lists and sets
	}
	if i := slices.Index(portableNumbers[:], v.name); i >= 0 {
		return b.builtin(r, primitives[i])
	}
	if i := slices.Index(portableArrays[:], v.name); i >= 0 {
		return b.builtin(r, "array", b.builtin(r, primitives[i]))
	}
	switch v.name {
	case facts.Anything:
		return b.builtin(r, "Object")
	case "String", "StringBuilder", "StringBuffer", "Class":
		return b.builtin(r, v.name, v.args...)
	}
	return v
}

// typesOnly forgets the arguments that are a library's constants or fields, whose names are not their types'.
func typesOnly(values []*value) []*value {
	return mapValues(values, func(v *value) *value {
		if v.is(foreign) && !slices.Contains(primitives[:], v.name) && (v.name == strings.ToUpper(v.name) || v.name[0] >= 'a') {
			return nil
		}
		return v
	})
}

// chooser is the shared rules that choose among overloads, if any do. Java's own ranking
// knows neither defaults nor named arguments, so it serves only a call that stays in Java.
func (b *binder) chooser(hits []hit, args arguments) sharedScopes {
	r := b.rules(hits[0].sym.File)
	if r.shared() != nil || !r.jvm || !b.mixed() {
		return r.shared()
	}
	if caller := b.rules(args.file); args.list != 0 && caller.jvm && caller.shared() != nil {
		return caller.shared()
	}
	for _, h := range hits {
		if shared := b.rules(h.sym.File).shared(); shared != nil && !inLibrary(h.sym) {
			return shared
		}
	}
	return nil
}

// overridesAbroad reports whether a member stands in for one of another language.
func (b *binder) overridesAbroad(member, base facts.Sym) bool {
	above := b.declaration(b.ownerOf(base))
	if !above.is(instance) || isExtension(b.def(member)) || isExtension(b.def(base)) || b.parent(member) == above.sym {
		return false
	}
	params := func(sym facts.Sym) []facts.Node {
		if b.def(sym).Is(facts.Property) {
			return nil
		}
		return b.declaredParams(sym)
	}
	own, other := params(member), params(base)
	if b.def(base).Kind == facts.Field && strings.HasPrefix(b.def(member).Name, "set") && b.def(member).Name != b.def(base).Name {
		other = []facts.Node{{A: b.def(base).Type}}
	}
	return slices.EqualFunc(own, other, func(p, q facts.Node) bool {
		return b.mayBeOneType(b.portable(b.eval(member.File, p.A)), b.portable(b.eval(base.File, q.A)))
	}) && b.servesAs(member, above.sym)
}

// mayBeOneType compares portable types without their arguments.
func (b *binder) mayBeOneType(x, y *value) bool {
	// Functions and containers go by other names in Java.
	loose := func(v *value) bool { return v.is(function) || v.is(instance) && inLibrary(v.sym) }
	outer := func(v *value) bool {
		return loose(v) || v.is(foreign) && (basic(v) == "" || basic(v) == "bytearray") && v.name != facts.Anything
	}
	return loose(x) && outer(y) || loose(y) && outer(x) || b.same(x, y, 3)
}

// Unbound lists the references in the other languages of the JVM that may mean sym, under
// its own name or a translated one, and that are neither among its Uses nor surely another's.
func (r *Resolver) Unbound(sym facts.Sym) (places []Use) {
	b := r.acquire()
	defer r.release(b)
	if !b.rules(sym.File).jvm || !b.mixed() {
		return nil
	}
	type place struct {
		file      facts.FileID
		line, col int32
	}
	listed := map[place]bool{}
	for _, use := range r.Uses(sym) {
		listed[place{use.File, use.Ref.Line, use.Ref.Col}] = true
	}
	own, owners := b.def(sym).Name, b.src.Mentioning(b.def(b.parent(sym)).Name)
	for _, name := range append(b.translations(sym), own) {
		// A common name mostly means a library's member. That is believed in a file that does not name
		// the owner, if the name is a translation or the file's language has a definition of it too.
		common := map[*rules]bool{}
		b.namesakes(b.defining(name), b.rules(sym.File), name, func(other facts.Sym, _ *facts.Def) { common[b.rules(other.File)] = true })
		for _, file := range b.src.Mentioning(name) {
			if !b.rules(file).jvm || !b.abroad(sym, file) {
				continue
			}
			for ref := range b.file(file).RefsNamed(name) {
				f := b.bind(file, &ref)
				elsewhere := slices.ContainsFunc(f.hits, func(h hit) bool { return !inLibrary(h.sym) }) && !f.open
				believed := !f.open && (name != own || common[b.rules(file)]) && !slices.Contains(owners, file)
				believed = believed || name != own && b.scriptIgnores(file, sym)
				if !listed[place{file, ref.Line, ref.Col}] && !elsewhere && !believed {
					places = append(places, Use{file, ref, Guess})
				}
			}
		}
	}
	return ordered(places)
}

// Sees reports whether code in one language is bound to definitions in another.
func Sees(language, other string) bool { return rulesFor(language).jvm && rulesFor(other).jvm }

// scriptIgnores reports whether a file is a build script that does not name a definition's class. Most
// receivers in such a script are unknown, and nearly all of them are the build tool's.
func (b *binder) scriptIgnores(file facts.FileID, sym facts.Sym) bool {
	name := b.src.Path(file)
	return (strings.HasSuffix(name, ".gradle.kts") || strings.HasSuffix(name, ".sbt")) &&
		!slices.Contains(b.src.Mentioning(b.def(b.parent(sym)).Name), file)
}

// reachesAbroad reports whether a reference with an unknown receiver could mean a definition of another language.
func (b *binder) reachesAbroad(sym facts.Sym, from facts.FileID) bool {
	d := b.def(sym)
	return !b.scriptIgnores(from, sym) && !isExtension(d) && !d.Is(facts.Private) && (d.Is(facts.Exported) || b.inJava(sym.File)) && (crosses(d) || b.isMember(sym))
}
