package corpus

import (
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"math/bits"
	"slices"
	"sort"
	"strings"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/meaning/terms"
)

// A segment is the entries of some files, and for each stemmed word the entries
// that have it. It is a flat frame of seven sections:
//
//	files     a fileRecord each
//	entries   an Entry each, file by file
//	useEnds   where each entry's uses start, and one more for the end
//	uses      the NameHash of each name that an entry refers to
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
	terms         []termRecord
	text          string
	postings      []byte

	// number is each entry's position in the corpus, or absent if its file has changed.
	number         []int32
	size, liveSize int64 // of the source files
}

const absent = -1

// version changes with the layout, and with anything that changes entries or passages.
const version = 2

func tag() string { return fmt.Sprintf("words %d, facts %d", version, facts.Version) }

type fileRecord struct {
	identity     uint64 // of its path and content
	size         int64
	first, count int32 // in entries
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
	sections, _, err := flat.Open(data, tag(), 7)
	if err != nil {
		return nil, err
	}
	return &segment{
		path: path, files: flat.Records[fileRecord](sections[0]), entries: flat.Records[Entry](sections[1]),
		useEnds: flat.Records[uint32](sections[2]), uses: flat.Records[uint32](sections[3]),
		terms: flat.Records[termRecord](sections[4]), text: flat.String(sections[5]), postings: sections[6],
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

// A Posting is an entry that has some word.
type Posting struct {
	Entry  int32
	Counts Counts
}

// read appends the current entries that have the term at position i.
func (s *segment) read(list []Posting, i int) []Posting {
	var entry uint64
	for data := s.postings[s.terms[i].postings:s.terms[i+1].postings]; len(data) > 0; {
		distance, n := binary.Uvarint(data)
		entry += distance
		p := Posting{Entry: s.number[entry]}
		for mask := data[n]; mask != 0; mask &= mask - 1 {
			n++
			p.Counts[bits.TrailingZeros8(mask)] = data[n]
		}
		data = data[n+1:]
		if p.Entry != absent {
			list = append(list, p)
		}
	}
	return list
}

// A builder makes one segment.
type builder struct {
	files         []fileRecord
	entries       []Entry
	useEnds, uses []uint32
	written       map[string]*termList // by each spelling, as stemming is slow
	stems         map[string]*termList
	touched       []*termList // by the entry being added
}

type termList struct {
	data   []byte
	last   int
	counts Counts
	filler bool
}

func newBuilder() *builder {
	return &builder{useEnds: []uint32{0}, written: map[string]*termList{}, stems: map[string]*termList{}}
}

func (b *builder) list(word string) *termList {
	list := b.written[word]
	if list == nil {
		word = strings.Clone(word)
		lower := strings.ToLower(word)
		stem := terms.Stem(lower)
		list = b.stems[stem]
		if list == nil {
			list = &termList{filler: terms.IsFiller(stem)}
			b.stems[stem] = list
		}
		b.written[word] = list
	}
	return list
}

func (b *builder) add(entry Entry, description *Description, uses []uint32) {
	b.uses = append(b.uses, uses...)
	b.useEnds = append(b.useEnds, uint32(len(b.uses)))
	for field, text := range description {
		for word := range terms.Split(text) {
			list := b.list(word)
			if list.filler && Field(field) != Name {
				continue
			}
			if list.counts == (Counts{}) {
				b.touched = append(b.touched, list)
			}
			list.counts[field] = min(list.counts[field], 254) + 1
			entry.Lengths[field] = min(entry.Lengths[field], 65534) + 1
		}
	}
	for _, list := range b.touched {
		list.data = append(binary.AppendUvarint(list.data, uint64(len(b.entries)-list.last)), 0)
		mask := len(list.data) - 1
		for field, count := range list.counts {
			if count > 0 {
				list.data[mask] |= 1 << field
				list.data = append(list.data, count)
			}
		}
		list.last, list.counts = len(b.entries), Counts{}
	}
	b.entries, b.touched = append(b.entries, entry), b.touched[:0]
}

func (b *builder) encode() []byte {
	var text, postings []byte
	records := []termRecord{{}}
	for _, stem := range slices.Sorted(maps.Keys(b.stems)) {
		text, postings = append(text, stem...), append(postings, b.stems[stem].data...)
		records = append(records, termRecord{uint32(len(text)), uint32(len(postings))})
	}
	return flat.Frame(tag(), flat.Bytes(b.files), flat.Bytes(b.entries), flat.Bytes(b.useEnds), flat.Bytes(b.uses),
		flat.Bytes(records), text, postings)
}
