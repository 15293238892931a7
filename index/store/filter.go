package store

import (
	"bytes"
	"sync/atomic"

	"github.com/zeebo/xxh3"
)

// A nameFilter is a Bloom filter of the names in one table of a segment. A walk over the graph looks up
// tens of thousands of names, each in every segment, and most segments lack it. The filter is made
// in memory, once the lookups have cost about as much as making it does.
type nameFilter struct {
	lookups atomic.Int64
	words   atomic.Pointer[[]uint64]
}

const (
	// lookupsPerPage is how many lookups cost as much as adding one page's names.
	lookupsPerPage = 2
	// wordsPerPage gives each name 16 bits, which lets about one absent name in a hundred through.
	wordsPerPage = pageNames * 16 / 64
)

// filterBits picks a word, and three bits in it.
func filterBits(words []uint64, name []byte) (word *uint64, bits uint64) {
	hash := xxh3.Hash(name)
	return &words[(hash>>32)*uint64(len(words))>>32], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63)
}

// mayHave is false only if the table lacks the name.
func (g *segment) mayHave(t table, name []byte) bool {
	filter := &g.filters[t]
	if words := filter.words.Load(); words != nil {
		word, bits := filterBits(*words, name)
		return *word&bits == bits
	}
	if filter.lookups.Add(1) == int64(lookupsPerPage*len(g.tables[t])) {
		g.makeFilter(t)
	}
	return true
}

// makeFilter makes none of a damaged table, so that lookups go on to find the damage.
func (g *segment) makeFilter(t table) {
	words := make([]uint64, wordsPerPage*len(g.tables[t]))
	for _, p := range g.tables[t] {
		names, ok := g.stored(p.names)
		if !ok {
			return
		}
		for name := range bytes.SplitSeq(names, []byte{0}) {
			word, bits := filterBits(words, name)
			*word |= bits
		}
	}
	g.filters[t].words.Store(&words)
}
