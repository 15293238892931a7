package encoder

import (
	"bytes"
	"encoding/binary"

	"greppy/index/flat"
	"greppy/index/meaning/bpe"
	"greppy/index/meaning/kernel"
	"greppy/index/meaning/wordpiece"
)

// A packed model is a flat frame of one section: the shape, then the arrays in
// the order of weights.visit. Each array starts on a cache line of the file.
const (
	packedTag = "encoder 4"
	alignment = 64
	// sectionAt is where a frame's first section starts.
	sectionAt = 32
)

func align(at int) int { return kernel.RoundUp(sectionAt+at, alignment) - sectionAt }

type shape struct {
	Hidden, Inner, Heads, Layers int32
	Positions, Words             int32
	VocabularyBytes              int32
	GlobalEvery, Reach           int32 // of ModernBERT: in all other layers, a token sees only those within Reach
	Epsilon                      float32
	Modern                       bool // ModernBERT: rotary positions, a gated GELU, and norms before each step
	BytePairs                    bool // the vocabulary is a table of package bpe, not a list of word pieces
	PoolFirst                    bool // the opening token stands for the text, not the mean of all
}

func (s shape) headWidth() int { return int(s.Hidden / s.Heads) }

type norm struct{ gain, bias []float32 }

type layer struct {
	qkv             kernel.Linear // query, key and value; the query is already divided by the root of its width
	attentionOutput kernel.Linear
	attentionNorm   norm
	intermediate    kernel.Linear
	output          kernel.Linear
	outputNorm      norm // in ModernBERT, that of the next layer's input
}

type weights struct {
	vocabulary    []int8
	words         []int8
	wordScales    []float32
	positions     []float32 // with the first token type added; ModernBERT has one row, of zeros
	embeddingNorm norm
	layers        []layer
	// ModernBERT's positions, as kernel.Set.Rotate takes them.
	globalAngles, localAngles []float32
}

// visit calls ints or floats with each array and its length, so that writing and reading cannot disagree.
func (w *weights) visit(s shape, ints func(*[]int8, int), floats func(*[]float32, int)) {
	hidden, inner := int(s.Hidden), int(s.Inner)
	visitNorm := func(n *norm) {
		floats(&n.gain, hidden)
		floats(&n.bias, hidden)
	}
	visitLinear := func(l *kernel.Linear, in, out, gains int) {
		l.In, l.Out = in, out
		ints(&l.Weights, in*out)
		floats(&l.Columns, kernel.ColumnValues*out)
		floats(&l.Gain, gains)
	}
	ints(&w.vocabulary, int(s.VocabularyBytes))
	ints(&w.words, int(s.Words)*hidden)
	floats(&w.wordScales, int(s.Words))
	positions, intermediate, innerGains := int(s.Positions), inner, 0
	if s.Modern {
		floats(&w.globalAngles, positions*s.headWidth())
		floats(&w.localAngles, positions*s.headWidth())
		positions, intermediate, innerGains = 1, 2*inner, inner
	}
	floats(&w.positions, positions*hidden)
	visitNorm(&w.embeddingNorm)
	for i := range w.layers {
		l := &w.layers[i]
		visitLinear(&l.qkv, hidden, 3*hidden, hidden)
		visitLinear(&l.attentionOutput, hidden, hidden, hidden)
		visitNorm(&l.attentionNorm)
		visitLinear(&l.intermediate, hidden, intermediate, hidden)
		visitLinear(&l.output, inner, hidden, innerGains)
		visitNorm(&l.outputNorm)
	}
}

func (w *weights) pack(s shape) ([]byte, error) {
	var data bytes.Buffer
	size := 0
	w.visit(s, func(_ *[]int8, n int) { size += alignment + n }, func(_ *[]float32, n int) { size += alignment + 4*n })
	data.Grow(size)
	err := binary.Write(&data, binary.NativeEndian, s)
	add := func(array []byte) {
		data.Write(make([]byte, align(data.Len())-data.Len()))
		data.Write(array)
	}
	w.visit(s,
		func(array *[]int8, _ int) { add(flat.Bytes(*array)) },
		func(array *[]float32, n int) { add(flat.Bytes((*array)[:n])) })
	return flat.Frame(packedTag, data.Bytes()), err
}

// Load returns the model that Convert made. It points into packed.
func Load(packed []byte) (*Model, error) {
	sections, _, err := flat.Open(packed, packedTag, 1)
	if err != nil {
		return nil, err
	}
	m := &Model{Kernels: kernel.Best()}
	at, err := binary.Decode(sections[0], binary.NativeEndian, &m.shape)
	if err != nil {
		return nil, err
	}
	next := func(size int) []byte {
		at = align(at) + size
		return sections[0][at-size : at]
	}
	m.layers = make([]layer, m.Layers)
	m.visit(m.shape,
		func(array *[]int8, n int) { *array = flat.Records[int8](next(n)) },
		func(array *[]float32, n int) { *array = flat.Records[float32](next(4 * n)) })
	return m, m.openTokenizer()
}

func (m *Model) openTokenizer() (err error) {
	if m.BytePairs {
		m.tokenizer = bpe.New(flat.Bytes(m.vocabulary))
		return nil
	}
	m.tokenizer, err = wordpiece.New(flat.String(flat.Bytes(m.vocabulary)))
	return err
}
