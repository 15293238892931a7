// Package browser carries out web steps in Chromium.
//
// A Browser holds sessions, a session holds tabs, and a tab holds frames. One
// goroutine applies the browser's events to that model under one lock, and
// steps wait on the model. Elements are found and described by the scripts in
// page/, and input goes through the browser, as a user's would.
package browser

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/chromium"
)

// A Browser is one Chromium and the sessions in it.
type Browser struct {
	Path, Version string

	process     *chromium.Process
	ended       context.Context // done when the process has gone
	downloadDir string

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced after every event
	sessions map[string]*Session
	targets  map[proto.TargetSessionID]*tab // workers too
	refused  map[string]bool                // the downloads that are being cancelled
}

var errEnded = schema.Errorf(schema.ExitWebEngine, "the browser has exited, and its tabs are gone").Try("greppy web open URL")

// Start runs the browser at path, with its files in dir.
func Start(path, dir string) (*Browser, error) {
	process, err := chromium.Start(path, dir)
	if err != nil {
		return nil, schema.Errorf(schema.ExitWebEngine, "cannot start %s: %w", path, err).Try("greppy web doctor")
	}
	ended, end := context.WithCancel(context.Background())
	b := &Browser{
		Path: path, process: process, ended: ended, changed: make(chan struct{}),
		downloadDir: filepath.Join(dir, "downloads"), refused: map[string]bool{},
		sessions: map[string]*Session{}, targets: map[proto.TargetSessionID]*tab{},
	}
	go func() {
		defer end()
		for event := range process.Event() {
			b.locked(func() {
				b.apply(event)
				b.announce()
			})
		}
	}()
	// New pages and workers wait to be set up, so that none of their requests goes unchecked.
	process.Send("", proto.TargetSetAutoAttach{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: true,
		Filter: proto.TargetTargetFilter{{Type: "page"}, {Type: "service_worker"}, {Type: "shared_worker"}},
	})
	ctx, cancel := context.WithTimeout(ended, limits.WebStartTimeout)
	defer cancel()
	version, err := proto.BrowserGetVersion{}.Call(b.client(ctx, ""))
	if err != nil {
		defer b.Close()
		return nil, schema.Errorf(schema.ExitWebEngine, "%s did not start: %s", path, cmp.Or(process.FailureLine(), "it gave no answer and no reason")).
			Try("%s=/path/to/another/chrome greppy web doctor", chromium.Env)
	}
	b.Version = version.Product
	return b, nil
}

// PID returns the browser's process id.
func (b *Browser) PID() int { return b.process.PID }

// Alive reports whether the process is still there.
func (b *Browser) Alive() bool { return b.ended.Err() == nil }

// Close ends the browser and removes its files.
func (b *Browser) Close() {
	b.process.Close()
	for _, s := range b.sessionList() {
		s.Close()
	}
}

func (b *Browser) sessionList() (list []*Session) {
	b.locked(func() {
		for _, name := range slices.Sorted(maps.Keys(b.sessions)) {
			list = append(list, b.sessions[name])
		}
	})
	return list
}

// Sessions describes the sessions, by name.
func (b *Browser) Sessions() (records []*schema.WebSession) {
	for _, s := range b.sessionList() {
		b.locked(func() {
			records = append(records, &schema.WebSession{Type: schema.TypeWebSession, Name: s.name, Tabs: len(s.tabs), IdleSeconds: int(s.idle().Seconds())})
		})
	}
	return records
}

// CloseSession drops a session's tabs and cookies, and reports whether there was one.
func (b *Browser) CloseSession(name string) bool {
	var s *Session
	b.locked(func() { s = b.sessions[name] })
	if s != nil {
		s.Close()
	}
	return s != nil
}

// CloseIdle closes the sessions that have not been used for that long.
func (b *Browser) CloseIdle(limit time.Duration) {
	for _, s := range b.sessionList() {
		b.locked(func() {
			if s.idle() > limit {
				s.dispose()
			}
		})
	}
}

func (b *Browser) locked(f func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f()
}

// announce wakes whoever waits on the model. The caller holds the lock.
func (b *Browser) announce() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// until waits for a condition on the model, which it tests under the lock.
func (b *Browser) until(ctx context.Context, holds func() bool) error {
	for {
		b.mu.Lock()
		done, changed := holds(), b.changed
		b.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-b.ended.Done():
			return errEnded
		}
	}
}

// within is until with a patience of its own. It reports whether the condition came to hold.
func (b *Browser) within(ctx context.Context, patience time.Duration, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.until(ctx, holds) == nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// client is what rod's protocol types call through: a target and a deadline.
type client struct {
	browser *Browser
	ctx     context.Context
	session proto.TargetSessionID
}

func (b *Browser) client(ctx context.Context, session proto.TargetSessionID) client {
	return client{b, ctx, session}
}

func (c client) Call(_ context.Context, _, method string, params any) ([]byte, error) {
	if c.ctx.Err() != nil {
		return nil, context.Cause(c.ctx)
	}
	result, err := c.browser.process.Call(c.ctx, string(c.session), method, params)
	switch _, refused := errors.AsType[*cdp.Error](err); {
	case err == nil:
		return result, nil
	case c.ctx.Err() != nil:
		return nil, context.Cause(c.ctx)
	case refused:
		return nil, err
	}
	return nil, errEnded
}
