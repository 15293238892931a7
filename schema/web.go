package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The types of the records of `greppy web`.
const (
	TypeWebPage    = "web_page"
	TypeWebTab     = "web_tab"
	TypeWebNode    = "web_node"
	TypeWebRow     = "web_row"
	TypeWebElement = "web_element"
	TypeWebHTML    = "web_html"
	TypeWebArticle = "web_article"
	TypeWebPassage = "web_passage"
	TypeWebResult  = "web_result"
	TypeWebValue   = "web_value"
	TypeWebConsole = "web_console"
	TypeWebRequest = "web_request"
	TypeWebEvent   = "web_event"
	TypeWebStep    = "web_step"
	TypeWebSession = "web_session"
	TypeWebStatus  = "web_status"
)

var (
	_ = Register[WebPage](TypeWebPage, "The page that a tab shows.")
	_ = Register[WebPage](TypeWebTab, "A tab of the session.")
	_ = Register[WebNode](TypeWebNode, "A control, heading or run of text in a page.")
	_ = Register[WebRow](TypeWebRow, "One element, with each field that extract was asked for under its own name: a string, or null.")
	_ = Register[WebElement](TypeWebElement, "One element in detail.")
	_ = Register[WebDocument](TypeWebHTML, "Live HTML.")
	_ = Register[WebDocument](TypeWebArticle, "A page's main content, as Markdown.")
	_ = Register[WebDocument](TypeWebPassage, "A part of a page that bears on a question.")
	_ = Register[WebResult](TypeWebResult, "A result of a web search.")
	_ = Register[WebValue](TypeWebValue, "The value of a script.")
	_ = Register[WebConsole](TypeWebConsole, "A console message or an uncaught exception.")
	_ = Register[WebRequest](TypeWebRequest, "A request that a page made.")
	_ = Register[WebEvent](TypeWebEvent, "Something that a page did during a step.")
	_ = Register[WebStep](TypeWebStep, "The outcome of an action or a check.")
	_ = Register[WebSession](TypeWebSession, "A set of tabs and cookies.")
	_ = Register[WebStatus](TypeWebStatus, "The state of the browser runtime.")
)

// WebPage is a page, or the tab that shows it.
type WebPage struct {
	Type    string `json:"type"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Status  int    `json:"status,omitempty" doc:"The HTTP status."`
	Tab     int    `json:"tab"`
	Current bool   `json:"current,omitempty" doc:"On the tab that commands go to."`
	Untrusted
}

// PageText is one line.
func (p *WebPage) PageText() string {
	text := "page"
	if p.Type == TypeWebTab {
		text = "tab " + strconv.Itoa(p.Tab)
	}
	text += " " + OneLine(p.URL, 500) + inQuotes(p.Title, 200)
	if p.Status >= 400 {
		text += " HTTP " + strconv.Itoa(p.Status)
	}
	if p.Current {
		text += " [current]"
	}
	return text
}

// WebNode is a line of a page's tree.
type WebNode struct {
	Type    string   `json:"type"`
	Ref     string   `json:"ref,omitempty" doc:"Like @1; names the element until its document is left."`
	Role    string   `json:"role" doc:"An ARIA role, h1 to h6, text, code, frame, file, clickable, or a tag."`
	Text    string   `json:"text"`
	Clue    string   `json:"clue,omitempty" doc:"Of a control that has no accessible name, and so no text: its content or its name attribute."`
	Value   *string  `json:"value,omitempty"`
	Href    string   `json:"href,omitempty"`
	States  []string `json:"states,omitempty" doc:"checked, mixed, selected, pressed, expanded, collapsed, disabled, readonly, required, invalid, hidden."`
	Options []string `json:"options,omitempty"`
	Depth   int      `json:"depth"`
	Change  string   `json:"change,omitempty" doc:"After an action: added, removed or changed."`
	Page    string   `json:"page" doc:"The URL of the page."`
	Untrusted
}

// PageText is one line. Text is quoted and code has a gutter, so that neither
// can pose as a control.
func (n *WebNode) PageText() string {
	const maxOptions = 12
	text := strings.Repeat(" ", min(max(n.Depth, 0), maxIndent))
	if n.Change != "" {
		text = map[string]string{"added": "+ ", "removed": "- ", "changed": "~ "}[n.Change]
	}
	switch {
	case n.Ref != "":
		text += n.Ref + " "
	case n.Role == "text":
		return text + `"` + Squeeze(n.Text) + `"`
	case n.Role == "code":
		return text + "| " + n.Text
	}
	text += OneLine(n.Role, 40) + inQuotes(n.Text, 200)
	if n.Clue != "" {
		text += " unnamed" + inQuotes(n.Clue, 200)
	}
	if n.Value != nil && *n.Value != "" {
		text += " =" + inQuotes(*n.Value, 200)
	}
	if n.Href != "" {
		text += " " + OneLine(relativeTo(n.Page, n.Href), 100)
	}
	if len(n.States) > 0 {
		text += " [" + strings.Join(n.States, " ") + "]"
	}
	if len(n.Options) > 0 {
		var shown []string
		for _, option := range n.Options[:min(len(n.Options), maxOptions)] {
			if option = OneLine(option, 80); option == "" || strings.ContainsAny(option, `|"`) || strings.HasSuffix(option, " more)") {
				option = strconv.Quote(option)
			}
			shown = append(shown, option)
		}
		text += " options: " + strings.Join(shown, " | ")
		if more := len(n.Options) - maxOptions; more > 0 {
			text += fmt.Sprintf(" (%d more)", more)
		}
	}
	return text
}

// relativeTo shortens a link within a page to its fragment, and one within a site to its path.
func relativeTo(page, href string) string {
	page, _, _ = strings.Cut(page, "#")
	if strings.HasPrefix(href, page+"#") {
		return href[len(page):]
	}
	if parts := strings.SplitN(page, "/", 4); len(parts) == 4 {
		if origin := strings.Join(parts[:3], "/"); strings.HasPrefix(href, origin+"/") {
			return href[len(origin):]
		}
	}
	return href
}

// WebElement is a node with what a developer would look up.
type WebElement struct {
	WebNode
	Tag        string            `json:"tag"`
	Attributes map[string]string `json:"attributes"`
	Style      map[string]string `json:"style" doc:"A few computed properties."`
	Box        []int             `json:"box" doc:"x, y, width and height in the viewport of the element's frame."`
}

// PageText is the node's line and then one for each aspect.
func (e *WebElement) PageText() string {
	pairs := func(values map[string]string) (text string) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			text += " " + name + "=" + strconv.Quote(OneLine(values[name], 300))
		}
		return text
	}
	return fmt.Sprintf("%s\n<%s%s>\nbox %v\nstyle%s", e.WebNode.PageText(), e.Tag, pairs(e.Attributes), e.Box, pairs(e.Style))
}

// WebDocument is many lines from one page.
type WebDocument struct {
	Type  string  `json:"type"`
	URL   string  `json:"url"`
	Title string  `json:"title"`
	Text  string  `json:"text"`
	Via   string  `json:"via,omitempty" doc:"browser, or http when no script was run."`
	Score float64 `json:"score,omitempty" doc:"Of a passage; higher is better."`
	Untrusted
}

// PageText is the text, under its source unless it is HTML.
func (d *WebDocument) PageText() string {
	if d.Type == TypeWebHTML {
		return d.Text
	}
	return "source " + OneLine(d.URL, 500) + inQuotes(d.Title, 200) + "\n" + strings.TrimRight(d.Text, "\n") + "\n\n"
}

// WebResult is a hit of a search engine.
type WebResult struct {
	Type    string `json:"type"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
	Untrusted
}

// PageText is the title, with the URL and the snippet under it.
func (r *WebResult) PageText() string {
	return strings.TrimRight(OneLine(r.Title, 200)+"\n  "+Squeeze(r.URL)+"\n  "+OneLine(r.Snippet, 400), " ")
}

// WebValue is what a script evaluated to.
type WebValue struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value" doc:"Any JSON; null for undefined."`
	Untrusted
}

// PageText is a string as it is, and anything else as JSON.
func (v *WebValue) PageText() string {
	var text string
	if len(v.Value) > 0 && v.Value[0] == '"' && json.Unmarshal(v.Value, &text) == nil {
		return text
	}
	return string(v.Value)
}

// WebRequest is a request and what came of it. Headers are not kept.
type WebRequest struct {
	Type     string  `json:"type"`
	Method   string  `json:"method"`
	URL      string  `json:"url"`
	Status   int     `json:"status" doc:"0 while it is pending, or if it failed."`
	Resource string  `json:"resource" doc:"document, script, xhr, fetch, image and so on."`
	Bytes    int     `json:"bytes"`
	Error    string  `json:"error,omitempty"`
	Body     *string `json:"body,omitempty" doc:"With --errors, the first 16 KiB of the response to a failed request, if it is text."`
	Untrusted
}

// PageText is one line, and one more for the start of the body.
func (r *WebRequest) PageText() string {
	outcome := strconv.Itoa(r.Status)
	if r.Status == 0 && r.Error != "" {
		outcome = "failed"
	} else if r.Status == 0 {
		outcome = "pending"
	}
	text := strings.TrimSpace(strings.Join([]string{outcome, r.Method, OneLine(r.URL, 200), r.Resource, r.Error}, " "))
	if r.Body != nil && *r.Body != "" {
		text += "\n  | " + OneLine(*r.Body, 500)
	}
	return text
}

// WebEvent is a side effect of a step.
type WebEvent struct {
	Type  string `json:"type"`
	Event string `json:"event" doc:"alert, confirm, prompt, tab, download, refused, failed or exception."`
	Text  string `json:"text"`
	Path  string `json:"path,omitempty" doc:"Where a download was saved. The text is then its URL."`
	Bytes int64  `json:"bytes,omitzero" doc:"The size of that file; absent if it is empty."`
	Untrusted
}

// PageText is one line.
func (e *WebEvent) PageText() string {
	if e.Path != "" {
		return fmt.Sprintf("%s: saved %s (%s) from %s", e.Event, DisplayPath(e.Path), Count(int(e.Bytes), "byte"), OneLine(e.Text, 200))
	}
	if e.Event == "alert" || e.Event == "confirm" || e.Event == "prompt" {
		return e.Event + " dialog" + inQuotes(e.Text, 1000)
	}
	return e.Event + ": " + OneLine(e.Text, 1000)
}

// WebStep is greppy's own word on a step. It never quotes the page.
type WebStep struct {
	Type     string `json:"type"`
	Verb     string `json:"verb"`
	Ref      string `json:"ref,omitempty" doc:"The element that was acted on."`
	Outcome  string `json:"outcome"`
	Path     string `json:"path,omitempty" doc:"The file that was written or read."`
	Changing bool   `json:"changing,omitempty" doc:"The page had not come to rest when the action stopped waiting."`
}

// Render writes one line.
func (s *WebStep) Render(t *Text) {
	t.Linef("%s: %s", strings.TrimSpace(s.Verb+" "+s.Ref), strings.TrimSpace(s.Outcome+" "+DisplayPath(s.Path)))
}

// WebSession is a set of tabs and cookies.
type WebSession struct {
	Type        string `json:"type"`
	Name        string `json:"name"`
	Tabs        int    `json:"tabs"`
	IdleSeconds int    `json:"idle_seconds"`
	Current     bool   `json:"current"`
}

// Render writes one line.
func (s *WebSession) Render(t *Text) {
	fmt.Fprintf(t, "%s  %s  idle %ds", DisplayPath(s.Name), Count(s.Tabs, "tab"), s.IdleSeconds)
	if s.Current {
		t.mark(Green, "current")
	}
	t.WriteByte('\n')
}

// WebStatus is the state of the runtime.
type WebStatus struct {
	Type       string `json:"type"`
	Running    bool   `json:"running"`
	PID        int    `json:"pid,omitempty"`
	Browser    string `json:"browser,omitempty" doc:"Its path."`
	BrowserPID int    `json:"browser_pid,omitempty"`
	Version    string `json:"version,omitempty"`
	Sessions   int    `json:"sessions"`
	Session    string `json:"session" doc:"The caller's."`
}

// Render writes a line each for the runtime, the browser and the session.
func (s *WebStatus) Render(t *Text) {
	if s.Running {
		t.Linef("runtime: running, pid %d, %s", s.PID, Count(s.Sessions, "session"))
	} else {
		t.Linef("runtime: not running")
	}
	if s.Browser == "" {
		t.Linef("browser: none found")
	} else {
		t.Linef("browser: %s", strings.TrimSpace(DisplayPath(s.Browser)+" "+s.Version))
	}
	t.Linef("session: %s", DisplayPath(s.Session))
}

// Each PageRecord renders as its fenced text.

func (p *WebPage) Render(t *Text)     { t.fence(p) }
func (n *WebNode) Render(t *Text)     { t.fence(n) }
func (e *WebElement) Render(t *Text)  { t.fence(e) }
func (d *WebDocument) Render(t *Text) { t.fence(d) }
func (r *WebResult) Render(t *Text)   { t.fence(r) }
func (v *WebValue) Render(t *Text)    { t.fence(v) }
func (c *WebConsole) Render(t *Text)  { t.fence(c) }
func (r *WebRequest) Render(t *Text)  { t.fence(r) }
func (e *WebEvent) Render(t *Text)    { t.fence(e) }

func inQuotes(text string, length int) string {
	if text == "" {
		return ""
	}
	return ` "` + strings.ReplaceAll(OneLine(text, length), `"`, `\"`) + `"`
}
