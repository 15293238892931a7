package watch

import (
	"slices"

	"golang.org/x/sys/unix"

	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/walk"
)

// A storedTree is a File that a query has asked about. The mapping keeps its inode from being used again.
type storedTree struct {
	*walk.Tree
	name  string
	stamp walk.Stamp
	data  []byte

	nodes []*node // by directory
	// givenUp marks the directories that differ from the disk, or cannot be watched.
	givenUp []bool
	// vouched and todo are as of that count of knowledge.changes.
	asOf    uint64
	vouched walk.Vouched
	some    bool // whether vouched has any directory
	todo    []int
}

// loadTree returns nil unless the file at path has that stamp, and its frames are intact.
func loadTree(path string, stamp walk.Stamp, k *knowledge) *storedTree {
	var stat unix.Stat_t
	data, err := home.MapAndStat(path, &stat)
	if err != nil {
		return nil
	}
	tree, err := walk.Decode(data, flat.Open)
	if err != nil || walk.StampOf(&stat) != stamp || !flat.Intact(data[len(tree.Bytes()):]) {
		home.Unmap(data)
		return nil
	}
	t := &storedTree{Tree: tree, stamp: stamp, data: data, nodes: make([]*node, tree.DirCount()), givenUp: make([]bool, tree.DirCount())}
	for i := range t.nodes {
		t.nodes[i] = k.node(tree.Dir(i).Path())
	}
	return t
}

func (t *storedTree) matches(i int) bool { return slices.Contains(t.nodes[i].sums, t.Dir(i).Sum()) }

// review works out what can be vouched for, and what is worth a look before the next question.
func (t *storedTree) review(k *knowledge) {
	if t.asOf == k.changes {
		return
	}
	t.asOf, t.vouched, t.some, t.todo = k.changes, make(walk.Vouched, len(t.nodes)/8+1), false, nil
	for i := range t.nodes {
		if t.matches(i) {
			t.vouched.Add(i)
			t.some = true
		} else if !t.givenUp[i] && t.Dir(i).Sum() != 0 {
			t.todo = append(t.todo, i)
		}
	}
}

// verifyNext looks at one directory of todo.
func (t *storedTree) verifyNext(k *knowledge, root int) (err error) {
	i := t.todo[0]
	if t.todo = t.todo[1:]; !t.matches(i) {
		err = k.verify(t.nodes[i], t.Dir(i), root)
		t.givenUp[i] = err != nil
	}
	return err
}
