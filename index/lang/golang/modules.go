package golang

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// packages finds names in packages, which are directories. Build tags are not evaluated: the
// files of all platforms are in the package.
type packages struct{ resolve.FileModules }

type exportKey struct {
	dir, name string
	fromTest  bool
}

// inPackage finds package-level definitions in the files of dir that belong to it.
func inPackage(b *resolve.Binder, dir string, q resolve.Query, belongs func(*facts.File) bool) resolve.Found {
	var syms []facts.Sym
	for _, id := range b.In(b.Defining(q.Name), dir) {
		if b.SameRules(id, q.From) && belongs(b.File(id)) {
			syms = append(syms, b.InScope(resolve.Top(id), resolve.Query{Name: q.Name}, resolve.Declared).Syms()...)
		}
	}
	return resolve.Definitions(syms...)
}

// InModule also shows a package's test files to the tests beside them, which use export_test.go.
func (packages) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	fromTest := b.File(q.From).Test && b.Dir(q.From) == m.Name
	return b.RememberLookup(exportKey{m.Name, q.Name, fromTest}, func() resolve.Found {
		withTests := fromTest || strings.Contains(m.Name, "testdata")
		return inPackage(b, m.Name, q, func(f *facts.File) bool {
			return f.Package != "main" && !strings.HasSuffix(f.Package, "_test") && (withTests || !f.Test)
		})
	})
}

// Around adds the other files of the package.
func (p packages) Around(b *resolve.Binder, scope facts.Sym, q resolve.Query) resolve.Found {
	if f := p.FileModules.Around(b, scope, q); f.Decided() {
		return f
	}
	own := b.File(q.From)
	f := inPackage(b, b.Dir(q.From), q, func(f *facts.File) bool { return f.Package == own.Package && (own.Test || !f.Test) })
	if f.Ok() || b.Standard(q).Ok() {
		return f
	}
	// A package need not be called what its import path suggests.
	for i := range own.Defs {
		if d := &own.Defs[i]; d.Kind == facts.Import {
			if m, ok := b.Eval(q.From, d.Type).Module(); ok && declaredPackage(b, m.Name) == q.Name {
				return resolve.Found{Value: m.Value()}
			}
		}
	}
	return resolve.Found{}
}

// Undeclared leaves a name open, since the file that declares it may be generated and not checked in.
func (packages) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if f := b.Standard(q); f.Ok() {
		return f
	}
	return resolve.Unknown
}

func declaredPackage(b *resolve.Binder, dir string) string {
	for id, file := range b.Files(dir) {
		if repo.ParentDir(file) == dir && strings.HasSuffix(file, ".go") && importable(b, id) {
			return b.File(id).Package
		}
	}
	return ""
}

var byReceiver = resolve.Grouping{
	Keys:        func(_ *resolve.Binder, _ facts.Sym, d *facts.Def) []string { return []string{d.Owner} },
	InDirectory: true,
}

// Attached finds a type's methods, in any file of its package.
func (packages) Attached(b *resolve.Binder, owner *resolve.Value, q resolve.Query) (methods []facts.Sym) {
	typ, ok := owner.Type()
	if !ok || b.Def(typ).Parent != facts.NoDef || b.Def(typ).Kind == facts.Interface {
		return nil
	}
	for sym, d := range b.NamesakesBy(&byReceiver, typ.File, q.Name, b.Def(typ).Name) {
		if d.Owner == b.Def(typ).Name && b.File(sym.File).Package == b.File(typ.File).Package {
			methods = append(methods, sym)
		}
	}
	return methods
}

func (packages) Reachable(b *resolve.Binder, sym facts.Sym, from facts.FileID) bool {
	return b.Dir(sym.File) == b.Dir(from) || b.Def(sym).Is(facts.Exported) && importable(b, sym.File)
}
