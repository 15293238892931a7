// Package schema is the vocabulary that every command shares: the records, their
// NDJSON and text forms, the exit codes, and the JSON Schema that describes them.
//
// A family adds a record type in a file of its own: a struct with json tags and a
// Render method, announced with Register.
package schema

import (
	"encoding/json"
	"io"
	"reflect"
	"unicode/utf8"
)

// Version is the release. The helper binaries must be of the same one.
const Version = "0.2.0"

// Record is one result. Its JSON form comes from its struct tags, and must have a
// "type" field; an optional `doc` tag describes a field in the JSON Schema.
type Record interface {
	// Render writes the text form, as whole lines.
	Render(t *Text)
}

// The types of the Code records that several families print.
const (
	TypeDefinition = "definition"
	TypeUse        = "use"
	TypeMatch      = "match"
	TypeSource     = "source"
)

// The certainties of a use.
const (
	Exact    = "exact"
	Dispatch = "dispatch"
	Guess    = "guess"
)

// Base is the relation of an ancestor in a tree of types.
const Base = "base"

// What a diff did to a definition.
const (
	ChangeAdded    = "added"
	ChangeModified = "modified"
)

// The kinds of access to a field or a variable.
const (
	Read  = "read"
	Write = "write"
)

// WhyReceiver is the commonest reason for a guess, which text does not spell out.
const WhyReceiver = "receiver"

// Place is the five fields that every record about code has. Embed it, or Code, and
// the record is filtered by --path and counted by file when it is left out.
type Place struct {
	Type   string `json:"type"`
	File   string `json:"file" doc:"Relative to the repository root, with forward slashes; absolute for a file outside it."`
	Line   int    `json:"line" doc:"From 1; the line of the name for a definition or a use; 0 where there is none."`
	Symbol string `json:"symbol" doc:"The short qualified name of the definition that this is or sits in; empty at top level."`
	Hint   string `json:"hint" doc:"One generated sentence about the symbol, or empty."`
}

// Where returns the place of any record that embeds one.
func (p *Place) Where() *Place { return p }

// Code is a definition, a use, a match or a piece of source. Emit it by pointer.
type Code struct {
	Place
	ID        string  `json:"id,omitempty" doc:"file::symbol of that definition, unique in the repository."`
	Kind      string  `json:"kind,omitempty" doc:"function, method, class, struct, enum, trait, interface, type, const, var, field, macro, module, constructor, variant, heading, key, suite or test; more may be added."`
	StartLine int     `json:"start_line,omitempty" doc:"The first line of the definition, with its doc comment and attributes. On a source record, the first line of text."`
	EndLine   int     `json:"end_line,omitempty" doc:"The last line of that span."`
	Col       int     `json:"col,omitempty" doc:"In bytes, from 1."`
	Language  string  `json:"language,omitempty"`
	Signature string  `json:"signature,omitempty"`
	Composed  bool    `json:"composed,omitempty" doc:"The hint is put together from the code, for want of a doc comment. Text leaves it out."`
	Excerpt   string  `json:"excerpt,omitempty" doc:"What text shows for want of a doc comment: the signature, or the line that bears most on the question."`
	Score     float64 `json:"score,omitempty" doc:"In ranked answers; higher is better."`
	Target    string  `json:"target,omitempty" doc:"The id of the definition that is used."`
	Relation  string  `json:"relation,omitempty" doc:"call, import, type, value or implements; in a tree of types, base or implements."`
	Certainty string  `json:"certainty,omitempty" doc:"exact, dispatch (through an interface, trait or override) or guess (it may mean the target; see why)."`
	Why       string  `json:"why,omitempty" doc:"Of a guess: receiver, import, arity, macro, string, markup, unparsed, language, derived or shape; more may be added."`
	Library   bool    `json:"library,omitempty" doc:"Of a guess about a receiver: that came out of a library, and may or may not hold the target."`
	Weak      bool    `json:"weak,omitempty" doc:"Of a guess: it spells the name, and nothing else points at the target. Text folds these into one line. Of a row of search: even the best one is unlikely."`
	Problem   string  `json:"problem,omitempty" doc:"In an edit's receipt: dangling (it leads nowhere now), misfit (its arguments no longer fit) or unused (an import); change-params has more."`
	Name      string  `json:"name,omitempty" doc:"With problem: the name or module that the place spells."`
	External  bool    `json:"external,omitempty" doc:"The definition is outside the repository, as a library's is."`
	Access    string  `json:"access,omitempty" doc:"Of a use of a field or variable: read or write. Absent on a guess whose syntax does not tell."`
	Cut       bool    `json:"cut,omitempty" doc:"Of a use: its arguments go on after the end of text."`
	Depth     *int    `json:"depth,omitempty" doc:"The level in a tree."`
	Parent    string  `json:"parent,omitempty" doc:"The id of the record above this one in a tree."`
	Exported  bool    `json:"exported,omitempty" doc:"Of an unused definition: code outside the repository could name it."`
	Change    string  `json:"change,omitempty" doc:"Of a definition that a diff touches: added or modified."`
	Command   string  `json:"command,omitempty" doc:"From impact --tests: runs this test, and others that share it, in a shell at the root."`
	Test      bool    `json:"test"`
	Content
	Handle string `json:"handle,omitempty" doc:"Names exactly this text, for replace-span."`
}

// IsDocumented reports whether the hint is from a doc comment.
func (c *Code) IsDocumented() bool { return c.Hint != "" && !c.Composed }

// Base returns the Code of any record that embeds one.
func (c *Code) Base() *Code { return c }

// Content is text that need not be UTF-8. At most one of its fields is set.
type Content struct {
	Text  string `json:"text,omitempty" doc:"The exact text."`
	Bytes []byte `json:"bytes,omitempty" doc:"In place of text, when that is not UTF-8."`
}

// SetText stores text in whichever field can carry it unharmed.
func (c *Content) SetText(text []byte) {
	if utf8.Valid(text) {
		*c = Content{Text: string(text)}
	} else {
		*c = Content{Bytes: append([]byte(nil), text...)}
	}
}

// Source returns what SetText stored.
func (c *Content) Source() string {
	if c.Bytes != nil {
		return string(c.Bytes)
	}
	return c.Text
}

// NewEncoder returns an encoder that writes one record a line, and leaves <, > and &
// readable.
func NewEncoder(w io.Writer) *json.Encoder {
	e := json.NewEncoder(w)
	e.SetEscapeHTML(false)
	return e
}

type registration struct {
	name, doc string
	shape     reflect.Type
}

var registry []registration

// Register makes a record type known to `greppy schema` and `greppy show`:
//
//	var _ = Register[Verdict]("verdict", "How a command ended.")
func Register[T any, P interface {
	*T
	Record
}](name, doc string) struct{} {
	registry = append(registry, registration{name, doc, reflect.TypeFor[T]()})
	return struct{}{}
}

var (
	_ = Register[Code](TypeDefinition, "A function, type or other named thing.")
	_ = Register[Code](TypeUse, "One place where a definition is used.")
	_ = Register[Code](TypeMatch, "A line that matches a pattern.")
	_ = Register[Code](TypeSource, "The exact text of a definition, or of some lines of a file.")
)

// Decode reads a record of a registered type. It reports false for any other JSON.
func Decode(typeName string, data []byte) (Record, bool) {
	if typeName == TypeText {
		text := new(pipedText)
		return text, json.Unmarshal(data, text) == nil
	}
	for _, r := range registry {
		if r.name == typeName {
			record := reflect.New(r.shape).Interface().(Record)
			return record, json.Unmarshal(data, record) == nil
		}
	}
	return nil, false
}
