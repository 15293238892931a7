package text

import (
	"iter"
	"math/bits"

	"greppy/index/walk"
)

// A fileSet has a bit for each file id.
type fileSet []uint64

// between yields the ids in a half-open range.
func (s fileSet) between(from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := from / 64; i*64 < to; i++ {
			for word := s[i]; word != 0; word &= word - 1 {
				if id := i*64 + bits.TrailingZeros64(word); from <= id && id < to && !yield(id) {
					return
				}
			}
		}
	}
}

func (s fileSet) keep(other fileSet) {
	for i := range s {
		s[i] &= other[i]
	}
}

func (s fileSet) add(other fileSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func noFiles(tree *walk.Tree) fileSet { return make(fileSet, tree.Len()/64+1) }

func allFiles(tree *walk.Tree) fileSet {
	s := noFiles(tree)
	for i := range s {
		s[i] = ^uint64(0)
	}
	return s
}
