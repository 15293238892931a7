// Package rename plans the renaming of a definition, and proves the plan before anything is written: it binds the new
// name again over the renamed text, and every reference must still mean what it did.
package rename

import (
	"fmt"
	"maps"
	"slices"

	"greppy/filters/edit/fit"
	"greppy/filters/edit/splice"
	"greppy/index/facts"
	"greppy/index/resolve"
)

// Source is the repository. It knows a file's language without decoding its facts.
type Source interface {
	facts.Source
	Language(id facts.FileID) string
}

// Request is a rename to plan.
type Request struct {
	Source Source
	Root   string
	Symbol facts.Sym
	Name   string
	// Force goes ahead although code outside the repository may call the method by its old name.
	Force bool
}

// Plan is what a rename changes, and what it leaves for the user to check.
type Plan struct {
	Splices map[facts.FileID][]splice.Splice
	// Moves gives the new path of a file that must be named after its class.
	Moves   map[facts.FileID]string
	Guesses []resolve.Use
	// Strays are the lines where code spells the old name, and the graph has no reference.
	Strays []Stray
	// Symbols is the definition, and all that are renamed with it.
	Symbols []facts.Sym
}

// Stray is a line of a file.
type Stray struct {
	File facts.FileID
	Line int
}

// Refusal says why a rename cannot be done safely.
type Refusal struct {
	Reason string
	// Forcible is set when the reason is a suspicion, which Request.Force overrides.
	Forcible bool
}

func (r *Refusal) Error() string { return r.Reason }

func refuse(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

type renamer struct {
	Plan
	src       Source
	resolver  *resolve.Resolver
	root      string
	old, name string
	language  string
	dialect   dialect
	// family is the definition, and all that must keep the same name as it.
	family []facts.Sym
	uses   []resolve.Use
	// renamed has the references that get the new name.
	renamed   map[place]bool
	texts     map[facts.FileID]*text
	libraries map[string][]fit.File
	ancestry  map[facts.Sym]map[string]bool
}

// Make plans a rename. The error is a *Refusal, unless a file cannot be read.
func Make(req Request) (*Plan, error) {
	f := req.Source.Facts(req.Symbol.File)
	d := &f.Defs[req.Symbol.Def]
	r := &renamer{
		Plan: Plan{Splices: map[facts.FileID][]splice.Splice{}, Moves: map[facts.FileID]string{}},
		src:  req.Source, resolver: resolve.New(req.Source), root: req.Root, old: d.Name, name: req.Name, language: f.Language,
		renamed: map[place]bool{}, texts: map[facts.FileID]*text{}, libraries: map[string][]fit.File{},
		ancestry: map[facts.Sym]map[string]bool{},
	}
	// A header may be C++'s, or be included by it.
	for id := range facts.FileID(req.Source.Len()) {
		if r.language == "c" && isHeader(req.Source.Path(req.Symbol.File)) && req.Source.Language(id) == "cpp" {
			r.language = "cpp"
		}
	}
	if r.dialect = dialectOf(r.language); r.dialect.keywords == "" {
		return nil, refuse("uses are not resolved in %s; use replace-text", f.Language)
	}
	if why := r.fixedName(f, d); why != "" {
		return nil, refuse("%s", why)
	}
	if !r.allows(req.Name, d) {
		return nil, refuse("%q is not a name that %s allows there", req.Name, r.language)
	}
	if r.old == r.name {
		return &r.Plan, nil
	}
	r.gather(req.Symbol)
	if other, ok := r.leader(); ok {
		req.Symbol = other
		return Make(req)
	}
	checks := []func() error{r.checkAbroad, r.checkConstructs, r.checkDeclarations, r.checkVisibility, r.spell, r.prove}
	if !req.Force {
		checks = append(checks, r.checkLibraries)
	}
	for _, check := range append(checks, r.sweep, r.sweepAbroad) {
		if err := check(); err != nil {
			return nil, err
		}
	}
	r.Symbols = r.family
	return &r.Plan, nil
}

func (r *renamer) def(s facts.Sym) *facts.Def { return &r.src.Facts(s.File).Defs[s.Def] }

// speaks reports whether code in a language uses the renamed definition directly.
func (r *renamer) speaks(language string) bool {
	return language == r.language || isScript(language) && isScript(r.language) || isC(language) && isC(r.language)
}

// describe names a definition and its place, for a refusal.
func describe(src facts.Source, s facts.Sym) string {
	f := src.Facts(s.File)
	return fmt.Sprintf("%s at %s:%d", f.Qualified(s.Def), src.Path(s.File), f.Defs[s.Def].Line)
}

// files lists, in order, the files that the plan changes.
func (p *Plan) files() []facts.FileID { return slices.Sorted(maps.Keys(p.Splices)) }
