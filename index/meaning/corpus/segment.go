package corpus

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"sort"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/home"
)

// A segment is the entries of some files, and for each term the entries that have it. A term is a stemmed word,
// an identifier of several words, or a phrase of a string. It is a flat frame of eight sections:
//
//	files     a fileRecord each
//	entries   an Entry each, file by file
//	useEnds   where each entry's uses start, and one more for the end
//	uses      the NameHash of each name that an entry refers to
//	names     a nameTable
//	terms     a termRecord each, in the order of their text, and one more for the ends
//	text      the terms, one after another
//	postings  for each entry with the term: the distance from the last as a uvarint,
//	          a byte with a bit for each field that has it, and a count for each of those
//
// Nothing in it depends on any other file, so any mix of segments that covers
// the repository answers as a fresh index does.
type segment struct {
	readOnly bool // it is in a read-only layer, so it is never retired

	path          string
	files         []fileRecord
	entries       []Entry
	useEnds, uses []uint32
	names         nameTable
	terms         []termRecord
	text          string
	postings      []byte

	// places has each file's position in the corpus, or absent if it has changed.
	places         []int32
	size, liveSize int64 // of the source files
}

const absent = -1

// version changes with the layout, and with anything that changes entries or passages.
const version = 8

func tag() string { return fmt.Sprintf("words %d, facts %d", version, facts.Version) }

type fileRecord struct {
	identity     uint64 // of its path and content
	size         int64
	first, count int32 // in entries
	words, code  int32 // in all its fields; its passages outside tests
}

type termRecord struct{ text, postings uint32 } // where each starts

func openSegment(path string) (*segment, error) {
	data, err := home.Map(path)
	if err != nil {
		return nil, err
	}
	return decodeSegment(path, data)
}

func decodeSegment(path string, data []byte) (*segment, error) {
	sections, _, err := flat.Open(data, tag(), 8)
	if err != nil {
		return nil, err
	}
	return &segment{
		path: path, files: flat.Records[fileRecord](sections[0]), entries: flat.Records[Entry](sections[1]),
		useEnds: flat.Records[uint32](sections[2]), uses: flat.Records[uint32](sections[3]), names: flat.Records[nameRecord](sections[4]),
		terms: flat.Records[termRecord](sections[5]), text: flat.String(sections[6]), postings: sections[7],
	}, nil
}

func (s *segment) term(i int) string { return s.text[s.terms[i].text:s.terms[i+1].text] }

// from yields the terms from the first that is not below start, with their positions.
func (s *segment) from(start string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		n := len(s.terms) - 1
		for i := sort.Search(n, func(i int) bool { return s.term(i) >= start }); i < n && yield(i, s.term(i)); {
			i++
		}
	}
}

// Counts says how often a word occurs in each field of an entry.
type Counts [Fields]uint8

// A Posting is an entry that has some term.
type Posting struct {
	// Entry is its number, and File the position of its file in Corpus.Files.
	Entry, File int32
	Counts      Counts
}

// read visits the current entries that have the term at position i.
func (s *segment) read(i int, files []File, visit func(Posting, *Entry)) {
	var entry int32
	f := 0
	for data := s.postings[s.terms[i].postings:s.terms[i+1].postings]; len(data) > 0; {
		distance, n := binary.Uvarint(data)
		entry += int32(distance)
		for entry >= s.files[f].first+s.files[f].count {
			f++
		}
		p := Posting{File: s.places[f]}
		for mask := data[n]; mask != 0; mask &= mask - 1 {
			n++
			p.Counts[bits.TrailingZeros8(mask)] = data[n]
		}
		data = data[n+1:]
		if p.File != absent {
			p.Entry = files[p.File].First + entry - s.files[f].first
			visit(p, &s.entries[entry])
		}
	}
}

// usesOf lists the NameHash of each name that an entry refers to.
func (s *segment) usesOf(entry int) []uint32 { return s.uses[s.useEnds[entry]:s.useEnds[entry+1]] }
