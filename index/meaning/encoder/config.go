package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"greppy/index/meaning/bpe"
	"greppy/index/meaning/kernel"
	"greppy/index/meaning/wordpiece"
)

// The files of a model folder.
const (
	configFile    = "config.json"
	weightsFile   = "model.safetensors"
	piecesFile    = "vocab.txt"  // of BERT
	pairsFile     = "vocab.json" // of RoBERTa, as is the next
	mergesFile    = "merges.txt"
	wholeFile     = "tokenizer.json"        // of ModernBERT
	poolingFile   = "1_Pooling/config.json" // optional, as is the next
	tokenizerFile = "tokenizer_config.json"
)

// Files lists what Convert may read in a folder.
func Files() []string {
	return []string{configFile, weightsFile, piecesFile, pairsFile, mergesFile, wholeFile, poolingFile, tokenizerFile}
}

// config gathers the fields that matter from a folder's JSON files.
type config struct {
	ModelType    string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionType string  `json:"position_embedding_type"`
	Hidden       uint16  `json:"hidden_size"`
	Inner        uint16  `json:"intermediate_size"`
	Heads        uint8   `json:"num_attention_heads"`
	Layers       uint8   `json:"num_hidden_layers"`
	Positions    uint16  `json:"max_position_embeddings"`
	Types        uint8   `json:"type_vocab_size"`
	Padding      uint16  `json:"pad_token_id"`
	Words        int32   `json:"vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`
	PoolFirst    bool    `json:"pooling_mode_cls_token"`
	LowerCase    bool    `json:"do_lower_case"`

	// The rest are ModernBERT's.
	GatedActivation string  `json:"hidden_activation"`
	NormEpsilon     float32 `json:"norm_eps"`
	GlobalEvery     uint8   `json:"global_attn_every_n_layers"`
	Window          uint16  `json:"local_attention"`
	GlobalTheta     float64 `json:"global_rope_theta"`
	LocalTheta      float64 `json:"local_rope_theta"`
	AttentionBias   bool    `json:"attention_bias"`
	MLPBias         bool    `json:"mlp_bias"`
	NormBias        bool    `json:"norm_bias"`
}

func (c config) roberta() bool { return c.ModelType == "roberta" }
func (c config) modern() bool  { return c.ModelType == "modernbert" }

// firstPosition is where counting starts: RoBERTa keeps the positions up to its padding token's id free.
func (c config) firstPosition() int {
	if c.roberta() {
		return int(c.Padding) + 1
	}
	return 0
}

func (c config) isSupported() bool {
	if c.modern() {
		biased := c.AttentionBias || c.MLPBias || c.NormBias
		return c.GatedActivation == "gelu" && !biased
	}
	uncasedBERT := c.ModelType == "bert" && c.LowerCase
	return (c.roberta() || uncasedBERT) && c.Activation == "gelu" && c.PositionType == "absolute"
}

// hasEveryPart reports whether no size is zero, and there are positions for the opening and closing tokens.
func (c config) hasEveryPart() bool {
	return min(c.Hidden, c.Inner) > 0 && min(c.Heads, c.Types, c.Layers) > 0 && c.Words > 0 && int(c.Positions) >= c.firstPosition()+2
}

// fitsKernels reports whether the widths are whole tiles. Heads must not be zero.
func (c config) fitsKernels() bool {
	return c.Hidden%kernel.Span == 0 && c.Inner%kernel.Span == 0 && c.Hidden%(uint16(c.Heads)*kernel.Lanes) == 0
}

func readConfig(folder string) (config, error) {
	c := config{PositionType: "absolute", Types: 2, Epsilon: 1e-12, LowerCase: true}
	for _, name := range []string{configFile, poolingFile, tokenizerFile} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if name != configFile && errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return c, err
		}
		if err := json.Unmarshal(text, &c); err != nil {
			return c, fmt.Errorf("%s: %w", name, err)
		}
	}
	switch {
	case !c.isSupported():
		return c, errors.New("not a RoBERTa or uncased BERT model with GELU and absolute positions, or a ModernBERT with GELU and no biases")
	case c.modern() && min(c.GlobalTheta, c.LocalTheta, float64(c.GlobalEvery), float64(c.Window)) <= 0:
		return c, errors.New(configFile + " needs global_rope_theta, local_rope_theta, global_attn_every_n_layers and local_attention")
	case !c.hasEveryPart() || !c.fitsKernels():
		return c, fmt.Errorf("the layers' widths must be multiples of %d, and the heads' of %d", kernel.Span, kernel.Lanes)
	}
	return c, nil
}

// mostPositions bounds the tables of angles. No text is read that far.
const mostPositions = 1024

func (c config) shape(vocabulary []byte) shape {
	return shape{
		Hidden: int32(c.Hidden), Inner: int32(c.Inner), Heads: int32(c.Heads), Layers: int32(c.Layers),
		Positions: int32(min(int(c.Positions)-c.firstPosition(), mostPositions)), Words: c.Words, VocabularyBytes: int32(len(vocabulary)),
		GlobalEvery: int32(c.GlobalEvery), Reach: int32(c.Window / 2), Epsilon: cmp.Or(c.NormEpsilon, c.Epsilon),
		Modern: c.modern(), BytePairs: c.roberta() || c.modern(), PoolFirst: c.PoolFirst,
	}
}

func readVocabulary(folder string, c config) ([]byte, error) {
	switch {
	case c.modern():
		whole, err := os.ReadFile(filepath.Join(folder, wholeFile))
		if err != nil {
			return nil, err
		}
		return bpe.CompileWhole(whole, int(c.Words))
	case c.roberta():
		pairs, err := os.ReadFile(filepath.Join(folder, pairsFile))
		if err != nil {
			return nil, err
		}
		merges, err := os.ReadFile(filepath.Join(folder, mergesFile))
		if err != nil {
			return nil, err
		}
		return bpe.Compile(pairs, merges, int(c.Words))
	}
	pieces, err := os.ReadFile(filepath.Join(folder, piecesFile))
	if err != nil {
		return nil, err
	}
	tokenizer, err := wordpiece.New(string(pieces))
	if err == nil && tokenizer.Size() > int(c.Words) {
		err = fmt.Errorf("%s has more than the model's %d words", piecesFile, c.Words)
	}
	return pieces, err
}
