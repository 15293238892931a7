package corpus

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/meaning/terms"
)

// A Form is a way to write the passages, which are the texts that a model reads.
type Form uint8

// The forms.
const (
	AsWords Form = iota // for a model that was trained on English
	AsCode              // for one that was trained on code too
	forms
)

// codePassage is the end of a definition's path, its name, and the start of its source.
func (s source) codePassage(id facts.DefID, d *Description) string {
	parts := strings.Split(s.path, "/")
	passage := strings.Join(parts[max(0, len(parts)-3):], "/") + " " + s.facts.Qualified(id) + "\n" + d[Summary] + "\n"
	source := d[Doc] + d[Code]
	if id != facts.NoDef {
		source = cut(s.text, s.facts.Defs[id].Decl, s.facts.Defs[id].End)
	}
	passage += strings.Join(strings.Fields(source), " ")
	return passage[:min(len(passage), 512)]
}

// wordPassage is a description's name, owner, doc comment and prose as plain words, then the words that
// only its code has, and the end of its path. It takes half the tokens of the source.
func (d *Description) wordPassage(file string) string {
	var passage []byte
	var seen []string
	add := func(text string, most int, code bool) {
		separator := ". "
		for word := range terms.Split(text) {
			word = strings.ToLower(word)
			if code && (isNoise(word) || slices.Contains(seen, word)) {
				continue
			}
			if len(passage) > 0 {
				passage = append(passage, separator...)
			}
			passage, seen, separator = append(passage, word...), append(seen, word), " "
			most--
			if most == 0 {
				break
			}
		}
	}
	add(d[Name], 16, false)
	add(d[Owner], 8, false)
	add(d[Summary], 40, false)
	add(d[Doc], 20, false)
	add(d[Prose], 20, false)
	add(d[Signature]+" "+d[Code], 40, true)
	place := terms.Words(strings.TrimSuffix(file, path.Ext(file)))
	seen = nil
	add(strings.Join(place[max(0, len(place)-3):], " "), 3, true)
	return string(passage)
}

// isNoise reports whether a lower-case word of code says nothing of its purpose: i, 42, return, the.
func isNoise(word string) bool {
	return len(word) < 2 || word[0] <= '9' || terms.IsKeyword(word) || terms.IsFiller(word)
}
