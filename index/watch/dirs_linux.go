package watch

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"greppy/index/walk"
)

// A node is what is known of the directory at one path.
type node struct {
	path     string
	parent   *node
	children map[string]*node
	// placed says that own watches the directory which is at this path now. Its parent is then placed too.
	placed bool
	own    watchID
	files  []watchID
	// sums are those of the walk.Dirs that were found to match the disk, with no event since.
	sums []uint64
	used bool // only during a sweep
}

// unplace is for a path that may now lead elsewhere. Nothing is reported on the directories below one that moves.
func (n *node) unplace() {
	if n != nil && n.placed {
		n.placed, n.sums = false, nil
		for _, child := range n.children {
			child.unplace()
		}
	}
}

// knowledge is all that one inotify instance has taught. It is dropped whole when events were lost.
type knowledge struct {
	*inotify
	allowance int
	nodes     map[string]*node
	// owners has, for each watch, a node once for each time that it holds the watch.
	owners map[watchID][]*node
	// changes counts what may alter an answer.
	changes uint64
	lost    bool
}

func newKnowledge() (*knowledge, error) {
	in, err := newInotify()
	if err != nil {
		return nil, err
	}
	return &knowledge{inotify: in, allowance: watchAllowance(), nodes: map[string]*node{}, owners: map[watchID][]*node{}, changes: 1}, nil
}

func split(path string) (dir, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// node returns the one for a path, making it and those above it if need be.
func (k *knowledge) node(path string) *node {
	if n := k.nodes[path]; n != nil {
		return n
	}
	n := &node{path: strings.Clone(path)}
	k.nodes[n.path] = n
	if path != "" {
		dir, name := split(n.path)
		if n.parent = k.node(dir); n.parent.children == nil {
			n.parent.children = map[string]*node{}
		}
		n.parent.children[name] = n
	}
	return n
}

func (k *knowledge) handle(id watchID, mask uint32, name []byte) {
	k.changes++
	k.lost = k.lost || mask&unix.IN_Q_OVERFLOW != 0
	for _, n := range k.owners[id] {
		n.sums = nil
		if len(name) > 0 {
			n.children[string(name)].unplace()
		} else if id == n.own {
			n.unplace()
		}
	}
	if mask&unix.IN_IGNORED != 0 {
		delete(k.owners, id)
	}
}

// doubt has a file's directory looked at again.
func (k *knowledge) doubt(file string) {
	dir, _ := split(file)
	if n := k.nodes[dir]; n != nil {
		n.sums = nil
		k.changes++
	}
}

// hold watches a path below the open root on behalf of a node.
func (k *knowledge) hold(n *node, root int, path string) (watchID, error) {
	if len(k.owners) >= k.allowance {
		return 0, errNoWatches
	}
	path = pathOf(root) + "/./" + path
	if err := checkFileSystem(path); err != nil { // even a single file can be mounted
		return 0, err
	}
	id, err := k.add(path)
	if err != nil {
		return 0, err
	}
	k.owners[id] = append(k.owners[id], n)
	return id, nil
}

func (k *knowledge) release(n *node, ids ...watchID) {
	for _, id := range ids {
		owners := k.owners[id]
		switch i := slices.Index(owners, n); {
		case i < 0: // the kernel has dropped it
		case len(owners) > 1:
			k.owners[id] = slices.Delete(owners, i, i+1)
		default:
			delete(k.owners, id)
			k.remove(id)
		}
	}
}

// place watches a directory, after those above it: they report it if the path changes its meaning meanwhile.
func (k *knowledge) place(n *node, root int) error {
	if n.placed {
		return nil
	}
	if n.parent != nil {
		if err := k.place(n.parent, root); err != nil {
			return err
		}
	}
	id, err := k.hold(n, root, n.path)
	if err == nil {
		k.release(n, n.own)
		n.own, n.placed = id, true
	}
	return err
}

var errDiffers = errors.New("not as the tree has it")

// verify watches a directory and its files, and only then compares them with the disk, so that no change falls in between.
func (k *knowledge) verify(n *node, dir walk.Dir, root int) error {
	if err := k.place(n, root); err != nil {
		return err
	}
	var held []watchID
	for path := range dir.Files() {
		id, err := k.hold(n, root, path)
		if err != nil {
			k.release(n, held...)
			return err
		}
		held = append(held, id)
	}
	if !dir.Matches(root) {
		k.release(n, held...)
		return errDiffers
	}
	// Two trees that match the same disk can still list different files, under different ignore rules.
	if len(n.sums) == 0 {
		k.release(n, n.files...)
		n.files = nil
	}
	n.files, n.sums = append(n.files, held...), append(n.sums, dir.Sum())
	k.changes++
	return nil
}

// sweep forgets the directories that none of these trees has.
func (k *knowledge) sweep(trees []*storedTree) {
	for _, tree := range trees {
		for _, n := range tree.nodes {
			n.used = true
		}
	}
	for path, n := range k.nodes {
		if !n.used && n.parent != nil {
			k.release(n, append(n.files, n.own)...)
			_, name := split(path)
			delete(n.parent.children, name)
			delete(k.nodes, path)
		}
		n.used = false
	}
}
