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

// Request is a rename to plan.
type Request struct {
	Source facts.Source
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
	src       facts.Source
	resolver  *resolve.Resolver
	root      string
	old, name string
	language  string
	// family is the definition, and all that must keep the same name as it.
	family []facts.Sym
	uses   []resolve.Use
	// renamed has the references that get the new name.
	renamed   map[place]bool
	texts     map[facts.FileID]*text
	libraries map[string][]fit.File
}

// Make plans a rename. The error is a *Refusal, unless a file cannot be read.
func Make(req Request) (*Plan, error) {
	f := req.Source.Facts(req.Symbol.File)
	d := &f.Defs[req.Symbol.Def]
	r := &renamer{
		Plan: Plan{Splices: map[facts.FileID][]splice.Splice{}, Moves: map[facts.FileID]string{}},
		src:  req.Source, resolver: resolve.New(req.Source), root: req.Root, old: d.Name, name: req.Name, language: f.Language,
		renamed: map[place]bool{}, texts: map[facts.FileID]*text{}, libraries: map[string][]fit.File{},
	}
	if _, supported := reserved(f.Language); !supported {
		return nil, refuse("uses are not resolved in %s; use replace-text", f.Language)
	}
	if !isIdentifier(req.Name, f.Language, d) {
		return nil, refuse("%q is not a name that %s allows there", req.Name, f.Language)
	}
	if why := fixedName(f, d); why != "" {
		return nil, refuse("%s", why)
	}
	if r.old == r.name {
		return &r.Plan, nil
	}
	r.gather(req.Symbol)
	checks := []func() error{r.checkDeclarations, r.checkVisibility, r.spell, r.prove}
	if !req.Force {
		checks = append(checks, r.checkLibraries)
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return nil, err
		}
	}
	return &r.Plan, nil
}

func (r *renamer) def(s facts.Sym) *facts.Def { return &r.src.Facts(s.File).Defs[s.Def] }

// describe names a definition and its place, for a refusal.
func describe(src facts.Source, s facts.Sym) string {
	f := src.Facts(s.File)
	return fmt.Sprintf("%s at %s:%d", f.Qualified(s.Def), src.Path(s.File), f.Defs[s.Def].Line)
}

// files lists, in order, the files that the plan changes.
func (p *Plan) files() []facts.FileID { return slices.Sorted(maps.Keys(p.Splices)) }
