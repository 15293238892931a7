package walk

import "iter"

// Vouched has a bit for each directory of one Tree that a watcher knows to be as the tree has it,
// with its files and its rules. An empty one vouches for nothing.
type Vouched []byte

// Has reports whether directory i is vouched for.
func (v Vouched) Has(i int) bool { return i/8 < len(v) && v[i/8]&(1<<(i%8)) != 0 }

// Add vouches for directory i, for which there must be room.
func (v Vouched) Add(i int) { v[i/8] |= 1 << (i % 8) }

// A Dir is a directory of a tree, entered or not, as a watcher needs it.
type Dir struct {
	tree *Tree
	at   int
}

// DirCount is the number of directories. They are sorted by path, so each comes after the one that it is in.
func (t *Tree) DirCount() int { return len(t.dirs) }

// Dir returns directory i.
func (t *Tree) Dir(i int) Dir { return Dir{t, i} }

// Path is relative to the root, whose own is "".
func (d Dir) Path() string { return d.tree.path(d.tree.dirs[d.at].path) }

// Sum is a hash of all that Matches compares with the disk, so that what was learnt of a directory in one
// tree holds for it in any other. It is 0 for one that can never match, since it has a racy stamp.
func (d Dir) Sum() uint64 { return d.tree.sums[d.at] }

// Files yields the paths of the files whose stamps Matches compares.
func (d Dir) Files() iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := &d.tree.dirs[d.at]
		if dir.rules != (Stamp{}) && !yield(join(d.Path(), ruleFile)) {
			return
		}
		for _, i := range d.tree.membersOf(dir) {
			if !yield(d.tree.Path(int(i))) {
				return
			}
		}
	}
}

// Matches reports whether the directory, below an open root, has the entries, rules and files that the tree has for it.
func (d Dir) Matches(root int) bool {
	found := changes{files: map[uint32]Stamp{}}
	return d.tree.checkDir(root, &d.tree.dirs[d.at], &found) && found.none()
}
