package golang

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// How imports are read, named and written.

// draftTree is the syntax of a file's text as it stands, as far as it parses.
type draftTree struct{ *ast.File }

func parseDraft(f *moving.File, mode parser.Mode) draftTree {
	file, _ := parser.ParseFile(token.NewFileSet(), "", f.Text, mode|parser.ParseComments|parser.SkipObjectResolution)
	return draftTree{file}
}

// span takes in the comment above a node, if it has one.
func (t draftTree) span(n ast.Node, doc *ast.CommentGroup) moving.Span {
	start := n.Pos()
	if doc != nil {
		start = doc.Pos()
	}
	return moving.Span{Start: int(start - t.FileStart), End: int(n.End() - t.FileStart)}
}

func readImports(f *moving.File) (imports []moving.Import) {
	t := parseDraft(f, parser.ImportsOnly)
	for _, decl := range t.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			spec := spec.(*ast.ImportSpec)
			imp := moving.Import{Statement: t.span(decl, nil), ModuleAt: t.span(spec.Path, nil)}
			imp.Module, _ = strconv.Unquote(spec.Path.Value) // a path that does not parse imports nothing
			if decl.Lparen.IsValid() {
				imp.Block, imp.Statement = imp.Statement, t.span(spec, spec.Doc)
			}
			if spec.Name != nil {
				imp.Alias = spec.Name.Name
			}
			imp.Binds = cmp.Or(imp.Alias, conventionalName(imp.Module))
			imports = append(imports, imp)
		}
	}
	return imports
}

func writeSpec(imp moving.Import) string {
	return strings.TrimSpace(imp.Alias + " " + strconv.Quote(imp.Module))
}

func addImport(m *moving.Move, f *moving.File, imp moving.Import) {
	own := moduleAround(m.Before().Repo, repo.ParentDir(f.Path)).Module
	order := moving.Order{
		Key: func(imp moving.Import) string { return imp.Module },
		Group: func(imp moving.Import) int {
			if isStandard(imp.Module) && (own == "" || !repo.Below(imp.Module, own)) {
				return 0
			}
			return 1
		},
	}
	imports := f.Imports()
	inBlocks := slices.DeleteFunc(slices.Clone(imports), func(other moving.Import) bool {
		return other.Block == moving.Span{} || !f.StartsLine(other.Statement.Start) || f.Line(other.Statement.End) == f.Line(other.Block.End)
	})
	switch {
	case len(inBlocks) > 0:
		f.AddStatement(inBlocks, imp, writeSpec(imp), order)
	case len(imports) == 1 && imports[0].Block == moving.Span{} && imports[0].Module != cgo:
		// It becomes a block, which the new import joins in the next round.
		only := imports[0]
		line := moving.Span{Start: only.Statement.Start, End: len(strings.TrimSuffix(f.Text[:f.NextLine(only.Statement.End)], "\n"))}
		f.Replace(line, "import (\n\t"+strings.TrimSpace(strings.TrimPrefix(f.In(line), "import"))+"\n)")
		f.Wanted = slices.Insert(f.Wanted, 0, imp)
	case len(imports) > 0:
		last := imports[len(imports)-1]
		f.InsertLines(f.NextLine(max(last.Statement.End, last.Block.End)), "import "+writeSpec(imp)+"\n")
	default:
		t := parseDraft(f, parser.PackageClauseOnly)
		f.InsertParagraph(f.NextLine(t.span(t.Name, nil).End), "import "+writeSpec(imp))
	}
}

const cgo = "C"

// needsImport goes by the facts, which know a package from a variable of its name.
func needsImport(m *moving.Move, f *moving.File, imp moving.Import, in moving.Part) bool {
	if imp.Alias == "_" {
		return imp.Module == "embed" && f.Spells("go:embed", in) || imp.Module == "unsafe" && f.Spells("go:linkname", in)
	}
	b, declared := m.Before(), ""
	if dir, ok := importedDir(m, imp.Module); ok {
		declared = declaredPackage(b, dir)
	}
	isOwn := func(name string) bool {
		return slices.ContainsFunc(b.In(b.Defining(name), repo.ParentDir(f.Was)), func(id facts.FileID) bool {
			return b.File(id).Package == f.Indexed.Package && len(b.InScope(resolve.Top(id), resolve.Query{Name: name}, resolve.Declared).Syms()) > 0
		})
	}
	// A package may be called otherwise than its path suggests, and one that is imported with a dot is not named at all.
	mayBring := func(name string) bool {
		switch {
		case imp.Alias == ".":
			return token.IsExported(name) && !isOwn(name)
		case imp.Alias != "" || isStandard(imp.Module) && declared == "":
			return false
		case declared != "":
			return name == declared
		}
		return strings.Contains(strings.ReplaceAll(imp.Module, "-", ""), name) && !isOwn(name)
	}
	return slices.ContainsFunc(f.Facts().Refs(nil), func(ref facts.Ref) bool {
		at := f.Offset(ref.Line, ref.Col)
		return in(at) && (moving.Specifier(f.Facts(), ref) == imp.Module || mayBring(ref.Name) && slices.Contains(f.Bare(ref.Name), at))
	})
}

// importedDir is the directory of one of the repository's packages.
func importedDir(m *moving.Move, importPath string) (string, bool) {
	module, ok := packages{}.Import(m.Before(), resolve.Top(m.From.ID), importPath).Module()
	return module.Name, ok
}

func importPathOf(p *repo.Repo, dir string) string {
	module := moduleAround(p, dir)
	return path.Join(module.Module, strings.TrimPrefix(dir, module.dir))
}

// checkMayImport applies the go command's rules on who may import a package.
func checkMayImport(p *repo.Repo, user *moving.File, pkg pack) error {
	dir := repo.ParentDir(user.Path)
	own, other := moduleAround(p, dir), moduleAround(p, pkg.dir)
	isInReach := slices.Contains(own.Require, other.Module) || buildOf(p, own).dirs[other.dir]
	internal := strings.LastIndex("/"+pkg.dir+"/", "/internal/")
	switch {
	case pkg.name == "main" || strings.HasSuffix(pkg.name, testSuffix):
		return moving.Refuse("%s would have to import package %s, which nothing can", user.Path, pkg.name)
	case other.Module == "":
		return moving.Refuse("no go.mod gives %s an import path", cmp.Or(pkg.dir, "."))
	case !isInReach:
		return moving.Refuse("%s is in a module that does not require %s", user.Path, other.Module)
	case internal > 0 && !repo.Below(dir, pkg.dir[:internal-1]):
		return moving.Refuse("%s may not import %s, which is internal", user.Path, pkg.dir)
	}
	return nil
}

// nameFor gives a file an import, unless it has it, and returns the name to use. That is the given one if it is free.
func (v *mover) nameFor(f *moving.File, importPath, name, declared string) string {
	imports := slices.Concat(f.Imports(), f.Wanted)
	for _, had := range imports {
		if had.Module == importPath && had.Alias != "_" {
			return cmp.Or(had.Alias, declared)
		}
	}
	isTaken := func(name string) bool {
		isImported := slices.ContainsFunc(imports, func(had moving.Import) bool { return had.Binds == name && !v.dropsWithMove(f, had) })
		isMoved := f == v.To && hasIdentifier(v.From, name, v.Moved(v.From))
		return isImported || isMoved || hasIdentifier(f, name, v.Staying(f)) || len(v.declaredIn(v.packageAfter(f), name)) > 0
	}
	for n, first := 2, name; name != "." && isTaken(name); n++ {
		name = fmt.Sprint(first, n)
	}
	imp := moving.Import{Module: importPath, Binds: name}
	if name != declared {
		imp.Alias = name
	}
	f.Want(imp)
	return name
}

// dropsWithMove reports whether a file has an import only for what moves, so that its name comes free.
func (v *mover) dropsWithMove(f *moving.File, imp moving.Import) bool {
	if dir, ok := importedDir(v.Move, imp.Module); !ok || dir != v.from.dir || v.from == v.to {
		return false
	}
	return !slices.ContainsFunc(moving.UsesIn(f, moving.Everywhere), func(use moving.Use) bool {
		movesAway := func(tie moving.Tie) bool { return v.MovesDef(tie.Target) }
		return moving.Specifier(f.Indexed, use.Ref) == imp.Module && !slices.ContainsFunc(v.TiesOf(use), movesAway)
	})
}

// hasIdentifier reports whether a part of a file declares something by a name, or uses it as more than a qualifier.
func hasIdentifier(f *moving.File, name string, in moving.Part) (found bool) {
	if !f.Spells(name, in) {
		return false
	}
	t := parseDraft(f, 0)
	var visit func(n ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.SelectorExpr:
			if _, isName := n.X.(*ast.Ident); !isName {
				ast.Inspect(n.X, visit)
			}
			return false
		case *ast.Ident:
			found = found || n.Name == name && in(t.span(n, nil).Start)
		}
		return !found
	}
	for _, decl := range t.Decls {
		ast.Inspect(decl, visit)
	}
	return found
}

// checkCycles refuses a move after which a package imports itself by way of others.
func checkCycles(m *moving.Move) error {
	b, destination := m.Before(), repo.ParentDir(m.To.Path)
	if destination == repo.ParentDir(m.From.Was) {
		return nil
	}
	dirsOf := func(importPaths []string) (dirs []string) {
		for _, importPath := range importPaths {
			if importPath == importPathOf(b.Repo, destination) {
				dirs = append(dirs, destination)
			} else if dir, ok := importedDir(m, importPath); ok {
				dirs = append(dirs, dir)
			}
		}
		return dirs
	}
	changed := m.Changed()
	known := map[string][]string{}
	imports := func(dir string) []string {
		if _, ok := known[dir]; !ok {
			known[dir] = dirsOf(importsOfPackage(b, dir, changed))
		}
		return known[dir]
	}
	for _, f := range changed {
		dir, name := repo.ParentDir(f.Path), f.Facts().Package
		if name == "main" || strings.HasSuffix(name, testSuffix) {
			continue
		}
		for _, imported := range dirsOf(importPaths(f.Facts())) {
			if chain := moving.Route(imported, dir, imports); chain != nil {
				names := []string{f.Path}
				for _, link := range chain {
					names = append(names, importPathOf(b.Repo, link))
				}
				return moving.Refuse("it would make an import cycle: %s", strings.Join(names, " → "))
			}
		}
	}
	return nil
}

// importsOfPackage lists what the files of a directory import after the move, without its tests and programs.
func importsOfPackage(b *resolve.Binder, dir string, changed []*moving.File) (paths []string) {
	add := func(file string, f *facts.File) {
		if repo.ParentDir(file) == dir && strings.HasSuffix(file, ".go") && !isTestFile(file) && f.Package != "main" {
			paths = append(paths, importPaths(f)...)
		}
	}
	for id, file := range b.Files(dir) {
		if repo.ParentDir(file) == dir && !slices.ContainsFunc(changed, func(f *moving.File) bool { return f.Was == file }) {
			add(file, b.File(id))
		}
	}
	for _, f := range changed {
		add(f.Path, f.Facts())
	}
	return paths
}

func importPaths(f *facts.File) (paths []string) {
	for _, d := range f.Defs {
		if d.Kind == facts.Import {
			paths = append(paths, f.Node(d.Type).Name)
		}
	}
	return paths
}
