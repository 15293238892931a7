package store

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/home"
)

// A segment is an immutable file with the facts of some source files, its docs.
//
//	blocks     bytes, back to back
//	directory  a flat frame of four sections:
//	             blocks     offset, stored size, unpacked size (0 if not packed), XXH3
//	             docs       the block and range of a doc's declarations, and of its bodies
//	             defined    a name table: the blocks of each of its pages
//	             mentioned  the same
//
// The manifest says where the directory starts. Blocks of facts are zstd frames
// that neighbouring docs share; declarations and bodies never share one. A page
// of a name table is two blocks that are searched in place:
//
//	names      NUL, then up to pageNames sorted names, each followed by NUL
//	postings   for each name: size in bytes, then its docs as ascending deltas (varints)
//
// A block is checked when it is used, so a query pays for what it reads.
type segment struct {
	data []byte
	// start is the offset of the directory.
	start uint64

	once     sync.Once
	sound    bool
	blocks   []block
	docs     []doc
	tables   [2][]page
	unpacked []atomic.Pointer[[]byte]
}

const segmentTag = "greppy segment"

type block struct {
	at, sum      uint64
	size, length uint32
}

type extent struct{ block, from, to uint32 }

type doc struct{ decls, bodies extent }

type page struct{ names, postings uint32 }

var decoder = sync.OnceValue(func() *zstd.Decoder {
	// Only bad options make NewReader fail.
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
	return d
})

// openSegment maps the segment, or returns nil if it is missing or cut short.
func openSegment(dir string, ref segmentRef) *segment {
	data, err := home.Map(ref.path(dir))
	if err != nil || uint64(len(data)) != ref.size || ref.start > ref.size {
		home.Unmap(data)
		return nil
	}
	return &segment{data: data, start: ref.start}
}

// open reads the directory, and reports whether it is sound.
func (g *segment) open() bool {
	g.once.Do(func() {
		s, _, err := flat.Open(g.data[g.start:], segmentTag, 4)
		if g.sound = err == nil; g.sound {
			g.blocks, g.docs = flat.Records[block](s[0]), flat.Records[doc](s[1])
			g.tables = [2][]page{flat.Records[page](s[2]), flat.Records[page](s[3])}
			g.unpacked = make([]atomic.Pointer[[]byte], len(g.blocks))
		}
	})
	return g.sound
}

// stored returns a block's bytes as they are in the file, if they are sound.
func (g *segment) stored(i uint32) ([]byte, bool) {
	if int(i) >= len(g.blocks) {
		return nil, false
	}
	b := g.blocks[i]
	if b.at > g.start || uint64(b.size) > g.start-b.at {
		return nil, false
	}
	data := g.data[b.at : b.at+uint64(b.size)]
	return data, xxh3.Hash(data) == b.sum
}

func (g *segment) read(e extent) ([]byte, bool) {
	if int(e.block) >= len(g.blocks) {
		return nil, false
	}
	data := g.unpacked[e.block].Load()
	if data == nil {
		packed, ok := g.stored(e.block)
		if !ok {
			return nil, false
		}
		// The decoder is fastest with room to write a little past the end.
		unpacked, err := decoder().DecodeAll(packed, make([]byte, 0, int(g.blocks[e.block].length)+32))
		if err != nil {
			return nil, false
		}
		data = &unpacked
		g.unpacked[e.block].Store(data)
	}
	if e.from > e.to || int(e.to) > len(*data) {
		return nil, false
	}
	return (*data)[e.from:e.to], true
}

func (g *segment) doc(i uint32) (doc, bool) {
	if !g.open() || int(i) >= len(g.docs) {
		return doc{}, false
	}
	return g.docs[i], true
}

// verify checks every block.
func (g *segment) verify() bool {
	if !g.open() {
		return false
	}
	for i := range g.blocks {
		if _, ok := g.stored(uint32(i)); !ok {
			return false
		}
	}
	return true
}

// recall gives back what the docs were made from, names included, so that they
// can move to another segment without being parsed again.
func (g *segment) recall(wanted func(doc int) bool) (docs []facts.Encoded, ok bool) {
	if !g.verify() {
		return nil, false
	}
	docs = make([]facts.Encoded, len(g.docs))
	for i, d := range g.docs {
		if !wanted(i) {
			continue
		}
		decls, okDecls := g.read(d.decls)
		bodies, okBodies := g.read(d.bodies)
		if !okDecls || !okBodies {
			return nil, false
		}
		docs[i].Decls, docs[i].Bodies = decls, bodies
	}
	for t, pages := range g.tables {
		for _, p := range pages {
			names, _ := g.stored(p.names)
			postings, _ := g.stored(p.postings)
			for name := range bytes.SplitSeq(bytes.Trim(names, "\x00"), []byte{0}) {
				var list []byte
				list, postings = cutPostings(postings)
				for doc := range eachDoc(list) {
					if doc < len(docs) && wanted(doc) {
						names := table(t).of(&docs[doc])
						*names = append(*names, flat.String(name))
					}
				}
			}
		}
	}
	return docs, true
}
