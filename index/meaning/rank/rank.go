// Package rank orders definitions by how well they answer a question.
package rank

import (
	"math"
	"slices"

	"greppy/index/facts"
	"greppy/index/meaning"
	"greppy/index/meaning/corpus"
)

// Options narrow a search.
type Options struct {
	// Limit is the most hits to return; 0 is every plausible one.
	Limit int
	// File and Kind say which definitions may be hits.
	File func(path string) bool
	Kind func(facts.Kind) bool
	// Frames are the definitions in the question's stack trace, the innermost first.
	Frames []facts.Sym
	// VectorsOnly ignores the question's words, which shows what the vectors do alone.
	VectorsOnly bool
}

// A search is the state of one question.
type search struct {
	index    *meaning.Index
	corpus   *corpus.Corpus
	options  Options
	question question
	priors   []filePrior // by position in corpus.Files
	words    *wordMatch
	vectors  *vectorMatch // nil if there are none
	counted  *linkTable   // the last one that was made
}

func newSearch(x *meaning.Index, text string, options Options) *search {
	s := &search{index: x, corpus: x.Corpus, options: options, question: parse(text), priors: make([]filePrior, len(x.Corpus.Files))}
	if q := s.question; options.VectorsOnly {
		s.question = question{text: q.text, title: q.title, style: q.style}
	}
	return s
}

// candidates returns the pool: what the words bring, and then what the vectors do.
func (s *search) candidates(useModel bool) []candidate {
	var embedded func() *vectorMatch
	if useModel {
		embedded = s.embedQuestion()
	}
	s.words = matchWords(s.corpus, &s.question)
	pool := s.join(nil, s.byWords())
	if useModel {
		s.embedCandidates(pool)
		m := embedded()
		if more, ok := s.byVectors(m, pool); ok {
			s.vectors, pool = m, s.join(pool, more)
		}
	}
	return pool
}

// score measures the pool, and sorts it.
func (s *search) score(pool []candidate) {
	s.measure(pool)
	by := byWords
	if s.vectors != nil {
		by = byBoth
	}
	order(pool, weights.blend(by, s.question.style), s.question.style)
}

// order sorts a measured pool, after charging each candidate for the better ones of its file.
func order(pool []candidate, weights *[signals]float32, style [styles]float32) {
	for i := range pool {
		pool[i].score = dot(weights[:], pool[i].signals[:])
	}
	slices.SortFunc(pool, byScore)
	charge, before := crowding+topicCrowding*style[topic]*style[topic], map[int32]int{}
	for i := range pool {
		pool[i].score -= charge * float32(math.Log1p(float64(before[pool[i].file])))
		before[pool[i].file]++
	}
	slices.SortFunc(pool, byScore)
}

func dot(a, b []float32) (sum float32) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func (s *search) sym(c *candidate) facts.Sym {
	return facts.Sym{File: s.corpus.Files[c.file].ID, Def: c.Def}
}

// Search returns the best answers to a question, or none if nothing is plausible.
func Search(x *meaning.Index, text string, options Options) []Hit {
	s := newSearch(x, text, options)
	pool := s.candidates(x.Usable())
	s.score(pool)
	return s.hits(pool)
}
