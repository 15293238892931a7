package golang

import (
	"bytes"
	"go/build"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
)

// installedPackages follows imports into GOROOT, vendor and the module cache. A package there is named by its absolute directory.
type installedPackages struct {
	packages
	*toolchain
}

func newLibraries(files *installed.Files) resolve.Libraries {
	return &installedPackages{toolchain: newToolchain(files)}
}

func (p *installedPackages) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	var own *resolve.Value
	if !p.files.Holds(from.File) {
		own = p.packages.Import(b, from, specifier)
		if _, found := own.Module(); found {
			return own
		}
	}
	if dir := p.locate(from.File, specifier); dir != "" {
		return resolve.Package(dir)
	}
	return own
}

// declaring lists the files of a package that this platform builds, and that spell a name outside a line comment.
func (p *installedPackages) declaring(dir, name string) []facts.FileID {
	inCode := func(before, _ string) bool { return !strings.Contains(before, "//") && !strings.HasSuffix(before, ".") }
	return slices.DeleteFunc(p.files.Spelling(p.files.In(dir, ".go"), name, inCode), func(id facts.FileID) bool {
		text, _ := p.files.Read(id)
		return !isBuilt(p.files.Path(id), text)
	})
}

func (p *installedPackages) inDir(b *resolve.Binder, dir, name string) resolve.Found {
	return b.RememberLookup(exportKey{dir: dir, name: name}, func() resolve.Found {
		for _, id := range p.declaring(dir, name) {
			if f := b.InScope(resolve.Top(id), resolve.Query{Name: name}, resolve.Declared); f.Ok() {
				return f
			}
		}
		return resolve.Found{}
	})
}

func (p *installedPackages) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	if path.IsAbs(m.Name) {
		return p.inDir(b, m.Name, q.Name)
	}
	return p.packages.InModule(b, m, q)
}

func (p *installedPackages) Around(b *resolve.Binder, scope facts.Sym, q resolve.Query) (f resolve.Found) {
	if !p.files.Holds(scope.File) {
		f = p.packages.Around(b, scope, q)
	} else if f = p.FileModules.Around(b, scope, q); !f.Decided() && !b.Standard(q).Ok() && !isBasicType(q.Name) {
		f = p.inDir(b, b.Dir(scope.File), q.Name)
	}
	if f.Decided() || b.Standard(q).Ok() || isBasicType(q.Name) {
		return f
	}
	return p.byDeclaredName(b, scope.File, q.Name)
}

// byDeclaredName finds an imported package that is not called what its path suggests.
func (p *installedPackages) byDeclaredName(b *resolve.Binder, file facts.FileID, name string) resolve.Found {
	dirs := map[string]bool{}
	for _, d := range b.File(file).Defs {
		if d.Kind != facts.Import || isStandard(b.File(file).Node(d.Type).Name) {
			continue
		}
		if m, ok := b.Eval(file, d.Type).Module(); ok && path.IsAbs(m.Name) {
			dirs[m.Name] = true
		}
	}
	isClause := func(before, _ string) bool { return before == "package " }
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		if p.files.Spelling(p.files.In(dir, ".go"), name, isClause) != nil {
			return resolve.Found{Value: resolve.Package(dir)}
		}
	}
	return resolve.Found{}
}

func (p *installedPackages) Attached(b *resolve.Binder, owner *resolve.Value, q resolve.Query) (methods []facts.Sym) {
	typ, ok := owner.Type()
	if !ok || !p.files.Holds(typ.File) {
		return p.packages.Attached(b, owner, q)
	}
	if b.Def(typ).Parent != facts.NoDef || b.Def(typ).Kind == facts.Interface {
		return nil
	}
	for sym, d := range b.NamesakesIn(p.declaring(b.Dir(typ.File), q.Name), typ.File, q.Name) {
		if d.Owner == b.Def(typ).Name {
			methods = append(methods, sym)
		}
	}
	return methods
}

// Global finds the predeclared functions and error, which the package builtin documents. The model has the other types.
func (p *installedPackages) Global(b *resolve.Binder, q resolve.Query) resolve.Found {
	if q.Space == facts.Types && q.Name != "error" || !b.Standard(q).Ok() {
		return resolve.Found{}
	}
	return p.inDir(b, installed.Dir(filepath.Join(p.standardDir(), "builtin")), q.Name)
}

// isBuilt reports whether a library's file is compiled on this platform.
func isBuilt(path string, text []byte) bool {
	context := build.Default
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(text)), nil }
	matches, err := context.MatchFile(filepath.Split(path))
	return err == nil && matches && !strings.HasSuffix(path, "_test.go")
}
