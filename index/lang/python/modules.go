package python

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// modules finds modules without knowing sys.path: a top-level name is looked for above
// the importing file, in src, lib and what a manifest names, and then wherever a package has it.
// A module's Name
// is the directory of its submodules with a slash, and is empty if it can have none.
type modules struct{ resolve.FileModules }

// regularModule is the file, or the package with an __init__.py, at a path without its extension.
func regularModule(p *repo.Repo, stem string) *resolve.Value {
	if id, ok := p.FirstFile(repo.Join(stem, "__init__.py"), repo.Join(stem, "__init__.pyi")); ok {
		return resolve.Module{Sym: resolve.Top(id), Name: stem + "/"}.Value()
	}
	if id, ok := p.FirstFile(stem+".py", stem+".pyi"); ok {
		return resolve.FileModule(id)
	}
	return nil
}

// anyModule is regularModule, or else a namespace package: a bare directory with Python below it.
func anyModule(p *repo.Repo, stem string) *resolve.Value {
	m := regularModule(p, stem)
	if m == nil && hasPython(p, stem) {
		return resolve.Package(stem + "/")
	}
	return m
}

func submodule(p *repo.Repo, m resolve.Module, name string) *resolve.Value {
	if m.Name == "" {
		return nil
	}
	dir := strings.TrimSuffix(m.Name, "/")
	if inner := anyModule(p, repo.Join(dir, name)); inner != nil || isPackage(p, dir) {
		return inner
	}
	return inOtherPortion(p, dir, name)
}

func isPackage(p *repo.Repo, dir string) bool {
	_, ok := p.Lookup(repo.Join(dir, "__init__.py"))
	return ok
}

type (
	topKey             struct{ dir, name string }
	installedModuleKey string
	packagesKey        struct{}
)

// topModule finds the first name of an absolute import, for the files of dir. It is nil if no known root has it.
func topModule(p *repo.Repo, dir, name string) *resolve.Value {
	return repo.Once(p, topKey{dir, name}, func() *resolve.Value {
		roots := searchPath(p, dir)
		for _, root := range roots {
			if m := regularModule(p, repo.Join(root, name)); m != nil {
				return withNamespace(p, m, root, name)
			}
		}
		if standardModules.Has(name) {
			return nil
		}
		if m := packageAnywhere(p, dir, name); m != nil {
			return m
		}
		if m := directoryIn(p, roots, name); m != nil || moduleNames(p)[name] == 0 {
			return m
		}
		return repo.Once(p, installedModuleKey(name), func() *resolve.Value { return directoryIn(p, installedRoots(p), name) })
	})
}

// directoryIn is the module of the first root that has a directory of Python by that name.
func directoryIn(p *repo.Repo, roots []string, name string) *resolve.Value {
	for _, root := range roots {
		if stem := repo.Join(root, name); hasPython(p, stem) {
			return anyModule(p, stem)
		}
	}
	return nil
}

// withNamespace gives a file that is named after its bare directory the submodules of that directory,
// since the name may mean either.
//
//	src/acme/acme.py
//	src/acme/core/     from acme.core import helper
func withNamespace(p *repo.Repo, v *resolve.Value, root, name string) *resolve.Value {
	m, _ := v.Module()
	if m.Name == "" && path.Base(root) == name && !isPackage(p, root) {
		m.Name = root + "/"
	}
	return m.Value()
}

// packageAnywhere is the top-level package of that name which is closest to dir.
func packageAnywhere(p *repo.Repo, dir, name string) *resolve.Value {
	packages := repo.Once(p, packagesKey{}, func() map[string][]facts.FileID {
		byName := map[string][]facts.FileID{}
		for _, id := range p.Named("__init__.py") {
			if own, above := path.Base(p.Dir(id)), repo.ParentDir(p.Dir(id)); !isPackage(p, above) && !isPackage(p, repo.ParentDir(above)) {
				byName[own] = append(byName[own], id)
			}
		}
		return byName
	})[name]
	if packages == nil {
		return nil
	}
	return regularModule(p, p.Dir(p.ClosestFiles(packages, dir+"/")[0]))
}

func (modules) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	if name, ok := strings.CutPrefix(specifier, fixturePrefix); ok {
		return fixtureModule(b, from.File, name)
	}
	dotted := strings.TrimLeft(specifier, ".")
	names, dots := strings.Split(dotted, "."), len(specifier)-len(dotted)
	var v *resolve.Value
	if dots > 0 {
		v = packageAbove(b.Repo, b.Dir(from.File), dots-1)
	} else if v = topModule(b.Repo, b.Dir(from.File), names[0]); v == nil {
		return outsideModule(b.Repo, from.File, names)
	} else {
		names = names[1:]
	}
	for _, name := range names {
		m, ok := v.Module()
		if !ok || name == "" {
			break
		}
		v = submodule(b.Repo, m, name)
	}
	return v
}

// outsideModule is a module that no known root has. It is nil if a change to sys.path could make it ours.
func outsideModule(p *repo.Repo, from facts.FileID, names []string) *resolve.Value {
	if standardModules.Has(names[0]) {
		return standardModule(names)
	}
	namesakes := moduleNames(p)[names[0]]
	if path.Base(p.Path(from)) == names[0]+".py" {
		namesakes-- // app/celery.py does not import itself
	}
	if namesakes > 0 {
		return nil
	}
	return resolve.LibraryModule(names[len(names)-1])
}

// Undeclared leaves a name open unless it is built in, or a library's `import *` is all that can have brought it.
func (modules) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	var fromLibrary, unresolved bool
	for _, sym := range b.Children(resolve.Top(q.From), facts.Wildcard) {
		source := b.Eval(q.From, b.Def(sym).Type)
		fromLibrary, unresolved = fromLibrary || source.IsForeign(), unresolved || source == nil
	}
	f := b.Standard(q)
	switch {
	case f.Ok():
	case isBuiltin(q.Name):
		f.Value = resolve.Foreign(q.Name)
	case fromLibrary && !unresolved:
		f.Value = resolve.LibraryValue(q.Name)
	default:
		return resolve.Unknown
	}
	f.Open = unresolved
	return f
}

// packageAbove is where a relative import starts.
func packageAbove(p *repo.Repo, dir string, levels int) *resolve.Value {
	for range levels {
		dir = repo.ParentDir(dir)
	}
	if m, _ := regularModule(p, dir).Module(); m.Name != "" {
		return m.Value()
	}
	return resolve.Package(dir + "/")
}

// fixturePrefix, before a name, is the specifier of the module that supplies that pytest fixture.
const fixturePrefix = "fixture:"

// fixtureModule is the test's own file if that has the fixture, else the nearest
// conftest.py that does.
func fixtureModule(b *resolve.Binder, test facts.FileID, name string) *resolve.Value {
	candidates := []string{b.Path(test)}
	for dir := candidates[0]; dir != ""; {
		dir = repo.ParentDir(dir)
		candidates = append(candidates, repo.Join(dir, "conftest.py"))
	}
	isFunction := func(sym facts.Sym) bool { return b.Def(sym).Kind == facts.Function }
	for _, file := range candidates {
		if id, ok := b.Lookup(file); ok && slices.ContainsFunc(b.Children(resolve.Top(id), name), isFunction) {
			return resolve.FileModule(id)
		}
	}
	return nil
}

func (modules) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) (f resolve.Found) {
	if q.ViaWildcard() && strings.HasPrefix(q.Name, "_") {
		return f
	}
	if m.Sym != resolve.NoSym {
		f = b.InScope(m.Sym, q, nil)
		if !f.Ok() {
			f = b.PassedOn(m.Sym, q, nil)
		}
	}
	if f.Ok() || q.ViaWildcard() {
		return f
	}
	if inner := submodule(b.Repo, m, q.Name); inner != nil {
		return resolve.Found{Value: inner}
	}
	return f
}
