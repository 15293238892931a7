package browser

import (
	"context"
	"math"

	"github.com/go-rod/rod/lib/proto"
)

const (
	// pickUpDistance is more than a page or the browser asks for, to tell a drag from a click.
	pickUpDistance = 12
	// dragSteps is how many moves lead to the destination. A sortable list makes way at each.
	dragSteps = 12
)

// drag presses on one element, moves to another and lets go.
func (r *run) drag(ctx context.Context, e *element) error {
	t := r.tab
	destination := &run{Task: r.Task, session: r.session, tab: t}
	destination.Query, destination.Flags = r.To, nil
	to, err := destination.target(ctx)
	if err != nil {
		r.Records = destination.Records
		return err
	}
	// Many lists scroll by themselves while the pointer is near an edge, so the destination is kept away from those.
	if _, _, err = r.dropPoint(ctx, to, true); err != nil {
		err = destination.actionError(ctx, to, err)
		r.Records = destination.Records
		return err
	}
	if err := t.call(ctx, e.frame, nil, "bringIntoView", e.Ref); err != nil {
		return err
	}
	start, err := r.movePointer(ctx, e)
	if err != nil {
		return err
	}
	// The end is measured first, since a list moves its items aside as the pointer comes.
	end, hidden, err := r.dropPoint(ctx, to, false)
	if err != nil {
		return err
	}
	r.inputSent = true
	hand := &hand{tab: t, at: start}
	defer hand.letGo()
	if err := hand.press(ctx); err != nil {
		return err
	}
	distance := math.Hypot(end.X-start.X, end.Y-start.Y)
	if err := hand.move(ctx, between(start, end, min(1, pickUpDistance/distance)), 3); err != nil {
		return err
	}
	if _, err := t.settle(ctx, patience{}); err != nil {
		return err
	}
	if hidden {
		if end, _, err = r.dropPoint(ctx, to, true); err != nil {
			return err
		}
	}
	if err := hand.move(ctx, end, dragSteps); err != nil {
		return err
	}
	// The page works out what the pointer is over only when it has redrawn.
	if _, err := t.settle(ctx, patience{}); err != nil {
		return err
	}
	return hand.drop(ctx)
}

func (r *run) dropPoint(ctx context.Context, e *element, scroll bool) (at point, hidden bool, err error) {
	var found struct {
		point
		Hidden bool
	}
	if err = r.tab.call(ctx, e.frame, &found, "dropPoint", e.Ref, r.At(), scroll); err == nil {
		at, err = r.tab.toViewport(ctx, e.frame, found.point, false)
	}
	var view proto.EmulationSetDeviceMetricsOverride
	r.tab.locked(func() { view = r.session.viewport() })
	outside := min(at.X, at.Y) < 0 || at.X > float64(view.Width) || at.Y > float64(view.Height) // its frame may be
	return at, found.Hidden || outside, err
}

func between(from, to point, share float64) point {
	return point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
}

// A hand is the pointer with its button down. If the page begins HTML drag and drop, the browser
// hands that over, as it would to the desktop, and the rest of the moves are drag events.
type hand struct {
	tab     *tab
	at      point
	holding *proto.InputDragData
	dropped bool
}

func (h *hand) mouse(kind proto.InputDispatchMouseEventType) proto.InputDispatchMouseEvent {
	event := proto.InputDispatchMouseEvent{Type: kind, X: h.at.X, Y: h.at.Y, Button: proto.InputMouseButtonLeft, Buttons: new(1), Force: 0.5}
	if kind != proto.InputDispatchMouseEventTypeMouseMoved {
		event.ClickCount = 1
	}
	if kind == proto.InputDispatchMouseEventTypeMouseReleased {
		event.Buttons, event.Force = new(0), 0
	}
	return event
}

func (h *hand) dragEvent(kind proto.InputDispatchDragEventType) proto.InputDispatchDragEvent {
	return proto.InputDispatchDragEvent{Type: kind, X: h.at.X, Y: h.at.Y, Data: h.holding}
}

func (h *hand) press(ctx context.Context) error {
	h.tab.locked(func() { h.tab.dragged = nil })
	h.tab.session.browser.process.Send(h.tab.id, proto.InputSetInterceptDrags{Enabled: true})
	return asNavigated(h.mouse(proto.InputDispatchMouseEventTypeMousePressed).Call(h.tab.client(ctx)))
}

func (h *hand) move(ctx context.Context, to point, steps int) (err error) {
	c, from := h.tab.client(ctx), h.at
	for i := 1; i <= steps && err == nil; i++ {
		h.at = between(from, to, float64(i)/float64(steps))
		if h.holding != nil {
			err = h.dragEvent(proto.InputDispatchDragEventTypeDragOver).Call(c)
		} else if err = h.mouse(proto.InputDispatchMouseEventTypeMouseMoved).Call(c); err == nil {
			err = h.takeOver(c)
		}
	}
	return asNavigated(err)
}

// takeOver goes on with HTML drag and drop, if the page has begun it.
func (h *hand) takeOver(c client) error {
	h.tab.locked(func() { h.holding = h.tab.dragged })
	if h.holding == nil {
		return nil
	}
	return h.dragEvent(proto.InputDispatchDragEventTypeDragEnter).Call(c)
}

func (h *hand) drop(ctx context.Context) error {
	c := h.tab.client(ctx)
	if err := h.move(ctx, h.at, 1); err != nil {
		return err
	}
	h.dropped = true
	if h.holding != nil {
		return asNavigated(h.dragEvent(proto.InputDispatchDragEventTypeDrop).Call(c))
	}
	return asNavigated(h.mouse(proto.InputDispatchMouseEventTypeMouseReleased).Call(c))
}

// letGo leaves no button down after a drag that failed half-way.
func (h *hand) letGo() {
	send := h.tab.session.browser.process.Send
	switch {
	case h.dropped:
	case h.holding != nil:
		send(h.tab.id, h.dragEvent(proto.InputDispatchDragEventTypeDragCancel))
	default:
		send(h.tab.id, h.mouse(proto.InputDispatchMouseEventTypeMouseReleased))
	}
	send(h.tab.id, proto.InputSetInterceptDrags{})
}
