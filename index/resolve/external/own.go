package external

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/schema/limits"
)

// OtherMeaning finds a place where the code means something else than a definition of the repository's by a name that led
// to one. If sure, that is a library's; else the place has just these words, and its receiver is of unknown type. It reads no library.
func (f *Finder) OtherMeaning(n Name) (other Site, found, sure bool) {
	files := f.asked(n, f.source.Mentioning(n.last()))
	sites := f.namesakes(n, files[:min(len(files), limits.OtherMeaningFiles)])
	sites = slices.DeleteFunc(sites, func(s Site) bool { return !isCall(s) && s.Ref.Relation != facts.AsImport })
	for _, site := range f.spelled(n, sites) {
		switch binding := f.resolver.Bind(site.File, site.Ref); {
		case binding.Library:
			return site, true, true
		case binding.Certainty == resolve.Guess && !binding.Among && site.whole() && !found:
			other, found = site, true
		}
	}
	return other, found, false
}

// Own lists the repository's definitions that a name surely means on its line.
func (f *Finder) Own(n Name) []facts.Sym {
	for _, site := range f.spelled(n, f.namesakes(n, n.files)) {
		if binding := f.resolver.Bind(site.File, site.Ref); len(binding.Targets) > 0 && binding.Certainty != resolve.Guess {
			return binding.Targets
		}
	}
	return nil
}
