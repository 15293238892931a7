package rename

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

// These functions carry a rename among Java, Kotlin and Scala.

func (r *renamer) inJava(id facts.FileID) bool { return r.src.Language(id) == "java" }

// abroad reports whether a file is in another of the three than the rename is.
func (r *renamer) abroad(id facts.FileID) bool {
	language := r.src.Language(id)
	return language != r.language && resolve.Sees(language, r.language)
}

// leader is a Kotlin or Scala member of a Java definition's family. The rename starts over from it, since
// only its language knows what else must keep its name.
func (r *renamer) leader() (facts.Sym, bool) {
	i := slices.IndexFunc(r.family, func(s facts.Sym) bool { return r.language == "java" && r.abroad(s.File) })
	return r.family[max(i, 0)], i >= 0
}

// checkAbroad refuses a name that another language would have to spell, and cannot.
func (r *renamer) checkAbroad() error {
	var files []facts.FileID
	for _, s := range r.family {
		files = append(files, s.File)
	}
	for _, use := range r.uses {
		if use.Ref.Name == r.old {
			files = append(files, use.File)
		}
	}
	for _, id := range files {
		if language := r.src.Language(id); r.abroad(id) && !r.as(language).allows(r.name, r.def(r.family[0])) {
			return refuse("%q is not a name that %s allows, and %s needs it", r.name, language, r.src.Path(id))
		}
	}
	return nil
}

// as is the same rename, seen from another language.
func (r *renamer) as(language string) *renamer {
	other := *r
	other.language, other.dialect, other.Strays = language, dialectOf(language), nil
	return &other
}

// isTranslated reports whether a use spells the old name only by chance, as Kotlin's `isOpen` does Java's `isOpen()`.
func (r *renamer) isTranslated(use resolve.Use) bool {
	return resolve.Sees(r.src.Language(use.File), r.language) && r.resolver.Bind(use.File, use.Ref).Translated
}

// importsPlainly reports whether an import that ends at a name can be written a second time.
func importsPlainly(t *text, at int) bool {
	before, rest := t.content[strings.LastIndexByte(t.content[:at], '\n')+1:at], t.content[at:]
	rest, _, _ = strings.Cut(rest, "\n")
	rest, _, _ = strings.Cut(rest, "/")
	return !strings.Contains(before, "{") && !strings.Contains(rest, " as ")
}

// sweepAbroad lists what the other languages leave to the user: uses and overrides under a translated
// name, references that may be either, and words that their facts leave out.
func (r *renamer) sweepAbroad() error {
	if !resolve.Sees(r.language, r.language) {
		return nil
	}
	var names []string
	for _, s := range r.family {
		names = append(names, r.resolver.Translations(s)...)
		for _, place := range r.resolver.Unbound(s) {
			r.Strays = append(r.Strays, Stray{place.File, int(place.Ref.Line)})
		}
		for _, other := range related(r.resolver, s) {
			if isMember(r.def(s)) && r.def(other).Name != r.old {
				r.Strays = append(r.Strays, Stray{other.File, int(r.def(other).Line)})
			}
		}
	}
	for _, use := range r.uses {
		if slices.Contains(names, use.Ref.Name) || r.isTranslated(use) {
			r.Strays = append(r.Strays, Stray{use.File, int(use.Ref.Line)})
		}
	}
	for _, language := range [...]string{"kotlin", "scala"} {
		if other := r.as(language); language != r.language {
			if err := other.sweep(); err != nil {
				return err
			}
			r.Strays = append(r.Strays, other.Strays...)
		}
	}
	return nil
}
