package python

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve/repo"
)

var testRunner = descriptor.TestRunner{IsTest: isCollected, Serves: servedTests, Commands: testCommands}

// isTestModule has pytest's default patterns, and Django's tests.py.
func isTestModule(file string) bool {
	name := path.Base(file)
	return strings.HasSuffix(name, ".py") && (strings.HasPrefix(name, "test") || strings.HasSuffix(name, "_test.py"))
}

// isCollected reports whether pytest collects a function, a method, or a class that only inherits its tests.
func isCollected(d descriptor.Declaration) bool {
	if d.ID == facts.NoDef || !isTestModule(d.Path) || isFixture(d) {
		return false
	}
	for outer := d.Parent; outer != facts.NoDef; outer = d.File.Defs[outer].Parent {
		if !isTestClass(d, outer) {
			return false
		}
	}
	if d.Kind == facts.Class {
		return isTestClass(d, d.ID) && d.Supers != 0 && strings.Contains(d.Name, "Test")
	}
	return d.Kind.Callable() && strings.HasPrefix(d.Name, "test")
}

// isTestClass takes a class with a library's base for a unittest.TestCase.
func isTestClass(d descriptor.Declaration, id facts.DefID) bool {
	class := &d.File.Defs[id]
	return class.Kind == facts.Class && (strings.HasPrefix(class.Name, "Test") || class.Supers != 0 && d.MeetsLibrary(id))
}

func isFixture(d descriptor.Declaration) bool {
	return d.Kind.Callable() && slices.ContainsFunc(strings.Split(d.Marks(), "\n"), func(line string) bool {
		decorator, _, _ := strings.Cut(strings.TrimSpace(line), "(")
		return strings.HasPrefix(decorator, "@") && strings.HasSuffix(decorator, "fixture")
	})
}

// servedTests lists the users of a fixture. One that is automatic or has another name, and what else a
// conftest.py runs, serves every file in its reach.
func servedTests(p *repo.Repo, d descriptor.Declaration) (served []facts.Sym, ok bool) {
	isShared, supplies := path.Base(d.Path) == "conftest.py", isFixture(d)
	isHook := isShared && (d.ID == facts.NoDef || strings.HasPrefix(d.Name, "pytest_"))
	if !supplies && !isHook {
		return nil, false
	}
	servesAll := isHook || strings.Contains(d.Marks(), "autouse") || strings.Contains(d.Marks(), "name=")
	dir := repo.ParentDir(d.Path)
	if !isShared && !isTestModule(d.Path) {
		dir = "" // a plugin's, which any test may ask for
	}
	for file, name := range p.Files(dir) {
		inReach := name == d.Path || !isTestModule(d.Path) && (isTestModule(name) || path.Base(name) == "conftest.py")
		if !inReach || p.Facts(file) == nil {
			continue
		}
		if servesAll {
			served = append(served, facts.Sym{File: file, Def: facts.NoDef})
		} else {
			served = append(served, fixtureUsers(p, file, d.Name)...)
		}
	}
	return served, true
}

// fixtureUsers lists what takes a parameter of that name, or spells it in a string as usefixtures and getfixturevalue do.
func fixtureUsers(p *repo.Repo, file facts.FileID, name string) (users []facts.Sym) {
	f := p.Facts(file)
	for id, d := range f.Definitions() {
		if d.Kind.Callable() && slices.Contains(f.ParamNames(d), name) {
			users = append(users, facts.Sym{File: file, Def: id})
		}
	}
	text, _ := p.Read(file) // a file that has just gone has no tests to run
	var number int32
	for line := range strings.Lines(string(text)) {
		number++
		if strings.Contains(line, "fixture") && strings.Contains(strings.ReplaceAll(line, "'", `"`), `"`+name+`"`) {
			users = append(users, facts.Sym{File: file, Def: f.Around(number)})
		}
	}
	return users
}

func testCommands(p *repo.Repo, tests []facts.Sym) map[facts.FileID]string {
	projectOf := func(file facts.FileID) string {
		return descriptor.ProjectDir(p, file, "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py")
	}
	return descriptor.CommandsBy(tests, projectOf, func(dir string, tests []facts.Sym) string {
		fileOf := func(test facts.Sym) string { return descriptor.PathFrom(dir, p.Path(test.File)) }
		nodes := descriptor.Distinct(tests, func(test facts.Sym) string { return fileOf(test) + "::" + p.Facts(test.File).Qualified(test.Def) })
		dirs := descriptor.OutermostDirs(tests, fileOf)
		arguments := descriptor.Narrowest(nodes, descriptor.Distinct(tests, fileOf), dirs, nil)
		// As a module, pytest finds the project's code without its being installed.
		return descriptor.CommandIn(dir, "python3 -m pytest", arguments)
	})
}
