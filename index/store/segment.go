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

// A segment is an immutable file with the facts of some source files, its docs. It is named
// graph/ID.seg in the root's cache directory, ID being 16 random hex digits, and has the form:
//
//	blocks of facts
//	pages of the table of defined names: the names of each, then the postings of each
//	pages of the table of mentioned names, likewise
//	zeros, up to a multiple of 8 bytes
//	directory
//
// There is no header: the manifest has the file's size and the directory's offset. The directory
// is a frame of package flat, tagged "greppy segment", whose four sections are arrays of these
// records. Numbers are in the machine's byte order.
//
//	blocks     offset u64, XXH3 of the stored bytes u64, stored size u32, unpacked size u32
//	docs       block u32, from u32, to u32 of the declarations, and the same of the bodies
//	defined    for each page, the block of its names u32 and of its postings u32, and its first 8 bytes as a u64
//	mentioned  the same
//
// A block of facts is one zstd frame. Neighbouring docs share it, and from and to are offsets in
// its unpacked bytes, which are in the encoding of package facts. Declarations and bodies never
// share a block, so a query that only binds names unpacks no bodies.
//
// A page's two blocks are not packed (their unpacked size is 0), and are searched in place:
//
//	names      NUL, then up to pageNames names, each followed by NUL; sorted across the pages
//	postings   for each name: the list's size in bytes, then its first doc and the gaps to
//	           the later ones, all as uvarints
//
// If Close is in docs 2 and 7, and Open in doc 3, the blocks are "\0Close\0Open\0" and 2 2 5 1 3.
//
// A block is checked when it is first used, so a query pays for what it reads.
type segment struct {
	data []byte
	// start is the offset of the directory.
	start uint64
	// readOnly is set for one in a read-only layer.
	readOnly bool

	once     sync.Once
	intact   bool
	blocks   []block
	docs     []doc
	tables   [2][]page
	filters  [2]nameFilter
	checked  []atomic.Bool
	unpacked []atomic.Pointer[[]byte]
}

const segmentTag = "greppy segment"

type block struct {
	at, sum            uint64
	size, unpackedSize uint32
}

type extent struct{ block, from, to uint32 }

type doc struct{ decls, bodies extent }

type page struct {
	names, postings uint32
	first           uint64 // see firstPrefix
}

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

// open reads the directory, and reports whether it is intact.
func (g *segment) open() bool {
	g.once.Do(func() {
		s, _, err := flat.Open(g.data[g.start:], segmentTag, 4)
		g.intact = err == nil
		if g.intact {
			g.blocks, g.docs = flat.Records[block](s[0]), flat.Records[doc](s[1])
			g.tables = [2][]page{flat.Records[page](s[2]), flat.Records[page](s[3])}
			g.checked = make([]atomic.Bool, len(g.blocks))
			g.unpacked = make([]atomic.Pointer[[]byte], len(g.blocks))
		}
	})
	return g.intact
}

// stored returns a block's bytes as they are in the file, if they are intact.
func (g *segment) stored(i uint32) ([]byte, bool) {
	if int(i) >= len(g.blocks) {
		return nil, false
	}
	b := g.blocks[i]
	if b.at > g.start || uint64(b.size) > g.start-b.at {
		return nil, false
	}
	data := g.data[b.at : b.at+uint64(b.size)]
	if !g.checked[i].Load() {
		if xxh3.Hash(data) != b.sum {
			return data, false
		}
		g.checked[i].Store(true)
	}
	return data, true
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
		unpacked, err := decoder().DecodeAll(packed, make([]byte, 0, int(g.blocks[e.block].unpackedSize)+32))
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

// unpackDocs gives back what the docs were made from, names included, so that they
// can move to another segment without being parsed again.
func (g *segment) unpackDocs(wanted func(doc int) bool) (docs []facts.Encoded, ok bool) {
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
