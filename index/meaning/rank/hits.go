package rank

import (
	"math"

	"greppy/index/facts"
	"greppy/index/meaning/corpus"
)

// A Hit is a definition, and its score from 0 to 1.
type Hit struct {
	facts.Sym
	Score float64
	// Weak says that it is unlikely to be what was asked for.
	Weak bool
	// FarAhead says of the first hit that it is much likelier than all the others together.
	FarAhead bool
}

// TestQuality measures how often these thresholds are right.
const (
	// A hit is weak below this chance among the candidates, and far ahead above that one.
	weakChance, farAheadChance = 0.15, 0.8
	// An answer is weak unless some candidate has this much support.
	firmSupport = 1.6
	// leastShare is the share of the question's words that is plausible without a vector.
	leastShare = 0.2
	// ampleEntries is the size of repository from which leastLift applies in full.
	ampleEntries = 5000
)

// leastLift is how far a plausible candidate is on the way from an unrelated text to the question itself. It depends on
// the kind of model, and leans toward answering: a wrong "no match" costs more than a weak hit.
var leastLift = [...]float32{corpus.AsWords: 0.27, corpus.AsCode: 0.215}

// support says how much a candidate has to do with the question, whatever the others have. From 1 on it is plausible.
func (s *search) support(c *candidate) float32 {
	if c.signals[frame] > 0 || c.signals[message] > 0 {
		return firmSupport
	}
	if s.vectors == nil {
		return c.share / leastShare
	}
	cosine, ok := s.cosine(c.Entry)
	if !ok {
		return c.share / (2 * leastShare)
	}
	// The best of n unrelated entries is about the root of ln n deviations from their mean.
	chance := float32(math.Sqrt(math.Log(float64(min(s.corpus.Len+1, ampleEntries))) / math.Log(ampleEntries)))
	lift := (cosine - s.vectors.mean) / (1 - s.vectors.mean)
	return max((lift+c.share/4)/(chance*leastLift[s.corpus.Form]), c.share/(variantWeight+0.05))
}

// hits turns a sorted pool into the answer.
func (s *search) hits(pool []candidate) (hits []Hit) {
	var best float32
	var odds float64
	for i := range pool {
		best, odds = max(best, s.support(&pool[i])), odds+math.Exp(float64(pool[i].score-pool[0].score))
	}
	if best < 1 {
		return nil
	}
	// A topic's first row stands for a file, and not for itself.
	wantsOne := s.question.style[topic] < 0.5 || s.question.bare
	for i := range pool {
		c := &pool[i]
		if s.options.Limit > 0 && len(hits) == s.options.Limit {
			break
		}
		// It may be here only as the neighbour of a match.
		isUnrelated := s.support(c) == 0 && c.signals[preambleLead] == 0
		if isUnrelated || s.options.Limit == 0 && s.support(c) < 1 {
			continue
		}
		chance := math.Exp(float64(c.score-pool[0].score)) / odds
		isWeak := best < firmSupport || chance < weakChance
		// The root spreads the scores of a long answer over their three decimals.
		hits = append(hits, Hit{Sym: s.sym(c), Score: 0.99 * math.Pow(chance, 0.25), Weak: isWeak, FarAhead: !isWeak && wantsOne && chance > farAheadChance})
	}
	return hits
}
