package golang

import (
	"cmp"
	"path"
	"slices"

	"greppy/index/facts"
	"greppy/index/manifest"
	"greppy/index/resolve/repo"
)

// A mount says that the import paths under some path are in the directories under dir.
type mount struct {
	dir string
	// by is the directory of the go.mod or go.work that says so.
	by   string
	kind mountKind
}

type mountKind uint8

const (
	ofModule mountKind = iota
	ofReplacement
)

// A mountTable has the mounts of each import path, in the order in which they count.
type mountTable map[string][]mount

// standardPath is the name of Go's own source as a module, whose import paths have no prefix.
const standardPath = "std"

func (t mountTable) addModules(modules []goModule) {
	for _, m := range modules {
		t[m.Module] = append(t[m.Module], mount{m.dir, m.dir, ofModule})
	}
}

func (t mountTable) addReplacements(dir string, all []manifest.Replacement) {
	for _, r := range all {
		if r.IsLocal() && !path.IsAbs(r.New) {
			t[r.Old] = append(t[r.Old], mount{repo.Join(dir, r.New), dir, ofReplacement})
		}
	}
}

func (t mountTable) covers(specifier string) bool {
	for prefix := specifier; prefix != ""; prefix = repo.ParentDir(prefix) {
		if t[prefix] != nil {
			return true
		}
	}
	return false
}

// dirsOf lists where an import may lead, under the longest path first. If it is given, compare orders the mounts of one path.
func (t mountTable) dirsOf(specifier string, compare func(x, y mount) int) (dirs []string) {
	add := func(mounts []mount, rest string) {
		if compare != nil {
			mounts = slices.SortedStableFunc(slices.Values(mounts), compare)
		}
		for _, m := range mounts {
			dirs = append(dirs, repo.Join(m.dir, "."+rest))
		}
	}
	for prefix := specifier; prefix != ""; prefix = repo.ParentDir(prefix) {
		add(t[prefix], specifier[len(prefix):])
	}
	add(t[standardPath], "/"+specifier)
	return dirs
}

// nearestTo puts modules before replacements, and of two such the one that shares more directories with dir.
func nearestTo(dir string) func(x, y mount) int {
	shared := func(m mount) int { return repo.SharedDirs(m.by+"/", dir+"/") }
	return func(x, y mount) int { return cmp.Or(cmp.Compare(x.kind, y.kind), shared(y)-shared(x)) }
}

// A goBuild is the modules that the go command builds together: those of a go.work, or one alone.
type goBuild struct {
	dirs   map[string]bool
	mounts mountTable
}

type (
	workspaceKey facts.FileID
	aloneKey     struct{ dir string }
	allMountsKey struct{}
)

func newBuild(modules []goModule, workDir string, workReplace []manifest.Replacement) goBuild {
	b := goBuild{map[string]bool{}, mountTable{}}
	b.mounts.addModules(modules)
	b.mounts.addReplacements(workDir, workReplace)
	for _, m := range modules {
		b.dirs[m.dir] = true
		b.mounts.addReplacements(m.dir, m.Replace)
	}
	return b
}

func buildOf(p *repo.Repo, own goModule) goBuild {
	if id, ok := p.Nearest(own.dir, "go.work"); ok {
		if workspace := workspaceOf(p, id); workspace.dirs[own.dir] {
			return workspace
		}
	}
	return repo.Once(p, aloneKey{own.dir}, func() goBuild { return newBuild([]goModule{own}, "", nil) })
}

func workspaceOf(p *repo.Repo, goWork facts.FileID) goBuild {
	return repo.Once(p, workspaceKey(goWork), func() goBuild {
		work := repo.Manifest(p, goWork, manifest.ParseGoWork)
		var modules []goModule
		for _, use := range work.Use {
			if m := moduleIn(p, repo.Join(p.Dir(goWork), use)); m.Module != "" {
				modules = append(modules, m)
			}
		}
		return newBuild(modules, p.Dir(goWork), work.Replace)
	})
}

// allMounts has every module of the repository, since one with the right path is most likely the source of what is
// imported, and their replacements, since a fork's packages import each other by the path that it replaces.
func allMounts(p *repo.Repo) mountTable {
	return repo.Once(p, allMountsKey{}, func() mountTable { return newBuild(allModules(p), "", nil).mounts })
}
