package text

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"math"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"greppy/index/bom"
	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/text/lines"
	"greppy/index/text/ordered"
	"greppy/index/text/regex"
	"greppy/index/walk"
	"greppy/schema/limits"
)

const (
	// With a list for this much source, the table is a small part of the index.
	bytesPerList = 512
	minLists     = 64
	// With this many, even a large binary file is missing from most lists.
	maxLists = 1 << 18
	// filesPerTask is how many files a worker reads before it hands over the result.
	filesPerTask = 16
)

// Job is the build of the text index in a root's cache directory.
func Job(dir string) home.Job { return home.Job{Dir: dir, Name: "text"} }

// Stale reports whether root has no sound text index, or one that too much of
// the current tree has moved away from.
func Stale(root string, tree *walk.Tree) bool {
	x, err := Open(root)
	if err != nil {
		return true
	}
	defer x.Close()
	var changed int64
	for _, id := range tree.ChangedSince(x.tree) {
		changed += readCost(tree, id)
	}
	return allCostLess(tree, 0, tree.Len(), changed*limits.StaleTextShare)
}

// allCostLess reports whether searching a range of files is less work than bound.
func allCostLess(tree *walk.Tree, from, to int, bound int64) bool {
	return costsLess(allFiles(tree).between(from, to), func(id int) int64 { return readCost(tree, id) }, bound)
}

// costsLess reports whether some files are less work than bound. It looks at no more than that much.
func costsLess(files iter.Seq[int], cost func(id int) int64, bound int64) bool {
	for id := range files {
		if bound -= cost(id); bound <= 0 {
			break
		}
	}
	return bound > 0
}

// readCost is the work of searching a file, in bytes.
func readCost(tree *walk.Tree, id int) int64 {
	// Opening a file costs about as much as searching this much of it.
	const openCost = 16 << 10
	return openCost + min(tree.Stamp(id).Size, limits.TrigramFileBytes)
}

// Update builds the text index of root from its current tree if it is Stale.
// If another process is building it, Update waits for that one.
func Update(root string, tree *walk.Tree) error {
	dir, err := home.Cache.ForRoot(root)
	if err != nil {
		return err
	}
	run, err := Job(dir).Begin()
	if err != nil {
		return err
	}
	defer run.End()
	if !Stale(root, tree) {
		return nil
	}
	return publish(filepath.Join(dir, FileName), tree, invert(root, tree, run))
}

// A posting is a list being written.
type posting struct {
	code    []byte
	pending uint64
	have    uint32 // bits in pending
	next    uint32 // one more than the last id
}

// add appends the gap since the last id in Elias gamma code: a zero for each bit below the gap's highest, a one, and then
// those lower bits. From the low bit up, a gap of 1 is 1, and a gap of 6 is 001 01.
func (p *posting) add(id uint32) {
	gap := id + 1 - p.next
	width := uint32(bits.Len32(gap)) - 1
	p.next = id + 1
	if p.have+2*width+1 > 64 {
		p.drain(8)
	}
	p.pending |= (uint64(gap&^(1<<width))<<1 | 1) << (p.have + width)
	p.have += 2*width + 1
}

// drain moves bytes out of pending while it has at least that many bits.
func (p *posting) drain(least uint32) {
	for ; p.have >= least; p.have -= min(8, p.have) {
		p.code, p.pending = append(p.code, byte(p.pending)), p.pending>>8
	}
}

// invert reads every file of the tree, and returns the lists.
func invert(root string, tree *walk.Tree, run *home.Run) []posting {
	var size int64
	for id := range tree.Len() {
		size += min(tree.Stamp(id).Size, limits.TrigramFileBytes)
	}
	count := int(min(max(size/bytesPerList, minLists), maxLists))
	postings := make([]posting, firstGramList+count)
	ids := make([]int, tree.Len())
	for id := range ids {
		ids[id] = id
	}
	worker := func() func([]int, func([]uint32) bool) {
		e := extractor{count: count, seen: make([]uint64, len(postings)/64+1)}
		return func(task []int, send func([]uint32) bool) {
			for _, id := range task {
				send(e.lists(filepath.Join(root, tree.Path(id)), tree.Stamp(id).Size))
			}
		}
	}
	var id uint32
	for lists := range ordered.Map(slices.Chunk(ids, filesPerTask), 0, filesPerTask, worker) {
		for _, list := range lists {
			postings[list].add(id)
		}
		id++
		run.Report(int64(id), int64(len(ids)))
	}
	return postings
}

type extractor struct {
	text  []byte
	count int      // of lists of grams
	seen  []uint64 // a bit for each list that the file belongs in
}

// lists returns the lists that a file belongs in, in ascending order.
func (e *extractor) lists(path string, size int64) []uint32 {
	// ripgrep searches UTF-16 as UTF-8, and grep as it is.
	if size > limits.TrigramFileBytes || !e.read(path, int(size)) || bom.IsUTF16(e.text) {
		return []uint32{unindexedList}
	}
	if strings.HasSuffix(path, "ignore") {
		e.seen[0] |= 1 << ignoreFileList
	}
	for _, r := range regex.Lookalikes {
		if bytes.ContainsRune(e.text, r) {
			e.seen[0] |= 1 << lookalikeList
		}
	}
	seen, count := e.seen, e.count
	for g := range grams(e.text) {
		list := uint(g.list(count))
		seen[list/64] |= 1 << (list % 64)
	}
	lists := make([]uint32, 0, min(len(e.text)/4, count))
	for i, word := range seen {
		for ; word != 0; word &= word - 1 {
			lists = append(lists, uint32(i*64+bits.TrailingZeros64(word)))
		}
	}
	clear(seen)
	return lists
}

// read reports whether the file could be read, and has the size of its stamp.
func (e *extractor) read(path string, size int) bool {
	f, err := lines.Open(path, unix.O_NONBLOCK|unix.O_NOFOLLOW)
	if err != nil {
		return false
	}
	defer f.Close()
	e.text = slices.Grow(e.text[:0], size+1)[:size+1]
	n, err := io.ReadFull(f, e.text)
	e.text = e.text[:n]
	return n == size && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF))
}

func publish(path string, tree *walk.Tree, postings []posting) error {
	buckets := make([]bucket, len(postings))
	var code []byte
	for i := range postings {
		p := &postings[i]
		p.drain(1)
		code = append(code, p.code...)
		if len(code) > math.MaxUint32 {
			return errors.New("the repository is too large for a text index")
		}
		buckets[i] = bucket{uint32(len(code)), uint32(xxh3.Hash(p.code))}
		p.code = nil
	}
	frame := flat.Frame(indexTag, flat.Bytes([]uint64{uint64(len(buckets))}))
	return home.WriteFile(path, slices.Concat(tree.Bytes(), frame, flat.Bytes(buckets), code))
}
