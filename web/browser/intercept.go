package browser

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
)

// intercept applies the address rules to a request, which is paused until then.
// Judging may need DNS, so it leaves the event loop.
func (t *tab) intercept(e *proto.FetchRequestPaused) {
	b, guard := t.session.browser, t.session.Guard
	if t.offline {
		b.process.Send(t.id, proto.FetchFulfillRequest{
			RequestID: e.RequestID, ResponseCode: 200, Body: []byte("<!doctype html>"),
			ResponseHeaders: []*proto.FetchHeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
		})
		return
	}
	if e.ResponseStatusCode != nil || e.ResponseErrorReason != "" {
		go t.passResponse(e)
		return
	}
	document := e.ResourceType == proto.NetworkResourceTypeDocument
	go func() {
		ctx, cancel := context.WithTimeout(b.ended, limits.WebLoadTimeout)
		defer cancel()
		from := policy.Public
		if guard.ZoneOf(ctx, e.Request.URL) == policy.Local {
			from = t.requester(ctx, e)
		}
		to, err := guard.Check(ctx, from, e.Request.URL)
		if refusal, refused := errors.AsType[*policy.Refusal](err); refused && policy.Endpoint(e.Request.URL) != "" {
			t.refuse(e, refusal)
			return
		}
		if to == policy.Local {
			b.locked(func() {
				if len(t.localHops) > 10*limits.WebLogEntries {
					clear(t.localHops)
				}
				t.localHops[e.RequestID] = true
			})
		} else if document {
			guard.NotePublicPage()
		}
		byScript := e.ResourceType == proto.NetworkResourceTypeXHR || e.ResourceType == proto.NetworkResourceTypeFetch
		b.process.Send(t.id, proto.FetchContinueRequest{RequestID: e.RequestID, InterceptResponse: byScript && !t.worker})
	}()
}

func (t *tab) refuse(e *proto.FetchRequestPaused, refusal *policy.Refusal) {
	reason := proto.NetworkErrorReasonBlockedByClient
	t.locked(func() {
		t.noteEvent("refused", e.Request.URL)
		if e.ResourceType == proto.NetworkResourceTypeDocument && t.isMain(e.FrameID) {
			// An aborted navigation leaves the page as it was, and no entry in the
			// history for `reload` to try again in the user's name.
			reason = proto.NetworkErrorReasonAborted
			t.failure = schema.Errorf(schema.ExitWebPolicy, "a navigation was refused: %s", refusal.Reason)
		}
	})
	t.session.browser.process.Send(t.id, proto.FetchFailRequest{RequestID: e.RequestID, ErrorReason: reason})
}

// requester returns the zone of whoever is behind a request, from the best
// evidence there is. A page can withhold Referer and Origin, but not forge them.
func (t *tab) requester(ctx context.Context, e *proto.FetchRequestPaused) policy.Zone {
	b, guard := t.session.browser, t.session.Guard
	document := e.ResourceType == proto.NetworkResourceTypeDocument
	var localHop, byUser bool
	b.locked(func() {
		localHop = t.localHops[e.RedirectedRequestID]
		byUser = document && t.isMain(e.FrameID) && t.expected == policy.Endpoint(e.Request.URL)
	})
	switch redirected := e.RedirectedRequestID != ""; {
	case redirected && !localHop:
		return policy.Public
	case redirected, byUser:
		return policy.Local
	}
	for name, value := range e.Request.Headers {
		if (strings.EqualFold(name, "Referer") || strings.EqualFold(name, "Origin")) && policy.Endpoint(value.Str()) != "" {
			return guard.ZoneOf(ctx, value.Str())
		}
	}
	if guard.UnknownRequesterZone() == policy.Local {
		return policy.Local
	}
	// The renderer's own account of the request may arrive after the request does.
	source := ""
	b.within(ctx, 2*time.Second, func() bool {
		r, f := t.byID[e.NetworkID], t.frame(e.FrameID)
		switch {
		case t.worker:
			source = t.frames[0].source
		case !document && r != nil && policy.Endpoint(r.document) != "":
			source = r.document
		case f != nil && (document || r != nil):
			source = f.source
		default:
			return false
		}
		return true
	})
	return guard.ZoneOf(ctx, source)
}
