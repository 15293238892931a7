package rename

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

// checkDeclarations refuses a name that is taken where the family is declared, or where it is imported.
func (r *renamer) checkDeclarations() error {
	importers := map[facts.FileID]bool{}
	for _, use := range r.uses {
		if use.Ref.Relation == facts.AsImport && use.Certainty == resolve.Exact {
			for _, d := range r.src.Facts(use.File).Named(r.old) {
				importers[use.File] = importers[use.File] || d.Kind == facts.Import
			}
		}
	}
	for _, other := range r.named(r.name) {
		o := r.def(other)
		if o.Kind > facts.Import && o.Kind != facts.TypeParam {
			continue
		}
		if importers[other.File] && o.Parent == facts.NoDef || slices.ContainsFunc(r.family, func(s facts.Sym) bool {
			// In Java a class may not be named after one that it is inside of, or that is inside it.
			nested := r.language == "java" && s.File == other.File && o.Kind.IsType() && r.def(s).Kind.IsType() &&
				(r.src.Facts(s.File).Within(s.Def, other.Def) || r.src.Facts(s.File).Within(other.Def, s.Def))
			return nested || r.clashes(s, other) || r.sameScope(s, other) && !r.apart(r.def(s), o)
		}) {
			return refuse("it would collide with %s", describe(r.src, other))
		}
	}
	return r.checkCase()
}

// checkVisibility refuses to unexport a Go name that another package needs.
func (r *renamer) checkVisibility() error {
	if !hides(r.language, r.old, r.name) {
		return nil
	}
	home := r.family[0].File
	abroad := func(id facts.FileID) bool {
		return r.src.Facts(id).Package != r.src.Facts(home).Package || path.Dir(r.src.Path(id)) != path.Dir(r.src.Path(home))
	}
	for _, s := range r.family {
		if abroad(s.File) {
			return refuse("%s is not exported, and %s is in another package", r.name, describe(r.src, s))
		}
	}
	for _, use := range r.uses {
		if use.Certainty == resolve.Exact && abroad(use.File) {
			return refuse("%s is not exported, and %s:%d is in another package", r.name, r.src.Path(use.File), use.Ref.Line)
		}
	}
	return nil
}

const foreignType = "a type outside the repository"

// checkLibraries refuses a definition that code outside the repository may know by its name.
func (r *renamer) checkLibraries() error {
	for _, s := range r.family {
		what := ""
		switch {
		case r.dialect.grammar != nil && !r.inJava(s.File):
			what = r.outsider(s)
		case r.def(s).Kind == facts.Method:
			if r.language == "go" {
				what = r.foreignInterface(s)
			}
			if what == "" && r.servesLibrary(s) {
				what = foreignType
			}
		}
		if what != "" {
			refusal := refuse("%s may need its name for %s", describe(r.src, s), what)
			refusal.Forcible = true
			return refusal
		}
	}
	return nil
}

func (r *renamer) servesLibrary(method facts.Sym) bool {
	d, content := r.def(method), r.texts[method.File].content
	marks := func(code string) bool {
		return strings.Contains(code, "@Override") || strings.Contains(code, "@override")
	}
	switch {
	case marks(content[max(d.Start, min(d.DocEnd, d.Decl)):d.NameAt]):
		return len(r.resolver.Overridden(method)) == 0
	case r.language != "rust" && (d.Is(facts.Private|facts.Static) || marks(content)):
		// A file that marks its overrides is taken at its word.
		return false
	}
	return r.resolver.MayServeLibrary(method)
}
