package resolve

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

var javaRules = rules{
	moduleRules: javaPackages{}, library: library.Java, implicitThis: true, overloads: true, jvm: true,
	protocol: map[facts.Op][]string{facts.OpElement: {"iterator"}},
}

// javaPackages goes by the package that each file declares, so source roots do not matter.
type javaPackages struct{ plain }

func (javaPackages) module(_ *binder, _ facts.Sym, specifier string) *value {
	return packageModule(specifier)
}

func (b *binder) inDeclaredPackage(name string, q query) found {
	var syms []facts.Sym
	b.namesakes(b.defining(q.name), b.rules(q.from), q.name, func(sym facts.Sym, d *facts.Def) {
		if d.Parent == facts.NoDef && declared(d) && b.inJava(sym.File) && b.file(sym.File).Package == name {
			syms = append(syms, sym)
		}
	})
	if syms == nil {
		return b.typeAbroad(name, q)
	}
	return b.follow(b.closest(syms, q.from), q.space, nil)
}

func (javaPackages) inModule(b *binder, m *value, q query) found {
	if strings.Contains(m.name, facadeMark) {
		return b.inFacade(m.name, q)
	}
	switch f := b.inDeclaredPackage(m.name, q); {
	case f.ok() || q.seen != nil:
		return f
	case q.space == facts.Methods || q.name == "":
		return outside
	case q.name[0] >= 'a':
		return found{val: packageModule(m.name + "." + q.name)}
	}
	if f := b.inStandard(b.rules(q.from), q.name); f.ok() && len(m.name) > 4 && m.name[:5] == "java." {
		return f
	}
	return found{val: foreignNamed(q.name)}
}

func (javaPackages) global(b *binder, q query) found {
	return b.inDeclaredPackage(b.file(q.from).Package, q)
}

func (j javaPackages) reachable(b *binder, sym facts.Sym, from facts.FileID) bool {
	return j.plain.reachable(b, sym, from) && (b.def(sym).Is(facts.Exported) || b.file(sym.File).Package == b.file(from).Package)
}

func (j javaPackages) undeclared(b *binder, r *rules, q query) found {
	if q.space != facts.Methods && q.name != "" && q.name[0] >= 'a' {
		return found{val: packageModule(q.name)} // the start of a fully qualified name
	}
	return j.plain.undeclared(b, r, q)
}

// settle gives a use of a Kotlin definition to its twins for other platforms too.
func (javaPackages) settle(b *binder, _ facts.FileID, _ *facts.Ref, f found) found {
	if len(f.hits) > 0 && b.mixed() {
		f.hits = namespaces{}.withCounterparts(b, f.hits)
	}
	return f
}

func (javaPackages) selectable(d *facts.Def, _ facts.Space) bool { return d.Kind != facts.Constructor }

func (j javaPackages) implicit(b *binder, r *rules, receiver *value, q query, blind bool) found {
	if inLibrary(receiver.sym) && q.space != facts.Methods {
		if f := b.inStandard(r, q.name); f.ok() { // a nested type, such as Map.Entry
			return f
		}
	}
	return j.plain.implicit(b, r, receiver, q, blind)
}
