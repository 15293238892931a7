package runner

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/urfave/cli/v3"

	"greppy/index/filename"
	"greppy/schema"
)

// Call is one run of a verb. It is not safe for concurrent use.
type Call struct {
	Context context.Context
	// Flags gives the verb's own flags: c.Flags.Int("depth").
	Flags *cli.Command
	// Args are the operands, byte for byte.
	Args []string

	// The shared flags. Emit applies Limit, Offset, All, --path and Kind by itself.
	JSON, All, Code, Wait bool
	Limit, Offset         int // Limit is 0 when there is none
	Kind                  string

	// Style is the verb's, and may be changed between records.
	Style schema.Style

	root, dir string
	flagWords []string // as they were given
	speller   *filename.Speller
	scope     []string
	globs     []string
	in        *bufio.Reader
	advise    func(error) error
	status    int
	out       *bufio.Writer
	bound     OutputBound
	bounded   *boundWriter // beneath out; nil without a bound
	page      page
	attempt   *attempt // nil unless the verb is Repeatable
}

func newCall(ctx context.Context, cmd *cli.Command, v *Verb, operands []string) (*Call, error) {
	shared := cmd.Root()
	alwaysWait := !slices.Contains([]string{"", "0", "false"}, os.Getenv("GREPPY_WAIT"))
	c := &Call{
		Context: ctx, Flags: cmd, Args: operands, Style: v.Style, speller: new(filename.Speller),
		JSON: cmd.Bool("json"), All: shared.Bool("all"), Code: shared.Bool("code"),
		Wait:  shared.Bool("wait") || alwaysWait,
		Limit: shared.Int("limit"), Offset: shared.Int("offset"),
		Kind: strings.ToLower(shared.String("kind")),
		out:  bufio.NewWriterSize(os.Stdout, 32<<10),
	}
	c.Style.Colour = !c.JSON && takesEscapes(os.Stdout) && os.Getenv("NO_COLOR") == ""
	switch {
	case shared.IsSet("limit") && c.Limit < 1:
		return nil, Usagef("--limit must be at least 1; --all lifts the caps")
	case c.Offset < 0:
		return nil, Usagef("--offset must not be negative")
	case shared.IsSet("kind") && !slices.Contains(Kinds, c.Kind):
		return nil, Usagef("--kind %q is none of %s", c.Kind, strings.Join(Kinds, ", "))
	}
	var err error
	c.bound, err = c.boundFor(v)
	c.printTo(os.Stdout)
	return c, err
}

// Kinds are the values of --kind.
var Kinds = []string{
	"function", "method", "class", "struct", "enum", "trait", "interface", "type", "const", "var",
	"field", "macro", "module", "constructor", "variant", "heading", "key", "suite", "test",
}

// IsTerminal reports whether f is a terminal.
func IsTerminal(f *os.File) bool { return term.IsTerminal(f.Fd()) }

// takesEscapes reports whether f is a terminal that can show colour and redraw a line.
func takesEscapes(f *os.File) bool { return IsTerminal(f) && os.Getenv("TERM") != "dumb" }

// Notice prints a line on stderr. It leaves the exit code alone.
func (c *Call) Notice(format string, args ...any) {
	c.Flush()
	if c.attempt.willRepeat() {
		return
	}
	fmt.Fprintf(os.Stderr, "greppy: "+format+"\n", args...)
}

// Note adds a remark to an answer: a line that starts with # in text, and a notice beside records. An empty one is dropped.
func (c *Call) Note(text string) {
	if text != "" && c.JSON {
		c.Notice("%s", text)
	} else if text != "" {
		c.Say("# %s", text)
	}
}

// Fail reports an error that spoils one operand or input line, so that the verb can go
// on with the rest. The first one gives the exit code.
func (c *Call) Fail(err error) {
	c.page.coverage.noteError(err)
	c.Flush()
	c.WillFail()
	if c.attempt.willRepeat() {
		return
	}
	if code := Report(c.advise(err)); c.status == schema.ExitOK {
		c.status = code
	}
}

// Failed reports whether Fail has been called.
func (c *Call) Failed() bool { return c.status != schema.ExitOK }
