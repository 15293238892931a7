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

type (
	modulesKey  struct{}
	dirNamesKey struct{}
	aroundKey   struct{ dir string }
	importKey   struct{ moduleDir, path string }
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
	switch {
	case slices.ContainsFunc(own.Require, func(required string) bool {
		return repo.Below(specifier, required) && !repo.Below(own.Module, required)
	}):
		return false
	case buildOf(p, own).mounts.covers(specifier), allMounts(p).covers(specifier):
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

// candidateDirs yields where a package may be: under a mount, and then in vendor.
func candidateDirs(p *repo.Repo, own goModule, specifier string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, dir := range buildOf(p, own).mounts.dirsOf(specifier, nil) {
			if !yield(dir) {
				return
			}
		}
		for _, dir := range allMounts(p).dirsOf(specifier, nearestTo(own.dir)) {
			if !yield(dir) {
				return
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

func hasGoFile(p *repo.Repo, dir string) bool {
	for _, file := range p.Files(dir) {
		if strings.HasSuffix(file, ".go") && repo.ParentDir(file) == dir {
			return true
		}
	}
	return false
}
