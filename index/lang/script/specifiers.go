package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/manifest"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

type specifierKey struct{ dir, specifier string }

// Import resolves a specifier as a bundler does, but always to source: a path into a
// package's build output is mapped back to its src directory.
func (modules) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	if specifier == "" {
		return resolve.FileModule(from.File)
	}
	p, dir := b.Repo, b.Dir(from.File)
	return repo.Once(p, specifierKey{dir, specifier}, func() *resolve.Value {
		if specifier[0] == '.' {
			target := repo.Join(dir, specifier)
			if m := sourceFile(p, target); m != nil {
				return m
			}
			return firstSourceFile(p, inOtherRoots(p, dir, target))
		}
		if m := firstSourceFile(p, append(mappedPaths(p, dir, specifier), packagePaths(p, dir, specifier)...)); m != nil {
			return m
		}
		return outsideModule(b, from.File, specifier)
	})
}

func firstSourceFile(p *repo.Repo, targets []string) *resolve.Value {
	for _, target := range targets {
		if m := sourceFile(p, target); m != nil {
			return m
		}
	}
	return nil
}

// outsideModule is what a specifier means that leads to no file. Unless it is known to be a library's,
// it may be a bundler's alias for one of ours, and so is unknown.
func outsideModule(b *resolve.Binder, from facts.FileID, specifier string) *resolve.Value {
	name := packageOf(specifier)
	_, published, isDeclared := dependency(b.Repo, b.Dir(from), name)
	switch modelled := modelledPackage(cmp.Or(published, name)); {
	case isNodeModule(specifier):
		return resolve.Foreign(path.Base(specifier))
	case modelled == "react": // it gives back only what it was given
		return resolve.Foreign(modelled)
	case modelled != "":
		return resolve.LibraryModule(modelled)
	}
	if m := ambientModule(b, from, specifier); m != nil {
		return m
	}
	protocol, _, _ := strings.Cut(specifier, ":")
	isOurs := len(ownPackages(b.Repo, b.Dir(from), specifier)) > 0
	if isDeclared && !isOurs || isListed(" npm jsr bun http https ", protocol) {
		return resolve.LibraryModule(path.Base(specifier))
	}
	return nil
}

// packageOf is the @acme/ui of @acme/ui/button, and the lodash of lodash/fp.
func packageOf(specifier string) string {
	parts := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// dependency finds the nearest package.json that declares a name, and the package that it stands for there.
func dependency(p *repo.Repo, dir, name string) (id facts.FileID, published string, ok bool) {
	for id, ok = p.Nearest(dir, "package.json"); ok; id, ok = p.Nearest(repo.ParentDir(p.Dir(id)), "package.json") {
		declared := repo.Manifest(p, id, manifest.ParsePackageJSON).Dependencies
		if declared[name] != "" || declared["@types/"+name] != "" {
			return id, cmp.Or(declared[name], name), true
		}
		if p.Dir(id) == "" {
			break
		}
	}
	return 0, "", false
}

// sourceFile finds the file that a path means: "./a.js" may be a.ts, and "./a" a directory.
func sourceFile(p *repo.Repo, target string) *resolve.Value {
	stem, extension := target, path.Ext(target)
	var candidates []string
	switch extension {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".mts", ".cts":
		stem = strings.TrimSuffix(strings.TrimSuffix(target, extension), ".d")
		candidates = append(candidates, stem+strings.Replace(extension, "js", "ts", 1), stem+".tsx", target)
	}
	for _, base := range [...]string{stem, repo.Join(stem, "index")} {
		for _, extension := range [...]string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", vueExtension} {
			candidates = append(candidates, base+extension)
		}
	}
	if id, ok := p.FirstFile(append(candidates, target)...); ok {
		return resolve.FileModule(id)
	}
	if id, ok := p.Lookup(repo.Join(target, "package.json")); ok {
		main := repo.Join(target, repo.Manifest(p, id, manifest.ParsePackageJSON).Main)
		if main != target && repo.Below(main, target) {
			return sourceFile(p, main)
		}
	}
	return nil
}

func inDir(dir string, targets []string) (paths []string) {
	for _, target := range targets {
		paths = append(paths, repo.Join(dir, target))
	}
	return paths
}

// ownPackage is a package of the repository, with the part of a specifier that follows its name: "." or "./button".
type ownPackage struct {
	manifest.PackageJSON
	dir, subpath string
}

// ownPackages lists the repository's packages that a specifier may start with, under their own name or an alias, the closest first.
func ownPackages(p *repo.Repo, dir, specifier string) (found []ownPackage) {
	name := packageOf(specifier)
	subpath := "." + specifier[len(name):]
	if id, published, ok := dependency(p, dir, name); ok {
		if link, ok := repo.Manifest(p, id, manifest.ParsePackageJSON).Links[name]; ok {
			linked := ownPackage{dir: repo.Join(p.Dir(id), link), subpath: subpath}
			if id, ok := p.Lookup(repo.Join(linked.dir, "package.json")); ok {
				linked.PackageJSON = repo.Manifest(p, id, manifest.ParsePackageJSON)
			}
			return []ownPackage{linked}
		}
		name = published
	}
	for _, id := range packagesByName(p)[name] {
		found = append(found, ownPackage{repo.Manifest(p, id, manifest.ParsePackageJSON), p.Dir(id), subpath})
	}
	slices.SortStableFunc(found, func(a, b ownPackage) int {
		return repo.SharedDirs(b.dir+"/", dir+"/") - repo.SharedDirs(a.dir+"/", dir+"/")
	})
	return found
}

type packagesKey struct{}

func packagesByName(p *repo.Repo) map[string][]facts.FileID {
	return repo.Once(p, packagesKey{}, func() map[string][]facts.FileID {
		byName := map[string][]facts.FileID{}
		for _, id := range p.Named("package.json") {
			if name := repo.Manifest(p, id, manifest.ParsePackageJSON).Name; name != "" {
				byName[name] = append(byName[name], id)
			}
		}
		return byName
	})
}

// packagePaths finds a specifier among the repository's own packages.
func packagePaths(p *repo.Repo, dir, specifier string) (paths []string) {
	if own, ok := p.Nearest(dir, "package.json"); ok && specifier[0] == '#' {
		for _, target := range repo.Manifest(p, own, manifest.ParsePackageJSON).Imports.Targets(specifier) {
			if strings.HasPrefix(target, "./") {
				paths = append(paths, inDir(p.Dir(own), append([]string{target}, sourcesOf(path.Clean(target))...))...)
			} else if target != "" && target[0] != '#' { // another package
				paths = append(paths, packagePaths(p, dir, target)...)
			}
		}
		return paths
	}
	for _, own := range ownPackages(p, dir, specifier) {
		var targets []string
		for _, built := range own.Targets(own.subpath) {
			targets = append(targets, sourcesOf(path.Clean(built))...)
		}
		paths = append(paths, inDir(own.dir, append(targets, "src/"+own.subpath, own.subpath))...)
	}
	return paths
}

// sourcesOf lists where a package's published file may come from: for dist/esm/a.js, that
// is src/esm/a.js, itself, or src/a.js.
func sourcesOf(built string) []string {
	_, inOutput, ok := strings.Cut(built, "/")
	if !ok {
		return []string{built}
	}
	sources := []string{"src/" + inOutput, built}
	if _, deeper, ok := strings.Cut(inOutput, "/"); ok {
		sources = append(sources, "src/"+deeper)
	}
	return sources
}
