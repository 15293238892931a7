package script

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
	"greppy/index/resolve/repo"
)

// installedModules follows imports into node_modules: to a package's declarations, as tsc does, or without those to its code.
type installedModules struct {
	modules
	files *installed.Files
	homes map[string]string // by directory
}

func newLibraries(files *installed.Files) resolve.Libraries {
	return &installedModules{files: files, homes: map[string]string{}}
}

// home is the directory whose node_modules have the globals for the file that asks.
func (ms *installedModules) home() string {
	dir := ms.files.AbsDir(ms.files.Asker)
	if _, known := ms.homes[dir]; !known {
		found, _ := installed.Nearest(dir, "node_modules")
		ms.homes[dir] = cmp.Or(found, ms.files.Root)
	}
	return ms.homes[dir]
}

func (ms *installedModules) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	var own *resolve.Value
	isOurs, dir := !ms.files.Holds(from.File), ms.files.AbsDir(from.File)
	if isOurs || specifier == "" {
		own = ms.modules.Import(b, from, specifier)
		if _, found := own.Module(); found || specifier[0] == '.' {
			return own
		}
	}
	if specifier[0] == '.' {
		target := []string{filepath.Join(dir, specifier)}
		if m := ms.firstFile(target, declarationEndings); m != nil && isDeclaration(b.Path(from.File)) {
			return m
		}
		return ms.firstFile(target, codeEndings)
	}
	if isNodeModule(specifier) {
		if m := ms.nodeModule(b, dir, specifier); m != nil {
			return m
		}
	} else if m := ms.inPackages(dir, specifier); m != nil {
		return m
	}
	if isOurs && isNodeModule(specifier) {
		ms.files.Note(installed.Missing{Problem: specifier + " is built into Node, and its declarations are not installed", Command: "npm install --no-save @types/node"})
	} else if isOurs && own.IsForeign() && findPackage(dir, packageOf(specifier)) == "" {
		ms.files.Lacks(packageOf(specifier), installCommand(dir))
	}
	return own
}

// DeclaresPackage leaves out the declarations of the platforms, which have no code here.
func (*installedModules) DeclaresPackage(path string) bool {
	return isDeclaration(path) && !strings.Contains(path, "/typescript/lib/lib.") && !strings.Contains(path, "/@types/node/")
}

// ReadOnlyName knows that only arrays lose members by `readonly`.
func (*installedModules) ReadOnlyName(typ string) string {
	if typ == "Array" {
		return "ReadonlyArray"
	}
	return ""
}

// isPlatformFile reports whether a file is one of TypeScript's own declarations of the globals.
func (ms *installedModules) isPlatformFile(id facts.FileID) bool {
	return ms.files.Holds(id) && strings.Contains(ms.files.Path(id), "/typescript/lib/lib.")
}

// nodeModule finds `declare module "fs"` among Node's declarations.
func (ms *installedModules) nodeModule(b *resolve.Binder, dir, specifier string) *resolve.Value {
	types := findPackage(dir, "@types/node")
	id, ok := b.Lookup(filepath.Join(types, strings.TrimPrefix(specifier, "node:")+".d.ts"))
	if !ok || types == "" {
		return nil
	}
	for _, sym := range b.Children(resolve.Top(id), specifier) {
		return resolve.Module{Sym: sym}.Value()
	}
	return nil
}

// InModule knows that a file of declarations exports them all unless it lists its exports.
func (ms *installedModules) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	f := ms.modules.InModule(b, m, q)
	if !f.Ok() && ms.files.Holds(m.Sym.File) && isDeclaration(b.Path(m.Sym.File)) && !q.ViaWildcard() {
		if declared := b.InScope(m.Sym, q, resolve.Declared); declared.Ok() {
			return declared
		}
	}
	return f
}

func (ms *installedModules) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if f := ms.Global(b, q); f.Ok() {
		return f
	}
	if ms.files.Holds(q.From) {
		return ms.FileModules.Undeclared(b, q)
	}
	return ms.modules.Undeclared(b, q)
}

// Around lets the declarations of a global in other files add to those in a library's own.
func (ms *installedModules) Around(b *resolve.Binder, scope facts.Sym, q resolve.Query) resolve.Found {
	if scope.Def == facts.NoDef && ms.isPlatformFile(scope.File) {
		if f := ms.Global(b, q); f.Ok() {
			return f
		}
	}
	return ms.modules.Around(b, scope, q)
}

// Attached adds what the repository declares for a global interface such as Window, and what the other files of a package
// declare for one of its interfaces, as those of lodash do for all its functions.
func (ms *installedModules) Attached(b *resolve.Binder, owner *resolve.Value, q resolve.Query) []facts.Sym {
	members := ms.modules.Attached(b, owner, q)
	typ, _ := owner.Type()
	if ms.isPlatformFile(typ.File) {
		for _, a := range ambientDeclarations(b, typ.File, b.Def(typ).Name) {
			if a.module == 0 && b.Def(a.Sym).Kind == facts.Interface {
				members = append(members, b.Children(a.Sym, q.Name)...)
			}
		}
	}
	if !ms.files.Holds(typ.File) || b.Def(typ).Kind != facts.Interface || !ms.DeclaresPackage(b.Path(typ.File)) {
		return members
	}
	if text, _ := b.Read(typ.File); !bytes.Contains(text, []byte("<reference path=")) {
		return members
	}
	startsLine := func(before, _ string) bool { return strings.TrimSpace(before) == "" }
	for _, id := range ms.files.Spelling(ms.files.Below(b.Dir(typ.File), ".d.ts"), q.Name, startsLine) {
		for _, marker := range b.File(id).Named(ambientMark + b.Def(typ).Name) {
			a := ambientDeclaration{facts.Sym{File: id, Def: facts.DefID(b.File(id).Node(marker.Type).N)}, marker.Supers}
			if m, ok := b.Eval(id, a.module).Module(); ok && m.Sym.File == typ.File {
				members = append(members, b.Children(a.Sym, q.Name)...)
			}
		}
	}
	return members
}

type globalKey struct {
	home, name string
	space      facts.Space
}

// Global finds what TypeScript's own files declare, and else Node's or a test runner's.
func (ms *installedModules) Global(b *resolve.Binder, q resolve.Query) resolve.Found {
	if ms.files.CodeOnly {
		return resolve.Found{}
	}
	home := ms.home()
	return b.RememberLookup(globalKey{home, q.Name, q.Space}, func() resolve.Found {
		isModelled := b.Standard(q).Ok()
		declares := installed.After("interface", "var", "let", "const", "function", "namespace", "class", "type")
		for _, paths := range ms.globalFiles(b, home) {
			var syms []facts.Sym
			for _, id := range ms.files.Spelling(paths, q.Name, declares) {
				syms = append(syms, globalsIn(b, id, q.Name)...)
			}
			// The model says more of a mapped type such as Record than the binder can make of its source.
			if f := b.Follow(syms, q.Space, func(d *facts.Def) bool { return d.Kind != facts.Type || !isModelled }); f.Ok() {
				return f
			}
		}
		// Vitest declares each of its globals as the export of that name. To tsc, such an augmentation yields to the files above.
		if dir := findPackage(home, "vitest"); dir != "" && ms.files.Spelling([]string{dir + "/globals.d.ts"}, q.Name, declares) != nil {
			return b.Member(ms.inPackages(home, "vitest"), q)
		}
		if (isModelled || isStandard(q.Name)) && findPackage(home, "typescript") == "" {
			ms.files.Note(installed.Missing{Problem: q.Name + " is built in, and its declarations are not installed", Command: "npm install --no-save typescript"})
		}
		return resolve.Found{}
	})
}

// globalsIn lists the top-level declarations of a file that is no module, and those in `declare global`.
func globalsIn(b *resolve.Binder, file facts.FileID, name string) (syms []facts.Sym) {
	f := b.File(file)
	for _, marker := range f.Named(ambientMark + name) {
		if marker.Supers == 0 {
			syms = append(syms, facts.Sym{File: file, Def: facts.DefID(f.Node(marker.Type).N)})
		}
	}
	inNamespace := func(sym facts.Sym) bool { return b.Def(sym).Parent != facts.NoDef && !isQuoted(b, b.Parent(sym)) }
	syms = slices.DeleteFunc(syms, inNamespace)
	if !isModule(f) {
		for _, sym := range b.Children(resolve.Top(file), name) {
			if !slices.Contains(syms, sym) && !isQuoted(b, sym) {
				syms = append(syms, sym)
			}
		}
	}
	return syms
}

// isQuoted tells `declare module "console"` from `declare namespace console`.
func isQuoted(b *resolve.Binder, module facts.Sym) bool {
	text, _ := b.Read(module.File)
	at := b.Def(module).NameAt
	return at > 0 && int(at) <= len(text) && (text[at-1] == '"' || text[at-1] == '\'')
}

type globalFilesKey string

// globalFiles lists the files that declare globals, in groups. The first group that has a name decides.
func (ms *installedModules) globalFiles(b *resolve.Binder, home string) [][]string {
	return repo.Once(b.Repo, globalFilesKey(home), func() [][]string {
		in := func(name, below string) []string {
			// One copy for the whole repository, if it has one, spares a name the same meaning twice.
			if dir := cmp.Or(findPackage(ms.files.Root, name), findPackage(home, name)); dir != "" {
				return ms.files.In(filepath.Join(dir, below), ".d.ts")
			}
			return nil
		}
		named := func(paths []string, prefixes ...string) []string {
			return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
				return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(filepath.Base(path), prefix) })
			})
		}
		platform := in("typescript", "lib")
		return [][]string{
			append(named(platform, "lib.es5."), named(platform, "lib.es2", "lib.esnext")...), named(platform, "lib.dom."),
			in("@types/jest", ""), in("@types/mocha", ""), in("@types/node", ""),
		}
	})
}
