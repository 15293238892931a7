package walk

import (
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/zeebo/xxh3"

	"greppy/index/flat"
)

// encoder lays out nodes as a Tree's sections.
type encoder struct {
	Tree
	paths, listed []byte
}

func encode(top *node, scanned int64) (*Tree, error) {
	e := &encoder{Tree: Tree{head: head{scanned: scanned}}}
	e.add(top)
	e.text, e.lists = flat.String(e.paths), flat.String(e.listed)
	slices.SortFunc(e.workTrees, func(a, b workTreeRecord) int { return strings.Compare(e.path(a.dir), e.path(b.dir)) })
	slices.SortFunc(e.dirs, func(a, b directory) int { return strings.Compare(e.path(a.path), e.path(b.path)) })
	e.byName = make([]uint64, len(e.files))
	for i, f := range e.files {
		e.byName[i] = nameKey(e.name(f.path)) | uint64(i)
	}
	slices.Sort(e.byName)
	return e.encoded()
}

func (e *encoder) span(dir, name string) span {
	at := len(e.paths)
	if dir != "" {
		e.paths = append(append(e.paths, dir...), '/')
	}
	s := span{at: uint32(at), name: uint16(len(e.paths) - at)}
	e.paths = append(append(e.paths, name...), 0)
	s.size = uint16(len(e.paths) - at - 1)
	return s
}

func (e *encoder) list(paths []string) extent {
	from := len(e.listed)
	for _, path := range paths {
		e.listed = append(append(e.listed, path...), 0)
	}
	return extent{uint32(from), uint32(len(e.listed))}
}

func (e *encoder) addWorkTree(w *workTree, dir span) {
	from := len(e.watches)
	for _, path := range slices.Sorted(maps.Keys(w.watches)) {
		e.watches = append(e.watches, stamped{e.span("", path), w.watches[path]})
	}
	e.workTrees = append(e.workTrees, workTreeRecord{
		dir: dir, rulesHash: w.rulesHash, watches: extent{uint32(from), uint32(len(e.watches))},
		forced: e.list(w.forced()), submodules: e.list(w.tracked.submodules), sparse: e.list(w.tracked.sparse),
	})
}

// add appends a directory and all below it. Its files are not adjacent in path
// order, so room for their positions is set aside first.
func (e *encoder) add(n *node) {
	d := directory{stamped: stamped{e.span("", n.path), n.stamp}, rules: n.rules, notEntered: n.notEntered}
	d.path.name = uint16(strings.LastIndexByte(n.path, '/') + 1)
	if n.tree != nil {
		e.addWorkTree(n.tree, d.path)
	}
	d.members.from, d.omitted.from = uint32(len(e.members)), uint32(len(e.omitted))
	for _, entry := range n.entries {
		if entry.omitted != 0 {
			name := strings.TrimSuffix(entry.key, "/")
			e.omitted = append(e.omitted, omission{e.span(n.path, name), entry.omitted, uint64(len(entry.key) - len(name))})
		} else if entry.dir == nil {
			e.members = append(e.members, 0)
		}
	}
	d.members.to, d.omitted.to = uint32(len(e.members)), uint32(len(e.omitted))
	e.dirs = append(e.dirs, d)
	member := d.members.from
	for _, entry := range n.entries {
		if entry.dir != nil {
			e.add(entry.dir)
		} else if entry.omitted == 0 {
			e.members[member] = uint32(len(e.files))
			e.files = append(e.files, stamped{e.span(n.path, entry.key), entry.stamp})
			member++
		}
	}
}

// encoded returns the tree that t's sections make, with its digest, sums and encoding.
func (t *Tree) encoded() (*Tree, error) {
	t.head.digest, t.sums, t.apart = 0, make([]uint64, len(t.dirs)), nil
	for i := range t.dirs {
		d := &t.dirs[i]
		files, isRacy := t.hashFiles(d)
		if files != 0 {
			t.head.digest = xxh3.HashSeed(flat.Bytes([]uint64{files}), t.head.digest)
		}
		if !isRacy && !d.stamp.Racy(t.head.scanned) && !d.rules.Racy(t.head.scanned) {
			t.sums[i] = 1 | xxh3.HashSeed(flat.Bytes([]Stamp{d.stamp, d.rules}), files+xxh3.HashString(t.path(d.path)))
		}
		if d.notEntered != 0 {
			t.apart = append(t.apart, uint32(i))
		}
	}
	return Decode(flat.Frame(Format, flat.Bytes([]head{t.head}), []byte(t.text), flat.Bytes(t.files), flat.Bytes(t.dirs),
		flat.Bytes(t.members), flat.Bytes(t.omitted), flat.Bytes(t.watches), []byte(t.lists), flat.Bytes(t.workTrees),
		flat.Bytes(t.sums), flat.Bytes(t.apart), flat.Bytes(t.byName)), flat.OpenIntact)
}

// hashFiles covers the paths and stamps of a directory's files, and the time of the scan if any is racy.
func (t *Tree) hashFiles(d *directory) (hash uint64, anyRacy bool) {
	for _, i := range t.membersOf(d) {
		f := &t.files[i]
		hash += xxh3.HashString(t.path(f.path))
		if t.Racy(int(i)) {
			hash, anyRacy = hash+uint64(t.head.scanned), true
		}
		hash = xxh3.HashSeed(flat.Bytes(unsafe.Slice(&f.stamp, 1)), hash)
	}
	return hash, anyRacy
}
