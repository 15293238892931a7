package text

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"greppy/index/filename"
	"greppy/index/home"
	"greppy/index/text/regex"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// ErrCommon reports a pattern for which the index would rule out too little to
// repay checking that the files are unchanged.
var ErrCommon = errors.New("a pattern that many files may match")

// A CandidateFilter tells a walk of one directory what it need not read.
type CandidateFilter struct {
	tree *walk.Tree
	root string
	dir  string // relative to the root
	// keep is true for what may match or has changed, and false for the unchanged
	// directories above those, whose other entries are all known not to.
	keep map[string]bool
	// below has the paths in keep by their directory.
	below map[string][]string
}

// NewCandidateFilter finds the index that covers a directory, and checks it against the
// disk. Files that may meet needs are kept and, if asked for, those whose names end in "ignore".
func NewCandidateFilter(directory string, needs regex.Needs, withIgnoreFiles bool) (*CandidateFilter, error) {
	x, dir, err := covering(directory)
	if err != nil {
		return nil, err
	}
	f := &CandidateFilter{tree: x.tree, root: x.root, dir: dir, keep: map[string]bool{}, below: map[string][]string{}}
	candidates := x.candidates(needs, nil)
	if withIgnoreFiles {
		candidates.add(x.list(ignoreFileList))
	}
	from, to := x.tree.Under(dir)
	var kept []string
	var left int64
	for id := range candidates.between(from, to) {
		kept, left = append(kept, x.tree.Path(id)), left+readCost(x.tree, id)
	}
	if left > limits.SelectiveBytes && allCostLess(x.tree, from, to, left*limits.SelectiveShare) {
		return nil, ErrCommon
	}
	changed, err := x.tree.Changed(x.root, dir, x.vouched)
	if err != nil {
		return nil, err
	}
	for omitted := range x.tree.Omitted() {
		kept = append(kept, omitted.Path)
	}
	for _, path := range append(kept, changed...) {
		f.add(path)
		f.keep[path] = true
	}
	return f, nil
}

// add enters a path, and the directories above it.
func (f *CandidateFilter) add(path string) {
	if _, seen := f.keep[path]; seen {
		return
	}
	f.keep[path] = false
	if path != "" {
		dir := parent(path)
		f.below[dir] = append(f.below[dir], path)
		f.add(dir)
	}
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// Covers reports whether there is an index at or above a directory. It reads none of it.
func Covers(directory string) bool {
	for root := range enclosing(directory) {
		if len(home.Cache.AllForRoot(root)) > 0 {
			return true
		}
	}
	return false
}

// enclosing yields each directory at or above one, with the path from there.
func enclosing(directory string) iter.Seq2[string, string] {
	return func(yield func(root, dir string) bool) {
		if !filepath.IsAbs(directory) {
			// Not filepath.Abs, which would resolve ".." before the links that lead to it.
			here, err := os.Getwd()
			if err != nil {
				return
			}
			directory = here + "/" + directory
		}
		directory, err := filename.Real(directory)
		for root := directory; err == nil && root != "/"; root = filepath.Dir(root) {
			if !yield(root, strings.TrimPrefix(directory[len(root):], "/")) {
				return
			}
		}
	}
}

// covering opens the nearest index at or above a directory, and returns the
// directory's path in it.
func covering(directory string) (*Index, string, error) {
	for root, dir := range enclosing(directory) {
		if x, err := Open(root); err == nil {
			if x.tree.HasDir(dir) {
				return x, dir, nil
			}
			x.Close()
		}
	}
	return nil, "", errors.New("a directory that no index covers")
}

// RulesOut reports whether nothing at or below a path, relative to the filter's
// directory, can match. Such a path holds only readable regular files.
func (f *CandidateFilter) RulesOut(path string) bool {
	path = f.inTree(path)
	if _, kept := f.keep[path]; kept {
		return false
	}
	if changed, above := f.keep[parent(path)]; above && !changed {
		return true
	}
	_, known := f.tree.Lookup(path)
	return known || f.tree.HasDir(path)
}

// Entries returns those of a directory that are not ruled out, in no particular
// order, without listing it. It reports false for one that must be listed.
func (f *CandidateFilter) Entries(dir string) (entries []fs.DirEntry, ok bool) {
	dir = f.inTree(dir)
	if changed, kept := f.keep[dir]; changed || !kept {
		return nil, false
	}
	for _, path := range f.below[dir] {
		if _, isFile := f.tree.Lookup(path); isFile || f.tree.HasDir(path) {
			entries = append(entries, knownEntry{f.root, path, !isFile})
			continue
		}
		info, err := os.Lstat(f.root + "/" + path)
		if err != nil {
			return nil, false
		}
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	return entries, true
}

// A knownEntry is a regular file or a directory that the tree has, in a directory that has not changed.
type knownEntry struct {
	root, path string
	isDir      bool
}

func (e knownEntry) Name() string               { return filepath.Base(e.path) }
func (e knownEntry) IsDir() bool                { return e.isDir }
func (e knownEntry) Info() (fs.FileInfo, error) { return os.Lstat(e.root + "/" + e.path) }

func (e knownEntry) Type() fs.FileMode {
	if e.isDir {
		return fs.ModeDir
	}
	return 0
}

func (f *CandidateFilter) inTree(path string) string {
	if f.dir == "" || path == "" {
		return f.dir + path
	}
	return f.dir + "/" + path
}
