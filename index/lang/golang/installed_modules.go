package golang

import (
	"go/version"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"greppy/index/facts"
	"greppy/index/manifest"
	"greppy/index/resolve/installed"
	"greppy/index/resolve/repo"
)

// toolchain finds the directory of a package, as the go command would.
type toolchain struct {
	files *installed.Files
	env   func() goEnv
	lists map[string]*buildList // by any directory that was asked about
}

type goEnv struct{ root, moduleCache, version string }

func newToolchain(files *installed.Files) *toolchain {
	env := sync.OnceValue(func() goEnv {
		if lines := installed.Ask([]string{"GOTOOLCHAIN=local"}, "go", "env", "GOROOT", "GOMODCACHE", "GOVERSION"); len(lines) == 3 {
			return goEnv{lines[0], lines[1], lines[2]}
		}
		return goEnv{root: installed.Home("GOROOT", "sdk/go"), moduleCache: installed.Home("GOMODCACHE", "go/pkg/mod")}
	})
	return &toolchain{files: files, env: env, lists: map[string]*buildList{}}
}

// buildList is what a module, or the workspace that it is in, is built with.
type buildList struct {
	// dir has the go.mod or the go.work, and any vendor.
	dir       string
	toolchain string
	// sources has each required module after its replacement. A directory is absolute, and has no Version.
	sources map[string]module.Version
}

// goFile is a go.mod or a go.work.
type goFile struct {
	dir string
	manifest.GoVersions
}

func readGoMod(dir string) goFile {
	versions, _ := manifest.ParseGoVersions(installed.Text(filepath.Join(dir, "go.mod"))) // one that cannot be read requires nothing
	return goFile{dir, versions}
}

func (f goFile) resolve(dir string) string {
	if filepath.IsAbs(dir) {
		return filepath.Clean(dir)
	}
	return filepath.Join(f.dir, dir)
}

// workspaceFiles lists the go.work that uses the module in dir, and then all its modules. Without one it lists that module alone.
func workspaceFiles(dir string) []goFile {
	file := os.Getenv("GOWORK")
	if file == "" {
		file = filepath.Join(installed.Nearest(dir, "go.work"))
	}
	versions, _ := manifest.ParseGoWorkVersions(installed.Text(file)) // GOWORK=off names no file
	files := []goFile{{installed.Dir(filepath.Dir(file)), versions}}
	for _, use := range versions.Use {
		files = append(files, readGoMod(files[0].resolve(use)))
	}
	if slices.ContainsFunc(files[1:], func(f goFile) bool { return f.dir == dir }) {
		return files
	}
	return []goFile{readGoMod(dir)}
}

// newBuildList takes the highest version that any of the files requires, and the first file's replacement.
func newBuildList(files []goFile) *buildList {
	list := &buildList{dir: files[0].dir, toolchain: files[0].Toolchain, sources: map[string]module.Version{}}
	required := map[string]module.Version{}
	for _, f := range files {
		for _, m := range f.Require {
			if semver.Compare(m.Version, required[m.Path].Version) > 0 {
				required[m.Path], list.sources[m.Path] = m, m
			}
		}
	}
	for _, f := range slices.Backward(files) {
		for _, ofVersion := range [...]bool{false, true} { // the replacement of one version wins over that of all
			for _, r := range f.Replace {
				applies := r.Old.Version == "" || r.Old == required[r.Old.Path]
				if applies && ofVersion == (r.Old.Version != "") {
					list.sources[r.Old.Path] = f.source(r.New)
				}
			}
		}
	}
	for _, f := range files[1:] {
		list.sources[f.Module] = module.Version{Path: f.dir}
	}
	return list
}

func (f goFile) source(replacement module.Version) module.Version {
	if replacement.Version == "" {
		replacement.Path = f.resolve(replacement.Path)
	}
	return replacement
}

// listFor is the build list of the module that a file is in.
func (t *toolchain) listFor(file facts.FileID) *buildList {
	dir := t.files.AbsDir(file)
	if t.lists[dir] != nil {
		return t.lists[dir]
	}
	top, _ := installed.Nearest(dir, "go.mod")
	switch {
	case top == "":
		t.lists[top] = &buildList{dir: t.files.Root}
	case t.lists[top] != nil:
	case t.files.Holds(file):
		t.lists[top] = newBuildList([]goFile{readGoMod(top)})
	default:
		t.lists[top] = newBuildList(workspaceFiles(top))
	}
	t.lists[dir] = t.lists[top]
	return t.lists[dir]
}

// standardDir is the src of the toolchain that the go command would switch to, if it has been downloaded, and else of the local one.
func (t *toolchain) standardDir() string {
	env, wanted := t.env(), t.listFor(t.files.Asker).toolchain
	local := filepath.Join(env.root, "src")
	if version.Compare(wanted, env.version) <= 0 {
		return installed.Dir(local)
	}
	downloaded := "golang.org/toolchain@v0.0.1-" + wanted + "." + runtime.GOOS + "-" + runtime.GOARCH
	return installed.Dir(filepath.Join(env.moduleCache, downloaded, "src"), local)
}

// locate is the directory of the package that a file imports, or "".
func (t *toolchain) locate(from facts.FileID, specifier string) string {
	if module.CheckImportPath(specifier) != nil || specifier == "C" {
		return ""
	}
	standard, main := t.standardDir(), t.listFor(t.files.Asker)
	switch {
	case standard == "" && isStandard(specifier):
		t.files.Lacks("Go's standard library", "go env GOROOT")
	case standard != "" && repo.Below(t.files.AbsDir(from), standard):
		return installed.Dir(filepath.Join(standard, specifier), filepath.Join(standard, "vendor", specifier))
	}
	if dir := installed.Dir(filepath.Join(standard, specifier), filepath.Join(main.dir, "vendor", specifier)); dir != "" {
		return dir
	}
	dir, isRequired := t.inRequired(main, specifier)
	if !isRequired { // a go.mod from before Go 1.17 leaves out what only its dependencies need
		dir, _ = t.inRequired(t.listFor(from), specifier)
	}
	return dir
}

// inRequired looks in the modules of a list, the one with the longest path first.
func (t *toolchain) inRequired(list *buildList, specifier string) (found string, isRequired bool) {
	for prefix := specifier; prefix != "." && found == ""; prefix = path.Dir(prefix) {
		source, ok := list.sources[prefix]
		if !ok {
			continue
		}
		isRequired = true
		root := source.Path
		if source.Version != "" {
			escapedPath, _ := module.EscapePath(source.Path)
			escapedVersion, _ := module.EscapeVersion(source.Version)
			root = filepath.Join(t.env().moduleCache, escapedPath+"@"+escapedVersion)
		}
		if found = installed.Dir(filepath.Join(root, specifier[len(prefix):])); installed.Dir(root) == "" {
			t.files.Lacks(source.String(), "go mod download "+prefix)
		}
	}
	return found, isRequired
}
