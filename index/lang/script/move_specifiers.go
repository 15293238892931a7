package script

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/lang/moving"
	"greppy/index/manifest"
	"greppy/index/resolve/repo"
)

// specifier names a module as the example does: by an alias if one reaches it, and with the same sort of extension.
func specifier(m *moving.Move, from *moving.File, target string, like moving.Written) (string, error) {
	// A bundler's query, as in "./a.svg?url", is no part of the path.
	module, query, hasQuery := strings.Cut(like.Module, "?")
	if hasQuery {
		now, err := specifier(m, from, target, moving.Written{File: like.File, Module: module})
		return now + "?" + query, err
	}
	meant, isRelative := m.Meant(like), strings.HasPrefix(module, ".")
	if target == "" {
		if target = meant; m.IsWholeFile() && meant == m.From.Was {
			target = m.From.Path
		}
	}
	switch {
	case target == "" && isRelative && repo.ParentDir(from.Path) != repo.ParentDir(like.File.Was):
		return relativePath(from.Path, path.Join(path.Dir(like.File.Was), module)), nil
	case target == "", target == meant && m.WillMean(from, module) == target:
		return module, nil
	case leadsTo(m, from, module, target) && keepsExtension(module, meant, target):
		return module, nil
	}
	for _, stem := range writtenPaths(m, from, target, module, meant) {
		var candidates []string
		if !isRelative && module != "" {
			candidates = aliasesOf(m.After().Repo, from.Path, stem, module)
		}
		if isRelative || sharePackage(m.After().Repo, from.Path, target) {
			candidates = append(candidates, relativePath(from.Path, stem))
		}
		if i := slices.IndexFunc(candidates, func(c string) bool { return leadsTo(m, from, c, target) }); i >= 0 {
			return candidates[i], nil
		}
	}
	return "", moving.Refuse("%s could not import %s: no alias or export of a package leads there", from.Path, target)
}

// isPublished reports whether a specifier is the name of one of our packages, or one that its "exports" spell out.
func isPublished(m *moving.Move, w moving.Written) bool {
	return slices.ContainsFunc(ownPackages(m.Before().Repo, repo.ParentDir(w.File.Was), w.Module), func(pkg ownPackage) bool {
		return slices.Contains(pkg.FixedSubpaths(), pkg.subpath)
	})
}

// isEntryPoint reports whether such a name leads to the source of a move.
func isEntryPoint(m *moving.Move) bool {
	p := m.Before().Repo
	id, ok := p.Nearest(repo.ParentDir(m.From.Was), "package.json")
	if !ok {
		return false
	}
	pkg := repo.Manifest(p, id, manifest.ParsePackageJSON)
	return pkg.Name != "" && slices.ContainsFunc(pkg.FixedSubpaths(), func(subpath string) bool {
		return m.Meant(moving.Written{File: m.From, Module: pkg.Name + subpath[len("."):]}) == m.From.Was
	})
}

// leadsTo is stricter than the resolver, which follows a specifier past the "exports" of a package to any likely source.
func leadsTo(m *moving.Move, from *moving.File, specifier, target string) bool {
	p, dir := m.After().Repo, repo.ParentDir(from.Path)
	isShut := func(pkg ownPackage) bool {
		mayBeIt := func(published string) bool {
			isBuilt := !repo.Below(path.Clean(published), "src")
			return isBuilt || strings.HasPrefix(target, strings.TrimSuffix(repo.Join(pkg.dir, published), path.Ext(published)))
		}
		return pkg.HasExports() && !slices.ContainsFunc(pkg.Targets(pkg.subpath), mayBeIt)
	}
	isAlias := firstSourceFile(p, mappedPaths(p, dir, specifier)) != nil
	return m.WillMean(from, specifier) == target && (isAlias || !slices.ContainsFunc(ownPackages(p, dir, specifier), isShut))
}

// keepsExtension is false where a file changes its kind under a specifier that spells the old one.
func keepsExtension(module, meant, target string) bool {
	return !isScriptExtension(path.Ext(module)) || path.Ext(meant) == path.Ext(target)
}

func isScriptExtension(extension string) bool {
	return isListed(" .js .jsx .mjs .cjs .ts .tsx .mts .cts ", extension)
}

// writtenPaths lists how a specifier may spell a file's path, the likeliest first.
func writtenPaths(m *moving.Move, from *moving.File, target, module, meant string) []string {
	extension := path.Ext(target)
	stem := strings.TrimSuffix(strings.TrimSuffix(target, extension), ".d")
	emitted := strings.Replace(strings.Replace(extension, "tsx", "js", 1), "ts", "js", 1)
	written := path.Ext(module)
	if !strings.HasPrefix(module, ".") && !isScriptExtension(written) && meant == "" || !isScriptExtension(path.Ext(meant)) {
		written = usualExtension(m, from)
	}
	switch {
	case !isScriptExtension(extension):
		return []string{target}
	case isScriptExtension(written) && strings.Contains(written, "ts"):
		return []string{target}
	case isScriptExtension(written), strings.ContainsAny(extension, "mc"):
		return []string{stem + emitted}
	case path.Base(stem) == "index" && path.Base(module) != "index":
		return []string{repo.ParentDir(stem), stem}
	}
	return []string{stem, stem + emitted}
}

// usualExtension is what to write where no import shows the habit: Node needs one in an ES module.
func usualExtension(m *moving.Move, from *moving.File) string {
	habit := habitOf(m, from)
	if habit == nil {
		habit = repo.Once(m.Before().Repo, habitKey{}, func() *string { return habitOf(m, m.Importers()...) })
	}
	if habit != nil {
		return *habit
	}
	if isCommonJS(m.From) || isTyped(from.Path) && !isESPackage(m.Before().Repo, from.Path) {
		return ""
	}
	return ".js"
}

type habitKey struct{}

// habitOf is the extension with which the first relative import of a script is written, and nil if the files have none.
func habitOf(m *moving.Move, files ...*moving.File) *string {
	for _, f := range files {
		for _, imp := range f.Imports() {
			if isScriptExtension(path.Ext(m.Meant(moving.Written{File: f, Module: imp.Module}))) && strings.HasPrefix(imp.Module, ".") {
				return new(path.Ext(imp.Module))
			}
		}
	}
	return nil
}

func isESPackage(p *repo.Repo, file string) bool {
	id, ok := p.Nearest(repo.ParentDir(file), "package.json")
	return ok && repo.Manifest(p, id, manifest.ParsePackageJSON).IsModule
}

func relativePath(from, to string) string {
	relative, _ := filepath.Rel(filepath.Join("/root", path.Dir(from)), filepath.Join("/root", to)) // both are absolute
	if relative == "." || relative == ".." || strings.HasPrefix(relative, "../") {
		return relative
	}
	return "./" + relative
}

func sharePackage(p *repo.Repo, a, b string) bool {
	x, xOk := p.Nearest(repo.ParentDir(a), "package.json")
	y, yOk := p.Nearest(repo.ParentDir(b), "package.json")
	return x == y && xOk == yOk
}

// aliasesOf lists what might name a path: an end of it after a start of the old specifier, of a key of `paths` or
// `imports`, or after the name of its package. The caller tries each.
func aliasesOf(p *repo.Repo, from, stem, module string) (candidates []string) {
	var starts []string
	for start := module; strings.Contains(start, "/"); {
		start = start[:strings.LastIndexByte(start, '/')]
		starts = append(starts, start+"/")
	}
	var keys []string
	if id, ok := p.Nearest(repo.ParentDir(from), "tsconfig.json", "jsconfig.json"); ok {
		for _, link := range withBases(p, id, nil) {
			keys = append(keys, slices.Sorted(maps.Keys(repo.Manifest(p, link, manifest.ParseTSConfig).Paths))...)
		}
	}
	if id, ok := p.Nearest(repo.ParentDir(from), "package.json"); ok {
		keys = append(keys, slices.Sorted(maps.Keys(repo.Manifest(p, id, manifest.ParsePackageJSON).Imports))...)
	}
	if id, ok := p.Nearest(repo.ParentDir(stem), "package.json"); ok && !sharePackage(p, from, stem) {
		keys = append(keys, repo.Manifest(p, id, manifest.ParsePackageJSON).Name+"/*")
	}
	for _, key := range keys {
		if start, _, hasStar := strings.Cut(key, "*"); hasStar {
			starts = append(starts, start)
		}
	}
	parts := strings.Split(stem, "/")
	for _, start := range append(starts, "") {
		for i := range parts {
			candidates = append(candidates, start+strings.Join(parts[len(parts)-1-i:], "/"))
		}
	}
	return candidates
}
