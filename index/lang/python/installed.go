package python

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
	"greppy/index/resolve/repo"
)

// installedModules follows imports into the virtual environment and the standard library. Stubs come first, since they give the
// types that untyped source lacks, and Described leads from them to the source.
type installedModules struct {
	modules
	files        *installed.Files
	venvs        map[string]string // by directory
	environments map[string]environment
}

func newLibraries(files *installed.Files) resolve.Libraries {
	return &installedModules{files: files, venvs: map[string]string{}, environments: map[string]environment{}}
}

// env is the environment of the file that asks.
func (ms *installedModules) env() environment {
	dir := ms.files.AbsDir(ms.files.Asker)
	venv, known := ms.venvs[dir]
	if !known {
		venv = findVenv(ms.files.Root, dir)
		ms.venvs[dir] = venv
	}
	if _, known := ms.environments[venv]; !known {
		ms.environments[venv] = readEnvironment(ms.files.Root, venv)
	}
	return ms.environments[venv]
}

func (ms *installedModules) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	var own *resolve.Value
	isRelative := strings.HasPrefix(specifier, ".")
	if !ms.files.Holds(from.File) || isRelative {
		own = ms.modules.Import(b, from, specifier)
		if _, found := own.Module(); found || isRelative || strings.HasPrefix(specifier, fixturePrefix) {
			return own
		}
	}
	if specifier == "ntpath" && ms.files.Holds(from.File) { // os.path offers it first, for Windows
		return nil
	}
	names := strings.Split(specifier, ".")
	if m := moduleUnder(b.Repo, ms.env().packageDirs(names[0], true), names); m != nil {
		return m
	}
	if !ms.files.Holds(from.File) {
		ms.noteMissing(names[0])
	}
	return own
}

func (ms *installedModules) noteMissing(name string) {
	if standardModules.Has(name) || ms.env().isCompiled(name) {
		ms.noteCompiled(name)
	} else {
		ms.files.Lacks(name, installCommand(ms.files.Root))
	}
}

func (ms *installedModules) noteCompiled(name string) {
	ms.files.Note(installed.Missing{Problem: name + " has no Python source or stub here", Command: "python3 -m pydoc " + name})
}

// moduleUnder finds a dotted name, given the paths that its first part may have without an extension.
func moduleUnder(p *repo.Repo, stems, names []string) *resolve.Value {
	inner := path.Join(names[1:]...)
	for _, stem := range stems {
		if m := regularModule(p, path.Join(stem, inner)); m != nil {
			return m
		}
	}
	for _, stem := range stems {
		if dir := installed.Dir(path.Join(stem, inner)); dir != "" {
			return resolve.Package(dir + "/")
		}
	}
	return nil
}

// typingAliases are the names in typing that stand for built-in types, which its stub does not say.
var typingAliases = []string{"List", "Dict", "Set", "FrozenSet", "Tuple"}

func (ms *installedModules) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	isInstalled := ms.files.Holds(m.Sym.File)
	if isInstalled && slices.Contains(typingAliases, q.Name) && strings.HasPrefix(path.Base(b.Path(m.Sym.File)), "typing.py") {
		q.Name = strings.ToLower(q.Name)
		return ms.Undeclared(b, q)
	}
	if isInstalled && q.Name == "path" && path.Base(b.Path(m.Sym.File)) == "os.py" { // it is chosen at run time
		return resolve.Found{Value: ms.Import(b, m.Sym, "posixpath")}
	}
	f := ms.modules.InModule(b, m, q)
	if dir := installed.Dir(m.Name + q.Name); !f.Ok() && !q.ViaWildcard() && path.IsAbs(m.Name) && dir != "" {
		f.Value = resolve.Package(dir + "/")
	}
	if isInstalled && !f.Decided() && !q.ViaWildcard() && ms.wrapsCompiled(b, m) {
		ms.noteCompiled(ms.env().moduleName(b.Path(m.Sym.File)) + "." + q.Name)
	}
	return f
}

// wrapsCompiled reports whether a module takes in all of one that has no source, as os does with posix.
func (*installedModules) wrapsCompiled(b *resolve.Binder, m resolve.Module) bool {
	return slices.ContainsFunc(b.Children(m.Sym, facts.Wildcard), func(sym facts.Sym) bool { return b.Eval(sym.File, b.Def(sym).Type) == nil })
}

func (ms *installedModules) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if f := ms.Global(b, q); f.Ok() {
		return f
	}
	return ms.modules.Undeclared(b, q)
}

// Global finds a built-in name. Only a stub has it.
func (ms *installedModules) Global(b *resolve.Binder, q resolve.Query) resolve.Found {
	if !builtins.Has(q.Name) {
		return resolve.Found{}
	}
	id, ok := b.Lookup(filepath.Join(ms.env().typeshed, "builtins.pyi"))
	if ms.env().typeshed != "" && ok {
		return b.InScope(resolve.Top(id), q, resolve.Declared)
	}
	if q.From >= 0 && !ms.files.Holds(q.From) {
		ms.noteCompiled(q.Name)
	}
	return resolve.Found{}
}

// Described finds the Python source of what a stub declares.
func (ms *installedModules) Described(b *resolve.Binder, stub facts.Sym) []facts.Sym {
	file := b.Path(stub.File)
	if !strings.HasSuffix(file, ".pyi") {
		return nil
	}
	names := strings.Split(ms.env().moduleName(file), ".")
	m, ok := moduleUnder(b.Repo, ms.env().packageDirs(names[0], false), names).Module()
	if !ok || m.Sym == resolve.NoSym || m.Sym.File == stub.File {
		return nil
	}
	found := []facts.Sym{m.Sym}
	for name := range strings.SplitSeq(b.File(stub.File).Qualified(stub.Def), "::") {
		found = slices.DeleteFunc(b.Children(found[len(found)-1], name), func(sym facts.Sym) bool { return !b.Def(sym).Visible() })
		if len(found) == 0 {
			return nil
		}
	}
	return found
}
