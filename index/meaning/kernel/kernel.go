// Package kernel holds the arithmetic of the sentence encoder and of the vector
// search, in AVX-512, AVX-VNNI, AVX2, NEON and portable Go. The best set that the CPU
// supports is chosen at run time.
//
// Every slice handed to a kernel has a length that is a multiple of Lanes.
package kernel

import (
	"math"
	"sync"
)

const (
	// Lanes is the granularity of every kernel, and the width of a weight panel.
	Lanes = 16
	// Rows is the height of a tile. Matrices need room for a multiple of it.
	Rows = 4
	// Span divides the number of outputs of every Linear.
	Span = 64
)

// A Set is the kernels of one instruction set.
type Set struct {
	Name string
	// Pace is about how many weights one core of a recent CPU gets through in a nanosecond of encoding.
	Pace int

	// Activations are quantised to the integers low..high, which is whatever the
	// instruction set can multiply by a signed byte without saturating.
	low, high float32
	// tileWidth is the number of outputs that one call of tileInt computes.
	tileWidth int

	tileInt    func(t *intTile)
	tileFloat  func(c, a, b *float32, cStride, aStride, bStride, depth int)
	bounds     func(x []float32) (low, high float32)
	quantize   func(dst []int8, x []float32, mul, add float32)
	expSum     func(x []float32, shift float32) float32
	addMoments func(x, residual []float32) (sum, squares float32)
	rescale    func(x, gain, bias []float32, mean, inverse float32)
	gelu       func(x []float32)
	dot        func(a, b []int8) int32
	multiply   func(out, x, y []float32)
	scale      func(x []float32, factor float32)
	rotate     func(x, angles []float32)
	// twoTilesFloat, if set, is tileFloat for twice the width.
	twoTilesFloat func(c, a, b *float32, cStride, aStride, bStride, depth int)
}

// Supported lists the sets that this CPU can run, fastest first.
func Supported() []*Set { return append(native(), portable()) }

// Best returns the fastest set that this CPU can run.
func Best() *Set { return best() }

var best = sync.OnceValue(func() *Set { return Supported()[0] })

// GELU applies the Gaussian error linear unit in place, to within 0.0003.
func (s *Set) GELU(x []float32) { s.gelu(x) }

// Dot is the inner product of two quantised vectors.
func (s *Set) Dot(a, b []int8) int32 { return s.dot(a, b[:len(a)]) }

// Exp replaces x by the numerators of its softmax, and returns their sum.
func (s *Set) Exp(x []float32) float32 {
	_, high := s.bounds(x)
	return s.expSum(x, high)
}

// GatedGELU sets out to GELU(x) times gate, and spoils x.
func (s *Set) GatedGELU(out, x, gate []float32) {
	s.gelu(x)
	s.multiply(out[:len(x)], x, gate[:len(x)])
}

// Scale multiplies x by factor.
func (s *Set) Scale(x []float32, factor float32) { s.scale(x, factor) }

// Rotate turns each head of x, whose two halves are the coordinates of points. The first half of angles
// has their cosines, and the second their sines.
func (s *Set) Rotate(x, angles []float32) { s.rotate(x, angles) }

// AddNorm adds residual to x, and writes the layer normalisation of the sum to out, which may be either.
func (s *Set) AddNorm(out, x, residual, gain, bias []float32, epsilon float32) {
	n := len(x)
	sum, squares := s.addMoments(x, residual[:n])
	mean := sum / float32(n)
	variance := max(squares/float32(n)-mean*mean, 0)
	copy(out, x)
	s.rescale(out[:n], gain[:n], bias[:n], mean, float32(1/math.Sqrt(float64(variance+epsilon))))
}

// A Matrix is a row-major view whose rows start Stride values apart.
type Matrix struct {
	Data   []float32
	Stride int
}

// MulTile sets the first Rows rows and width columns of c to the product of a,
// which is Rows by depth, and b, which is depth by width.
func (s *Set) MulTile(c, a, b Matrix, depth, width int) {
	_, _, _ = c.Data[(Rows-1)*c.Stride+width-1], a.Data[(Rows-1)*a.Stride+depth-1], b.Data[(depth-1)*b.Stride+width-1]
	j := 0
	for ; s.twoTilesFloat != nil && j+2*Lanes <= width; j += 2 * Lanes {
		s.twoTilesFloat(&c.Data[j], &a.Data[0], &b.Data[j], c.Stride, a.Stride, b.Stride, depth)
	}
	for ; j < width; j += Lanes {
		s.tileFloat(&c.Data[j], &a.Data[0], &b.Data[j], c.Stride, a.Stride, b.Stride, depth)
	}
}

// RoundUp returns the least multiple of step that is not below n.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }

// Symmetric quantises x to -127..127 and returns the value of one step.
func Symmetric(dst []int8, x []float32) (scale float32) {
	scale = peak(x) / math.MaxInt8
	round(dst, x, scale)
	return scale
}

// peak is the largest magnitude. Without their signs, floats are ordered as their bits are.
func peak(x []float32) float32 {
	var most uint32
	for _, v := range x {
		most = max(most, math.Float32bits(v)<<1)
	}
	return math.Float32frombits(most >> 1)
}

// round counts x in steps. Adding 1.5 * 2^23 leaves the nearest integer in a float's lowest bits.
func round(dst []int8, x []float32, step float32) {
	dst, inverse := dst[:len(x)], 1/max(step, 1e-30)
	for i, v := range x {
		dst[i] = int8(math.Float32bits(v*inverse + 0x1.8p23))
	}
}
