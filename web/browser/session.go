package browser

import (
	"context"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/policy"
)

// A Session is a browser context: its own cookies, storage, tabs and address guard.
type Session struct {
	Guard *policy.Guard

	browser   *Browser
	name      string
	turn      chan struct{} // holds a token while a command has the tabs
	secrets   secrets
	setUp     func() error
	restoring sync.Once

	// The rest is guarded by the browser's lock.
	context       proto.BrowserBrowserContextID
	proxy         net.Listener
	closed        bool
	users         int
	lastUse       time.Time
	tabs          []*tab
	current       *tab
	lastTab       int
	nextRef       int
	width, height int
	events        []*schema.WebEvent // not yet reported
	transfers     []*transfer
	origins       map[string]bool // those that a tab has shown, and so may have local storage
	// unopened and restoredCookies are what Restore has left for Resume.
	unopened        *savedPage
	restoredCookies int
}

// Session returns the session of that name, making it if need be. Call Done when finished with it.
func (b *Browser) Session(name string) (*Session, error) {
	var s *Session
	b.locked(func() {
		s = b.sessions[name]
		if s == nil {
			s = &Session{Guard: policy.NewGuard(), browser: b, name: name, turn: make(chan struct{}, 1), origins: map[string]bool{}, nextRef: 1, width: 1280, height: 800}
			s.setUp = sync.OnceValue(s.createContext)
			b.sessions[name] = s
		}
		s.users++
	})
	if err := s.setUp(); err != nil {
		s.Close()
		return nil, schema.Errorf(schema.ExitWebSession, "cannot create the session: %w", err).Try("greppy web stop")
	}
	return s, nil
}

func (s *Session) createContext() error {
	proxy, err := s.Guard.Proxy()
	if err != nil {
		return err
	}
	s.browser.locked(func() { s.proxy = proxy })
	ctx, cancel := context.WithTimeout(s.browser.ended, limits.WebStartTimeout)
	defer cancel()
	created, err := proto.TargetCreateBrowserContext{
		ProxyServer: "socks5://" + proxy.Addr().String(),
		// Chromium would otherwise go straight to loopback and link-local addresses.
		ProxyBypassList: "<-loopback>",
	}.Call(s.browser.client(ctx, ""))
	if err != nil {
		return err
	}
	s.browser.locked(func() { s.context = created.BrowserContextID })
	// The browser names each file itself, so a page has no say in where it goes.
	s.browser.process.Send("", proto.BrowserSetDownloadBehavior{
		Behavior: proto.BrowserSetDownloadBehaviorBehaviorAllowAndName, BrowserContextID: created.BrowserContextID,
		DownloadPath: s.browser.downloadDir, EventsEnabled: true,
	})
	return nil
}

// Done ends one use of the session.
func (s *Session) Done() {
	s.browser.locked(func() {
		s.users--
		s.lastUse = time.Now()
	})
}

func (s *Session) idle() time.Duration {
	if s.users > 0 {
		return 0
	}
	return time.Since(s.lastUse)
}

// ErrSessionInUse is the error of a command that has waited too long for its turn.
var ErrSessionInUse = schema.Errorf(schema.ExitWebSession, "another command is still using this session").Try("the same command with --session NAME")

// Lock waits for the session's tabs, so that two chains do not interleave.
func (s *Session) Lock(ctx context.Context) (unlock func(), err error) {
	select {
	case s.turn <- struct{}{}:
		return func() { <-s.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(limits.WebQueueTimeout):
		return nil, ErrSessionInUse
	}
}

// Close drops the session's tabs and cookies.
func (s *Session) Close() { s.browser.locked(s.dispose) }

func (s *Session) dispose() {
	if s.closed {
		return
	}
	s.closed = true
	delete(s.browser.sessions, s.name)
	if s.proxy != nil {
		s.proxy.Close()
	}
	s.browser.process.Send("", proto.TargetDisposeBrowserContext{BrowserContextID: s.context})
}

// newTab opens a blank tab that is not yet listed.
func (s *Session) newTab(ctx context.Context) (*tab, error) {
	b := s.browser
	open := 0
	b.locked(func() { open = s.countTabs() })
	if open >= limits.WebTabs {
		return nil, schema.Errorf(schema.ExitWebLimit, "the session has %d tabs, which is the limit", open).Try("greppy web tab close")
	}
	// The step's deadline must not strand a tab that was made but never returned.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limits.WebStartTimeout)
	defer cancel()
	created, err := proto.TargetCreateTarget{URL: blank, BrowserContextID: s.context}.Call(b.client(ctx, ""))
	if err != nil {
		return nil, err
	}
	var t *tab
	err = b.until(ctx, func() bool {
		t = b.tabOf(created.TargetID)
		return t != nil
	})
	if err == nil {
		// A renderer that is sent to a page before it has been set up crashes.
		_, err = proto.PageGetFrameTree{}.Call(t.client(ctx))
	}
	return t, err
}

func (s *Session) countTabs() (n int) {
	for _, t := range s.browser.targets {
		if t.session == s && !t.worker {
			n++
		}
	}
	return n
}

// list gives a tab a number and makes it the current one.
func (s *Session) list(t *tab) {
	s.lastTab++
	t.number = s.lastTab
	s.tabs, s.current = append(s.tabs, t), t
}

// unlist forgets a tab, and returns to the one that opened it, or else the last.
func (s *Session) unlist(t *tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *tab) bool { return other == t })
	switch {
	case s.current != t:
	case slices.Contains(s.tabs, t.opener):
		s.current = t.opener
	case len(s.tabs) > 0:
		s.current = s.tabs[len(s.tabs)-1]
	default:
		s.current = nil
	}
}

// currentTab returns the tab that commands go to, opening one if there is none.
func (s *Session) currentTab(ctx context.Context) (t *tab, err error) {
	s.browser.locked(func() { t = s.current })
	if t != nil {
		return t, nil
	}
	if t, err = s.newTab(ctx); err == nil {
		s.browser.locked(func() { s.list(t) })
	}
	return t, err
}
