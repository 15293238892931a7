package kernel

import (
	"math"
	"unsafe"
)

// constants are shared with the assembly, which finds them by their offsets.
var constants = [...]float32{
	// 0: GELU(x) = x*(0.5 + c*P(c*c)) with c = x clamped to ±4. P is a minimax fit, highest power first.
	4, -4, 0.5,
	2.25884686e-08, -1.58883948e-06, 4.77641008e-05, -0.000812189076, 0.00876369514, -0.0645544084, 0.397870247,
	// 40: exp(x) = 2^n * Q(f) with n+f = x*log2(e), held above -60 so that no product turns subnormal.
	math.Log2E, -60,
	0.009553986, 0.055871095, 0.240247043, 0.693127957, 0.999999437,
}

func portable() *Set {
	return &Set{
		Name: "portable", Pace: 4, low: math.MinInt8, high: math.MaxInt8, tileWidth: Lanes,
		tileInt: tileIntGo, tileFloat: tileFloatGo, bounds: boundsGo, quantize: quantizeGo,
		expSum: expSumGo, addMoments: addMomentsGo, rescale: rescaleGo, gelu: geluGo, dot: dotGo,
		multiply: multiplyGo, scale: scaleGo, rotate: rotateGo,
	}
}

// tileIntGo packs two rows into the halves of a 64-bit word, which halves the multiplications.
func tileIntGo(t *intTile) {
	values, affine := unsafe.Slice(t.values, Rows*t.depth), unsafe.Slice(t.affine, 2*Rows)
	weights, columns := unsafe.Slice(t.weights, Lanes*t.depth), unsafe.Slice(t.columns, ColumnValues*Lanes)
	out := unsafe.Slice(t.out, (Rows-1)*t.stride+Lanes)
	var sums [Rows / 2][Lanes]int64
	for k := 0; k < t.depth; k += 4 {
		var a, b [4]int64
		for i := range a {
			a[i] = int64(values[k+i]) + int64(values[t.depth+k+i])<<32
			b[i] = int64(values[2*t.depth+k+i]) + int64(values[3*t.depth+k+i])<<32
		}
		w := (*[4 * Lanes]int8)(weights[k*Lanes:])
		for j := range Lanes {
			w0, w1, w2, w3 := int64(w[4*j]), int64(w[4*j+1]), int64(w[4*j+2]), int64(w[4*j+3])
			sums[0][j] += a[0]*w0 + a[1]*w1 + a[2]*w2 + a[3]*w3
			sums[1][j] += b[0]*w0 + b[1]*w1 + b[2]*w2 + b[3]*w3
		}
	}
	for r := range Rows {
		for j, pair := range sums[r/2] {
			sum := int32(pair)
			if r%2 == 1 {
				sum = int32((pair - int64(sum)) >> 32)
			}
			out[r*t.stride+j] = float32(sum)*affine[2*r]*columns[j] + affine[2*r+1]*columns[Lanes+j] + columns[2*Lanes+j]
		}
	}
}

func tileFloatGo(c, a, b *float32, cStride, aStride, bStride, depth int) {
	cs, as, bs := unsafe.Slice(c, (Rows-1)*cStride+Lanes), unsafe.Slice(a, (Rows-1)*aStride+depth), unsafe.Slice(b, (depth-1)*bStride+Lanes)
	for r := range Rows {
		var sums [Lanes]float32
		for k, v := range as[r*aStride:][:depth] {
			for j, w := range (*[Lanes]float32)(bs[k*bStride:]) {
				sums[j] += v * w
			}
		}
		copy(cs[r*cStride:], sums[:])
	}
}

func boundsGo(x []float32) (low, high float32) {
	low, high = x[0], x[0]
	for _, v := range x {
		low, high = min(low, v), max(high, v)
	}
	return low, high
}

func quantizeGo(dst []int8, x []float32, mul, add float32) {
	for i, v := range x {
		dst[i] = int8(min(max(math.RoundToEven(float64(v*mul+add)), math.MinInt8), math.MaxInt8))
	}
}

func expSumGo(x []float32, shift float32) (sum float32) {
	for i, v := range x {
		x[i] = float32(math.Exp(float64(max(v-shift, -40))))
		sum += x[i]
	}
	return sum
}

func addMomentsGo(x, residual []float32) (sum, squares float32) {
	for i, v := range residual {
		x[i] += v
		sum += x[i]
		squares += x[i] * x[i]
	}
	return sum, squares
}

func rescaleGo(x, gain, bias []float32, mean, inverse float32) {
	for i, v := range x {
		x[i] = (v-mean)*inverse*gain[i] + bias[i]
	}
}

func multiplyGo(out, x, y []float32) {
	for i, v := range x {
		out[i] = v * y[i]
	}
}

func scaleGo(x []float32, factor float32) {
	for i := range x {
		x[i] *= factor
	}
}

func rotateGo(x, angles []float32) {
	half := len(angles) / 2
	for ; len(x) > 0; x = x[len(angles):] {
		for i, cos := range angles[:half] {
			a, b, sin := x[i], x[half+i], angles[half+i]
			x[i], x[half+i] = a*cos-b*sin, b*cos+a*sin
		}
	}
}

func geluGo(x []float32) {
	for i, v := range x {
		c := max(min(v, constants[0]), constants[1])
		var p float32
		for _, coefficient := range constants[3:10] {
			p = p*c*c + coefficient
		}
		x[i] = v * (constants[2] + c*p)
	}
}

func dotGo(a, b []int8) (sum int32) {
	for i, v := range a {
		sum += int32(v) * int32(b[i])
	}
	return sum
}
