package encoder

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/zeebo/xxh3"

	"greppy/index/meaning/kernel"
	"greppy/index/meaning/wordpiece"
)

// A packed model is
//
//	magic, with the format's version in its last byte
//	xxh3 of everything that follows
//	shape, little-endian
//	the arrays in the order of weights.visit, each starting at a multiple of 64
//
// Arrays are in the machine's byte order, as the file never leaves its cache.
const (
	magic     = "grpyenc\x01"
	shapeAt   = len(magic) + 8
	alignment = 64
)

// ErrDamaged is returned by Load for bytes that this version's Convert did not produce.
var ErrDamaged = errors.New("the converted model is damaged")

type shape struct {
	Hidden, Inner, Heads, Layers int32
	Positions, Words             int32
	VocabularyBytes              int32
	Epsilon                      float32
	PoolFirst                    bool // the opening token stands for the text, not the mean of all
}

type norm struct{ gain, bias []float32 }

type layer struct {
	project  kernel.Linear // query, key and value; the query is already divided by the root of its width
	mix      kernel.Linear
	mixed    norm
	expand   kernel.Linear
	contract kernel.Linear
	exit     norm
}

type weights struct {
	vocabulary []int8
	words      []int8
	wordScales []float32
	positions  []float32 // with the first token type added
	entry      norm
	layers     []layer
}

// visit calls ints or floats with each array and its length, so that writing and reading cannot disagree.
func (w *weights) visit(s shape, ints func(*[]int8, int), floats func(*[]float32, int)) {
	hidden, inner := int(s.Hidden), int(s.Inner)
	visitNorm := func(n *norm) {
		floats(&n.gain, hidden)
		floats(&n.bias, hidden)
	}
	visitLinear := func(l *kernel.Linear, in, out int) {
		l.In, l.Out = in, out
		ints(&l.Weights, in*out)
		floats(&l.Columns, kernel.ColumnValues*out)
	}
	ints(&w.vocabulary, int(s.VocabularyBytes))
	ints(&w.words, int(s.Words)*hidden)
	floats(&w.wordScales, int(s.Words))
	floats(&w.positions, int(s.Positions)*hidden)
	visitNorm(&w.entry)
	for i := range w.layers {
		l := &w.layers[i]
		visitLinear(&l.project, hidden, 3*hidden)
		visitLinear(&l.mix, hidden, hidden)
		visitNorm(&l.mixed)
		visitLinear(&l.expand, hidden, inner)
		visitLinear(&l.contract, inner, hidden)
		visitNorm(&l.exit)
	}
}

func (w *weights) pack(s shape) ([]byte, error) {
	data, err := binary.Append(append([]byte(magic), make([]byte, 8)...), binary.LittleEndian, s)
	if err != nil {
		return nil, err
	}
	add := func(array []byte) {
		data = append(data, make([]byte, kernel.RoundUp(len(data), alignment)-len(data))...)
		data = append(data, array...)
	}
	w.visit(s,
		func(array *[]int8, _ int) { add(kernel.View[byte](*array)) },
		func(array *[]float32, _ int) { add(kernel.View[byte](*array)) })
	binary.LittleEndian.PutUint64(data[len(magic):], xxh3.Hash(data[shapeAt:]))
	return data, nil
}

// Load returns the model that Convert made. It points into data.
func Load(data []byte) (*Model, error) {
	if len(data) < shapeAt || string(data[:len(magic)]) != magic ||
		binary.LittleEndian.Uint64(data[len(magic):]) != xxh3.Hash(data[shapeAt:]) {
		return nil, ErrDamaged
	}
	m := &Model{Kernels: kernel.Best()}
	at, err := binary.Decode(data[shapeAt:], binary.LittleEndian, &m.shape)
	if err != nil {
		return nil, ErrDamaged
	}
	at += shapeAt
	next := func(size int) []byte {
		at = kernel.RoundUp(at, alignment) + size
		return data[at-size : at]
	}
	m.layers = make([]layer, m.Layers)
	m.visit(m.shape,
		func(array *[]int8, n int) { *array = kernel.View[int8](next(n)) },
		func(array *[]float32, n int) { *array = kernel.View[float32](next(4 * n)) })
	m.tokenizer, err = wordpiece.New(unsafe.String(&kernel.View[byte](m.vocabulary)[0], len(m.vocabulary)))
	return m, err
}
