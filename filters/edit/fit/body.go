package fit

import (
	"cmp"
	"errors"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/facts"
)

// step is one level of indentation for new lines.
func (f File) step(fr frame) string { return cmp.Or(f.unit(fr), "    ") }

// ReplaceBody puts code in place of a definition's body. It may come with the braces or without.
func (f File) ReplaceBody(d *facts.Def, code string) (splice.Splice, error) {
	if d.BodyStart >= d.BodyEnd {
		return splice.Splice{}, errors.New("it has no body")
	}
	head, body := f.frame(d.Decl, d.End), f.frame(d.BodyStart, d.BodyEnd)
	signature := strings.TrimSpace(f.Text[head.start:min(splice.LineEnd(f.Text, head.start), max(body.start, head.start))])
	if name := strings.Index(signature, d.Name); name > 0 && strings.HasPrefix(strings.TrimSpace(code), signature[:min(name+len(d.Name)+1, len(signature))]) {
		return splice.Splice{}, errors.New("NEW has the signature too; leave it out, or drop --body")
	}
	old, step := f.Text[body.start:body.end], f.step(head)
	inner := head.indent + step
	s := splice.Splice{Start: body.start, End: body.end}
	switch python := f.Facts.Language == "python"; {
	case python:
		return f.replaceSuite(d, f.suite(d), inner, code), nil
	case !isBraced(old) && body.before == "":
		s.Text = f.newBlock(code, s.Start, s.End).at(body.indent, step)
	case !isBraced(old), isBraced(code):
		s.Text = f.newBlock(code, s.Start, s.End).at(head.indent, step)
	case isBlank(code):
		s.Text = "{}"
	default:
		s.Text = "{\n" + inner + f.newBlock(code, s.Start+1, s.End-1).at(inner, step) + "\n" + head.indent + "}"
	}
	return splice.New(f.Text, s.Start, s.End, s.Text), nil
}

// isBraced reports whether code is one pair of braces and what they hold.
func isBraced(code string) bool {
	code = strings.TrimSpace(code)
	if !strings.HasPrefix(code, "{") || !strings.HasSuffix(code, "}") {
		return false
	}
	// Braces in strings defeat counting, but two blocks in a row show in the layout.
	lines := strings.Split(code, "\n")
	for _, line := range lines[:len(lines)-1] {
		if strings.HasPrefix(line, indentOf(lines[len(lines)-1])+"}") {
			return false
		}
	}
	return true
}

// suite frames an indented body together with the comments above its first statement.
func (f File) suite(d *facts.Def) frame {
	body := f.frame(d.BodyStart, d.BodyEnd)
	for at := body.lineStart; body.before == "" && at > int(d.Decl); {
		end := at
		at = splice.LineStart(f.Text, at-1)
		if line := f.Text[at:end]; isComment(line) && indentOf(line) == body.indent {
			body.start = at + len(body.indent)
		} else if !isBlank(line) {
			break
		}
	}
	return body
}

// replaceSuite replaces a body that is marked by indentation alone, and may open with a docstring.
func (f File) replaceSuite(d *facts.Def, body frame, indent, code string) splice.Splice {
	s := splice.Splice{Start: body.start, End: body.end + len(body.separator+body.after)}
	if body.before == "" {
		indent = body.indent
	} else {
		s.Start, s.Text = len(strings.TrimRight(f.Text[:s.Start], blanks)), "\n"+indent
	}
	text := f.newBlock(code, s.Start, s.End).at(indent, f.step(body))
	if f.hasDocstring(d) {
		// The definition's own span lets successor find it again.
		whole := splice.Splice{Start: int(d.Decl), End: s.End, Text: f.Text[d.Decl:s.Start] + s.Text + text}
		if now := f.with(whole); text == "" {
			text = f.Text[d.DocStart:d.DocEnd]
		} else if kept := f.keepDocstring(d, now, whole); kept != whole.Text {
			text = kept[len(whole.Text)-len(text):]
		}
	}
	return splice.New(f.Text, s.Start, s.End, s.Text+text)
}
