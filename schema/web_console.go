package schema

import (
	"cmp"
	"fmt"
	"strings"
)

// WebConsole is a message of a page's console.
type WebConsole struct {
	Type   string     `json:"type"`
	Level  string     `json:"level" doc:"log, info, warning, error, debug and so on."`
	Text   string     `json:"text"`
	Source string     `json:"source,omitempty" doc:"URL:LINE, of the source if a source map gives one."`
	File   string     `json:"file,omitempty" doc:"That of the innermost frame in this repository, if there is one."`
	Line   int        `json:"line,omitempty" doc:"In the file."`
	Symbol *string    `json:"symbol,omitempty" doc:"The definition around that line; empty at top level."`
	Hint   *string    `json:"hint,omitempty" doc:"One generated sentence about the symbol, or empty."`
	Stack  []WebFrame `json:"stack,omitempty" doc:"Innermost first. A message that is no error, warning or trace has one frame."`
	Untrusted
}

// A WebFrame is a call in a stack.
type WebFrame struct {
	Function string `json:"function" doc:"Its name in the script as it was served."`
	URL      string `json:"url"`
	Line     int    `json:"line"`
	Mapped   bool   `json:"mapped" doc:"The URL and line are those of a source map; otherwise, of the script as it was served."`
	Code     string `json:"code,omitempty" doc:"The start of that line."`
	File     string `json:"file,omitempty" doc:"The same source in this repository."`
	Symbol   string `json:"symbol,omitempty"`
}

// PageText is the level, the message and where it came from, and then the stack. That lists the innermost frame
// and the repository's; if there are none of those, the frames that are not a package's.
func (c *WebConsole) PageText() string {
	const maxFrames = 8
	where := OneLine(c.Source, 200)
	if c.File != "" {
		where = fmt.Sprintf("%s:%d", DisplayPath(c.File), c.Line)
	}
	text := strings.TrimSpace(c.Level + ": " + c.Text + "  " + where)
	if len(c.Stack) == 1 {
		return strings.TrimSpace(text + "  " + c.Stack[0].Symbol)
	}
	shown := 0
	for i, frame := range c.Stack {
		wanted := i == 0 || frame.File != "" || c.File == "" && !strings.Contains(frame.URL, "/node_modules/")
		if wanted && shown < maxFrames {
			shown++
			place := fmt.Sprintf("%s:%d", cmp.Or(DisplayPath(frame.File), OneLine(frame.URL, 200)), frame.Line)
			text += "\n  at " + strings.TrimSpace(place+"  "+OneLine(cmp.Or(frame.Symbol, frame.Function), 80))
		}
	}
	if more := len(c.Stack) - shown; more > 0 {
		text += "\n  and " + Count(more, "more frame")
	}
	return text
}
