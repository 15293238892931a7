package browser

import (
	"context"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
)

// A request is an entry of a tab's network log.
type request struct {
	schema.WebRequest
	id       proto.NetworkRequestID
	document string // the URL of the document that made it
	began    time.Time
	done     bool
	answered bool    // a short answer has come. It is done only if the page reads it
	body     *string // of a failure
}

func (t *tab) applyNetwork(event *cdp.Event) {
	update := func(id proto.NetworkRequestID, change func(*request)) {
		if r := t.byID[id]; r != nil {
			change(r)
		}
	}
	on(event, func(e *proto.NetworkRequestWillBeSent) {
		if e.RedirectResponse != nil {
			update(e.RequestID, func(r *request) { r.Status, r.done = e.RedirectResponse.Status, true })
		}
		if e.Request == nil || strings.HasPrefix(e.Request.URL, "data:") {
			return
		}
		r := &request{id: e.RequestID, document: e.DocumentURL, began: time.Now(), WebRequest: schema.WebRequest{
			Type: schema.TypeWebRequest, Method: e.Request.Method, URL: e.Request.URL, Resource: strings.ToLower(string(e.Type)),
		}}
		r.done = e.LoaderID == "" // a worker's script, of whose end only the worker hears
		t.requests, t.byID[r.id] = append(t.requests, r), r
		t.forgetRequests(len(t.requests) - limits.WebLogEntries)
	})
	on(event, func(e *proto.NetworkResponseReceived) {
		update(e.RequestID, func(r *request) { r.Status = e.Response.Status })
		if e.Type == proto.NetworkResourceTypeDocument && t.isMain(e.FrameID) {
			t.status = e.Response.Status
		}
	})
	// An answer that CORS keeps from the page has its status only here.
	on(event, func(e *proto.NetworkResponseReceivedExtraInfo) {
		if e.StatusCode >= 400 {
			update(e.RequestID, func(r *request) { r.Status = e.StatusCode })
		}
	})
	on(event, func(e *proto.NetworkLoadingFinished) {
		update(e.RequestID, func(r *request) { r.Bytes, r.done = int(e.EncodedDataLength), true })
	})
	on(event, func(e *proto.NetworkLoadingFailed) {
		update(e.RequestID, func(r *request) { r.Error, r.done = t.explain(r.URL, e.ErrorText), true })
	})
}

// explain replaces the browser's word for a failure where the proxy knows better.
func (t *tab) explain(url, code string) string {
	if cause := t.session.Guard.Failure(url); cause != nil && (code == "" || strings.Contains(code, "SOCKS")) {
		return cause.Error()
	}
	return code
}

// startLog keeps only the request for a new document, its redirects, and what followed.
func (t *tab) startLog(document proto.NetworkRequestID) {
	t.forgetRequests(slices.IndexFunc(t.requests, func(r *request) bool { return r.id == document }))
	if r := t.byID[document]; r != nil {
		t.status = r.Status
	}
}

func (t *tab) forgetRequests(oldest int) {
	for ; oldest > 0; oldest-- {
		if r := t.requests[0]; t.byID[r.id] == r {
			delete(t.byID, r.id)
		}
		t.requests = t.requests[1:]
	}
}

// mayChangePage reports whether a request is open, and of a kind whose answer a page draws.
func (r *request) mayChangePage() bool {
	return !r.done && slices.Contains([]string{"xhr", "fetch", "script", "document"}, r.Resource)
}

// fetching reports whether something that may change the page is on its way.
// A request that has been open for long is a stream or a poll, and does not count.
func (t *tab) fetching() bool {
	return slices.ContainsFunc(t.requests, func(r *request) bool { return r.mayChangePage() && time.Since(r.began) < limits.WebSettle })
}

// requestsOfAction counts those that have begun since the last action did, and are still open.
func (t *tab) requestsOfAction() (n int) {
	for _, r := range t.requests {
		if r.mayChangePage() && !r.answered && r.began.After(t.actionStart) {
			n++
		}
	}
	return n
}

func (r *run) network() error {
	var listed []request
	r.tab.locked(func() {
		for _, entry := range r.tab.requests {
			if !r.Has("errors") || entry.Error != "" || entry.Status >= 400 {
				listed = append(listed, *entry)
			}
		}
	})
	ctx, stop := r.tab.watch(r.ctx)
	defer stop()
	for _, entry := range listed {
		if r.Has("errors") && entry.Status >= 400 {
			entry.Body = r.bodyOf(ctx, &entry)
		}
		r.add(&entry.WebRequest)
	}
	return nil
}

// passResponse lets the answer to a script's request go on to the page, and keeps the body of a failure.
// The browser keeps only what a page reads, and many read no further than the status.
func (t *tab) passResponse(e *proto.FetchRequestPaused) {
	b := t.session.browser
	defer b.process.Send(t.id, proto.FetchContinueRequest{RequestID: e.RequestID})
	length := -1
	for _, header := range e.ResponseHeaders {
		if strings.EqualFold(header.Name, "Content-Length") {
			length, _ = strconv.Atoi(header.Value)
		}
	}
	if e.ResponseStatusCode == nil || length > limits.WebSmallBodyBytes {
		return
	}
	var body *string
	if *e.ResponseStatusCode >= 400 {
		ctx, cancel := context.WithTimeout(b.ended, limits.WebStepTimeout)
		defer cancel()
		if reply, err := (proto.FetchGetResponseBody{RequestID: e.RequestID}).Call(t.client(ctx)); err == nil {
			body = t.session.bodyText(reply.Body, reply.Base64Encoded)
		}
	}
	t.locked(func() {
		isRedirect := *e.ResponseStatusCode/100 == 3
		if r := t.byID[e.NetworkID]; r != nil && !isRedirect {
			r.body, r.answered = body, body != nil || length >= 0
		}
	})
}

// bodyOf returns the start of a response's text. It is nil for a binary one, or if nobody has kept it.
func (r *run) bodyOf(ctx context.Context, entry *request) *string {
	if entry.body != nil {
		return new(*entry.body)
	}
	reply, err := proto.NetworkGetResponseBody{RequestID: entry.id}.Call(r.tab.client(ctx))
	if err != nil {
		return nil
	}
	return r.session.bodyText(reply.Body, reply.Base64Encoded)
}

func (s *Session) bodyText(body string, encoded bool) *string {
	if encoded {
		data, err := base64.StdEncoding.DecodeString(body)
		if err != nil || !utf8.Valid(data) {
			return nil
		}
		body = string(data)
	}
	// A secret that has been cut could not be recognised.
	if body = s.secrets.masked(body); len(body) > limits.WebBodyBytes {
		body = strings.ToValidUTF8(body[:limits.WebBodyBytes], "") + "…"
	}
	return &body
}
