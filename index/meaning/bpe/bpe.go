// Package bpe is the byte-level pair encoding of GPT-2, RoBERTa and ModernBERT: text is
// cut into words, and the bytes of each are merged pair by pair in a learned order.
package bpe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"greppy/index/flat"
)

// longestWord bounds the quadratic merging. Longer runs are encoded in pieces.
const longestWord = 512

// A merge joins two tokens. The lowest rank goes first.
type merge struct{ left, right, rank, result int32 }

func compare(a, b merge) int {
	if a.left != b.left {
		return cmp.Compare(a.left, b.left)
	}
	return cmp.Compare(a.right, b.right)
}

// head starts a compiled table. The merges follow, sorted by their pairs.
type head struct {
	bytes      [256]int32
	begin, end int32
	// spaces[n] is the token for a run of n spaces, from two to mostSpaces. Runs are taken out before words are.
	spaces     [32]int32
	mostSpaces int32
	composes   bool // the text is put in Unicode's form NFC
}

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	*head
	merges []merge
}

// New returns the tokenizer of a table from Compile.
func New(table []byte) *Tokenizer {
	heads := flat.Records[head](table)[:1]
	return &Tokenizer{&heads[0], flat.Records[merge](table[len(flat.Bytes(heads)):])}
}

// Encode returns at most limit tokens, the opening and closing marks included.
// A mark that is spelled out in the text is ordinary text.
func (t *Tokenizer) Encode(text string, limit int) []int32 {
	tokens := append(make([]int32, 0, min(limit, len(text)/3+2)), t.begin)
	if t.composes {
		text = norm.NFC.String(text)
	}
	for text != "" && len(tokens) < limit {
		word := text[:min(len(text), longestWord)]
		if t.mostSpaces > 0 {
			word, _, _ = strings.Cut(word, "  ")
		}
		if word == "" {
			run := text[:min(len(text), int(t.mostSpaces))]
			n := len(run) - len(strings.TrimLeft(run, " "))
			tokens, text = append(tokens, t.spaces[n]), text[n:]
			continue
		}
		n, first := wordSize(word), len(tokens)
		for _, b := range []byte(word[:n]) {
			tokens = append(tokens, t.bytes[b])
		}
		tokens, text = tokens[:first+t.join(tokens[first:])], text[n:]
	}
	return append(tokens[:min(len(tokens), limit-1)], t.end)
}

// join merges the tokens of a word in place, and returns how many are left.
func (t *Tokenizer) join(word []int32) int {
	for {
		var best *merge
		at := 0
		for i := range len(word) - 1 {
			j, ok := slices.BinarySearchFunc(t.merges, merge{left: word[i], right: word[i+1]}, compare)
			if ok && (best == nil || t.merges[j].rank < best.rank) {
				best, at = &t.merges[j], i
			}
		}
		if best == nil {
			return len(word)
		}
		word[at] = best.result
		word = slices.Delete(word, at+1, at+2)
	}
}

// wordSize is the length of what this pattern matches at the start of text:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordSize(text string) int {
	for _, contraction := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(text, contraction) {
			return len(contraction)
		}
	}
	blanks := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	_, last := utf8.DecodeLastRuneInString(text[:blanks])
	switch {
	case blanks == len(text):
		return blanks
	case blanks > last: // the last blank is left for the next word
		return blanks - last
	case blanks > 0 && text[0] != ' ':
		return blanks
	}
	word := strings.TrimPrefix(text, " ")
	first, _ := utf8.DecodeRuneInString(word)
	return len(text) - len(strings.TrimLeftFunc(word, func(r rune) bool {
		return unicode.IsLetter(r) == unicode.IsLetter(first) && unicode.IsNumber(r) == unicode.IsNumber(first) && !unicode.IsSpace(r)
	}))
}
