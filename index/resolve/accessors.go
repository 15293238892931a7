package resolve

import (
	"slices"
	"strings"

	"greppy/index/facts"
)

// A view is how a definition appears from another language of its platform.
type view uint8

const (
	asProperty view = 1 << iota // a getter or setter, read or assigned as a field
	asAccessor                  // a property, called as a method
	asStatic                    // an extension, which takes its receiver first
	respelled                   // under a name that is derived from its own, or given by an annotation
)

const getterPrefix, setterPrefix, testPrefix = "get", "set", "is"

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// Capitalise raises a name's first letter as a compiler does for a derived name: only an ASCII one.
func Capitalise(name string) string {
	if name != "" && isLower(name[0]) {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

// after is what follows a prefix such as "get", if that starts a new word.
func after(name, prefix string) string {
	if rest, ok := strings.CutPrefix(name, prefix); ok && rest == Capitalise(rest) {
		return rest
	}
	return ""
}

// accessors names the methods behind a property. `isOpen` is its own getter, and has setOpen.
func accessors(property string) (getter, setter string) {
	if rest := after(property, testPrefix); rest != "" {
		return property, setterPrefix + rest
	}
	return getterPrefix + Capitalise(property), setterPrefix + Capitalise(property)
}

// propertiesOf lists the names of the properties that a method could be an accessor of.
func propertiesOf(method string) (names []string) {
	rest := after(method, getterPrefix) + after(method, setterPrefix)
	if rest == "" {
		if after(method, testPrefix) != "" {
			return []string{method}
		}
		return nil
	}
	// getURLPath is read as urlPath, and getURL is the getter of a property URL.
	capitals := len(rest) - len(strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
	if capitals > 1 && capitals < len(rest) && isLower(rest[capitals]) {
		capitals--
	}
	lowered := func(count int) string { return strings.ToLower(rest[:count]) + rest[count:] }
	names = []string{lowered(capitals), lowered(min(capitals, 1)), rest}
	if strings.HasPrefix(method, setterPrefix) {
		names = append(names, testPrefix+rest)
	}
	return slices.Compact(names)
}

// isProperty reports whether other languages reach a definition through accessors.
func (b *Binder) isProperty(sym facts.Sym) bool {
	d := b.Def(sym)
	return (d.Kind == facts.Field || d.Kind == facts.Var) && d.Is(facts.Exported) && !b.isNative(sym.File)
}

// isAccessor reports whether a method has the shape of a getter, or of a setter if it is named as one.
func (b *Binder) isAccessor(sym facts.Sym) bool {
	d, params := b.Def(sym), 0
	if strings.HasPrefix(d.Name, setterPrefix) {
		params = 1
	}
	return d.Kind == facts.Method && !d.Is(facts.Static|facts.Private) && len(b.declaredParams(sym)) == params && b.typeParams(sym) == nil
}

// compiledNames lists the names that annotations give a definition, or a file. The extractor puts them last.
func (b *Binder) compiledNames(sym facts.Sym) (names []string) {
	defs := b.File(sym.File).Defs
	for i := len(defs) - 1; i >= 0 && defs[i].Is(facts.CompiledName); i-- {
		if defs[i].Parent == sym.Def {
			names = append(names, defs[i].Name)
		}
	}
	return names
}

// Translations lists the other names under which a language of its platform may use or override a definition.
func (r *Resolver) Translations(sym facts.Sym) []string {
	b := r.acquire()
	defer r.release(b)
	return b.translations(sym)
}

func (b *Binder) translations(sym facts.Sym) []string {
	r, d := b.rules(sym.File), b.Def(sym)
	if !b.isMixed(r) {
		return nil
	}
	names := b.compiledNames(sym)
	switch {
	case b.isProperty(sym):
		getter, setter := accessors(d.Name)
		names = append(names, getter, setter, d.Name+r.Interop.SetterSuffix)
	case d.Is(facts.Singleton) && d.Kind == facts.Class:
		names = append(names, d.Name+r.Interop.SingletonSuffix)
	case b.isAccessor(sym):
		// With a capital first, it is a type's name unless it is all capitals.
		names = append(names, kept(propertiesOf(d.Name), func(name string) bool {
			return name != Capitalise(name) || name == strings.ToUpper(name)
		})...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == d.Name })
}

func (b *Binder) fieldIsMethod(sym facts.Sym) bool {
	interop := b.rules(sym.File).Interop
	return interop != nil && interop.FieldsAreMethods
}

// answersTo reports whether a member has the name that it needs to override base.
func (b *Binder) answersTo(member, base facts.Sym) bool {
	own, d := b.Def(member), b.Def(base)
	switch {
	case !b.inOtherLanguage(base, member.File):
		return own.Name == d.Name
	case own.Kind == facts.Field && !b.fieldIsMethod(member):
		return false
	case own.Name == d.Name:
		return d.Kind != facts.Field || b.fieldIsMethod(base) || after(d.Name, testPrefix) != ""
	}
	return b.isProperty(base) && slices.Contains(b.translations(base), own.Name)
}

// compiled finds what a name means in the compiled form of one scope of a language that is not
// native. declared lists that scope's definitions by the names that they have in the source.
func (b *Binder) compiled(q Query, declared func(name string) []facts.Sym) (f Found) {
	add := func(sym facts.Sym, as view) {
		if b.Def(sym).Is(facts.Exported) {
			f.hits = withHits(f.hits, hit{sym: sym, view: as})
		}
	}
	called := q.Space == facts.Methods || q.Space == facts.Any
	for _, sym := range declared(q.Name) {
		switch d := b.Def(sym); {
		case called && b.isProperty(sym) && b.fieldIsMethod(sym):
			add(sym, asAccessor)
		case b.isProperty(sym) && b.Children(sym, facts.JVMField) == nil: // its field is private
		case d.Kind.Callable() && b.compiledNames(sym) != nil: // it has another name
		case admits(q.Space, d) && d.Kind != facts.Constructor && d.Kind != facts.Import:
			add(sym, 0)
		}
	}
	if !called {
		return f
	}
	for mark, d := range b.Namesakes(q.From, q.Name) {
		switch sym := b.Parent(mark); {
		case !d.Is(facts.CompiledName), sym.Def == facts.NoDef, !slices.Contains(declared(b.Def(sym).Name), sym):
		case b.Def(sym).Kind.Callable():
			add(sym, respelled)
		default:
			add(sym, respelled|asAccessor)
		}
	}
	for _, name := range propertiesOf(q.Name) {
		getter, setter := accessors(name)
		for _, sym := range declared(name) {
			if b.isProperty(sym) && (q.Name == setter || q.Name == getter && b.compiledNames(sym) == nil) {
				add(sym, respelled|asAccessor)
			}
		}
	}
	return f
}

// membersAcross is what a type of another language has by a name, where own is what it declares by that very name.
func (b *Binder) membersAcross(owner *Value, q Query, own Found) Found {
	home := b.rules(owner.sym.File)
	across := func(h hit) bool { return b.inOtherLanguage(h.sym, q.From) }
	if !home.Interop.Native {
		f := b.compiled(q, func(name string) []facts.Sym {
			return kept(b.own(owner.sym.File, owner, name), func(sym facts.Sym) bool { return !b.isExtension(sym) })
		})
		f.hits = withHits(f.hits, kept(own.hits, func(h hit) bool { return !across(h) })...)
		switch {
		case f.Ok() || q.Space == facts.Methods:
		case q.Name == home.Interop.CompanionField:
			f.Value = staticOf(owner) // whose members count as its class's
		case q.Name == home.Interop.InstanceField:
			f.Value = owner
		}
		return f
	}
	own.hits = kept(own.hits, func(h hit) bool { return !across(h) || home.Modules.Reachable(b, h.sym, q.From) })
	if !b.rules(q.From).Interop.ReadsAccessors || q.Space != facts.Data || q.Name == Capitalise(q.Name) {
		return own
	}
	f := b.accessorsRun(owner, q)
	if !f.Ok() {
		return own
	}
	// A field beside its getter wins where it is visible, which a protected one may not be.
	fields := kept(own.hits, across)
	f.hits, f.Ambiguous = append(f.hits, fields...), f.Ambiguous || fields != nil
	return f
}

// accessorsRun finds the accessors of a native class that run when a property is read or assigned.
func (b *Binder) accessorsRun(owner *Value, q Query) (f Found) {
	named := func(names ...string) (hits []hit) {
		for _, name := range slices.Compact(names) {
			for _, sym := range b.Children(owner.sym, name) {
				if b.isAccessor(sym) && slices.Contains(propertiesOf(name), q.Name) && b.rules(sym.File).Modules.Reachable(b, sym, q.From) {
					hits = append(hits, hit{sym: sym, view: asProperty | respelled})
				}
			}
		}
		return hits
	}
	word := len(q.Name) - len(strings.TrimLeft(q.Name, "abcdefghijklmnopqrstuvwxyz"))
	acronym := strings.ToUpper(q.Name[:word]) + q.Name[word:]
	getter, setter := accessors(q.Name)
	if q.follower != facts.Assigned {
		f.hits = named(getter, getterPrefix+acronym)
	}
	if q.follower == facts.Assigned || q.follower == facts.Updated {
		setters := named(setter, setterPrefix+acronym)
		f.hits, f.Ambiguous = append(f.hits, setters...), len(setters) > 1
	}
	return f
}

// fileClassMark joins a package and the class that holds a file's top level, in the name of a Module.
const fileClassMark = ":"

// filesOfClass lists the files whose top level is in a class, which is named after its file or by an annotation.
func (b *Binder) filesOfClass(from facts.FileID, pkg, class string) []facts.FileID {
	platform := b.rules(from).Interop.Platform
	files := b.Defining(class)
	for _, base := range platform.FileNames(class) {
		files = slices.Concat(files, b.Named(base))
	}
	return kept(files, func(id facts.FileID) bool {
		names := b.compiledNames(Top(id))
		if names == nil {
			names = []string{platform.FileClass(b.Path(id))}
		}
		return b.File(id).Package == pkg && slices.Contains(names, class)
	})
}

// InFileClass looks a name up in a module, if that is a class which InOtherLanguages found for a file's top level.
func (b *Binder) InFileClass(m Module, q Query) (f Found, ok bool) {
	pkg, class, ok := strings.Cut(m.Name, fileClassMark)
	if !ok {
		return f, false
	}
	files := b.filesOfClass(q.From, pkg, class)
	f = b.compiled(q, func(name string) (syms []facts.Sym) {
		for _, file := range files {
			for id, d := range b.File(file).Named(name) {
				if sym := (facts.Sym{File: file, Def: id}); d.Visible() && !d.Kind.IsType() && b.ParentKind(sym) == facts.Module {
					syms = append(syms, sym)
				}
			}
		}
		return syms
	})
	for i, h := range f.hits {
		if b.isExtension(h.sym) {
			f.hits[i].view |= asStatic
		}
	}
	return f, true
}
