package corpus

import (
	"maps"
	"math"
	"slices"
)

// A NameCount says how many definitions have a name, and how many files use it. Tests do not count.
type NameCount struct{ Definitions, Files int }

type nameRecord struct {
	name               uint32
	definitions, files uint16
}

// A nameTable is a hash table with linear probing. A record with no counts is free, and there always is one.
type nameTable []nameRecord

func (t nameTable) find(name uint32) *nameRecord {
	for at := int(uint64(name) * uint64(len(t)) >> 32); ; at++ {
		if at == len(t) {
			at = 0
		}
		if r := &t[at]; r.name == name || r.definitions == 0 && r.files == 0 {
			return r
		}
	}
}

// countNames makes the table of some of the segment's files.
func (s *segment) countNames(files []fileRecord) nameTable {
	type tally struct {
		NameCount
		lastFile int // plus one
	}
	tallies := map[uint32]tally{}
	for f, file := range files {
		for i := int(file.first); i < int(file.first+file.count); i++ {
			if s.entries[i].Is(Test) {
				continue
			}
			if i > int(file.first) {
				t := tallies[s.entries[i].Name]
				t.Definitions++
				tallies[s.entries[i].Name] = t
			}
			for _, name := range s.usesOf(i) {
				if t := tallies[name]; t.lastFile != f+1 {
					t.Files, t.lastFile = t.Files+1, f+1
					tallies[name] = t
				}
			}
		}
	}
	table := make(nameTable, 2*len(tallies)+1)
	for _, name := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[name]
		*table.find(name) = nameRecord{name, uint16(min(t.Definitions, math.MaxUint16)), uint16(min(t.Files, math.MaxUint16))}
	}
	return table
}

// CountNames returns the counts of each NameHash.
func (c *Corpus) CountNames(names []uint32) []NameCount {
	counts := make([]NameCount, len(names))
	add := func(table nameTable, sign int) {
		for i, name := range names {
			r := table.find(name)
			counts[i].Definitions += sign * int(r.definitions)
			counts[i].Files += sign * int(r.files)
		}
	}
	for _, s := range c.segments {
		if s.liveSize == 0 {
			continue
		}
		add(s.names, 1)
		var changed []fileRecord
		for f, place := range s.places {
			if place == absent {
				changed = append(changed, s.files[f])
			}
		}
		if len(changed) > 0 {
			add(s.countNames(changed), -1)
		}
	}
	return counts
}
