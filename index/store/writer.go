package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/intern"
)

// A block is closed once it has this many bytes, so only small files share one. Declarations are
// read a package at a time, and bodies a file at a time.
const (
	declBlockBytes = 4 << 10
	bodyBlockBytes = 2 << 10
)

// encoder leaves literals as they are. Huffman codes would save a sixth of the size, and nearly double the time to unpack.
var encoder = sync.OnceValue(func() *zstd.Encoder {
	// Only bad options make NewWriter fail.
	e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithWindowSize(1<<17), zstd.WithLowerEncoderMem(true), zstd.WithNoEntropyCompression(true))
	return e
})

// A bundle is the facts of neighbouring files, packed by one worker so that
// compression runs on every core. Its extents count its own blocks.
type bundle struct {
	docs    []doc
	files   []facts.FileID
	names   [][2][]string // by doc, then table
	packed  [][]byte
	lengths []uint32

	decls, bodies openBlock
}

// An openBlock is a block that is not yet packed.
type openBlock struct {
	block uint32
	data  []byte
}

func (b *bundle) add(id facts.FileID, e *facts.Encoded) {
	b.docs = append(b.docs, doc{b.put(&b.decls, e.Decls, declBlockBytes), b.put(&b.bodies, e.Bodies, bodyBlockBytes)})
	b.files, b.names = append(b.files, id), append(b.names, [2][]string{e.Defined, e.Mentioned})
}

func (b *bundle) put(f *openBlock, data []byte, limit int) extent {
	if len(f.data)+len(data) > limit {
		b.pack(f)
	}
	if f.data == nil {
		f.block = uint32(len(b.packed))
		b.packed, b.lengths = append(b.packed, nil), append(b.lengths, 0)
		f.data = data[:len(data):len(data)]
	} else {
		f.data = append(f.data, data...)
	}
	return extent{f.block, uint32(len(f.data) - len(data)), uint32(len(f.data))}
}

func (b *bundle) pack(f *openBlock) {
	if f.data != nil {
		b.packed[f.block] = encoder().EncodeAll(f.data, make([]byte, 0, len(f.data)/2))
		b.lengths[f.block], f.data = uint32(len(f.data)), nil
	}
}

func (b *bundle) seal() {
	b.pack(&b.decls)
	b.pack(&b.bodies)
}

// A segmentWriter streams bundles into a new segment. Only the name tables stay in memory.
type segmentWriter struct {
	ref    segmentRef
	dir    string
	file   *home.Pending // nil without a dir: the segment is then made in memory
	memory bytes.Buffer
	out    *bufio.Writer // keeps its first error for Flush
	blocks []block
	docs   []doc
	files  []facts.FileID
	tables [2]tableBuilder
}

func newSegmentWriter(dir string) (*segmentWriter, error) {
	w := &segmentWriter{ref: segmentRef{id: rand.Uint64()}, dir: dir}
	if dir == "" {
		w.out = bufio.NewWriter(&w.memory)
		return w, nil
	}
	file, err := home.Create(w.ref.path(dir))
	if err != nil {
		return nil, err
	}
	w.file, w.out = file, bufio.NewWriterSize(file, 64<<10)
	return w, nil
}

func (w *segmentWriter) discard() {
	if w.file != nil {
		w.file.Discard()
	}
}

func (w *segmentWriter) write(data []byte, unpackedSize uint32) uint32 {
	w.blocks = append(w.blocks, block{at: w.ref.size, sum: xxh3.Hash(data), size: uint32(len(data)), unpackedSize: unpackedSize})
	_, _ = w.out.Write(data)
	w.ref.size += uint64(len(data))
	return uint32(len(w.blocks) - 1)
}

func (w *segmentWriter) add(b *bundle) {
	first := uint32(len(w.blocks))
	for i, data := range b.packed {
		w.write(data, b.lengths[i])
	}
	for i, d := range b.docs {
		for t := range w.tables {
			w.tables[t].add(b.names[i][t], uint32(len(w.docs)))
		}
		d.decls.block += first
		d.bodies.block += first
		w.docs = append(w.docs, d)
	}
	w.files = append(w.files, b.files...)
}

// publish completes the file, gives it its name, and opens it.
func (w *segmentWriter) publish() (*segment, error) {
	defer w.discard()
	var pages [2][]page
	var names, postings [2][][]byte
	var sorting sync.WaitGroup
	for t := range w.tables {
		sorting.Go(func() { names[t], postings[t] = w.tables[t].pages() })
	}
	sorting.Wait()
	for t := range w.tables {
		pages[t] = make([]page, len(names[t]))
		// Names lie together, so that a scan of them touches no postings.
		for i, data := range names[t] {
			pages[t][i].names, pages[t][i].first = w.write(data, 0), firstPrefix(data)
		}
		for i, data := range postings[t] {
			pages[t][i].postings = w.write(data, 0)
		}
	}
	padding := make([]byte, flat.Padding(int(w.ref.size)))
	directory := flat.Frame(segmentTag, flat.Bytes(w.blocks), flat.Bytes(w.docs), flat.Bytes(pages[defined]), flat.Bytes(pages[mentioned]))
	_, _ = w.out.Write(append(padding, directory...))
	w.ref.start = w.ref.size + uint64(len(padding))
	w.ref.size, w.ref.docs = w.ref.start+uint64(len(directory)), uint64(len(w.docs))
	if err := w.out.Flush(); err != nil {
		return nil, err
	}
	if w.file == nil {
		return &segment{data: w.memory.Bytes(), start: w.ref.start}, nil
	}
	if err := w.file.Commit(); err != nil {
		return nil, err
	}
	if g := openSegment(w.dir, w.ref); g != nil {
		return g, nil
	}
	return nil, errors.New("a new segment cannot be read back")
}

// A tableBuilder threads each name's docs through one array, newest first, so
// that adding a doc allocates nothing for the name.
type tableBuilder struct {
	names intern.Table
	last  []uint32 // by name: its newest link, from 1
	links []link
}

type link struct{ doc, previous uint32 }

func (t *tableBuilder) add(names []string, doc uint32) {
	for _, name := range names {
		if !storable(name) {
			continue
		}
		id := t.names.ID(name)
		if int(id) == len(t.last) {
			t.last = append(t.last, 0)
		}
		t.links = append(t.links, link{doc, t.last[id]})
		t.last[id] = uint32(len(t.links))
	}
}

// storable reports whether a name can stand between the NULs of a page.
func storable(name string) bool { return name != "" && strings.IndexByte(name, 0) < 0 }

func (t *tableBuilder) pages() (names, postings [][]byte) {
	var docs []uint32
	var list []byte
	for group := range slices.Chunk(t.names.Sorted(nil), pageNames) {
		text, lists := make([]byte, 1, 16*len(group)), make([]byte, 0, 8*len(group))
		for _, id := range group {
			text = append(append(text, t.names.Names[id]...), 0)
			docs, list = docs[:0], list[:0]
			for at := t.last[id]; at != 0; at = t.links[at-1].previous {
				docs = append(docs, t.links[at-1].doc)
			}
			var previous uint32
			for _, doc := range slices.Backward(docs) {
				list, previous = binary.AppendUvarint(list, uint64(doc-previous)), doc
			}
			lists = append(binary.AppendUvarint(lists, uint64(len(list))), list...)
		}
		names, postings = append(names, text), append(postings, lists)
	}
	return names, postings
}
