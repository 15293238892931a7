package rust

import (
	"cmp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/lang/extract"
	"greppy/index/lang/moving"
	"greppy/index/syntax"
)

// How imports are read and written. The Form of one is all that stands before its path, as "#[cfg(unix)]\npub use" does.
// A module's declaration is added as an import is, with a Form that ends in "mod".

const useForm = "use"

func parseForMove(_ string, text []byte) syntax.Node {
	return extract.Parse(Grammar, text, mask).Root()
}

// leaf is one path of a use declaration.
type leaf struct {
	moving.Import
	file      *moving.File
	statement syntax.Node
	// segments are its names from the first on, whatever braces stand between them.
	segments []syntax.Node
}

func leavesOf(f *moving.File) (leaves []leaf) {
	for _, statement := range f.Root().Outermost("use_declaration") {
		tree := statement.Field("argument")
		shared := leaf{file: f, statement: statement}
		shared.Statement, shared.Exports = moving.SpanOf(statement), statement.Has("visibility_modifier")
		shared.Form = strings.Join(strings.Fields(f.Text[statement.Start():tree.Start()]), " ")
		for attribute := range attributes(statement) {
			shared.Statement.Start, shared.Form = int(attribute.Parent().Start()), attribute.Parent().Text()+"\n"+shared.Form
		}
		if statement.Parent().Parent().Ok() {
			shared.Level = moving.Local
		}
		leaves = append(leaves, branches(shared, tree)...)
	}
	return leaves
}

func branches(l leaf, n syntax.Node) (leaves []leaf) {
	if n.Parent().Is("use_list") {
		l.Items = slices.Concat([]moving.Span{moving.SpanOf(n)}, l.Items)
	}
	path := n
	switch n.Type() {
	case "use_list", "scoped_use_list":
		l.segments = slices.Concat(l.segments, segmentsOf(n.Field("path")))
		for item := range n.Field("list").Or(n).Children() {
			leaves = append(leaves, branches(l, item)...)
		}
		return leaves
	case "use_as_clause":
		path, l.Alias = n.Field("path"), n.Field("alias").Text()
	case "use_wildcard":
		path = n.First()
	}
	if !path.Is("self") || len(l.segments) == 0 {
		l.segments = slices.Concat(l.segments, segmentsOf(path))
	}
	if n.Is("use_wildcard") {
		l.segments = append(slices.Clip(l.segments), n.Child("*"))
	}
	l.Import = withPath(l.Import, joined(l.segments))
	return []leaf{l}
}

func segmentsOf(path syntax.Node) []syntax.Node {
	switch {
	case !path.Ok():
		return nil
	case path.Is("scoped_identifier") && path.Field("path").Ok():
		return append(segmentsOf(path.Field("path")), path.Field("name"))
	}
	return []syntax.Node{path}
}

func joined(segments []syntax.Node) string {
	var names []string
	for _, segment := range segments {
		names = append(names, segment.Text())
	}
	return strings.Join(names, separator)
}

func withPath(imp moving.Import, path string) moving.Import {
	imp.Module, imp.Name = splitPath(path)
	if imp.Binds = cmp.Or(imp.Alias, imp.Name); imp.Binds == moving.Wildcard {
		imp.Binds = ""
	}
	return imp
}

func pathOfImport(imp moving.Import) string { return joinPath(imp.Module, imp.Name) }

func readImports(f *moving.File) (imports []moving.Import) {
	for _, l := range leavesOf(f) {
		imports = append(imports, l.Import)
	}
	return imports
}

func aliasOf(imp moving.Import) string {
	if imp.Alias == "" {
		return ""
	}
	return " as " + imp.Alias
}

func writeImport(_ *moving.Move, _ *moving.File, imp moving.Import) string {
	return imp.Form + " " + pathOfImport(imp) + aliasOf(imp) + ";"
}

func addImport(m *moving.Move, f *moving.File, imp moving.Import) {
	if strings.HasSuffix(imp.Form, "mod") {
		addDeclaration(f, writeImport(m, f, imp))
		return
	}
	var among []moving.Import
	for _, l := range leavesOf(f) {
		if l.Level != moving.Top {
			continue
		}
		areNamed := l.Module != "" && l.Binds != "" && imp.Binds != ""
		if areNamed && l.Form == imp.Form && l.Module == imp.Module && joinStatement(l, imp) {
			return
		}
		among = append(among, l.Import)
	}
	// The order is that of rustfmt, within the groups that the file has.
	top := func(imp moving.Import) string { return strings.SplitN(pathOfImport(imp), separator, 2)[0] }
	isOwn := func(imp moving.Import) bool { return slices.Contains([]string{"crate", "self", "super"}, top(imp)) }
	order := moving.Order{Key: pathOfImport, Top: afterDeclarations(f), Group: func(imp moving.Import) int {
		return slices.Index([]bool{isStandardCrate(top(imp)) && !imp.Exports, !isOwn(imp) && !imp.Exports, !imp.Exports, true}, true)
	}}
	f.AddStatement(among, imp, writeImport(m, f, imp), order)
}

// joinStatement adds a name to the declaration of another from the same module, if that has a place for it.
func joinStatement(other leaf, imp moving.Import) bool {
	last := other.segments[len(other.segments)-1]
	item := moving.Span{Start: int(last.Start()), End: int(other.statement.Field("argument").End())}
	switch f := other.file; {
	case len(other.Items) == 0:
		names := []string{f.In(item), imp.Name + aliasOf(imp)}
		slices.Sort(names)
		f.Replace(item, "{"+strings.Join(names, ", ")+"}")
	case other.Items[0].Start == item.Start:
		f.AddItem(other.Import, imp.Name+aliasOf(imp))
	default:
		return false
	}
	return true
}

// dropLoneBraces writes `use a::{B};` as rustfmt does, where the move has taken the other names.
func dropLoneBraces(m *moving.Move) error {
	for _, f := range m.Changed() {
		for _, l := range leavesOf(f) {
			tree := l.statement.Field("argument")
			isLone := len(l.Items) == 1 && len(f.Beside(l.Import)) == 1 && !strings.Contains(tree.Text(), "/")
			if isLone && !strings.Contains(m.Original(f), tree.Text()) {
				f.Replace(moving.SpanOf(tree), pathOfImport(l.Import)+aliasOf(l.Import))
			}
		}
	}
	return nil
}

// lastDeclaration is the last `mod name;` of a file. A new one follows it, and so sees the macros that it does.
func lastDeclaration(f *moving.File) (last syntax.Node) {
	for _, n := range f.Root().All("mod_item") {
		if !n.Field("body").Ok() {
			last = n
		}
	}
	return last
}

func addDeclaration(f *moving.File, declaration string) {
	if last := lastDeclaration(f); last.Ok() {
		f.InsertLines(f.NextLine(int(last.End())), declaration+"\n")
	} else {
		f.InsertParagraph(afterDeclarations(f), declaration)
	}
}

// afterDeclarations is the start of the line after a file's own documentation, attributes, crates and modules.
func afterDeclarations(f *moving.File) (at int) {
	if f.Licence() != "" {
		at = f.NextLine(strings.Index(f.Text, strings.TrimSpace(f.Licence())) + len(strings.TrimSpace(f.Licence())))
	}
	for n := f.Root().FirstToken(); n.Ok(); n = n.NextToken() {
		isInner := n.Is("inner_attribute_item", "shebang") || n.Comment() && (strings.HasPrefix(n.Text(), "//!") || strings.HasPrefix(n.Text(), "/*!"))
		switch {
		case isInner, n.Is("extern_crate_declaration"), n.Is("mod_item") && !n.Field("body").Ok():
			at = f.NextLine(int(n.End()) - 1)
		case !n.Comment() && !n.Is("attribute_item"):
			return at
		}
	}
	return at
}

// needsImport knows that a trait is needed for its methods, and a module for the imports that start with it.
func needsImport(m *moving.Move, f *moving.File, imp moving.Import, in moving.Part) bool {
	if imp.Name == moving.Wildcard || mentions(f, imp.Binds, in) {
		return true
	}
	// The text may have changed, so the import is looked up by its name in the file as it was.
	for ref := range f.Indexed.RefsNamed(imp.Name) {
		if ties := m.TiesOf(moving.Use{File: f, Ref: ref}); ref.Relation == facts.AsImport && len(ties) > 0 && ties[0].Exact {
			return callsMethodOf(m, ties[0].Target, f, in)
		}
	}
	return lendsMethods(m, leaf{Import: imp, file: f}, f, in)
}

// mentions is File.Mentions, with the first names of imports and those in attributes.
func mentions(f *moving.File, name string, in moving.Part) bool {
	return f.Mentions(name, in) || f.Spells(name, func(at int) bool {
		if !in(at) || f.Chain(at).Start < at {
			return false
		}
		if imp := f.ImportAt(at); imp != nil {
			startsWithIt := func(other moving.Import) bool { return within(other.Module, name) }
			return slices.ContainsFunc(f.Beside(*imp), startsWithIt)
		}
		n := f.NodeAt(at)
		isName := n.Is("identifier")
		for n.Ok() && !n.Is("attribute_item") {
			n = n.Parent()
		}
		return isName && n.Ok() && descriptor.IsCapitalized(name)
	})
}

// callsMethodOf reports whether a part of a file calls something by the name of a trait's method.
func callsMethodOf(m *moving.Move, trait facts.Sym, f *moving.File, in moving.Part) bool {
	if m.Before().Def(trait).Kind != facts.Trait {
		return false
	}
	for _, d := range m.Before().File(trait.File).Definitions() {
		isCall := func(at int) bool {
			before := strings.TrimRight(f.Text[:at], " \t\r\n")
			return in(at) && (strings.HasSuffix(before, ".") || strings.HasSuffix(before, separator))
		}
		if d.Parent == trait.Def && f.Spells(d.Name, isCall) {
			return true
		}
	}
	return false
}

// lendsMethods reports whether an import from a library may be a trait whose methods a part of a file calls.
func lendsMethods(m *moving.Move, l leaf, f *moving.File, in moving.Part) bool {
	var code strings.Builder
	for at := range len(f.Text) {
		if in(at) {
			code.WriteByte(f.Text[at])
		}
	}
	for _, d := range l.file.Facts().Named(l.Binds) {
		if d.Kind == facts.Import && l.Statement.Has(int(d.NameAt)) {
			trait := facts.Def{Name: l.Name, Type: d.Type}
			if mayLendMethods(descriptor.Import{Def: &trait, File: l.file.Facts(), Text: code.String(), EarlierText: m.Original(l.file)}) {
				return true
			}
		}
	}
	return false
}
