package text

import (
	"slices"
	"sync"

	"greppy/index/text/regex"
	"greppy/index/walk"
)

// A Narrower picks the files of a current tree that are worth reading, at a cost in proportion
// to those and not to the tree. It opens the text index when it is first asked, and is safe for concurrent use.
type Narrower struct {
	// MostlyReads, if set, says which kinds of file the caller goes on to read. The others are ruled out less well.
	MostlyReads func(path string) bool

	root string
	tree *walk.Tree

	once    sync.Once
	index   *Index // nil if there is none
	changed []int  // the files that it does not know
}

// NewNarrower makes one for the current tree of a root.
func NewNarrower(root string, tree *walk.Tree) *Narrower { return &Narrower{root: root, tree: tree} }

// Close releases the index; a short-lived process need not bother.
func (n *Narrower) Close() {
	if n.index != nil {
		n.index.Close()
	}
}

// All lists every file.
func (n *Narrower) All() []int {
	files := make([]int, n.tree.Len())
	for id := range files {
		files[id] = id
	}
	return files
}

// Holding is Candidates for the files that may hold a string.
func (n *Narrower) Holding(text string) (files []int, narrowed bool) {
	return n.Candidates(regex.Needs{Choices: []regex.Choice{{{Text: text}}}})
}

// Candidates lists, in ascending order, the files that may meet needs. It reports false,
// and lists nothing, if there is no index or it can rule out no file.
func (n *Narrower) Candidates(needs regex.Needs) (files []int, narrowed bool) {
	if !Selects(needs) {
		return nil, false
	}
	n.once.Do(func() {
		if x, err := Open(n.root); err == nil {
			n.index, n.changed = x, n.tree.ChangedSince(x.tree)
		}
	})
	if n.index == nil {
		return nil, false
	}
	files = slices.Clone(n.changed)
	old, shift := n.index.tree, 0
	for was := range n.index.candidates(needs, n.MostlyReads).between(0, old.Len()) {
		if id, ok := n.tree.LookupAt(was+shift, old.Path(was)); ok {
			files, shift = append(files, id), id-was
		}
	}
	slices.Sort(files)
	return slices.Compact(files), true
}
