package resolve

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

var pythonRules = rules{
	moduleRules: pythonModules{}, library: library.Python, dynamic: true, classBodies: true,
	protocol: map[facts.Op][]string{
		facts.OpElement: {"__next__", "__anext__", "__iter__", "__aiter__", "__getitem__"},
		facts.OpIndex:   {"__getitem__"},
		facts.OpEnter:   {"__enter__", "__aenter__"},
	},
}

// pythonModules finds modules without knowing sys.path: a top-level name is looked
// for above the importing file, in src and lib, and then wherever a package has it.
type pythonModules struct{ plain }

// pythonModule is the module at a path without its extension. Its name is the
// directory of its submodules, if it can have any.
func (p *project) pythonModule(stem string, namespace bool) *value {
	if id, ok := p.firstFile(join(stem, "__init__.py"), join(stem, "__init__.pyi")); ok {
		return &value{kind: module, sym: facts.Sym{File: id, Def: facts.NoDef}, name: stem + "/"}
	}
	if id, ok := p.firstFile(stem+".py", stem+".pyi"); ok {
		return fileModule(id)
	}
	for id, end := p.span(stem); namespace && id < end; id++ {
		if strings.HasSuffix(p.src.Path(id), ".py") {
			return packageModule(stem + "/")
		}
	}
	return nil
}

func (p *project) submodule(m *value, name string) *value {
	if !m.is(module) || m.name == "" {
		return nil
	}
	return p.pythonModule(join(strings.TrimSuffix(m.name, "/"), name), true)
}

func (p *project) isPythonPackage(dir string) bool {
	_, ok := p.src.Lookup(join(dir, "__init__.py"))
	return ok
}

type pythonTop struct{ dir, name string }

func (p *project) topModule(dir, name string) *value {
	return once(p, pythonTop{dir, name}, func() *value {
		var roots []string
		for root := dir; ; root = parentDir(root) {
			if !p.isPythonPackage(root) {
				roots = append(roots, root, join(root, "src"), join(root, "lib"))
			} else if root == "" {
				roots = append(roots, root)
			}
			if root == "" {
				break
			}
		}
		for _, root := range roots {
			if m := p.pythonModule(join(root, name), false); m != nil {
				return m
			}
		}
		var packages []facts.Sym
		for _, id := range p.named("__init__.py") {
			if at := p.dir(id); path.Base(at) == name && !p.isPythonPackage(parentDir(at)) && !p.isPythonPackage(parentDir(parentDir(at))) {
				packages = append(packages, facts.Sym{File: id})
			}
		}
		if from, _ := p.span(dir); len(packages) > 0 {
			return p.pythonModule(p.dir(p.closest(packages, from)[0].File), false)
		}
		// A bare directory loses to an installed library of its name, so what it lacks is foreign.
		for _, root := range roots {
			if m := p.pythonModule(join(root, name), true); m != nil {
				return m
			}
		}
		return nil
	})
}

func (pythonModules) module(b *binder, from facts.Sym, specifier string) *value {
	if name, ok := strings.CutPrefix(specifier, facts.PythonFixture); ok {
		return b.fixtureModule(from.File, name)
	}
	dotted := strings.TrimLeft(specifier, ".")
	names, dir := strings.Split(dotted, "."), b.dir(from.File)
	var m *value
	if dots := len(specifier) - len(dotted); dots > 0 {
		for range dots - 1 {
			dir = parentDir(dir)
		}
		if m = b.pythonModule(dir, true); !m.is(module) || m.name == "" {
			m = packageModule(dir + "/")
		}
	} else if m, names = b.topModule(dir, names[0]), names[1:]; m == nil {
		return foreignNamed(specifier[strings.LastIndexByte(specifier, '.')+1:])
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		inner := b.submodule(m, name)
		if inner == nil && m.is(module) && m.sym == noSym && dotted == specifier {
			return foreignNamed(names[len(names)-1])
		}
		m = inner
	}
	return m
}

// fixtureModule is the test's own file if that has the fixture, else the nearest
// conftest.py that does.
func (b *binder) fixtureModule(id facts.FileID, name string) *value {
	candidates := []string{b.src.Path(id)}
	for dir := candidates[0]; dir != ""; {
		dir = parentDir(dir)
		candidates = append(candidates, join(dir, "conftest.py"))
	}
	for _, file := range candidates {
		if id, ok := b.src.Lookup(file); ok && slices.ContainsFunc(b.children(facts.Sym{File: id, Def: facts.NoDef}, name),
			func(sym facts.Sym) bool { return b.def(sym).Kind == facts.Function }) {
			return fileModule(id)
		}
	}
	return nil
}

func (pythonModules) inModule(b *binder, m *value, q query) (f found) {
	if q.seen != nil && strings.HasPrefix(q.name, "_") {
		return f
	}
	if m.sym != noSym {
		if f = b.inScope(m.sym, q, nil); !f.ok() {
			f = b.inWildcards(m.sym, q, nil)
		}
	}
	if f.ok() || q.seen != nil {
		return f
	}
	if inner := b.submodule(m, q.name); inner != nil {
		return found{val: inner}
	}
	if m.sym == noSym {
		return found{val: foreignNamed(q.name)}
	}
	return f
}
