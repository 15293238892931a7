// Package move plans the move of a file or of a top-level definition, with all the imports that must change, and checks
// the plan before anything is written.
//
//	repository.go   the drafts of the files, and what the rules may ask
//	modules.go      which imports change, where each file is a module?
//	apply.go        the queued changes are made, and the code goes to its new place
//	imports.go      imports are dropped and added
//	cycles.go       can the modules still be loaded?
//	rebind.go       does every name still mean what it did?
//	leftovers.go    what was not changed, and may need to be?
//
// All that is particular to one language comes from its moving.Rules.
package move

import (
	"path"
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/lang/moving"
)

// Plan is what a move changes, and what it leaves for the user to check.
type Plan struct {
	Files []File
	Left  []Leftover
	Notes []string
}

// File is the outcome for one file. A new file has no Was, and a deleted one no Path.
type File struct {
	ID        facts.FileID
	Was, Path string
	// Text is decoded, with the file's own byte order mark and line endings.
	Text string
}

// MakeFile plans the move of a file to a free path. The error is a *moving.Refusal, unless a file cannot be read.
func MakeFile(src account.Source, id facts.FileID, to string) (*Plan, error) {
	e, err := newEngine(newIndexed(src), id, to)
	if err != nil {
		return nil, err
	}
	e.To, e.From.Path = e.From, to
	return e.run(func() error { return e.Rules.File(e.Move) })
}

// MakeSymbol plans the move of a definition to a file, which may be new.
func MakeSymbol(src account.Source, sym facts.Sym, to string) (*Plan, error) {
	e, err := newEngine(newIndexed(src), sym.File, to)
	if err != nil {
		return nil, err
	}
	d := &e.From.Indexed.Defs[sym.Def]
	isMember := d.Parent != facts.NoDef || d.Owner != "" && !e.Rules.MethodsMove
	switch {
	case isMember, d.Kind == facts.Module && d.BodyStart == d.BodyEnd:
		return nil, moving.Refuse("only a top-level definition moves; a member goes with its type, and a module with its file")
	case to == e.From.Path:
		return &Plan{}, nil
	case e.language.Form != descriptor.Program || lang.For(to).Form != descriptor.Program:
		return nil, moving.Refuse("definitions do not move into or out of components")
	}
	e.Symbol, e.Name = sym, d.Name
	if e.Rules.IsWholeFile != nil && e.Find(to) == nil && e.Rules.IsWholeFile(e.Move, to) {
		return MakeFile(src, sym.File, to)
	}
	if e.To = e.Find(to); e.To == nil {
		e.To = e.Create(to, "")
		e.To.Text = e.From.Licence() + e.Rules.Header(e.Move)
	} else if err := e.checkParsed(e.To); err != nil {
		return nil, err
	}
	e.At = len(e.To.Text)
	return e.run(func() error {
		if err := e.Rules.Take(e.Move); err != nil {
			return err
		}
		if e.Rules.Modules != nil {
			return e.betweenModules()
		}
		return e.Rules.Symbol(e.Move)
	})
}

// movable names the languages in which code can be moved.
func movable() (names []string) {
	for _, language := range lang.All {
		if language.Editing.Moving != nil && language.Form == descriptor.Program {
			names = append(names, language.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func newEngine(index indexed, id facts.FileID, to string) (*engine, error) {
	language := lang.For(index.src.Path(id))
	switch {
	case language == nil || language.Editing.Moving == nil:
		return nil, moving.Refuse("imports are updated only in %s", strings.Join(movable(), ", "))
	case lang.For(to) == nil || lang.For(to).Editing.Moving != language.Editing.Moving:
		return nil, moving.Refuse("%s is no name for a %s file", path.Base(to), language.Name)
	}
	e := &engine{repository: newRepository(index, language), Move: &moving.Move{Rules: language.Editing.Moving}}
	e.Repository, e.move = e.repository, e.Move
	e.From = e.Open(id)
	return e, e.checkParsed(e.From)
}

func (e *engine) checkParsed(f *moving.File) error {
	if e.failure == nil && !e.src.Parsed(f.ID) {
		return moving.Refuse("%s is not in the graph; greppy index status says why", f.Was)
	}
	return e.failure
}

// engine is a move in the making.
type engine struct {
	*repository
	*moving.Move
	// links are the imports between modules that are new, and orders what must have run before what.
	links  []link
	orders []order
}

func (e *engine) run(queue func() error) (*Plan, error) {
	if err := queue(); err != nil {
		return nil, err
	}
	meanings, guesses, used := e.meanings(), e.guesses(), e.usedImports()
	if err := e.carry(); err != nil {
		return nil, err
	}
	steps := []func() error{func() error { return e.dropUnused(used) }, e.addWanted, e.checkCycles, e.finish}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	lost, err := e.rebind(meanings)
	if err != nil {
		return nil, err
	}
	plan := &Plan{Left: e.leftovers(slices.Concat(lost, guesses)), Notes: e.AllNotes()}
	for _, f := range e.Changed() {
		result := File{ID: f.ID, Was: f.Was, Path: f.Path, Text: e.stored[f].restore(f.Text)}
		if f.Deleted {
			result.Path = ""
		}
		plan.Files = append(plan.Files, result)
	}
	return plan, e.failure
}

func (e *engine) finish() error {
	if e.Rules.Finish == nil {
		return nil
	}
	if err := e.Rules.Finish(e.Move); err != nil {
		return err
	}
	return e.addWanted()
}
