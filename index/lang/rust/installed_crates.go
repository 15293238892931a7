package rust

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
	"greppy/index/manifest"
	"greppy/index/resolve/installed"
	"greppy/index/resolve/repo"
)

// registry finds the source of crates, at the versions in Cargo.lock.
type registry struct {
	files *installed.Files
	// library is the directory of rust-src that has std, core and alloc, or "".
	library func() string
	locks   map[string]*lockFile // by directory
	// packages has the manifest of each directory that was asked about.
	packages map[string]*manifest.Cargo
	locked   map[string]manifest.LockedCrate // by the directory that it was found in
}

func newRegistry(files *installed.Files) *registry {
	return &registry{
		files: files, library: sync.OnceValue(func() string { return findLibrary(files.Root) }),
		locks: map[string]*lockFile{}, packages: map[string]*manifest.Cargo{}, locked: map[string]manifest.LockedCrate{},
	}
}

// findLibrary looks in the toolchain that the repository pins, without asking rustup, which would install it.
func findLibrary(root string) string {
	const below = "lib/rustlib/src/rust/library"
	if dir := installed.Dir(os.Getenv("RUST_SRC_PATH")); dir != "" {
		return dir
	}
	pinned := installed.Text(filepath.Join(installed.Nearest(root, "rust-toolchain", "rust-toolchain.toml")))
	channel, err := manifest.ParseRustChannel(pinned)
	if err != nil { // the older form is only the channel
		channel = strings.TrimSpace(string(pinned))
	}
	toolchains := filepath.Join(installed.Home("RUSTUP_HOME", ".rustup"), "toolchains")
	entries, _ := os.ReadDir(toolchains)
	for _, entry := range entries {
		if channel != "" && strings.HasPrefix(entry.Name(), channel+"-") {
			return installed.Dir(filepath.Join(toolchains, entry.Name(), below))
		}
	}
	for _, sysroot := range installed.Ask([]string{"RUSTUP_AUTO_INSTALL=0"}, "rustc", "--print", "sysroot") {
		return installed.Dir(filepath.Join(sysroot, below))
	}
	return ""
}

// standardDir is the src of a standard crate, or "".
func (r *registry) standardDir(name string) string {
	if r.library() == "" {
		r.files.Lacks("Rust's standard library", "rustup component add rust-src")
		return ""
	}
	return filepath.Join(r.library(), name, "src")
}

func (r *registry) standardDirs() []string {
	if r.standardDir("std") == "" {
		return nil
	}
	return []string{r.standardDir("std"), r.standardDir("alloc"), r.standardDir("core")}
}

func (r *registry) isStandardDir(dir string) bool {
	return r.library() != "" && repo.Below(dir, r.library())
}

// sources lists the files below dir, without a crate's tests.
func (r *registry) sources(dir string) []string {
	return slices.DeleteFunc(slices.Clone(r.files.Below(dir, ".rs")), func(path string) bool {
		return strings.HasSuffix(path, "/tests.rs") || strings.Contains(path[len(dir):], "/tests/")
	})
}

// packageOf finds the nearest manifest above a directory.
func (r *registry) packageOf(dir string) (string, manifest.Cargo) {
	for _, above := range installed.Above(dir) {
		if _, read := r.packages[above]; !read {
			r.packages[above] = nil
			if text := installed.Text(filepath.Join(above, "Cargo.toml")); text != nil {
				c, _ := manifest.ParseCargo(text) // one that cannot be read still marks a package
				c.LibPath = cmp.Or(c.LibPath, "src/lib.rs")
				r.packages[above] = &c
			}
		}
		if c := r.packages[above]; c != nil {
			return above, *c
		}
	}
	return dir, manifest.Cargo{LibPath: "lib.rs"}
}

// sourceDir is the directory of the root of a library file's crate.
func (r *registry) sourceDir(file facts.FileID) string {
	dir, c := r.packageOf(r.files.AbsDir(file))
	return filepath.Dir(filepath.Join(dir, c.LibPath))
}

// rootFile is the lib.rs of the crate that a file knows by a name, or "".
func (r *registry) rootFile(p *repo.Repo, from facts.FileID, name string) string {
	if isStandardCrate(name) {
		if dir := r.standardDir(name); dir != "" {
			return filepath.Join(dir, "lib.rs")
		}
		return ""
	}
	dir, own := r.packageOf(r.files.AbsDir(from))
	if !own.DependsOn(name) || r.isStandardDir(dir) {
		return ""
	}
	lock, user, renames := r.lock(), r.locked[dir], own.Renames(own)
	if !r.files.Holds(from) {
		user, renames = lock.find(func(c manifest.LockedCrate) bool { return c.Name == own.Package && c.Source == "" }), crateOf(p, from).renames
	}
	for _, dependency := range user.Dependencies {
		words := strings.Fields(dependency)
		if len(words) == 0 || underscored(words[0]) != underscored(cmp.Or(renames[name], name)) {
			continue
		}
		c := lock.find(func(c manifest.LockedCrate) bool {
			return c.Name == words[0] && (len(words) == 1 || c.Version == words[1])
		})
		if found := r.locate(lock, c); found != "" {
			r.locked[found] = c
			_, library := r.packageOf(found)
			return filepath.Join(found, library.LibPath)
		}
	}
	if !r.files.Holds(from) {
		r.files.Lacks(name, "cargo fetch")
	}
	return ""
}

func underscored(name string) string { return strings.ReplaceAll(name, "-", "_") }

// lockFile is a Cargo.lock.
type lockFile struct {
	dir    string
	crates []manifest.LockedCrate
}

// lock is that of the file that asks. It is read from the disk, since a library's repository often ignores it.
func (r *registry) lock() *lockFile {
	dir, name := installed.Nearest(r.files.AbsDir(r.files.Asker), "Cargo.lock")
	if r.locks[dir] == nil {
		crates, _ := manifest.ParseCargoLock(installed.Text(filepath.Join(dir, name))) // without one, nothing has been fetched
		r.locks[dir] = &lockFile{dir, crates}
	}
	return r.locks[dir]
}

func (l *lockFile) find(test func(manifest.LockedCrate) bool) manifest.LockedCrate {
	if at := slices.IndexFunc(l.crates, test); at >= 0 {
		return l.crates[at]
	}
	return manifest.LockedCrate{}
}

// locate looks in vendor, in the registries, and among the checkouts of git dependencies.
func (r *registry) locate(lock *lockFile, c manifest.LockedCrate) string {
	if c.Name == "" {
		return ""
	}
	home, versioned := installed.Home("CARGO_HOME", ".cargo"), c.Name+"-"+c.Version
	candidates := []string{filepath.Join(lock.dir, "vendor", versioned), filepath.Join(lock.dir, "vendor", c.Name)}
	patterns := []string{"registry/src/*/" + versioned}
	const shortCommit = 7
	if _, commit, ok := strings.Cut(c.Source, "#"); ok && len(commit) >= shortCommit {
		checkout := "git/checkouts/*/" + commit[:shortCommit] + "*"
		patterns = []string{checkout + "/" + c.Name, checkout + "/*/" + c.Name, checkout}
	}
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(home, pattern))
		candidates = append(candidates, matches...)
	}
	for _, candidate := range candidates {
		if dir := installed.Dir(candidate); dir != "" {
			if _, found := r.packageOf(dir); found.Package == c.Name {
				return dir
			}
		}
	}
	return ""
}
