package rank

import (
	"math"
	"slices"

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

// A role is what a term is in the question.
type role int

const (
	asWord role = iota
	asIdentifier
	asCompound
	asPhrase
)

// A found is a term of the question, and where the code has it.
type found struct {
	role     role
	weight   float32
	inTitle  bool
	postings []posting
}

// A fileMatch is how well the text of a whole file, and its name, have the question's words.
type fileMatch struct{ score, name float32 }

// A wordMatch is what the question's words say about the corpus. Its cost is that of their postings.
type wordMatch struct {
	corpus *corpus.Corpus
	found  []found
	// possible is the weight of all the words, and of those in the title.
	possible, possibleInTitle float32
	// scores is by entry, and best the greatest of them outside tests.
	scores  []float32
	best    float32
	touched []posting // one for each entry with a score
	// files is by position in the corpus.
	files    []fileMatch
	bestFile float32

	// places has, by entry, the position plus one in the postings of the term at hand.
	places     []int32
	fileCounts []float32
	// codeFiles counts the files that are not tests, and fileWords is their mean length.
	codeFiles int
	fileWords float32
}

func matchWords(c *corpus.Corpus, q *question) *wordMatch {
	m := &wordMatch{
		corpus: c, scores: make([]float32, c.Len), places: make([]int32, c.Len), files: make([]fileMatch, len(c.Files)), fileCounts: make([]float32, len(c.Files)),
		possible: tiny, possibleInTitle: tiny, best: tiny, bestFile: tiny,
	}
	for f := range c.Files {
		m.fileWords += float32(c.Files[f].Words) / float32(len(c.Files))
		if !c.Files[f].Test {
			m.codeFiles++
		}
	}
	for _, t := range q.words {
		m.addWord(t)
	}
	for _, t := range q.identifiers {
		m.addExact(t, asIdentifier)
	}
	for _, t := range q.compounds {
		if !slices.ContainsFunc(q.identifiers, func(other term) bool { return other.stem == t.stem }) {
			m.addExact(t, asCompound)
		}
	}
	for _, phrase := range q.phrases {
		if postings, _ := m.read(nil, phrase, 1, 0); len(postings) > 0 {
			m.keep(found{role: asPhrase, weight: float32(1 / math.Sqrt(float64(len(postings)))), postings: postings}, 8)
		}
	}
	for _, p := range m.touched {
		if !c.Files[p.file].Test || q.forTests {
			m.best, m.bestFile = max(m.best, m.scores[p.entry]), max(m.bestFile, m.files[p.file].score)
		}
	}
	if m.best == tiny { // only tests have the words
		m.best, m.bestFile = m.possible, m.possible
	}
	return m
}

// tiny keeps a divisor above zero.
const tiny = 1e-6

// read merges the entries that have one spelling into postings, and counts those outside tests.
// A variant is no stronger than its own rarity beside that of the word, if that is given.
func (m *wordMatch) read(postings []posting, spelling string, strength, wordRarity float32) (_ []posting, having int) {
	known := len(postings)
	m.corpus.Postings(spelling, func(p corpus.Posting, entry *corpus.Entry) {
		var count float32
		next := posting{entry: p.Entry, file: p.File}
		for i, n := range p.Counts {
			if f := &fields[i]; n > 0 {
				count += f.weight * float32(n) / (1 - f.slope + f.slope*float32(entry.Lengths[i])/f.usual)
				next.fields |= 1 << i
				m.fileCounts[p.File] += float32(n)
			}
		}
		next.score = count / (count + saturation)
		postings = append(postings, next)
		if !entry.Is(corpus.Test | corpus.SharesPassage) {
			having++
		}
	})
	if wordRarity > 0 {
		strength *= min(1, rarity(having, m.corpus.Code)/wordRarity)
	}
	merged := postings[:known]
	for _, p := range postings[known:] {
		p.score, p.strength, p.inName = p.score*strength, strength, strength*indicator(p.fields&(1<<corpus.Name) != 0)
		if at := m.places[p.entry]; at > 0 {
			old := &merged[at-1]
			old.score, old.strength, old.inName, old.fields = max(old.score, p.score), max(old.strength, p.strength), max(old.inName, p.inName), old.fields|p.fields
		} else {
			merged = append(merged, p)
			m.places[p.entry] = int32(len(merged))
		}
	}
	return merged, having
}

func (m *wordMatch) addWord(t term) {
	clear(m.fileCounts)
	postings, having := m.read(nil, t.stem, 1, 0)
	m.addToFiles(t)
	// A word that the code lacks is rare, but not infinitely so.
	wordRarity := rarity(max(having, min(3, m.corpus.Code/2)), m.corpus.Code)
	for _, variant := range spellings(m.corpus, t.word, t.stem) {
		postings, _ = m.read(postings, variant, variantWeight, wordRarity)
	}
	weight := wordRarity * t.emphasis()
	m.possible, m.possibleInTitle = m.possible+weight, m.possibleInTitle+weight*indicator(t.inTitle)
	m.keep(found{asWord, weight, t.inTitle, postings}, 1)
}

func (m *wordMatch) addExact(t term, role role) {
	if postings, having := m.read(nil, t.stem, 1, 0); len(postings) > 0 {
		m.keep(found{role, rarity(having, m.corpus.Code) * t.emphasis(), t.inTitle, postings}, 0.7)
	}
}

// keep adds a term to the scores, and readies m for the next.
func (m *wordMatch) keep(f found, part float32) {
	m.found = append(m.found, f)
	for _, p := range f.postings {
		if m.scores[p.entry] == 0 {
			m.touched = append(m.touched, p)
		}
		m.scores[p.entry] += part * f.weight * p.score
		m.places[p.entry] = 0
		if p.inName > 0 && p.entry == m.corpus.Files[p.file].First {
			m.files[p.file].name += f.weight * p.inName
		}
	}
}

// addToFiles scores whole files by plain BM25.
func (m *wordMatch) addToFiles(t term) {
	having := 0
	for f, count := range m.fileCounts {
		if count > 0 && !m.corpus.Files[f].Test {
			having++
		}
	}
	weight := rarity(having, m.codeFiles) * t.emphasis()
	for f, count := range m.fileCounts {
		if count > 0 {
			m.files[f].score += weight * count / (count + fileSaturation*(0.25+0.75*float32(m.corpus.Files[f].Words)/m.fileWords))
		}
	}
}
