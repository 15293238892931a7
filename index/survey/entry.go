package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/graph"
)

// EntryPoints lists where programs start, and the files that are a library's front
// door, the outermost first. A file is given as its top level.
func EntryPoints(src facts.Source, g *graph.Graph) (entries []graph.Symbol) {
	programs := map[facts.FileID]bool{}
	for _, s := range slices.Concat(g.Named("main"), g.Named("Main")) {
		if isMain(s) && !programs[s.Sym.File] {
			entries, programs[s.Sym.File] = append(entries, s), true
		}
	}
	for id := range facts.FileID(src.Len()) {
		if !programs[id] && isFrontDoor(src, src.Path(id)) && isProduct(src.Path(id)) {
			entries = append(entries, g.Symbol(facts.Sym{File: id, Def: facts.NoDef}))
		}
	}
	slices.SortFunc(entries, func(a, b graph.Symbol) int {
		return cmp.Or(cmp.Compare(remoteness(a.Path()), remoteness(b.Path())), graph.Compare(a, b))
	})
	return entries
}

// remoteness puts a project's programs before the scripts that maintain it.
func remoteness(file string) int {
	const aside = 100
	for part := range strings.FieldsFuncSeq(file, func(r rune) bool { return strings.ContainsRune("/._", r) }) {
		if slices.Contains([]string{"scripts", "tools", "docs", "bench", "benches", "benchmarks", "internal", "gen"}, part) {
			return aside + depth(file)
		}
	}
	if stem := strings.TrimSuffix(path.Base(file), path.Ext(file)); path.Ext(file) == ".go" && stem != "main" && stem != path.Base(path.Dir(file)) {
		return aside + depth(file) // most often a generator that the build ignores
	}
	return depth(file)
}

func isMain(s graph.Symbol) bool {
	d := s.Def()
	if !d.Kind.Callable() || s.Test() || !isProduct(s.Path()) {
		return false
	}
	switch s.Language() {
	case "go":
		return d.Name == "main" && d.Owner == "" && s.Facts().Package == "main"
	case "java", "csharp":
		return d.Is(facts.Static)
	}
	return d.Name == "main" && !s.Parent().IsDefinition() && path.Base(s.Path()) != "build.rs"
}

func isFrontDoor(src facts.Source, file string) bool {
	dir := path.Dir(file)
	beside := func(dir, name string) bool { return project{src: src, dir: dir}.has(name) }
	switch path.Base(file) {
	case "lib.rs":
		return beside(path.Dir(dir), "Cargo.toml")
	case "__main__.py", "manage.py":
		return true
	case "wsgi.py", "asgi.py": // deep in a library, these are adapters
		return dir == "." || beside(path.Dir(dir), "manage.py")
	case "__init__.py":
		above := path.Dir(dir)
		if path.Base(above) == "src" {
			above = path.Dir(above)
		}
		return beside(above, "pyproject.toml") || beside(above, "setup.py")
	case "index.ts", "index.tsx", "index.js", "index.mjs", "main.ts", "main.tsx", "main.js", "main.jsx", "server.ts", "server.js", "cli.ts", "cli.js":
		return beside(dir, "package.json") || slices.Contains([]string{"src", "lib", "bin"}, path.Base(dir)) && beside(path.Dir(dir), "package.json")
	}
	return false
}
