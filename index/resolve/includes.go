package resolve

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
)

// includeGraph knows which files take in which as text. What a header takes in is worked out once, for all that include it.
type includeGraph struct {
	sync.RWMutex
	// numbers has a number for each file that was seen to be included, and files has them by those.
	numbers map[facts.FileID]int
	files   []facts.FileID
	direct  map[facts.FileID][]facts.FileID
	takenIn map[facts.FileID]bitSet
}

type includeGraphKey struct{}

type bitSet []uint64

func (s bitSet) has(n int) bool { return n/64 < len(s) && s[n/64]&(1<<(n%64)) != 0 }

func (s *bitSet) grow(words int) { *s = append(*s, make(bitSet, max(words-len(*s), 0))...) }

func (s *bitSet) add(n int) {
	s.grow(n/64 + 1)
	(*s)[n/64] |= 1 << (n % 64)
}

func (s *bitSet) addAll(other bitSet) {
	s.grow(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}

// includesOf has the graph locked for reading, and what a file takes in.
func (b *Binder) includesOf(from facts.FileID) (*includeGraph, bitSet) {
	g := repo.Once(b.Repo, includeGraphKey{}, func() *includeGraph {
		return &includeGraph{numbers: map[facts.FileID]int{}, direct: map[facts.FileID][]facts.FileID{}, takenIn: map[facts.FileID]bitSet{}}
	})
	g.RLock()
	if _, isKnown := g.takenIn[from]; !isKnown {
		g.RUnlock()
		g.Lock()
		g.explore(b, from)
		g.Unlock()
		g.RLock()
	}
	return g, g.takenIn[from]
}

// explore works out what a file takes in, and before that what those do.
func (g *includeGraph) explore(b *Binder, from facts.FileID) {
	if _, isStarted := g.direct[from]; isStarted {
		return
	}
	g.direct[from] = nil
	for _, target := range g.read(b, from) {
		g.explore(b, target)
	}
	// In a cycle some are not done yet, and are walked through.
	var reached bitSet
	for queue := []facts.FileID{from}; len(queue) > 0; queue = queue[1:] {
		for _, target := range g.direct[queue[0]] {
			if reached.has(g.numbers[target]) {
				continue
			}
			reached.add(g.numbers[target])
			if further, isDone := g.takenIn[target]; isDone {
				reached.addAll(further)
				continue
			}
			if _, isStarted := g.direct[target]; !isStarted {
				g.explore(b, target)
			}
			queue = append(queue, target)
		}
	}
	g.takenIn[from] = reached
}

// read notes the files that one includes directly.
func (g *includeGraph) read(b *Binder, from facts.FileID) (targets []facts.FileID) {
	f := b.File(from)
	for _, d := range f.Named(facts.Include) {
		targets = append(targets, b.included(from, f.Node(d.Type).Name)...)
	}
	for _, target := range targets {
		if _, isNumbered := g.numbers[target]; !isNumbered {
			g.numbers[target], g.files = len(g.files), append(g.files, target)
		}
	}
	g.direct[from] = targets
	return targets
}

// includes reports whether from is file, or takes it in as text, directly or not.
func (b *Binder) includes(from, file facts.FileID) bool {
	if from == file || from < 0 {
		return from == file
	}
	g, takenIn := b.includesOf(from)
	defer g.RUnlock()
	n, isNumbered := g.numbers[file]
	return isNumbered && takenIn.has(n)
}

// inReach narrows many definitions, which are in order, towards those in a file and in what it takes in.
func (b *Binder) inReach(syms []facts.Sym, from facts.FileID) (near []facts.Sym) {
	if len(syms) <= few || from < 0 {
		return syms
	}
	files := []facts.FileID{from}
	g, takenIn := b.includesOf(from)
	defer g.RUnlock()
	for i, word := range takenIn {
		for ; word != 0; word &= word - 1 {
			files = append(files, g.files[64*i+bits.TrailingZeros64(word)])
		}
		if len(files) > len(syms) {
			return syms
		}
	}
	for _, file := range files {
		at, _ := slices.BinarySearchFunc(syms, Top(file), bySource)
		for ; at < len(syms) && syms[at].File == file; at++ {
			near = append(near, syms[at])
		}
	}
	return near
}

// included finds the file that a path means. No build settings are read: a path that is not
// beside its file means the nearest that ends so.
func (b *Binder) included(from facts.FileID, written string) []facts.FileID {
	if id, ok := b.Lookup(repo.Join(b.Dir(from), written)); ok {
		return []facts.FileID{id}
	}
	return b.ClosestFiles(b.EndingIn(strings.TrimLeft(written, "./")), b.Path(from))
}
