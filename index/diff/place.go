package diff

import (
	"slices"
	"strings"
)

// target is a file in which hunks are being placed, one after another.
type target struct {
	lines []string
	// cursor is where the changes of the previous hunk end, and offset is how far off its numbers were.
	cursor, offset int
	// floor is where a hunk that changes nothing was found. Such a hunk only says where to look for the next.
	floor int

	outline func() []Definition // nil once it has given defined
	defined []Definition
	byText  map[string][]int // the lines, without the white space around them
}

// place finds the index of the line where the hunk starts.
func (t *target) place(h Hunk) (int, *Misfit) {
	old := h.side(Removed)
	at, misfit := t.choose(h, old)
	if misfit != nil {
		return 0, misfit
	}
	t.cursor = at + len(old)
	for i := len(h.Lines) - 1; i >= 0 && h.Lines[i].Kind == Context; i-- {
		t.cursor--
	}
	t.floor = 0
	if t.cursor == at && len(old) == len(h.Lines) && !h.Numbered {
		t.floor = at
	}
	if h.Numbered && len(old) > 0 {
		t.offset = at - max(h.OldStart-1, 0)
	}
	return at, nil
}

func (t *target) choose(h Hunk, old []string) (int, *Misfit) {
	stated := max(h.OldStart-1, 0) + t.offset
	if len(old) == 0 && len(h.Anchors) == 0 {
		return t.chooseWithoutContext(h)
	}
	if h.Numbered && stated >= t.cursor && t.matches(old, stated, Chomp) && t.needsNoSearch(h, stated) {
		return stated, nil
	}
	var sites, outside []int
	for _, search := range t.searches(h) {
		fitting := t.sites(old, search)
		var misfit *Misfit
		if sites, misfit = t.allowed(h, len(old), fitting, stated); misfit != nil {
			return 0, misfit
		}
		if len(sites) > 0 {
			break
		}
		if len(outside) == 0 {
			outside = fitting
		}
	}
	switch {
	case len(sites) == 1:
		return sites[0], nil
	case len(sites) > 1:
		return 0, &Misfit{Reason: "fits in several places; give it more context", Sites: lineNumbers(sites)}
	case len(outside) > 0:
		return 0, &Misfit{Reason: "fits only outside " + h.bounds(), Sites: lineNumbers(outside)}
	case h.AtEnd:
		return 0, &Misfit{Reason: "does not match the end of the file", Wanted: strings.Join(old, "")}
	}
	return 0, &Misfit{Reason: "does not match the file", Wanted: strings.Join(old, "")}
}

// chooseWithoutContext places a hunk that only adds lines, and has no anchor.
func (t *target) chooseWithoutContext(h Hunk) (int, *Misfit) {
	at := h.OldStart + t.offset
	switch {
	case !h.Numbered, h.AtEnd:
		return len(t.lines), nil
	case at < 0 || at > len(t.lines):
		return 0, &Misfit{Reason: "has no context, and its line is past the end of the file"}
	case !t.needsNoSearch(h, at) && len(t.underHeading(h.Heading, 0, []int{at})) == 0:
		return 0, &Misfit{Reason: "has no context, and its line is outside " + h.bounds()}
	}
	return at, nil
}

// needsNoSearch reports whether nothing in a hunk speaks against the line that its header gives.
func (t *target) needsNoSearch(h Hunk, stated int) bool {
	return len(h.Anchors) == 0 && !h.AtEnd && (h.Heading == "" || t.hasHeading(h.Heading, stated))
}

// bounds names what holds a hunk to a part of the file.
func (h Hunk) bounds() string {
	switch {
	case len(h.Anchors) > 0:
		return "`@@ " + strings.Join(h.Anchors, "`, `@@ ") + "`"
	case h.Heading != "":
		return "its heading `" + h.Heading + "`"
	}
	return "the text that the hunk before it quotes"
}

func lineNumbers(indexes []int) []int {
	numbers := make([]int, len(indexes))
	for i, index := range indexes {
		numbers[i] = index + 1
	}
	return numbers
}

// allowed narrows the sites where a hunk's text fits to those that its header means.
func (t *target) allowed(h Hunk, size int, sites []int, stated int) ([]int, *Misfit) {
	sites = between(sites, t.floor, len(t.lines))
	if h.Heading != "" {
		sites = t.underHeading(h.Heading, size, sites)
	}
	if len(h.Anchors) > 0 {
		scopes, missing := t.anchorScopes(h.Anchors)
		if missing != "" {
			where := "the file"
			if missing != h.Anchors[0] {
				where = "`@@ " + h.Anchors[slices.Index(h.Anchors, missing)-1] + "`"
			}
			return nil, &Misfit{Reason: "has the anchor `@@ " + missing + "`, which is not in " + where, Wanted: missing}
		}
		var anchored []int
		for _, s := range scopes {
			inside := t.inOrder(t.underAnchor(s, h, size, sites))
			if !h.Numbered {
				inside = inside[:min(len(inside), 1)]
			}
			anchored = append(anchored, inside...)
		}
		slices.Sort(anchored)
		sites = slices.Compact(anchored)
	}
	if sites = t.inOrder(sites); h.Numbered && len(sites) > 1 {
		sites = nearest(sites, stated)
	}
	return sites, nil
}

// inOrder keeps the sites below the previous hunk. Hunks come in order as a rule, but one that fits only further up is still unambiguous.
func (t *target) inOrder(sites []int) []int {
	if below := slices.DeleteFunc(slices.Clone(sites), func(at int) bool { return at < t.cursor }); len(below) > 0 {
		return below
	}
	return sites
}

// A search is one way to look for a hunk's text.
type search struct {
	key func(string) string
	// end is the line before which the text must end, or anywhere.
	end int
}

const anywhere = -1

// searches lists them from the strictest on. Trailing blanks may differ, and the end of a file may have blank lines
// that the hunk does not quote.
func (t *target) searches(h Hunk) []search {
	trimmed := func(line string) string { return strings.TrimRight(line, " \t\r\n") }
	if !h.AtEnd {
		return []search{{Chomp, anywhere}, {trimmed, anywhere}}
	}
	var searches []search
	for end := len(t.lines); ; end-- {
		searches = append(searches, search{trimmed, end})
		if end == 0 || trimmed(t.lines[end-1]) != "" {
			return searches
		}
	}
}

// sites lists where old occurs.
func (t *target) sites(old []string, s search) []int {
	var sites []int
	switch {
	case s.end != anywhere:
		sites = []int{s.end - len(old)}
	case len(old) == 0:
		for at := range len(t.lines) + 1 {
			sites = append(sites, at)
		}
	default:
		// It is sought by its rarest line.
		rarest := 0
		for i := range old {
			if len(t.linesWith(old[i])) < len(t.linesWith(old[rarest])) {
				rarest = i
			}
		}
		for _, at := range t.linesWith(old[rarest]) {
			sites = append(sites, at-rarest)
		}
	}
	return slices.DeleteFunc(sites, func(at int) bool { return !t.matches(old, at, s.key) })
}

// linesWith lists the lines that equal a text but for the white space around them.
func (t *target) linesWith(text string) []int {
	if t.byText == nil {
		t.byText = map[string][]int{}
		for i, line := range t.lines {
			t.byText[strings.TrimSpace(line)] = append(t.byText[strings.TrimSpace(line)], i)
		}
	}
	return t.byText[strings.TrimSpace(text)]
}

func (t *target) matches(old []string, at int, key func(string) string) bool {
	if at < 0 || at+len(old) > len(t.lines) {
		return false
	}
	for i, line := range old {
		have := t.lines[at+i]
		if key(line) != key(have) || Ending(line) == "" && at+i != len(t.lines)-1 {
			return false
		}
	}
	return true
}

// nearest keeps the site closest to line, or the two that are equally close.
func nearest(sites []int, line int) []int {
	i, _ := slices.BinarySearch(sites, line)
	switch {
	case i == 0:
		return sites[:1]
	case i == len(sites) || line-sites[i-1] < sites[i]-line:
		return sites[i-1 : i]
	case line-sites[i-1] > sites[i]-line:
		return sites[i : i+1]
	}
	return sites[i-1 : i+1]
}
