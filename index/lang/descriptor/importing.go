package descriptor

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
)

// Importing says when an import is needed, and what may supply a name that the repository has lost. A receipt lists the
// unused imports and the dangling uses by it. The zero value suits a language in which only the code of a file uses its imports.
type Importing struct {
	// Comments start those comments in which a tool reads names.
	//
	//	/** @throws IOException if it is closed */
	Comments []string
	// InStrings says that a string may use an import, as `def f(x: "Path")` does.
	InStrings bool
	// AsMembers says that an imported name may be written as a member, as an extension function is.
	AsMembers bool
	// PassedOn says that other files can take a name from a file that only imports it.
	PassedOn bool
	// IsNeeded recognises an import that has a purpose although no code names it. It may be nil.
	IsNeeded func(Import) bool
	// Aliases is a regular expression for the imports that the facts do not record. Its first group that matches is the name.
	Aliases string

	// Paths is a regular expression for the places that name another file or module, where the facts do not record all of
	// them. Its first group that matches is the specifier. Where it finds a specifier once, it must find it everywhere.
	Paths string
	// Unrecorded gives an extended regular expression for the lines on which Paths may find a file, and the facts do
	// not. It is sought in the text index, so it needs some literal text.
	// If it is nil, those lines spell the file's name without its extension.
	Unrecorded func(file string) string
	// Finds reports whether such a specifier leads to a file that the resolver has no module for. It may be nil.
	Finds func(p *repo.Repo, from facts.FileID, specifier string) bool

	// IsBuiltin recognises the names that need no definition or import, beyond those in the model of the library. It may be nil.
	IsBuiltin func(name string) bool
	// Polyfill is a regular expression for the sign that a file defines NAME only for the platforms that lack it. Its uses
	// may do well without that definition.
	//
	//	RUBY_ENGINE = 'ruby' unless defined? RUBY_ENGINE
	Polyfill string
	// Inherited are the methods that every object has, although no supertype is named.
	Inherited Words
	// CatchAlls are the methods and functions that answer for a name that their owner lacks, as `__getattr__` does.
	CatchAlls Words
	// SpareArguments says that a call may pass more or fewer arguments than there are parameters.
	SpareArguments bool
}

// Import is an import whose name the code of its file does not use.
type Import struct {
	*facts.Def
	File       *facts.File
	Path, Text string
	// EarlierText is the file's text when it still used the name, or Text if that is not known.
	EarlierText string
}

// SourceLine is the line with the imported name.
func (i Import) SourceLine() string {
	line, _, _ := strings.Cut(i.Text[strings.LastIndexByte(i.Text[:i.NameAt], '\n')+1:], "\n")
	return line
}
