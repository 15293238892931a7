package browser

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"greppy/schema"
	"greppy/schema/limits"
)

// An element is a match of a query.
type element struct {
	Ref     int
	Visible bool
	frame   *frame
}

func refName(ref int) string { return "@" + strconv.Itoa(ref) }

// searchFrames visits the frames in which the step's query could match.
func (r *run) searchFrames(visit func(*frame) error) error {
	if r.Query.Kind != "ref" {
		return r.tab.eachFrame(visit)
	}
	ref, next := r.Query.Ref, 0
	for _, f := range r.tab.frameList() {
		if slices.ContainsFunc(f.refs, func(span [2]int) bool { return span[0] <= ref && ref < span[1] }) {
			return visit(f)
		}
	}
	if r.Has("absent") {
		return nil
	}
	r.tab.locked(func() { next = r.session.nextRef })
	if ref >= next {
		return schema.Errorf(schema.ExitWebInvalid, "there is no ref %s", r.Query.Source).Try("greppy web observe")
	}
	return schema.Errorf(schema.ExitWebInvalid, "%s has expired with its document, or is in another tab", r.Query.Source).Try("greppy web observe")
}

func (r *run) locate(ctx context.Context) (all []*element, err error) {
	err = r.searchFrames(func(f *frame) error {
		var found []*element
		err := r.tab.call(ctx, f, &found, "locate", r.Query)
		for _, e := range found {
			e.frame = f
		}
		all = append(all, found...)
		return err
	})
	return all, err
}

// pick applies --first, --last and --nth.
func pick[T any](r *run, found []T) []T {
	switch n := r.Int("nth", 1); {
	case r.Has("last"):
		return found[max(0, len(found)-1):]
	case r.Has("first"), r.Has("nth"):
		return found[min(n-1, len(found)):min(n, len(found))]
	}
	return found
}

// missing is the error for a query of which nothing, or not enough, was found.
func (r *run) missing(code, found int) *schema.Error {
	switch {
	case r.Query.Kind == "ref":
		return schema.Errorf(schema.ExitWebInvalid, "%s is no longer in the page", r.Query.Source).Try("greppy web observe")
	case found > 0:
		return schema.Errorf(code, "%s has only %s", r.Query.Source, schema.Count(found, "match"))
	}
	return schema.Errorf(code, "nothing matches %s", r.Query.Source).Try("greppy web observe")
}

// matches returns the elements that a verb which takes many is to work on.
func (r *run) matches(ctx context.Context) ([]*element, error) {
	all, err := r.locate(ctx)
	if err == nil && len(pick(r, all)) == 0 {
		err = r.missing(schema.ExitNotFound, len(all))
	}
	return pick(r, all), err
}

// target returns the one element that the step names. Hidden matches count only where none is visible.
func (r *run) target(ctx context.Context) (*element, error) {
	all, err := r.locate(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(all, func(e *element) bool { return e.Visible }) {
		all = slices.DeleteFunc(all, func(e *element) bool { return !e.Visible })
	}
	switch picked := pick(r, all); {
	case len(picked) == 1:
		return picked[0], nil
	case len(picked) == 0 && r.Query.Kind == "ref":
		return nil, r.missing(schema.ExitWebInvalid, 0)
	case len(picked) == 0:
		return nil, retryable{r.missing(schema.ExitWebInvalid, len(all))}
	}
	if err := r.describe(ctx, all[:min(len(all), limits.WebCandidates)]); err != nil {
		return nil, err
	}
	return nil, schema.Errorf(schema.ExitWebInvalid, "%s matches %d elements; use one's ref, or --first, --last or --nth N", r.Query.Source, len(all))
}

// actionError turns the library's word that an element is not actionable into the step's error, with the element as evidence.
func (r *run) actionError(ctx context.Context, e *element, err error) error {
	why, ok := errors.AsType[*notActionable](err)
	if !ok {
		return err
	}
	if len(r.Records) == 0 {
		if err := r.describe(ctx, []*element{e}); err != nil && ctx.Err() != nil {
			return err
		}
	}
	err = schema.Errorf(schema.ExitWebInvalid, "cannot %s %s: it %s", r.Verb, r.Query.Source, why.reason)
	if why.permanent {
		return err
	}
	return retryable{err}
}

// byFrame calls visit with the refs of each run of elements that share a frame.
func byFrame(elements []*element, visit func(f *frame, refs []int) error) error {
	for len(elements) > 0 {
		f := elements[0].frame
		var refs []int
		for ; len(elements) > 0 && elements[0].frame == f; elements = elements[1:] {
			refs = append(refs, elements[0].Ref)
		}
		if err := visit(f, refs); errors.As(err, new(*notActionable)) {
			return errNavigated // one was removed since it was found
		} else if err != nil {
			return err
		}
	}
	return nil
}

// describe adds a line for each element.
func (r *run) describe(ctx context.Context, elements []*element) error {
	return byFrame(elements, func(f *frame, refs []int) error {
		var lines []line
		err := r.tab.call(ctx, f, &lines, "describeAll", refs)
		for _, l := range lines {
			r.add(l.node(r.tab.address()))
		}
		return err
	})
}
