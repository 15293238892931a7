package resolve

import (
	"strings"

	"greppy/index/facts"
)

// luaModules has one global name space, and modules that are whatever their file returns.
type luaModules struct{ namespaces }

func (luaModules) module(b *binder, from facts.Sym, specifier string) *value {
	stem := strings.ReplaceAll(specifier, ".", "/")
	files := append(b.endingIn(stem+".lua"), b.endingIn(stem+"/init.lua")...)
	if len(files) == 0 {
		return foreignNamed(specifier)
	}
	// The search path is unknown, so of several files none is sure.
	if exports := b.children(files[0], facts.WholeExport); len(files) == 1 && len(exports) == 1 {
		return b.eval(files[0].File, b.def(exports[0]).Type)
	}
	return nil
}

// attached finds the functions that are stored in a table after it is made.
func (luaModules) attached(b *binder, _ *rules, owner *value, name string) (syms []facts.Sym) {
	b.namesakes(b.defining(name), &luaRules, name, func(sym facts.Sym, d *facts.Def) {
		if d.Owner != "" {
			if table := b.ownerOf(sym); table != nil && table.kind == owner.kind && table.key() == owner.key() && table != foreignValue {
				syms = append(syms, sym)
			}
		}
	})
	return syms
}
