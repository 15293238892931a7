package store

import (
	"bytes"
	"testing"

	"github.com/zeebo/xxh3"

	"greppy/index/flat"
)

// FuzzSegment passes its input under valid checksums, as a bug in a writer would. The blocks
// are a page's names, its postings, and the names again as a packed block of facts.
func FuzzSegment(f *testing.F) {
	docs := flat.Bytes([]doc{{extent{2, 0, 3}, extent{2, 3, 5}}, {extent{2, 1, 1}, extent{2, 0, 5}}})
	f.Add([]byte("\x00a\x00b\x00"), []byte{1, 0, 2, 0, 1}, docs, flat.Bytes([]page{{0, 1, firstPrefix([]byte("\x00a"))}}), "b")
	f.Fuzz(func(t *testing.T, names, postings, docs, pages []byte, name string) {
		var data []byte
		var blocks []block
		for _, stored := range [][]byte{names, postings, encoder().EncodeAll(names, nil)} {
			blocks = append(blocks, block{at: uint64(len(data)), sum: xxh3.Hash(stored), size: uint32(len(stored)), unpackedSize: uint32(len(names))})
			data = append(data, stored...)
		}
		data = append(data, make([]byte, flat.Padding(len(data)))...)
		g := &segment{start: uint64(len(data)), data: append(data, flat.Frame(segmentTag, flat.Bytes(blocks), docs, pages, pages)...)}
		if !g.verify() {
			t.Fatal("the input does not pass the checksums")
		}
		list, _ := g.postings(mentioned, []byte("\x00"+name+"\x00"))
		for range eachDoc(list) {
		}
		g.scanDefined(appendLower(nil, []byte(name)), func(found string, _ []byte) {
			if !bytes.Contains(data, []byte(found)) {
				t.Errorf("the name %q is in no block", found)
			}
		})
		recalled, _ := g.unpackDocs(func(int) bool { return true })
		for _, e := range recalled {
			if !bytes.Contains(names, e.Decls) || !bytes.Contains(names, e.Bodies) {
				t.Errorf("the facts %q and %q are not in their block", e.Decls, e.Bodies)
			}
		}
	})
}
