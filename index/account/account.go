// Package account explains every place that spells a definition's name. A place is listed unless
// it is proven to be something else, so a gap in the resolver costs a guess, and never a silent miss.
//
//	The place is                                        Then
//	bound to the definition                             exact or dispatch
//	another definition, a local, or a library's         left out
//	a comment or prose                                  left out; Prose counts it
//	anything else, in code, a string or markup          a guess, with its reason
//
// References are judged by package resolve. The other words of parsed code are in the facts
// (words.go), markup and configuration are searched (markup.go), and a name can also be spelled
// in another way (spellings.go).
package account

import (
	"cmp"
	"slices"
	"sync"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/store"
	"greppy/index/text"
	"greppy/index/walk"
)

// Source is the part of a *store.Snapshot that an account stands on.
type Source interface {
	facts.Source
	Language(id facts.FileID) string
	Parsed(id facts.FileID) bool
	Skip(id facts.FileID) store.Skip
	Root() string
	Tree() *walk.Tree
}

// Accountant makes the accounts of one state of a repository. It is safe for concurrent use.
type Accountant struct {
	src      Source
	resolver *resolve.Resolver
	// These narrow the searches of each kind of file.
	markup, code *text.Narrower
	// allUnparsed is for the names that the text index cannot help with.
	allUnparsed func() unparsedFiles
	// repo holds what all the namesakes on a walk ask for.
	repo *repo.Repo
}

// New makes an accountant. It does no work until it is asked something.
func New(src Source, resolver *resolve.Resolver) *Accountant {
	a := &Accountant{src: src, resolver: resolver, repo: repo.New(src), markup: text.NewNarrower(src.Root(), src.Tree())}
	a.code = text.NewNarrower(src.Root(), src.Tree())
	a.markup.MostlyReads = func(file string) bool { return !IsCode(file) && !isInert(file) }
	a.allUnparsed = sync.OnceValue(func() unparsedFiles { return unparsedAmong(src, a.markup.All()) })
	return a
}

// Reach says what an account covers.
type Reach bool

// The reaches.
const (
	// Everywhere covers every file that could use a name.
	Everywhere Reach = true
	// ParsedCode leaves out strings and markup, for a walk that visits thousands of definitions.
	ParsedCode Reach = false
)

// Uses lists every place that does or may use a definition, in order. A place that is no reference has a Ref without a Node.
func (a *Accountant) Uses(sym facts.Sym, reach Reach) []resolve.Use {
	return a.UsesBeyond(sym, reach, nil)
}

// UsesBeyond is Uses, but may leave out the dispatched and guessed ones that a namesake was given.
func (a *Accountant) UsesBeyond(sym facts.Sym, reach Reach, given *Given) []resolve.Use {
	s := a.subjectOf(sym)
	s.reach = reach
	var references *resolve.Given
	if given != nil {
		references = &given.Given
	}
	if given.isRepeat(s) {
		s.repeats = given
	}
	var inText []resolve.Use
	var search sync.WaitGroup
	if reach == Everywhere {
		search.Go(func() { inText = slices.Concat(s.inUnparsedFiles(s.Name), s.inOtherCase()) })
	}
	uses := a.resolver.UsesBeyond(sym, references)
	others := slices.Concat(s.inWords(s.Name), s.inOtherLanguages(), s.underDerivedNames(), s.underMangledName(), s.ofGenerated(), s.inSameShapes(), s.inUntypedKeys(), s.putTogether())
	search.Wait()
	uses = merged(uses, append(others, inText...))
	// Large files are read only before a definition could be taken for unused.
	if reach == Everywhere && s.repeats == nil && !slices.ContainsFunc(uses, s.isNeededBy) {
		return merged(uses, s.inText(s.Name, s.unparsed(s.Name).large))
	}
	return uses
}

// merged adds to the references, which are in order, one of the other places for each line that has none.
func merged(references, others []resolve.Use) []resolve.Use {
	if len(others) == 0 {
		return references
	}
	byLine := func(a, b resolve.Use) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Ref.Line, b.Ref.Line))
	}
	strongFirst := func(a, b resolve.Use) int {
		if a.Weak == b.Weak {
			return cmp.Compare(a.Ref.Col, b.Ref.Col)
		} else if a.Weak {
			return 1
		}
		return -1
	}
	slices.SortFunc(others, func(a, b resolve.Use) int { return cmp.Or(byLine(a, b), strongFirst(a, b)) })
	others = slices.CompactFunc(others, func(a, b resolve.Use) bool { return byLine(a, b) == 0 })
	others = slices.DeleteFunc(others, func(u resolve.Use) bool {
		// Beside a guess it would say nothing new. Beside an exact use it does: a rename leaves it behind.
		i, found := slices.BinarySearchFunc(references, u, byLine)
		return found && (references[i].Certainty == resolve.Guess || references[i].Ref.Col == u.Ref.Col)
	})
	uses := slices.Concat(references, others)
	slices.SortStableFunc(uses, func(a, b resolve.Use) int { return cmp.Or(byLine(a, b), cmp.Compare(a.Ref.Col, b.Ref.Col)) })
	return uses
}

// subject is the definition whose account is being made.
type subject struct {
	*Accountant
	*facts.Def
	sym      facts.Sym
	file     *facts.File
	language *lang.Language
	// owner is the name of the type that it is a member of, or "".
	owner string
	reach Reach
	// repeats is set if it has all the places that do not concern this very definition.
	repeats *Given
}

func (a *Accountant) subjectOf(sym facts.Sym) *subject {
	f := a.src.Facts(sym.File)
	d := &f.Defs[sym.Def]
	return &subject{Accountant: a, Def: d, sym: sym, file: f, language: lang.Named(f.Language), owner: descriptor.Container(f, d)}
}

func (s *subject) isNeededBy(use resolve.Use) bool {
	isRecursive := use.File == s.sym.File && use.Ref.In == s.sym.Def
	return use.Ref.Relation != facts.AsImport && !isRecursive
}

// guess is a place that is no reference.
func (s *subject) guess(file facts.FileID, line, col int32, why resolve.Why, weak bool) resolve.Use {
	ref := facts.Ref{
		Name: s.Name, Line: line, Col: col, Statement: facts.Lines{First: line, Last: line},
		In: facts.NoDef, Relation: facts.AsValue, Args: facts.AnyArgs,
	}
	if s.src.Parsed(file) {
		ref.In = s.src.Facts(file).Around(line)
	}
	return resolve.Use{File: file, Ref: ref, Certainty: resolve.Guess, Why: why, Weak: weak}
}
