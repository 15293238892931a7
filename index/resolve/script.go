package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/jsonc"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

var scriptRules = rules{moduleRules: scriptModules{}, library: library.Script, dynamic: true, objects: true, mergesDeclarations: true}

// scriptModules resolves specifiers as a bundler does, but always to source: a
// path into a package's build output is mapped back to its src directory.
type scriptModules struct{ plain }

type scriptImport struct{ dir, specifier string }

func (scriptModules) module(b *binder, from facts.Sym, specifier string) *value {
	if specifier == "" {
		return fileModule(from.File)
	}
	dir := b.dir(from.File)
	return once(b.project, scriptImport{dir, specifier}, func() *value {
		if specifier[0] == '.' {
			return b.scriptFile(join(dir, specifier))
		}
		for _, target := range append(b.mappedPaths(dir, specifier), b.packagePaths(dir, specifier)...) {
			if m := b.scriptFile(target); m != nil {
				return m
			}
		}
		if strings.HasPrefix(specifier, "@/") || specifier[0] == '~' || specifier[0] == '#' || specifier[0] == '$' {
			return nil // an alias of some bundler's, so the file is probably here
		}
		return foreignNamed(path.Base(specifier))
	})
}

func (p *project) scriptFile(target string) *value {
	stem, extension := target, path.Ext(target)
	switch extension {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		stem = strings.TrimSuffix(strings.TrimSuffix(target, extension), ".d")
	}
	var candidates []string
	if typed := strings.Replace(extension, "js", "ts", 1); stem != target {
		candidates = append(candidates, stem+typed, stem+".tsx", target)
	}
	for _, base := range [...]string{stem, join(stem, "index")} {
		for _, extension := range [...]string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"} {
			candidates = append(candidates, base+extension)
		}
	}
	if id, ok := p.firstFile(append(candidates, target)...); ok {
		return fileModule(id)
	}
	if id, ok := p.src.Lookup(join(target, "package.json")); ok {
		if main := p.json(id).Get("main").String(); main != "" && below(join(target, main), target) && join(target, main) != target {
			return p.scriptFile(join(target, main))
		}
	}
	return nil
}

type jsonKey facts.FileID

func (p *project) json(id facts.FileID) gjson.Result {
	return once(p, jsonKey(id), func() gjson.Result { return gjson.ParseBytes(jsonc.ToJSON([]byte(p.manifest(id)))) })
}

// targets lists the strings that a table of patterns gives for a specifier, the
// most specific pattern first, and under any condition.
func targets(table gjson.Result, specifier, dir string) (paths []string) {
	var gather func(target gjson.Result, star string)
	gather = func(target gjson.Result, star string) {
		if target.Type == gjson.String {
			paths = append(paths, join(dir, strings.ReplaceAll(target.Str, "*", star)))
		} else if target.IsArray() || target.IsObject() {
			target.ForEach(func(_, inner gjson.Result) bool { gather(inner, star); return true })
		}
	}
	entries := table.Map()
	gather(entries[specifier], "")
	var patterns []string
	for pattern := range entries {
		patterns = append(patterns, pattern)
	}
	slices.SortFunc(patterns, func(x, y string) int { return strings.Compare(y, x) })
	for _, pattern := range patterns {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		if rest, ok := strings.CutPrefix(specifier, prefix); wild && ok && strings.HasSuffix(rest, suffix) {
			gather(entries[pattern], strings.TrimSuffix(rest, suffix))
		}
	}
	return paths
}

// mostConfigs bounds a chain of configurations that extend or refer to each other.
const mostConfigs = 12

// mappedPaths applies the nearest tsconfig's `paths` and `baseUrl`.
func (p *project) mappedPaths(dir, specifier string) (paths []string) {
	first, ok := p.nearest(dir, "tsconfig.json", "jsconfig.json")
	if !ok {
		return nil
	}
	base, hasBase := "", false
	for i, configs := 0, []facts.FileID{first}; i < len(configs) && i < mostConfigs; i++ {
		config, at := p.json(configs[i]), p.dir(configs[i])
		if url := config.Get("compilerOptions.baseUrl"); url.Exists() && !hasBase {
			base, hasBase = join(at, url.Str), true
		}
		from := at
		if hasBase {
			from = base
		}
		paths = append(paths, targets(config.Get("compilerOptions.paths"), specifier, from)...)
		for _, other := range append(config.Get("extends").Array(), config.Get("references.#.path").Array()...) {
			if id, ok := p.firstFile(join(at, other.Str), join(at, other.Str+".json")); ok {
				configs = append(configs, id)
			}
		}
	}
	if hasBase {
		paths = append(paths, join(base, specifier))
	}
	return paths
}

// packagePaths finds a specifier among the repository's own packages.
func (p *project) packagePaths(dir, specifier string) (paths []string) {
	if own, ok := p.nearest(dir, "package.json"); ok && specifier[0] == '#' {
		return targets(p.json(own).Get("imports"), specifier, p.dir(own))
	}
	for _, id := range p.named("package.json") {
		manifest, at := p.json(id), p.dir(id)
		name := manifest.Get("name").Str
		if name == "" || !below(specifier, name) {
			continue
		}
		subpath, exports := "."+specifier[len(name):], manifest.Get("exports")
		built := targets(exports, subpath, at)
		if subpath == "." {
			entries := manifest.Get(`{".":[source,exports,types,module,main]}`)
			built = append(built, targets(entries, ".", at)...)
		}
		for _, target := range built {
			_, inOutput, _ := strings.Cut(strings.TrimPrefix(target[min(len(at), len(target)):], "/"), "/")
			_, deeper, _ := strings.Cut(inOutput, "/")
			if inOutput != "" {
				paths = append(paths, join(at, "src", inOutput))
			}
			if paths = append(paths, target); deeper != "" {
				paths = append(paths, join(at, "src", deeper))
			}
		}
		paths = append(paths, join(at, "src", subpath), join(at, subpath))
	}
	return paths
}

func exported(d *facts.Def) bool { return d.Is(facts.Exported) }

func (s scriptModules) inModule(b *binder, m *value, q query) found {
	if f := b.inScope(m.sym, q, exported); f.ok() || f.open {
		return f
	}
	if q.name != facts.DefaultExport && q.name != facts.WholeExport {
		if f := b.inWildcards(m.sym, q, exported); f.ok() {
			return f
		}
	}
	whole := b.inScope(m.sym, query{name: facts.WholeExport}, nil)
	switch {
	case q.name == facts.WholeExport, q.name == facts.DefaultExport && !whole.ok() && q.seen == nil:
		return found{val: m}
	case q.name == facts.DefaultExport:
		return whole
	case whole.ok():
		return b.member(b.valueOf(whole), q)
	}
	return found{}
}

// global finds what is declared in a file that is no module, and so is in scope everywhere.
func (scriptModules) global(b *binder, q query) found {
	var syms []facts.Sym
	if b.inStandard(&scriptRules, q.name).ok() {
		return found{}
	}
	b.namesakes(b.defining(q.name), &scriptRules, q.name, func(sym facts.Sym, d *facts.Def) {
		isModule := slices.ContainsFunc(b.file(sym.File).Defs, func(d facts.Def) bool {
			return d.Parent == facts.NoDef && (d.Kind == facts.Import || d.Is(facts.Exported))
		})
		if d.Parent == facts.NoDef && d.Owner == "" && declared(d) && (!isModule || d.Is(facts.Abstract) && !d.Is(facts.Exported)) {
			syms = append(syms, sym)
		}
	})
	f := b.follow(b.closest(syms, q.from), q.space, nil)
	// Which scripts are loaded together is not in the source.
	f.ambiguous = slices.ContainsFunc(f.hits, func(h hit) bool { return !strings.HasSuffix(b.src.Path(h.sym.File), ".d.ts") && len(syms) > 1 })
	return f
}

func (scriptModules) attached(b *binder, _ *rules, owner *value, name string) (members []facts.Sym) {
	typ := b.def(owner.sym)
	if !owner.is(instance) {
		return nil
	}
	for id, d := range b.file(owner.sym.File).Named(name) {
		sym := facts.Sym{File: owner.sym.File, Def: id}
		if d.Owner == "" {
			continue
		}
		// An object literal has no name but that of the variable that holds it.
		if d.Owner == typ.Name || typ.Kind == facts.Object && b.ownerOf(sym).is(instance) && b.ownerOf(sym).sym == owner.sym {
			members = append(members, sym)
		}
	}
	return members
}

// added lists the methods that a file assigns to an object which a library made, as by Object.create.
func (scriptModules) added(b *binder, _ *rules, receiver *value, q query) (hits []hit) {
	for id, d := range b.file(q.from).Named(q.name) {
		if sym := (facts.Sym{File: q.from, Def: id}); d.Owner != "" && equal(b.ownerOf(sym), receiver, 0) {
			hits = append(hits, hit{sym: sym})
		}
	}
	return hits
}
