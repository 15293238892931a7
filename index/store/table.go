package store

import (
	"bytes"
	"encoding/binary"
	"iter"
	"sort"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/intern"
)

// A table maps names to the docs that define them, or that mention them.
type table int

const (
	defined table = iota
	mentioned
)

const pageNames = 128

func (t table) of(e *facts.Encoded) *[]string {
	if t == defined {
		return &e.Defined
	}
	return &e.Mentioned
}

// firstPrefix is the start of the first of some names between NULs. With it, a search touches few pages but the one that it wants.
func firstPrefix(names []byte) uint64 {
	first, _, _ := bytes.Cut(names[1:], []byte{0})
	return intern.Prefix(flat.String(first))
}

// postings returns the encoded docs of a name, given between two NULs.
// ok is false if the segment turned out to be damaged.
func (g *segment) postings(t table, framed []byte) (list []byte, ok bool) {
	if !g.open() {
		return nil, false
	}
	if !g.mayHave(t, framed[1:len(framed)-1]) {
		return nil, true
	}
	pages, ok := g.tables[t], true
	prefix := firstPrefix(framed)
	after := sort.Search(len(pages), func(i int) bool {
		if pages[i].first != prefix {
			return pages[i].first > prefix
		}
		names, intact := g.stored(pages[i].names)
		ok = ok && intact
		// NUL sorts first, so a page compares as its first name does.
		return bytes.Compare(names[:min(len(names), len(framed))], framed) > 0
	})
	if !ok || after == 0 {
		return nil, ok
	}
	names, ok := g.stored(pages[after-1].names)
	at := bytes.Index(names, framed)
	if !ok || at < 0 {
		return nil, ok
	}
	return g.postingsAt(pages[after-1], bytes.Count(names[:at], []byte{0}))
}

func (g *segment) postingsAt(p page, ordinal int) (list []byte, ok bool) {
	rest, ok := g.stored(p.postings)
	for range ordinal + 1 {
		list, rest = cutPostings(rest)
	}
	return list, ok
}

func cutPostings(data []byte) (list, rest []byte) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil
	}
	return data[n : n+int(size)], data[n+int(size):]
}

func eachDoc(list []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var doc uint32
		for len(list) > 0 {
			delta, n := binary.Uvarint(list)
			doc += uint32(delta)
			if n <= 0 || !yield(int(doc)) {
				return
			}
			list = list[n:]
		}
	}
}

// scanDefined calls found with each defined name that contains part, which is
// in lower case, whatever the case of the name's ASCII letters.
func (g *segment) scanDefined(part []byte, found func(name string, list []byte)) (ok bool) {
	if !g.open() {
		return false
	}
	var folded []byte
	for _, p := range g.tables[defined] {
		names, ok := g.stored(p.names)
		if !ok {
			return false
		}
		folded = appendLower(folded[:0], names)
		if !bytes.Contains(folded, part) {
			continue
		}
		postings, ok := g.stored(p.postings)
		if !ok {
			return false
		}
		for from := 1; from < len(names); {
			to := from + max(bytes.IndexByte(names[from:], 0), 0)
			var list []byte
			list, postings = cutPostings(postings)
			if bytes.Contains(folded[from:to], part) {
				found(flat.String(names[from:to]), list)
			}
			from = to + 1
		}
	}
	return true
}

// appendLower lowers ASCII letters eight at a time: a search by part of a name
// passes every name in the repository through here.
func appendLower(out, text []byte) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	start := len(out)
	out = append(out, text...)
	rest := out[start:]
	for ; len(rest) >= 8; rest = rest[8:] {
		word := binary.LittleEndian.Uint64(rest)
		low := word &^ highs
		upper := (low + (0x80-'A')*ones) &^ (low + (0x80-'Z'-1)*ones) &^ word & highs
		binary.LittleEndian.PutUint64(rest, word|upper>>2)
	}
	for i, c := range rest {
		if 'A' <= c && c <= 'Z' {
			rest[i] = c | 0x20
		}
	}
	return out
}
