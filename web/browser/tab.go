package browser

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
)

const blank = "about:blank"

//go:embed timers.js
var watchTimers string

// A tab is the model of a page, or of a worker, of which only requests matter.
// Its fields are guarded by the browser's lock.
type tab struct {
	session *Session
	target  proto.TargetTargetID
	id      proto.TargetSessionID
	worker  bool
	number  int  // 0 for a tab that only read uses
	offline bool // every request is answered with an empty page
	opener  *tab

	frames        []*frame // the main frame first
	url           string
	status        int
	navigations   int       // navigations of the main frame, within a document too
	requested     time.Time // when the page last asked to navigate, until that starts
	loading       bool
	parsed        bool  // the document that is loading has been parsed
	failure       error // why the last navigation failed
	download      bool  // it was to a file
	crashed       bool
	closed        bool
	dialog        *schema.WebEvent
	defaultAnswer string // a prompt's default answer
	interrupt     context.CancelCauseFunc

	expected  string                        // the endpoint that the user is navigating to
	localHops map[proto.FetchRequestID]bool // requests whose redirects may stay local
	requests  []*request
	byID      map[proto.NetworkRequestID]*request
	console   []*message
	deepening bool                          // a goroutine is writing out logged objects
	scripts   []*proto.DebuggerScriptParsed // while the debugger is on

	actionStart     time.Time
	actionDownloads int                  // how many have begun since
	dragged         *proto.InputDragData // what the page has begun to drag

	// These belong to the command that has the tab.
	beforeDialog snapshot
	actedIn      *frame
}

// A frame is one document. Navigation replaces it, which is how refs expire.
type frame struct {
	id, parent proto.PageFrameID
	// source is the URL that gives it its rights: its own, or for about:blank
	// and the like, that of the document that it came from.
	source string

	// These belong to the command that has the tab.
	world   *world
	adopted bool     // its parent's world knows which element shows it
	refs    [][2]int // the ranges of refs that it has given out
}

// Ways in which a step is cut short.
var (
	errDialog  = errors.New("a dialog is open")
	errCrashed = errors.New("the tab crashed")
	errClosed  = errors.New("the tab was closed")
)

func (b *Browser) tabOf(target proto.TargetTargetID) *tab {
	for _, t := range b.targets {
		if t.target == target {
			return t
		}
	}
	return nil
}

// attach sets up a new page or worker, which is paused until then.
func (b *Browser) attach(e *proto.TargetAttachedToTarget) {
	send := func(requests ...proto.Request) {
		for _, request := range requests {
			b.process.Send(e.SessionID, request)
		}
	}
	defer send(proto.RuntimeRunIfWaitingForDebugger{})
	info := e.TargetInfo
	t := &tab{
		target: info.TargetID, id: e.SessionID, worker: info.Type != proto.TargetTargetInfoTypePage, url: blank,
		frames:    []*frame{{id: proto.PageFrameID(info.TargetID)}},
		localHops: map[proto.FetchRequestID]bool{}, byID: map[proto.NetworkRequestID]*request{},
	}
	for _, s := range b.sessions {
		if s.context == info.BrowserContextID {
			t.session = s
		}
	}
	if t.session == nil {
		return
	}
	b.targets[t.id] = t
	send(proto.FetchEnable{HandleAuthRequests: true})
	if t.worker {
		t.frames[0].source = info.URL
		return
	}
	send(proto.PageEnable{}, proto.NetworkEnable{}, proto.RuntimeEnable{}, proto.LogEnable{},
		proto.EmulationSetFocusEmulationEnabled{Enabled: true}, t.session.viewport(),
		proto.PageSetInterceptFileChooserDialog{Enabled: true}, proto.PageAddScriptToEvaluateOnNewDocument{Source: watchTimers})
	t.opener = b.tabOf(info.OpenerID)
	if t.opener == nil {
		return
	}
	if t.opener.number == 0 || t.session.countTabs() > limits.WebTabs {
		t.close()
		return
	}
	t.frames[0].source = cmp.Or(t.opener.frame(info.OpenerFrameID), t.opener.frames[0]).source
	t.requested = time.Now()
	t.session.list(t)
	t.noteEvent("tab", fmt.Sprintf("the page opened tab %d, which is now the current one", t.number))
}

func (s *Session) viewport() proto.EmulationSetDeviceMetricsOverride {
	return proto.EmulationSetDeviceMetricsOverride{Width: s.width, Height: s.height, DeviceScaleFactor: 1}
}

func (t *tab) close() {
	t.session.browser.process.Send("", proto.TargetCloseTarget{TargetID: t.target})
	t.closed = true
	t.session.unlist(t)
}

func (t *tab) frame(id proto.PageFrameID) *frame {
	if i := slices.IndexFunc(t.frames, func(f *frame) bool { return f.id == id }); i >= 0 {
		return t.frames[i]
	}
	return nil
}

func (t *tab) isMain(id proto.PageFrameID) bool { return id == t.frames[0].id }

// commit replaces a frame's document.
func (t *tab) commit(doc *proto.PageFrame) {
	old := t.frame(doc.ID)
	if old == nil {
		return
	}
	next := &frame{id: doc.ID, parent: doc.ParentID, source: old.source}
	if policy.Endpoint(doc.URL) != "" {
		next.source = doc.URL
	}
	if !t.isMain(doc.ID) {
		t.frames[slices.Index(t.frames, old)] = next
		return
	}
	t.frames, t.url, t.status = []*frame{next}, cmp.Or(doc.UnreachableURL, doc.URL+doc.URLFragment), 0
	t.navigations++
	if origin := originOf(doc.URL); origin != "" && (t.number > 0 || t.offline) {
		t.session.origins[origin] = true
	}
	t.crashed, t.parsed, t.console = false, false, nil
	t.startLog(proto.NetworkRequestID(doc.LoaderID))
	if doc.UnreachableURL != "" && t.failure == nil {
		t.failure = t.loadError(t.url, "")
	}
}

// noteEvent keeps an event for the next report, unless that has it already or is full.
func (t *tab) noteEvent(event, text string) {
	s, record := t.session, &schema.WebEvent{Type: schema.TypeWebEvent, Event: event, Text: text}
	known := slices.ContainsFunc(s.events, func(other *schema.WebEvent) bool { return *other == *record })
	if t.number > 0 && !known && len(s.events) < limits.WebCandidates {
		s.events = append(s.events, record)
	}
}

// interruptStep ends the calls that a step is waiting on, which would never be answered.
func (t *tab) interruptStep(cause error) {
	if t.interrupt != nil {
		t.interrupt(cause)
	}
}

// watch returns a context that ends when the tab can no longer answer.
func (t *tab) watch(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	t.locked(func() {
		t.interrupt = cancel
		switch {
		case t.closed:
			cancel(errClosed)
		case t.crashed:
			cancel(errCrashed)
		case t.dialog != nil:
			cancel(errDialog)
		}
	})
	return ctx, func() { cancel(nil) }
}

func (t *tab) locked(f func())                   { t.session.browser.locked(f) }
func (t *tab) client(ctx context.Context) client { return t.session.browser.client(ctx, t.id) }

func (t *tab) frameList() (frames []*frame) {
	t.locked(func() { frames = slices.Clone(t.frames) })
	return frames
}

func (t *tab) mainFrame() *frame { return t.frameList()[0] }

func (t *tab) address() (url string) {
	t.locked(func() { url = t.url })
	return url
}
