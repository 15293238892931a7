// Package terms turns code and English into the words that search compares:
// identifiers are split, and words are lower-cased and stemmed.
package terms

import (
	"encoding/binary"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/zeebo/xxh3"
)

// longest is the size in bytes beyond which a word is data, such as a hash.
const longest = 32

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	ideograph // a word by itself, as its script has no spaces
)

func classify(text string) (class, int) {
	switch c := text[0]; {
	case 'a' <= c && c <= 'z':
		return lower, 1
	case 'A' <= c && c <= 'Z':
		return upper, 1
	case '0' <= c && c <= '9':
		return digit, 1
	case c < utf8.RuneSelf:
		return other, 1
	}
	switch r, size := utf8.DecodeRuneInString(text); {
	case unicode.IsUpper(r):
		return upper, size
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return ideograph, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower, size
	default:
		return other, size
	}
}

// Split yields the words of text in their own case. "parseHTTPHeader_v2" has
// parse, HTTP, Header and v2; "userIDs" has user and IDs.
func Split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, previous := 0, other
		for at := 0; at <= len(text); {
			current, size := other, 1
			if at < len(text) {
				current, size = classify(text[at:])
			}
			if breaks(previous, current, text[min(at+size, len(text)):]) {
				if previous != other && at-start <= longest && !yield(text[start:at]) {
					return
				}
				start = at
			}
			at, previous = at+size, current
		}
	}
}

func breaks(previous, current class, rest string) bool {
	switch {
	case previous == other || current == other || previous == ideograph || current == ideograph:
		return true
	case current != upper:
		return false
	case previous != upper:
		return true
	}
	// The last capital of a run starts the next word, unless a plural s is all that follows.
	return startsLower(rest) && (rest[0] != 's' || startsLower(rest[1:]))
}

func startsLower(text string) bool { return text != "" && 'a' <= text[0] && text[0] <= 'z' }

// Identifiers yields the runs of letters, digits and underscores in text.
func Identifiers(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for at := 0; at <= len(text); {
			current, size := other, 1
			if at < len(text) {
				current, size = classify(text[at:])
			}
			if current == other && (at == len(text) || text[at] != '_') {
				if at > start && !yield(text[start:at]) {
					return
				}
				start = at + size
			}
			at += size
		}
	}
}

// Joined is the term for lower-case words that are written as one, so that exit_code, exitCodes and exitcode have the same.
// It is empty for a single word, and for more than a name has.
func Joined(words ...string) string {
	if joined := strings.Join(words, ""); len(words) > 1 && len(joined) <= 2*longest {
		return Stem(joined)
	}
	return ""
}

// Phrases yields a term for each three words in a row, by which a message is found in a text that quotes it.
func Phrases(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if strings.Count(line, " ") < 2 {
				continue
			}
			words := Words(line)
			for i := 2; i < len(words); i++ {
				hash := xxh3.HashString(words[i-2] + " " + words[i-1] + " " + words[i])
				// No word starts with a space.
				if !yield(string(binary.LittleEndian.AppendUint64([]byte{' '}, hash)[:7])) {
					return
				}
			}
		}
	}
}

// Words returns the words of text in lower case.
func Words(text string) []string {
	var words []string
	for word := range Split(text) {
		words = append(words, strings.ToLower(word))
	}
	return words
}

// Stem returns what the forms of a lower-case English word have in common.
func Stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// IsFiller reports whether a lower-case word only holds an English sentence together.
func IsFiller(word string) bool {
	switch word {
	case "a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with", "into", "as", "and", "or", "but", "so",
		"is", "are", "was", "were", "be", "been", "being", "do", "does", "did", "has", "have", "had", "can", "will", "would",
		"it", "its", "s", "t", "this", "that", "these", "those", "their", "they", "them", "there", "we", "i", "you", "your",
		"how", "what", "which", "where", "when", "why", "who", "whose", "whether", "if", "then", "than", "via", "such":
		return true
	}
	return false
}

// IsKeyword reports whether a lower-case word is syntax in the common
// languages, and so says nothing about what a piece of code is for.
func IsKeyword(word string) bool {
	switch word {
	case "func", "fn", "def", "function", "return", "else", "elif", "let", "var", "const", "mut", "pub", "crate", "self", "cls",
		"public", "private", "protected", "static", "final", "void", "export", "impl", "dyn", "ref", "new", "override",
		"nil", "null", "none", "undefined", "true", "false", "err", "ok", "some", "not", "while", "break", "continue":
		return true
	}
	return false
}
