package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
)

// on calls handle if the event is of its kind. A field that a newer browser
// has retyped is left empty, and the rest are still read.
func on[E proto.Event](event *cdp.Event, handle func(*E)) {
	var decoded E
	if event.Method == decoded.ProtoEvent() {
		_ = json.Unmarshal(event.Params, &decoded)
		handle(&decoded)
	}
}

// apply brings the model up to date. It runs under the lock and never waits for the browser.
func (b *Browser) apply(event *cdp.Event) {
	on(event, b.attach)
	b.applyDownloads(event)
	on(event, func(e *proto.TargetDetachedFromTarget) {
		if t := b.targets[e.SessionID]; t != nil {
			if !t.closed {
				t.noteEvent("tab", fmt.Sprintf("the page closed tab %d", t.number))
			}
			t.closed = true
			t.session.unlist(t)
			t.interruptStep(errClosed)
			delete(b.targets, e.SessionID)
		}
	})
	if t := b.targets[proto.TargetSessionID(event.SessionID)]; t != nil {
		t.applyFrames(event)
		t.applyInterruptions(event)
		t.applyNetwork(event)
		t.applyConsole(event)
		on(event, t.intercept)
	}
}

func (t *tab) applyFrames(event *cdp.Event) {
	on(event, func(e *proto.PageFrameAttached) {
		if parent := t.frame(e.ParentFrameID); parent != nil && t.frame(e.FrameID) == nil {
			t.frames = append(t.frames, &frame{id: e.FrameID, parent: parent.id, source: parent.source})
		}
	})
	on(event, func(e *proto.PageFrameDetached) {
		if !t.isMain(e.FrameID) {
			t.frames = slices.DeleteFunc(t.frames, func(f *frame) bool { return f.id == e.FrameID })
		}
	})
	on(event, func(e *proto.PageFrameNavigated) { t.commit(e.Frame) })
	on(event, func(e *proto.PageNavigatedWithinDocument) {
		if t.isMain(e.FrameID) {
			t.url, t.requested = e.URL, time.Time{}
			t.navigations++
		}
	})
	on(event, func(e *proto.PageFrameRequestedNavigation) {
		if t.isMain(e.FrameID) {
			t.requested = time.Now()
		}
	})
	on(event, func(*proto.PageWindowOpen) { t.requested = time.Now() })
	on(event, func(e *proto.PageFrameStartedLoading) {
		if t.isMain(e.FrameID) {
			t.loading, t.parsed, t.requested = true, false, time.Time{}
		}
	})
	on(event, func(e *proto.PageFrameStoppedLoading) {
		if t.isMain(e.FrameID) {
			t.loading = false
		}
	})
	on(event, func(*proto.PageDomContentEventFired) { t.parsed = true })
	on(event, func(e *proto.InputDragIntercepted) { t.dragged = e.Data })
}

func (t *tab) applyInterruptions(event *cdp.Event) {
	send := t.session.browser.process.Send
	on(event, func(e *proto.PageJavascriptDialogOpening) {
		// Leaving was asked for, and nobody is there to answer for a tab that read uses.
		if leaving := e.Type == proto.PageDialogTypeBeforeunload; leaving || t.number == 0 {
			send(t.id, proto.PageHandleJavaScriptDialog{Accept: leaving})
			return
		}
		t.dialog, t.defaultAnswer = &schema.WebEvent{Type: schema.TypeWebEvent, Event: string(e.Type), Text: e.Message}, e.DefaultPrompt
		t.interruptStep(errDialog)
	})
	on(event, func(*proto.PageJavascriptDialogClosed) { t.dialog = nil })
	on(event, func(*proto.InspectorTargetCrashed) {
		t.crashed = true
		t.interruptStep(errCrashed)
	})
	on(event, func(e *proto.FetchAuthRequired) {
		send(t.id, proto.FetchContinueWithAuth{
			RequestID:             e.RequestID,
			AuthChallengeResponse: &proto.FetchAuthChallengeResponse{Response: proto.FetchAuthChallengeResponseResponseCancelAuth},
		})
	})
}
