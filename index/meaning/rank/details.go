package rank

import "greppy/index/meaning/corpus"

// A detail is how one entry has the question's terms, each counted by its weight.
type detail struct {
	score   float32 // BM25F of the words
	present float32 // the words that it has at all
	inTitle float32 // those of them in the title
	fields  [corpus.Fields]float32
	// compounds is the weight of the neighbours that it has as one word, and compoundScore their BM25F.
	compounds, compoundScore float32
	// named counts the words of its name, whatever their weight.
	named float32
	// rarest is the weight of the rarest identifier that it has.
	rarest float32
	// phrases counts those that it has, each worth less the more entries have it.
	phrases float32
}

// details returns those of some entries.
func (m *wordMatch) details(entries []int32) map[int32]*detail {
	list, byEntry := make([]detail, len(entries)), make(map[int32]*detail, len(entries))
	wanted := make([]uint64, m.corpus.Len/64+1) // a bit for each entry
	for i, entry := range entries {
		byEntry[entry] = &list[i]
		wanted[entry/64] |= 1 << (entry % 64)
	}
	for _, f := range m.found {
		for _, p := range f.postings {
			if wanted[p.entry/64]&(1<<(p.entry%64)) != 0 {
				byEntry[p.entry].add(&f, p)
			}
		}
	}
	return byEntry
}

func (d *detail) add(f *found, p posting) {
	switch f.role {
	case asPhrase:
		d.phrases += f.weight
	case asIdentifier:
		d.rarest = max(d.rarest, f.weight)
	case asCompound:
		d.compoundScore, d.compounds = d.compoundScore+f.weight*p.score, d.compounds+f.weight
	case asWord:
		weight := f.weight * p.strength
		d.score, d.named = d.score+f.weight*p.score, d.named+p.inName
		d.present, d.inTitle = d.present+weight, d.inTitle+weight*indicator(f.inTitle)
		d.fields[corpus.Name] += f.weight * p.inName
		for field := corpus.Name + 1; field < corpus.Fields; field++ {
			d.fields[field] += weight * float32(p.fields>>field&1)
		}
	}
}

// inSummaries returns, for some files, the share of the words that their definitions have in names and first sentences.
func (m *wordMatch) inSummaries(files []int32) map[int32]float32 {
	shares, counts := map[int32]float32{}, make([]float32, len(m.files))
	for _, f := range m.found {
		if f.role != asWord {
			continue
		}
		clear(counts)
		for _, p := range f.postings {
			if p.fields&(1<<corpus.Name|1<<corpus.Summary) != 0 {
				counts[p.file] += p.strength
			}
		}
		for _, file := range files {
			shares[file] += f.weight / m.possible * counts[file] / (counts[file] + 2)
		}
	}
	return shares
}
