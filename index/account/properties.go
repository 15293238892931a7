package account

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/resolve"
)

// SameShape lists the namesakes of some properties of one name, in other types and objects. They are no uses.
// But where a value passes for a type by its shape, a rename may have to change those that look alike too.
//
//	interface Item { label: string; size: number }
//	const first = { label: "a", size: 1 }
//	show([first])
func (a *Accountant) SameShape(syms ...facts.Sym) (uses []resolve.Use) {
	var s *subject
	var shapes []map[string]bool
	isOwn := map[facts.Sym]bool{}
	for _, sym := range syms {
		own := a.subjectOf(sym)
		if own.language.Rules.Typing == resolve.PropertyBags && own.isMember() && !own.Is(facts.Private) {
			s, shapes, isOwn[sym] = own, append(shapes, memberNames(own.file, own.Parent)), true
		}
	}
	if s == nil {
		return nil
	}
	for _, id := range a.src.Defining(s.Name) {
		f := a.src.Facts(id)
		if !lang.Named(f.Language).Sees(s.language) {
			continue
		}
		for def, d := range f.Named(s.Name) {
			if isOwn[facts.Sym{File: id, Def: def}] || !isProperty(d) {
				continue
			}
			other := memberNames(f, d.Parent)
			isAlike := slices.ContainsFunc(shapes, func(own map[string]bool) bool {
				// One name in common is chance, unless that is all that one of them has.
				shared, smaller := countShared(own, other), min(len(own), len(other))
				return 2*shared >= smaller && shared >= min(2, smaller)
			})
			uses = append(uses, s.guess(id, d.Line, d.Col, resolve.SameShape, !isAlike))
		}
	}
	return uses
}

func countShared(a, b map[string]bool) (shared int) {
	if len(b) < len(a) {
		a, b = b, a
	}
	for name := range a {
		if b[name] {
			shared++
		}
	}
	return shared
}

func isProperty(d *facts.Def) bool { return d.Kind == facts.Field || d.Kind == facts.Method }

func memberNames(f *facts.File, owner facts.DefID) map[string]bool {
	names := map[string]bool{}
	for _, d := range f.Inside(owner) {
		if d.Parent == owner && isProperty(d) {
			names[d.Name] = true
		}
	}
	return names
}

// inUntypedKeys lists the keys and attributes with a property's name that are bound to nothing, in the files
// that name its type. A library's generic may be what gives them that type.
//
//	create<Store>()(() => ({ opened: false }))
//	const Button = styled.button<Props>``; <Button danger />
func (s *subject) inUntypedKeys() (uses []resolve.Use) {
	if s.language.Rules == nil || s.language.Rules.Typing != resolve.PropertyBags || !isProperty(s.Def) {
		return nil
	}
	typ := declaringType(s.file, s.sym.Def)
	if typ == facts.NoDef {
		return nil
	}
	for _, id := range append(slices.Clone(s.src.Mentioning(s.file.Defs[typ].Name)), s.sym.File) {
		if _, spelled := slices.BinarySearch(s.src.Defining(s.Name), id); spelled {
			uses = append(uses, s.untypedKeys(id)...)
		}
	}
	return append(uses, s.libraryAttributes()...)
}

// declaringType is the interface or type alias that declares a property, at any depth, or NoDef.
func declaringType(f *facts.File, property facts.DefID) facts.DefID {
	typ := f.Enclosing(property)
	for typ != facts.NoDef && isProperty(&f.Defs[typ]) {
		typ = f.Enclosing(typ)
	}
	if typ == facts.NoDef || f.Defs[typ].Kind != facts.Interface && f.Defs[typ].Kind != facts.Type {
		return facts.NoDef
	}
	return typ
}

func (s *subject) untypedKeys(id facts.FileID) (uses []resolve.Use) {
	f, own := s.src.Facts(id), memberNames(s.file, s.Parent)
	for def, d := range f.Named(s.Name) {
		inObject := isProperty(d) && d.Parent != facts.NoDef && f.Defs[d.Parent].Kind == facts.Object
		if !inObject || declaringType(f, def) != facts.NoDef {
			continue
		}
		isBound := false
		for ref := range f.RefsAt(s.Name, d.Line, d.Col) {
			isBound = isBound || slices.ContainsFunc(s.resolver.Bind(id, ref).Targets, func(target facts.Sym) bool {
				return isProperty(&s.src.Facts(target.File).Defs[target.Def])
			})
		}
		keys := memberNames(f, d.Parent)
		shared := countShared(keys, own)
		// A literal that has mostly other keys is seldom of this type, and one key alone says little in another file.
		if !isBound && 2*shared >= len(keys) && (shared > 1 || id == s.sym.File) {
			uses = append(uses, s.guess(id, d.Line, d.Col, resolve.SameShape, false))
		}
	}
	return uses
}

// libraryAttributes lists, in the property's own file, the attributes of its name that a library's component is given.
func (s *subject) libraryAttributes() (uses []resolve.Use) {
	var text *parsedText
	for ref := range s.file.RefsNamed(s.Name) {
		if s.file.Node(ref.Node).Op == facts.OpName || !s.resolver.BindAmong(s.sym.File, ref).Library {
			continue
		}
		if text == nil {
			text = s.parse(s.sym.File, nil)
		}
		if m, ok := text.mention(s, ref.Line, ref.Col, len(s.Name)); ok && !strings.HasSuffix(m.Before, ".") {
			uses = append(uses, resolve.Use{File: s.sym.File, Ref: ref, Certainty: resolve.Guess, Why: resolve.LibraryReceiver})
		}
	}
	return uses
}
