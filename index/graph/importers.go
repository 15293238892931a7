package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/parallel"
	"greppy/index/resolve"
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
	uses := slices.Concat(parallel.Map(s.g.Outline(s.Sym.File), func(d Symbol) []Use {
		return keep(d.references(account.ParsedCode), func(u Use) bool { return u.In.Sym.File != s.Sym.File })
	})...)
	slices.SortFunc(uses, compareUses)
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
