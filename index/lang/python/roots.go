package python

import (
	"path"
	"strings"

	"greppy/index/manifest"
	"greppy/index/resolve"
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

type (
	rootSetKey  struct{}
	portionsKey string
	portionKey  struct{ namespace, name string }
)

// inOtherPortion finds a module in the directories that may belong to the same namespace package as a bare one.
//
//	libs/app/src/acme     libs/core/src/acme
func inOtherPortion(p *repo.Repo, dir, name string) *resolve.Value {
	isRoot := repo.Once(p, rootSetKey{}, func() map[string]bool {
		roots := map[string]bool{}
		for _, root := range installedRoots(p) {
			roots[root] = true
		}
		return roots
	})
	if isRoot[dir] {
		return nil
	}
	root := repo.ParentDir(dir)
	for root != "" && !isRoot[root] {
		root = repo.ParentDir(root)
	}
	namespace := strings.TrimPrefix(dir[len(root):], "/")
	return repo.Once(p, portionKey{namespace, name}, func() *resolve.Value {
		for _, portion := range portions(p, namespace) {
			if inner := anyModule(p, repo.Join(portion, name)); inner != nil {
				return inner
			}
		}
		return nil
	})
}

func portions(p *repo.Repo, namespace string) []string {
	return repo.Once(p, portionsKey(namespace), func() (dirs []string) {
		for _, root := range installedRoots(p) {
			if dir := repo.Join(root, namespace); hasPython(p, dir) {
				dirs = append(dirs, dir)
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
