package rank

import "greppy/index/facts"

// links is what the whole repository says about one name. It goes by names and
// not by resolved uses, as binding them for every candidate would take seconds.
type links struct {
	definitions int
	files       int // that use it
	lastFile    int32
	// callerName is the best share of the question in the name of a definition that uses it.
	callerName float32
	// callerHeat is the greatest heat of a definition that uses it, and heat that of one that has it.
	callerHeat, heat float32
}

// link gathers the links of every name that is defined in a file of the pool.
func (s *search) link(pool []candidate) map[uint32]*links {
	all, heat := map[uint32]*links{}, map[int32]float32{}
	// Most names in the repository are of no interest, and a bit rules them out faster than the map does.
	var maybe [1 << 12]uint64
	for _, c := range pool {
		heat[c.entry] = c.heat
		file := &s.corpus.Files[s.fileOf[c.entry]]
		if _, seen := heat[file.First]; !seen {
			heat[file.First] = 0
			for _, entry := range file.Entries[1:] {
				if all[entry.Name] == nil {
					all[entry.Name] = &links{lastFile: -1}
					maybe[entry.Name>>20] |= 1 << (entry.Name & 63)
				}
			}
		}
		l := all[s.entries[c.entry].Name]
		l.heat = max(l.heat, c.heat)
	}
	find := func(name uint32) *links {
		if maybe[name>>20]&(1<<(name&63)) == 0 {
			return nil
		}
		return all[name]
	}
	for f := range s.corpus.Files {
		file := &s.corpus.Files[f]
		for i, entry := range file.Entries {
			if l := find(entry.Name); l != nil {
				l.definitions++
			}
			number := file.First + int32(i)
			m := &s.matches[number]
			own := heat[number]
			for _, name := range file.Uses(i) {
				l := find(name)
				if l == nil {
					continue
				}
				if l.lastFile != int32(f) {
					l.files, l.lastFile = l.files+1, int32(f)
				}
				if entry.Def != facts.NoDef && name != entry.Name {
					l.callerName, l.callerHeat = max(l.callerName, m.name), max(l.callerHeat, own)
				}
			}
		}
	}
	return all
}

// certainty is how surely a use of the name means any one definition.
func (l *links) certainty() float32 { return 1 / float32(l.definitions) }

// centrality is the number of files that use the name, shared among its definitions.
func (l *links) centrality() float32 { return float32(l.files) * l.certainty() }
