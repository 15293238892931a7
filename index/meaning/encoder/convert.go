package encoder

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/flat"
	"greppy/index/meaning/kernel"
)

// Convert reads a model folder in the Hugging Face layout, and returns what Load takes.
func Convert(folder string) ([]byte, error) {
	c, err := readConfig(folder)
	if err != nil {
		return nil, err
	}
	vocabulary, err := readVocabulary(folder, c)
	if err != nil {
		return nil, err
	}
	file, err := os.ReadFile(filepath.Join(folder, weightsFile))
	if err != nil {
		return nil, err
	}
	prefix := c.ModelType + "."
	if c.modern() {
		prefix = "model."
	}
	t, err := parseTensors(file, prefix)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, err)
	}
	t.biased = !c.modern()
	// The layers are read twice: a draft of them shows which inputs stand out.
	m := &Model{Kernels: kernel.Best(), shape: c.shape(vocabulary), weights: weights{vocabulary: flat.Records[int8](vocabulary)}}
	if err := m.openTokenizer(); err != nil {
		return nil, err
	}
	t.readEmbeddings(m, c)
	if t.readLayers(m); t.err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, t.err)
	}
	t.peaks = m.calibrate()
	t.readLayers(m)
	return m.pack(m.shape)
}

// calibrate runs the model, and returns the peak inputs of each Linear that has gains.
func (m *Model) calibrate() (all [][]float32) {
	m.observe = func(rows []float32, width int) {
		peaks := make([]float32, width)
		for row := range slices.Chunk(rows, width) {
			for i, v := range row {
				peaks[i] = max(peaks[i], v, -v)
			}
		}
		all = append(all, peaks)
	}
	var batch [][]int32
	for text := range strings.Lines(sample) {
		batch = append(batch, m.Tokens(strings.TrimSpace(text), BatchTokens))
	}
	m.Embed(batch...)
	return all
}

// sample is like what the model will read. The outlying inputs are the same for any text.
const sample = `where is the connection closed after a timeout?
sort the items by date, newest first
read config. loader. reads the settings from a yaml file and fills in defaults. path string open decode error
draw circle. canvas. radius center x y float stroke color pi angle
on click. user menu. shows the account dialog unless the session has expired. event props state
func (q *Queue) Pop() (int, bool) { if len(q.items) == 0 { return -1, false } }`

func (t *tensors) readWords(m *Model, name string) {
	hidden := m.Dimensions()
	words := t.floats(name, int(m.Words), hidden)
	m.words, m.wordScales = make([]int8, len(words)), make([]float32, len(words)/hidden)
	for i := range m.wordScales {
		m.wordScales[i] = kernel.Symmetric(m.words[i*hidden:], words[i*hidden:][:hidden])
	}
}

func (t *tensors) readEmbeddings(m *Model, c config) {
	hidden := m.Dimensions()
	if m.Modern {
		t.readWords(m, "embeddings.tok_embeddings.weight")
		m.positions, m.embeddingNorm = make([]float32, hidden), t.norm("embeddings.norm", hidden)
		m.globalAngles, m.localAngles = angles(m.shape, c.GlobalTheta), angles(m.shape, c.LocalTheta)
		return
	}
	t.readWords(m, "embeddings.word_embeddings.weight")
	types := t.floats("embeddings.token_type_embeddings.weight", int(c.Types), hidden)
	m.positions = t.floats("embeddings.position_embeddings.weight", int(c.Positions), hidden)
	m.embeddingNorm = t.norm("embeddings.LayerNorm", hidden)
	if t.err != nil {
		return
	}
	m.positions = m.positions[c.firstPosition()*hidden:]
	for i := range m.positions {
		m.positions[i] += types[i%hidden]
	}
}

func (t *tensors) readLayers(m *Model) {
	read := t.classicLayer
	if m.Modern {
		read = t.modernLayer
	}
	m.layers = make([]layer, m.Layers)
	for i := range m.layers {
		if m.layers[i] = read(m.shape, i); t.err != nil {
			return
		}
		m.Kernels.Scale(m.layers[i].qkv.Columns[:kernel.ColumnValues*m.Hidden], float32(1/math.Sqrt(float64(m.headWidth()))))
	}
}

func (t *tensors) classicLayer(s shape, i int) layer {
	hidden, inner, prefix := int(s.Hidden), int(s.Inner), fmt.Sprintf("encoder.layer.%d.", i)
	self := prefix + "attention.self."
	return layer{
		qkv:             t.linear(hidden, hidden, t.nextPeaks(hidden), self+"query", self+"key", self+"value"),
		attentionOutput: t.linear(hidden, hidden, t.nextPeaks(hidden), prefix+"attention.output.dense"),
		attentionNorm:   t.norm(prefix+"attention.output.LayerNorm", hidden),
		intermediate:    t.linear(hidden, inner, t.nextPeaks(hidden), prefix+"intermediate.dense"),
		// The peaks after GELU belong to single tokens; smoothing them costs accuracy.
		output:     t.linear(inner, hidden, nil, prefix+"output.dense"),
		outputNorm: t.norm(prefix+"output.LayerNorm", hidden),
	}
}

func (t *tensors) modernLayer(s shape, i int) layer {
	hidden, inner, prefix := int(s.Hidden), int(s.Inner), fmt.Sprintf("layers.%d.", i)
	nextNorm := fmt.Sprintf("layers.%d.attn_norm", i+1)
	if i == int(s.Layers)-1 {
		nextNorm = "final_norm"
	}
	return layer{
		qkv:             t.linear(hidden, 3*hidden, t.nextPeaks(hidden), prefix+"attn.Wqkv"),
		attentionOutput: t.linear(hidden, hidden, t.nextPeaks(hidden), prefix+"attn.Wo"),
		attentionNorm:   t.norm(prefix+"mlp_norm", hidden),
		intermediate:    t.linear(hidden, 2*inner, t.nextPeaks(hidden), prefix+"mlp.Wi"),
		output:          t.linear(inner, hidden, t.nextPeaks(inner), prefix+"mlp.Wo"),
		outputNorm:      t.norm(nextNorm, hidden),
	}
}

// angles returns, for each position, the cosines and then the sines by which a head's pairs of values are turned.
func angles(s shape, theta float64) []float32 {
	width := s.headWidth()
	table := make([]float32, int(s.Positions)*width)
	for pair := range width / 2 {
		step := math.Pow(theta, -2*float64(pair)/float64(width))
		for position := range int(s.Positions) {
			sin, cos := math.Sincos(step * float64(position))
			table[position*width+pair], table[position*width+width/2+pair] = float32(cos), float32(sin)
		}
	}
	return table
}

func (t *tensors) norm(name string, width int) norm {
	return norm{t.floats(name+".weight", width), t.bias(name, width)}
}

func (t *tensors) bias(name string, width int) []float32 {
	if !t.biased {
		return make([]float32, width)
	}
	return t.floats(name+".bias", width)
}

func (t *tensors) nextPeaks(width int) (peaks []float32) {
	if len(t.peaks) == 0 {
		return make([]float32, width)
	}
	peaks, t.peaks = t.peaks[0], t.peaks[1:]
	return peaks
}

// linear joins the outputs of layers that share their input.
func (t *tensors) linear(in, out int, peaks []float32, names ...string) kernel.Linear {
	var weights, bias []float32
	for _, name := range names {
		weights = append(weights, t.floats(name+".weight", out, in)...)
		bias = append(bias, t.bias(name, out)...)
	}
	if t.err != nil {
		return kernel.Linear{}
	}
	return kernel.Pack(weights, bias, peaks)
}
