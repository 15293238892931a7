package text

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"greppy/index/text/regex"
	"greppy/index/walk"
)

// ErrCommon reports a pattern for which the index would rule out too little to
// repay checking that the files are unchanged.
var ErrCommon = errors.New("the pattern is too common for the index")

// A Sieve tells a walk of one directory what it need not read.
type Sieve struct {
	tree *walk.Tree
	dir  string          // relative to the root
	keep map[string]bool // what may match, and the directories above it
}

// NewSieve finds the index that covers a directory, and checks it against the
// disk. Files that may meet needs are kept, and so are those for which also,
// unless it is nil, returns true. The error is fs.ErrNotExist without an index.
func NewSieve(directory string, needs regex.Needs, also func(path string) bool) (*Sieve, error) {
	x, dir, err := covering(directory)
	if err != nil {
		return nil, err
	}
	s := &Sieve{tree: x.tree, dir: dir, keep: map[string]bool{}}
	candidates := x.candidates(needs)
	from, to := x.tree.Under(dir)
	var kept []string
	for id := from; id < to; id++ {
		if path := x.tree.Path(id); candidates.has(id) || also != nil && also(path) {
			kept = append(kept, path)
		}
	}
	if len(kept)*2 > to-from {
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
		for ; !s.keep[path]; path = path[:max(strings.LastIndexByte(path, '/'), 0)] {
			s.keep[path] = true
		}
	}
	return s, nil
}

// covering opens the nearest index at or above a directory, and returns the
// directory's path in it.
func covering(directory string) (x *Index, dir string, err error) {
	if !filepath.IsAbs(directory) {
		// Not filepath.Abs, which would resolve ".." before the links that lead to it.
		here, err := filepath.Abs(".")
		if err != nil {
			return nil, "", err
		}
		directory = here + "/" + directory
	}
	if directory, err = filepath.EvalSymlinks(directory); err != nil {
		return nil, "", err
	}
	for root := directory; root != "/"; root = filepath.Dir(root) {
		if x, err := Open(root); err == nil {
			if dir = strings.TrimPrefix(directory[len(root):], "/"); x.tree.HasDir(dir) {
				return x, dir, nil
			}
			x.Close()
		}
	}
	return nil, "", fs.ErrNotExist
}

// RulesOut reports whether nothing at or below a path, relative to the sieve's
// directory, can match. Such a path holds only readable regular files.
func (s *Sieve) RulesOut(path string) bool {
	if s.dir != "" {
		path = s.dir + "/" + path
	}
	if s.keep[path] {
		return false
	}
	_, known := s.tree.Lookup(path)
	return known || s.tree.HasDir(path)
}
