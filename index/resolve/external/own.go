package external

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/schema/limits"
)

// OtherMeaning finds a place where the code means something else than own, the repository's definitions that a name has led to.
// If sure, that is a library's. Else the place has just these words, and its receiver is of unknown type, or is a variable that
// is only named like own's file. It reads no library.
func (f *Finder) OtherMeaning(n Name, own []facts.Sym) (other Site, found, sure bool) {
	files := f.source.Mentioning(n.last())
	if qualifiers := n.qualifiers(); len(qualifiers) > 0 && isTypeName(qualifiers[len(qualifiers)-1]) {
		withType := f.source.Mentioning(qualifiers[len(qualifiers)-1])
		files = slices.DeleteFunc(slices.Clone(files), func(id facts.FileID) bool {
			_, has := slices.BinarySearch(withType, id)
			return !has
		})
	}
	files = f.asked(n, files)
	// A name that a library shares mostly shows it in the first few files.
	const filesAtOnce = 32
	for some := range slices.Chunk(files[:min(len(files), limits.OtherMeaningFiles)], filesAtOnce) {
		for _, m := range parallel.Map(some, func(file facts.FileID) meaning { return f.otherMeaningIn(file, n, own) }) {
			if m.sure {
				return m.site, true, true
			} else if m.found && !found {
				other, found = m.site, true
			}
		}
	}
	return other, found, false
}

// A meaning is what OtherMeaning finds in one file.
type meaning struct {
	site        Site
	found, sure bool
}

// otherMeaningIn binds before it looks at the words, since that mostly spares reading the file.
func (f *Finder) otherMeaningIn(file facts.FileID, n Name, own []facts.Sym) meaning {
	isOwn := func(sym facts.Sym) bool { return slices.Contains(own, sym) }
	var inLibrary, inDoubt []Site
	for _, site := range f.namesakes(n, []facts.FileID{file}) {
		if !isCall(site) && site.Ref.Relation != facts.AsImport {
			continue
		}
		switch binding := f.resolver.BindAmong(file, site.Ref); {
		case binding.Library:
			inLibrary = append(inLibrary, site)
		case binding.Certainty == resolve.Guess && !binding.Among,
			len(n.parts) > 1 && len(own) > 0 && !slices.ContainsFunc(binding.Targets, isOwn):
			inDoubt = append(inDoubt, site)
		}
	}
	if sites := f.spelled(n, inLibrary); len(sites) > 0 {
		return meaning{sites[0], true, true}
	}
	for _, site := range f.spelled(n, inDoubt) {
		if site.whole() {
			return meaning{site: site, found: true}
		}
	}
	return meaning{}
}

// Own lists the repository's definitions that a name means on its line. That is not sure of a trait's method, since neither
// the bounds of an impl nor the methods of a library's type have been looked at, nor of a future's.
func (f *Finder) Own(n Name) (syms []facts.Sym, sure bool) {
	isTraits := func(sym facts.Sym) bool {
		if sym.Def == facts.NoDef {
			return false
		}
		defs := f.source.Facts(sym.File).Defs
		d := &defs[sym.Def]
		return d.Trait != "" || d.Parent != facts.NoDef && defs[d.Parent].Kind == facts.Trait
	}
	for _, site := range f.spelled(n, f.namesakes(n, n.files)) {
		if binding := f.resolver.BindAmong(site.File, site.Ref); len(binding.Targets) > 0 && binding.Certainty != resolve.Guess {
			return binding.Targets, !slices.ContainsFunc(binding.Targets, isTraits) && !f.libraries().IsOnFuture(site.File, site.Ref)
		}
	}
	return nil, false
}
