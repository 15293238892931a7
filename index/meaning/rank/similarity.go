package rank

import (
	"math"
	"slices"
	"sync"

	"greppy/index/meaning/corpus"
	"greppy/index/meaning/vectors"
)

// A vectorMatch is what the model says about the question.
type vectorMatch struct {
	whole, title vectors.Vector
	// mean and deviation are those of an unrelated definition's cosine.
	mean, deviation float32
	// usual are some of the repository's vectors.
	usual []vectors.Vector
}

const (
	// fewVectors is the number below which a repository cannot show what being unrelated looks like.
	fewVectors = 64
	// usualDeviation is a share of the distance from the mean cosine to 1.
	usualDeviation = 0.1
	// ownersEmbedded is how many of the best candidates have the vectors of their owner and file made too.
	ownersEmbedded = 24
)

// unrelated is a passage that answers nothing.
var unrelated = [...]string{
	corpus.AsWords: "handler. base. impl args kwargs obj. src lib",
	corpus.AsCode:  "src/lib/base.py Handler.impl\n\ndef impl(self, *args, **kwargs): return self.obj",
}

// embedQuestion starts the model, and returns a function that waits for it.
func (s *search) embedQuestion() func() *vectorMatch {
	var running sync.WaitGroup
	m := new(vectorMatch)
	running.Go(func() { m.whole = s.index.Embed(s.question.text) })
	hasBody := s.question.title != s.question.text
	if hasBody {
		running.Go(func() { m.title = s.index.Embed(s.question.title) })
	}
	return func() *vectorMatch {
		if running.Wait(); !hasBody {
			m.title = m.whole
		}
		return m
	}
}

func (s *search) vector(entry *corpus.Entry) (vectors.Vector, bool) {
	return s.index.Vector(s.corpus.Key(entry))
}

// embedCandidates has the vectors made that the best of the pool lack. Tests get theirs only if they are what is wanted.
func (s *search) embedCandidates(pool []candidate) {
	lacks := func(c candidate) bool {
		_, ok := s.vector(c.Entry)
		return !ok && (!c.Is(corpus.Test) || s.question.forTests)
	}
	onlyTests := !slices.ContainsFunc(pool, func(c candidate) bool { return !c.Is(corpus.Test) })
	if !onlyTests && !slices.ContainsFunc(pool, lacks) {
		return
	}
	s.score(pool)
	var wanted []int32
	for i, c := range pool {
		if c.Is(corpus.Test) && !s.question.forTests && !onlyTests {
			continue
		}
		file, entries := &s.corpus.Files[c.file], []int32{c.number}
		if i < ownersEmbedded {
			entries = append(entries, file.First)
		}
		if i < ownersEmbedded && isDocumentedType(&file.Entries[c.owner-file.First]) {
			entries = append(entries, c.owner)
		}
		for _, entry := range entries {
			if !slices.Contains(wanted, entry) {
				wanted = append(wanted, entry)
			}
		}
	}
	s.index.Ensure(wanted)
}

// A spread gathers the mean and deviation of some numbers.
type spread struct{ count, sum, squares float64 }

func (s *spread) add(value float32, times int) {
	n, v := float64(times), float64(value)
	s.count, s.sum, s.squares = s.count+n, s.sum+n*v, s.squares+n*v*v
}

func (s *spread) measure() (mean, deviation float32) {
	m := s.sum / s.count
	return float32(m), float32(math.Sqrt(max(s.squares/s.count-m*m, tiny)))
}

// byVectors sets the scale of m, and returns the candidates that it brings. Only a tree that is mostly embedded
// is searched whole, and the size of those is bounded. It returns false if there are no vectors to go by.
func (s *search) byVectors(m *vectorMatch, pool []candidate) ([]rough, bool) {
	var cosines []rough
	var all spread
	add := func(f, number int32, entry *corpus.Entry) {
		if v, ok := s.vector(entry); ok {
			cosines = append(cosines, rough{number, f, m.whole.Cosine(v)})
			if !entry.Is(corpus.SharesPassage) {
				all.add(cosines[len(cosines)-1].score, 1)
			}
		}
	}
	isDense := 2*s.index.Vectors() > s.corpus.Code
	if isDense {
		for f := range s.corpus.Files {
			file := &s.corpus.Files[f]
			for i := range file.Entries {
				if entry := &file.Entries[i]; !entry.Is(corpus.Test) || s.question.forTests {
					add(int32(f), file.First+int32(i), entry)
				}
			}
		}
	}
	if all.count == 0 {
		isDense = false
		for i := range pool {
			add(pool[i].file, pool[i].number, pool[i].Entry)
		}
	}
	if all.count == 0 {
		return nil, false
	}
	for i := 0; i < len(cosines); i += len(cosines)/24 + 1 {
		file := &s.corpus.Files[cosines[i].file]
		v, _ := s.vector(&file.Entries[cosines[i].number-file.First])
		m.usual = append(m.usual, v)
	}
	if lacking := fewVectors - int(all.count); lacking > 0 {
		// An unrelated text makes up the number.
		cosine := m.whole.Cosine(s.index.Embed(unrelated[s.corpus.Form]))
		all.add(cosine+usualDeviation*(1-cosine), (lacking+1)/2)
		all.add(cosine-usualDeviation*(1-cosine), lacking/2)
	} else if !isDense {
		// The candidates are closer than the rest of the tree, by about their own deviation.
		m.mean, m.deviation = all.measure()
		m.mean -= m.deviation
		return nil, true
	}
	m.mean, m.deviation = all.measure()
	list := newShortlist(max(vectorPool, s.options.Limit))
	owner, ofOwner := uint32(0), float32(0)
	for _, r := range cosines {
		file := &s.corpus.Files[r.file]
		entry, closeness := &file.Entries[r.number-file.First], m.closeness(r.score)
		if isDocumentedType(entry) {
			owner, ofOwner = entry.Name, closeness
		} else if entry.Owner == owner {
			closeness = max(closeness, (closeness+ofOwner)/2)
		}
		if closeness > 0 {
			s.offer(list, r.file, r.number, vectorPart*closeness)
		}
	}
	return list.sorted(), true
}

// vectorPart is the weight of closeness in a rough score.
const vectorPart = 2

// closeness is a cosine in units of four standard deviations from the mean, as models
// differ in the range of their cosines, and questions do too.
func (m *vectorMatch) closeness(cosine float32) float32 {
	// A question that half of the code is about has a wide spread, so the usual one counts as much.
	deviation := math.Sqrt(float64(m.deviation * usualDeviation * max(1-m.mean, tiny)))
	return (cosine - m.mean) / (4 * float32(deviation))
}

func isDocumentedType(entry *corpus.Entry) bool {
	return entry.Kind.IsType() && entry.Lengths[corpus.Summary] > 0
}
