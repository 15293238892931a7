package rank

import (
	"cmp"
	"math"
	"path"
	"slices"

	"greppy/index/facts"
	"greppy/index/meaning/corpus"
)

const (
	// wordPool and vectorPool are how many candidates each brings, unless more are asked for.
	wordPool, vectorPool = 200, 100
	// wholeFiles is how many of the best files compete with all their definitions, and not only those with some word.
	wholeFiles = 12
)

// A candidate is a definition that gets a closer look.
type candidate struct {
	*corpus.Entry
	number, file int32
	// owner is the number of the entry that it is a member of, or else of its file's.
	owner int32
	// relevance is 1 for the roughly best candidate, and falls quickly from there.
	relevance float32
	signals   [signals]float32
	score     float32
	// share is how much of the question, or of its title, the candidate or its path has.
	share float32
}

func byScore(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.number, b.number))
}

type rough struct {
	number, file int32
	score        float32
}

// A shortlist keeps the best of the entries that it is offered.
type shortlist struct {
	size  int
	best  []rough
	floor float32
}

func newShortlist(size int) *shortlist { return &shortlist{size: size, floor: float32(math.Inf(-1))} }

func (l *shortlist) offer(r rough) {
	if r.score >= l.floor {
		if l.best = append(l.best, r); len(l.best)/2 >= l.size {
			l.sorted()
		}
	}
}

func (l *shortlist) sorted() []rough {
	slices.SortFunc(l.best, func(a, b rough) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.number, b.number)) })
	if l.best = slices.Compact(l.best); len(l.best) > l.size {
		l.best, l.floor = l.best[:l.size], l.best[l.size-1].score
	}
	return l.best
}

// A filePrior is what a file's place says about its definitions. It is worked out when first needed.
type filePrior struct {
	known, wanted, peripheral, named, directoryNamed bool
}

func (s *search) prior(f int32) *filePrior {
	p := &s.priors[f]
	if !p.known {
		file := s.path(f)
		*p = filePrior{
			known: true, wanted: s.options.File(file), peripheral: isPeripheral(file),
			named: s.question.namesFile(file), directoryNamed: s.question.namesPath(path.Dir(file), 1),
		}
	}
	return p
}

func (s *search) path(f int32) string { return s.index.Snapshot.Path(s.corpus.Files[f].ID) }

// roughScore is cheap enough for every entry that has a word, and mostly from 0 to 2.
func (s *search) roughScore(f, number int32, entry *corpus.Entry) float32 {
	p, m := s.prior(f), s.words.files[f]
	score := s.words.scores[number]/s.words.best + 0.3*m.score/s.words.bestFile + 0.3*m.name/s.words.possible
	score += 0.15*indicator(entry.Kind.Callable()) + 0.15*indicator(p.named || p.directoryNamed) - 0.3*indicator(p.peripheral)
	score += s.question.style[report] * 0.15 * scaled(float32(entry.Lines))
	return score - 0.6*s.unwantedTest(entry) - 0.3*indicator(entry.Is(corpus.SharesPassage|corpus.Generated) || isProse(entry.Kind))
}

// nameBonus is the part of a rough score that takes a look-up.
func (s *search) nameBonus(entry *corpus.Entry) float32 {
	_, isNamed := s.question.names[entry.Name]
	return indicator(isNamed) * s.fullNameBonus()
}

func (s *search) fullNameBonus() float32 { return 0.3 + 0.7*indicator(s.question.bare) }

// offer puts a definition on a list, with a bonus on its rough score, if the options allow it.
func (s *search) offer(list *shortlist, f, number int32, bonus float32) {
	file := &s.corpus.Files[f]
	if number == file.First || !s.prior(f).wanted {
		return
	}
	entry := &file.Entries[number-file.First]
	if score := bonus + s.roughScore(f, number, entry); score+s.fullNameBonus() >= list.floor && s.options.Kind(entry.Kind) {
		list.offer(rough{number, f, score + s.nameBonus(entry)})
	}
}

// byWords returns the candidates that the question's words and frames bring.
func (s *search) byWords() []rough {
	list, files := newShortlist(max(wordPool, s.options.Limit)), newShortlist(wholeFiles)
	for f, m := range s.words.files {
		file := &s.corpus.Files[f]
		for i, score := range s.words.scoresIn(file) {
			if score > 0 {
				s.offer(list, int32(f), file.First+int32(i), 0)
			}
		}
		if m.score+m.name > 0 && s.prior(int32(f)).wanted {
			score := m.score/s.words.bestFile + m.name/s.words.possible + indicator(s.priors[f].named)
			files.offer(rough{number: int32(f), score: score - s.unwantedTest(&file.Entries[0])})
		}
	}
	for _, r := range files.sorted() {
		file := &s.corpus.Files[r.number]
		for i := range file.Entries {
			s.offer(list, r.number, file.First+int32(i), 0)
		}
	}
	frames := newShortlist(len(s.options.Frames))
	for _, frame := range s.options.Frames {
		f, ok := slices.BinarySearchFunc(s.corpus.Files, frame.File, func(f corpus.File, id facts.FileID) int { return cmp.Compare(f.ID, id) })
		if !ok {
			continue
		}
		if i := slices.IndexFunc(s.corpus.Files[f].Entries, func(e corpus.Entry) bool { return e.Def == frame.Def }); i > 0 {
			s.offer(frames, int32(f), s.corpus.Files[f].First+int32(i), 0)
		}
	}
	return append(list.sorted(), frames.sorted()...)
}

// join adds to the pool those that it lacks.
func (s *search) join(pool []candidate, more []rough) []candidate {
	has := map[int32]bool{}
	for i := range pool {
		has[pool[i].number] = true
	}
	pool = slices.Grow(pool, len(more))
	for _, r := range more {
		if has[r.number] {
			continue
		}
		has[r.number] = true
		file := &s.corpus.Files[r.file]
		c := candidate{Entry: &file.Entries[r.number-file.First], number: r.number, file: r.file, owner: file.First}
		for i := r.number - file.First - 1; i > 0 && c.Owner != 0; i-- {
			if e := &file.Entries[i]; e.Name == c.Owner && e.Kind != facts.Constructor {
				c.owner = file.First + i
				break
			}
		}
		pool = append(pool, c)
	}
	return pool
}
