package schema

import (
	"cmp"
	"strconv"
	"strings"
)

// The types of the records that brief, impact and where-am-i print.
const (
	TypeBrief    = "brief"
	TypeRemoved  = "removed"
	TypeLanguage = "language"
	TypeModule   = "module"
	TypeEntry    = "entry"
	TypeTests    = "tests"
	TypeCommand  = "command"
)

var (
	_ = Register[Brief](TypeBrief, "A definition's purpose, signature, steps and callers.")
	_ = Register[Code](TypeRemoved, "A definition that a diff took away, and that something still refers to.")
	_ = Register[Language](TypeLanguage, "A language of the repository.")
	_ = Register[Module](TypeModule, "A directory of the project's own source, and its most used definitions.")
	_ = Register[Entry](TypeEntry, "Where a program starts, or a library's front door.")
	_ = Register[Tests](TypeTests, "A place where tests are.")
	_ = Register[Command](TypeCommand, "A way to build, test or lint the project.")
)

// Brief is one definition at a glance.
type Brief struct {
	Code
	Steps   []Step   `json:"steps" doc:"What the body calls and raises, each at its first line; for a type, its members."`
	Library []string `json:"library" doc:"The called names that the repository does not define."`
	Callers []Code   `json:"callers" doc:"One use for each definition that uses it, the surest first."`
	Note    string   `json:"note,omitempty" doc:"Why there are no callers, or where else to look."`
	// MoreSteps and MoreCallers are the trailers of a capped text answer.
	MoreSteps, MoreCallers string `json:"-"`
}

// Step is a line of a Brief's sketch.
type Step struct {
	Line      int    `json:"line"`
	Callee    string `json:"callee" doc:"The short qualified name of the callee or member."`
	Target    string `json:"target,omitempty" doc:"Its id, if the repository defines it."`
	Hint      string `json:"hint"`
	Composed  bool   `json:"composed,omitempty"`
	Certainty string `json:"certainty,omitempty"`
	Raises    bool   `json:"raises,omitempty"`
}

// Render writes the line number, and behind a gutter what happens there.
func (s *Step) Render(t *Text) {
	t.Paint(Dim, strconv.Itoa(s.Line)+Gutter[1:])
	if s.Raises {
		t.WriteString("raises ")
	}
	t.WriteString(s.Callee)
	if s.Certainty != Exact {
		t.mark(Yellow, s.Certainty)
	}
	if s.Hint != "" && !s.Composed {
		t.Paint(Dim, " — "+s.Hint)
	}
	t.WriteByte('\n')
}

// Render writes the row, and below it the signature, the steps and the callers.
func (b *Brief) Render(t *Text) {
	style := t.Style
	defer func() { t.Style = style }()
	t.Hints = true
	t.Row(&b.Code)
	t.WriteByte('\n')
	t.Quote(cmp.Or(b.Source(), b.Signature))
	for i := range b.Steps {
		b.Steps[i].Render(t)
	}
	t.Block(b.MoreSteps)
	if len(b.Library) > 0 {
		t.Linef("# library calls: %s", strings.Join(b.Library, ", "))
	}
	if len(b.Callers) > 0 {
		t.Linef("# used by")
	}
	t.Hints = false
	for i := range b.Callers {
		b.Callers[i].Render(t)
	}
	t.Block(b.MoreCallers)
	t.Block(b.Note)
}

// Language counts a language's source files.
type Language struct {
	Type     string `json:"type"`
	Language string `json:"language"`
	Files    int    `json:"files"`
}

// Render writes one line.
func (l *Language) Render(t *Text) { t.Linef("%s  %s", l.Language, Count(l.Files, "file")) }

// Module is a directory of source.
type Module struct {
	Type    string `json:"type"`
	Dir     string `json:"dir" doc:"Ends in a slash; ./ for the root."`
	Files   int    `json:"files" doc:"Its source files, less tests and the modules below it."`
	Symbols []Code `json:"symbols" doc:"Its definitions that the most other files use."`
}

// Render writes one line.
func (m *Module) Render(t *Text) {
	t.Paint(Magenta, DisplayPath(m.Dir))
	t.WriteString("  " + Count(m.Files, "file"))
	separator := " — "
	for _, s := range m.Symbols {
		t.WriteString(separator + s.Symbol)
		separator = ", "
	}
	t.WriteByte('\n')
}

// Entry is an entry point.
type Entry struct{ Code }

// Render writes one line.
func (e *Entry) Render(t *Text) {
	t.WriteString("entry: ")
	t.Location(&e.Place)
	t.WriteByte('\n')
}

// Tests is a directory of tests, or a pattern for those beside the code.
type Tests struct {
	Type  string `json:"type"`
	Root  string `json:"root" doc:"A directory, or a pattern such as *_test.go."`
	Files int    `json:"files"`
}

// Render writes one line.
func (r *Tests) Render(t *Text) {
	t.Linef("tests: %s  %s", DisplayPath(r.Root), Count(r.Files, "file"))
}

// Command is a command line that a manifest implies.
type Command struct {
	Type     string `json:"type"`
	Purpose  string `json:"purpose" doc:"build, test or lint."`
	Command  string `json:"command" doc:"For a shell at the repository's root."`
	Manifest string `json:"manifest" doc:"The file that implies it."`
}

// Render writes one line.
func (c *Command) Render(t *Text) { t.Linef("%s: %s", c.Purpose, c.Command) }
