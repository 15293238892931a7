package rank

import (
	"slices"

	"greppy/index/meaning/corpus"
	"greppy/index/meaning/hashed"
)

// links is what the repository says about one name. It goes by names and
// not by resolved uses, as binding them for every candidate would take seconds.
type links struct {
	corpus.NameCount
	// callerRelevance is the greatest relevance of a candidate that uses it, and relevance that of one that has it.
	callerRelevance, relevance float32
}

// A linkTable has the links of the names that the pool's files define.
type linkTable struct {
	names *hashed.Table[uint32]
	links []links
}

// namesPerFile bounds the names that speak for one file.
const namesPerFile = 200

func namesOf(file *corpus.File) []corpus.Entry {
	return file.Entries[1:min(len(file.Entries), namesPerFile)]
}

// of returns nil for a name that is not in the table.
func (w *linkTable) of(name uint32) *links {
	if w == nil {
		return nil
	}
	if i, ok := w.names.Find(name); ok {
		return &w.links[i]
	}
	return nil
}

func (s *search) newLinkTable(pool []candidate, files []int32) *linkTable {
	size := len(pool)
	for _, f := range files {
		size += len(namesOf(&s.corpus.Files[f]))
	}
	w, names := &linkTable{names: hashed.New[uint32](size)}, make([]uint32, 0, size)
	add := func(name uint32) {
		if _, ok := w.names.Find(name); !ok {
			w.names.Add(name, len(names))
			names = append(names, name)
		}
	}
	for i := range pool {
		add(pool[i].Name)
	}
	for _, f := range files {
		for _, entry := range namesOf(&s.corpus.Files[f]) {
			add(entry.Name)
		}
	}
	w.links = make([]links, len(names))
	// A pool is scored before and after its vectors are made, and its names are counted once.
	var uncounted []uint32
	for i, name := range names {
		if l := s.counted.of(name); l != nil {
			w.links[i].NameCount = l.NameCount
		} else {
			uncounted = append(uncounted, name)
		}
	}
	slices.Sort(uncounted) // which is their order in the segments
	for i, count := range s.corpus.CountNames(uncounted) {
		w.of(uncounted[i]).NameCount = count
	}
	s.counted = w
	return w
}

// link gathers the links that bear on the pool, which has definitions of these files.
func (s *search) link(pool []candidate, files []int32) *linkTable {
	w := s.newLinkTable(pool, files)
	for i := range pool {
		c := &pool[i]
		own, file := w.of(c.Name), &s.corpus.Files[c.file]
		own.relevance = max(own.relevance, c.relevance)
		for _, name := range file.Uses(int(c.number - file.First)) {
			if l := w.of(name); l != nil && l != own {
				l.callerRelevance = max(l.callerRelevance, c.relevance)
			}
		}
	}
	return w
}

// certainty is how surely a use of the name means any one definition.
func (l *links) certainty() float32 { return 1 / float32(max(l.Definitions, 1)) }

// centrality is the number of files that use the name, shared among its definitions.
func (l *links) centrality() float32 { return float32(l.Files) * l.certainty() }
