package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
)

// A line is the library's description of a node.
type line struct {
	schema.WebNode
	Ref   int `json:"ref"`
	Frame proto.PageFrameID
}

func (l line) node(page string) *schema.WebNode {
	node := l.WebNode
	node.Type, node.Page = schema.TypeWebNode, page
	if l.Ref > 0 {
		node.Ref = refName(l.Ref)
	}
	return &node
}

// tree returns the nodes under some refs, or in a whole frame, with those of its frames in place.
func (t *tab) tree(ctx context.Context, f *frame, roots []int, depth int) (nodes []*schema.WebNode, err error) {
	t.adoptFrames(ctx)
	var lines []line
	if err := t.call(ctx, f, &lines, "observe", roots); err != nil {
		return nil, err
	}
	page := t.address()
	for _, l := range lines {
		l.Depth += depth
		nodes = append(nodes, l.node(page))
		if l.Frame == "" {
			continue
		}
		var child *frame
		t.locked(func() { child = t.frame(l.Frame) })
		if child != nil {
			inner, err := t.tree(ctx, child, nil, l.Depth+1)
			if err != nil && !errors.Is(err, errNavigated) {
				return nil, err
			}
			nodes = append(nodes, inner...)
		}
	}
	return nodes, nil
}

// describePage adds the page and then its tree, or the trees under some elements.
func (r *run) describePage(ctx context.Context, roots []*element) error {
	page, err := r.tab.page(ctx)
	if err != nil {
		return err
	}
	r.add(page)
	addTree := func(f *frame, refs []int) error {
		nodes, err := r.tab.tree(ctx, f, refs, 0)
		for _, node := range nodes {
			r.add(node)
		}
		return err
	}
	if roots == nil {
		return addTree(r.tab.mainFrame(), nil)
	}
	return byFrame(roots, addTree)
}

func (r *run) observe(ctx context.Context) (err error) {
	var roots []*element
	if r.Query != nil {
		if roots, err = r.matches(ctx); err != nil {
			return err
		}
	}
	return r.describePage(ctx, roots)
}

func (r *run) find(ctx context.Context) error {
	found, err := r.matches(ctx)
	if err != nil {
		return err
	}
	return r.describe(ctx, found)
}

func (r *run) extract(ctx context.Context) error {
	type row struct {
		Values []*string
		Cells  []schema.WebField
		Row    int
	}
	var found [][]row // the rows of each match
	fields := r.Fields()
	err := r.searchFrames(func(f *frame) error {
		var inFrame [][]row
		err := r.tab.call(ctx, f, &inFrame, "extract", r.Query, fields, !r.Has("fields"))
		found = append(found, inFrame...)
		return err
	})
	if err != nil {
		return err
	}
	if len(pick(r, found)) == 0 {
		return r.missing(schema.ExitNotFound, len(found))
	}
	page := r.tab.address()
	for _, row := range slices.Concat(pick(r, found)...) {
		record := &schema.WebRow{Type: schema.TypeWebRow, Page: page, Row: row.Row}
		for i, name := range fields {
			record.Fields = append(record.Fields, schema.WebField{Name: name, Value: row.Values[i]})
		}
		for _, cell := range row.Cells {
			// A column's name is the page's text, unlike a field's.
			record.Cells = append(record.Cells, schema.WebField{Name: r.session.secrets.masked(cell.Name), Value: cell.Value})
		}
		r.add(record)
	}
	return nil
}

func (r *run) inspect(ctx context.Context) error {
	e, err := r.target(ctx)
	if err != nil {
		return err
	}
	var details struct {
		schema.WebElement
		Line line
	}
	if err := r.tab.call(ctx, e.frame, &details, "inspect", e.Ref); err != nil {
		return r.actionError(ctx, e, err)
	}
	details.WebNode = *details.Line.node(r.tab.address())
	details.Type = schema.TypeWebElement
	r.add(&details.WebElement)
	return nil
}

func (r *run) dom(ctx context.Context) error {
	page, err := r.tab.page(ctx)
	if err != nil {
		return err
	}
	addMarkup := func(f *frame, refs []int) error {
		var pieces []string
		err := r.tab.call(ctx, f, &pieces, "markup", refs)
		for _, text := range pieces {
			r.add(&schema.WebDocument{Type: schema.TypeWebHTML, URL: page.URL, Title: page.Title, Text: text})
		}
		return err
	}
	if r.Query == nil {
		return addMarkup(r.tab.mainFrame(), nil)
	}
	found, err := r.matches(ctx)
	if err != nil {
		return err
	}
	return byFrame(found, addMarkup)
}

func (r *run) screenshot(ctx context.Context) error {
	t := r.tab
	shot := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng}
	if name := strings.ToLower(r.Flags["out"]); strings.HasSuffix(name, ".jpg") || strings.HasSuffix(name, ".jpeg") {
		shot.Format = proto.PageCaptureScreenshotFormatJpeg
	}
	outcome := "saved"
	if r.Query != nil || r.Has("full") {
		clip, err := r.clip(ctx)
		if err != nil {
			return err
		}
		if max(clip.Width, clip.Height) > limits.WebPixels {
			clip.Width, clip.Height = min(clip.Width, limits.WebPixels), min(clip.Height, limits.WebPixels)
			outcome = fmt.Sprintf("cut off at %d pixels, and saved", limits.WebPixels)
		}
		shot.Clip, shot.CaptureBeyondViewport = clip, true
	}
	mask := func(hide bool) error {
		return t.eachFrame(func(f *frame) error { return t.call(ctx, f, nil, "maskSecrets", hide) })
	}
	if err := mask(true); err != nil {
		return err
	}
	t.session.browser.process.Send(t.id, proto.PageBringToFront{})
	image, err := shot.Call(t.client(ctx))
	if err != nil {
		return err
	}
	r.Image = image.Data
	r.say(outcome)
	return mask(false)
}

// clip returns the box of the target, or of the whole page, in the page's coordinates.
func (r *run) clip(ctx context.Context) (*proto.PageViewport, error) {
	var box struct {
		point
		Width, Height float64
	}
	if r.Query != nil {
		e, err := r.target(ctx)
		if err != nil {
			return nil, err
		}
		if err = r.tab.call(ctx, e.frame, &box, "boxOf", e.Ref); err == nil {
			box.point, err = r.tab.toViewport(ctx, e.frame, box.point, false)
		}
		if err != nil {
			return nil, r.actionError(ctx, e, err)
		}
	}
	layout, err := proto.PageGetLayoutMetrics{}.Call(r.tab.client(ctx))
	if err != nil {
		return nil, err
	}
	if r.Query == nil {
		return &proto.PageViewport{Width: layout.CSSContentSize.Width, Height: layout.CSSContentSize.Height, Scale: 1}, nil
	}
	view := layout.CSSVisualViewport
	return &proto.PageViewport{X: view.PageX + box.X, Y: view.PageY + box.Y, Width: max(box.Width, 1), Height: max(box.Height, 1), Scale: 1}, nil
}
