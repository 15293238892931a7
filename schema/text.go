package schema

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// Style is what a command chooses to show in its rows.
type Style struct {
	Hints  bool // end a row with " — hint", or with its excerpt
	Kinds  bool // follow a name with its kind
	Lines  bool // follow the marks with the definition's lines, if it has several
	Colour bool // set by the runner, on a terminal only
	// HasPrototypes reports whether a language, as records name it, declares functions apart from
	// their definitions. The binary that links the languages supplies it; nil means that none does.
	HasPrototypes func(language string) bool
}

// Text collects the text form of records.
type Text struct {
	bytes.Buffer
	Style
}

// Colour is an SGR parameter.
type Colour string

// The colours of a row's parts.
const (
	Bold    Colour = "1"
	Dim     Colour = "2"
	Red     Colour = "31"
	Green   Colour = "32"
	Yellow  Colour = "33"
	Magenta Colour = "35"
)

// Gutter starts each line of code that is quoted under a row, so that a reader of
// rows, human or `-`, can tell the two apart.
const Gutter = "  | "

// Paint writes s, in colour if that is on.
func (t *Text) Paint(colour Colour, s string) {
	if t.Colour {
		s = "\x1b[" + string(colour) + "m" + s + "\x1b[0m"
	}
	t.WriteString(s)
}

// Linef writes one formatted line.
func (t *Text) Linef(format string, args ...any) {
	fmt.Fprintf(t, format, args...)
	t.WriteByte('\n')
}

// Block writes exact text, and ends its last line if the text does not.
func (t *Text) Block(text string) {
	t.WriteString(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		t.WriteByte('\n')
	}
}

// Quote writes code under a row, each line behind the Gutter.
func (t *Text) Quote(code string) {
	for line := range strings.Lines(code) {
		t.Paint(Dim, Gutter)
		t.WriteString(strings.TrimRight(line, "\r\n"))
		t.WriteByte('\n')
	}
}

// QuoteSource quotes a record's text, and shows where that was cut.
func (t *Text) QuoteSource(c *Code) {
	t.Quote(c.Source())
	if c.Cut {
		t.Quote("…")
	}
}

// Location writes "file:line  name", leaving out the parts that p lacks.
func (t *Text) Location(p *Place) { t.location(p, p.Line, 0) }

func (t *Text) location(p *Place, first, last int) {
	where := DisplayPath(p.File)
	if first > 0 {
		where += ":" + strconv.Itoa(first)
	}
	if last > 0 {
		where += "-" + strconv.Itoa(last)
	}
	t.Paint(Magenta, where)
	if p.Symbol != "" {
		if where != "" {
			t.WriteString("  ")
		}
		t.Paint(Bold, p.Symbol)
	}
}

// Row writes a record's row, without its source and without a line ending. The marks
// are words that follow the name, after "test" and the certainty.
func (t *Text) Row(c *Code, marks ...string) {
	if c.Depth != nil {
		t.WriteString(strings.Repeat("  ", min(max(*c.Depth, 0), maxIndent)))
	}
	t.Location(&c.Place)
	if t.Kinds && c.Type == TypeDefinition {
		t.mark(Dim, c.Kind)
	}
	t.marks(c, marks...)
	if t.Lines && c.EndLine > c.StartLine {
		t.mark(Dim, fmt.Sprintf("%d-%d", c.StartLine, c.EndLine))
	}
	switch {
	case !t.Hints:
	case c.IsDocumented():
		t.Paint(Dim, " — "+c.Hint)
	case c.Excerpt != "":
		t.Paint(Dim, Gutter)
		t.WriteString(c.Excerpt)
	}
}

// maxIndent keeps a piped record with an absurd depth from exhausting memory.
const maxIndent = 200

func (t *Text) marks(c *Code, marks ...string) {
	if c.Test {
		t.mark(Green, "test")
	}
	if c.Exported {
		t.mark(Dim, "exported")
	}
	t.mark(Dim, t.relationMark(c))
	if c.Certainty != Exact {
		t.mark(Yellow, c.Certainty)
	}
	if c.Library {
		t.mark(Dim, "library")
	} else if c.Why != WhyReceiver {
		t.mark(Dim, c.Why)
	}
	for _, word := range marks {
		t.mark(Dim, word)
	}
}

// relationMark is the word for a use that does not run or need its target. A language with
// prototypes imports no names, so there the relation "import" links `int f();` and f's body.
func (t *Text) relationMark(c *Code) string {
	switch c.Relation {
	case "implements", Base:
		return c.Relation
	case "import":
		if t.HasPrototypes != nil && t.HasPrototypes(c.Language) {
			return "declaration"
		}
		return c.Relation
	}
	return ""
}

func (t *Text) mark(colour Colour, word string) {
	if word != "" {
		t.WriteString("  ")
		t.Paint(colour, word)
	}
}

// IsListing reports whether the record's text is a run of whole lines, from StartLine on,
// that is printed exactly, under a "file:start-end  name" line.
func (c *Code) IsListing() bool {
	return (c.Type == TypeSource || c.Type == TypeDefinition) && c.StartLine > 0 && c.Source() != ""
}

// Render writes a row. Source and a definition with text become a header and the exact
// bytes; a one-line match follows its row on the same line; other text is quoted below.
func (c *Code) Render(t *Text) {
	text := c.Source()
	switch line := strings.TrimSpace(text); {
	case c.IsListing():
		t.location(&c.Place, c.StartLine, c.StartLine+CountLines(text)-1)
		if c.Certainty != Exact {
			t.mark(Yellow, c.Certainty)
		}
		if c.Handle != "" {
			t.mark(Dim, "handle "+c.Handle)
		}
		t.WriteByte('\n')
		t.Block(text)
	case c.Type == TypeMatch && line != "" && !strings.Contains(line, "\n"):
		t.Location(&c.Place)
		t.marks(c)
		t.Quote(line)
	default:
		t.Row(c)
		t.WriteByte('\n')
		t.QuoteSource(c)
	}
}
