package encoder

import "greppy/index/meaning/kernel"

// attention leaves the self-attention of layer i in p.next. Where the first token stands
// for a text, the last layer drops the rows of all others as soon as it has their keys and values.
func (p *pass) attention(i int, in []float32) {
	l, hidden := &p.layers[i], int(p.Hidden)
	p.apply(p.wide, &l.qkv, in)
	firstOnly := p.PoolFirst && i == len(p.layers)-1
	reach, angles := int(p.Positions), p.globalAngles
	if p.Modern && i%int(p.GlobalEvery) != 0 {
		reach, angles = int(p.Reach), p.localAngles
	}
	first := 0
	for s, sequence := range p.batch {
		qkv, n := p.wide[first*3*hidden:], len(sequence)
		if p.Modern {
			p.rotate(qkv, n, angles)
		}
		if firstOnly {
			p.attend(p.next[s*hidden:], qkv, 1, n, reach)
			copy(p.state[s*hidden:][:hidden], p.state[first*hidden:])
		} else {
			p.attend(p.next[first*hidden:], qkv, n, n, reach)
		}
		first += n
	}
	if firstOnly {
		p.rows = len(p.batch)
	}
	p.apply(p.next, &l.attentionOutput, p.next)
}

// rotate turns the queries and keys of n tokens by the angles of their positions.
func (p *pass) rotate(qkv []float32, n int, angles []float32) {
	hidden, width := int(p.Hidden), p.headWidth()
	for token := range n {
		p.Kernels.Rotate(qkv[token*3*hidden:][:2*hidden], angles[token*width:][:width])
	}
}

// attend computes self-attention for the first queries of n tokens, whose rows in qkv hold the query,
// the key and the value side by side. A token sees those at most reach away. The last
// tile may spill into the next sequence's rows of out, which are written later.
func (p *pass) attend(out, qkv []float32, queries, n, reach int) {
	hidden, width := int(p.Hidden), p.headWidth()
	stride, padded := 3*hidden, kernel.RoundUp(n, kernel.Lanes)+kernel.Lanes
	p.keys, p.scores = kernel.Resize(p.keys, width*padded), kernel.Resize(p.scores, kernel.Rows*padded)
	for head := 0; head < hidden; head += width {
		for token := range n {
			for i, v := range qkv[token*stride+hidden+head:][:width] {
				p.keys[i*padded+token] = v
			}
		}
		for first := 0; first < queries; first += kernel.Rows {
			from, to := max(first-reach, 0), min(first+kernel.Rows+reach, n)
			seen := kernel.RoundUp(to-from, kernel.Lanes)
			scores, keys := kernel.Matrix{Data: p.scores, Stride: seen}, kernel.Matrix{Data: p.keys[from:], Stride: padded}
			p.Kernels.MulTile(scores, kernel.Matrix{Data: qkv[first*stride+head:], Stride: stride}, keys, width, seen)
			var sums [kernel.Rows]float32
			rows := min(kernel.Rows, queries-first)
			for r := range rows {
				row := p.scores[r*seen:][:seen]
				hide(row[:max(first+r-reach, 0)-from])
				hide(row[min(first+r+reach+1, n)-from:])
				sums[r] = p.Kernels.Exp(row)
			}
			result := kernel.Matrix{Data: out[first*hidden+head:], Stride: hidden}
			p.Kernels.MulTile(result, scores, kernel.Matrix{Data: qkv[from*stride+2*hidden+head:], Stride: stride}, to-from, width)
			for r, sum := range sums[:rows] {
				p.Kernels.Scale(result.Data[r*hidden:][:width], 1/sum)
			}
		}
	}
}

// hide gives scores no weight in a softmax.
func hide(scores []float32) {
	for i := range scores {
		scores[i] = -1e30
	}
}
