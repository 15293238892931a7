package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

func native() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	// Activations have 7 bits, so that the sums of VPMADDUBSW stay within 16.
	avx2 := Set{
		Name: "avx2", Pace: 95, high: math.MaxInt8, tileWidth: Lanes,
		tileInt: tileIntAVX2, tileFloat: tileFloatAVX2, bounds: boundsAVX2, quantize: quantizeAVX2,
		expSum: expSumAVX2, addMoments: addMomentsAVX2, rescale: rescaleAVX2, gelu: geluAVX2, dot: dotAVX2,
		multiply: multiplyAVX2, scale: scaleAVX2, rotate: rotateAVX2,
	}
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		wide := avx2
		wide.Name, wide.Pace, wide.high, wide.tileWidth = "avx512-vnni", 190, math.MaxUint8, Span
		wide.tileInt, wide.twoTilesFloat = tileIntVNNI, tileFloatAVX512
		sets = append(sets, &wide)
	}
	if cpu.X86.HasAVXVNNI {
		narrow := avx2
		narrow.Name, narrow.Pace, narrow.high, narrow.tileInt = "avx-vnni", 110, math.MaxUint8, tileIntAVXVNNI
		sets = append(sets, &narrow)
	}
	return append(sets, &avx2)
}

//go:noescape
func tileIntAVXVNNI(t *intTile)

//go:noescape
func tileFloatAVX512(c, a, b *float32, cStride, aStride, bStride, depth int)

//go:noescape
func tileIntVNNI(t *intTile)

//go:noescape
func tileIntAVX2(t *intTile)

//go:noescape
func tileFloatAVX2(c, a, b *float32, cStride, aStride, bStride, depth int)

//go:noescape
func boundsAVX2(x []float32) (low, high float32)

//go:noescape
func quantizeAVX2(dst []int8, x []float32, mul, add float32)

//go:noescape
func expSumAVX2(x []float32, shift float32) float32

//go:noescape
func addMomentsAVX2(x, residual []float32) (sum, squares float32)

//go:noescape
func rescaleAVX2(x, gain, bias []float32, mean, inverse float32)

//go:noescape
func multiplyAVX2(out, x, y []float32)

//go:noescape
func scaleAVX2(x []float32, factor float32)

//go:noescape
func rotateAVX2(x, angles []float32)

//go:noescape
func geluAVX2(x []float32)

//go:noescape
func dotAVX2(a, b []int8) int32
