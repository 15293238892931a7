package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

func native() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	// VPMADDUBSW saturates at 16 bits, which two products of 7 by 8 bits never reach.
	avx2 := Set{
		Name: "avx2", Pace: 95, high: math.MaxInt8, tileWidth: Lanes,
		tileInt: tileIntAVX2, tileFloat: tileFloatAVX2, bounds: boundsAVX2, quantize: quantizeAVX2,
		expSum: expSumAVX2, addMoments: addMomentsAVX2, rescale: rescaleAVX2, gelu: geluAVX2, dot: dotAVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512VNNI {
		return []*Set{&avx2}
	}
	vnni := avx2
	vnni.Name, vnni.high, vnni.tileWidth, vnni.tileInt = "avx512-vnni", math.MaxUint8, Span, tileIntVNNI
	vnni.Pace = 190
	return []*Set{&vnni, &avx2}
}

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
func geluAVX2(x []float32)

//go:noescape
func dotAVX2(a, b []int8) int32
