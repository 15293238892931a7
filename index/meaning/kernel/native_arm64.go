package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

func native() []*Set {
	neon := portable()
	neon.Name, neon.Pace = "neon", 25
	neon.tileInt, neon.tileFloat, neon.bounds, neon.quantize = tileIntNEON, tileFloatNEON, boundsNEON, quantizeNEON
	neon.expSum, neon.addMoments, neon.rescale, neon.gelu, neon.dot = expSumNEON, addMomentsNEON, rescaleNEON, geluNEON, dotNEON
	neon.multiply = multiplyNEON
	// Every arm64 Mac has the dot product extension.
	if !cpu.ARM64.HasASIMDDP && runtime.GOOS != "darwin" {
		return []*Set{neon}
	}
	sdot := *neon
	sdot.Name, sdot.Pace, sdot.tileInt = "neon-dotprod", 95, tileIntSDOT
	return []*Set{&sdot, neon}
}

//go:noescape
func tileIntSDOT(t *intTile)

//go:noescape
func tileIntNEON(t *intTile)

//go:noescape
func tileFloatNEON(c, a, b *float32, cStride, aStride, bStride, depth int)

//go:noescape
func boundsNEON(x []float32) (low, high float32)

//go:noescape
func quantizeNEON(dst []int8, x []float32, mul, add float32)

//go:noescape
func expSumNEON(x []float32, shift float32) float32

//go:noescape
func addMomentsNEON(x, residual []float32) (sum, squares float32)

//go:noescape
func rescaleNEON(x, gain, bias []float32, mean, inverse float32)

//go:noescape
func multiplyNEON(out, x, y []float32)

//go:noescape
func geluNEON(x []float32)

//go:noescape
func dotNEON(a, b []int8) int32
