package script

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/moving"
	"greppy/index/resolve/repo"
	"greppy/index/syntax"
)

var moveRules = moving.Rules{
	Parse: parseForMove, Imports: readImports, Write: writeImport, Add: addImport, Needs: needsImport,
	File: moveFile, Spellings: oldPaths,
	Take: takeDefinition, Header: directives,
	Modules: &moving.Modules{
		Specifier: specifier, Share: share, PassOn: passOn, IsPublished: isPublished, Whole: wholeImport, When: whenRun,
		TakesValues: isCommonJS, Defer: func(*moving.Move, *moving.File, []moving.Import) bool { return false },
	},
	Finish: finishMove,
}

func moveFile(m *moving.Move) error {
	moved := []*moving.File{m.From}
	// A declaration file is found beside its script.
	if types := m.Find(declarationOf(m.From.Was)); types != nil && m.Find(declarationOf(m.From.Path)) == nil && !isTyped(m.From.Path) {
		types.Path, moved = declarationOf(m.From.Path), append(moved, types)
		m.Stubs = append(m.Stubs, types)
	}
	for _, f := range slices.Concat(moved, m.Importers()) {
		for _, imp := range f.Imports() {
			module, _, _ := strings.Cut(imp.Module, "?")
			written := moving.Written{File: f, Module: module}
			if !slices.Contains(moved, f) && m.Meant(written) != m.From.Was || isPublished(m, written) {
				continue
			}
			now, err := specifier(m, f, "", moving.Written{File: f, Module: imp.Module})
			if err != nil {
				return err
			}
			f.Replace(imp.ModuleAt, now)
		}
	}
	followManifests(m)
	return nil
}

// followManifests changes the file's path where a package.json or a tsconfig above it has that as a whole string.
func followManifests(m *moving.Move) {
	isManifest := regexp.MustCompile(`^(?:package|[jt]sconfig(?:\..+)?)\.json$`)
	for id, file := range m.Before().Files("") {
		if !strings.HasSuffix(file, ".json") || !isManifest.MatchString(path.Base(file)) || !repo.Below(m.From.Was, repo.ParentDir(file)) {
			continue
		}
		f, old, now := m.Open(id), relativePath(file, m.From.Was), relativePath(file, m.From.Path)
		// A key is a name that others use, so only values change.
		value := regexp.MustCompile(`"((\./)?` + regexp.QuoteMeta(old[len("./"):]) + `)"\s*[^:\s]`)
		for _, found := range value.FindAllStringSubmatchIndex(f.Text, -1) {
			if at := (moving.Span{Start: found[2], End: found[3]}); f.In(at) == old {
				f.Replace(at, now)
			} else {
				f.Replace(at, strings.TrimPrefix(now, "./"))
			}
		}
	}
}

func declarationOf(file string) string {
	if extension := path.Ext(file); strings.HasSuffix(extension, "js") {
		return strings.TrimSuffix(file, extension) + ".d" + strings.Replace(extension, "js", "ts", 1)
	}
	return ""
}

// oldPaths are the last two names of the path without an extension, as a bundler's alias or its settings spell it.
func oldPaths(m *moving.Move) []string {
	stem := strings.TrimSuffix(m.From.Was, path.Ext(m.From.Was))
	if !m.IsWholeFile() || !strings.Contains(stem, "/") {
		return nil
	}
	return []string{path.Base(repo.ParentDir(stem)) + "/" + path.Base(stem)}
}

// isCommonJS reports whether a file shares its names through require and exports.
func isCommonJS(f *moving.File) bool {
	if f.Root().Has("import_statement", "export_statement") || isTyped(f.Path) {
		return false
	}
	return path.Ext(f.Path) == ".cjs" || len(exportsOf(f)) > 0 || slices.ContainsFunc(f.Imports(), func(imp moving.Import) bool { return imp.Form == requireForm })
}

func isESModule(f *moving.File) bool { return f.Root().Has("import_statement", "export_statement") }

// exportsOf lists the top-level assignments to `module.exports`, `exports` and their properties.
func exportsOf(f *moving.File) (assignments []syntax.Node) {
	for _, statement := range f.Root().All("expression_statement") {
		if n := statement.First(); n.Is("assignment_expression") && (isExports(n.First()) || isExports(n.First().Field("object"))) {
			assignments = append(assignments, n)
		}
	}
	return assignments
}

// directives repeats the source's "use client" and "use strict".
func directives(m *moving.Move) (header string) {
	for n := m.From.Root().First(); isDirective(n); n = n.Next() {
		header += n.Text() + "\n"
	}
	return header
}

func takeDefinition(m *moving.Move) error {
	for _, d := range m.From.TopLevel(m.Name) {
		statement := m.From.StatementAt(int(d.NameAt))
		if statement.Is("if_statement", "try_statement", "statement_block") || m.Name == facts.DefaultExport {
			return moving.Refuse("it is no declaration with a name of its own")
		}
		if err := m.TakeStatement(d, moving.SpanOf(statement)); err != nil {
			return err
		}
	}
	for _, assignment := range exportsOf(m.To) {
		if isExports(assignment.First()) {
			m.At = min(m.At, m.To.Above(assignment.Parent()))
		}
	}
	mustBeESModule := isESModule(m.To) || isTyped(m.To.Path) || path.Ext(m.To.Path) == ".mjs"
	switch from, to := m.From, m.To; {
	case isTyped(from.Path) && !isTyped(to.Path):
		return moving.Refuse("%s is no TypeScript file", to.Path)
	case hasJSX(from, m.Moved(from)) && isTyped(to.Path) && path.Ext(to.Path) != ".tsx":
		return moving.Refuse("it has JSX, which needs a .tsx file")
	case isDeclarationFile(from.Path) != isDeclarationFile(to.Path):
		return moving.Refuse("only one of the two is a declaration file")
	case isCommonJS(from) && mustBeESModule, isESModule(from) && isCommonJS(to):
		return moving.Refuse("one file is an ES module, and the other uses require")
	case !isCommonJS(from) && !isESModule(from):
		return moving.Refuse("%s is no module, so its users load it in a way that no import shows", from.Path)
	}
	return nil
}

func isDeclarationFile(file string) bool { return strings.Contains(path.Base(file), ".d.") }

// share exports a name from the file in which it will be defined.
func share(m *moving.Move, name string) (moving.Import, error) {
	f, moves := m.From, name == m.Name
	for _, at := range f.Bare(name) {
		n := f.NodeAt(at)
		isAssigned := n.Parent().Is("update_expression") || n.Role() == "left" && strings.HasSuffix(n.Parent().Type(), "assignment_expression")
		if isAssigned && (m.Moves(f, at) != moves || isCommonJS(f)) {
			return moving.Import{}, moving.Refuse("%s is assigned at %s, and an import cannot be", name, f.Place(at))
		}
	}
	imp := moving.Import{Name: name, Binds: name, ForTypes: true}
	if isCommonJS(f) {
		imp.Form, imp.ForTypes = requireForm, false
		if moves {
			if !isEntryPoint(m) {
				dropFromExports(f, name)
			}
			return imp, nil
		}
		return imp, addToExports(m, f, name)
	}
	listed := exportItem(f, name)
	for _, d := range f.TopLevel(name) {
		statement := f.StatementAt(int(d.NameAt))
		imp.ForTypes = imp.ForTypes && (d.Kind == facts.Interface || d.Kind == facts.Type)
		switch {
		case statement.Has("default"):
			imp.Name, imp.Alias = facts.DefaultExport, name
		case !statement.Is("export_statement") && (moves || !listed.Ok()):
			f.Insert(afterDecorators(statement), "export ")
		}
	}
	if moves && imp.Name == facts.DefaultExport && hasDefaultExport(m.To) {
		return imp, moving.Refuse("it is a default export, and %s has one", m.To.Path)
	}
	if moves && listed.Ok() {
		f.DropItem(listed, listed.Parent().Parent())
	}
	return imp, nil
}

// passOn keeps an export in the file that its package is known by.
func passOn(m *moving.Move, shared moving.Import) (moving.Import, bool) {
	isExported := exportItem(m.From, m.Name).Ok() || m.From.StatementAt(int(m.From.TopLevel(m.Name)[0].NameAt)).Is("export_statement")
	return moving.Import{Name: shared.Name, ForTypes: shared.ForTypes, Form: exportForm, Exports: true}, isExported && isEntryPoint(m)
}

func hasDefaultExport(f *moving.File) bool {
	return slices.ContainsFunc(f.Facts().Defs, func(d facts.Def) bool { return d.Parent == facts.NoDef && d.Name == facts.DefaultExport })
}

func afterDecorators(statement syntax.Node) int {
	n := statement.FirstToken()
	for n.Is("decorator") || n.Comment() {
		n = n.NextToken()
	}
	return int(n.Start())
}

// exportItem is the name in `export { name }`, if the file has that.
func exportItem(f *moving.File, name string) syntax.Node {
	for _, statement := range f.Root().All("export_statement") {
		for item := range statement.Child("export_clause").Children() {
			if item.Field("name").Text() == name && !item.Field("alias").Ok() && !statement.Field("source").Ok() {
				return item
			}
		}
	}
	return syntax.Node{}
}

// exportedAs is the property or the assignment by which a CommonJS module exports a name as itself.
func exportedAs(f *moving.File, name string) syntax.Node {
	for _, assignment := range exportsOf(f) {
		if !isExports(assignment.First()) && assignment.First().Last().Text() == name {
			return assignment
		}
		for item := range assignment.Last().Children() {
			isPair := item.Field("key").Text() == name && item.Field("value").Text() == name
			if isExports(assignment.First()) && assignment.Last().Is("object") && (item.Text() == name || isPair) {
				return item
			}
		}
	}
	return syntax.Node{}
}

func dropFromExports(f *moving.File, name string) {
	switch n := exportedAs(f, name); {
	case n.Is("assignment_expression") && n.Last().Text() == name:
		f.Cuts = append(f.Cuts, moving.SpanOf(n.Parent()))
	case n.Parent().Is("object"):
		f.DropItem(n, f.StatementAt(int(n.Start())))
	}
}

func addToExports(m *moving.Move, f *moving.File, name string) error {
	if n := exportedAs(f, name); n.Ok() {
		if n.Is("assignment_expression") && !n.Last().Is("identifier") && slices.ContainsFunc(exportsOf(f), func(a syntax.Node) bool { return isExports(a.First()) }) {
			return moving.Refuse("%s replaces its exports, so %s would be lost", f.Path, name)
		}
		return nil
	}
	h, assignments := habitsOf(f, m.From), exportsOf(f)
	for _, assignment := range assignments {
		if object := assignment.Last(); isExports(assignment.First()) && object.Is("object") && object.Last().Ok() {
			f.AppendItem(moving.SpanOf(object.Last()), name)
			return nil
		}
	}
	if len(assignments) == 0 && f == m.To {
		f.InsertLines(len(f.Text), "\nmodule.exports = {"+h.space+name+h.space+"}"+h.end+"\n")
	} else {
		f.InsertLines(len(f.Text), "module.exports."+name+" = "+name+h.end+"\n")
	}
	return nil
}

// finishMove exports the definition from a CommonJS module, and keeps an emptied source a module for those that import it.
func finishMove(m *moving.Move) error {
	switch {
	case m.IsWholeFile():
	case !isESModule(m.To):
		return addToExports(m, m.To, m.Name)
	case !isESModule(m.From) && isTyped(m.From.Path):
		m.From.InsertParagraph(len(m.From.Text), "export {}"+habitsOf(m.To).end)
	}
	return nil
}

func wholeImport(_ *moving.Move, f *moving.File, specifier string) moving.Import {
	name, _, _ := strings.Cut(path.Base(specifier), ".")
	if name = camelCase(name); !isIdentifier(name) {
		name = "moved"
	}
	imp := moving.Import{Module: specifier, Alias: name, Binds: name}
	if isCommonJS(f) {
		imp.Form = requireForm
	}
	return imp
}

func whenRun(f *moving.File, at int) moving.Time {
	n := f.NodeAt(at)
	if n.Is("type_identifier") {
		return moving.Never
	}
	for ; n.Ok(); n = n.Parent() {
		parent := n.Parent()
		isField := strings.HasSuffix(parent.Type(), "field_definition") && !parent.Has("static")
		switch {
		case n.Is("type_annotation", "type_arguments", "type_query", "interface_declaration", "type_alias_declaration", "export_clause"):
			return moving.Never
		case n.Is("formal_parameters"), n.Role() == "value" && isField:
			return moving.WhenCalled
		case n.Role() == "body" && (parent.Has("formal_parameters") || parent.Is("arrow_function")):
			return moving.WhenCalled
		}
	}
	return moving.AtLoad
}
