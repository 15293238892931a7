package moving

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

// Repository is what the engine knows, for the rules to ask.
type Repository interface {
	// Before binds names in the repository as it is indexed. After has the files at their new paths, under other ids.
	Before() *resolve.Binder
	After() *resolve.Binder
	// Open gives the one draft of an indexed file, and Create that of a new one.
	Open(id facts.FileID) *File
	Create(path, text string) *File
	// Find is the file that will be at a path, or nil.
	Find(path string) *File
	// Changed lists the files that differ so far.
	Changed() []*File
	// FilesWith lists the files of the language that have a word, and Importers those that may import m.From.
	FilesWith(word string) []*File
	Importers() []*File
	// Meant is the indexed path of the file that a specifier means, or "". WillMean is the same after the move.
	Meant(w Written) string
	WillMean(from *File, specifier string) string
	// Bind says what a reference of File.Indexed means.
	Bind(f *File, ref facts.Ref) resolve.Binding
	// Uses lists the references in the language that do or may mean a definition.
	Uses(sym facts.Sym) []Use
	// Take adds a piece, with the comment that ends its last line.
	Take(f *File, s Span) *Piece
	// Leave lists a place for the user to check.
	Leave(use Use)
	// Original is a file's text before the move.
	Original(f *File) string
	// Resolver is that of Before.
	Resolver() *resolve.Resolver
	// NameOf is the name that a definition will have.
	NameOf(sym facts.Sym) string
	// Rename queues all that the verb rename would change.
	Rename(sym facts.Sym, name string) error
}

// Move is a move that is being planned.
type Move struct {
	Repository
	Rules *Rules
	// From is the file that the code stands in, and To the one that it will. They are one if a whole file moves.
	From, To *File
	// Along are the files that go with a whole file, as its submodules do.
	Along []*File
	// Stubs declare the types of a whole file, and only get a new path with it.
	Stubs []*File
	// Symbol and Name are those of the definition that moves, unless a whole file does.
	Symbol facts.Sym
	Name   string
	Pieces []*Piece
	// At is where the pieces go in To: the start of a line, or by default the end.
	At int
	// KeepsName says that all code names the moved definitions as before, so that no guess needs checking.
	KeepsName bool
	// Notes tell the user what was done beyond the obvious.
	Notes []string
	// widened has the names of the definitions whose visibility has changed, by what was done to them.
	widened map[string][]string
}

// Piece is a part of a file that moves.
type Piece struct {
	File *File
	Span
	// Heading is put above it in its new place.
	Heading string
}

// Use is a reference in a file.
type Use struct {
	File *File
	facts.Ref
	At    int
	Exact bool
}

// Part picks out some of a file by offset.
type Part func(at int) bool

// Everywhere is all of a file.
func Everywhere(int) bool { return true }

// IsWholeFile reports whether a file moves, and no single definition.
func (m *Move) IsWholeFile() bool { return m.From == m.To }

// Moves reports whether the code at an offset moves.
func (m *Move) Moves(f *File, at int) bool {
	if m.IsWholeFile() {
		return f == m.From || slices.Contains(m.Along, f)
	}
	return slices.ContainsFunc(m.Pieces, func(p *Piece) bool { return p.File == f && p.Has(at) })
}

// Moved is the part of a file that moves.
func (m *Move) Moved(f *File) Part { return func(at int) bool { return m.Moves(f, at) } }

// Staying is the rest.
func (m *Move) Staying(f *File) Part { return func(at int) bool { return !m.Moves(f, at) } }

// Home is the file in which the code at an offset will stand.
func (m *Move) Home(f *File, at int) *File {
	if m.Moves(f, at) && !m.IsWholeFile() {
		return m.To
	}
	return f
}

// Sources lists the files that code leaves.
func (m *Move) Sources() []*File {
	files := append([]*File{m.From}, m.Along...)
	for _, p := range m.Pieces {
		if !slices.Contains(files, p.File) {
			files = append(files, p.File)
		}
	}
	return files
}

// Def finds a definition, with offsets that hold in its file's text.
func (m *Move) Def(sym facts.Sym) (*File, *facts.Def) {
	f := m.Open(sym.File)
	return f, &f.Facts().Defs[sym.Def]
}

// MovesDef reports whether a definition moves.
func (m *Move) MovesDef(sym facts.Sym) bool {
	if !slices.ContainsFunc(m.Sources(), func(f *File) bool { return f.ID == sym.File }) {
		return false
	}
	f, d := m.Def(sym)
	return m.Moves(f, int(d.NameAt))
}

// MovedDefs lists the definitions that move, at any depth.
func (m *Move) MovedDefs() (syms []facts.Sym) {
	for _, f := range m.Sources() {
		for id, d := range f.Facts().Definitions() {
			if m.Moves(f, int(d.NameAt)) {
				syms = append(syms, facts.Sym{File: f.ID, Def: id})
			}
		}
	}
	return syms
}

// MovedRefs lists the references in the code that moves.
func (m *Move) MovedRefs() (uses []Use) {
	for _, f := range m.Sources() {
		uses = append(uses, UsesIn(f, m.Moved(f))...)
	}
	return uses
}

// Qualifier is the module before the name of a reference, as util is in `util.digest`.
func (m *Move) Qualifier(u Use) (resolve.Module, bool) {
	n := named(u.File.Indexed, u.Node)
	if n.Op != facts.OpMember {
		return resolve.Module{}, false
	}
	return m.Before().Eval(u.File.ID, n.A).Module()
}

// Module is the module that a reference means, if it means one.
func (m *Move) Module(u Use) (resolve.Module, bool) {
	return m.Before().Eval(u.File.ID, u.Node).Module()
}

// IsBare reports whether a reference is looked up by scope, and not in something that stands before it.
func (u Use) IsBare() bool { return isBare(u.File.Indexed, u.Node) }

// End is the offset after the name.
func (u Use) End() int { return u.At + len(u.Name) }

// named is the lookup at the heart of a reference's node.
func named(f *facts.File, id facts.NodeID) facts.Node {
	for {
		switch n := f.Node(id); n.Op {
		case facts.OpCall, facts.OpApply, facts.OpFit, facts.OpFirst, facts.OpStatic, facts.OpInstance:
			id = n.A
		default:
			return n
		}
	}
}

func isBare(f *facts.File, id facts.NodeID) bool {
	if n := f.Node(id); n.Op == facts.OpFirst && isBare(f, n.B) {
		return true
	}
	return named(f, id).Op == facts.OpName
}

// Note adds to the notes.
func (m *Move) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(m.Notes, note) {
		m.Notes = append(m.Notes, note)
	}
}

// Widened records what was done to the visibility of a definition, for one note on all.
func (m *Move) Widened(how, name string) {
	if m.widened == nil {
		m.widened = map[string][]string{}
	}
	if !slices.Contains(m.widened[how], name) {
		m.widened[how] = append(m.widened[how], name)
	}
}

// AllNotes are the notes, with those on visibility.
func (m *Move) AllNotes() []string {
	notes := m.Notes
	for _, how := range slices.Sorted(maps.Keys(m.widened)) {
		notes = append(notes, how+": "+strings.Join(slices.Sorted(slices.Values(m.widened[how])), ", "))
	}
	return notes
}

// Needs reports whether a part of a file needs an import.
func (m *Move) Needs(f *File, imp Import, in Part) bool {
	if m.Rules.Needs != nil {
		return m.Rules.Needs(m, f, imp, in)
	}
	return f.Mentions(imp.Binds, in)
}

// TakeStatement adds a top-level statement that defines m.Name to the pieces, unless it defines more.
func (m *Move) TakeStatement(d *facts.Def, statement Span) error {
	for _, other := range m.From.Facts().Definitions() {
		if IsTopLevel(other) && other.Name != d.Name && statement.Has(int(other.NameAt)) {
			return Refuse("it is declared together with %s", other.Name)
		}
	}
	m.Take(m.From, Span{min(int(d.Start), statement.Start), statement.End})
	return nil
}
