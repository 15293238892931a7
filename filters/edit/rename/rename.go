// Package rename plans the renaming of a definition, and proves the plan before anything is written: it binds the new
// name again over the renamed text, and every reference must still mean what it did.
//
// The steps, in order:
//
//	names.go       may the definition be renamed, and is the new name allowed?
//	group.go       which definitions must keep the same name as it, and where are they used?
//	ties.go        which properties must, because values of one type pass for another?
//	conflicts.go   is the new name taken?
//	splices.go     which words change?
//	chosen.go      which guesses does the user want changed too?
//	rebind.go      does every reference still mean what it did?
//	outside.go     may code outside the repository need the old name?
//	guesses.go     what keeps the old name, and may mean the definition?
//	serialised.go  may stored data have the old name?
//
// namespaces.go places definitions by their qualified names, and jvm.go carries a rename into other languages. All that is
// particular to one language comes from its descriptor.Editing.
package rename

import (
	"fmt"
	"maps"
	"slices"

	"greppy/filters/edit/splice"
	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// Request is a rename to plan.
type Request struct {
	Source account.Source
	Root   string
	Symbol facts.Sym
	Name   string
	// Force goes ahead although code outside the repository may call the method by its old name.
	Force  bool
	Chosen Chosen
}

// Plan is what a rename changes, and what it leaves for the user to check.
type Plan struct {
	Splices map[facts.FileID][]splice.Splice
	// Moves gives the new path of a file that must be named after its class.
	Moves map[facts.FileID]string
	// Guesses are the places that keep the old name and may mean the definition, one a line.
	Guesses []resolve.Use
	// Symbols is the definition, and all that are renamed with it.
	Symbols []facts.Sym
	// Warning says what the rename may break that is not code, or is "".
	Warning string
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

// renamer is a rename in the making.
type renamer struct {
	Plan
	*repository
	first     descriptor.Definition
	old, name string
	chosen    Chosen
	// language is the one whose rules hold. names and rules are parts of its descriptor.
	language *lang.Language
	names    *descriptor.Names
	rules    *descriptor.Rename
	// group is the definition, and then all that must keep the same name as it.
	group   []descriptor.Definition
	grouped map[facts.Sym]bool
	uses    []resolve.Use
	ties    []resolve.Tie
	// account is every place that does or may mean one of the group, once it is asked for.
	account []resolve.Use
	// spliced has each offset that the plan changes.
	spliced map[offset]bool
	// renamed has the references that get the new name.
	renamed map[refKey]bool
}

// Make plans a rename. The error is a *Refusal, unless a file cannot be read.
func Make(req Request) (*Plan, error) {
	r := &renamer{
		Plan:       Plan{Splices: map[facts.FileID][]splice.Splice{}, Moves: map[facts.FileID]string{}},
		repository: newRepository(req.Source, req.Root),
		name:       req.Name,
		chosen:     req.Chosen,
		renamed:    map[refKey]bool{},
		spliced:    map[offset]bool{},
	}
	d := r.def(req.Symbol)
	r.first, r.old = d, d.Name
	r.setLanguage(r.governingLanguage(d))
	if err := r.checkNames(d); err != nil {
		return nil, err
	}
	if r.old == r.name {
		return &r.Plan, nil
	}
	if err := r.findTies(d); err != nil {
		return nil, err
	}
	r.collectGroup(d)
	if other, ok := r.betterStart(); ok {
		req.Symbol = other.Sym
		return Make(req)
	}
	steps := []func() error{
		r.checkNameInOtherLanguages, r.checkSupported, r.checkCollisions, r.checkCaseCollisions, r.checkStaysExported,
		r.makeSplices, r.followTies, r.renameChosen, r.checkBindings,
	}
	if !req.Force {
		steps = append(steps, r.checkOutsideUsers)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.listGuesses()
	r.warnIfSerialised()
	for _, d := range r.group {
		r.Symbols = append(r.Symbols, d.Sym)
	}
	return &r.Plan, nil
}

func (r *renamer) setLanguage(language *lang.Language) {
	r.language, r.names, r.rules = language, &language.Editing.Names, &language.Editing.Rename
}

// governingLanguage is the definition's own, unless it stands in a header that another language of the repository may include.
func (r *renamer) governingLanguage(d descriptor.Definition) *lang.Language {
	own := lang.Named(d.File.Language)
	scopes := &own.Editing.Rename.Scopes
	if scopes.HeadersAlsoIn == nil || !holds(scopes.IsHeader, d.Path) {
		return own
	}
	for id := range facts.FileID(r.src.Len()) {
		if r.languageOf(id) == scopes.HeadersAlsoIn {
			return scopes.HeadersAlsoIn
		}
	}
	return own
}

// holds asks a hook that may be nil.
func holds[T any](hook func(T) bool, subject T) bool { return hook != nil && hook(subject) }

// holdsFor asks a hook about two things.
func holdsFor[T any](hook func(a, b T) bool, a, b T) bool { return hook != nil && hook(a, b) }

// reason asks a hook that gives a reason, or "".
func reason(hook func(descriptor.Definition) string, d descriptor.Definition) string {
	if hook == nil {
		return ""
	}
	return hook(d)
}

// describe names a definition and its place, for a refusal.
func describe(src facts.Source, s facts.Sym) string {
	f := src.Facts(s.File)
	return fmt.Sprintf("%s at %s:%d", f.Qualified(s.Def), src.Path(s.File), f.Defs[s.Def].Line)
}

// files lists, in order, the files that the plan changes.
func (p *Plan) files() []facts.FileID { return slices.Sorted(maps.Keys(p.Splices)) }
