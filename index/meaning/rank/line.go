package rank

import (
	"strings"

	"greppy/index/meaning"
	"greppy/index/meaning/corpus"
	"greppy/index/meaning/terms"
)

// LineScorer returns a function that gives the share of a question's words that a line has, from 0 to 1.
// Rare words count for more.
func LineScorer(x *meaning.Index, text string) func(line string) float64 {
	weights, total := map[string]float64{}, 1e-6
	for _, word := range parse(text).words {
		having := 0
		x.Corpus.Postings(word.stem, func(corpus.Posting, *corpus.Entry) { having++ })
		weights[word.stem] = float64(rarity(having, x.Corpus.Len) * word.emphasis())
		total += weights[word.stem]
	}
	return func(line string) (share float64) {
		seen := map[string]bool{}
		for word := range terms.Split(line) {
			if stem := terms.Stem(strings.ToLower(word)); !seen[stem] {
				share, seen[stem] = share+weights[stem]/total, true
			}
		}
		return share
	}
}
