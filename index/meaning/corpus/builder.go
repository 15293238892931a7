package corpus

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"greppy/index/flat"
	"greppy/index/meaning/terms"
)

// A builder makes one segment.
type builder struct {
	segment
	spellings map[string]spelling // of identifiers, as splitting and stemming are slow
	words     map[string]*termList
	lists     map[string]*termList // by term
	touched   []*termList          // by the entry being added
}

// A spelling is the terms of one identifier. Only one of several words is joined.
type spelling struct {
	words  []*termList
	joined *termList
}

type termList struct {
	data   []byte
	last   int
	counts Counts
	filler bool
}

func newBuilder() *builder {
	return &builder{segment: segment{useEnds: []uint32{0}}, spellings: map[string]spelling{}, words: map[string]*termList{}, lists: map[string]*termList{}}
}

func (b *builder) list(term string) *termList {
	list := b.lists[term]
	if list == nil {
		list = &termList{filler: terms.IsFiller(term)}
		b.lists[term] = list
	}
	return list
}

func (b *builder) spelling(identifier string) spelling {
	s, ok := b.spellings[identifier]
	if ok {
		return s
	}
	identifier = strings.Clone(identifier)
	words := terms.Words(identifier)
	for _, word := range words {
		if b.words[word] == nil {
			b.words[word] = b.list(terms.Stem(word))
		}
		s.words = append(s.words, b.words[word])
	}
	if joined := terms.Joined(words...); joined != "" {
		s.joined = b.list(joined)
	}
	b.spellings[identifier] = s
	return s
}

func (b *builder) count(list *termList, field Field) {
	if list.counts == (Counts{}) {
		b.touched = append(b.touched, list)
	}
	list.counts[field] = min(list.counts[field], 254) + 1
}

// add appends an entry to the last of b.files.
func (b *builder) add(entry Entry, description *Description, uses []uint32) {
	b.uses = append(b.uses, uses...)
	b.useEnds = append(b.useEnds, uint32(len(b.uses)))
	file := &b.files[len(b.files)-1]
	for field := range Fields {
		for identifier := range terms.Identifiers(description[field]) {
			s := b.spelling(identifier)
			for _, list := range s.words {
				if !list.filler || field == Name {
					b.count(list, field)
					entry.Lengths[field] = min(entry.Lengths[field], 65534) + 1
				}
			}
			if s.joined != nil {
				b.count(s.joined, field)
			}
		}
		file.words += int32(entry.Lengths[field])
	}
	if !entry.Is(Test | Generated) {
		for phrase := range terms.Phrases(description[literals]) {
			b.count(b.list(phrase), Prose)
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
	file.count++
	if !entry.Is(Test | SharesPassage) {
		file.code++
	}
}

func (b *builder) encode() []byte {
	var text, postings []byte
	records := []termRecord{{}}
	for _, term := range slices.Sorted(maps.Keys(b.lists)) {
		text, postings = append(text, term...), append(postings, b.lists[term].data...)
		records = append(records, termRecord{uint32(len(text)), uint32(len(postings))})
	}
	return flat.Frame(tag(), flat.Bytes(b.files), flat.Bytes(b.entries), flat.Bytes(b.useEnds), flat.Bytes(b.uses),
		flat.Bytes(b.countNames(b.files)), flat.Bytes(records), text, postings)
}
