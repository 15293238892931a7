package browser

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/web/login"
	"greppy/web/query"
	"greppy/web/step"
)

// A Task is a step, with what the command knows about it.
type Task struct {
	step.Step
	Secret bool // its value must appear in no output
	Brief  bool // another step follows, so the page need not be described
	// Awaited is set if the next step is a wait. That says what is expected, which may show only for a moment.
	Awaited bool
	Login   *login.State `json:",omitempty"` // for session load
}

// An Outcome is what a step produced. With an error, Records is the evidence.
type Outcome struct {
	Records []schema.Record
	Events  []schema.Record // what the page did meanwhile
	Image   []byte
	Page    *Rendered
	Attachments
}

// Attachments are what the command has yet to turn into files or fields.
type Attachments struct {
	Downloads        []Download `json:",omitempty"`
	EarlierDownloads []Download `json:",omitempty"` // those that another step began
	LoginFile        []byte     `json:",omitempty"`
	FromLocalPage    bool       `json:",omitempty"` // of console messages
}

// A run is one task in progress.
type run struct {
	Task
	Outcome
	ctx           context.Context
	session       *Session
	tab           *tab
	inputSent     bool   // input has been sent, so the action must not be tried again
	outcomePrefix string // starts an action's outcome
}

func (r *run) add(records ...schema.Record) { r.Records = append(r.Records, records...) }

func (r *run) say(outcome string) {
	r.add(&schema.WebStep{Type: schema.TypeWebStep, Verb: r.Verb, Outcome: outcome})
}

// errNoPage is the error of a step that needs a page when none has been opened.
var errNoPage = schema.Errorf(schema.ExitWebSession, "no page is open in this session").Try("greppy web open URL")

// needsPage reports whether a verb has nothing to work on in a new session.
func needsPage(verb string) bool {
	switch verb {
	case "open", "goto", "tab", "viewport", "js":
		return false
	}
	return true
}

// Run carries out a task in the current tab. The caller holds the session's Lock.
func (s *Session) Run(ctx context.Context, task Task) (Outcome, error) {
	r := &run{Task: task, session: s}
	if task.Secret {
		if err := s.secrets.add(task.Arg(0)); err != nil {
			return Outcome{}, err
		}
	}
	var err error
	if r.Verb != "tab" && r.Verb != "session" {
		if r.tab, err = s.currentTab(ctx); err == nil && needsPage(r.Verb) && r.tab.unused() {
			err = errNoPage
		}
	}
	if err == nil {
		var cancel context.CancelFunc
		r.ctx, cancel = context.WithTimeout(ctx, task.Timeout)
		began := time.Now()
		if err = r.dispatch(); err == nil && r.wantsDownload() {
			r.saveShownFile(began)
		}
		err = cmp.Or(r.collectDownloads(err != nil), err)
		cancel()
	}
	err = r.explain(err)
	s.browser.locked(func() {
		for _, event := range s.events {
			r.Events = append(r.Events, event)
		}
		s.events = nil
		if s.current != nil && s.current.dialog != nil {
			r.Events = append(r.Events, new(*s.current.dialog))
		}
	})
	s.secrets.scrub(&r.Outcome)
	return r.Outcome, err
}

func (t *tab) unused() (unused bool) {
	t.locked(func() { unused = t.url == blank && t.opener == nil })
	return unused
}

func (r *run) dispatch() error {
	// These work on a tab that a dialog or a crash has stopped.
	if verb, ok := map[string]func() error{
		"open": r.open, "goto": r.open, "back": r.goInHistory, "forward": r.goInHistory, "reload": r.goInHistory,
		"console": r.console, "network": r.network, "dialog": r.answerDialog, "tab": r.manageTabs, "session": r.keepLogin,
	}[r.Verb]; ok {
		return verb()
	}
	if action, ok := map[string]func(context.Context, *element) error{
		"click": r.click, "fill": r.fill, "clear": r.fill, "type": r.typeText, "select": r.choose,
		"check": r.toggle, "uncheck": r.toggle, "press": r.press, "hover": r.hover, "scroll": r.scroll,
		"upload": r.upload, "viewport": r.resize, "drag": r.drag,
	}[r.Verb]; ok {
		return r.act(action)
	}
	look, ok := map[string]func(context.Context) error{
		"observe": r.observe, "find": r.find, "extract": r.extract, "inspect": r.inspect, "dom": r.dom,
		"screenshot": r.screenshot, "read": r.readCurrent, "wait": r.wait, "assert": r.wait, "js": r.evaluate,
	}[r.Verb]
	if !ok {
		return schema.Errorf(schema.ExitWebInvalid, "the runtime has no verb %q", r.Verb).Try("greppy web stop")
	}
	ctx, stop := r.tab.watch(r.ctx)
	defer stop()
	return r.retry(ctx, func() error { return look(ctx) })
}

// pollInterval is how often a step that is waiting looks again.
const pollInterval = 40 * time.Millisecond

// A retryable is a failure that waiting may cure. It stands if the deadline comes first.
type retryable struct{ error }

// retry repeats an attempt while the page navigates under it or it returns retryable.
func (r *run) retry(ctx context.Context, attempt func() error) error {
	var lastFailure error
	var evidence []schema.Record
	for {
		r.Records = nil
		err := attempt()
		if waiting, ok := errors.AsType[retryable](err); ok {
			lastFailure, evidence = waiting.error, r.Records
		}
		if errors.As(err, new(retryable)) || errors.Is(err, errNavigated) {
			if err = pause(ctx, pollInterval); err == nil {
				continue
			}
		}
		if lastFailure != nil && errors.Is(err, context.DeadlineExceeded) {
			r.Records = evidence
			return lastFailure
		}
		return err
	}
}

// explain gives every failure its exit code and next step.
func (r *run) explain(err error) error {
	switch _, coded := errors.AsType[*schema.Error](err); {
	case err == nil || coded:
		return err
	case errors.Is(err, errDialog):
		return schema.Errorf(schema.ExitWebInvalid, "a dialog is open, and the page waits for its answer").Try("greppy web dialog accept")
	case errors.Is(err, errCrashed):
		return schema.Errorf(schema.ExitWebEngine, "%w", err).Try("greppy web reload")
	case errors.Is(err, errClosed):
		return schema.Errorf(schema.ExitWebSession, "%w", err).Try("greppy web tab list")
	case errors.Is(err, context.DeadlineExceeded):
		if r.tab != nil {
			r.tab.stopHang()
		}
		return schema.Errorf(schema.ExitWebTimeout, "%s did not finish within %s", r.Verb, r.Timeout).Try("the same step with a longer --timeout")
	}
	return schema.Errorf(schema.ExitWebEngine, "%s failed: %w", r.Verb, err)
}

// stopHang stops whatever keeps a tab from answering after a deadline: a
// navigation that never commits, or a script that never returns.
func (t *tab) stopHang() {
	b := t.session.browser
	for i, remedy := range []proto.Request{proto.PageStopLoading{}, proto.RuntimeTerminateExecution{}} {
		// The harsher remedy gives a page that is only slow longer to answer.
		ctx, cancel := context.WithTimeout(b.ended, navigationStartLimit<<(2*i))
		_, err := proto.RuntimeEvaluate{Expression: "0"}.Call(t.client(ctx))
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return
		}
		b.process.Send(t.id, remedy)
	}
}

// CheckSyntax has the browser's own engines read the selectors and patterns of
// a chain, and returns the index of the first that is wrong, with the reason.
// A tab that cannot answer proves nothing, and the steps will say what is wrong with it.
func (s *Session) CheckSyntax(ctx context.Context, queries []*query.Query) (int, error) {
	t, err := s.currentTab(ctx)
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	ctx, stop := t.watch(ctx)
	defer stop()
	for i, q := range queries {
		var reason string
		if t.call(ctx, t.mainFrame(), &reason, "syntaxError", q) == nil && reason != "" {
			return i, schema.Errorf(schema.ExitWebInvalid, "%s", reason)
		}
	}
	return 0, nil
}
