package kernel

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
}

// ColumnValues is the number of values in Linear.Columns for each output.
const ColumnValues = 3

// Pack quantises a layer whose weights are given as one row an output.
func Pack(weights, bias []float32) Linear {
	l := Linear{In: len(weights) / len(bias), Out: len(bias)}
	l.Weights = make([]int8, len(weights))
	l.Columns = make([]float32, ColumnValues*l.Out)
	row := make([]int8, l.In)
	for out := range l.Out {
		scale := Symmetric(row, weights[out*l.In:][:l.In])
		first, lane, sum := out-out%Lanes, out%Lanes, 0
		for in, w := range row {
			l.Weights[first*l.In+in/4*4*Lanes+lane*4+in%4] = w
			sum += int(w)
		}
		column := l.Columns[ColumnValues*first+lane:]
		column[0], column[Lanes], column[2*Lanes] = scale, scale*float32(sum), bias[out]
	}
	return l
}

// Activations are the rows that enter a Linear. Each has a scale and an offset
// of its own, so a token's result does not depend on the rest of its batch.
type Activations struct {
	width  int
	values []int8    // unsigned where the set's range is
	affine []float32 // for each row: value = scale*byte + offset
}

// Quantize fills q with the rows of x, each of the given width.
func (s *Set) Quantize(q *Activations, x []float32, width int) {
	rows := len(x) / width
	padded := RoundUp(rows, Rows)
	q.width = width
	q.values = Resize(q.values, padded*width)
	q.affine = Resize(q.affine, padded*2)
	for r := range rows {
		row := x[r*width:][:width]
		low, high := s.bounds(row)
		scale := max(high-low, 1e-6) / (s.high - s.low)
		offset := low - s.low*scale
		s.quantize(q.values[r*width:][:width], row, 1/scale, -offset/scale)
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

// Apply computes l for every row of q. The output needs room for a multiple of Rows rows.
func (s *Set) Apply(out []float32, l *Linear, q *Activations) {
	rows := len(q.affine) / 2
	if q.width != l.In || len(out) < rows*l.Out {
		panic("kernel: shapes differ")
	}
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
