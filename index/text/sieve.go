package text

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"greppy/index/home"
	"greppy/index/text/regex"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// ErrCommon reports a pattern for which the index would rule out too little to
// repay checking that the files are unchanged.
var ErrCommon = errors.New("a pattern that many files may match")

// A Sieve tells a walk of one directory what it need not read.
type Sieve struct {
	tree *walk.Tree
	root string
	dir  string // relative to the root
	// keep is true for what may match or has changed, and false for the unchanged
	// directories above those, whose other entries are all known not to.
	keep map[string]bool
	// below has the paths in keep by their directory.
	below map[string][]string
}

// NewSieve finds the index that covers a directory, and checks it against the
// disk. Files that may meet needs are kept, and so are those for which also,
// unless it is nil, returns true.
func NewSieve(directory string, needs regex.Needs, also func(path string) bool) (*Sieve, error) {
	x, dir, err := covering(directory)
	if err != nil {
		return nil, err
	}
	s := &Sieve{tree: x.tree, root: x.root, dir: dir, keep: map[string]bool{}, below: map[string][]string{}}
	candidates := x.candidates(needs)
	from, to := x.tree.Under(dir)
	var kept []string
	var all, left int64
	for id := from; id < to; id++ {
		cost := readCost(x.tree, id)
		all += cost
		if path := x.tree.Path(id); candidates.has(id) || also != nil && also(path) {
			kept, left = append(kept, path), left+cost
		}
	}
	if left > max(all/limits.SelectiveShare, limits.SelectiveBytes) {
		return nil, ErrCommon
	}
	changed, err := x.tree.Drift(x.root, dir)
	if err != nil {
		return nil, err
	}
	for omitted := range x.tree.Omitted() {
		kept = append(kept, omitted.Path)
	}
	for _, path := range append(kept, changed...) {
		s.add(path)
		s.keep[path] = true
	}
	return s, nil
}

// add enters a path, and the directories above it.
func (s *Sieve) add(path string) {
	if _, seen := s.keep[path]; seen {
		return
	}
	if s.keep[path] = false; path != "" {
		dir := parent(path)
		s.below[dir] = append(s.below[dir], path)
		s.add(dir)
	}
}

func parent(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

// Covers reports whether there is an index at or above a directory. It reads none of it.
func Covers(directory string) bool {
	for root := range enclosing(directory) {
		if _, ok := home.Cache.Existing(root); ok {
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
		directory, err := filepath.EvalSymlinks(directory)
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

// RulesOut reports whether nothing at or below a path, relative to the sieve's
// directory, can match. Such a path holds only readable regular files.
func (s *Sieve) RulesOut(path string) bool {
	path = s.inTree(path)
	if _, kept := s.keep[path]; kept {
		return false
	}
	if changed, above := s.keep[parent(path)]; above && !changed {
		return true
	}
	_, known := s.tree.Lookup(path)
	return known || s.tree.HasDir(path)
}

// Entries returns those of a directory that are not ruled out, in no particular
// order, without listing it. It reports false for one that must be listed.
func (s *Sieve) Entries(dir string) (entries []fs.DirEntry, ok bool) {
	dir = s.inTree(dir)
	if changed, kept := s.keep[dir]; changed || !kept {
		return nil, false
	}
	for _, path := range s.below[dir] {
		info, err := os.Lstat(s.root + "/" + path)
		if err != nil {
			return nil, false
		}
		entries = append(entries, fs.FileInfoToDirEntry(info))
	}
	return entries, true
}

func (s *Sieve) inTree(path string) string {
	if s.dir == "" || path == "" {
		return s.dir + path
	}
	return s.dir + "/" + path
}
