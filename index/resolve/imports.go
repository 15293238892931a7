package resolve

import "greppy/index/facts"

// admits reports whether a definition can be what a name in that space means.
func admits(space facts.Space, d *facts.Def) bool {
	switch k := d.Kind; {
	case k == facts.Impl, k == facts.TypeParam, k == facts.Scope, k == facts.Object:
		return false
	case k == facts.Import:
		return true
	case space == facts.Macros:
		return k == facts.Macro || d.Is(facts.Expands)
	case k == facts.Macro:
		return space == facts.Any
	case space == facts.Types:
		return k.IsType() || k == facts.Module || k == facts.Variant
	case space == facts.Values:
		return k != facts.Interface && k != facts.Trait && k != facts.Type
	case space == facts.Methods:
		return k == facts.Method || k == facts.Function || d.Is(facts.Property)
	case space == facts.Data:
		return !k.Callable()
	case space == facts.Fields:
		return k == facts.Field || k == facts.Variant || k == facts.Const
	}
	return true
}

// A Filter accepts some definitions. A nil one accepts all.
type Filter func(*facts.Def) bool

func (accept Filter) passes(d *facts.Def) bool { return accept == nil || accept(d) }

// Declared is the Filter that leaves out imports.
func Declared(d *facts.Def) bool { return d.Kind != facts.Import }

// bindsLocally leaves out what a module passes on without seeing it: `export {a} from "./a"`.
func bindsLocally(d *facts.Def) bool { return !d.Is(facts.Outward) }

func isLocalImport(d *facts.Def) bool { return d.Kind == facts.Import && bindsLocally(d) }

// Follow turns definitions into a result, looking through imports.
func (b *Binder) Follow(syms []facts.Sym, space facts.Space, accept Filter) (f Found) {
	for _, sym := range syms {
		switch d := b.Def(sym); {
		case !admits(space, d) || !accept.passes(d):
		case d.Kind == facts.Import:
			if target := b.lookup(sym.File, d.Type, space); target.Decided() {
				f = f.merge(target)
			}
		default:
			f.hits = append(f.hits, hit{sym: sym})
		}
	}
	if len(f.hits) > 0 {
		f.Open = false
	}
	return f
}

// InScope finds what is declared or imported by name directly in a scope.
func (b *Binder) InScope(scope facts.Sym, q Query, accept Filter) Found {
	return b.Follow(b.Children(scope, q.Name), q.Space, func(d *facts.Def) bool {
		return d.Owner == "" && d.Kind != facts.Field && accept.passes(d)
	})
}
