package resolve

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

var rustRules = rules{
	moduleRules: rustCrates{}, library: library.Rust, traits: true, sealedModules: true, looseGlobals: true,
	openLibraries: true, associatedTypes: true,
	protocol: map[facts.Op][]string{facts.OpElement: {"Item"}, facts.OpIndex: {"Output"}, facts.OpAwait: {"Output"}},
}

// rustCrates follows `mod` declarations down from a file, and back up to its crate.
// Conditions are not evaluated: all twins are in the module.
type rustCrates struct{ ordinary }

// crate is what a Cargo.toml says.
type crate struct {
	name, dir string
	root      facts.FileID // of its library, or -1
	renames   map[string]string
}

func (p *project) crates() []crate {
	return once(p, baseKey("crates"), func() (crates []crate) {
		for _, id := range p.named("Cargo.toml") {
			crates = append(crates, p.readCrate(id))
		}
		return crates
	})
}

func (p *project) readCrate(id facts.FileID) crate {
	c := crate{dir: p.dir(id), root: -1, renames: map[string]string{}}
	section, lib := "", "src/lib.rs"
	quoted := func(s string) string {
		if parts := strings.FieldsFunc(" "+s, func(r rune) bool { return r == '"' || r == '\'' }); len(parts) > 1 {
			return parts[1]
		}
		return ""
	}
	identifier := strings.NewReplacer("-", "_").Replace
	for line := range strings.Lines(p.manifest(id)) {
		key, rest, _ := strings.Cut(line, "=")
		switch key = strings.TrimSpace(key); {
		case strings.HasPrefix(key, "["):
			section = strings.Trim(key, "[]")
		case key == "name" && (section == "lib" || section == "package" && c.name == ""):
			c.name = identifier(quoted(rest))
		case key == "path" && section == "lib":
			lib = quoted(rest)
		case key == "package" && strings.Contains(section, "dependencies."):
			c.renames[identifier(section[strings.LastIndexByte(section, '.')+1:])] = identifier(quoted(rest))
		case strings.HasSuffix(section, "dependencies"):
			if _, renamed, ok := strings.Cut(rest, "package"); ok {
				c.renames[identifier(key)] = identifier(quoted(renamed))
			}
		}
	}
	if root, ok := p.src.Lookup(join(c.dir, lib)); ok {
		c.root = root
	}
	return c
}

func (p *project) crateOf(file facts.FileID) (own crate) {
	own.root = -1
	for _, c := range p.crates() {
		if below(p.dir(file), c.dir) && len(c.dir) >= len(own.dir) {
			own = c
		}
	}
	return own
}

func (p *project) externCrate(from facts.FileID, name string) *value {
	if renamed, ok := p.crateOf(from).renames[name]; ok {
		name = renamed
	}
	var roots []facts.Sym
	for _, c := range p.crates() {
		if c.name == name && c.root >= 0 {
			roots = append(roots, facts.Sym{File: c.root})
		}
	}
	if roots == nil {
		return nil
	}
	return fileModule(p.closest(roots, from)[0].File)
}

func (rustCrates) module(b *binder, from facts.Sym, specifier string) *value {
	return remember(b, &b.modules, nameKey{scope: from, name: specifier}, func() *value {
		if name, ok := strings.CutPrefix(specifier, facts.RustCrate); ok {
			if m := b.externCrate(from.File, name); m != nil {
				return m
			}
			return foreignNamed(name)
		}
		here := from
		switch specifier {
		case "self":
		case "super":
			here = b.moduleAbove(from)
		case "crate":
			for range deepest {
				above := b.moduleAbove(here)
				if above == noSym {
					break
				}
				here = above
			}
		default:
			return b.moduleFile(from, specifier)
		}
		if here == noSym {
			return nil
		}
		return &value{kind: module, sym: here}
	})
}

func (b *binder) enclosingModule(sym facts.Sym) facts.Sym {
	for sym = b.parent(sym); sym.Def != facts.NoDef && b.def(sym).Kind != facts.Module; {
		sym = b.parent(sym)
	}
	return sym
}

// moduleFile is the file that the declaration `mod name;` stands for.
func (b *binder) moduleFile(declaration facts.Sym, specifier string) *value {
	inline := ""
	for m := b.enclosingModule(declaration); m.Def != facts.NoDef; m = b.enclosingModule(m) {
		inline = join(b.def(m).Name, inline)
	}
	file := b.src.Path(declaration.File)
	var candidates []string
	// A file's children are in a directory named after it, unless it is a root.
	for _, dir := range [...]string{strings.TrimSuffix(file, ".rs"), parentDir(file)} {
		if name, ok := strings.CutPrefix(specifier, facts.RustChild); ok {
			name = strings.TrimPrefix(name, "r#")
			candidates = append(candidates, join(dir, inline, name+".rs"), join(dir, inline, name, "mod.rs"))
		} else if inline != "" || dir == parentDir(file) {
			candidates = append(candidates, join(dir, inline, strings.TrimPrefix(specifier, facts.RustPath)))
		}
	}
	if id, ok := b.firstFile(candidates...); ok && id != declaration.File {
		return fileModule(id)
	}
	return nil
}

// moduleAbove is the parent of a module, or noSym for a crate's root.
func (b *binder) moduleAbove(m facts.Sym) facts.Sym {
	if m.Def != facts.NoDef {
		return b.enclosingModule(m)
	}
	above := remember(b, &b.modules, nameKey{scope: m}, func() *value { return &value{sym: b.declarer(m.File)} })
	if above == nil {
		return noSym
	}
	return above.sym
}

func (b *binder) declarer(file facts.FileID) facts.Sym {
	own := b.src.Path(file)
	stem := strings.TrimSuffix(own, ".rs")
	if path.Base(stem) == "mod" {
		stem = parentDir(stem)
	}
	if b.crateOf(file).root == file {
		return noSym
	}
	var parents []facts.Sym
	consider := func(declaration facts.Sym, d *facts.Def) {
		if d.Kind != facts.Module {
			return
		}
		if strings.HasPrefix(d.Name, facts.RustPath) {
			declaration = b.parent(declaration)
		}
		target := b.eval(declaration.File, b.def(declaration).Type)
		if target.is(module) && target.sym.File == file || target.is(union) && slices.ContainsFunc(target.args, func(m *value) bool { return m.is(module) && m.sym.File == file }) {
			if b.parentKind(declaration) != facts.Macro {
				parents = append(parents, b.enclosingModule(declaration))
			}
		}
	}
	b.namesakes(b.under(b.defining(path.Base(stem)), b.crateOf(file).dir), &rustRules, path.Base(stem), consider)
	if parents == nil {
		b.namesakes(b.defining(facts.RustPath+path.Base(own)), &rustRules, facts.RustPath+path.Base(own), consider)
	}
	if parents != nil {
		return b.closest(parents, file)[0]
	}
	// Declared where the graph cannot see it, as in a macro: go by the layout.
	dir := parentDir(stem)
	if base := path.Base(own); base != "main.rs" && base != "lib.rs" && path.Base(dir) != "bin" {
		if id, ok := b.firstFile(dir+".rs", join(dir, "mod.rs"), join(dir, "lib.rs"), join(dir, "main.rs")); ok && id != file {
			return facts.Sym{File: id, Def: facts.NoDef}
		}
	}
	return noSym
}

func (b *binder) isAbove(m facts.Sym, file facts.FileID) bool {
	here := facts.Sym{File: file, Def: facts.NoDef}
	for i := 0; here != noSym && i < deepest; i, here = i+1, b.moduleAbove(here) {
		if here.File == m.File {
			return true
		}
	}
	return false
}

func (c rustCrates) inModule(b *binder, m *value, q query) found {
	if q.name == "super" {
		return found{val: c.module(b, m.sym, "super")}
	}
	// A wildcard brings in only what its module may see.
	visible := func(d *facts.Def) bool { return q.seen == nil || d.Is(facts.Exported) || b.isAbove(m.sym, q.from) }
	f := b.inScope(m.sym, q, func(d *facts.Def) bool {
		return visible(d) && (d.Kind != facts.Module || q.space != facts.Values)
	})
	if !f.ok() {
		f = b.inWildcards(m.sym, q, visible)
	}
	if !f.ok() && q.seen == nil && (q.space == facts.Macros || q.space == facts.Any) && b.moduleAbove(m.sym) == noSym {
		return b.macroNamed(q.name, m.sym.File) // an exported macro lives at the root of its crate
	}
	return f
}

func (b *binder) macroNamed(name string, from facts.FileID) found {
	var own, exported []facts.Sym
	dir := b.crateOf(from).dir
	b.namesakes(b.defining(name), &rustRules, name, func(sym facts.Sym, d *facts.Def) {
		switch {
		case d.Kind != facts.Macro || b.parentKind(sym).Callable() && b.parentKind(sym) != facts.Macro:
		case b.crateOf(sym.File).dir == dir:
			own = append(own, sym)
		case d.Is(facts.Exported):
			exported = append(exported, sym)
		}
	})
	if own == nil {
		own = exported
	}
	return b.follow(b.closest(own, from), facts.Macros, nil)
}

func (rustCrates) global(b *binder, q query) found {
	if q.space == facts.Macros {
		return b.macroNamed(q.name, q.from)
	}
	if q.space == facts.Values {
		return found{}
	}
	if m := b.externCrate(q.from, q.name); m != nil {
		return found{val: m}
	}
	if q.name == "std" || q.name == "core" || q.name == "alloc" {
		return found{val: foreignNamed(q.name)}
	}
	return found{}
}

func (c rustCrates) undeclared(b *binder, r *rules, q query) (f found) {
	switch q.space {
	case facts.Macros:
		return outside // every macro in reach has been considered
	case facts.Types:
		f = b.atCrateRoot(q)
	case facts.Any:
		f = b.macroNamed(q.name, q.from)
	}
	switch {
	case f.ok():
		return f
	case q.space != facts.Types && q.name != "" && q.name[0] >= 'a':
		return unknown // perhaps a local that a macro declares
	}
	return c.ordinary.undeclared(b, r, q)
}

// atCrateRoot is the last resort for the start of a path: `extern crate a as b` at
// the root names it everywhere, and before the 2018 edition every `use` started there.
func (b *binder) atCrateRoot(q query) found {
	root := rustCrates{}.module(b, facts.Sym{File: q.from, Def: facts.NoDef}, "crate")
	if root == nil || q.name[0] < 'a' {
		return found{}
	}
	if m := b.valueOf(b.inScope(root.sym, q, nil)); m.is(module) || m.is(foreign) {
		return found{val: m}
	}
	return found{}
}

func (rustCrates) attached(b *binder, _ *rules, owner *value, name string) (members []facts.Sym) {
	if b.isParam(owner) || name == "" || name[0] == '$' {
		return nil
	}
	for _, impl := range b.impls(owner) {
		members = append(members, b.children(impl, name)...)
	}
	return members
}

func (rustCrates) reachable(b *binder, sym facts.Sym, from facts.FileID) bool {
	d := b.def(sym)
	return d.Is(facts.Exported) || d.Kind == facts.Macro || b.parentKind(sym) == facts.Variant || b.isAbove(sym, from)
}
