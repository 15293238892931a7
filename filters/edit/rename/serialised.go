package rename

import (
	"cmp"
	"fmt"
	"slices"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// warnIfSerialised notes the first field of the group whose name may be part of stored data. No compiler would tell.
func (r *renamer) warnIfSerialised() {
	for _, d := range r.group {
		rules := &r.rulesOf(d).Serialising
		isData := d.Kind == facts.Field || d.Kind == facts.Variant || d.Kind == facts.Const || d.Kind == facts.Var
		isHidden := r.names.IsExported != nil && !r.names.IsExported(d.Name)
		if !isData || isHidden || !holdsFields(d.Outer()) || d.Parent == facts.NoDef {
			continue
		}
		if d.Is(facts.Static) || find(rules.OwnName, withoutDoc(d, d.End)) != "" {
			continue
		}
		if sign := r.serialisedBy(r.def(facts.Sym{File: d.Sym.File, Def: d.Parent}), rules); sign != "" {
			r.Warning = fmt.Sprintf("%s may be serialised by its name (%s), so data that has %q would no longer match", d.File.Qualified(d.Sym.Def), sign, r.old)
			if rules.Keep != "" {
				r.Warning += "; to keep it, use " + fmt.Sprintf(rules.Keep, r.old)
			}
			return
		}
	}
}

func holdsFields(d *facts.Def) bool {
	return d.Kind.IsType() || d.Kind == facts.Variant || d.Kind == facts.Object
}

// mostHolders bounds the types that are looked at for one field.
const mostHolders = 16

// serialisedBy says what shows that a type is serialised, or is "". That may be a mark on it or on a supertype, or
// the same for a type that has it in a field, at any distance. A call beside a type's name says less, so it counts only
// for the type itself and for those that hold it directly.
func (r *renamer) serialisedBy(first descriptor.Definition, rules *descriptor.Serialising) string {
	types, near := []facts.Sym{first.Sym}, 1
	for i := 0; i < len(types); i++ {
		typ := repo.Once(r.repo, signsKey{types[i], rules}, func() signs { return r.signsOn(r.def(types[i]), rules) })
		if typ.mark != "" {
			return typ.mark
		} else if typ.call != "" && i < near {
			return typ.call
		}
		known := len(types)
		for _, holder := range typ.holders {
			if len(types) == mostHolders {
				break
			} else if !slices.Contains(types[:known], holder) {
				types = append(types, holder)
			}
		}
		if i == 0 {
			near = len(types)
		}
	}
	return ""
}

// signs is what one type shows of being serialised.
type signs struct {
	mark, call string
	holders    []facts.Sym
}

type signsKey struct {
	typ   facts.Sym
	rules *descriptor.Serialising
}

func (r *renamer) signsOn(typ descriptor.Definition, rules *descriptor.Serialising) (s signs) {
	for _, marked := range append([]descriptor.Definition{typ}, r.defs(r.resolver.Supertypes(typ.Sym))...) {
		type markKey signsKey
		if s.mark = repo.Once(r.repo, markKey{marked.Sym, rules}, func() string { return r.markOn(marked, rules) }); s.mark != "" {
			return s
		}
	}
	s.holders, s.call = r.holdersOf(typ, rules)
	return s
}

// holdersOf lists the types that have one in a field, and finds a call that serialises beside its name.
func (r *renamer) holdersOf(typ descriptor.Definition, rules *descriptor.Serialising) (holders []facts.Sym, call string) {
	if !typ.Kind.IsType() && typ.Parent != facts.NoDef {
		return []facts.Sym{{File: typ.Sym.File, Def: typ.Parent}}, ""
	}
	if rules.Calls == "" || !typ.Kind.IsType() {
		return nil, ""
	}
	for _, use := range r.resolver.Uses(typ.Sym) {
		if use.Certainty != resolve.Exact || use.Ref.In == facts.NoDef {
			continue
		}
		user := r.def(facts.Sym{File: use.File, Def: use.Ref.In})
		if user.Kind == facts.Field && user.Parent != facts.NoDef {
			holders = append(holders, facts.Sym{File: use.File, Def: user.Parent})
		} else if call == "" {
			call = callNear(user, use.Ref.Line, rules)
		}
	}
	return slices.Compact(holders), call
}

// markOn looks at a type's attributes and supertypes, and at its fields.
func (r *renamer) markOn(typ descriptor.Definition, rules *descriptor.Serialising) string {
	head := withoutDoc(typ, max(typ.BodyStart, typ.NameAt))
	mark := cmp.Or(find(rules.Bases, head), find(rules.Marks, head))
	for id, d := range typ.File.Inside(typ.Sym.Def) {
		isData := d.Visible() && !d.Kind.Callable() && !d.Kind.IsType()
		if mark == "" && d.Parent == typ.Sym.Def && isData {
			mark = find(rules.Marks, withoutDoc(r.def(facts.Sym{File: typ.Sym.File, Def: id}), d.End))
		}
	}
	if mark == "" {
		return ""
	}
	return fmt.Sprintf("%s, at %s:%d", mark, typ.Path, typ.Line)
}

// nearLines is how far from a type's name a call is taken to be about that type. A long function handles many others.
const nearLines = 12

func callNear(user descriptor.Definition, line int32, rules *descriptor.Serialising) string {
	for name := range descriptor.WordsIn(string(rules.Calls)) {
		for ref := range user.File.RefsOn(name, facts.Lines{First: line - nearLines, Last: line + nearLines}) {
			if ref.In == user.Sym.Def {
				return fmt.Sprintf("%s, at %s:%d", name, user.Path, ref.Line)
			}
		}
	}
	return ""
}

// withoutDoc is a definition's text up to an offset, with its attributes.
func withoutDoc(d descriptor.Definition, end int32) string {
	if d.DocStart == d.DocEnd || d.DocStart > d.Decl {
		return d.Between(d.Start, end)
	}
	return d.Between(d.Start, d.DocStart) + d.Between(d.DocEnd, end)
}

// find is the first match of an expression, which may be empty and then matches nothing.
func find(pattern, text string) string {
	if pattern == "" {
		return ""
	}
	return descriptor.Compiled(pattern).FindString(text)
}
