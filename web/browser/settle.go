package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"greppy/schema"
	"greppy/schema/limits"
)

// quietPeriod is how long a page must stay unchanged to count as settled: a frame and a half.
const quietPeriod = 25 * time.Millisecond

// An activity is the value of activity in page/activity.js, and what the browser knows besides.
type activity struct {
	Changes int
	Blank   bool
	Drawing bool // the page has changed, and has not had a frame since

	// These are what the last action started.
	Animating  bool
	ShortTimer bool
	AtRest     bool // it has changed the page, but not in the last second
	LongTimer  longTimer
	Downloads  int
	requests   int

	frame    *frame
	restless bool // it had not stopped loading or changing when the wait ended
}

// A longTimer is the next timer of a second or more, in milliseconds. Its Delay is 0 if there is none.
type longTimer struct{ Delay, Due float64 }

func (l longTimer) delay() time.Duration { return time.Duration(l.Delay) * time.Millisecond }
func (l longTimer) due() time.Duration   { return time.Duration(l.Due) * time.Millisecond }

// A patience says how long to wait for what an action started. With the zero value, that is not waited for.
type patience struct {
	end time.Time
	// longTimers is set while the action shows no effect. Once it does, a long timer is more likely to take
	// a message away than to bring one.
	longTimers bool
}

// awaits reports whether something is under way that is worth the wait.
func (p patience) awaits(a activity) bool {
	timerInReach := p.longTimers && a.LongTimer.Delay > 0 && a.LongTimer.due() < time.Until(p.end)
	// Short timers that go on after the page has come to rest are a countdown, and so one long timer.
	stepping := a.ShortTimer && (p.longTimers || !a.AtRest)
	underWay := a.Animating || a.requests > 0 || stepping
	return time.Now().Before(p.end) && (underWay || timerInReach)
}

// caveat says why the page may not stay as it is, or is empty. A timer that is far off counts only
// if the action has had no effect yet, since pages set many as a safeguard.
func (a activity) caveat(hadEffect bool) string {
	var causes []string
	if a.requests > 0 {
		causes = append(causes, schema.Count(a.requests, "request"))
	}
	if a.Animating {
		causes = append(causes, "an animation")
	}
	if a.ShortTimer {
		causes = append(causes, "a timer")
	}
	horizon := limits.WebFarTimer
	if hadEffect {
		horizon = limits.WebNearTimer
	}
	switch {
	case len(causes) > 0:
		return "the page is still changing (" + strings.Join(causes, ", ") + ")"
	case a.restless:
		return "the page is still changing"
	case a.LongTimer.Delay > 0 && a.LongTimer.delay() < horizon:
		return fmt.Sprintf("the page may still be changing (a timer is due in %.1fs)", max(a.LongTimer.due(), 0).Seconds())
	}
	return ""
}

// beginAction notes that what starts from now on is the action's doing: in the main frame, and in that of its target.
func (t *tab) beginAction(ctx context.Context, e *element) error {
	t.locked(func() { t.actionStart, t.actionDownloads = time.Now(), 0 })
	if e != nil {
		t.actedIn = e.frame
	}
	for _, f := range t.actionFrames() {
		if err := t.call(ctx, f, nil, "beginAction"); err != nil {
			return err
		}
	}
	return nil
}

func (t *tab) actionFrames() (frames []*frame) {
	for i, f := range t.frameList() {
		if i == 0 || f == t.actedIn {
			frames = append(frames, f)
		}
	}
	return frames
}

// look asks the page what it is doing. The frame is nil if the document went away.
func (t *tab) look(ctx context.Context) (now activity, err error) {
	frames := t.actionFrames()
	now.frame = frames[0]
	if err := t.call(ctx, now.frame, &now, "activity"); errors.Is(err, errNavigated) {
		return activity{}, nil
	} else if err != nil || len(frames) == 1 {
		return now, err
	}
	var inner activity
	if err := t.call(ctx, frames[1], &inner, "activity"); err != nil && !errors.Is(err, errNavigated) {
		return now, err
	}
	now.Changes, now.Downloads = now.Changes+inner.Changes, now.Downloads+inner.Downloads
	now.Animating, now.ShortTimer = now.Animating || inner.Animating, now.ShortTimer || inner.ShortTimer
	if inner.ShortTimer {
		now.AtRest = inner.AtRest
	}
	if inner.LongTimer.Delay > 0 {
		now.LongTimer = inner.LongTimer
	}
	return now, nil
}

// settle waits until the page has loaded, has fetched what it was fetching and has stopped changing. It returns
// what is left going on, and the failure of a navigation on the way.
func (t *tab) settle(ctx context.Context, p patience) (now activity, err error) {
	b := t.session.browser
	var last activity
	loaded, end := t.mainFrame(), p.end
	for {
		if err := b.until(ctx, func() bool { return !t.loading || t.parsed }); err != nil {
			return now, err
		}
		began := time.Now()
		if main := t.mainFrame(); main != loaded || end.IsZero() {
			loaded, end = main, began.Add(limits.WebSettle)
		}
		if now, err = t.look(ctx); err != nil {
			return now, err
		}
		busy, leaving := false, false
		t.locked(func() {
			leaving = t.loading && !t.parsed || t.frames[0] != now.frame
			err, busy = t.failure, t.loading || t.fetching() || time.Since(t.requested) < navigationStartLimit
			now.requests = t.requestsOfAction() + max(0, now.Downloads-t.actionDownloads)
		})
		busy = busy || p.awaits(now)
		// A short deadline is not spent on a page that is there, only restless.
		deadline, _ := ctx.Deadline()
		outOfTime := time.Now().After(end) || time.Until(deadline) < 10*quietPeriod
		unchanged := now.frame == last.frame && now.Changes == last.Changes
		settled := unchanged && !now.Blank && !now.Drawing && !busy
		if err != nil || !leaving && (settled || outOfTime) {
			now.restless = now.frame == last.frame && !unchanged
			return now, err
		}
		last = now
		wait := quietPeriod - min(time.Since(began), quietPeriod/3)
		if busy {
			last, wait = activity{}, quietPeriod/3
		}
		if err := pause(ctx, wait); err != nil {
			return now, err
		}
	}
}
