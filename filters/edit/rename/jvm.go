package rename

import (
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// These functions carry a rename among the languages that see each other's definitions and have rules of their own, as
// those of the JVM do.

// isOtherLanguage reports whether a language sees the rename's definitions, and does not share its names.
func (r *renamer) isOtherLanguage(language *lang.Language) bool {
	return r.language.Sees(language) && !r.language.SharesNames(language)
}

func (r *renamer) inOtherLanguage(id facts.FileID) bool { return r.isOtherLanguage(r.languageOf(id)) }

// rulesOf gives the rules of a definition's own language.
func (r *renamer) rulesOf(d descriptor.Definition) *descriptor.Rename {
	return &lang.Named(d.File.Language).Editing.Rename
}

// betterStart is a member of the group whose language lacks the complete facts that the rename's has. The rename starts
// over from it, since only its language knows what else must keep its name.
func (r *renamer) betterStart() (descriptor.Definition, bool) {
	for _, d := range r.group {
		if r.rules.CompleteFacts && !r.rulesOf(d).CompleteFacts {
			return d, true
		}
	}
	return descriptor.Definition{}, false
}

// areOverloadsInOtherLanguage reports whether two definitions are overloads that another language renames together.
// Across languages, only the resolver ties overrides.
func (r *renamer) areOverloadsInOtherLanguage(a, b descriptor.Definition) bool {
	groupsOverloads := func(d descriptor.Definition) bool {
		return r.inOtherLanguage(d.Sym.File) && !r.rulesOf(d).OverloadsApart
	}
	return groupsOverloads(a) && groupsOverloads(b) && r.namespace(a) == r.namespace(b)
}

// checkNameInOtherLanguages refuses a name that another language would have to spell, and cannot.
//
//	class Cart {}        // Java: cannot become when,
//	class Big : Cart()   // which is a keyword in Kotlin
func (r *renamer) checkNameInOtherLanguages() error {
	var files []facts.FileID
	for _, d := range r.group {
		files = append(files, d.Sym.File)
	}
	for _, use := range r.uses {
		if use.Ref.Name == r.old {
			files = append(files, use.File)
		}
	}
	for _, id := range files {
		language := r.languageOf(id)
		if r.isOtherLanguage(language) && !allows(language, r.name, r.group[0].Def) {
			return refuse("%q is not a name that %s allows, and %s needs it", r.name, language.Name, r.src.Path(id))
		}
	}
	return nil
}

// isTranslated reports whether a use spells the old name only by chance, as Kotlin's `isOpen` does Java's `isOpen()`.
func (r *renamer) isTranslated(use resolve.Use) bool {
	return r.resolver.BindAmong(use.File, use.Ref).Translated
}
