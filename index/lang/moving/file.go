package moving

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"greppy/index/facts"
	"greppy/index/syntax"
)

// Span is the bytes from Start up to End.
type Span struct{ Start, End int }

// SpanOf is a node's span.
func SpanOf(n syntax.Node) Span { return Span{int(n.Start()), int(n.End())} }

// Has reports whether an offset is in the span.
func (s Span) Has(at int) bool { return s.Start <= at && at < s.End }

// Change puts Text in the place of a span.
type Change struct {
	Span
	Text string
}

// File is the draft of one file. Its text has no byte order mark, and LF where the file has CRLF throughout.
type File struct {
	// ID, Was and Indexed are the file's id, path and facts in the index. A new file has no Was.
	ID      facts.FileID
	Was     string
	Indexed *facts.File
	// Path is where it will be.
	Path    string
	Deleted bool
	Text    string

	Queue
	Rules *Rules
	// Extract computes the facts of a text.
	Extract func(path, text string) *facts.File
	parsed  parsed
}

// Queue is what has been asked of a file, and not yet done. Its offsets are those of the text as it stands.
type Queue struct {
	Changes []Change
	// Cuts are statements that go, with their lines.
	Cuts            []Span
	Dropped, Wanted []Import
}

// parsed is what has been worked out from one text.
type parsed struct {
	text       string
	facts      *facts.File
	root       syntax.Node
	imports    []Import
	hasImports bool
	lines      []int
}

func (f *File) current() *parsed {
	if f.parsed.text != f.Text {
		f.parsed = parsed{text: f.Text}
	}
	return &f.parsed
}

// IsNew reports whether the move creates the file.
func (f *File) IsNew() bool { return f.Was == "" }

// Facts are those of the text as it stands.
func (f *File) Facts() *facts.File {
	p := f.current()
	if p.facts == nil {
		p.facts = f.Extract(f.name(), f.Text)
	}
	return p.facts
}

// Root is that of the syntax tree of the text as it stands.
func (f *File) Root() syntax.Node {
	p := f.current()
	if !p.root.Ok() {
		p.root = f.Rules.Parse(f.name(), []byte(f.Text))
	}
	return p.root
}

func (f *File) name() string {
	if f.IsNew() {
		return f.Path
	}
	return f.Was
}

// Imports are those of the text as it stands.
func (f *File) Imports() []Import {
	p := f.current()
	if !p.hasImports {
		p.imports, p.hasImports = f.Rules.Imports(f), true
	}
	return p.imports
}

// Replace queues a change.
func (f *File) Replace(s Span, text string) {
	if c := (Change{s, text}); f.In(s) != text && !slices.Contains(f.Changes, c) {
		f.Changes = append(f.Changes, c)
	}
}

// Insert queues an insertion.
func (f *File) Insert(at int, text string) { f.Replace(Span{at, at}, text) }

// InsertLines queues an insertion of whole lines at the start of a line, or at the end of the text.
func (f *File) InsertLines(at int, lines string) {
	if at > 0 && f.Text[at-1] != '\n' {
		f.Insert(at, "\n"+strings.TrimRight(lines, "\n"))
	} else {
		f.Insert(at, lines)
	}
}

// IsChanged reports whether the text at an offset is about to go.
func (f *File) IsChanged(at int) bool {
	return slices.ContainsFunc(f.Cuts, func(s Span) bool { return s.Has(at) }) || slices.ContainsFunc(f.Changes, func(c Change) bool { return c.Has(at) })
}

// Inserts reports whether an insertion is queued at an offset.
func (f *File) Inserts(at int) bool {
	return slices.ContainsFunc(f.Changes, func(c Change) bool { return c.Span == Span{at, at} })
}

// In is the text of a span.
func (f *File) In(s Span) string { return f.Text[s.Start:s.End] }

func (f *File) lineStarts() []int {
	p := f.current()
	if p.lines == nil {
		at := 0
		for line := range strings.SplitAfterSeq(f.Text, "\n") {
			p.lines, at = append(p.lines, at), at+len(line)
		}
	}
	return p.lines
}

// Offset is that of a line and a column, which count from 1.
func (f *File) Offset(line, col int32) int {
	starts := f.lineStarts()
	return min(starts[min(max(int(line), 1), len(starts))-1]+max(int(col), 1)-1, len(f.Text))
}

// Line is the number of the line that holds an offset.
func (f *File) Line(at int) int { return sort.SearchInts(f.lineStarts(), at+1) }

// Place names an offset for a message.
func (f *File) Place(at int) string { return fmt.Sprintf("%s:%d", f.name(), f.Line(at)) }

// LineStart is the start of the line that holds an offset.
func (f *File) LineStart(at int) int { return f.lineStarts()[f.Line(at)-1] }

// NextLine is the start of the line after the one that holds an offset, or the end of the text.
func (f *File) NextLine(at int) int {
	if starts := f.lineStarts(); f.Line(at) < len(starts) {
		return starts[f.Line(at)]
	}
	return len(f.Text)
}

// Indent is the white space that the line of an offset starts with.
func (f *File) Indent(at int) string {
	line := f.Text[f.LineStart(at):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// StartsLine reports whether only white space precedes an offset on its line.
func (f *File) StartsLine(at int) bool { return f.LineStart(at)+len(f.Indent(at)) == at }

// NodeAt is the innermost node around an offset.
func (f *File) NodeAt(at int) syntax.Node {
	n := f.Root()
	for c := n.FirstToken(); c.Ok(); {
		if SpanOf(c).Has(at) {
			n, c = c, c.FirstToken()
		} else {
			c = c.NextToken()
		}
	}
	return n
}

// StatementAt is the top-level node around an offset.
func (f *File) StatementAt(at int) syntax.Node {
	n := f.NodeAt(at)
	for n.Parent().Parent().Ok() {
		n = n.Parent()
	}
	return n
}

// Above is the start of a node's first line, or of the comments that touch it from above.
func (f *File) Above(n syntax.Node) int {
	at := f.LineStart(int(n.Start()))
	for c := n.PreviousToken(); c.Comment() && f.StartsLine(int(c.Start())) && f.NextLine(int(c.End())-1) == at; c = c.PreviousToken() {
		at = f.LineStart(int(c.Start()))
	}
	return at
}

// Bare lists the offsets at which code, outside the imports, looks a name up by scope.
func (f *File) Bare(name string) (offsets []int) {
	if name == "" {
		return nil
	}
	for ref := range f.Facts().RefsNamed(name) {
		if isBare(f.Facts(), ref.Node) {
			offsets = append(offsets, f.Offset(ref.Line, ref.Col))
		}
	}
	for word := range f.Facts().Words(facts.CodeKey(name)) {
		at := f.Offset(word.Line, word.Col)
		if word.Kind != facts.AsLabel && word.Kind < facts.WholeString && f.Chain(at).Start == at {
			offsets = append(offsets, at)
		}
	}
	slices.Sort(offsets)
	return slices.DeleteFunc(offsets, func(at int) bool { return f.ImportAt(at) != nil })
}

// Mentions reports whether a part of the file has a bare name.
func (f *File) Mentions(name string, in Part) bool { return slices.ContainsFunc(f.Bare(name), in) }

// ImportAt is the first import of the statement around an offset, or nil.
func (f *File) ImportAt(at int) *Import {
	imports := f.Imports()
	for i := range imports {
		if imports[i].Statement.Has(at) {
			return &imports[i]
		}
	}
	return nil
}

// Chain is the span of the names and separators before the name at an offset: "a.b." for the c of a.b.c.
func (f *File) Chain(at int) Span {
	start := at
	for {
		before := strings.TrimRight(f.Text[:start], " \t\r\n")
		rest, ok := strings.CutSuffix(before, "::")
		if !ok {
			rest, ok = strings.CutSuffix(before, ".")
		}
		head := strings.TrimRightFunc(rest, IsNameRune)
		endsComment := len(before) < f.LineStart(start) && f.endsInComment(len(before))
		if !ok || head == rest || endsComment {
			return Span{start, at}
		}
		start = len(head)
	}
}

// endsInComment keeps the full stop of a comment from joining a name on the next line.
func (f *File) endsInComment(at int) bool {
	line := f.Text[f.LineStart(at):at]
	return strings.Contains(line, "//") || strings.Contains(line, "# ")
}

// IsNameRune reports whether a character can stand in a name.
func IsNameRune(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '$'
}

// IsName reports whether a word has the letters of a name.
func IsName(word string) bool {
	return word != "" && !unicode.IsDigit(rune(word[0])) && !strings.ContainsFunc(word, func(c rune) bool { return !IsNameRune(c) })
}

// Words lists the offsets at which a text stands in another as a whole word.
func Words(text, word string) (offsets []int) {
	for at := 0; word != ""; at += len(word) {
		next := strings.Index(text[at:], word)
		if next < 0 {
			break
		}
		at += next
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !IsNameRune(before) && !IsNameRune(after) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// Spells reports whether a part of the file has a word, be it in a comment.
func (f *File) Spells(word string, in Part) bool { return slices.ContainsFunc(Words(f.Text, word), in) }

// TopLevel lists the file's outermost definitions of a name, without imports and members.
func (f *File) TopLevel(name string) (defs []*facts.Def) {
	for _, d := range f.Facts().Named(name) {
		if IsTopLevel(d) {
			defs = append(defs, d)
		}
	}
	return defs
}

// IsTopLevel reports whether a definition has its name in the scope of its file.
func IsTopLevel(d *facts.Def) bool {
	return d.Parent == facts.NoDef && d.Owner == "" && d.Kind < facts.Import
}

// Licence is the comment that opens the file, if it is a licence, with a blank line after it.
func (f *File) Licence() string {
	const opening = `\A(?:#!.*\n)?\s*((?s:/\*.*?\*/)|(?://[^!\n].*\n|//\n|#(?: .*)?\n)+)`
	found := regexp.MustCompile(opening).FindStringSubmatch(f.Text)
	if found == nil || !regexp.MustCompile(`(?i)copyright|SPDX-|licensed under`).MatchString(found[1]) {
		return ""
	}
	return strings.TrimSpace(found[1]) + "\n\n"
}
