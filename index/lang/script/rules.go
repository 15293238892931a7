package script

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

var rules = resolve.Rules{
	Modules:            modules{},
	Libraries:          newLibraries,
	Library:            model,
	Typing:             resolve.PropertyBags,
	InfersTypes:        true,
	MergesDeclarations: true,
	Words: resolve.Words{
		Constructors: []string{"constructor"}, Invoke: []string{"call", "apply"}, Bind: "bind", Dictionary: "Record",
	},
	IgnoresArity: func(f *facts.File) bool { return f.Language == "javascript" },
}

// modules finds names among a file's exports, and among the scripts that are no modules.
type modules struct{ resolve.FileModules }

// isExported also holds of a JSDoc typedef, which needs no export.
func isExported(d *facts.Def) bool {
	return d.Is(facts.Exported) || d.Kind == facts.Type && d.Is(facts.Secondary)
}

func (modules) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	if f := b.InScope(m.Sym, q, isExported); f.Decided() {
		if q.Name == facts.WholeExport && f.Value == nil && f.Ok() && exportsMore(b.File(m.Sym.File)) {
			f.Value = m.Value()
		}
		return f
	}
	if q.Name != facts.DefaultExport && q.Name != facts.WholeExport {
		if f := b.PassedOn(m.Sym, q, isExported); f.Ok() {
			return f
		}
	}
	whole := b.InScope(m.Sym, resolve.Query{Name: facts.WholeExport}, nil)
	switch {
	case q.Name == facts.WholeExport, q.Name == facts.DefaultExport && !whole.Ok() && !q.ViaWildcard():
		return resolve.Found{Value: m.Value()}
	case q.Name == facts.DefaultExport:
		return whole
	case whole.Ok():
		return b.Member(b.ValueOf(whole), q)
	}
	return resolve.Found{}
}

// exportsMore reports whether a CommonJS module hangs properties on what it exports whole.
//
//	module.exports = parse
//	module.exports.strict = function () {}
func exportsMore(f *facts.File) bool {
	return slices.ContainsFunc(f.Defs, func(d facts.Def) bool {
		return d.Is(facts.Outward) && d.Name != facts.WholeExport && d.Name != "exports"
	})
}

// Undeclared finds what is in scope everywhere: the top level of a file that is no module, and what `declare` says.
func (modules) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if f := b.Standard(q); f.Ok() {
		return f
	}
	if isListed(globalObjects, q.Name) {
		return resolve.Found{Value: resolve.LibraryValue("Window")}
	}
	syms, isDefined := declaredGlobals(b, q), false
	for sym, d := range b.Namesakes(q.From, q.Name) {
		topLevel := d.Parent == facts.NoDef && d.Owner == "" && resolve.Declared(d)
		isDefined = isDefined || topLevel
		ambient := d.Is(facts.Abstract) && !d.Is(facts.Exported)
		if topLevel && !slices.Contains(syms, sym) && (ambient || !isModule(b.File(sym.File))) {
			syms = append(syms, sym)
		}
	}
	f := b.Follow(b.Closest(syms, b.Path(q.From)), q.Space, nil)
	switch {
	case f.Ok():
	case q.Name == "React": // its types declare it for every file
		return resolve.Found{Value: resolve.Foreign("react")}
	case isStandard(q.Name):
		return resolve.Found{Value: resolve.Foreign(q.Name)}
	case isDefined && !isListed(testGlobals, q.Name): // a bundler may import it unasked, and JSDoc often names a type without importing it
		return resolve.Unknown
	default:
		return resolve.Found{Value: resolve.LibraryValue(q.Name)}
	}
	// Which scripts are loaded together is not in the source.
	f.Ambiguous = len(syms) > 1 && slices.ContainsFunc(f.Syms(), func(sym facts.Sym) bool {
		return b.Def(sym).Kind != facts.Interface && !strings.HasSuffix(b.Path(sym.File), ".d.ts")
	})
	return f
}

func isModule(f *facts.File) bool {
	return slices.ContainsFunc(f.Defs, func(d facts.Def) bool {
		return d.Parent == facts.NoDef && d.Owner == "" && (d.Kind == facts.Import || d.Is(facts.Exported))
	})
}

// Attached finds what a type's file assigns to it, or to its prototype, and what ambient declarations add.
func (modules) Attached(b *resolve.Binder, owner *resolve.Value, q resolve.Query) (members []facts.Sym) {
	members = addedMembers(b, owner, q)
	typ, _ := owner.Type()
	if typ.File < 0 {
		return members
	}
	for _, sym := range b.Assigned(typ.File, q.Name) {
		// An object literal has no name but that of the variable that holds it.
		d := b.Def(sym)
		if d.Owner == b.Def(typ).Name || b.Def(typ).Kind == facts.Object && owner.SameType(b.OwnerOf(sym)) {
			members = append(members, sym)
		}
	}
	return members
}
