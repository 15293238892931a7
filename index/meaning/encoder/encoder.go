// Package encoder runs a BERT, RoBERTa or ModernBERT sentence encoder on the CPU. Convert
// turns a model folder into one file of 8-bit weights, once; Load uses that file in place.
package encoder

import (
	"math"
	"sync"
	"time"

	"greppy/index/meaning/kernel"
)

// BatchTokens is how many tokens a call of Embed should have: enough to pay for
// streaming the weights, and few enough for the activations to stay in cache.
const BatchTokens = 192

// A Model is safe for concurrent use.
type Model struct {
	// Kernels may be replaced before the first use.
	Kernels *kernel.Set

	shape
	weights
	tokenizer interface {
		Encode(text string, limit int) []int32
	}
	passes sync.Pool
	// observe, if set, sees the input of each Linear that has gains, in turn.
	observe func(rows []float32, width int)
}

// A pass takes one batch through the layers. Its matrices have a row for each token.
type pass struct {
	*Model
	batch [][]int32
	// rows is the number of tokens, or of sequences once only their first tokens matter.
	rows              int
	state, next, wide []float32
	keys, scores      []float32
	quantised         kernel.Activations
}

// Dimensions is the length of a vector.
func (m *Model) Dimensions() int { return int(m.Hidden) }

// TokenTime is about what a token takes on one core of a recent CPU with these kernels.
func (m *Model) TokenTime() time.Duration {
	l := &m.layers[0]
	products := len(m.layers) * (len(l.qkv.Weights) + len(l.attentionOutput.Weights) + len(l.intermediate.Weights) + len(l.output.Weights))
	return time.Duration(products / m.Kernels.Pace)
}

// Tokens returns at most limit tokens of the start of text.
func (m *Model) Tokens(text string, limit int) []int32 {
	return m.tokenizer.Encode(text, min(limit, int(m.Positions)))
}

// Embed returns a unit vector for each sequence from Tokens, on the calling
// goroutine. A vector does not depend on the rest of the batch.
func (m *Model) Embed(batch ...[]int32) [][]float32 {
	p, ok := m.passes.Get().(*pass)
	if !ok {
		p = &pass{Model: m}
	}
	defer m.passes.Put(p)
	p.begin(batch)
	// BERT normalises the state itself after each step. ModernBERT's only grows, and the steps read a normalised copy.
	normal := p.state
	if m.Modern {
		normal = p.next
	}
	for i := range m.layers {
		l := &m.layers[i]
		p.attention(i, normal)
		p.addNorm(normal, l.attentionNorm)
		p.feedForward(l, normal)
		p.addNorm(normal, l.outputNorm)
	}
	vectors := make([][]float32, len(batch))
	for i, sequence := range batch {
		size := m.Dimensions()
		if !m.PoolFirst {
			size *= len(sequence)
		}
		vectors[i], normal = m.pool(normal[:size]), normal[size:]
	}
	return vectors
}

// begin makes room for a batch, and looks up its tokens.
func (p *pass) begin(batch [][]int32) {
	p.batch, p.rows = batch, 0
	for _, sequence := range batch {
		p.rows += len(sequence)
	}
	// Tiles may run over the last token.
	hidden, room := int(p.Hidden), p.rows+kernel.Rows
	p.state, p.next = kernel.Resize(p.state, room*hidden), kernel.Resize(p.next, room*hidden)
	p.wide = kernel.Resize(p.wide, room*max(3*hidden, p.layers[0].intermediate.Out))
	state := p.state
	for _, sequence := range batch {
		for position, token := range sequence {
			row, scale := state[:hidden], p.wordScales[token]
			for i, v := range p.words[int(token)*hidden:][:hidden] {
				row[i] = float32(v) * scale
			}
			if p.Modern {
				position = 0
			}
			p.Kernels.AddNorm(row, row, p.positions[position*hidden:], p.embeddingNorm.gain, p.embeddingNorm.bias, p.Epsilon)
			state = state[hidden:]
		}
	}
	copy(p.next, p.state)
}

func (p *pass) apply(out []float32, linear *kernel.Linear, in []float32) {
	in = in[:p.rows*linear.In]
	if p.observe != nil && len(linear.Gain) > 0 {
		p.observe(in, linear.In)
	}
	p.Kernels.Apply(out, linear, in, &p.quantised)
}

// feedForward leaves the result of a layer's second step in p.next.
func (p *pass) feedForward(l *layer, in []float32) {
	inner := int(p.Inner)
	p.apply(p.wide, &l.intermediate, in)
	if p.Modern {
		for r := range p.rows {
			row := p.wide[2*r*inner:][:2*inner]
			p.Kernels.GatedGELU(p.wide[r*inner:], row[:inner], row[inner:])
		}
	} else {
		p.Kernels.GELU(p.wide[:p.rows*inner])
	}
	p.apply(p.next, &l.output, p.wide)
}

// addNorm adds p.next to p.state, and writes the normalised sum to out.
func (p *pass) addNorm(out []float32, n norm) {
	hidden := int(p.Hidden)
	for at := 0; at < p.rows*hidden; at += hidden {
		p.Kernels.AddNorm(out[at:], p.state[at:at+hidden], p.next[at:], n.gain, n.bias, p.Epsilon)
	}
}

// pool turns the rows of a sequence into one unit vector.
func (m *Model) pool(rows []float32) []float32 {
	vector := make([]float32, m.Hidden)
	for ; len(rows) > 0; rows = rows[len(vector):] {
		for i, v := range rows[:len(vector)] {
			vector[i] += v
		}
	}
	var squares float64
	for _, v := range vector {
		squares += float64(v * v)
	}
	m.Kernels.Scale(vector, float32(1/math.Sqrt(max(squares, 1e-24))))
	return vector
}
