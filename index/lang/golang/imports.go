package golang

import (
	"iter"
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/manifest"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// An import path is mapped to a directory by the repository's go.mod and go.work files.

type goModule struct {
	manifest.GoMod
	dir string
}

// A mount says that the import paths under path are in the directories under dir.
type mount struct{ path, dir string }

type (
	modulesKey     struct{}
	dirNamesKey    struct{}
	aroundKey      struct{ dir string }
	builtMountsKey struct{ moduleDir string }
	otherMountsKey struct{ moduleDir string }
	importKey      struct{ moduleDir, path string }
)

func parseModule(p *repo.Repo, id facts.FileID) goModule {
	return goModule{repo.Manifest(p, id, manifest.ParseGoMod), p.Dir(id)}
}

// allModules reads every go.mod. A large repository has hundreds, so most imports do without.
func allModules(p *repo.Repo) []goModule {
	return repo.Once(p, modulesKey{}, func() []goModule {
		modules := parallel.Map(p.Named("go.mod"), func(id facts.FileID) goModule { return parseModule(p, id) })
		return slices.DeleteFunc(modules, func(m goModule) bool { return m.Module == "" })
	})
}

// moduleIn is the module whose go.mod is in dir, and an empty one if there is none.
func moduleIn(p *repo.Repo, dir string) goModule {
	if id, ok := p.Lookup(repo.Join(dir, "go.mod")); ok {
		if m := parseModule(p, id); m.Module != "" {
			return m
		}
	}
	return goModule{}
}

// moduleOf is the module that a file is in, and an empty one if there is none.
func moduleOf(p *repo.Repo, file facts.FileID) goModule { return moduleAround(p, p.Dir(file)) }

func moduleAround(p *repo.Repo, dir string) goModule {
	return repo.Once(p, aroundKey{dir}, func() goModule {
		if m := moduleIn(p, dir); m.Module != "" || dir == "" {
			return m
		}
		return moduleAround(p, repo.ParentDir(dir))
	})
}

func (packages) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	own := moduleOf(b.Repo, from.File)
	return repo.Once(b.Repo, importKey{own.dir, specifier}, func() *resolve.Value {
		for dir := range candidateDirs(b.Repo, own, specifier) {
			if hasGoFile(b.Repo, dir) {
				return resolve.Package(dir)
			}
		}
		switch {
		case mayBeOurs(b.Repo, own, specifier):
			return nil
		case isStandard(specifier):
			return resolve.Foreign(path.Base(specifier))
		}
		return resolve.LibraryModule(path.Base(specifier))
	})
}

// isStandard holds of an import path that starts with no host name.
func isStandard(specifier string) bool {
	host, _, _ := strings.Cut(specifier, "/")
	return !strings.Contains(host, ".")
}

// mayBeOurs reports whether a package that was not found may belong to the repository all the same. It may be
// generated, or be reached by a path that only a build system knows.
func mayBeOurs(p *repo.Repo, own goModule, specifier string) bool {
	leadsThere := func(m mount) bool { return repo.Below(specifier, m.path) }
	switch {
	case slices.ContainsFunc(own.Require, func(required string) bool {
		return repo.Below(specifier, required) && !repo.Below(own.Module, required)
	}):
		return false
	case slices.ContainsFunc(builtMounts(p, own), leadsThere), slices.ContainsFunc(otherMounts(p, own), leadsThere):
		return true
	}
	return !isStandard(specifier) && dirNames(p)[path.Base(specifier)]
}

// dirNames holds the last name of each directory with Go files.
func dirNames(p *repo.Repo) map[string]bool {
	return repo.Once(p, dirNamesKey{}, func() map[string]bool {
		names := map[string]bool{}
		for _, file := range p.Files("") {
			if strings.HasSuffix(file, ".go") {
				names[path.Base(repo.ParentDir(file))] = true
			}
		}
		return names
	})
}

// builtMounts lists where the go command sends a module's imports, the longest path first. For one path, its order
// holds: the modules of the workspace, go.work's replacements, and then go.mod's.
func builtMounts(p *repo.Repo, own goModule) []mount {
	return repo.Once(p, builtMountsKey{own.dir}, func() (list []mount) {
		main, replaced := workspace(p, own)
		for _, m := range main {
			list = append(list, mount{m.Module, m.dir})
			replaced = append(replaced, localReplacements(m.dir, m.Replace)...)
		}
		return longestFirst(append(list, replaced...))
	})
}

// otherMounts has every module of the repository, since one with the right path is most likely the source of
// what is imported. For one path, the nearest comes first.
func otherMounts(p *repo.Repo, own goModule) []mount {
	return repo.Once(p, otherMountsKey{own.dir}, func() (list []mount) {
		modules := nearestFirst(allModules(p), own.dir)
		for _, m := range modules {
			list = append(list, mount{m.Module, m.dir})
		}
		for _, m := range modules { // a fork's packages import each other by the path that it replaces
			list = append(list, localReplacements(m.dir, m.Replace)...)
		}
		return longestFirst(list)
	})
}

func longestFirst(list []mount) []mount {
	list = slices.DeleteFunc(list, func(m mount) bool { return m.path == "" })
	slices.SortStableFunc(list, func(x, y mount) int { return len(y.path) - len(x.path) })
	return list
}

// nearestFirst orders modules by how many directories they share with dir, and otherwise as they are.
func nearestFirst(modules []goModule, dir string) []*goModule {
	byShared := make([][]*goModule, strings.Count(dir, "/")+2)
	for i := range modules {
		shared := repo.SharedDirs(modules[i].dir+"/", dir+"/")
		byShared[shared] = append(byShared[shared], &modules[i])
	}
	slices.Reverse(byShared)
	return slices.Concat(byShared...)
}

// workspace lists the modules that are built together with own, which comes first, and what their go.work replaces.
func workspace(p *repo.Repo, own goModule) (main []goModule, replaced []mount) {
	main = []goModule{own}
	id, ok := p.Nearest(own.dir, "go.work")
	if !ok {
		return main, nil
	}
	work := repo.Manifest(p, id, manifest.ParseGoWork)
	if !slices.ContainsFunc(work.Use, func(use string) bool { return repo.Join(p.Dir(id), use) == own.dir }) {
		return main, nil
	}
	for _, use := range work.Use {
		if m := moduleIn(p, repo.Join(p.Dir(id), use)); m.Module != "" {
			main = append(main, m)
		}
	}
	return main, localReplacements(p.Dir(id), work.Replace)
}

func localReplacements(dir string, all []manifest.Replacement) (list []mount) {
	for _, r := range all {
		if r.IsLocal() && !path.IsAbs(r.New) {
			list = append(list, mount{r.Old, repo.Join(dir, r.New)})
		}
	}
	return list
}

// candidateDirs yields where a package may be: under a mount, and then in vendor.
func candidateDirs(p *repo.Repo, own goModule, specifier string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, mounts := range [...]func(*repo.Repo, goModule) []mount{builtMounts, otherMounts} {
			for _, m := range mounts(p, own) {
				if dir, ok := m.dirOf(specifier); ok && !yield(dir) {
					return
				}
			}
		}
		if !yield(repo.Join(own.dir, "vendor", specifier)) || own.Module != "" || !strings.Contains(specifier, ".") {
			return
		}
		// Without a go.mod, the root stands for some prefix of the import path.
		for _, rest, more := strings.Cut(specifier, "/"); more && yield(rest); {
			_, rest, more = strings.Cut(rest, "/")
		}
	}
}

func (m mount) dirOf(specifier string) (dir string, ok bool) {
	switch {
	case m.path == "std": // Go's own source, whose import paths have no prefix
		return repo.Join(m.dir, specifier), true
	case repo.Below(specifier, m.path):
		return repo.Join(m.dir, "."+specifier[len(m.path):]), true
	}
	return "", false
}

func hasGoFile(p *repo.Repo, dir string) bool {
	for _, file := range p.Files(dir) {
		if strings.HasSuffix(file, ".go") && repo.ParentDir(file) == dir {
			return true
		}
	}
	return false
}
