package external

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/schema/limits"
)

// OtherMeaning finds a place where the code means something else than own, the repository's definitions that a name has led to.
// If sure, that is a library's. Else the place has just these words, and its receiver is of unknown type, or is a variable that
// is only named like own's file. It reads no library.
func (f *Finder) OtherMeaning(n Name, own []facts.Sym) (other Site, found, sure bool) {
	isOwn := func(sym facts.Sym) bool { return slices.Contains(own, sym) }
	files := f.source.Mentioning(n.last())
	if qualifiers := n.qualifiers(); len(qualifiers) > 0 && isTypeName(qualifiers[len(qualifiers)-1]) {
		withType := f.source.Mentioning(qualifiers[len(qualifiers)-1])
		files = slices.DeleteFunc(slices.Clone(files), func(id facts.FileID) bool {
			_, has := slices.BinarySearch(withType, id)
			return !has
		})
	}
	files = f.asked(n, files)
	for i := range min(len(files), limits.OtherMeaningFiles) {
		sites := slices.DeleteFunc(f.namesakes(n, files[i:i+1]), func(s Site) bool { return !isCall(s) && s.Ref.Relation != facts.AsImport })
		for _, site := range f.spelled(n, sites) {
			switch binding := f.resolver.Bind(site.File, site.Ref); {
			case binding.Library:
				return site, true, true
			case found, !site.whole():
			case binding.Certainty == resolve.Guess && !binding.Among,
				len(n.parts) > 1 && len(own) > 0 && !slices.ContainsFunc(binding.Targets, isOwn):
				other, found = site, true
			}
		}
	}
	return other, found, false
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
		if binding := f.resolver.Bind(site.File, site.Ref); len(binding.Targets) > 0 && binding.Certainty != resolve.Guess {
			return binding.Targets, !slices.ContainsFunc(binding.Targets, isTraits) && !f.libraries().IsOnFuture(site.File, site.Ref)
		}
	}
	return nil, false
}
