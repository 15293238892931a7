package encoder

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"greppy/index/meaning/bpe"
	"greppy/index/meaning/wordpiece"
)

// FuzzTensors writes the header itself, since few mutations of one are JSON.
func FuzzTensors(f *testing.F) {
	f.Add("F32", uint8(2), int64(0), int64(8), []byte("12345678"))
	f.Add("F16", uint8(2), int64(1<<63-1), int64(-1<<63+3), []byte("1234"))
	f.Add("BF16", uint8(1), int64(1), int64(3), []byte("123"))
	f.Fuzz(func(t *testing.T, kind string, count uint8, start, end int64, data []byte) {
		_, _ = parseTensors(data, "")
		header := fmt.Sprintf(`{"m.a":{"dtype":"%s","shape":[%d],"data_offsets":[%d,%d]}}`, kind, count, start, end)
		all, err := parseTensors(append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), data...), "m.")
		if err != nil {
			return
		}
		if values := all.floats("a", int(count)); all.err == nil && len(values) != int(count) {
			t.Errorf("%s gives %d values", header, len(values))
		}
	})
}

func FuzzTokenizers(f *testing.F) {
	pieces := []string{"<s>", "</s>", "ab", "abc", "Ġa"}
	spelled := []string{"", "", "ab", "abc", " a"}
	for b, substitute := rune(0), rune(0x100); b < 256; b++ {
		piece := b
		if b == ' ' || !unicode.IsPrint(b) {
			piece, substitute = substitute, substitute+1
		}
		pieces, spelled = append(pieces, string(piece)), append(spelled, string([]byte{byte(b)}))
	}
	ids := map[string]int{}
	for id, piece := range pieces {
		ids[piece] = id
	}
	vocabulary, _ := json.Marshal(ids)
	table, err := bpe.Compile(vocabulary, []byte("#version: 0.2\na b\nab c\nĠ a\n"), len(pieces))
	if err != nil {
		f.Fatal(err)
	}
	pairs := bpe.New(table)
	words, err := wordpiece.New("[CLS]\n[SEP]\n[UNK]\na\n##b\nab\n'\n")
	if err != nil {
		f.Fatal(err)
	}
	f.Add("abc  a's\t\n1é中\xff ", uint8(3))
	f.Fuzz(func(t *testing.T, text string, spare uint8) {
		var back strings.Builder
		for _, token := range pairs.Encode(text, len(text)+2) {
			back.WriteString(spelled[token])
		}
		if back.String() != text {
			t.Errorf("the byte pairs of %q spell %q", text, back.String())
		}
		limit := 2 + int(spare)
		for _, tokens := range [][]int32{pairs.Encode(text, limit), words.Encode(text, limit)} {
			if len(tokens) > limit || tokens[0] != 0 || tokens[len(tokens)-1] != 1 {
				t.Errorf("%q within %d tokens: %v", text, limit, tokens)
			}
		}
	})
}

func FuzzWholeTokenizer(f *testing.F) {
	f.Add(`"a":0,"b":1,"ab":2`, `["a","b"],"a b"`, `{"id":3,"content":"  "}`)
	f.Fuzz(func(t *testing.T, vocabulary, merges, added string) {
		const file = `{"normalizer":{"type":"NFC"},"pre_tokenizer":{"type":"ByteLevel"},"model":{"vocab":{%s},"merges":[%s]},"added_tokens":[%s]}`
		if _, err := bpe.CompileWhole(fmt.Appendf(nil, file, vocabulary, merges, added), 0); err == nil {
			t.Error("a model without words has a tokenizer")
		}
	})
}
