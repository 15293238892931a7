// Package daemon is the runtime that keeps the browser between commands, and
// its client. They exchange lines of JSON over a Unix socket in a private
// directory: a request, then its reply.
//
// A connection that has run a step keeps its session's tabs until it closes.
// That is what makes a chain atomic.
//
// Where a sandbox allows no socket or no background process, the same runtime runs inside
// the command (Local), and sessions go from one command to the next in files (SavedSessions).
package daemon

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"greppy/schema"
	"greppy/web/browser"
	"greppy/web/policy"
	"greppy/web/query"
)

// Socket returns the socket's path in the runtime's directory.
func Socket(dir string) string { return filepath.Join(dir, "socket") }

// An Op is a kind of request.
type Op string

// The kinds of request.
const (
	Run          Op = "run"    // Task, in the current tab
	CheckSyntax  Op = "syntax" // of Queries
	Read         Op = "read"   // URL, in a tab of its own
	Status       Op = "status"
	ListSessions Op = "sessions"
	CloseSession Op = "close"
	Stop         Op = "stop"
)

// A Request carries what the runtime needs from the caller's environment,
// since its own is that of whoever started it.
type Request struct {
	Op          Op
	Session     string
	Browser     string // the program to start, if none is running
	PublicHosts string
	SaveIn      SavedSessions // restore the session from there, and save it after each step

	Task    *browser.Task  `json:",omitempty"`
	Queries []*query.Query `json:",omitempty"`
	URL     string         `json:",omitempty"`
	From    policy.Zone
	Timeout time.Duration
}

// A Reply is an outcome and an error, in a form that survives JSON.
type Reply struct {
	Records, Events Records
	Image           []byte            `json:",omitempty"`
	Page            *browser.Rendered `json:",omitempty"`
	browser.Attachments
	Query   int      // the index of the query that CheckSyntax refused
	Notices []string `json:",omitempty"` // greppy's own lines for stderr
	Failure *failure `json:",omitempty"`
}

type failure struct {
	Code          int
	Message, Next string
}

func failureOf(err error) *failure {
	if err == nil {
		return nil
	}
	if coded, ok := errors.AsType[*schema.Error](err); ok {
		return &failure{coded.Code, err.Error(), coded.Next}
	}
	return &failure{Code: schema.ExitWebEngine, Message: err.Error()}
}

func (f *failure) asError() error {
	if f == nil {
		return nil
	}
	return &schema.Error{Code: f.Code, Cause: errors.New(f.Message), Next: f.Next}
}

// Records are records of any registered type.
type Records []schema.Record

// UnmarshalJSON gives each record the Go type that its "type" names.
func (r *Records) UnmarshalJSON(data []byte) error {
	var raw []json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	for _, text := range raw {
		record, ok := schema.Decode(gjson.GetBytes(text, "type").Str, text)
		if !ok {
			return errors.New("a record of unknown type")
		}
		*r = append(*r, record)
	}
	return nil
}
