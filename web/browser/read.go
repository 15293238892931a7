package browser

import (
	"context"
	"errors"
	"time"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
	"greppy/web/step"
)

// Rendered is a page as it stands after its scripts have run.
type Rendered struct {
	URL  string
	Type string // text/html or text/plain; empty if the URL was a download
	Body string
}

// Read renders a URL, which a page in the zone from has led to. It uses the
// session's cookies and a tab of its own, so it needs no Lock and disturbs nothing.
func (s *Session) Read(ctx context.Context, url string, from policy.Zone, timeout time.Duration) (Outcome, error) {
	r := &run{Task: Task{Step: step.Step{Verb: "read", Timeout: timeout}}, session: s}
	t, err := s.newTab(ctx)
	if err != nil {
		return Outcome{}, r.explain(err)
	}
	r.tab = t
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = t.load(ctx, url, from)
	switch status := t.pageAsKnown().Status; {
	case errors.Is(err, errDownload):
		r.Page, err = &Rendered{URL: url}, nil
	case err == nil && status >= 400:
		err = schema.Errorf(schema.ExitWebEngine, "the page did not load: HTTP %d", status)
	case err == nil:
		ctx, stop := t.watch(ctx)
		defer stop()
		err = r.retry(ctx, func() error { return r.readCurrent(ctx) })
	}
	t.locked(t.close)
	r.tab = nil
	s.secrets.scrub(&r.Outcome)
	return r.Outcome, r.explain(err)
}

func (r *run) readCurrent(ctx context.Context) error {
	page := new(Rendered)
	if err := r.tab.call(ctx, r.tab.mainFrame(), page, "rendered"); err != nil {
		return err
	}
	if len(page.Body) > limits.WebDocumentBytes {
		return schema.Errorf(schema.ExitWebLimit, "the page is larger than %d MiB", limits.WebDocumentBytes>>20)
	}
	page.URL, r.Page = r.tab.address(), page
	return nil
}
