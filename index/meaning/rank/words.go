package rank

import (
	"slices"

	"greppy/index/meaning/corpus"
)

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
	term
	role     role
	weight   float32
	postings []posting
	// fileCounts says, for a word, how often each file has its stem.
	fileCounts []float32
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
	scores []float32
	best   float32
	// files is by position in the corpus.
	files    []fileMatch
	bestFile float32

	// codeFiles counts the files that are not tests, and fileWords is their mean length.
	codeFiles int
	fileWords float32
}

func matchWords(c *corpus.Corpus, q *question) *wordMatch {
	m := &wordMatch{
		corpus: c, scores: make([]float32, c.Len), files: make([]fileMatch, len(c.Files)),
		possible: tiny, possibleInTitle: tiny, best: tiny, bestFile: tiny,
	}
	for f := range c.Files {
		m.fileWords += float32(c.Files[f].Words) / float32(len(c.Files))
		if !c.Files[f].Test {
			m.codeFiles++
		}
	}
	for _, f := range lookUp(c, q) {
		m.add(f)
	}
	for f := range c.Files {
		if file := &c.Files[f]; !file.Test || q.forTests {
			if best := slices.Max(m.scoresIn(file)); best > 0 {
				m.best, m.bestFile = max(m.best, best), max(m.bestFile, m.files[f].score)
			}
		}
	}
	if m.best == tiny { // only tests have the words
		m.best, m.bestFile = m.possible, m.possible
	}
	return m
}

// tiny keeps a divisor above zero.
const tiny = 1e-6

func (m *wordMatch) scoresIn(file *corpus.File) []float32 {
	return m.scores[file.First:][:len(file.Entries)]
}

// parts is what a term of each role counts for in an entry's score.
var parts = [...]float32{asWord: 1, asIdentifier: 0.7, asCompound: 0.7, asPhrase: 8}

// add adds a term to the scores.
func (m *wordMatch) add(f found) {
	if f.role == asWord {
		m.addToFiles(f)
		m.possible, m.possibleInTitle = m.possible+f.weight, m.possibleInTitle+f.weight*indicator(f.inTitle)
	} else if len(f.postings) == 0 {
		return
	}
	m.found = append(m.found, f)
	for _, p := range f.postings {
		m.scores[p.entry] += parts[f.role] * f.weight * p.score
		if p.inName > 0 && p.entry == m.corpus.Files[p.file].First {
			m.files[p.file].name += f.weight * p.inName
		}
	}
}

// addToFiles scores whole files by plain BM25.
func (m *wordMatch) addToFiles(word found) {
	having := 0
	for f, count := range word.fileCounts {
		if count > 0 && !m.corpus.Files[f].Test {
			having++
		}
	}
	weight := rarity(having, m.codeFiles) * word.emphasis()
	for f, count := range word.fileCounts {
		if count > 0 {
			m.files[f].score += weight * count / (count + fileSaturation*(0.25+0.75*float32(m.corpus.Files[f].Words)/m.fileWords))
		}
	}
}
