package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
	"github.com/tidwall/gjson"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
)

// navigationStartLimit is how long a navigation that a page asked for has to begin.
const navigationStartLimit = 500 * time.Millisecond

// replaceCrashed puts a new tab in the place of one that has crashed, and reports whether it did.
func (r *run) replaceCrashed() (crashed bool, err error) {
	s, old := r.session, r.tab
	old.locked(func() { crashed = old.crashed })
	if !crashed {
		return false, nil
	}
	fresh, err := s.newTab(r.ctx)
	if err != nil {
		return false, err
	}
	old.locked(func() {
		if i := slices.Index(s.tabs, old); i >= 0 {
			s.tabs[i], s.current, fresh.number = fresh, fresh, old.number
		}
		old.close()
	})
	r.tab = fresh
	return true, nil
}

func (r *run) open() error {
	if _, err := r.replaceCrashed(); err != nil {
		return err
	}
	if err := r.tab.load(r.ctx, r.Arg(0), policy.Local); errors.Is(err, errDownload) && r.wantsDownload() {
		r.say("a download; the tab stays as it was")
		return nil
	} else if err != nil {
		return err
	}
	return r.report(r.Verb != "goto")
}

// load navigates on behalf of the user, or of a link from the given zone.
func (t *tab) load(ctx context.Context, url string, from policy.Zone) error {
	if _, err := t.session.Guard.Check(ctx, from, url); err != nil {
		return schema.Errorf(schema.ExitWebPolicy, "%w", err)
	}
	if from != policy.Local {
		t.session.Guard.NotePublicPage()
	}
	return t.navigate(ctx, url, func(ctx context.Context) error {
		request := proto.PageNavigate{URL: url}
		answer, err := t.client(ctx).Call(ctx, "", request.ProtoReq(), request) // rod's type for it lacks isDownload
		code := gjson.GetBytes(answer, "errorText").Str
		if err != nil || code == "" {
			return err
		}
		// The events that say why come after the answer. Only a navigation that was merely aborted may have none.
		wait := limits.WebStepTimeout
		if code == "net::ERR_ABORTED" && !gjson.GetBytes(answer, "isDownload").Bool() {
			wait = navigationStartLimit
		}
		t.session.browser.within(ctx, wait, func() bool { return t.download || t.failure != nil })
		t.locked(func() { err = cmp.Or(t.failure, t.loadError(url, code)) })
		return err
	})
}

// errDownload is the failure to load a URL that is a file and not a page.
var errDownload = schema.Errorf(schema.ExitWebEngine, "that is a download, not a page").Try("greppy web open URL --out FILE, or greppy web read URL if it is text")

func (t *tab) loadError(url, code string) error {
	if t.download {
		return errDownload
	}
	if t.status >= 400 {
		return schema.Errorf(schema.ExitWebEngine, "the page did not load: HTTP %d", t.status)
	}
	for _, r := range slices.Backward(t.requests) {
		if r.Resource == "document" {
			url, code = r.URL, cmp.Or(r.Error, code)
			break
		}
	}
	return schema.Errorf(schema.ExitWebEngine, "the page did not load: %s", cmp.Or(t.explain(url, code), "the browser gave no reason"))
}

// navigate starts a navigation to a URL that has been allowed, and waits for the page.
func (t *tab) navigate(ctx context.Context, url string, start func(context.Context) error) error {
	b, before := t.session.browser, 0
	t.locked(func() {
		if t.dialog != nil {
			b.process.Send(t.id, proto.PageHandleJavaScriptDialog{})
		}
		t.expected, t.failure, t.download, t.dialog = policy.Endpoint(url), nil, false, nil
		before = t.navigations
	})
	defer t.locked(func() { t.expected = "" })
	ctx, stop := t.watch(ctx)
	defer stop()
	err := start(ctx)
	if err == nil {
		err = b.until(ctx, func() bool { return t.navigations > before || t.failure != nil })
	}
	if err == nil {
		t.locked(func() { t.expected = "" })
		_, err = t.settle(ctx, patience{})
	}
	if errors.Is(err, errDialog) {
		return nil
	}
	return err
}

// goInHistory is back, forward and reload.
func (r *run) goInHistory() error {
	t := r.tab
	if replaced, err := r.replaceCrashed(); err != nil {
		return err
	} else if replaced && r.Verb == "reload" {
		r.Verb, r.Args = "goto", []string{t.address()}
		return r.open()
	}
	t = r.tab
	history, err := proto.PageGetNavigationHistory{}.Call(t.client(r.ctx))
	if err != nil {
		return err
	}
	at := history.CurrentIndex + map[string]int{"back": -1, "forward": 1}[r.Verb]
	if at < 0 || at >= len(history.Entries) || history.Entries[at].URL == blank {
		return schema.Errorf(schema.ExitWebInvalid, "%s: this tab's history has no such page", r.Verb)
	}
	err = t.navigate(r.ctx, history.Entries[at].URL, func(ctx context.Context) error {
		if r.Verb == "reload" {
			return proto.PageReload{}.Call(t.client(ctx))
		}
		return proto.PageNavigateToHistoryEntry{EntryID: history.Entries[at].ID}.Call(t.client(ctx))
	})
	if err != nil {
		return err
	}
	return r.report(false)
}

// report adds the page that a step ended on, with its tree if asked.
func (r *run) report(tree bool) error {
	if r.Brief {
		return nil
	}
	ctx, stop := r.tab.watch(r.ctx)
	defer stop()
	err := r.retry(ctx, func() error {
		if tree {
			return r.describePage(ctx, nil)
		}
		page, err := r.tab.page(ctx)
		r.add(page)
		return err
	})
	if errors.Is(err, errDialog) {
		r.Records = []schema.Record{r.tab.pageAsKnown()}
		return nil
	}
	return err
}

// pageAsKnown describes the page without asking it, so without its title.
func (t *tab) pageAsKnown() (page *schema.WebPage) {
	t.locked(func() { page = &schema.WebPage{Type: schema.TypeWebPage, URL: t.url, Status: t.status, Tab: t.number} })
	return page
}

func (t *tab) page(ctx context.Context) (*schema.WebPage, error) {
	var title string
	err := t.call(ctx, t.mainFrame(), &title, "title")
	page := t.pageAsKnown()
	page.Title = title
	return page, err
}
