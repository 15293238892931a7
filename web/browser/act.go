package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
)

// act waits until the target can take an action, does it, lets the page settle, and reports.
func (r *run) act(action func(context.Context, *element) error) error {
	t := r.tab
	ctx, stop := t.watch(r.ctx)
	defer stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t.locked(func() { t.failure = nil })
	// Input to a tab that is behind another is answered only after seconds.
	r.session.browser.process.Send(t.id, proto.PageBringToFront{})
	var before snapshot
	var e *element
	err := r.retry(ctx, func() (err error) {
		if r.Query != nil {
			if e, err = r.target(ctx); err != nil {
				return err
			}
		}
		if before, err = r.snapshot(ctx); err != nil {
			return err
		}
		if err = t.beginAction(ctx, e); err != nil {
			return err
		}
		err = action(ctx, e)
		pageChanged := errors.Is(err, errNavigated) || errors.As(err, new(*notActionable))
		if r.inputSent && pageChanged {
			return nil // the input made the page navigate or redraw
		}
		return r.actionError(ctx, e, err)
	})
	// A dialog that the input opened, or a tab that it closed, is the action's result.
	causedByInput := r.inputSent && (errors.Is(err, errDialog) || errors.Is(err, errClosed))
	if err != nil && !causedByInput {
		return err
	}
	return r.reportChange(before, e)
}

// A snapshot is a page before an action.
type snapshot struct {
	frame *frame
	url   string
	nodes []*schema.WebNode
}

func (r *run) snapshot(ctx context.Context) (s snapshot, err error) {
	s.frame, s.url = r.tab.mainFrame(), r.tab.address()
	if !r.Brief {
		s.nodes, err = r.tab.tree(ctx, s.frame, nil, 0)
	}
	return s, err
}

// follow lets the current tab settle, and goes with the page if it opens or closes one.
func (r *run) follow(p patience) (left activity, err error) {
	for {
		ctx, stop := r.tab.watch(r.ctx)
		left, err = r.tab.settle(ctx, p)
		stop()
		var current *tab
		r.tab.locked(func() { current = r.session.current })
		if current == nil || current == r.tab {
			return left, err
		}
		r.tab = current
	}
}

// An effect is what came of an action.
type effect struct {
	after     snapshot
	changed   []*schema.WebNode
	reordered bool
	passing   []*schema.WebNode // the changes at an earlier look
	left      activity
}

// awaitEffect looks at the page once it is quiet, and again after whatever the action started has ended.
func (r *run) awaitEffect(before snapshot) (e effect, err error) {
	deadline, _ := r.ctx.Deadline()
	end := time.Now().Add(min(max(limits.WebReaction, r.Timeout/5), time.Until(deadline)-20*quietPeriod))
	for p := (patience{}); ; {
		if e.left, err = r.follow(p); err != nil {
			return e, err
		}
		ctx, stop := r.tab.watch(r.ctx)
		err = r.retry(ctx, func() (err error) {
			e.after, err = r.snapshot(ctx)
			return err
		})
		stop()
		if err != nil || e.after.frame != before.frame || r.Awaited {
			return e, err
		}
		if len(e.changed) > 0 {
			e.passing = e.changed
		}
		e.changed = changes(before.nodes, e.after.nodes)
		if e.reordered = false; len(e.changed) == 0 || r.Verb == "drag" {
			order := moved(before.nodes, e.after.nodes)
			e.changed, e.reordered = append(order, e.changed...), len(order) > 0
		}
		p = patience{end: end, longTimers: !r.Brief && len(e.changed)+len(e.passing) == 0}
		if !p.awaits(e.left) {
			return e, nil
		}
	}
}

func (r *run) reportChange(before snapshot, target *element) error {
	result := &schema.WebStep{Type: schema.TypeWebStep, Verb: r.Verb, Outcome: r.outcomePrefix}
	if target != nil {
		result.Ref = refName(target.Ref)
	}
	actedOn := r.tab
	e, err := r.awaitEffect(before)
	downloads := 0
	r.tab.locked(func() {
		downloads = actedOn.actionDownloads
		if slices.ContainsFunc(r.session.transfers, func(d *transfer) bool { return !d.reported }) {
			result.Outcome += "a download began; "
		}
	})
	caveat := ""
	if err == nil && !r.Awaited {
		caveat = e.left.caveat(r.Brief || len(e.changed)+len(e.passing)+downloads > 0)
	}
	switch {
	case errors.Is(err, errDialog):
		r.tab.beforeDialog, err = before, nil
		result.Outcome += "a dialog opened; answer it with `greppy web dialog accept` or `dismiss`"
	case errors.Is(err, errClosed):
		result.Outcome, err = result.Outcome+"the tab closed", nil
	case errors.Is(err, context.DeadlineExceeded):
		r.tab.stopHang()
		return schema.Errorf(schema.ExitWebTimeout, "%s was done, but the page was still busy or loading after %s", r.Verb, r.Timeout).Try("greppy web observe")
	case err != nil:
		return err
	case r.Brief:
		result.Outcome += "done"
	case before.nodes == nil && r.Verb == "dialog":
		result.Outcome += "the page is now"
		err = r.report(true)
	case e.after.frame != before.frame:
		result.Outcome += "now on another page"
		err = r.report(true)
	default:
		if e.after.url != before.url {
			result.Outcome += "the URL changed; "
			err = r.report(false)
		}
		switch {
		case len(e.changed) == 0 && len(e.passing) > 0:
			result.Outcome += "the page is as before, but for a moment had " + r.addChanges(e.passing)
		case len(e.changed) == 0 && caveat != "":
			result.Outcome += "nothing new yet"
		case e.reordered:
			result.Outcome += "lines are in another order; " + r.addChanges(e.changed)
		default:
			result.Outcome += r.addChanges(e.changed)
		}
	}
	if caveat != "" {
		result.Outcome, result.Changing = result.Outcome+"; "+caveat+", so `wait` for what you expect", true
	}
	r.Records = append([]schema.Record{result}, r.Records...)
	return err
}

func (r *run) addChanges(changed []*schema.WebNode) string {
	for _, node := range changed[:min(len(changed), limits.WebChangeLines)] {
		r.add(node)
	}
	switch {
	case len(changed) == 0:
		return "no change in the page's text or controls"
	case len(changed) > limits.WebChangeLines:
		return fmt.Sprintf("%d changes, of which %d follow; `greppy web observe` shows the page", len(changed), limits.WebChangeLines)
	}
	return schema.Count(len(changed), "change")
}

func (r *run) answerDialog() error {
	t, b := r.tab, r.session.browser
	answer := proto.PageHandleJavaScriptDialog{Accept: r.Arg(0) == "accept", PromptText: r.Arg(1)}
	var dialog *schema.WebEvent
	// A page may open it from a timer, a moment after the action before.
	if !b.within(r.ctx, time.Second, func() bool {
		dialog = t.dialog
		if len(r.Args) == 1 {
			answer.PromptText = t.defaultAnswer
		}
		return dialog != nil
	}) {
		return schema.Errorf(schema.ExitWebInvalid, "no dialog is open")
	}
	t.locked(func() { t.failure = nil })
	if err := answer.Call(t.client(r.ctx)); err != nil {
		return err
	}
	if err := b.until(r.ctx, func() bool { return t.dialog != dialog }); err != nil {
		return err
	}
	// A page cannot be read while a dialog is open, so the comparison is with
	// how it was before the action that opened it.
	r.outcomePrefix = r.Arg(0) + "ed; "
	before := t.beforeDialog
	t.beforeDialog = snapshot{}
	return r.reportChange(before, nil)
}
