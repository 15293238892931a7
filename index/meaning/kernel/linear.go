package kernel

import (
	"math"
	"slices"
)

// A Linear is a dense layer with 8-bit weights, one scale an output.
//
// Weights holds panels of Lanes outputs. In a panel, each group of four inputs
// takes 64 bytes: four weights of the first output, four of the second, and so
// on. That is the operand of one VPDPBUSD, two VPMADDUBSW or four SDOT.
// Columns holds, for each panel, Lanes scales, Lanes sums of the dequantised
// weights, and Lanes biases.
type Linear struct {
	In, Out int
	Weights []int8
	Columns []float32
	// Gain, unless empty, multiplies each input before it is quantised. The weights undo it.
	Gain []float32
}

// ColumnValues is the number of values in Linear.Columns for each output.
const ColumnValues = 3

// Pack quantises a layer whose weights are given as one row an output.
//
// A transformer has a few inputs that are far larger than the rest, and would
// use up the eight bits. Given the inputs' peak magnitudes, which may be nil, Pack
// moves half of each one's excess into the weights, as SmoothQuant does.
func Pack(weights, bias, peaks []float32) Linear {
	l := Linear{In: len(weights) / len(bias), Out: len(bias)}
	typical := float32(1e-9)
	for _, peak := range peaks {
		typical += peak / float32(l.In)
	}
	excess := slices.Repeat([]float32{1}, l.In)
	for in, peak := range peaks {
		// An input that was quiet in the sample may not stay so, and is not amplified.
		excess[in] = float32(math.Sqrt(float64(max(peak/typical, 1))))
		l.Gain = append(l.Gain, 1/excess[in])
	}
	l.Weights = make([]int8, len(weights))
	l.Columns = make([]float32, ColumnValues*l.Out)
	smoothed, row := make([]float32, l.In), make([]int8, l.In)
	for out := range l.Out {
		Best().multiply(smoothed, weights[out*l.In:][:l.In], excess)
		scale := max(peak(smoothed)/math.MaxInt8, heaviestRun(smoothed)/runWeight)
		round(row, smoothed, scale)
		first, lane, sum := out-out%Lanes, out%Lanes, 0
		for in := 0; in < l.In; in += 4 {
			four := [4]int8(row[in:])
			*(*[4]int8)(l.Weights[first*l.In+in*Lanes+lane*4:]) = four
			sum += int(four[0]) + int(four[1]) + int(four[2]) + int(four[3])
		}
		column := l.Columns[ColumnValues*first+lane:]
		column[0], column[Lanes], column[2*Lanes] = scale, scale*float32(sum), bias[out]
	}
	return l
}

const (
	// run is how many inputs the AVX2 kernel takes before it widens its sums. It divides Linear.In.
	// One 16-bit sum has the first two of every four inputs, and another the other two.
	run = 32
	// runWeight bounds the total of the weights of one sign in such a sum, before each is
	// rounded by up to a half. Activations of 7 bits then cannot overflow it.
	runWeight = math.MaxInt16/math.MaxInt8 - run/4
)

// heaviestRun is the largest total of weights of one sign that meet in a 16-bit sum.
func heaviestRun(weights []float32) float32 {
	abs := func(v float32) float32 { return math.Float32frombits(math.Float32bits(v) << 1 >> 1) }
	var most float32
	for ; len(weights) > 0; weights = weights[run:] {
		for pair := 0; pair < 4; pair += 2 {
			var sum, size float32
			for i := pair; i < run; i += 4 {
				a, b := weights[i], weights[i+1]
				sum, size = sum+(a+b), size+(abs(a)+abs(b))
			}
			most = max(most, (size+abs(sum))/2)
		}
	}
	return most
}

// Activations are the scratch memory of Apply. Each row has a scale and an offset
// of its own, so a token's result does not depend on the rest of its batch.
type Activations struct {
	row    []float32
	values []int8    // unsigned where the set's range is
	affine []float32 // for each row: value = scale*byte + offset
}

func (s *Set) quantizeRows(q *Activations, l *Linear, x []float32) {
	rows := len(x) / l.In
	padded := RoundUp(rows, Rows)
	q.row = Resize(q.row, len(l.Gain))
	q.values, q.affine = Resize(q.values, padded*l.In), Resize(q.affine, padded*2)
	for r := range rows {
		row := x[r*l.In:][:l.In]
		if len(l.Gain) > 0 {
			s.multiply(q.row, row, l.Gain)
			row = q.row
		}
		low, high := s.bounds(row)
		scale := max(high-low, 1e-3) / (s.high - s.low)
		offset := low - s.low*scale
		s.quantize(q.values[r*l.In:][:l.In], row, 1/scale, -offset/scale)
		q.affine[2*r], q.affine[2*r+1] = scale, offset
	}
}

// Resize returns a slice of n values of any content, reusing buffer if it can.
func Resize[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n, n+n/4)
	}
	return buffer[:n]
}

// intTile is the arguments of one tile of Rows tokens by tileWidth outputs.
type intTile struct {
	values  *int8
	affine  *float32
	weights *int8
	columns *float32
	out     *float32
	depth   int
	stride  int // of out
}

// Apply computes l for every row of x. The output, which may overlap x, needs
// room for a multiple of Rows rows.
func (s *Set) Apply(out []float32, l *Linear, x []float32, q *Activations) {
	s.quantizeRows(q, l, x)
	rows := len(q.affine) / 2
	_ = out[rows*l.Out-1]
	t := intTile{depth: l.In, stride: l.Out}
	// Outputs go in the outer loop so that their weights stay in the first-level cache.
	for j := 0; j < l.Out; j += s.tileWidth {
		t.weights, t.columns = &l.Weights[j*l.In], &l.Columns[j*ColumnValues]
		for r := 0; r < rows; r += Rows {
			t.values, t.affine, t.out = &q.values[r*l.In], &q.affine[2*r], &out[r*l.Out+j]
			s.tileInt(&t)
		}
	}
}
