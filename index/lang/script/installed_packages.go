package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"greppy/index/manifest"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
)

var (
	declarationEndings = []string{".d.ts", ".d.mts", ".d.cts"}
	codeEndings        = []string{".ts", ".tsx", ".js", ".mjs", ".cjs", ".jsx"}
)

func isDeclaration(path string) bool {
	return slices.ContainsFunc(declarationEndings, func(ending string) bool { return strings.HasSuffix(path, ending) })
}

// findPackage looks in each node_modules from dir upward. It resolves links, as Node does, since pnpm keeps
// a package's dependencies beside its real directory.
func findPackage(dir, name string) string {
	for _, above := range installed.Above(dir) {
		if found := installed.Dir(filepath.Join(above, "node_modules", name)); found != "" {
			return found
		}
	}
	return ""
}

// inPackages prefers a package's own declarations, then those in @types, and then its code.
func (ms *installedModules) inPackages(dir, specifier string) *resolve.Value {
	name := packageOf(specifier)
	subpath := "." + specifier[len(name):]
	own := entryPoints(findPackage(dir, name), subpath)
	types := entryPoints(findPackage(dir, "@types/"+strings.ReplaceAll(strings.TrimPrefix(name, "@"), "/", "__")), subpath)
	if m := ms.firstFile(slices.Concat(own, types), declarationEndings); m != nil && !ms.files.CodeOnly {
		return m
	}
	return ms.firstFile(own, codeEndings)
}

// entryPoints lists the paths that an import from the package in dir may mean, the likeliest first.
func entryPoints(dir, subpath string) (paths []string) {
	if dir == "" {
		return nil
	}
	text := installed.Text(filepath.Join(dir, "package.json"))
	pkg, _ := manifest.ParsePackageJSON(text) // without one, its index is the entry point
	targets := pkg.Targets(subpath)
	if typings := gjson.GetBytes(text, "typings").Str; subpath == "." && typings != "" {
		targets = append(targets, typings)
	}
	slices.SortStableFunc(targets, func(x, y string) int { return rankOf(x) - rankOf(y) })
	for _, target := range append(targets, subpath) {
		paths = append(paths, filepath.Join(dir, target))
	}
	return paths
}

// rankOf puts declarations first, those for `import` before those for `require`. Last come the copies that are made for
// old compilers or for a browser's download.
func rankOf(target string) int {
	isCopy := slices.ContainsFunc([]string{"/ts3", "/ts4", "/ts5", ".min."}, func(part string) bool { return strings.Contains(target, part) })
	switch {
	case isCopy:
		return 3
	case strings.HasSuffix(target, ".d.mts"):
		return 0
	case isDeclaration(target):
		return 1
	}
	return 2
}

// firstFile finds the first path that names a file with one of the endings: itself, with that ending in place of its own, or as a directory.
func (ms *installedModules) firstFile(paths, endings []string) *resolve.Value {
	for _, path := range paths {
		var candidates []string
		stem, extension := path, filepath.Ext(path)
		if slices.Contains(codeEndings, extension) || isDeclaration(path) {
			stem = strings.TrimSuffix(strings.TrimSuffix(path, extension), ".d")
			candidates = []string{path, stem + ".d" + strings.Replace(extension, "js", "ts", 1)}
		}
		for _, base := range [...]string{stem, filepath.Join(path, "index")} {
			for _, ending := range endings {
				candidates = append(candidates, base+ending)
			}
		}
		for _, candidate := range candidates {
			if isDeclaration(candidate) != isDeclaration(endings[0]) {
				continue
			}
			if id, ok := ms.files.Lookup(candidate); ok {
				return resolve.FileModule(id)
			}
		}
	}
	return nil
}

// installCommand goes by the nearest lock file.
func installCommand(dir string) string {
	_, lock := installed.Nearest(dir, "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json")
	for _, tool := range [...]string{"pnpm", "yarn", "bun"} {
		if strings.HasPrefix(lock, tool) {
			return tool + " install"
		}
	}
	return "npm install"
}
