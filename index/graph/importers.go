package graph

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
	"greppy/index/specifier"
	"greppy/index/text"
	"greppy/index/text/regex"
)

// Importers lists the places where other files import the symbol's file. A file can also use another that it does not
// import by name, as those of one package do; it is then listed at its surest use.
func (s Symbol) Importers() []Use {
	uses := s.imports()
	listed := map[facts.FileID]bool{}
	for _, use := range uses {
		listed[use.In.Sym.File] = true
	}
	others := keep(s.usesFromOtherFiles(), func(u Use) bool { return !listed[u.In.Sym.File] && u.Certainty == Exact })
	slices.SortStableFunc(others, func(a, b Use) int { return cmp.Compare(importsFirst(a), importsFirst(b)) })
	uses = append(uses, firstOfEach(others, func(u Use) facts.FileID { return u.In.Sym.File })...)
	slices.SortFunc(uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.rank()%2, b.rank()%2), cmp.Compare(a.In.Sym.File, b.In.Sym.File), cmp.Compare(a.Ref.Line, b.Ref.Line))
	})
	return uses
}

func importsFirst(u Use) int {
	if u.Ref.Relation == facts.AsImport {
		return 0
	}
	return 1
}

// fileEdges are the uses that a walk follows from a whole file: those of its definitions, and the imports of files that have none.
func (s Symbol) fileEdges() []Use {
	uses := keep(s.usesFromOtherFiles(), func(u Use) bool { return u.Ref.Relation != facts.AsImport && !u.Weak })
	using := map[facts.FileID]bool{}
	for _, use := range uses {
		using[use.In.Sym.File] = using[use.In.Sym.File] || use.Certainty != Guess
	}
	return append(uses, keep(s.imports(), func(u Use) bool { return !using[u.In.Sym.File] })...)
}

func (s Symbol) usesFromOtherFiles() []Use {
	uses := slices.Concat(Map(s.g.Outline(s.Sym.File), func(d Symbol) []Use {
		return keep(d.references(account.ParsedCode), func(u Use) bool { return u.In.Sym.File != s.Sym.File })
	})...)
	slices.SortFunc(uses, compareUses)
	return uses
}

// imports lists, once a line, the specifiers that lead to the symbol's file. It reads only the files whose
// facts lead there, and those in which the text index cannot rule out an import that facts do not record.
func (s Symbol) imports() []Use {
	g, own := s.g, lang.Named(s.Language())
	var files []facts.FileID
	byLanguage := map[*lang.Language][]int{}
	for id := range facts.FileID(g.src.Len()) {
		if id == s.Sym.File || !g.src.Parsed(id) {
			continue
		}
		if language := lang.Named(g.src.Language(id)); language.Sees(own) && importsFiles(language) {
			files, byLanguage[language] = append(files, id), append(byLanguage[language], int(id))
		}
	}
	mustRead := map[int]bool{}
	for language, ids := range byLanguage {
		for _, id := range s.withUnrecordedImports(&language.Editing.Importing, ids) {
			mustRead[id] = true
		}
	}
	return slices.Concat(Map(files, func(file facts.FileID) []Use {
		if mustRead[int(file)] || s.mayBeImportedIn(file) {
			return s.importsIn(file)
		}
		return nil
	})...)
}

func importsFiles(language *lang.Language) bool {
	return language.Rules != nil && language.Rules.ImportsFiles()
}

// withUnrecordedImports narrows files to those whose text may name the symbol's file where their facts do not.
func (s Symbol) withUnrecordedImports(rules *descriptor.Importing, files []int) (found []int) {
	if rules.Paths == "" {
		return nil
	}
	pattern := regexp.QuoteMeta(strings.TrimSuffix(path.Base(s.Path()), path.Ext(s.Path())))
	if rules.Unrecorded != nil {
		pattern = rules.Unrecorded(s.Path())
	}
	re, err := regex.Compile([]string{pattern}, regex.Options{Syntax: regex.Extended})
	if err != nil {
		return files
	}
	for line, err := range text.Search(s.g.src.Root(), s.g.src.Tree(), files, re) {
		if err == nil {
			found = append(found, line.File)
		}
	}
	return found
}

// mayBeImportedIn goes by a file's facts, which prove nothing where it did not parse.
func (s Symbol) mayBeImportedIn(file facts.FileID) bool {
	f := s.g.src.Facts(file)
	if f == nil || len(f.Gaps) > 0 {
		return f != nil
	}
	for _, place := range specifier.Recorded(f) {
		if s.isFileOf(place.Module(s.g.resolver(), file)) {
			return true
		}
	}
	return s.importByName(file).IsDefinition()
}

func (s Symbol) isFileOf(m resolve.Module, found bool) bool {
	return found && m.Sym == resolve.Top(s.Sym.File)
}

// importByName finds the first imported name in a file that is the symbol's file itself, as in `from pkg import lib`.
func (s Symbol) importByName(file facts.FileID) Symbol {
	f := s.g.src.Facts(file)
	for i := range f.Defs {
		if d := &f.Defs[i]; d.Kind == facts.Import && s.isFileOf(s.g.resolver().ModuleOf(file, d.Type)) {
			return s.g.Symbol(facts.Sym{File: file, Def: facts.DefID(i)})
		}
	}
	return Symbol{}
}

func (s Symbol) importsIn(file facts.FileID) (uses []Use) {
	g, f := s.g, s.g.src.Facts(file)
	raw, err := g.Text(file)
	if err != nil || f == nil {
		return nil
	}
	source := string(raw)
	add := func(ref facts.Ref) {
		uses = append(uses, Use{In: g.Symbol(facts.Sym{File: file, Def: f.Around(ref.Line)}), Target: s, Ref: ref})
	}
	for _, place := range specifier.In(f, source) {
		if s.isFileOf(place.Module(g.resolver(), file)) && !place.IsProse(g.src.Path(file), source) {
			add(place.Ref(source))
		}
	}
	if len(uses) > 0 {
		return firstOfEach(uses, func(u Use) int32 { return u.Ref.Line })
	}
	if name := s.importByName(file); name.IsDefinition() {
		add(name.asRef(facts.AsImport))
	}
	return uses
}

// ModulesNamed lists the files that a dotted name, such as shop.cart, can stand for.
func (g *Graph) ModulesNamed(name string) (files []string) {
	suffix := "/" + strings.ReplaceAll(name, ".", "/")
	for id := range facts.FileID(g.src.Len()) {
		file := g.src.Path(id)
		isNamed := strings.HasSuffix("/"+strings.TrimSuffix(file, path.Ext(file)), suffix)
		if !isNamed && !strings.HasSuffix("/"+path.Dir(file), suffix) || !g.HasCode(id) || g.src.Facts(id) == nil {
			continue
		}
		// One file of a directory may stand for it.
		if m, found := g.resolver().Locate(id, name); isNamed || found && m.Sym == resolve.Top(id) {
			files = append(files, file)
		}
	}
	return files
}
