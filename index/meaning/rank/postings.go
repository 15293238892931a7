package rank

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"greppy/index/meaning/corpus"
)

// A field's count is scaled by its weight, and by its length beside the usual one
// as far as its slope says. The usual lengths are constants, so that a score does
// not move with the rest of the repository.
var fields = [corpus.Fields]struct{ weight, usual, slope float32 }{
	corpus.Name:      {3, 2.5, 0.5},
	corpus.Owner:     {1, 2, 0.5},
	corpus.Signature: {1, 6, 0.5},
	corpus.Summary:   {2, 8, 0.5},
	corpus.Doc:       {0.7, 20, 0.7},
	corpus.Prose:     {1, 15, 0.7},
	corpus.Code:      {0.8, 40, 0.7},
}

const (
	// saturation is BM25's k1, for a definition and for a file.
	saturation, fileSaturation = 1.5, 3
	// variantWeight is what a word's abbreviation or derivative counts for.
	variantWeight = 0.6
)

// rarity is BM25's inverse document frequency.
func rarity(having, all int) float32 {
	return float32(math.Log(1 + (float64(max(all-having, 0))+0.5)/(float64(having)+0.5)))
}

// spellings lists what code may write for a word, besides the word's own stem:
// "dir" for "directory", "parser" for "parse".
func spellings(c *corpus.Corpus, word, stem string) (variants []string) {
	for n := 3; n < len(word); n++ {
		if word[:n] != stem {
			variants = append(variants, word[:n])
		}
	}
	if len(stem) >= 4 {
		variants = append(variants, c.Completions(stem, 3)...)
	}
	return variants
}

// A posting is how well one entry has one term, in the best of its spellings.
type posting struct {
	entry, file int32
	// score is BM25F without the term's weight, and strength is less than 1 for a variant.
	score, strength float32
	// inName is the strength in the name alone.
	inName float32
	fields uint8 // a bit for each that has it
}

// mostReaders bounds the cores that read postings, as each needs memory for every entry.
const mostReaders = 4

// lookUp finds all terms of a question.
func lookUp(c *corpus.Corpus, q *question) (terms []found) {
	for _, t := range q.words {
		terms = append(terms, found{term: t, role: asWord})
	}
	for _, t := range q.identifiers {
		terms = append(terms, found{term: t, role: asIdentifier})
	}
	for _, t := range q.compounds {
		if !slices.ContainsFunc(q.identifiers, func(other term) bool { return other.stem == t.stem }) {
			terms = append(terms, found{term: t, role: asCompound})
		}
	}
	for _, phrase := range q.phrases {
		terms = append(terms, found{term: term{stem: phrase}, role: asPhrase})
	}
	var readers sync.WaitGroup
	var taken atomic.Int32
	for range min(runtime.GOMAXPROCS(0), mostReaders) {
		readers.Go(func() {
			r := reader{corpus: c, places: make([]int32, c.Len)}
			for i := taken.Add(1); int(i) <= len(terms); i = taken.Add(1) {
				r.find(&terms[i-1])
			}
		})
	}
	readers.Wait()
	return terms
}

// A reader finds one term after another.
type reader struct {
	corpus *corpus.Corpus
	// places has, by entry, the position plus one in the postings of the term at hand.
	places []int32
}

// find fills in a term's postings and weight.
func (r *reader) find(f *found) {
	c := r.corpus
	var variants []string
	if f.role == asWord {
		variants, f.fileCounts = spellings(c, f.word, f.stem), make([]float32, len(c.Files))
	}
	// A common word has megabytes of postings, which are not to be copied as they grow.
	room := c.MostPostings(f.stem)
	for _, variant := range variants {
		room += c.MostPostings(variant)
	}
	var having int
	f.postings, having = r.read(make([]posting, 0, room), f.stem, f.fileCounts)
	if f.role == asWord {
		// A word that the code lacks is rare, but not infinitely so.
		having = max(having, min(3, c.Code/2))
	}
	ownRarity := rarity(having, c.Code)
	f.weight = ownRarity * f.emphasis()
	if f.role == asPhrase {
		f.weight = float32(1 / math.Sqrt(float64(len(f.postings))))
	}
	placed := 0
	for _, variant := range variants {
		known := len(f.postings)
		if f.postings, having = r.read(f.postings, variant, nil); len(f.postings) == known {
			continue
		}
		for ; placed < known; placed++ {
			r.places[f.postings[placed].entry] = int32(placed + 1)
		}
		// A variant is no stronger than its own rarity beside that of the word.
		f.postings = r.merge(f.postings, known, variantWeight*min(1, rarity(having, c.Code)/ownRarity))
	}
	for _, p := range f.postings[:placed] {
		r.places[p.entry] = 0
	}
}

// read appends the entries that have one spelling, and counts those outside tests. It adds to fileCounts, unless that is nil.
func (r *reader) read(postings []posting, spelling string, fileCounts []float32) (_ []posting, having int) {
	r.corpus.Postings(spelling, func(p corpus.Posting, entry *corpus.Entry) {
		var count, times float32
		next := posting{entry: p.Entry, file: p.File, strength: 1, inName: indicator(p.Counts[corpus.Name] > 0)}
		for i, n := range p.Counts {
			if f := &fields[i]; n > 0 {
				count += f.weight * float32(n) / (1 - f.slope + f.slope*float32(entry.Lengths[i])/f.usual)
				next.fields, times = next.fields|1<<i, times+float32(n)
			}
		}
		if fileCounts != nil {
			fileCounts[p.File] += times
		}
		next.score = count / (count + saturation)
		postings = append(postings, next)
		if !entry.Is(corpus.Test | corpus.SharesPassage) {
			having++
		}
	})
	return postings, having
}

// merge weakens the postings that follow the known ones, and keeps one for each entry.
func (r *reader) merge(postings []posting, known int, strength float32) []posting {
	merged := postings[:known]
	for _, p := range postings[known:] {
		p.score, p.strength, p.inName = p.score*strength, strength, p.inName*strength
		if at := r.places[p.entry]; at > 0 {
			old := &merged[at-1]
			old.score, old.strength, old.inName, old.fields = max(old.score, p.score), max(old.strength, p.strength), max(old.inName, p.inName), old.fields|p.fields
		} else {
			merged = append(merged, p)
		}
	}
	return merged
}
