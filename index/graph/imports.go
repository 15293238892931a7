package graph

import (
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/lang"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/specifier"
	"greppy/index/text"
	"greppy/index/text/regex"
)

// knownImports is what has been learnt of the files' imports. A walk asks for those of many files.
type knownImports struct {
	// recorded has the files that a file's facts lead to.
	recorded memo[facts.FileID, []facts.FileID]
	// placed has the results of specifiersIn, which take the text.
	placed    memo[facts.FileID, map[facts.FileID][]specifier.Place]
	importers memo[*lang.Language, importers]
	matching  memo[importSearch, byTarget]
}

type importSearch struct {
	language *lang.Language
	pattern  string
}

// imports lists, once a line, the specifiers that lead to the symbol's file. It reads only the files whose
// facts lead there, and those in which a search finds what may be an import that facts do not record.
func (s Symbol) imports() []Use {
	g := s.g
	known := g.importersIn(lang.Named(s.Language()))
	files := slices.Clone(known.byTarget[s.Sym.File])
	for language, ids := range known.byLanguage {
		files = append(files, g.withUnrecordedImports(language, ids, s.Path())[s.Sym.File]...)
	}
	slices.Sort(files)
	return slices.Concat(parallel.Map(slices.Compact(files), func(file facts.FileID) (uses []Use) {
		f := g.src.Facts(file)
		if f == nil || file == s.Sym.File {
			return nil
		}
		for _, ref := range g.importsIn(file, s.Sym.File) {
			uses = append(uses, Use{In: g.Symbol(facts.Sym{File: file, Def: f.Around(ref.Line)}), Target: s, Ref: ref})
		}
		return firstOfEach(uses, func(u Use) int32 { return u.Ref.Line })
	})...)
}

// importers are the files that could import one in some language.
type importers struct {
	byLanguage map[*lang.Language][]int
	// byTarget has those whose facts lead to a file.
	byTarget byTarget
}

// byTarget has, for a file, some that import it.
type byTarget map[facts.FileID][]facts.FileID

func groupByTarget(files []facts.FileID, targetsOf func(facts.FileID) []facts.FileID) byTarget {
	importers := byTarget{}
	for i, targets := range parallel.Map(files, targetsOf) {
		for _, target := range targets {
			importers[target] = append(importers[target], files[i])
		}
	}
	return importers
}

func (g *Graph) importersIn(own *lang.Language) importers {
	return g.imports.importers.get(own, func() importers {
		known := importers{byLanguage: map[*lang.Language][]int{}}
		var files []facts.FileID
		for id := range facts.FileID(g.src.Len()) {
			if !g.src.Parsed(id) {
				continue
			}
			if language := lang.Named(g.src.Language(id)); language.Sees(own) && importsFiles(language) {
				files, known.byLanguage[language] = append(files, id), append(known.byLanguage[language], int(id))
			}
		}
		known.byTarget = groupByTarget(files, func(file facts.FileID) []facts.FileID {
			// Facts prove nothing where the file did not parse.
			if f := g.src.Facts(file); f != nil && len(f.Gaps) > 0 {
				return slices.Concat(g.recordedImports(file), g.writtenImports(file))
			}
			return g.recordedImports(file)
		})
		return known
	})
}

func importsFiles(language *lang.Language) bool {
	return language.Rules != nil && language.Rules.ImportsFiles()
}

// withUnrecordedImports narrows all the files of a language to those whose text may name target where their facts do not.
func (g *Graph) withUnrecordedImports(language *lang.Language, files []int, target string) byTarget {
	rules := &language.Editing.Importing
	if rules.Paths == "" {
		return nil
	}
	pattern := regexp.QuoteMeta(strings.TrimSuffix(path.Base(target), path.Ext(target)))
	if rules.Unrecorded != nil {
		pattern = rules.Unrecorded(target)
	}
	return g.imports.matching.get(importSearch{language, pattern}, func() byTarget {
		re, err := regex.Compile([]string{pattern}, regex.Options{Syntax: regex.Extended})
		if err != nil {
			return nil // no import spells such a name
		}
		var found []facts.FileID
		for line, err := range text.Search(g.src.Root(), g.src.Tree(), files, re) {
			if err == nil {
				found = append(found, facts.FileID(line.File))
			}
		}
		return groupByTarget(slices.Compact(found), g.writtenImports)
	})
}

// wholeFile is the file that a module is, if it is one.
func wholeFile(m resolve.Module, found bool) (facts.FileID, bool) {
	return m.Sym.File, found && m.Sym != resolve.NoSym && m.Sym.Def == facts.NoDef
}

func (g *Graph) recordedImports(file facts.FileID) []facts.FileID {
	return g.imports.recorded.get(file, func() (targets []facts.FileID) {
		if g.src.Facts(file) == nil { // the index is damaged there
			return nil
		}
		for _, place := range specifier.Recorded(g.src.Facts(file)) {
			if target, ok := wholeFile(place.Module(g.resolver(), file)); ok {
				targets = append(targets, target)
			}
		}
		for _, target := range g.filesImportedByName(file) {
			targets = append(targets, target)
		}
		return slices.Compact(targets)
	})
}

// filesImportedByName yields the imported names that are files themselves, as in `from pkg import lib`.
func (g *Graph) filesImportedByName(file facts.FileID) iter.Seq2[Symbol, facts.FileID] {
	return func(yield func(Symbol, facts.FileID) bool) {
		defs := g.src.Facts(file).Defs
		for i := range defs {
			if defs[i].Kind != facts.Import {
				continue
			}
			target, ok := wholeFile(g.resolver().ModuleOf(file, defs[i].Type))
			if ok && !yield(g.Symbol(facts.Sym{File: file, Def: facts.DefID(i)}), target) {
				return
			}
		}
	}
}

// specifiersIn has a file's specifiers by the file that each leads to.
func (g *Graph) specifiersIn(file facts.FileID) map[facts.FileID][]specifier.Place {
	return g.imports.placed.get(file, func() map[facts.FileID][]specifier.Place {
		raw, err := g.Text(file)
		if err != nil || g.src.Facts(file) == nil {
			return nil
		}
		places := map[facts.FileID][]specifier.Place{}
		for _, place := range specifier.In(g.src.Facts(file), flat.String(raw)) {
			if target, ok := wholeFile(place.Module(g.resolver(), file)); ok {
				places[target] = append(places[target], place)
			}
		}
		return places
	})
}

func (g *Graph) writtenImports(file facts.FileID) []facts.FileID {
	return slices.Collect(maps.Keys(g.specifiersIn(file)))
}

// importsIn lists the places where a file imports target.
func (g *Graph) importsIn(file, target facts.FileID) (refs []facts.Ref) {
	raw, err := g.Text(file)
	if err != nil {
		return nil
	}
	f, source, places := g.src.Facts(file), flat.String(raw), g.specifiersIn(file)[target]
	for _, place := range places {
		// Telling prose takes a parse. The only place of an import that the facts have is none.
		if len(places) == 1 && isRecorded(f, place.Text) || !place.IsProse(g.src.Path(file), source) {
			refs = append(refs, place.Ref(source))
		}
	}
	if len(refs) > 0 || !slices.Contains(g.recordedImports(file), target) {
		return refs
	}
	for name, imported := range g.filesImportedByName(file) {
		if imported == target {
			return []facts.Ref{name.asRef(facts.AsImport)}
		}
	}
	return nil
}

func isRecorded(f *facts.File, written string) bool {
	for _, place := range specifier.Recorded(f) {
		if place.Text == written {
			return true
		}
	}
	return false
}
