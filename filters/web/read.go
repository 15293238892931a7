package web

import (
	"context"
	"fmt"
	"os"
	"time"

	"greppy/schema"
	"greppy/web/article"
	"greppy/web/browser"
	"greppy/web/chromium"
	"greppy/web/daemon"
	"greppy/web/plain"
	"greppy/web/policy"
)

// A link is a URL to read, and the zone of whoever named it.
type link struct {
	url  string
	from policy.Zone
}

func newGuard() *policy.Guard {
	guard := policy.NewGuard()
	guard.TreatAsPublic(os.Getenv(policy.PublicEnv))
	return guard
}

// readAll prints the article of each URL, going on after one that fails.
func (ch *chain) readAll(task *browser.Task) error {
	ch.warnWithoutBrowser()
	seen := map[string]bool{}
	read := func(l link) bool {
		if !seen[l.url] {
			seen[l.url] = true
			if document, err := ch.fetch(l, task.Timeout); err != nil {
				ch.Fail(err)
			} else {
				ch.print([]schema.Record{document}, pageSize(task))
				ch.Flush()
			}
		}
		return ch.Limit == 0 || ch.Emitted() < ch.Offset+ch.Limit
	}
	for _, arg := range task.Args {
		if arg != "-" && !read(link{arg, policy.Local}) {
			break
		}
		if arg == "-" {
			for l := range ch.pipedLinks() {
				if !read(l) {
					break
				}
			}
		}
	}
	if len(seen) == 0 && !ch.Failed() {
		ch.Notice("stdin names no URL")
	}
	return nil
}

func (ch *chain) warnWithoutBrowser() {
	if _, err := chromium.Find(); err != nil {
		ch.Notice("no browser, so reading over plain HTTP: what scripts would add is missing (see `greppy web doctor`)")
	}
}

// fetch returns a link's article: rendered if there is a browser, and otherwise,
// or if the browser would download it, over plain HTTP. It is safe for concurrent use.
func (ch *chain) fetch(l link, timeout time.Duration) (document *schema.WebDocument, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%.200s: %w", schema.Defang(l.url), err)
		}
	}()
	ctx, cancel := context.WithTimeout(ch.Context, timeout)
	defer cancel()
	client, err := ch.dial()
	if err == nil {
		defer client.Close()
		reply, err := client.Do(ch.request(daemon.Request{Op: daemon.Read, URL: l.url, From: l.from, Timeout: timeout}))
		if err != nil {
			return nil, err
		} else if reply.Page.Type != "" {
			return articleOf(reply.Page, "browser")
		}
	} else if schema.ExitCode(err) != schema.ExitWebNoBrowser {
		return nil, err
	}
	response, err := plain.Get(ctx, newGuard(), l.url, l.from)
	if err != nil {
		return nil, err
	}
	if response.Status >= 400 {
		return nil, schema.Errorf(schema.ExitWebEngine, "the page did not load: HTTP %d", response.Status)
	}
	return articleOf(&browser.Rendered{URL: response.URL, Type: response.Type, Body: response.Body}, "http")
}

func articleOf(page *browser.Rendered, via string) (*schema.WebDocument, error) {
	document, err := article.From(page.URL, page.Type, page.Body)
	if err == nil {
		document.Via = via
	}
	return document, err
}
