package graph

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/schema"
	"greppy/schema/limits"
)

type fileText struct {
	text []byte
	err  error
}

// Text returns a file's text from the working tree, as the offsets in its facts
// count it. It is read once, and must not be changed.
func (g *Graph) Text(file facts.FileID) ([]byte, error) {
	t := g.texts.get(file, func() fileText {
		raw, err := g.src.Read(file)
		return fileText{bom.Decode(raw), err}
	})
	return t.text, t.err
}

// Text returns the text of the symbol's whole file.
func (s Symbol) Text() ([]byte, error) {
	if s.g == nil {
		return nil, nil
	}
	return s.g.Text(s.Sym.File)
}

// Source returns the whole lines that the definition spans, with its doc comment,
// attributes and decorators, and the last line's ending if it has one.
func (s Symbol) Source() ([]byte, error) {
	if !s.IsDefinition() {
		return nil, nil
	}
	text, err := s.Text()
	from, to := LineSpan(text, s.Def())
	return text[from:to], err
}

// Code is Source from the line of the declaration on, so without a doc comment above it.
func (s Symbol) Code() []byte {
	text, _ := s.Text()
	d := *s.Def()
	d.Start = d.Decl
	from, to := LineSpan(text, &d)
	return text[from:to]
}

// Body is what follows the signature.
func (s Symbol) Body() []byte {
	text, _ := s.Text()
	return cut(text, s.Def().BodyStart, s.Def().End)
}

// LineSpan widens a definition's span in its file's text to whole lines.
func LineSpan(text []byte, d *facts.Def) (from, to int) {
	to = min(int(d.End), len(text))
	from = bytes.LastIndexByte(text[:min(int(d.Start), to)], '\n') + 1
	if to > from && text[to-1] == '\n' {
		return from, to
	}
	if end := bytes.IndexByte(text[to:], '\n'); end >= 0 {
		return from, to + end + 1
	}
	return from, len(text)
}

// cut tolerates offsets past the end, as a file may change after it was indexed.
func cut(text []byte, from, to int32) []byte {
	end := max(0, min(int(to), len(text)))
	return text[max(0, min(int(from), end)):end]
}

// Doc is the doc comment without its markers. It is empty if there is none, or if
// the file cannot be read.
func (s Symbol) Doc() string {
	d := s.Def()
	if d.DocStart == d.DocEnd {
		return ""
	}
	text, _ := s.Text()
	return Doc(text, d)
}

// Signature is the declaration without its body, on one line.
func (s Symbol) Signature() string {
	if !s.IsDefinition() {
		return ""
	}
	text, _ := s.Text()
	return Signature(text, s.Def())
}

// Signature is Symbol.Signature for a caller that holds the file's text itself.
func Signature(text []byte, d *facts.Def) string {
	declared := cut(text, d.Decl, min(d.BodyStart, d.Decl+4*limits.SignatureBytes))
	var b strings.Builder
	for line := range strings.Lines(strings.ToValidUTF8(string(declared), "\uFFFD")) {
		line = schema.Squeeze(withoutComment(line))
		switch sofar := b.String(); {
		case line == "":
			continue
		case strings.IndexByte(")]>", line[0]) >= 0:
			b.Reset()
			b.WriteString(strings.TrimSuffix(sofar, ","))
		case sofar != "" && strings.IndexByte("([<", sofar[len(sofar)-1]) < 0:
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	signature := strings.TrimSuffix(b.String(), "=>")
	return clip(strings.TrimRight(signature, " {:;,="), limits.SignatureBytes)
}

// Excerpt fits a line of code into a row.
func Excerpt(line string) string {
	return clip(schema.Squeeze(strings.ToValidUTF8(line, "\uFFFD")), limits.RowCodeBytes)
}

// withoutComment drops a comment that ends a line of a declaration.
func withoutComment(line string) string {
	for _, marker := range []string{"//", "# "} {
		before, _, found := strings.Cut(line, marker)
		quotes := strings.Count(before, `"`) + strings.Count(before, "`")
		outsideStrings := quotes%2 == 0
		startsWord := strings.TrimSpace(before) == "" || strings.HasSuffix(before, " ")
		if found && outsideStrings && startsWord && strings.HasSuffix(line, "\n") {
			line = before + "\n"
		}
	}
	return line
}

// clip shortens text to at most size bytes and an ellipsis, between words if it can.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	if space := strings.LastIndexByte(text[:size+1], ' '); space > size*2/3 {
		size = space
	}
	return strings.TrimRight(text[:size], " ,;:") + "…"
}
