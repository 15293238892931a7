// Package rank orders definitions by how well they answer a question.
package rank

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"greppy/index/facts"
	"greppy/index/meaning"
	"greppy/index/meaning/corpus"
	"greppy/index/store"
)

const (
	// poolSize is how many candidates get a closer look, unless more are asked for.
	poolSize = 200
	// The thresholds of plausible. They lean toward answering: a wrong "no match" costs more than a weak hit.
	leastWords, leastSimilarity = 0.2, 0.27
	// ampleEntries is the size of repository from which leastSimilarity applies in full.
	ampleEntries = 5000
)

// Options narrow a search.
type Options struct {
	// Limit is the most hits to return; 0 is every plausible one.
	Limit int
	// File and Kind say which definitions may be hits.
	File func(path string) bool
	Kind func(facts.Kind) bool
	// VectorsOnly ignores the question's words, which shows what the vectors do alone.
	VectorsOnly bool
}

// A Hit is a definition, and its score from 0 to 1.
type Hit struct {
	facts.Sym
	Score float64
	// Weak says that it is unlikely to be what was asked for.
	Weak bool
	// FarAhead says of the first hit that it is likelier than all the others together.
	FarAhead bool
}

type candidate struct {
	entry int32
	score float32
	// relevance is 1 for the roughly best candidate, and falls quickly from there.
	relevance float32
	signals   [signals]float32
}

// A search is the state of one question. Slices are by entry, or by position in corpus.Files.
type search struct {
	snapshot    *store.Snapshot
	corpus      *corpus.Corpus
	question    question
	entries     []*corpus.Entry
	fileOf      []int32
	fileLengths []float32 // beside the mean

	matches   []match
	fileWords []float32

	similarity      []float32
	mean, deviation float32
}

func newSearch(x *meaning.Index, text string, vectorsOnly bool) *search {
	c := x.Corpus
	s := &search{
		snapshot: x.Snapshot, corpus: c, question: parse(text),
		entries: make([]*corpus.Entry, 0, c.Len), fileOf: make([]int32, 0, c.Len), fileLengths: make([]float32, len(c.Files)),
	}
	var total float32
	for f, file := range c.Files {
		length := 1
		for i := range file.Entries {
			s.entries, s.fileOf = append(s.entries, &file.Entries[i]), append(s.fileOf, int32(f))
			for _, n := range file.Entries[i].Lengths {
				length += int(n)
			}
		}
		s.fileLengths[f] = float32(length)
		total += float32(length)
	}
	for f := range s.fileLengths {
		s.fileLengths[f] *= float32(len(c.Files)) / total
	}
	if vectorsOnly {
		s.question = question{breadth: s.question.breadth}
	}
	var comparing sync.WaitGroup
	comparing.Go(func() { s.compare(x, text) })
	s.matchWords()
	comparing.Wait()
	return s
}

func byScore(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.entry, b.entry))
}

// pool returns the best candidates by a rough score that is cheap enough for every entry.
func (s *search) pool(options Options, size int) []candidate {
	type rough struct {
		entry int32
		score float32
	}
	var best []rough
	floor := float32(math.Inf(-1))
	trim := func() {
		slices.SortFunc(best, func(a, b rough) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.entry, b.entry)) })
		if len(best) > size {
			best, floor = best[:size], best[size-1].score
		}
	}
	for f := range s.corpus.Files {
		file := &s.corpus.Files[f]
		path := s.snapshot.Path(file.ID)
		if !options.File(path) {
			continue
		}
		shared := 0.3*s.matches[file.First].name - 0.3*indicator(isPeripheral(path))
		for i := 1; i < len(file.Entries); i++ {
			entry, number := &file.Entries[i], file.First+int32(i)
			if s.similarity == nil && s.matches[number].score == 0 && s.inPath(int32(f)) == 0 {
				continue
			}
			score := shared + s.closeness(number) + 1.2*s.matches[number].score + 0.1*indicator(entry.Kind.Callable()) -
				0.5*s.unwantedTest(entry) - 0.3*indicator(entry.Is(corpus.SharesPassage|corpus.Generated) || isProse(entry.Kind))
			if slices.Contains(s.question.names, entry.Name) {
				score += 0.3 + 0.7*indicator(s.question.bare)
			}
			if score > floor && options.Kind(entry.Kind) {
				best = append(best, rough{number, score})
				if len(best)/2 >= size {
					trim()
				}
			}
		}
	}
	trim()
	pool := make([]candidate, len(best))
	for i, r := range best {
		pool[i] = candidate{entry: r.entry, relevance: float32(math.Exp(float64(4 * (r.score - best[0].score))))}
	}
	return pool
}

// Search returns the best answers to a question, or none if nothing is plausible.
func Search(x *meaning.Index, text string, options Options) []Hit {
	s := newSearch(x, text, options.VectorsOnly)
	pool := s.pool(options, max(poolSize, options.Limit))
	if !slices.ContainsFunc(pool, s.plausible) {
		return nil
	}
	s.measure(pool)
	for i := range pool {
		for signal, value := range pool[i].signals {
			pool[i].score += weights[signal].at(s.question.breadth) * value
		}
	}
	s.diversify(pool)
	isFarAhead := len(pool) == 1 || pool[0].score-pool[1].score > 2
	if options.Limit > 0 {
		pool = pool[:min(len(pool), options.Limit)]
	} else {
		pool = slices.DeleteFunc(pool, func(c candidate) bool { return !s.plausible(c) })
	}
	hits := make([]Hit, len(pool))
	for i, c := range pool {
		hits[i] = Hit{
			Sym:   facts.Sym{File: s.corpus.Files[s.fileOf[c.entry]].ID, Def: s.entries[c.entry].Def},
			Score: 1 / (1 + math.Exp(float64(evenScore-c.score)/4)), Weak: c.score < evenScore-4, FarAhead: i == 0 && isFarAhead,
		}
	}
	return hits
}

// diversify sorts the pool, after charging each candidate for the better ones of its file.
func (s *search) diversify(pool []candidate) {
	slices.SortFunc(pool, byScore)
	charge, before := crowding.at(s.question.breadth*s.question.breadth), map[int32]int{}
	for i := range pool {
		file := s.fileOf[pool[i].entry]
		pool[i].score -= charge * float32(math.Log1p(float64(before[file])))
		before[file]++
	}
	slices.SortFunc(pool, byScore)
}

// inPath is the share of the question that a file's path has.
func (s *search) inPath(file int32) float32 {
	m := &s.matches[s.corpus.Files[file].First]
	return min(m.name+m.owner, 1)
}

// plausible reports whether a candidate has a fair share of the question's words,
// or is a fair part of the way from an unrelated text to the question itself.
func (s *search) plausible(c candidate) bool {
	words := max(s.matches[c.entry].present, s.inPath(s.fileOf[c.entry]))
	if s.similarity == nil || s.similarity[c.entry] == unknown {
		return words >= leastWords
	}
	// The best of n unrelated entries is about the root of ln n deviations from their mean.
	least := leastSimilarity * float32(math.Sqrt(math.Log(float64(min(len(s.entries), ampleEntries)))/math.Log(ampleEntries)))
	return words > variantWeight+0.05 || (s.similarity[c.entry]-s.mean)/(1-s.mean)+words/4 >= least
}
