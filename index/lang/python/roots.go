package python

import (
	"path"
	"slices"
	"strings"

	"greppy/index/manifest"
	"greppy/index/resolve/repo"
)

// searchPath stands in for sys.path, for the files of one directory.
func searchPath(p *repo.Repo, dir string) (roots []string) {
	for ; ; dir = repo.ParentDir(dir) {
		if !isPackage(p, dir) {
			roots = append(roots, dir, repo.Join(dir, "src"), repo.Join(dir, "lib"))
		} else if dir == "" {
			roots = append(roots, dir)
		}
		roots = append(roots, declaredRoots(p, dir)...)
		if dir == "" {
			return roots
		}
	}
}

// declaredRoots are the directories from which the manifests in dir say that modules are imported.
func declaredRoots(p *repo.Repo, dir string) (roots []string) {
	if id, ok := p.Lookup(repo.Join(dir, "pyproject.toml")); ok {
		for _, root := range repo.Manifest(p, id, manifest.ParsePyProject).Roots() {
			roots = append(roots, repo.Join(dir, root))
		}
	}
	return roots
}

type installedKey struct{}

// installedRoots stand in for the part of sys.path that installing the repository's projects would add.
func installedRoots(p *repo.Repo) []string {
	return repo.Once(p, installedKey{}, func() (roots []string) {
		for _, file := range p.Files("") {
			switch dir := repo.ParentDir(file); path.Base(file) {
			case "pyproject.toml", "setup.py", "setup.cfg":
				if !isPackage(p, dir) {
					roots = append(append(roots, declaredRoots(p, dir)...), repo.Join(dir, "src"), repo.Join(dir, "lib"), dir)
				}
			}
		}
		return roots
	})
}

type portionsKey string

// portions lists the other directories that may belong to the same namespace package as a bare one.
//
//	libs/app/src/acme     libs/core/src/acme
func portions(p *repo.Repo, dir string) []string {
	return repo.Once(p, portionsKey(dir), func() (dirs []string) {
		roots, name := installedRoots(p), dir
		for _, root := range roots {
			if rest, ok := strings.CutPrefix(dir, root+"/"); ok && len(rest) < len(name) {
				name = rest
			}
		}
		if slices.Contains(roots, dir) {
			return nil
		}
		for _, root := range roots {
			if other := repo.Join(root, name); other != dir && hasPython(p, other) {
				dirs = append(dirs, other)
			}
		}
		return dirs
	})
}

func hasPython(p *repo.Repo, dir string) bool {
	for _, file := range p.Files(dir) {
		if strings.HasSuffix(file, ".py") {
			return true
		}
	}
	return false
}

type moduleNamesKey struct{}

// moduleNames counts the Python files that each name could import, were the right directory on sys.path.
func moduleNames(p *repo.Repo) map[string]int {
	return repo.Once(p, moduleNamesKey{}, func() map[string]int {
		names := map[string]int{}
		for _, file := range p.Files("") {
			if stem, ok := strings.CutSuffix(file, ".py"); ok {
				for part := range strings.SplitSeq(stem, "/") {
					names[part]++
				}
			}
		}
		return names
	})
}
