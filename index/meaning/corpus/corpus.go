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

	segment *segment
	at      int // of Entries[0] in the segment
}

// Uses lists the NameHash of each name that Entries[i] refers to.
func (f *File) Uses(i int) []uint32 {
	return f.segment.uses[f.segment.useEnds[f.at+i]:f.segment.useEnds[f.at+i+1]]
}

// Key names the passage that stands for an entry.
func (c *Corpus) Key(entry *Entry) vectors.Key { return entry.keys[c.Form] }

// Locate returns the file that has the entry of that number, and its position in the file's Entries.
func (c *Corpus) Locate(entry int32) (*File, int) {
	file := &c.Files[sort.Search(len(c.Files), func(f int) bool { return c.Files[f].First > entry })-1]
	return file, int(entry - file.First)
}

func assemble(snapshot *store.Snapshot, segments []*segment) (c *Corpus, missing []facts.FileID) {
	type place struct {
		segment *segment
		file    *fileRecord
	}
	places := make(map[uint64]place, snapshot.Len())
	for _, s := range slices.Backward(segments) {
		s.number, s.size, s.liveSize = slices.Repeat([]int32{absent}, len(s.entries)), 0, 0
		for i, file := range s.files {
			places[file.identity] = place{s, &s.files[i]}
			s.size += file.size
		}
	}
	c = &Corpus{snapshot: snapshot, segments: segments}
	for id := range facts.FileID(snapshot.Len()) {
		if !snapshot.Parsed(id) || lang.OutlineOnly(snapshot.Path(id)) {
			continue
		}
		p, ok := places[identity(snapshot.Path(id), snapshot.Hash(id))]
		if !ok {
			missing = append(missing, id)
			continue
		}
		c.Files = append(c.Files, File{id, int32(c.Len), p.segment.entries[p.file.first:][:p.file.count], p.segment, int(p.file.first)})
		p.segment.liveSize += p.file.size
		for i := range p.file.count {
			p.segment.number[p.file.first+i] = int32(c.Len)
			c.Len++
			if !p.segment.entries[p.file.first+i].Is(Test | SharesPassage) {
				c.Code++
			}
		}
	}
	return c, missing
}

// Postings appends the entries that have a stemmed word, in no particular order.
func (c *Corpus) Postings(list []Posting, stem string) []Posting {
	for _, s := range c.segments {
		for i, term := range s.from(stem) {
			if term == stem {
				list = s.read(list, i)
			}
			break
		}
	}
	return list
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
