// Package survey describes a repository at a glance: its languages, its modules,
// where it starts, where its tests are, and how it is built. It works from paths
// and manifests, so it costs little however large the tree is.
package survey

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/store"
)

// Count is a number of files under a name.
type Count struct {
	Name  string
	Files int
}

func largestFirst(files map[string]int) []Count {
	var counts []Count
	for name, n := range files {
		counts = append(counts, Count{name, n})
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(cmp.Compare(b.Files, a.Files), strings.Compare(a.Name, b.Name)) })
	return counts
}

// Languages counts the source files of each language of the graph.
func Languages(src *store.Snapshot, sources []facts.FileID) []Count {
	files := map[string]int{}
	for _, id := range sources {
		files[src.Language(id)]++
	}
	return largestFirst(files)
}

// TestRoots counts the test files under each test directory. Tests that stand
// beside the code are counted under a pattern such as "*_test.go".
func TestRoots(src facts.Source, sources []facts.FileID) []Count {
	files := map[string]int{}
	for _, id := range sources {
		if file := src.Path(id); lang.IsTest(file) && !graph.IsForeign(file) {
			files[testRoot(file)]++
		}
	}
	return largestFirst(files)
}

func testRoot(file string) string {
	extension := path.Ext(file)
	for at, c := range []byte(file) {
		if c == '/' && lang.IsTest(file[:at]+"/x"+extension) {
			return file[:at+1]
		}
	}
	stem := strings.TrimSuffix(path.Base(file), extension)
	if at := strings.LastIndexAny(stem, "._"); at > 0 && lang.IsTest("x"+stem[at:]+extension) {
		return "*" + stem[at:] + extension
	}
	if strings.HasPrefix(stem, "test_") {
		return "test_*" + extension
	}
	if at := strings.LastIndex(stem, "Test"); at > 0 {
		return "*" + stem[at:] + extension
	}
	return stem + extension
}

// isProduct is false for tests, examples and vendored code.
func isProduct(file string) bool { return !lang.IsTest(file) && !graph.IsForeign(file) }

func depth(file string) int { return strings.Count(file, "/") }

// Module is a directory of the project's own source, less the modules below it.
type Module struct {
	// Dir ends in a slash, and is empty for the root.
	Dir   string
	Files []facts.FileID
	// Minor marks a module that holds next to none of the source.
	Minor bool
	bytes int64
}

// Modules divides the source into directories, the largest first. A directory
// that holds much of the project is divided again, so that a tree whose code all
// lies under src/main/java says as much as a flat one.
func Modules(src *store.Snapshot, sources []facts.FileID) []Module {
	var all Module
	for _, id := range sources {
		if isProduct(src.Path(id)) {
			all.Files, all.bytes = append(all.Files, id), all.bytes+src.Size(id)
		}
	}
	var modules []Module
	for pending := []Module{all}; len(pending) > 0 && len(all.Files) > 0; pending = pending[1:] {
		m := pending[0]
		m.Dir = commonDir(src.Path(m.Files[0]), src.Path(m.Files[len(m.Files)-1]))
		if parts := m.divide(src); len(parts) > 1 && m.bytes*3 >= all.bytes {
			pending = append(pending, parts...)
		} else {
			m.Minor = m.bytes*200 < all.bytes
			modules = append(modules, m)
		}
	}
	slices.SortFunc(modules, func(a, b Module) int { return cmp.Or(cmp.Compare(b.bytes, a.bytes), strings.Compare(a.Dir, b.Dir)) })
	return modules
}

// divide parts a module into its own files and each of its subdirectories.
func (m Module) divide(src *store.Snapshot) []Module {
	parts := map[string]Module{}
	for _, id := range m.Files {
		below := strings.TrimPrefix(src.Path(id), m.Dir)
		name := below[:strings.IndexByte(below, '/')+1]
		parts[name] = Module{Files: append(parts[name].Files, id), bytes: parts[name].bytes + src.Size(id)}
	}
	return slices.Collect(maps.Values(parts))
}

func commonDir(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:strings.LastIndexByte(a[:n], '/')+1]
}
