// Package text searches the bytes of a repository's files, with a trigram index
// to rule out the files that cannot match.
//
// The index is one file, published by rename:
//
//	tree      the walk.Tree that it was built from; positions in it are file ids
//	frame     a flat frame whose one section is the number of lists, as a u64
//	buckets   for each list, u32 where it ends in the postings and u32 its checksum
//	postings  the lists, one after another
//
// Grams are hashed to a number of lists that suits the repository's size. Three lists
// are special: the files that were not indexed, those with a letter that folds to
// ASCII, and the ignore files. A list is the gaps between ascending file ids in Elias
// gamma code, low bit first. Each has its own checksum, so a query reads and checks
// only the lists that it needs.
//
// The index is never updated. A file whose stamp differs from the tree's is simply
// read, and Update builds a new index once there are many of those.
package text

import (
	"cmp"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/text/regex"
	"greppy/index/walk"
	"greppy/index/watch"
)

const (
	// FileName is that of the index in a root's cache directory.
	FileName = "text"
	indexTag = "greppy text 4"
)

// The special lists come before those of the grams.
const (
	unindexedList = iota
	lookalikeList
	ignoreFileList
	firstGramList
)

// A bucket says where a list ends in the postings, which is where the next starts.
type bucket struct{ end, checksum uint32 }

const bucketSize = 8

// An Index is an open text index.
type Index struct {
	root     string
	data     []byte
	tree     *walk.Tree
	vouched  walk.Vouched // by the watcher, when the index was opened
	buckets  []bucket
	postings []byte
	path     string
}

// Open returns the text index of root as it was last built. The error is
// fs.ErrNotExist if there is none. It builds nothing.
func Open(root string) (*Index, error) {
	var latest *Index
	err := fs.ErrNotExist
	// A sandbox may have one of its own beside the user's.
	for _, dir := range home.Cache.InUseForRoot(root) {
		var x *Index
		if x, err = openFile(root, dir); err != nil {
			continue
		}
		if latest == nil || x.tree.Scanned() > latest.tree.Scanned() {
			latest, x = x, latest
		}
		if x != nil {
			x.Close()
		}
	}
	if latest == nil {
		return nil, err
	}
	return latest, nil
}

func openFile(root, dir string) (*Index, error) {
	file, err := watch.Open(root, dir, FileName)
	if err != nil {
		return nil, err
	}
	x := &Index{root: root, path: filepath.Join(dir, FileName), data: file.Data, tree: file.Tree, vouched: file.Vouched}
	if err := x.decode(file); err != nil {
		x.Close()
		return nil, err
	}
	return x, nil
}

func (x *Index) decode(file *watch.File) error {
	sections, rest, err := file.Frame(indexTag, 1)
	if err != nil {
		return err
	}
	size := flat.Records[uint64](sections[0])[0] * bucketSize
	if size > uint64(len(rest)) {
		return flat.ErrDamaged
	}
	x.buckets, x.postings = flat.Records[bucket](rest[:size]), rest[size:]
	if int(x.buckets[len(x.buckets)-1].end) != len(x.postings) {
		return flat.ErrDamaged
	}
	return nil
}

// Close releases the index. Nothing that came from it may be used afterwards.
func (x *Index) Close() { home.Unmap(x.data) }

// Size is the size of the index in bytes.
func (x *Index) Size() int64 { return int64(len(x.data)) }

func (x *Index) encoded(list int) []byte {
	var start uint32
	if list > 0 {
		start = x.buckets[list-1].end
	}
	end := min(x.buckets[list].end, uint32(len(x.postings)))
	return x.postings[min(start, end):end]
}

// list decodes one list. A damaged one says nothing, so it is all files, and the
// index is removed for the next Update to build again.
func (x *Index) list(i int) fileSet {
	data := x.encoded(i)
	if uint32(xxh3.Hash(data)) != x.buckets[i].checksum {
		_ = os.Remove(x.path) // if it stays, the damage is only found again
		return allFiles(x.tree)
	}
	set := noFiles(x.tree)
	var window uint64
	for id, have := -1, 0; ; {
		for ; have <= 56 && len(data) > 0; have, data = have+8, data[1:] {
			window |= uint64(data[0]) << have
		}
		if window == 0 {
			return set
		}
		width := bits.TrailingZeros64(window)
		id += 1<<width | int(window>>(width+1))&(1<<width-1)
		window, have = window>>(2*width+1), have-(2*width+1)
		set[id/64] |= 1 << (id % 64)
	}
}

// holders returns the files that may have all the grams. It takes the shortest lists first, and stops once
// their decoding has cost half as much as reading the files that are left would: those then mostly match.
func (x *Index) holders(needed []gram, decoded map[int]fileSet, cost func(id int) int64) fileSet {
	// Decoding a byte takes about as long as searching this many.
	const decodeCost = 40
	lists := make([]int, len(needed))
	for i, g := range needed {
		lists[i] = g.list(len(x.buckets) - firstGramList)
	}
	slices.SortFunc(lists, func(a, b int) int { return cmp.Or(len(x.encoded(a))-len(x.encoded(b)), a-b) })
	holders, spent := allFiles(x.tree), int64(0)
	for _, list := range slices.Compact(lists) {
		if decoded[list] == nil {
			spent += decodeCost * int64(len(x.encoded(list)))
			if costsLess(holders.between(0, x.tree.Len()), cost, 2*spent) {
				break
			}
			decoded[list] = x.list(list)
		}
		holders.keep(decoded[list])
	}
	return holders
}

// candidates returns the files that could match when the index was built. If isRead is set, little work
// is spent on ruling out the files that it rejects.
func (x *Index) candidates(needs regex.Needs, isRead func(path string) bool) fileSet {
	// Looking at a path costs about as much as searching this many bytes.
	const pathCost = 1000
	cost := func(id int) int64 {
		if isRead != nil && !isRead(x.tree.Path(id)) {
			return pathCost
		}
		return readCost(x.tree, id)
	}
	decoded := map[int]fileSet{}
	result := allFiles(x.tree)
	for _, choice := range plan(needs) {
		either := noFiles(x.tree)
		for _, needed := range choice {
			either.add(x.holders(needed, decoded, cost))
		}
		result.keep(either)
	}
	result.add(x.list(unindexedList))
	if needs.Lookalikes != nil {
		result.add(x.list(lookalikeList))
	}
	return result
}
