package golang

import (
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
	modulesKey  struct{}
	dirNamesKey struct{}
	mountsKey   struct{ moduleDir string }
	importKey   struct{ moduleDir, path string }
)

func goModules(p *repo.Repo) []goModule {
	return repo.Once(p, modulesKey{}, func() (modules []goModule) {
		// Every binder waits for this, and a large repository has hundreds.
		modules = parallel.Map(p.Named("go.mod"), func(id facts.FileID) goModule {
			return goModule{repo.Manifest(p, id, manifest.ParseGoMod), p.Dir(id)}
		})
		return slices.DeleteFunc(modules, func(m goModule) bool { return m.Module == "" })
	})
}

// moduleOf is the module that a file is in, and an empty one if there is none.
func moduleOf(p *repo.Repo, file facts.FileID) goModule { return moduleAround(p, p.Dir(file)) }

func moduleAround(p *repo.Repo, dir string) (own goModule) {
	for _, m := range goModules(p) {
		if repo.Below(dir, m.dir) && len(m.dir) >= len(own.dir) {
			own = m
		}
	}
	return own
}

func (packages) Import(b *resolve.Binder, from facts.Sym, specifier string) *resolve.Value {
	own := moduleOf(b.Repo, from.File)
	return repo.Once(b.Repo, importKey{own.dir, specifier}, func() *resolve.Value {
		for _, dir := range candidateDirs(b.Repo, own, specifier) {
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
	switch {
	case slices.ContainsFunc(own.Require, func(required string) bool {
		return repo.Below(specifier, required) && !repo.Below(own.Module, required)
	}):
		return false
	case slices.ContainsFunc(mounts(p, own), func(m mount) bool { return repo.Below(specifier, m.path) }):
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

// mounts lists where a module's imports may lead, the longest path first. For one path, the go command's order
// holds: the modules of the workspace, go.work's replacements, and then go.mod's. Every other module in the
// repository counts after those, the nearest first, since it is most likely the source of what is imported.
func mounts(p *repo.Repo, own goModule) []mount {
	return repo.Once(p, mountsKey{own.dir}, func() (list []mount) {
		modules := nearestFirst(goModules(p), own.dir)
		main, replaced := workspace(p, own)
		for _, m := range main {
			list = append(list, mount{m.Module, m.dir})
			replaced = append(replaced, localReplacements(m.dir, m.Replace)...)
		}
		list = append(list, replaced...)
		for _, m := range modules {
			list = append(list, mount{m.Module, m.dir})
		}
		for _, m := range modules { // a fork's packages import each other by the path that it replaces
			list = append(list, localReplacements(m.dir, m.Replace)...)
		}
		list = slices.DeleteFunc(list, func(m mount) bool { return m.path == "" })
		slices.SortStableFunc(list, func(x, y mount) int { return len(y.path) - len(x.path) })
		return list
	})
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
	isUsed := func(m goModule) bool {
		return slices.ContainsFunc(work.Use, func(use string) bool { return repo.Join(p.Dir(id), use) == m.dir })
	}
	if !isUsed(own) {
		return main, nil
	}
	for _, m := range goModules(p) {
		if isUsed(m) {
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

// candidateDirs lists where a package may be: under a mount, and then in vendor.
func candidateDirs(p *repo.Repo, own goModule, specifier string) (dirs []string) {
	for _, m := range mounts(p, own) {
		if m.path == "std" { // Go's own source, whose import paths have no prefix
			dirs = append(dirs, repo.Join(m.dir, specifier))
		} else if repo.Below(specifier, m.path) {
			dirs = append(dirs, repo.Join(m.dir, "."+specifier[len(m.path):]))
		}
	}
	dirs = append(dirs, repo.Join(own.dir, "vendor", specifier))
	if own.Module != "" || !strings.Contains(specifier, ".") {
		return dirs
	}
	// Without a go.mod, the root stands for some prefix of the import path.
	for rest := specifier; strings.Contains(rest, "/"); {
		_, rest, _ = strings.Cut(rest, "/")
		dirs = append(dirs, rest)
	}
	return dirs
}

func hasGoFile(p *repo.Repo, dir string) bool {
	for _, file := range p.Files(dir) {
		if strings.HasSuffix(file, ".go") && repo.ParentDir(file) == dir {
			return true
		}
	}
	return false
}
