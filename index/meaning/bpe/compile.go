package bpe

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"greppy/index/flat"
)

// Compile turns RoBERTa's vocab.json and merges.txt into a table that New uses in place,
// as parsing them takes longer than a whole search. Tokens must be below size.
func Compile(vocabulary, merges []byte, size int) ([]byte, error) {
	c := compiler{size: size}
	c.err = json.Unmarshal(vocabulary, &c.ids)
	var pairs []pair
	for line := range strings.Lines(string(merges)) {
		if left, right, ok := strings.Cut(strings.TrimRight(line, "\r\n"), " "); ok && left != "#version:" {
			pairs = append(pairs, pair{left, right})
		}
	}
	return c.table(head{begin: c.find("<s>"), end: c.find("</s>")}, pairs)
}

// CompileWhole is Compile for ModernBERT's tokenizer.json.
func CompileWhole(tokenizer []byte, size int) ([]byte, error) {
	var file struct {
		Added []struct {
			ID      int32
			Content string
		} `json:"added_tokens"`
		Normalizer   struct{ Type string }
		PreTokenizer struct{ Type string } `json:"pre_tokenizer"`
		Model        struct {
			Vocab  map[string]int32
			Merges []pair
		}
	}
	if err := json.Unmarshal(tokenizer, &file); err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	if file.PreTokenizer.Type != "ByteLevel" || file.Normalizer.Type != "NFC" || file.Model.Vocab == nil {
		return nil, errors.New("tokenizer.json is not a byte-level pair encoding of NFC text")
	}
	c := compiler{ids: file.Model.Vocab, size: size}
	for _, token := range file.Added {
		c.ids[token.Content] = token.ID
	}
	h := head{begin: c.find("[CLS]"), end: c.find("[SEP]"), composes: true}
	for n := 2; n < len(h.spaces) && c.ids[strings.Repeat(" ", n)] != 0; n++ {
		h.spaces[n], h.mostSpaces = c.find(strings.Repeat(" ", n)), int32(n)
	}
	return c.table(h, file.Model.Merges)
}

// A pair is a merge as the files spell it.
type pair [2]string

// UnmarshalJSON also reads "a b", which older versions of tokenizers write for ["a", "b"].
func (p *pair) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, (*[2]string)(p))
	}
	var joined string
	err := json.Unmarshal(text, &joined)
	p[0], p[1], _ = strings.Cut(joined, " ")
	return err
}

// A compiler keeps its first error.
type compiler struct {
	ids  map[string]int32
	size int
	err  error
}

func (c *compiler) find(piece string) int32 {
	id, ok := c.ids[piece]
	if c.err == nil && (!ok || id < 0 || int(id) >= c.size) {
		c.err = fmt.Errorf("the vocabulary lacks %q", piece)
	}
	return id
}

func (c *compiler) table(h head, pairs []pair) ([]byte, error) {
	// The files spell a byte as that Latin-1 character if it is visible, else as the next one from U+0100.
	substitute := rune(0x100)
	for b := range rune(256) {
		spelled := b
		if b == ' ' || !unicode.IsPrint(b) {
			spelled = substitute
			substitute++
		}
		if _, ok := c.ids[string(spelled)]; !ok && b >= utf8.RuneSelf {
			spelled = '?' // a vocabulary may lack the bytes that UTF-8 never has
		}
		h.bytes[b] = c.find(string(spelled))
	}
	table := make([]merge, len(pairs))
	for i, p := range pairs {
		table[i] = merge{c.find(p[0]), c.find(p[1]), int32(i), c.find(p[0] + p[1])}
	}
	slices.SortFunc(table, compare)
	return slices.Concat(flat.Bytes([]head{h}), flat.Bytes(table)), c.err
}
