package corpus

import (
	"path"
	"strings"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
)

// A Field is one part of what a definition says about itself.
type Field uint8

// The fields. For a whole file, Name is the file's name, Owner its directories,
// Doc the comments and strings outside any definition, and Code the rest of that text.
const (
	Name      Field = iota
	Owner           // the enclosing types and functions
	Signature       // without the name
	Summary         // the first sentence of the doc comment
	Doc             // the rest of it
	Prose           // the comments and strings in the body
	Code            // the rest of the body, which has the names that it calls
	Fields
)

// longestField bounds the work for one definition, however deeply others nest in it.
const longestField = 16 << 10

// A Description is the text of a definition, or of a file, by field. After the fields come the
// strings of its body alone, a line each.
type Description [Fields + 1]string

const literals = Fields

// Describe cuts the description of a definition from its file's text. A type
// is described without the bodies of its methods, and a file, which is
// facts.NoDef, without those of its definitions.
func Describe(file string, text []byte, f *facts.File, id facts.DefID) Description {
	syntax := lang.ReadingOf(f.Language).Prose
	if id == facts.NoDef {
		dir, base := path.Split(file)
		code, prose, _ := separate(outline(text, f, id, 0, int32(len(text))), syntax)
		return Description{Name: strings.TrimSuffix(base, path.Ext(base)), Owner: dir, Doc: prose, Code: code}
	}
	d := &f.Defs[id]
	doc := graph.Doc(text, d)
	summary := graph.FirstSentence(doc)
	code, prose, quoted := separate(body(text, f, id), syntax)
	if d.BodyStart == d.End && !d.Kind.Callable() {
		_, _, quoted = separate(cut(text, d.Decl, d.End), syntax) // the value of a constant
	}
	signature, remarks, _ := separate(cut(text, d.Decl, d.BodyStart), syntax)
	return Description{
		Name:      d.Name,
		Owner:     strings.TrimSuffix(f.Qualified(id), d.Name),
		Signature: strings.Replace(signature, d.Name, " ", 1),
		Summary:   summary,
		Doc:       afterSummary(doc[:min(len(doc), longestField)], summary),
		Prose:     remarks + prose,
		Code:      code,
		literals:  quoted,
	}
}

// body is a definition's text after its signature and its doc comment.
func body(text []byte, f *facts.File, id facts.DefID) string {
	d := &f.Defs[id]
	from := max(d.BodyStart, d.DocEnd)
	if d.Kind.IsType() || d.Kind == facts.Module || d.Kind == facts.Heading {
		return outline(text, f, id, from, d.End)
	}
	return cut(text, from, d.End)
}

func cut(text []byte, from, to int32) string {
	to = min(to, from+longestField, int32(len(text)))
	return string(text[min(from, to):to])
}

// afterSummary drops as many words from doc as its summary has. The summary has
// lost its markup, so it is not a prefix.
func afterSummary(doc, summary string) string {
	words := strings.Fields(doc)
	return strings.Join(words[min(len(words), len(strings.Fields(summary))):], " ")
}

// outline returns the text from..to with each definition inside outer reduced to its name.
func outline(text []byte, f *facts.File, outer facts.DefID, from, to int32) string {
	var b strings.Builder
	for id := outer + 1; int(id) < len(f.Defs) && b.Len() < longestField; id++ {
		d := &f.Defs[id]
		if d.Start >= to && !f.Within(id, outer) {
			break
		}
		// A type's fields and cases stay whole, since they are what describes it.
		isPartOfType := outer != facts.NoDef && (d.Kind == facts.Field || d.Kind == facts.Variant)
		inRange := d.Start >= from && d.End <= to
		if d.Visible() && inRange && !isPartOfType {
			b.WriteString(cut(text, from, d.Start) + "\n" + d.Name + "\n")
			from = d.End
		}
	}
	return b.String() + cut(text, from, to)
}

// separate splits source into its code, its comments and strings, and those strings alone. It knows
// only the marks that most languages share, as a mistake merely moves words
// from one field to the other.
func separate(source string, syntax descriptor.ProseSyntax) (code, prose, quoted string) {
	if syntax.Everything {
		return "", source, ""
	}
	var codes, proses, quotes strings.Builder
	for {
		at := strings.IndexAny(source, "/#\"'`")
		if at < 0 {
			return codes.String() + source, proses.String(), quotes.String()
		}
		codes.WriteString(source[:at])
		codes.WriteByte(' ')
		source = source[at:]
		open, end := source[:1], ""
		switch {
		case strings.HasPrefix(source, "//") && !syntax.SlashOperator, open == "#" && syntax.HashComments:
			end = "\n"
		case strings.HasPrefix(source, "/*"):
			open, end = "/*", "*/"
		case strings.HasPrefix(source, `"""`), strings.HasPrefix(source, "'''"):
			open, end = source[:3], source[:3]
		case open == "`":
			end = open
		case open == `"`, open == "'" && !syntax.LoneQuotes:
			if line, _, _ := strings.Cut(source[1:], "\n"); strings.Contains(line, open) {
				end = open
			}
		}
		source = source[len(open):]
		if end != "" {
			var inside string
			inside, source, _ = strings.Cut(source, end)
			proses.WriteString(inside)
			proses.WriteByte('\n')
			if open == end {
				quotes.WriteString(inside)
				quotes.WriteByte('\n')
			}
		}
	}
}
