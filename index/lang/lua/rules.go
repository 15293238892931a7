package lua

import (
	"path"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

var rules = resolve.Rules{
	Modules: modules{},
	Typing:  resolve.Dynamic,
}

// modules has one global name space, and modules that are whatever their file returns.
type modules struct{ resolve.Namespaces }

func (modules) Import(b *resolve.Binder, _ facts.Sym, specifier string) *resolve.Value {
	stem := strings.ReplaceAll(specifier, ".", "/")
	files := append(b.EndingIn(stem+".lua"), b.EndingIn(stem+"/init.lua")...)
	if len(files) == 0 && len(b.Named(path.Base(stem)+".lua")) == 0 {
		return resolve.Foreign(specifier)
	}
	if len(files) == 0 {
		return nil // a rockspec may give that file this name
	}
	// The search path is unknown, so of several files none is sure.
	if exports := b.Children(resolve.Top(files[0]), facts.WholeExport); len(files) == 1 && len(exports) == 1 {
		return b.Eval(files[0], b.Def(exports[0]).Type)
	}
	return nil
}

var byOwner = resolve.Grouping{Keys: func(b *resolve.Binder, sym facts.Sym, d *facts.Def) []string {
	if d.Owner == "" {
		return nil
	}
	return []string{b.OwnerOf(sym).TypeID()}
}}

// Attached finds the functions that are stored in a table after it is made.
func (modules) Attached(b *resolve.Binder, owner *resolve.Value, q resolve.Query) (syms []facts.Sym) {
	for sym, d := range b.NamesakesBy(&byOwner, q.From, q.Name, owner.TypeID()) {
		if d.Owner != "" && owner.SameType(b.OwnerOf(sym)) {
			syms = append(syms, sym)
		}
	}
	return syms
}
