package step

import (
	"slices"
	"strings"
	"sync"
	"time"

	"greppy/schema/limits"
)

// A Verb is one row of the table from which steps are checked and help is written.
type Verb struct {
	Name     string
	Group    string
	Operands string // QUERY and TARGET are parsed; [X] is optional; X... repeats
	Summary  string
	Example  string // what follows `greppy web`
	Timeout  time.Duration

	alone bool // see Step.Alone
	flags string
	shown string // the operands, where Operands cannot say it
	rule  func(*Step) error
}

// A Flag is an option of some verbs, or of the whole command.
type Flag struct {
	Name    string
	Value   string // "" for a switch
	Summary string
	Shared  bool
}

// The groups of verbs.
const (
	Go     = "Go"
	See    = "See"
	Act    = "Act"
	Check  = "Check"
	Search = "Search"
	Manage = "Manage"
)

// Verbs returns every verb, in the order of the help.
func Verbs() []*Verb { return verbs() }

// Lookup returns the verb of that name, or nil.
func Lookup(name string) *Verb {
	for _, verb := range verbs() {
		if verb.Name == name {
			return verb
		}
	}
	return nil
}

// Synopsis returns the verb with its operands.
func (v *Verb) Synopsis() string {
	if v.shown != "" {
		return v.Name + " " + v.shown
	}
	return strings.TrimSpace(v.Name + " " + v.Operands)
}

// Flags returns the flags of the verb's own.
func (v *Verb) Flags() []Flag {
	return slices.DeleteFunc(slices.Clone(flags()), func(f Flag) bool { return !slices.Contains(v.flagNames(), f.Name) })
}

func (v *Verb) flagNames() []string { return strings.Fields(v.flags + " timeout") }

func flagNamed(name string) Flag {
	for _, flag := range flags() {
		if flag.Name == name {
			return flag
		}
	}
	return Flag{}
}

var flags = sync.OnceValue(func() []Flag {
	return []Flag{
		{Name: "json", Shared: true},
		{Name: "all", Shared: true},
		{Name: "wait", Shared: true},
		{Name: "limit", Value: "N", Shared: true},
		{Name: "offset", Value: "K", Shared: true},
		{Name: "root", Value: "DIR", Shared: true},
		{Name: "session", Value: "NAME", Shared: true},
		{Name: "fields", Value: "LIST", Summary: "any of text,href,value,id,tag,attr:NAME, in place of a table's cells (default: text)"},
		{Name: "full", Summary: "the whole page, not only the viewport"},
		{Name: "out", Value: "FILE", Summary: "where to write the image or the download (default: a file in the cache)"},
		{Name: "from-env", Value: "NAME", Summary: "take a secret value from this environment variable"},
		{Name: "value-stdin", Summary: "take a secret value from stdin"},
		{Name: "at", Value: "X[,Y]", Summary: "end at these percentages of the second target's width and height (default: 50,50)"},
		{Name: "double", Summary: "click twice"},
		{Name: "right", Summary: "use the right button"},
		{Name: "url", Value: "TEXT", Summary: `the URL contains TEXT, is "TEXT", or matches ~/RE/i`},
		{Name: "title", Value: "TEXT", Summary: "the same for the title"},
		{Name: "absent", Summary: "no visible element matches"},
		{Name: "count", Value: "N", Summary: "exactly N visible elements match"},
		{Name: "errors", Summary: "only errors and failures; a request then has its response's body"},
		{Name: "max-sources", Value: "N", Summary: "how many results to read"},
		{Name: "max-bytes", Value: "N", Summary: "how much passage text to return"},
		{Name: "first", Summary: "take the first of several matches"},
		{Name: "last", Summary: "take the last of several matches"},
		{Name: "nth", Value: "N", Summary: "take the Nth of several matches, from 1"},
		{Name: "timeout", Value: "DURATION", Summary: "the step's deadline, like 500ms or 1m"},
	}
})

var verbs = sync.OnceValue(func() []*Verb {
	const pick = "first last nth "
	const condition = "url title absent count"
	var table []*Verb
	group := func(name string, timeout time.Duration, rows ...*Verb) {
		for _, row := range rows {
			row.Group = name
			if row.Timeout == 0 {
				row.Timeout = timeout
			}
		}
		table = append(table, rows...)
	}
	group(Go, limits.WebLoadTimeout,
		&Verb{Name: "open", Operands: "URL", flags: "out", Summary: "load a page and print its tree", Example: "open http://localhost:3000"},
		&Verb{Name: "goto", Operands: "URL", flags: "out", Summary: "load a page and print only where it ended", Example: "goto https://go.dev/doc/"},
		&Verb{Name: "back", Summary: "go back in the tab's history", Example: "back"},
		&Verb{Name: "forward", Summary: "go forward in the tab's history", Example: "forward"},
		&Verb{Name: "reload", Summary: "load the page again", Example: "reload"},
	)
	group(See, limits.WebStepTimeout,
		&Verb{Name: "observe", Operands: "[QUERY]", flags: pick, Summary: "print a tree of text and controls, with refs like @1", Example: "observe main"},
		&Verb{Name: "find", Operands: "QUERY", flags: pick, Summary: "list the matching elements, with refs", Example: "find 'role=button name=Save'"},
		&Verb{Name: "extract", Operands: "QUERY", flags: pick + "fields", rule: checkFields, Summary: "print fields of each matching element, or a table's rows by column", Example: "extract 'nav a' --fields text,href"},
		&Verb{Name: "inspect", Operands: "TARGET", flags: pick, Summary: "print an element's attributes, state and box", Example: "inspect @3"},
		&Verb{Name: "dom", Operands: "html [QUERY]", flags: pick, rule: checkDOM, Summary: "print the live HTML", Example: "dom html form"},
		&Verb{Name: "screenshot", Operands: "[TARGET]", flags: pick + "full out", Timeout: limits.WebLoadTimeout, Summary: "save a PNG of the page or one element; a JPEG if FILE is named so", Example: "screenshot --full --out page.png"},
		&Verb{Name: "console", flags: "errors", Summary: "print messages and exceptions, with stacks; --json pipes to `greppy read -`", Example: "console --errors"},
		&Verb{Name: "network", flags: "errors", Summary: "list the page's requests; --errors, the failed ones with their bodies", Example: "network --errors"},
		&Verb{Name: "js", Operands: "CODE", Summary: "evaluate JavaScript in the page; - reads it from stdin", Example: "js 'document.links.length'"},
		&Verb{Name: "read", Operands: "[URL]...", Timeout: limits.WebLoadTimeout, Summary: "print the main content as Markdown; - takes URLs from stdin", Example: "read https://go.dev/ref/mem"},
	)
	group(Act, limits.WebStepTimeout,
		&Verb{Name: "click", Operands: "TARGET", flags: pick + "double right out", Summary: "click an element; a download is saved, in --out if given", Example: "click 'text=Sign in'"},
		&Verb{Name: "fill", Operands: "TARGET [VALUE]", flags: pick + "from-env value-stdin", rule: checkFill, Summary: "replace a field's value", Example: "fill id=password --from-env PASSWORD"},
		&Verb{Name: "type", Operands: "TARGET TEXT", flags: pick, Summary: "append to a field, key by key", Example: "type @2 'from_str'"},
		&Verb{Name: "clear", Operands: "TARGET", flags: pick, Summary: "empty a field", Example: "clear @2"},
		&Verb{Name: "select", Operands: "TARGET OPTION...", flags: pick, Summary: "choose options by value or label", Example: "select id=country Norway"},
		&Verb{Name: "check", Operands: "TARGET", flags: pick, Summary: "turn a checkbox or radio button on", Example: "check 'text=Remember me'"},
		&Verb{Name: "uncheck", Operands: "TARGET", flags: pick, Summary: "turn a checkbox off", Example: "uncheck @4"},
		&Verb{Name: "press", Operands: "[TARGET] KEY", flags: pick + "out", rule: checkKey, Summary: "press a key, like Enter or Control+a", Example: "press Enter"},
		&Verb{Name: "hover", Operands: "TARGET", flags: pick, Summary: "move the pointer onto an element", Example: "hover text=Account"},
		&Verb{Name: "drag", Operands: "TARGET TARGET", flags: pick + "at", rule: checkDrag, Timeout: limits.WebLoadTimeout, Summary: "drag one element onto another; --at says where on it, as for a slider", Example: "drag text=Milk text=Eggs"},
		&Verb{Name: "scroll", Operands: "[WHERE]...", shown: "[TARGET] [DIRECTION [PIXELS]]", flags: pick, rule: checkScroll, Summary: "scroll to an element, or up, down, left, right, top or bottom", Example: "scroll bottom"},
		&Verb{Name: "upload", Operands: "TARGET FILE...", flags: pick, Summary: "give files to a file input", Example: "upload 'input[type=file]' README.md"},
		&Verb{Name: "dialog", Operands: "ANSWER [TEXT]", shown: "accept [TEXT] | dismiss", flags: "out", rule: subcommands("", map[string][2]int{"accept": {0, 1}, "dismiss": {}}), Summary: "answer an alert, confirm or prompt", Example: "dialog accept"},
		&Verb{Name: "viewport", Operands: "WIDTH [HEIGHT]", shown: "WIDTHxHEIGHT", rule: checkSize, Summary: "resize the page", Example: "viewport 390x844"},
	)
	group(Check, limits.WebStepTimeout,
		&Verb{Name: "wait", Operands: "[QUERY]", flags: condition, rule: checkCondition, Summary: "wait for a visible match, a URL or a title", Example: "wait --url /dashboard"},
		&Verb{Name: "assert", Operands: "[QUERY]", flags: condition, rule: checkCondition, Summary: "the same test, once; exit 1 if it is false", Example: "assert .error --absent"},
	)
	group(Search, limits.WebLoadTimeout,
		&Verb{Name: "search", Operands: "WORDS...", rule: checkWords, Summary: "search the web: title, URL and snippet", Example: "search 'go memory model'"},
		&Verb{Name: "research", Operands: "WORDS...", flags: "max-sources max-bytes", rule: checkWords, Timeout: limits.WebResearchTimeout, Summary: "read the top results and print the passages that bear on a question", Example: "research 'when does sync.Pool drop items' --max-sources 3"},
	)
	group(Manage, limits.WebLoadTimeout,
		&Verb{Name: "tab", Operands: "[WHAT] [WHICH]", shown: "[list | new [URL] | switch N | close [N]]", rule: subcommands("list", map[string][2]int{"list": {}, "new": {0, 1}, "switch": {1, 1}, "close": {0, 1}}), Summary: "list, open, choose or close tabs", Example: "tab new"},
		&Verb{Name: "session", Operands: "[WHAT] [WHICH]", shown: "[list | close [NAME] | save FILE | load FILE]", alone: true, rule: subcommands("list", map[string][2]int{"list": {}, "close": {0, 1}, "save": {1, 1}, "load": {1, 1}}), Summary: "list or close sessions; keep a login (cookies, local storage) in a file", Example: "do session load login.json :: open http://localhost:8000/admin/"},
		&Verb{Name: "status", alone: true, Summary: "say whether the runtime is running", Example: "status"},
		&Verb{Name: "doctor", alone: true, Summary: "check that the browser starts and renders", Example: "doctor"},
		&Verb{Name: "stop", alone: true, Summary: "end the runtime, and every session with it", Example: "stop"},
	)
	return table
})
