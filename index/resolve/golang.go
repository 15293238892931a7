package resolve

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

var goRules = rules{moduleRules: goPackages{}, library: library.Go, embedding: true}

// goPackages maps import paths to directories by the repository's go.mod files.
// Every module in the repository counts, so go.work and local replacements need no
// reading. Build tags are not evaluated: all twins are in the package.
type goPackages struct{ ordinary }

type goModule struct{ path, dir string }

type goImport struct{ module, path string }

func (p *project) goModules() []goModule {
	return once(p, goModule{}, func() (modules []goModule) {
		for _, id := range p.named("go.mod") {
			for line := range strings.Lines(p.manifest(id)) {
				if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
					modules = append(modules, goModule{strings.Trim(words[1], "\"`"), p.dir(id)})
					break
				}
			}
		}
		return modules
	})
}

func (goPackages) module(b *binder, from facts.Sym, specifier string) *value {
	var own goModule
	for _, m := range b.goModules() {
		if below(b.dir(from.File), m.dir) && len(m.dir) >= len(own.dir) {
			own = m
		}
	}
	return once(b.project, goImport{own.dir, specifier}, func() *value {
		if dir, ok := b.goDirectory(own, specifier); ok {
			return packageModule(dir)
		}
		return foreignNamed(path.Base(specifier))
	})
}

func (p *project) goDirectory(own goModule, specifier string) (string, bool) {
	modules := slices.Clone(p.goModules())
	slices.SortStableFunc(modules, func(x, y goModule) int {
		if x.path == y.path {
			return kinship(y.dir+"/", own.dir+"/") - kinship(x.dir+"/", own.dir+"/")
		}
		return len(y.path) - len(x.path)
	})
	var dirs []string
	for _, m := range modules {
		if m.path == "std" {
			dirs = append(dirs, join(m.dir, specifier))
		} else if below(specifier, m.path) {
			dirs = append(dirs, join(m.dir, "."+specifier[len(m.path):]))
		}
	}
	dirs = append(dirs, join(own.dir, "vendor", specifier))
	// Without a go.mod, the root stands for some prefix of the import path.
	for rest := specifier; own.path == "" && strings.Contains(rest, "/") && strings.Contains(specifier, "."); {
		_, rest, _ = strings.Cut(rest, "/")
		dirs = append(dirs, rest)
	}
	i := slices.IndexFunc(dirs, func(dir string) bool { return p.hasFile(dir, ".go") })
	if i < 0 {
		return "", false
	}
	return dirs[i], true
}

// inPackage finds package-level definitions in the files of dir that belong to it.
func (b *binder) inPackage(dir, name string, belongs func(*facts.File) bool) (f found) {
	for _, id := range b.in(b.defining(name), dir) {
		if file := b.file(id); file.Language == "go" && belongs(file) {
			f.hits = append(f.hits, b.inScope(facts.Sym{File: id, Def: facts.NoDef}, query{name: name}, declared).hits...)
		}
	}
	return f
}

func declared(d *facts.Def) bool { return d.Kind != facts.Import }

func (goPackages) inModule(b *binder, m *value, q query) found {
	fromTest := b.file(q.from).Test && b.dir(q.from) == m.name
	key := nameKey{noSym, m.name + "\x00" + q.name, facts.Any}
	if fromTest {
		key.space = facts.Optional
	}
	return remember(b, &b.names, key, func() found {
		return b.inPackage(m.name, q.name, func(f *facts.File) bool {
			return f.Package != "main" && !strings.HasSuffix(f.Package, "_test") && (fromTest || !f.Test || strings.Contains(m.name, "testdata"))
		})
	})
}

func (g goPackages) global(b *binder, q query) found {
	own := b.file(q.from)
	if f := b.inPackage(b.dir(q.from), q.name, func(f *facts.File) bool { return f.Package == own.Package && (own.Test || !f.Test) }); f.ok() {
		return f
	}
	if b.inStandard(&goRules, q.name).ok() {
		return found{}
	}
	// A package need not be called what its import path suggests.
	for i := range own.Defs {
		if d := &own.Defs[i]; d.Kind == facts.Import {
			if m := b.eval(q.from, d.Type); m.is(module) && b.packageName(m.name) == q.name {
				return found{val: m}
			}
		}
	}
	return found{}
}

func (b *binder) packageName(dir string) string {
	for id, end := b.span(dir); id < end; id++ {
		if file := b.src.Path(id); parentDir(file) == dir && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
			if name := b.file(id).Package; name != "main" {
				return name
			}
		}
	}
	return ""
}

func (goPackages) attached(b *binder, _ *rules, owner *value, name string) (methods []facts.Sym) {
	typ := b.def(owner.sym)
	if !owner.is(instance) || typ.Parent != facts.NoDef || typ.Kind == facts.Interface {
		return nil
	}
	own := b.file(owner.sym.File).Package
	b.namesakes(b.in(b.defining(name), b.dir(owner.sym.File)), &goRules, name, func(sym facts.Sym, d *facts.Def) {
		if d.Owner == typ.Name && b.file(sym.File).Package == own {
			methods = append(methods, sym)
		}
	})
	return methods
}

func (goPackages) reachable(b *binder, sym facts.Sym, from facts.FileID) bool {
	if b.dir(sym.File) == b.dir(from) {
		return true
	}
	return b.def(sym).Is(facts.Exported) && !strings.HasSuffix(b.src.Path(sym.File), "_test.go") && b.file(sym.File).Package != "main"
}
