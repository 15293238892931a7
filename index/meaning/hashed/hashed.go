// Package hashed is a table from keys that are hashes already to positions. A
// search in a large repository does a million lookups, and with a map they are
// most of its time.
package hashed

import "math/bits"

// A Table has a fixed capacity. Finding is safe for concurrent use.
type Table[Key ~uint32 | ~uint64] struct {
	// Slots hold only a position plus one, so that they stay in the processor's cache.
	slots []int32
	keys  []Key // by position
}

// New returns a table for the positions below size.
func New[Key ~uint32 | ~uint64](size int) *Table[Key] {
	return &Table[Key]{make([]int32, 2<<bits.Len(uint(size))), make([]Key, size)}
}

func (t *Table[Key]) slot(key Key) *int32 {
	for at := uint(key >> 1); ; at++ {
		if s := &t.slots[at&uint(len(t.slots)-1)]; *s == 0 || t.keys[*s-1] == key {
			return s
		}
	}
}

// Add makes key stand for a position that has no key yet, in place of any earlier one.
func (t *Table[Key]) Add(key Key, position int) {
	t.keys[position] = key
	*t.slot(key) = int32(position + 1)
}

// Find returns the position of a key.
func (t *Table[Key]) Find(key Key) (position int, ok bool) {
	s := *t.slot(key)
	return int(s) - 1, s != 0
}
