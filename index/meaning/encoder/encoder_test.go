package encoder_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"greppy/index/meaning/encoder"
	"greppy/index/meaning/kernel"
	"greppy/index/meaning/model"
	"greppy/index/meaning/model/modeltest"
)

// A reference is a line of testdata/MODEL.ndjson: the tokens that Hugging Face's
// tokenizers 0.22 or 0.23 gives, cut at 256, and the pooled unit vector from transformers 5.17 in float32.
type reference struct {
	Text   string
	Tokens []int32
	Vector []float32
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAgainstTheReferenceImplementation(t *testing.T) {
	// One model of each family: ModernBERT and RoBERTa with byte pairs, and BERT with word pieces.
	leastCosines := map[string]float32{model.Default: 0.998, model.Released: 0.993, "sentence-transformers/all-MiniLM-L6-v2": 0.993}
	if os.Getenv("GREPPY_LONG_TESTS") != "" {
		leastCosines["ibm-granite/granite-embedding-english-r2"] = 0.997
	}
	for name, least := range leastCosines {
		t.Run(path.Base(name), func(t *testing.T) {
			m := must(encoder.Load(must(encoder.Convert(modeltest.Folder(t, name)))))
			var references []reference
			var batch [][]int32
			for line := range bytes.Lines(must(os.ReadFile("testdata/" + path.Base(name) + ".ndjson"))) {
				var r reference
				if err := json.Unmarshal(line, &r); err != nil {
					t.Fatal(err)
				}
				if got := m.Tokens(r.Text, 256); !slices.Equal(got, r.Tokens) {
					t.Errorf("%q:\n got %v\nwant %v", r.Text, got, r.Tokens)
				}
				references, batch = append(references, r), append(batch, r.Tokens)
			}
			for _, m.Kernels = range kernel.Supported() {
				if m.Kernels.Name == "portable" {
					batch = batch[:2] // it is fifty times slower
				}
				vectors := m.Embed(batch...)
				for i, vector := range vectors {
					var cosine float32
					for j, v := range vector {
						cosine += v * references[i].Vector[j]
					}
					if !(cosine >= least) {
						t.Errorf("%s: the cosine is %.4f for %q", m.Kernels.Name, cosine, references[i].Text)
					}
				}
				if !slices.Equal(m.Embed(batch[0])[0], vectors[0]) {
					t.Errorf("%s: a vector depends on its batch", m.Kernels.Name)
				}
			}
		})
	}
}

func TestConvertNamesWhatIsWrong(t *testing.T) {
	const config = `{"model_type":"bert","hidden_act":"gelu","hidden_size":64,"intermediate_size":64,
		"num_attention_heads":2,"num_hidden_layers":1,"max_position_embeddings":8,"vocab_size":3}`
	const modern = `"modernbert","hidden_activation":"gelu",
		"global_rope_theta":9,"local_rope_theta":9,"global_attn_every_n_layers":3,"local_attention":4`
	tensor := func(entry string) string {
		header := `{"bert.embeddings.word_embeddings.weight":` + entry + "}"
		return string([]byte{byte(len(header)), 0, 0, 0, 0, 0, 0, 0}) + header
	}
	for _, c := range []struct{ file, content, want string }{
		{"config.json", "", "config.json: no such file"},
		{"config.json", "{", "config.json: unexpected end"},
		{"config.json", strings.Replace(config, "bert", "mpnet", 1), "not a RoBERTa or uncased BERT"},
		{"config.json", strings.Replace(config, "64", "48", 1), "multiples of 64"},
		{"config.json", strings.Replace(config, "bert", "roberta", 1), "vocab.json: no such file"},
		{"config.json", strings.Replace(config, `"bert"`, `"modernbert","hidden_activation":"silu"`, 1), "a ModernBERT with GELU"},
		{"config.json", strings.Replace(config, `"bert"`, `"modernbert","hidden_activation":"gelu"`, 1), "needs global_rope_theta"},
		{"config.json", strings.Replace(config, `"bert"`, modern, 1), "tokenizer.json: no such file"},
		{"tokenizer_config.json", `{"do_lower_case":false}`, "uncased"},
		{"vocab.txt", "a\nb\n", "lacks [UNK]"},
		{"vocab.txt", "[UNK]\n[CLS]\n[SEP]\nmore\n", "more than the model's 3 words"},
		{"model.safetensors", "version https://git-lfs", "not a safetensors file"},
		{"model.safetensors", tensor(`{"dtype":"I8","shape":[3,64]}`), "is I8"},
		{"model.safetensors", tensor(`{"dtype":"F32","shape":[64,3]}`), "has the shape [64 3]"},
		{"model.safetensors", tensor(`{"dtype":"F16","shape":[3,64],"data_offsets":[0,384]}`), "is cut off"},
	} {
		folder := t.TempDir()
		files := map[string]string{"config.json": config, "vocab.txt": "[UNK]\n[CLS]\n[SEP]\n"}
		files[c.file] = c.content
		for name, content := range files {
			if content != "" {
				must(0, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
			}
		}
		if _, err := encoder.Convert(folder); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %q: got %v, want %q", c.file, c.content, err, c.want)
		}
	}
}
