package python

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/syntax"
)

var moveRules = moving.Rules{
	Parse: parseForMove, Imports: readImports, Write: writeImport, Add: addImport, Needs: needsImport,
	File: moveFile, Spellings: oldDottedNames,
	Take: takeDefinition, Header: func(*moving.Move) string { return "" }, Gap: 2,
	Modules: &moving.Modules{
		Specifier: specifier, Submodule: submoduleOf, Share: share, PassOn: passOn, Whole: wholeImport, When: whenRun,
		TakesValues: func(*moving.File) bool { return true }, Defer: deferImports,
	},
	Finish: warnOfSecondRun,
}

func moveFile(m *moving.Move) error {
	if err := checkPackageStaysWhole(m); err != nil {
		return err
	}
	moveStub(m)
	markPackages(m)
	files := m.Importers()
	if !slices.Contains(files, m.From) {
		files = append(files, m.From)
	}
	for _, f := range files {
		for _, imp := range f.Imports() {
			if err := followFile(m, f, imp); err != nil {
				return err
			}
		}
		if err := followAttributes(m, f); err != nil {
			return err
		}
	}
	return nil
}

func checkPackageStaysWhole(m *moving.Move) error {
	if isPackageFile(m.From.Was) {
		for _, file := range m.Before().Files(repo.ParentDir(m.From.Was)) {
			if file != m.From.Was && strings.HasSuffix(file, ".py") {
				return moving.Refuse("it makes a package of its directory, which also has %s", file)
			}
		}
	}
	stem := strings.TrimSuffix(stemOf(m.To.Path), "/"+packageFile)
	for _, other := range []string{stem + ".py", stem + "/" + packageFile + ".py"} {
		if f := m.Find(other); f != nil && f != m.To && path.Ext(m.To.Path) == ".py" {
			return moving.Refuse("%s would be a module of the same name", other)
		}
	}
	return nil
}

// moveStub takes a module's .pyi along, if it has no import that would have to change.
func moveStub(m *moving.Move) {
	stub := m.Find(m.From.Was + "i")
	if stub == nil || m.Find(m.From.Path+"i") != nil {
		return
	}
	stub.Path, m.Stubs = m.From.Path+"i", append(m.Stubs, stub)
	for _, imp := range stub.Imports() {
		if now, err := specifier(m, stub, "", moving.Written{File: stub, Module: imp.Module}); err == nil {
			stub.Replace(imp.ModuleAt, now)
		}
	}
}

// markPackages gives an __init__.py to each new directory within a package, since packaging tools pass over those without.
func markPackages(m *moving.Move) {
	p := m.Before().Repo
	var fresh []string
	dir := repo.ParentDir(m.To.Path)
	for ; dir != "" && !hasPython(p, dir); dir = repo.ParentDir(dir) {
		fresh = append(fresh, repo.Join(dir, packageFile+".py"))
	}
	for _, file := range fresh {
		if isPackage(p, dir) && m.Find(file) == nil {
			m.Create(file, "")
		}
	}
}

// followFile changes one import, if it names the moved file or stands in it.
func followFile(m *moving.Move, f *moving.File, imp moving.Import) error {
	written, asModule := moving.Written{File: f, Module: imp.Module}, moving.Written{File: f, Module: submoduleOf(imp)}
	takesIt := imp.Name != "" && m.Meant(asModule) == m.From.Was && !definesItself(m, written, imp.Name)
	if takesIt {
		written = asModule
	} else if f != m.From && m.Meant(written) != m.From.Was {
		return nil
	}
	now, err := specifier(m, f, "", written)
	switch {
	case err != nil || now == written.Module:
		return err
	case takesIt || imp.Name == "" && imp.Alias == "" && !strings.Contains(imp.Module, "."):
		rebindModule(m, f, imp, now)
	case imp.Name == "" && imp.Alias == "":
		f.Replace(imp.ModuleAt, now)
		keepTopPackage(m, f, imp, now)
	default:
		f.Replace(imp.ModuleAt, now)
	}
	return nil
}

// definesItself reports whether a package has a definition by the name of one of its modules, which an import gets instead.
//
//	from .connect import connect
func definesItself(m *moving.Move, pkg moving.Written, name string) bool {
	id, ok := m.Before().Lookup(m.Meant(pkg))
	return ok && id != pkg.File.ID && len(m.Before().InScope(resolve.Top(id), resolve.Query{From: id, Name: name}, nil).Syms()) > 0
}

// rebindModule changes an import that binds the module to one name. The name follows the file's, if the new one is free.
func rebindModule(m *moving.Move, f *moving.File, imp moving.Import, specifier string) {
	now := wholeImport(m, f, specifier)
	now.ForTypes = imp.ForTypes
	isFree := !f.Spells(now.Binds, func(at int) bool { return f.NodeAt(at).Is("identifier") })
	if imp.Alias == "" && isFree && !isPackageFile(f.Path) && !strings.Contains(f.Text, "__all__") {
		for _, at := range f.Bare(imp.Binds) {
			f.Replace(moving.Span{Start: at, End: at + len(imp.Binds)}, now.Binds)
		}
	} else if now.Binds != imp.Binds || imp.Alias != "" {
		now.Alias, now.Binds = imp.Binds, imp.Binds
	}
	m.Redirect(f, imp, now)
}

// keepTopPackage still imports the first name of `import pkg.lib`, where the file uses it for more than lib.
func keepTopPackage(m *moving.Move, f *moving.File, imp moving.Import, now string) {
	isForMore := func(at int) bool { return !startsWithName(f.Text[at:], imp.Module) }
	if !startsWithName(now, imp.Binds) && f.Mentions(imp.Binds, isForMore) {
		f.Want(moving.Import{Module: imp.Binds, Binds: imp.Binds, ForTypes: imp.ForTypes})
	}
}

// followAttributes changes the code that reaches the module through its package, as `pkg.lib.connect()` does.
func followAttributes(m *moving.Move, f *moving.File) error {
	name := path.Base(strings.TrimSuffix(stemOf(m.From.Was), "/"+packageFile))
	for ref := range f.Indexed.RefsNamed(name) {
		use := moving.Use{File: f, Ref: ref, At: f.Offset(ref.Line, ref.Col)}
		module, isModule := m.Module(use)
		pkg, isQualified := m.Qualifier(use)
		if !isModule || !isQualified || module.Sym != resolve.Top(m.From.ID) || f.ImportAt(use.At) != nil {
			continue
		}
		isRebound := pkg.Sym != resolve.NoSym && len(m.Before().Children(pkg.Sym, name)) > 0
		if isRebound {
			continue // the package imports it, and keeps that name
		}
		chain := moving.Span{Start: f.Chain(use.At).Start, End: use.End()}
		now, err := specifier(m, f, m.From.Path, moving.Written{File: f, Module: f.In(chain)})
		if err != nil {
			return err
		}
		f.Replace(chain, now)
		importsIt := slices.ContainsFunc(f.Imports(), func(imp moving.Import) bool { return imp.Name == "" && imp.Module == f.In(chain) })
		if top, _, _ := strings.Cut(now, "."); !importsIt && now != f.In(chain) {
			f.Want(moving.Import{Module: now, Binds: top})
		}
	}
	return nil
}

// oldDottedNames are what `mock.patch`, `import_module` and entry points call the module or the definition.
func oldDottedNames(m *moving.Move) []string {
	stem := strings.TrimSuffix(stemOf(m.From.Was), "/"+packageFile)
	root := ""
	for dir := repo.ParentDir(stem); dir != ""; dir = repo.ParentDir(dir) {
		if isPackage(m.Before().Repo, dir) {
			root = repo.ParentDir(dir)
		} else if root == "" && isSourceRoot(m.Before().Repo, dir) {
			root = dir
		}
	}
	name := strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(stem, root), "/"), "/", ".")
	switch {
	case !m.IsWholeFile():
		return []string{name + "." + m.Name, name + ":" + m.Name}
	case stem == strings.TrimSuffix(stemOf(m.From.Path), "/"+packageFile):
		return nil
	case strings.Contains(name, "."):
		return []string{name}
	}
	// A single word is too common, so it must be quoted, or followed by what it defines.
	names := []string{`"` + name + `"`, `'` + name + `'`, "-m " + name}
	for _, d := range m.From.Facts().Definitions() {
		if moving.IsTopLevel(d) {
			names = append(names, name+"."+d.Name, name+":"+d.Name)
		}
	}
	return names
}

func takeDefinition(m *moving.Move) error {
	if path.Ext(m.From.Was) != path.Ext(m.To.Path) {
		return moving.Refuse("a definition does not move between a module and a stub")
	}
	if err := checkNewModule(m); err != nil {
		return err
	}
	for _, d := range m.From.TopLevel(m.Name) {
		statement := m.From.StatementAt(int(d.NameAt))
		if !statement.Is("function_definition", "class_definition", "decorated_definition", "expression_statement", "type_alias_statement") {
			return moving.Refuse("it is defined inside the statement at %s", m.From.Place(int(statement.Start())))
		}
		span := moving.SpanOf(statement)
		if next := statement.Next(); statement.Is("expression_statement") && isDocstring(next) && int(next.Start()) == m.From.NextLine(span.End) {
			span.End = int(next.End())
		}
		if above := m.From.Above(statement); above > 0 {
			span.Start = above
		}
		if err := m.TakeStatement(d, span); err != nil {
			return err
		}
		if statement.Is("decorated_definition") && m.To.IsNew() && len(m.Uses(m.Symbol)) == 0 {
			m.Note("nothing imports %s, so the decorators of %s do not run until something does", m.To.Path, m.Name)
		}
	}
	if last := m.To.Root().Last(); isMainGuard(last) {
		m.At = m.To.Above(last)
	}
	for _, name := range []string{"__file__", "__name__"} {
		if m.From.Mentions(name, m.Moved(m.From)) {
			m.Note("%s reads %s, which has another value in %s", m.Name, name, m.To.Path)
		}
	}
	return nil
}

func isMainGuard(n syntax.Node) bool {
	return n.Is("if_statement") && strings.HasPrefix(n.Field("condition").Text(), "__name__")
}

// warnOfSecondRun is for a script that the destination imports: as __main__ it is another module, with its own variables.
func warnOfSecondRun(m *moving.Move) error {
	importsSource := func(imp moving.Import) bool { return !imp.ForTypes && m.WillMean(m.To, imp.Module) == m.From.Path }
	if !m.IsWholeFile() && isMainGuard(m.From.Root().Last()) && slices.ContainsFunc(m.To.Imports(), importsSource) {
		m.Note("%s imports %s, which so loads twice when it is run as a script", m.To.Path, m.From.Path)
	}
	return nil
}

func checkNewModule(m *moving.Move) error {
	if !m.To.IsNew() {
		return nil
	}
	markPackages(m)
	stem := strings.TrimSuffix(stemOf(m.To.Path), "/"+packageFile)
	if regularModule(m.Before().Repo, stem) != nil {
		return moving.Refuse("there is a module of the same name as %s", m.To.Path)
	}
	return nil
}

// share refuses a variable that is bound anew, since an importer would keep the old value.
func share(m *moving.Move, name string) (moving.Import, error) {
	f := m.From
	for _, statement := range f.Root().Outermost("global_statement") {
		if slices.ContainsFunc(statement.All(), func(n syntax.Node) bool { return n.Text() == name }) {
			return moving.Import{}, moving.Refuse("%s is assigned through `global` at %s, which another module would not see", name, f.Place(int(statement.Start())))
		}
	}
	for _, at := range f.Bare(name) {
		target := f.NodeAt(at)
		isAssigned := target.Role() == "left" && target.Parent().Is("assignment", "augmented_assignment")
		if isAssigned && m.Moves(f, at) != (name == m.Name) && whenRun(f, at) == moving.AtLoad && f.StatementAt(at).Type() != "class_definition" {
			return moving.Import{}, moving.Refuse("%s is assigned again at %s", name, f.Place(at))
		}
	}
	defs := f.TopLevel(name)
	runs := len(defs) == 0 || slices.ContainsFunc(defs, func(d *facts.Def) bool { return whenRun(f, int(d.NameAt)) != moving.Never })
	return moving.Import{Name: name, Binds: name, ForTypes: !runs}, nil
}

// passOn keeps a public name in its package.
func passOn(m *moving.Move, shared moving.Import) (moving.Import, bool) {
	return shared, isPackageFile(m.From.Was) && !strings.HasPrefix(m.Name, "_")
}

func whenRun(f *moving.File, at int) moving.Time {
	isLazy := slices.ContainsFunc(slices.Concat(f.Imports(), f.Wanted), func(imp moving.Import) bool {
		return imp.Module == futureModule && imp.Name == "annotations"
	})
	token := f.NodeAt(at)
	when := moving.AtLoad
	for n := token; n.Ok(); n = n.Parent() {
		switch parent := n.Parent(); {
		case n.Is("type") && (isLazy || token.Is("string_content")), n.Role() == "consequence" && isTypeGuard(parent):
			return moving.Never
		case n.Role() == "body" && parent.Is("function_definition"):
			when = moving.WhenCalled
		}
	}
	return when
}

// deferImports takes imports from the top of a file into the functions that use them, and under TYPE_CHECKING for annotations.
func deferImports(m *moving.Move, f *moving.File, imports []moving.Import) bool {
	for _, imp := range imports {
		needsAtLoad := f.Mentions(imp.Binds, func(at int) bool { return whenRun(f, at) == moving.AtLoad })
		if needsAtLoad || imp.Exports || imp.Level != moving.Top || imp.Binds == "" {
			return false
		}
	}
	for _, imp := range imports {
		f.Drop(imp)
		for _, at := range f.Bare(imp.Binds) {
			if body := outermostBody(f.NodeAt(at)); body.Ok() && (whenRun(f, at) == moving.WhenCalled || usesWhenCalled(f, body, imp.Binds)) {
				importAbove(f, firstUser(f, body, imp.Binds), writeImport(m, f, imp))
			} else {
				forTypes := imp
				forTypes.ForTypes = true
				f.Want(forTypes)
			}
		}
	}
	return true
}

func usesWhenCalled(f *moving.File, body syntax.Node, name string) bool {
	return f.Mentions(name, func(at int) bool { return moving.SpanOf(body).Has(at) && whenRun(f, at) == moving.WhenCalled })
}

func outermostBody(n syntax.Node) (body syntax.Node) {
	for ; n.Ok(); n = n.Parent() {
		if n.Role() == "body" && n.Parent().Is("function_definition") {
			body = n
		}
	}
	return body
}

// firstUser is the first statement with a name, in the innermost block that has all its uses in a function. An import
// there runs no sooner than it must, which matters in a module's __getattr__.
func firstUser(f *moving.File, body syntax.Node, name string) (first syntax.Node) {
	uses := slices.DeleteFunc(f.Bare(name), func(at int) bool { return !moving.SpanOf(body).Has(at) })
	for n := f.NodeAt(uses[0]); n != body; n = n.Parent() {
		block := n.Parent()
		if block.Is("block") && moving.SpanOf(block).Has(uses[len(uses)-1]) && !block.Parent().Is("class_definition", "match_statement") {
			return n
		}
	}
	return body.First()
}

func importAbove(f *moving.File, first syntax.Node, statement string) {
	if at := int(first.Start()); f.StartsLine(at) {
		f.Insert(min(f.Above(first), f.LineStart(at)), f.Indent(at)+statement+"\n")
	} else {
		f.Insert(at, statement+"; ")
	}
}
