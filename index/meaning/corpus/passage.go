package corpus

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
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

// passageBytes bounds a passage of code, and docBytes the documentation in it. The time to embed is in proportion.
const passageBytes, docBytes = 540, 200

// tellingSummary is the length in bytes from which a first sentence says more than a name does.
const tellingSummary = 40

// codePassage is the end of a definition's path, its name, and the start of its doc comment and of its source.
// A file has the names that it defines in place of its source.
func (s source) codePassage(id facts.DefID, description *Description) string {
	parts := strings.Split(s.path, "/")
	place := strings.Join(parts[max(0, len(parts)-3):], "/")
	if id == facts.NoDef {
		return clip(place+"\n"+squeeze(s.introduction(), docBytes+docBytes/2)+"\n"+s.definedNames(), passageBytes)
	}
	d := &s.facts.Defs[id]
	code := cut(s.text, d.Decl, d.BodyStart) + " " + body(s.text, s.facts, id)
	name := strings.ReplaceAll(s.facts.Qualified(id), "::", ".")
	if d.Kind.IsType() && len(description[Summary]) >= tellingSummary && hasMethods(s.facts, id) {
		// The names of its methods would drown what it is for, and they have passages of their own.
		return clip(place+" "+name+"\n"+squeeze(english(graph.Doc(s.text, d)), 2*docBytes), passageBytes)
	}
	return clip(place+" "+name+"\n"+squeeze(graph.Doc(s.text, d), docBytes)+"\n"+squeeze(code, passageBytes), passageBytes)
}

// english is the opening of a doc comment without its markup and links, and with only the last part of each name that it quotes.
func english(doc string) string {
	// The paragraphs after the first few lines are about details.
	if from := min(len(doc), docBytes/2); strings.Contains(doc[from:], "\n\n") {
		doc = doc[:from+strings.Index(doc[from:], "\n\n")]
	}
	var words []string
	for word := range strings.FieldsSeq(graph.Plain(squeeze(doc, 2*passageBytes))) {
		if before, quoted, ok := strings.Cut(word, "`"); ok {
			name, after, _ := strings.Cut(quoted, "`")
			word = before + name[strings.LastIndexByte(strings.TrimSuffix(name, "."), '.')+1:] + after
		}
		if !strings.Contains(word, "://") {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

func hasMethods(f *facts.File, outer facts.DefID) bool {
	for id := outer + 1; int(id) < len(f.Defs) && f.Within(id, outer); id++ {
		if f.Defs[id].Kind.Callable() {
			return true
		}
	}
	return false
}

// introduction is the comments before a file's first definition, without its licence.
func (s source) introduction() string {
	end := int32(len(s.text))
	for _, d := range s.facts.Definitions() {
		end = d.Start
		break
	}
	var kept []string
	_, prose, _ := separate(cut(s.text, 0, end), lang.ReadingOf(s.facts.Language).Prose)
	for line := range strings.Lines(prose) {
		line = strings.Trim(line, " \t\r\n*/!#")
		switch lower := strings.ToLower(line); {
		case strings.Contains(lower, "copyright") || strings.Contains(lower, "licen"):
			kept = nil // what came before was part of it
		case strings.Contains(line, " "): // the path of an import is one word
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, " ")
}

// definedNames lists a file's types and functions, the outermost first.
func (s source) definedNames() string {
	var outer, inner []string
	seen := map[string]bool{}
	for id, d := range s.facts.Definitions() {
		isInlineTest := d.Is(facts.Test) && !s.facts.Test
		if isInlineTest || d.Kind == facts.Field || seen[d.Name] {
			continue
		}
		seen[d.Name] = true
		isMajor := d.Kind.IsType() || d.Kind == facts.Function
		if isMajor && s.facts.Enclosing(id) == facts.NoDef {
			outer = append(outer, d.Name)
		} else {
			inner = append(inner, d.Name)
		}
	}
	return strings.Join(append(outer, inner...), " ")
}

// squeeze clips text after making each run of white space one space, as each run costs the model a token.
func squeeze(text string, most int) string {
	var b strings.Builder
	for word := range strings.FieldsSeq(text) {
		if b.Len() > most {
			break
		}
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(word)
	}
	return clip(b.String(), most)
}

// clip cuts text at its last space within most bytes, if it is longer.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if space := strings.LastIndexByte(text[:most], ' '); space > 0 {
		most = space
	}
	return strings.ToValidUTF8(text[:most], "")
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
