package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
	"greppy/web/step"
)

// saveTimeout is how long a busy page may delay the saving of its refs.
const saveTimeout = 2 * time.Second

// loadTask gives the loading of a restored page its deadline, and a name in errors.
var loadTask = Task{Step: step.Step{Verb: "goto", Timeout: limits.WebLoadTimeout}}

// Saved is what a session needs to go on in another browser. It holds none of the session's secrets.
type Saved struct {
	Name string
	// Cookies are in the browser's own form, so that none loses an attribute.
	Cookies       []json.RawMessage
	Width, Height int
	NextRef       int
	Page          *savedPage `json:",omitempty"`
}

// savedPage is the current tab.
type savedPage struct {
	URL string
	// Zone is where the address led. A name that was public must not be opened as a local one.
	Zone policy.Zone
	Refs *savedRefs `json:",omitempty"`
}

// savedRefs is the value of saveRefs in page/restore.js.
type savedRefs struct {
	Fingerprint string `json:"fingerprint"`
	Places      []struct {
		Ref   int `json:"ref"`
		Index int `json:"index"`
	} `json:"places"`
}

// Save describes the session. The caller holds its Lock.
func (s *Session) Save(ctx context.Context) (*Saved, error) {
	saved := &Saved{Name: s.name}
	var t *tab
	s.browser.locked(func() {
		t, saved.Page = s.current, s.unopened
		saved.Width, saved.Height, saved.NextRef = s.width, s.height, s.nextRef
	})
	answer, err := s.cookieJar(ctx, "getCookies", nil)
	if err != nil {
		return nil, err
	}
	for _, cookie := range gjson.GetBytes(answer, "cookies").Array() {
		if !s.secrets.occurIn(cookie.Get("value").Str) && !s.secrets.occurIn(cookie.Get("name").Str) {
			saved.Cookies = append(saved.Cookies, json.RawMessage(cookie.Raw))
		}
	}
	if saved.Page == nil && t != nil {
		saved.Page = t.save(ctx)
	}
	return saved, nil
}

// save returns nil for a tab that shows no page, or whose address holds a secret.
func (t *tab) save(ctx context.Context) *savedPage {
	s, url, source := t.session, "", ""
	t.locked(func() { url, source = t.url, t.frames[0].source })
	// An address that failed to load is not the source of the document that is shown.
	loaded := policy.Endpoint(url) != "" && policy.Endpoint(url) == policy.Endpoint(source)
	if !loaded || s.secrets.occurIn(url) {
		return nil
	}
	page := &savedPage{URL: url, Zone: s.Guard.ZoneOf(ctx, url)}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	ctx, stop := t.watch(ctx)
	defer stop()
	if refs := new(savedRefs); t.call(ctx, t.mainFrame(), refs, "saveRefs") == nil && len(refs.Places) > 0 {
		page.Refs = refs
	}
	return page
}

// Restore gives a new session what load returns, if anything, and does nothing to one that has been used.
// The page is opened by the first step that needs it, since loading an address can have effects.
func (s *Session) Restore(ctx context.Context, load func() *Saved) (err error) {
	s.restoring.Do(func() {
		saved := load()
		if saved == nil {
			return
		}
		s.browser.locked(func() {
			s.width, s.height, s.nextRef = cmp.Or(saved.Width, s.width), cmp.Or(saved.Height, s.height), max(saved.NextRef, s.nextRef)
			s.unopened, s.restoredCookies = saved.Page, len(saved.Cookies)
		})
		if len(saved.Cookies) > 0 {
			_, err = s.cookieJar(ctx, "setCookies", saved.Cookies)
		}
	})
	if err != nil {
		return schema.Errorf(schema.ExitWebSession, "cannot restore the session's cookies: %w", err).Try("greppy web session close")
	}
	return nil
}

// Resume opens the restored page if a step with this verb works on it, and returns a line that says what has
// been restored, the first time that there is anything to say. The caller holds the session's Lock.
func (s *Session) Resume(ctx context.Context, verb string) (notice string, err error) {
	var page *savedPage
	var cookies int
	s.browser.locked(func() {
		page, cookies, s.restoredCookies = s.unopened, s.restoredCookies, 0
		switch verb {
		case "open", "goto":
			page, s.unopened = nil, nil
		case "session":
			page = nil
		}
	})
	notice = "the browser does not outlive a command here; restored " + schema.Count(cookies, "cookie")
	switch {
	case page == nil && cookies == 0:
		return "", nil
	case page == nil:
		return notice, nil
	}
	refsHold, err := s.reopen(ctx, page)
	if err != nil {
		return notice, fmt.Errorf("cannot restore the last address: %w", (&run{session: s, Task: loadTask}).explain(err))
	}
	s.browser.locked(func() { s.unopened = nil })
	notice += " and loaded the last address again, without what was typed or clicked (chain steps with `web do`)"
	if page.Refs != nil && !refsHold {
		notice += "; the page differs, so its refs have expired"
	}
	return notice, nil
}

// reopen reports whether the page's refs could be restored too.
func (s *Session) reopen(ctx context.Context, page *savedPage) (refsHold bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, loadTask.Timeout)
	defer cancel()
	t, err := s.currentTab(ctx)
	if err == nil {
		err = t.load(ctx, page.URL, page.Zone)
	}
	if err != nil || page.Refs == nil {
		return false, err
	}
	ctx, stop := t.watch(ctx)
	defer stop()
	f := t.mainFrame()
	if t.call(ctx, f, &refsHold, "restoreRefs", page.Refs) == nil && refsHold {
		for _, place := range page.Refs.Places {
			f.refs = append(f.refs, [2]int{place.Ref, place.Ref + 1})
		}
		slices.SortFunc(f.refs, func(a, b [2]int) int { return a[0] - b[0] })
	}
	return refsHold, nil
}
