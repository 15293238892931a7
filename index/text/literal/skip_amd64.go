package literal

// lane is how many positions pairIndex tests at once.
const lane = 32

// skip returns a position in [at, starts] before which the string cannot start.
func (f *Finder) skip(buf []byte, at, starts int) int {
	n := (starts - at) &^ (lane - 1)
	if n == 0 {
		return f.skipPortable(buf, at, starts)
	}
	return at + pairIndex(&buf[at+f.rare.offset], &buf[at+f.other.offset], n,
		spread(f.rare.want), spread(f.rare.mask), spread(f.other.want), spread(f.other.mask))
}

func spread(b byte) uint64 { return uint64(b) * 0x0101010101010101 }

// pairIndex returns the first i below n, a multiple of lane, at which
// a[i]|maskA == wantA and b[i]|maskB == wantB, or else n. It uses SSE2 alone,
// which every amd64 processor has.
//
//go:noescape
func pairIndex(a, b *byte, n int, wantA, maskA, wantB, maskB uint64) int
