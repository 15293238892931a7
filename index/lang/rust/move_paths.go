package rust

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/syntax"
)

// A path here is a module's or an item's from the root of its crate, as "crate::net::conn" is.

const (
	separator = "::"
	rootPath  = "crate"
)

func joinPath(module, name string) string {
	if module == "" || name == "" {
		return module + name
	}
	return module + separator + name
}

func splitPath(path string) (module, name string) {
	if at := strings.LastIndex(path, separator); at > 0 {
		return path[:at], path[at+len(separator):]
	}
	return "", path
}

func parentPath(path string) string {
	module, _ := splitPath(path)
	return module
}

// within reports whether a path is that of a module, or of something inside it.
func within(path, module string) bool { return strings.HasPrefix(path+separator, module+separator) }

// declarationsOf lists the `mod` items by which a module hangs from its crate's root, its own first. It fails for a
// module whose declaration is not in the graph.
func declarationsOf(b *resolve.Binder, module facts.Sym) (chain []facts.Sym, ok bool) {
	for range deepestModule {
		above := moduleAbove(b, module)
		if above == resolve.NoSym {
			return chain, true
		}
		declaration := module
		if module.Def == facts.NoDef {
			if declaration, ok = declarationIn(b, above, module.File); !ok {
				break
			}
		}
		chain, module = append(chain, declaration), above
	}
	return chain, false
}

func declarationIn(b *resolve.Binder, parent facts.Sym, file facts.FileID) (facts.Sym, bool) {
	type declarationsKey facts.Sym
	declaration, ok := repo.Once(b.Repo, declarationsKey(parent), func() map[facts.FileID]facts.Sym {
		byFile := map[facts.FileID]facts.Sym{}
		for id, d := range slices.Backward(b.File(parent.File).Defs) {
			declaration := facts.Sym{File: parent.File, Def: facts.DefID(id)}
			if d.Kind != facts.Module || !d.Visible() || enclosingModule(b, declaration) != parent {
				continue
			}
			for _, declared := range filesOf(b, declaration) {
				byFile[declared] = declaration
			}
		}
		return byFile
	})[file]
	if !ok {
		return resolve.NoSym, false
	}
	return declaration, true
}

// filesOf lists the files that a declaration may stand for.
func filesOf(b *resolve.Binder, declaration facts.Sym) (files []facts.FileID) {
	for _, value := range b.Eval(declaration.File, b.Def(declaration).Type).Alternatives() {
		if module, ok := value.Module(); ok && module.Sym.Def == facts.NoDef {
			files = append(files, module.Sym.File)
		}
	}
	return files
}

func (v *mover) pathOf(module facts.Sym) string {
	chain, _ := declarationsOf(v.b, module) // what is left of a broken chain matches no path of ours
	path := rootPath
	for _, declaration := range slices.Backward(chain) {
		path = joinPath(path, v.b.Def(declaration).Name)
	}
	return path
}

// moduleAt is the innermost module around an offset.
func moduleAt(f *moving.File, at int) facts.Sym {
	module := resolve.Top(f.ID)
	for id, d := range f.Facts().Definitions() {
		if d.Kind == facts.Module && int(d.BodyStart) <= at && at < int(d.BodyEnd) {
			module.Def = id
		}
	}
	return module
}

func (v *mover) isInCrate(file facts.FileID) bool {
	return crateRoot(v.b, resolve.Top(file)) == v.root
}

// relocated is a path as it will be.
func (v *mover) relocated(path string) string {
	if within(path, v.old) {
		return v.now + path[len(v.old):]
	}
	return path
}

// homeOf is the path of the module in which the code at an offset will stand.
func (v *mover) homeOf(f *moving.File, at int) string {
	path := v.pathOf(moduleAt(f, at))
	if !v.IsWholeFile() && v.Moves(f, at) && !within(path, v.old) {
		return parentPath(v.now)
	}
	return v.relocated(path)
}

// followRelative evaluates the `self` and `super` with which a path starts, and counts them.
func (v *mover) followRelative(module facts.Sym, segments []string) (facts.Sym, int) {
	count := 0
	for ; count < len(segments) && module != resolve.NoSym; count++ {
		if segments[count] == "super" {
			module = moduleAbove(v.b, module)
		} else if segments[count] != "self" {
			break
		}
	}
	return module, count
}

// absolute is the path of an import in a form that holds in any module of the crate.
func (v *mover) absolute(l leaf) string {
	module, segments := moduleAt(l.file, l.Statement.Start), strings.Split(pathOfImport(l.Import), separator)
	if start, count := v.followRelative(module, segments); count > 0 && start != resolve.NoSym {
		return v.relocated(joinPath(v.pathOf(start), strings.Join(segments[count:], separator)))
	}
	for _, sym := range v.b.Children(module, segments[0]) {
		if d := v.b.Def(sym); d.Kind == facts.Module || d.Kind.IsType() || d.Kind == facts.Macro && len(segments) == 1 {
			return v.relocated(joinPath(v.pathOf(module), pathOfImport(l.Import)))
		}
	}
	// Its first name may be that of an earlier import.
	for _, other := range leavesOf(l.file) {
		isEarlier := other.Statement.Start < l.Statement.Start || other.Statement != l.Statement && other.segments[0].Is("crate", "super", "self")
		if other.Binds == segments[0] && isEarlier && other.statement.Parent() == l.statement.Parent() && !within(other.Module, l.Binds) {
			return joinPath(v.absolute(other), strings.Join(segments[1:], separator))
		}
	}
	return v.relocated(pathOfImport(l.Import))
}

// anchorRelativePaths rewrites the `self::` and `super::` of the moved code that lead out of it.
func (v *mover) anchorRelativePaths(f *moving.File) {
	relative := regexp.MustCompile(`\b(?:self|super)(?:\s*::\s*super\b)*\s*::|\bpub\s*\(\s*(?:super|in\s[^)]*)\s*\)`)
	for _, found := range relative.FindAllStringIndex(f.Text, -1) {
		span := moving.Span{Start: found[0], End: found[1]}
		if !v.Moves(f, span.Start) || f.IsChanged(span.Start) || f.Chain(span.Start).Start < span.Start || !isCode(f.NodeAt(span.Start)) {
			continue
		}
		here := moduleAt(f, span.Start)
		if strings.HasPrefix(f.In(span), "pub") {
			if strings.Contains(f.In(span), "in") || !within(parentPath(v.pathOf(here)), v.old) && parentPath(v.pathOf(here)) != parentPath(v.homeOf(f, span.Start)) {
				f.Replace(span, crateWide)
			}
			continue
		}
		segments := strings.Split(strings.Join(strings.Fields(f.In(span)), ""), separator)
		target, count := v.followRelative(here, segments)
		if target == resolve.NoSym {
			continue
		}
		reached := v.homeOf(f, span.Start)
		for _, segment := range segments[:count] {
			if segment == "super" {
				reached = parentPath(reached)
			}
		}
		if meant := v.relocated(v.pathOf(target)); reached != meant {
			f.Replace(span, meant+separator)
			v.reachModule(target, v.homeOf(f, span.Start))
		}
	}
}

func isCode(n syntax.Node) bool { return n.Is("self", "super", "pub") }

const crateWide = "pub(crate)"

var visibilityPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^pub\b(?:\s*\(\s*(?:crate|super|self|in\s[^)]*)\s*\))?`)
})

// visibilityAt is the span of the `pub` that starts at an offset, with its restriction. It is empty if there is none.
func visibilityAt(f *moving.File, at int) moving.Span {
	return moving.Span{Start: at, End: at + len(visibilityPattern().FindString(f.Text[at:]))}
}

// visibilityOf is that of a definition. The facts place a tuple's field at its type.
func visibilityOf(f *moving.File, d *facts.Def) moving.Span {
	if d.Kind != facts.Field || !d.Is(facts.Hidden) {
		return visibilityAt(f, int(d.Decl))
	}
	before := strings.TrimRight(f.Text[:d.NameAt], " \t\r\n")
	if at := strings.LastIndex(before, "pub"); at >= 0 && visibilityAt(f, at).End == len(before) {
		return visibilityAt(f, at)
	}
	return moving.Span{Start: int(d.NameAt), End: int(d.NameAt)}
}

// scopeOf is the module within which something can be seen, given the one that it stands in.
func scopeOf(visibility, module string) string {
	switch restriction := strings.Trim(strings.TrimPrefix(visibility, "pub"), "() \t"); {
	case visibility == "", restriction == "self":
		return module
	case restriction == "super":
		return parentPath(module)
	case strings.HasPrefix(restriction, "in "):
		return strings.TrimSpace(restriction[len("in "):])
	}
	return rootPath
}

// hasVisibility is false of what is as visible as its trait or enum, and of what stands in a function.
func (v *mover) hasVisibility(sym facts.Sym) bool {
	d, parent := v.b.Def(sym), v.b.Parent(sym)
	if d.Kind >= facts.Import || d.Kind == facts.Macro || !v.isInCrate(sym.File) {
		return false
	}
	switch v.b.ParentKind(sym) {
	case facts.Impl:
		return v.b.Def(parent).Supers == 0
	case facts.Struct:
		return v.hasVisibility(parent)
	}
	return v.b.ParentKind(sym) == facts.Module
}

// couldSee reports whether the code at an offset could see a definition before the move.
func (v *mover) couldSee(user *moving.File, at int, sym facts.Sym) bool {
	f, d := v.Def(sym)
	return within(v.pathOf(moduleAt(user, at)), scopeOf(f.In(visibilityOf(f, d)), v.pathOf(moduleAt(f, int(d.NameAt)))))
}

// reach lets a module see a definition after the move, and the types that come with it.
func (v *mover) reach(sym facts.Sym, user string) {
	if !v.hasVisibility(sym) || sym == v.declaration || v.reached[reaching{sym, user}] {
		return
	}
	v.reached[reaching{sym, user}] = true
	f, d := v.Def(sym)
	visibility := visibilityOf(f, d)
	if within(user, scopeOf(f.In(visibility), v.homeOf(f, int(d.NameAt)))) {
		return
	}
	if visibility.Start == visibility.End {
		f.Insert(visibility.Start, crateWide+" ")
	} else {
		f.Replace(visibility, crateWide)
	}
	v.Widened("made "+crateWide, strings.TrimPrefix(f.Indexed.Qualified(sym.Def), "::"))
	v.reachTypesOf(sym, user)
}

// reachTypesOf is for the types in a signature, a field or a variant: no value of a private type may be handled outside.
func (v *mover) reachTypesOf(sym facts.Sym, user string) {
	f, d := v.Def(sym)
	signature := moving.Span{Start: int(d.Decl), End: int(d.BodyStart)}
	if d.Kind == facts.Enum || d.Kind == facts.Trait {
		signature.End = int(d.End)
	} else if d.Is(facts.Hidden) {
		n := f.NodeAt(int(d.NameAt))
		for n.Parent().Ok() && !n.Parent().Is("ordered_field_declaration_list", "token_tree") {
			n = n.Parent()
		}
		signature = moving.SpanOf(n)
	}
	for _, use := range moving.UsesIn(f, signature.Has) {
		for _, tie := range v.TiesOf(use) {
			if tie.Exact && v.b.Def(tie.Target).Kind.IsType() {
				v.reach(tie.Target, user)
			}
		}
	}
}

// reachModule lets a module write the path of another.
func (v *mover) reachModule(module facts.Sym, user string) {
	chain, _ := declarationsOf(v.b, module)
	for _, declaration := range chain {
		v.reach(declaration, user)
		if declaration == v.declaration || declaration == v.Symbol && !v.IsWholeFile() {
			v.reachDestination(user)
			return
		}
	}
}

func (v *mover) reachDestination(user string) {
	for _, declaration := range v.above {
		v.reach(declaration, user)
	}
}

// keepVisible widens what the move would hide from its users.
func (v *mover) keepVisible() {
	for _, tie := range v.Ties(func(*facts.Def) bool { return true }) {
		if !v.hasVisibility(tie.Target) || !v.isInCrate(tie.File.ID) {
			continue
		}
		if tie.Exact || !tie.IsBare() && v.couldSee(tie.File, tie.At, tie.Target) {
			v.reach(tie.Target, v.homeOf(tie.File, tie.At))
		}
	}
	v.keepFieldsVisible()
}

// keepFieldsVisible is for the fields that code uses without their names, as `id.0`, `Id(7)` and `Opts { ..base }` do.
func (v *mover) keepFieldsVisible() {
	owners := v.Sources()
	for _, declaration := range v.oldAbove {
		owners = append(owners, v.Open(declaration.File))
	}
	for _, owner := range owners {
		for id, d := range owner.Facts().Defs {
			field := facts.Sym{File: owner.ID, Def: facts.DefID(id)}
			if d.Kind != facts.Field || v.b.ParentKind(field) != facts.Struct || owner.In(visibilityOf(owner, &d)) == "pub" {
				continue
			}
			name := v.b.Def(v.b.Parent(field)).Name
			unnamed := `\b` + name + `\s*\{[^{}]*\.\.\s*[\w*]`
			if d.Is(facts.Hidden) {
				unnamed = `[\w)\]?]\.` + strings.TrimLeft(d.Name, "_#.") + `\b|\b` + name + `\s*\(|\(` + name + `\)`
			}
			v.reachWhere(field, regexp.MustCompile(unnamed), owner)
		}
	}
}

func (v *mover) reachWhere(field facts.Sym, pattern *regexp.Regexp, owner *moving.File) {
	users := v.Sources()
	if v.MovesDef(field) {
		users = append(users, v.filesBelow(owner)...)
	}
	for _, f := range users {
		for _, found := range pattern.FindAllStringIndex(f.Text, -1) {
			isDeclaration := strings.HasSuffix(f.Text[:found[0]], "struct ")
			if !isDeclaration && !f.NodeAt(found[0]).Is("doc_comment", "line_comment", "string_content", "float_literal") && v.couldSee(f, found[0], field) {
				v.reach(field, v.homeOf(f, found[0]))
			}
		}
	}
}

// filesBelow lists the files of a module's submodules, at any depth.
func (v *mover) filesBelow(f *moving.File) (files []*moving.File) {
	for queue := []facts.FileID{f.ID}; len(queue) > 0; queue = queue[1:] {
		for id, d := range v.b.File(queue[0]).Definitions() {
			if d.Kind != facts.Module {
				continue
			}
			for _, child := range filesOf(v.b, facts.Sym{File: queue[0], Def: id}) {
				if child != f.ID && !slices.Contains(files, v.Open(child)) {
					files, queue = append(files, v.Open(child)), append(queue, child)
				}
			}
		}
	}
	return files
}
