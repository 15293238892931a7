package external

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve"
)

// Use is a reference of the repository's to a library's definition.
type Use struct {
	Site
	Target    facts.Sym
	Certainty resolve.Certainty
}

// Uses lists the references to any of the declarations of one thing: under its own name, those that the repository's
// imports give it, and those by which Find has reached it, since a library may export a thing under another name.
func (f *Finder) Uses(declarations []facts.Sym) (uses []Use) {
	b, first := f.libraries().Binder(), declarations[0]
	names := []string{b.Def(first).Name}
	for _, name := range slices.Concat(f.aliases, []string{facts.DefaultExport}) {
		if !b.IsMember(first) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		for _, site := range f.namesakes(Name{parts: names[i : i+1]}, f.source.Mentioning(names[i])) {
			if !b.SameRules(site.File, first.File) {
				continue
			}
			binding := f.libraries().Bind(site.File, site.Ref)
			at := slices.IndexFunc(binding.Targets, func(sym facts.Sym) bool { return slices.Contains(declarations, sym) })
			switch {
			case at >= 0:
				uses = append(uses, Use{site, binding.Targets[at], binding.Certainty})
				names = withAliases(names, b.File(site.File), site.Ref)
			case binding.Open && b.IsMember(first) && !f.standsAlone(site):
				uses = append(uses, Use{site, first, resolve.Guess})
			}
		}
	}
	return uses
}

// withAliases adds the names that the imports on a reference's line bind.
func withAliases(names []string, f *facts.File, ref facts.Ref) []string {
	if ref.Relation != facts.AsImport {
		return names
	}
	for _, d := range f.Defs {
		if d.Kind == facts.Import && d.Line == ref.Line && !slices.Contains(names, d.Name) {
			names = append(names, d.Name)
		}
	}
	return names
}

// Callees lists what a definition of the repository's calls in libraries, in source order, with one declaration of each thing.
func (f *Finder) Callees(sym facts.Sym) (calls []Use) {
	file := f.libraries().Binder().File(sym.File)
	for _, ref := range file.Refs(func(ref *facts.Ref) bool { return ref.Relation == facts.AsCall && file.Within(ref.In, sym.Def) }) {
		binding := f.libraries().Bind(sym.File, ref)
		for _, declarations := range f.libraries().Things(binding.Targets) {
			calls = append(calls, Use{Site{File: sym.File, Ref: ref}, declarations[0], binding.Certainty})
		}
	}
	return calls
}
