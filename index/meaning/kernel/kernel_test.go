package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachSet checks every instruction set of this CPU against plain float64 arithmetic.
// To check the others: GOARCH=arm64 go test -exec qemu-aarch64.
func eachSet(t *testing.T, check func(t *testing.T, s *Set, random func(n int, spread float64) []float32)) {
	for _, s := range Supported() {
		t.Run(s.Name, func(t *testing.T) {
			source := rand.New(rand.NewPCG(1, 2))
			check(t, s, func(n int, spread float64) []float32 {
				x := make([]float32, n)
				for i := range x {
					x[i] = float32(source.NormFloat64() * spread)
				}
				return x
			})
		})
	}
}

func near(t *testing.T, i int, got float32, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("value %d is %g, want %g", i, got, want)
	}
}

func TestLinear(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		const in, out, rows = 96, 128, 7
		weights, bias, x := random(in*out, 0.1), random(out, 1), random(rows*in, 1)
		copy(x, slices.Repeat([]float32{0.25}, in)) // a row without any range
		peaks := slices.Repeat([]float32{3}, in)
		peaks[5] = 12
		layer, got := Pack(weights, bias, peaks), make([]float32, RoundUp(rows, Rows)*out)
		s.Apply(got, &layer, x, new(Activations))
		for i := range rows * out {
			want := float64(bias[i%out])
			for k := range in {
				want += float64(x[i/out*in+k] * weights[i%out*in+k])
			}
			near(t, i, got[i], want, 0.06+math.Abs(want)/100)
		}
	})
}

func TestLinearCannotOverflow(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		const in, out = 64, 64
		weights, got := random(in*out, 1), make([]float32, Rows*out)
		layer := Pack(weights, make([]float32, out), nil)
		// The worst input for an output is the largest wherever its weight has one sign, and the least elsewhere.
		for i := range 2 * out {
			x, want := make([]float32, in), 0.0
			for k, w := range weights[i/2*in:][:in] {
				if (w > 0) == (i%2 == 0) {
					x[k], want = 1, want+float64(w)
				}
			}
			s.Apply(got, &layer, x, new(Activations))
			near(t, i, got[i/2], want, 0.4)
		}
	})
}

func TestGatedGELUAndScale(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		x, gate, got := random(48, 2), random(48, 1), make([]float32, 48)
		s.GatedGELU(got, slices.Clone(x), gate)
		s.Scale(got, 0.5)
		s.GELU(x)
		for i, v := range x {
			near(t, i, got[i], float64(v*gate[i])/2, 1e-6)
		}
	})
}

func TestRotate(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		const width, half = 48, 24
		x, angles := random(3*width, 1), random(width, 1)
		got := slices.Clone(x)
		s.Rotate(got, angles)
		for i := range 3 * half {
			at := i/half*width + i%half
			want := complex(x[at], x[at+half]) * complex(angles[i%half], angles[half+i%half])
			near(t, at, got[at], float64(real(want)), 1e-5)
			near(t, at+half, got[at+half], float64(imag(want)), 1e-5)
		}
	})
}

func TestMulTile(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		const depth, width = 13, 48
		a, b, c := Matrix{random(Rows*20, 1), 20}, Matrix{random(depth*50, 1), 50}, Matrix{make([]float32, Rows*60), 60}
		s.MulTile(c, a, b, depth, width)
		for i, got := range c.Data {
			var want float64
			for k := 0; k < depth && i%60 < width; k++ {
				want += float64(a.Data[i/60*20+k] * b.Data[k*50+i%60])
			}
			near(t, i, got, want, 1e-4)
		}
	})
}

func TestGELU(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		x := append(random(1024, 2), random(64, 20)...)
		got := slices.Clone(x)
		s.GELU(got)
		for i, v := range x {
			near(t, i, got[i], float64(v)*(1+math.Erf(float64(v)/math.Sqrt2))/2, 3e-4)
		}
	})
}

func TestExp(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		x := random(48, 3)
		x[47] = -1e30
		got, total := slices.Clone(x), 0.0
		sum := s.Exp(got)
		for _, v := range x {
			total += math.Exp(float64(v))
		}
		for i, v := range x {
			near(t, i, got[i]/sum, math.Exp(float64(v))/total, 1e-5)
		}
	})
}

func TestAddNorm(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		const n = 48
		x, residual, gain, bias := random(n, 1), random(n, 3), random(n, 1), random(n, 1)
		var mean, variance float64
		for i := range x {
			mean += float64(x[i]+residual[i]) / n
		}
		for i := range x {
			variance += math.Pow(float64(x[i]+residual[i])-mean, 2) / n
		}
		got := slices.Clone(x)
		s.AddNorm(got, got, residual, gain, bias, 1e-12)
		for i := range x {
			near(t, i, got[i], (float64(x[i]+residual[i])-mean)/math.Sqrt(variance)*float64(gain[i])+float64(bias[i]), 1e-4)
		}
	})
}

func TestDot(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set, random func(int, float64) []float32) {
		x, y, a, b := random(384, 1), random(384, 1), make([]int8, 384), make([]int8, 384)
		var want float64
		for i := range x {
			want += float64(x[i] * y[i])
		}
		scale := Symmetric(a, x) * Symmetric(b, y)
		near(t, 0, float32(s.Dot(a, b))*scale, want, 0.6)
		if got, want := s.Dot(a, b), dotGo(a, b); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
