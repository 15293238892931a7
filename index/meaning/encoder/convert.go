package encoder

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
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
	draft, err := t.pack(c, vocabulary)
	if err != nil {
		return nil, err
	}
	if t.peaks, err = calibrate(draft); err != nil {
		return nil, err
	}
	return t.pack(c, vocabulary)
}

// calibrate runs a draft of the model, and returns the peak inputs of each Linear that has gains.
func calibrate(draft []byte) (all [][]float32, err error) {
	m, err := Load(draft)
	if err != nil {
		return nil, err
	}
	m.observe = func(rows []float32, width int) {
		peaks := make([]float32, width)
		for i, v := range rows {
			peaks[i%width] = max(peaks[i%width], v, -v)
		}
		all = append(all, peaks)
	}
	var batch [][]int32
	for text := range strings.Lines(sample) {
		batch = append(batch, m.Tokens(strings.TrimSpace(text), BatchTokens))
	}
	m.Embed(batch...)
	return all, nil
}

// sample is like what the model will read. The outlying inputs are the same for any text.
const sample = `where is the connection closed after a timeout?
sort the items by date, newest first
read config. loader. reads the settings from a yaml file and fills in defaults. path string open decode error
draw circle. canvas. radius center x y float stroke color pi angle
on click. user menu. shows the account dialog unless the session has expired. event props state
func (q *Queue) Pop() (int, bool) { if len(q.items) == 0 { return -1, false } }`

func (t *tensors) pack(c config, vocabulary []byte) ([]byte, error) {
	s, w := c.shape(vocabulary), &weights{vocabulary: flat.Records[int8](vocabulary)}
	if c.modern() {
		t.readModern(w, c, s)
	} else {
		t.readClassic(w, c)
	}
	if t.err != nil {
		return nil, fmt.Errorf("%s: %w", weightsFile, t.err)
	}
	for _, l := range w.layers {
		scale(l.qkv.Columns[:kernel.ColumnValues*s.Hidden], float32(1/math.Sqrt(float64(s.headWidth()))))
	}
	return w.pack(s)
}

func (t *tensors) readWords(w *weights, name string, c config) {
	hidden := int(c.Hidden)
	words := t.floats(name, int(c.Words), hidden)
	w.words, w.wordScales = make([]int8, len(words)), make([]float32, len(words)/hidden)
	for i := range w.wordScales {
		w.wordScales[i] = kernel.Symmetric(w.words[i*hidden:], words[i*hidden:][:hidden])
	}
}

func (t *tensors) readClassic(w *weights, c config) {
	hidden, inner := int(c.Hidden), int(c.Inner)
	normOf := func(owner string) norm {
		return norm{t.floats(owner+".LayerNorm.weight", hidden), t.floats(owner+".LayerNorm.bias", hidden)}
	}
	t.readWords(w, "embeddings.word_embeddings.weight", c)
	types := t.floats("embeddings.token_type_embeddings.weight", int(c.Types), hidden)
	w.positions = t.floats("embeddings.position_embeddings.weight", int(c.Positions), hidden)
	w.embeddingNorm = normOf("embeddings")
	if t.err != nil {
		return
	}
	w.positions = w.positions[c.firstPosition()*hidden:]
	for i := range w.positions {
		w.positions[i] += types[i%hidden]
	}
	t.biased = true
	for i := range c.Layers {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		self := prefix + "attention.self."
		w.layers = append(w.layers, layer{
			qkv:             t.linear(hidden, hidden, t.nextPeaks(hidden), self+"query", self+"key", self+"value"),
			attentionOutput: t.linear(hidden, hidden, t.nextPeaks(hidden), prefix+"attention.output.dense"),
			attentionNorm:   normOf(prefix + "attention.output"),
			intermediate:    t.linear(hidden, inner, t.nextPeaks(hidden), prefix+"intermediate.dense"),
			// The peaks after GELU belong to single tokens; smoothing them costs accuracy.
			output:     t.linear(inner, hidden, nil, prefix+"output.dense"),
			outputNorm: normOf(prefix + "output"),
		})
	}
}

func (t *tensors) readModern(w *weights, c config, s shape) {
	hidden, inner := int(c.Hidden), int(c.Inner)
	zeros := make([]float32, hidden)
	normOf := func(name string) norm { return norm{t.floats(name+".weight", hidden), zeros} }
	t.readWords(w, "embeddings.tok_embeddings.weight", c)
	w.positions, w.embeddingNorm = zeros, normOf("embeddings.norm")
	w.globalAngles, w.localAngles = angles(s, c.GlobalTheta), angles(s, c.LocalTheta)
	for i := range c.Layers {
		prefix, nextNorm := fmt.Sprintf("layers.%d.", i), fmt.Sprintf("layers.%d.attn_norm", i+1)
		if i == c.Layers-1 {
			nextNorm = "final_norm"
		}
		w.layers = append(w.layers, layer{
			qkv:             t.linear(hidden, 3*hidden, t.nextPeaks(hidden), prefix+"attn.Wqkv"),
			attentionOutput: t.linear(hidden, hidden, t.nextPeaks(hidden), prefix+"attn.Wo"),
			attentionNorm:   normOf(prefix + "mlp_norm"),
			intermediate:    t.linear(hidden, 2*inner, t.nextPeaks(hidden), prefix+"mlp.Wi"),
			output:          t.linear(inner, hidden, t.nextPeaks(inner), prefix+"mlp.Wo"),
			outputNorm:      normOf(nextNorm),
		})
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
		if t.biased {
			bias = append(bias, t.floats(name+".bias", out)...)
		} else {
			bias = append(bias, make([]float32, out)...)
		}
	}
	if t.err != nil {
		return kernel.Linear{}
	}
	return kernel.Pack(weights, bias, peaks)
}
