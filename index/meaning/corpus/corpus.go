// Package corpus is the word index of the code: what each definition says about itself, by
// field, and the passage that stands for it before the embedding model.
package corpus

import (
	"slices"
	"sort"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/meaning/vectors"
	"greppy/index/store"
)

// A Corpus numbers the entries of a snapshot, in the order of its files. It is
// safe for concurrent use, and stays mapped until the process ends.
type Corpus struct {
	Files []File
	// Len is the number of entries, and Code that of the passages outside tests.
	Len, Code int
	// Form is that of the passages. It may be set before their first use.
	Form Form

	snapshot *store.Snapshot
	segments []*segment
}

// A File is a source file's entries: one for the file itself, then one for each definition.
type File struct {
	ID      facts.FileID
	First   int32 // the number of Entries[0]
	Entries []Entry
	// Words counts those of all its fields.
	Words int32
	// Test is set if the whole file is one.
	Test bool

	segment *segment
	at      int // of Entries[0] in the segment
}

// Uses lists the NameHash of each name that Entries[i] refers to.
func (f *File) Uses(i int) []uint32 { return f.segment.usesOf(f.at + i) }

// Key names the passage that stands for an entry.
func (c *Corpus) Key(entry *Entry) vectors.Key { return entry.keys[c.Form] }

// Locate returns the file that has the entry of that number, and its position in the file's Entries.
func (c *Corpus) Locate(entry int32) (*File, int) {
	file := &c.Files[sort.Search(len(c.Files), func(f int) bool { return c.Files[f].First > entry })-1]
	return file, int(entry - file.First)
}

func assemble(snapshot *store.Snapshot, segments []*segment) (c *Corpus, missing []facts.FileID) {
	type place struct{ segment, file int32 }
	places := make(map[uint64]place, snapshot.Len())
	for i, s := range slices.Backward(segments) {
		s.places, s.size, s.liveSize = slices.Repeat([]int32{absent}, len(s.files)), 0, 0
		for f, file := range s.files {
			places[file.identity] = place{int32(i), int32(f)}
			s.size += file.size
		}
	}
	c = &Corpus{snapshot: snapshot, segments: segments, Files: make([]File, 0, len(places))}
	for id := range facts.FileID(snapshot.Len()) {
		if !snapshot.Parsed(id) {
			continue
		}
		p, ok := places[identity(snapshot.Path(id), snapshot.Hash(id))]
		if !ok {
			if !lang.OutlineOnly(snapshot.Path(id)) {
				missing = append(missing, id)
			}
			continue
		}
		s := segments[p.segment]
		file := &s.files[p.file]
		s.places[p.file], s.liveSize = int32(len(c.Files)), s.liveSize+file.size
		c.Files = append(c.Files, File{id, int32(c.Len), s.entries[file.first:][:file.count], file.words, file.code == 0, s, int(file.first)})
		c.Len, c.Code = c.Len+int(file.count), c.Code+int(file.code)
	}
	return c, missing
}

// Postings visits the entries that have a term, in no particular order.
func (c *Corpus) Postings(term string, visit func(Posting, *Entry)) {
	for _, s := range c.segments {
		for i, found := range s.from(term) {
			if found == term {
				s.read(i, c.Files, visit)
			}
			break
		}
	}
}

// MostPostings is a bound on the number of a term's postings, which takes no reading.
func (c *Corpus) MostPostings(term string) (most int) {
	const shortest = 3 // bytes
	for _, s := range c.segments {
		for i, found := range s.from(term) {
			if found == term {
				most += int(s.terms[i+1].postings-s.terms[i].postings) / shortest
			}
			break
		}
	}
	return most
}

// Completions lists, in order, the stemmed words that are prefix and up to extra
// bytes more. Some may have no postings left.
func (c *Corpus) Completions(prefix string, extra int) []string {
	var found []string
	for _, s := range c.segments {
		for _, term := range s.from(prefix) {
			if !strings.HasPrefix(term, prefix) {
				break
			}
			if term != prefix && len(term) <= len(prefix)+extra {
				found = append(found, term)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
