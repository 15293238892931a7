package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/resolve/external"
	"greppy/index/resolve/installed"
	"greppy/index/store"
	"greppy/schema"
	"greppy/schema/limits"
)

func (q *Query) libraries() *external.Finder {
	if q.finder == nil {
		q.finder = external.New(q.Graph.Resolver(), installed.New(q.call.Root(), q.Snapshot, lang.Extract))
	}
	return q.finder
}

// inLibraries takes over a name for which the repository gave own or failure, if it has nothing that code could mean
// by that name and a library does. It returns neither targets nor an error otherwise.
func (q *Query) inLibraries(written string, own []graph.Symbol, failure error) ([]Target, error) {
	_, unknown := errors.AsType[*graph.UnknownError](failure)
	if ambiguous, ok := errors.AsType[*graph.AmbiguousError](failure); ok {
		own = ambiguous.Candidates
	}
	name, ok := q.libraryName(written)
	if !ok {
		return nil, nil
	}
	fits := func(s graph.Symbol) bool {
		yields := q.ReachUnindexed && !s.Def().Visible() && s.Name() == written // as a key of some literal does
		return s.ID() == written || !yields && !s.SkipsOwner(name.String())
	}
	isOurs := len(own) == 0 || slices.ContainsFunc(own, fits)
	if unknown {
		isOurs = q.namesOwnFile(written)
	}
	if isOurs {
		return nil, nil
	}
	match := q.libraries().Find(name)
	// A guess beats nothing, and what the code means by these words beats a loose fit. An edit needs both reasons.
	takesGuess := unknown && match.Spelled || q.ReachUnindexed && (unknown || match.Spelled)
	switch {
	case unknown && match.Missing != nil:
		return nil, missingSource(failure, match.Missing)
	case len(match.Things) == 0, !match.Sure && !takesGuess:
		return nil, nil
	case !q.ReachUnindexed && unknown:
		return nil, schema.Errorf(schema.ExitNotFound, "no symbol %q in the repository; it is a library's, which only read and who-calls take", written).
			Try("greppy read %s", schema.ShellQuote(written))
	case !q.ReachUnindexed:
		return nil, schema.Errorf(schema.ExitNotFound, "%s is a library's, which only read and who-calls take; the repository has %s", written, own[0].ID())
	case !unknown:
		q.call.Notice("%s is a library's; the repository has %s", written, own[0].ID())
	}
	return q.libraryTargets(written, name, match), nil
}

func missingSource(failure error, missing *installed.Missing) error {
	return schema.Errorf(schema.ExitNotFound, "%s; %s", failure.Error(), missing.Problem).Try("%s", missing.Command)
}

// onLine reads FILE:LINE::NAME as what the name means on that line, in the repository or in a library. It returns
// neither targets nor an error for an operand of another form.
func (q *Query) onLine(operand string) ([]Target, error) {
	place, written, _ := strings.Cut(operand, "::")
	colon := strings.LastIndexByte(place, ':')
	line, _ := strconv.Atoi(place[colon+1:]) // 0 for what is no number
	name, isName := external.Parse(written)
	if colon < 0 || line < 1 || !isName {
		return nil, nil
	}
	file, indexed := q.indexedFile(place[:colon])
	if !indexed {
		return nil, nil
	}
	return q.meantAt(place, written, name.In(file, line))
}

func (q *Query) meantAt(place, written string, name external.Name) ([]Target, error) {
	syms, sure := q.libraries().Own(name)
	var symbols []graph.Symbol
	for _, sym := range syms {
		symbols = append(symbols, q.Graph.Symbol(sym))
	}
	own := named(symbols)
	if sure {
		return own, nil
	}
	for i := range own {
		own[i].Guess = true
	}
	failure := schema.Errorf(schema.ExitNotFound, "found no definition for %s on %s", written, place)
	switch match := q.libraries().Find(name); {
	case len(own) > 0 && !match.Mostly:
		return own, nil
	case len(match.Things) > 0:
		return q.libraryTargets(written, name, match), nil
	case match.Missing != nil:
		return nil, missingSource(failure, match.Missing)
	}
	return nil, failure.Try("greppy read %s", schema.ShellQuote(written))
}

// libraryTargets lists the declarations of a name's commonest meanings, and tells of the others.
func (q *Query) libraryTargets(written string, name external.Name, match external.Match) (targets []Target) {
	taken := 1
	if q.CommonMeanings {
		taken = match.Common
	}
	for _, declarations := range match.Things[:taken] {
		var symbols []graph.Symbol
		for _, sym := range declarations {
			symbols = append(symbols, q.librarySymbol(sym))
		}
		targets = append(targets, named(symbols)...)
	}
	for i := range targets {
		targets[i].InLibrary, targets[i].Guess = true, !match.Sure
	}
	if others := match.Things[taken:]; len(others) > 0 {
		var ids []string
		for _, declarations := range others[:min(len(others), limits.LibraryMeanings)] {
			ids = append(ids, q.librarySymbol(declarations[0]).ID())
		}
		q.call.Notice("%s has more meanings; FILE:LINE::NAME takes one line's. Next are:\n%s", written, strings.Join(ids, "\n"))
	}
	if match.ByLastWord {
		q.call.Notice("the type before the dot is not known; this is what the word means elsewhere")
	}
	if first := match.Things[0][0]; q.libraries().Files.InDoubt(first.File) {
		q.call.Notice("several versions of this library are installed, and no lock file says which the build takes")
	} else if !q.call.JSON {
		q.tellOfCode(name, first)
	}
	return targets
}

// namesOwnFile reports whether a word that is no symbol is a file or a module of the repository's, which comes before a library's name.
func (q *Query) namesOwnFile(written string) bool {
	_, err := q.file(written)
	return err == nil || q.WholeFiles && len(q.Graph.ModulesNamed(written)) > 0
}

func (q *Query) indexedFile(written string) (facts.FileID, bool) {
	path, _ := q.file(written) // a file that is not there has no id
	return q.Snapshot.Lookup(path.File)
}

// libraryName reads NAME, or FILE::NAME as what the name means in that file of the repository's.
func (q *Query) libraryName(written string) (external.Name, bool) {
	file, rest, ok := strings.Cut(written, "::")
	if !ok || !strings.ContainsAny(file, "./") {
		return external.Parse(written)
	}
	id, indexed := q.indexedFile(file)
	if !indexed {
		return external.Name{}, false
	}
	name, ok := external.Parse(rest)
	return name.In(id, 0), ok
}

// tellOfCode names the code behind a declaration that has only its types, if that is installed in a form that can be read.
func (q *Query) tellOfCode(name external.Name, declaration facts.Sym) {
	if sym, ok := q.libraries().Code(name, declaration); ok {
		if code := q.librarySymbol(sym); code.Def().Col < limits.ReadableColumn {
			q.call.Notice("its code: greppy read %s", schema.ShellQuote(code.ID()))
		}
	}
}

// besideCandidates gives a library's definition to go with the list of the repository's own, where a name is ambiguous
// among those and the code mostly means neither: `drop` is a function, and only now and then one of our Drop::drop.
func (q *Query) besideCandidates(written string) []Target {
	name, _ := q.libraryName(written) // it has led to a reference
	if match := q.libraries().Find(name); match.Mostly {
		match.Sure = false
		return q.libraryTargets(written, name, match)
	}
	return nil
}

// hasOtherMeaning reports whether the code also uses the words that led to a definition of the repository's for something
// else, and says where.
func (q *Query) hasOtherMeaning(written string, own []graph.Symbol) bool {
	name, ok := q.libraryName(written)
	if !ok {
		return false
	}
	var syms []facts.Sym
	for _, s := range own {
		syms = append(syms, s.Sym)
	}
	site, found, sure := q.libraries().OtherMeaning(name, syms)
	if !found || !sure && !q.CommonMeanings {
		return false
	}
	claim := "may also mean something else"
	if sure {
		claim = "is also a library's"
	}
	there := fmt.Sprintf("%s:%d::%s", q.Snapshot.Path(site.File), site.Ref.Line, site.Ref.Name)
	q.call.Notice("%s %s: greppy read %s", site.Ref.Name, claim, schema.ShellQuote(there))
	return true
}

// librarySymbol puts a definition in the graph of its file alone, which is the one that its id leads to.
func (q *Query) librarySymbol(sym facts.Sym) graph.Symbol {
	files := q.libraries().Files
	path := q.call.RecordPath(files.Path(sym.File))
	if q.fileGraphs[path.File] == nil {
		snapshot, _ := store.SingleFile(q.call.Root(), path.File, files.Encoded(sym.File)) // it has been decoded once already
		q.fileGraphs[path.File] = q.asExternal(graph.New(snapshot))
	}
	return q.fileGraphs[path.File].Symbol(facts.Sym{Def: sym.Def})
}

func (q *Query) asExternal(g *graph.Graph) *graph.Graph {
	g.ResolvePath, g.External = q.Graph.ResolvePath, true
	return g
}
