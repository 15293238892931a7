package rust

import (
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
)

// installedModules follows paths into Cargo's registry and rust-src.
type installedModules struct {
	modules
	*registry
}

func newLibraries(files *installed.Files) resolve.Libraries {
	return installedModules{registry: newRegistry(files)}
}

// crate is the library that a file knows by a name, or nil.
func (ms installedModules) crate(b *resolve.Binder, from facts.FileID, name string) *resolve.Value {
	if id, ok := b.Lookup(ms.rootFile(b.Repo, from, name)); ok {
		return resolve.FileModule(id)
	}
	return nil
}

func (ms installedModules) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	name, isCrate := strings.CutPrefix(specifier, cratePrefix)
	if isCrate && (ms.files.Holds(from.File) || externCrate(b.Repo, from.File, name) == nil) {
		if m := ms.crate(b, from.File, name); m != nil {
			return m
		}
	}
	return ms.modules.Import(b, from, specifier)
}

func (ms installedModules) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	if !ms.files.Holds(m.Sym.File) || q.Name == "super" {
		return ms.modules.InModule(b, m, q)
	}
	if q.ViaWildcard() && isForOtherPlatform(moduleName(b, m.Sym)) {
		return resolve.Found{}
	}
	visible := func(d *facts.Def) bool {
		isReachable := !q.ViaWildcard() || d.Is(facts.Exported) || isAbove(b, m.Sym, q.From)
		return isReachable && (d.Kind != facts.Module || q.Space != facts.Values)
	}
	f := b.InScope(m.Sym, q, visible)
	if !f.Ok() {
		f = b.InWildcards(m.Sym, q, visible)
	}
	mayBeMacro := !q.ViaWildcard() && (q.Space == facts.Macros || q.Space == facts.Any)
	if !f.Ok() && mayBeMacro && moduleAbove(b, m.Sym) == resolve.NoSym {
		return ms.macroIn(b, q.Name, ms.sourceDir(m.Sym.File))
	}
	if !f.Ok() && macroFile(q.Name) != "" && !q.ViaWildcard() { // a type that a macro declares, for Likely
		f.Value = resolve.Foreign(q.Name)
	}
	return f
}

func moduleName(b *resolve.Binder, m facts.Sym) string {
	if m.Def != facts.NoDef {
		return b.Def(m).Name
	}
	return filepath.Base(strings.TrimSuffix(strings.TrimSuffix(b.Path(m.File), ".rs"), "/mod"))
}

type macroKey struct{ name, dir string }

// macroIn finds a macro anywhere in the first of some crates that has it.
func (ms installedModules) macroIn(b *resolve.Binder, name string, dirs ...string) (f resolve.Found) {
	for _, dir := range dirs {
		f = b.RememberLookup(macroKey{name, dir}, func() resolve.Found {
			var all, exported []facts.Sym
			for _, id := range ms.files.Spelling(ms.sources(dir), name, installed.After("macro_rules!")) {
				for def, d := range b.File(id).Named(name) {
					if sym := (facts.Sym{File: id, Def: def}); d.Kind == facts.Macro && d.Is(facts.Exported) {
						exported = append(exported, sym)
					} else if d.Kind == facts.Macro {
						all = append(all, sym)
					}
				}
			}
			if exported != nil || ms.isStandardDir(dir) {
				return resolve.Definitions(exported...)
			}
			return resolve.Definitions(all...)
		})
		if f.Ok() {
			break
		}
	}
	return f
}

func (ms installedModules) Around(b *resolve.Binder, scope facts.Sym, q resolve.Query) resolve.Found {
	if f := ms.FileModules.Around(b, scope, q); f.Decided() {
		return f
	}
	if ms.files.Holds(scope.File) {
		// A wildcard starts with a macro or a module. Seeking those through the other wildcards, of which libc has
		// hundreds that lead back to each other, would take seconds.
		if q.Space == facts.Macros || q.Space == facts.Types && q.Lowercase() {
			return ms.Undeclared(b, q)
		}
		return resolve.Found{}
	}
	if f := ms.modules.Around(b, scope, q); !f.Value.IsForeign() {
		return f
	}
	return resolve.Found{} // a standard crate, which Undeclared finds
}

func (ms installedModules) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if !ms.files.Holds(q.From) {
		if f := inEveryModule(b, q); f.Ok() && !f.Value.IsForeign() {
			return f
		}
	} else if q.Space == facts.Macros {
		// A crate's own macros only declare things, and following them all would parse most of it.
		return resolve.Outside
	}
	if f := ms.Global(b, q); f.Ok() {
		return f
	}
	return ms.modules.Undeclared(b, q)
}

// Global finds a crate, a standard macro, a name of the prelude, or the type that the model has under a name.
func (ms installedModules) Global(b *resolve.Binder, q resolve.Query) resolve.Found {
	switch {
	case q.Space == facts.Macros:
		return ms.macroIn(b, q.Name, ms.standardDirs()...)
	case isPrimitive(q.Name) || q.Name == "slice":
		return resolve.Found{}
	case q.Lowercase() && q.Space != facts.Values && q.From >= 0:
		if m := ms.crate(b, q.From, q.Name); m != nil {
			return resolve.Found{Value: m}
		}
	}
	path := homeOf(preludeHomes, q.Name)
	if isWritten := q.From >= 0 && q.Space != facts.Any; path == "" && !isWritten {
		path = homeOf(modelHomes, q.Name)
	}
	if path == "" && q.Space == facts.Any && q.Lowercase() {
		return ms.macroIn(b, q.Name, ms.standardDirs()...)
	}
	if path == "" {
		return resolve.Found{}
	}
	crate, rest, _ := strings.Cut(path, "::")
	f := resolve.Found{Value: ms.crate(b, q.From, crate)}
	for module := range strings.SplitSeq(rest, "::") {
		f = b.Member(b.ValueOf(f), resolve.Query{From: q.From, Name: module, Space: facts.Types})
	}
	f = b.Member(b.ValueOf(f), q)
	f.Open = false
	return f
}

// Extending searches a type's crate, or all three standard ones, for the lines that open an impl for it.
func (ms installedModules) Extending(_ *resolve.Binder, typ facts.Sym, name string) (ids []facts.FileID) {
	dirs, word, test := ms.standardDirs(), name, opensImpl
	switch {
	case ms.files.Holds(typ.File) && !ms.isStandardDir(ms.sourceDir(typ.File)):
		dirs = []string{ms.sourceDir(typ.File)}
	case ms.files.Holds(typ.File):
		// std has many a File and Error, and keeps the impls of each in its own part of the tree.
		dirs = []string{filepath.Dir(ms.files.Path(typ.File))}
		if dirs[0] == ms.sourceDir(typ.File) {
			return append(ms.files.Spelling(ms.sources(strings.TrimSuffix(ms.files.Path(typ.File), ".rs")), name, test), typ.File)
		}
	case name == "slice":
		word, test = "impl", func(before, after string) bool {
			isOthers := strings.Contains(after, " for ") || strings.Contains(after, "*")
			return before == "" && strings.HasSuffix(after, "] {") && !isOthers
		}
	case isPrimitive(name):
		test = func(before, _ string) bool { return before == "impl " }
	default:
		return nil
	}
	for _, dir := range dirs {
		ids = append(ids, ms.files.Spelling(ms.sources(dir), word, test)...)
	}
	if ms.files.Holds(typ.File) && !slices.Contains(ids, typ.File) {
		ids = append(ids, typ.File)
	}
	return ids
}

func opensImpl(before, _ string) bool {
	before = strings.TrimPrefix(strings.TrimSpace(before), "unsafe ")
	return strings.HasPrefix(before, "impl") || strings.HasSuffix(before, "for") && !strings.HasPrefix(before, "//")
}
