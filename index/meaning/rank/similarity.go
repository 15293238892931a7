package rank

import (
	"math"

	"greppy/index/meaning"
	"greppy/index/meaning/corpus"
)

// compare fills in s.similarity, or leaves it nil if too few vectors are there.
//
// Models differ in the range of their cosines, and questions do too, so the
// unit is four standard deviations from the repository's mean.
func (s *search) compare(x *meaning.Index, text string) {
	if !x.Usable() {
		return
	}
	query, cosines := x.Embed(text), make([]float32, len(s.entries))
	var sum, squares float64
	found := 0
	for i, entry := range s.entries {
		if i > 0 && entry.Is(corpus.SharesPassage) && s.corpus.Key(entry) == s.corpus.Key(s.entries[i-1]) {
			cosines[i] = cosines[i-1]
			continue
		}
		v, ok := x.Vector(s.corpus.Key(entry))
		cosines[i] = unknown
		if ok {
			cosines[i] = query.Cosine(v)
		}
		if ok && !entry.Is(corpus.SharesPassage) {
			found, sum, squares = found+1, sum+float64(cosines[i]), squares+float64(cosines[i]*cosines[i])
		}
	}
	if found == 0 {
		return
	}
	if found < fewVectors {
		// A small repository cannot show what being unrelated looks like, so an unrelated text makes up the number.
		cosine, times := float64(query.Cosine(x.Embed(unrelated))), float64(fewVectors-found)
		found, sum, squares = fewVectors, sum+times*cosine, squares+times*(cosine*cosine+usualDeviation*usualDeviation)
	}
	mean := sum / float64(found)
	s.mean, s.deviation = float32(mean), float32(math.Sqrt(max(squares/float64(found)-mean*mean, 1e-6)))
	s.similarity = cosines
}

const (
	fewVectors     = 64
	usualDeviation = 0.04
	unrelated      = "handler. base. impl args kwargs obj. src lib"
)

// unknown stands for the cosine of an entry that has no vector yet.
const unknown = -2

// closeness is an entry's similarity to the question. Without a vector, it is what its words suggest.
func (s *search) closeness(entry int32) float32 {
	if s.similarity == nil || s.similarity[entry] == unknown {
		return 0.2 + 1.2*s.matches[entry].score
	}
	return (s.similarity[entry] - s.mean) / (4 * s.deviation)
}
