package browser

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/step"
)

// A point is a position, and the element that is in the way there, if any.
type point struct {
	X, Y  float64
	Cover *line
}

// toViewport carries a point from a frame out to the tab's viewport.
func (t *tab) toViewport(ctx context.Context, f *frame, at point, hitTest bool) (point, error) {
	t.adoptFrames(ctx)
	for f.parent != "" && at.Cover == nil {
		child := f
		t.locked(func() { f = t.frame(child.parent) })
		if f == nil {
			return at, errNavigated
		}
		if err := t.call(ctx, f, &at, "fromFrame", child.id, at.X, at.Y, hitTest); err != nil {
			return at, err
		}
	}
	return at, nil
}

// aim returns a point of the viewport at which the pointer reaches an element.
func (r *run) aim(ctx context.Context, e *element) (at point, err error) {
	if err = r.tab.call(ctx, e.frame, &at, "aim", e.Ref, r.Verb != "hover"); err == nil {
		at, err = r.tab.toViewport(ctx, e.frame, at, true)
	}
	if err == nil && at.Cover != nil {
		r.add(at.Cover.node(r.tab.address()))
		err = &notActionable{reason: "is covered by " + refName(at.Cover.Ref)}
	}
	return at, err
}

// movePointer moves the pointer onto an element, and makes sure that it is still there:
// it may be sliding in, or the move itself may have shifted it.
func (r *run) movePointer(ctx context.Context, e *element) (point, error) {
	at, err := r.aim(ctx, e)
	if err != nil {
		return at, err
	}
	r.inputSent = r.Verb == "hover"
	move := proto.InputDispatchMouseEvent{Type: proto.InputDispatchMouseEventTypeMouseMoved, X: at.X, Y: at.Y}
	if err := move.Call(r.tab.client(ctx)); err != nil || r.inputSent {
		return at, err
	}
	again, err := r.aim(ctx, e)
	if err == nil && math.Hypot(again.X-at.X, again.Y-at.Y) > 1 {
		err = &notActionable{reason: "is still moving"}
	}
	return at, err
}

func (r *run) hover(ctx context.Context, e *element) error {
	_, err := r.movePointer(ctx, e)
	return err
}

func (r *run) click(ctx context.Context, e *element) error {
	at, err := r.movePointer(ctx, e)
	if err != nil {
		return err
	}
	event := proto.InputDispatchMouseEvent{X: at.X, Y: at.Y, Button: proto.InputMouseButtonLeft}
	if r.Has("right") {
		event.Button = proto.InputMouseButtonRight
	}
	clicks := 1
	if r.Has("double") {
		clicks = 2
	}
	r.inputSent = true
	for event.ClickCount = 1; event.ClickCount <= clicks; event.ClickCount++ {
		for _, event.Type = range []proto.InputDispatchMouseEventType{proto.InputDispatchMouseEventTypeMousePressed, proto.InputDispatchMouseEventTypeMouseReleased} {
			if err := event.Call(r.tab.client(ctx)); err != nil {
				return asNavigated(err)
			}
		}
	}
	return nil
}

func (r *run) toggle(ctx context.Context, e *element) error {
	var needed bool
	ask := func() error { return r.tab.call(ctx, e.frame, &needed, "needsToggle", e.Ref, r.Verb == "check") }
	if err := ask(); err != nil || !needed {
		return err
	}
	if err := r.click(ctx, e); err != nil {
		return err
	}
	// A framework may take a moment, or a request, to show the new state.
	for end := time.Now().Add(limits.WebSettle); time.Now().Before(end); {
		if err := ask(); err != nil || !needed {
			return err
		}
		if err := pause(ctx, pollInterval); errors.Is(err, context.DeadlineExceeded) {
			break
		} else if err != nil {
			return err
		}
	}
	return schema.Errorf(schema.ExitWebInvalid, "%s was clicked, but the page did not let it be %sed", r.Query.Source, r.Verb)
}

// fill is clear too, for which the value is empty.
func (r *run) fill(ctx context.Context, e *element) error {
	value := r.Arg(0)
	var set bool
	if err := r.tab.call(ctx, e.frame, &set, "beginEdit", e.Ref, value, r.Secret); err != nil || set {
		return err
	}
	r.inputSent = true
	var err error
	if value == "" {
		err = r.pressChord(ctx, step.Chord{Key: input.Delete})
	} else {
		err = proto.InputInsertText{Text: value}.Call(r.tab.client(ctx))
	}
	if err != nil {
		return asNavigated(err)
	}
	return r.tab.call(ctx, e.frame, nil, "endEdit", e.Ref)
}

func (r *run) typeText(ctx context.Context, e *element) error {
	if err := r.tab.call(ctx, e.frame, nil, "beginEdit", e.Ref, nil, false); err != nil {
		return err
	}
	r.inputSent = true
	for _, char := range r.Arg(0) {
		var err error
		if key, ok := step.KeyFor(char); ok {
			err = r.pressChord(ctx, step.Chord{Key: key})
		} else {
			err = asNavigated(proto.InputInsertText{Text: string(char)}.Call(r.tab.client(ctx)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) press(ctx context.Context, e *element) error {
	chord, err := step.ParseChord(r.Arg(0))
	if err == nil && e != nil {
		err = r.tab.call(ctx, e.frame, nil, "takeFocus", e.Ref)
	}
	if err != nil {
		return err
	}
	r.inputSent = true
	return r.pressChord(ctx, chord)
}

// pressChord presses a chord's keys in order and releases them in reverse.
func (r *run) pressChord(ctx context.Context, chord step.Chord) error {
	var events []*proto.InputDispatchKeyEvent
	held := 0
	keys := append(slices.Clone(chord.Modifiers), chord.Key)
	for i, key := range keys {
		if shifted, ok := key.Shift(); ok && held&input.ModifierShift != 0 {
			keys[i] = shifted
		}
		held |= key.Modifier()
		down := keys[i].Encode(proto.InputDispatchKeyEventTypeKeyDown, held)
		if held&^input.ModifierShift != 0 {
			down.Type, down.Text = proto.InputDispatchKeyEventTypeRawKeyDown, "" // a shortcut types nothing
		}
		events = append(events, down)
	}
	for _, key := range slices.Backward(keys) {
		held &^= key.Modifier()
		events = append(events, key.Encode(proto.InputDispatchKeyEventTypeKeyUp, held))
	}
	for _, event := range events {
		// rod names these two by their characters, and pages test for the words.
		if event.Code == "Enter" || event.Code == "Tab" {
			event.Key = event.Code
		}
		if err := event.Call(r.tab.client(ctx)); err != nil {
			return asNavigated(err)
		}
	}
	return nil
}

// change calls a method of the library that either refuses or alters the page.
func (r *run) change(ctx context.Context, f *frame, result any, method string, args ...any) error {
	err := r.tab.call(ctx, f, result, method, args...)
	r.inputSent = !errors.As(err, new(*notActionable)) && !errors.Is(err, errNavigated)
	return err
}

func (r *run) choose(ctx context.Context, e *element) error {
	return r.change(ctx, e.frame, nil, "choose", e.Ref, r.Args)
}

func (r *run) scroll(ctx context.Context, e *element) error {
	if e == nil {
		e = &element{frame: r.tab.mainFrame()}
	}
	pixels, _ := strconv.Atoi(r.Arg(1))
	var position string
	err := r.change(ctx, e.frame, &position, "scrollPage", e.Ref, r.Arg(0), pixels)
	r.outcomePrefix = position + "; "
	return err
}

func (r *run) upload(ctx context.Context, e *element) error {
	if err := r.tab.call(ctx, e.frame, nil, "checkUpload", e.Ref, len(r.Args)); err != nil {
		return err
	}
	field, err := r.tab.invoke(ctx, e.frame, "fileInput", e.Ref, len(r.Args))
	if err != nil {
		return err
	}
	r.inputSent = true
	return proto.DOMSetFileInputFiles{Files: r.Args, ObjectID: field.ObjectID}.Call(r.tab.client(ctx))
}

// resize sets the size of this tab, and of those that the session opens later.
func (r *run) resize(ctx context.Context, _ *element) error {
	var size proto.EmulationSetDeviceMetricsOverride
	r.tab.locked(func() {
		r.session.width, r.session.height = r.Size()
		size = r.session.viewport()
	})
	r.inputSent, r.outcomePrefix = true, fmt.Sprintf("%dx%d; ", size.Width, size.Height)
	return size.Call(r.tab.client(ctx))
}
