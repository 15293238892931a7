// Package intern numbers distinct strings, and sorts them. A build does so for every name in every
// file, where a Go map and a sort by comparison would take a tenth of its time.
package intern

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// A Table numbers strings from 0, in the order in which they come. The zero Table is empty.
type Table struct {
	// Names has the strings by their numbers.
	Names []string

	seed maphash.Seed
	// slots is open-addressed. Each has the hash in its upper half, and one more than the number in its lower.
	slots []uint64
	keys  []uint64 // scratch space of Sorted
}

const leastSlots = 512

// Reset empties the table, and keeps its memory.
func (t *Table) Reset() {
	if t.slots == nil {
		t.seed, t.slots = maphash.MakeSeed(), make([]uint64, leastSlots)
	}
	clear(t.Names)
	t.Names, t.slots = t.Names[:0], t.slots[:leastSlots]
	clear(t.slots)
}

// ID returns the number of a string, giving it the next one if it is new.
func (t *Table) ID(name string) int32 {
	if t.slots == nil {
		t.Reset()
	}
	hash, mask := maphash.String(t.seed, name)>>32, uint64(len(t.slots)-1)
	at := hash & mask
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if slot := t.slots[at]; slot>>32 == hash && t.Names[uint32(slot)-1] == name {
			return int32(slot) - 1
		}
	}
	t.Names = append(t.Names, name)
	t.slots[at] = hash<<32 | uint64(len(t.Names))
	if 2*len(t.Names) > len(t.slots) {
		t.grow()
	}
	return int32(len(t.Names) - 1)
}

func (t *Table) grow() {
	t.keys = t.keys[:0]
	for _, slot := range t.slots {
		if slot != 0 {
			t.keys = append(t.keys, slot)
		}
	}
	size := 2 * len(t.slots)
	t.slots = slices.Grow(t.slots[:0], size)[:size]
	clear(t.slots)
	for _, slot := range t.keys {
		at := int(slot>>32) & (size - 1)
		for t.slots[at] != 0 {
			at = (at + 1) & (size - 1)
		}
		t.slots[at] = slot
	}
}

// Sorted appends the numbers, in the order of their strings.
func (t *Table) Sorted(ids []int32) []int32 {
	t.keys = t.keys[:0]
	for id := range t.Names {
		t.keys = append(t.keys, uint64(id))
	}
	idBits := (bits.Len(uint(len(t.Names))) + 7) &^ 7
	t.sort(t.keys, 0, idBits)
	for _, key := range t.keys {
		ids = append(ids, int32(key&(1<<idBits-1)))
	}
	return ids
}

// sort orders keys whose strings agree in the first depth bytes. It puts the next few bytes above each key's
// number, sorts those as integers, and goes deeper only where they tie.
func (t *Table) sort(keys []uint64, depth, idBits int) {
	const fewKeys, deepest = 4, 64
	idMask := uint64(1)<<idBits - 1
	if len(keys) <= fewKeys || depth >= deepest {
		slices.SortFunc(keys, func(x, y uint64) int { return strings.Compare(t.Names[x&idMask], t.Names[y&idMask]) })
		return
	}
	for i, key := range keys {
		name := t.Names[key&idMask]
		keys[i] = Prefix(name[min(depth, len(name)):])&^idMask | key&idMask
	}
	slices.Sort(keys)
	for len(keys) > 0 {
		tied := 1
		for tied < len(keys) && keys[tied]&^idMask == keys[0]&^idMask {
			tied++
		}
		if tied > 1 {
			t.sort(keys[:tied], depth+8-idBits/8, idBits)
		}
		keys = keys[tied:]
	}
}

// Prefix is the first eight bytes of a string as a number. Of two strings, the one with the lesser prefix sorts first.
func Prefix(name string) uint64 {
	var first [8]byte
	copy(first[:], name)
	return binary.BigEndian.Uint64(first[:])
}
