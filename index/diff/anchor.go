package diff

import (
	"slices"
	"strings"
)

// Definition is where a definition stands in a file, as indexes of lines.
type Definition struct {
	// First is that of its doc comment or decorators, Name that of its name, and End the line after its last.
	First, Name, End int
	Callable         bool
}

// A scope is the part of a file that an "@@" line names: the lines [from, to), of which anchor is the one that it spells.
type scope struct{ from, anchor, to int }

// anchorScopes lists the scopes that a chain of anchors leads to, each anchor inside the scope of the one before.
// If there are none, missing is the anchor that was not found.
func (t *target) anchorScopes(anchors []string) (scopes []scope, missing string) {
	scopes = []scope{{to: len(t.lines)}}
	for _, anchor := range anchors {
		var inner []scope
		for _, line := range t.linesLike(anchor) {
			if slices.ContainsFunc(scopes, func(s scope) bool { return s.anchor <= line && line < s.to }) {
				inner = append(inner, t.scopeOf(line))
			}
		}
		if scopes = inner; len(scopes) == 0 {
			return nil, anchor
		}
	}
	return scopes, ""
}

// shortestCut is the length from which a heading may have been cut off in a word: diff keeps 40 bytes, and git 80.
const shortestCut = 38

// linesLike lists the lines that equal anchor but for indentation, or else the first lines of definitions that contain it,
// or else any that do. "def f" is not in "def foo", and "f()" and "f(...)" stand for any parameters.
func (t *target) linesLike(anchor string) []int {
	if equal := t.linesWith(anchor); len(equal) > 0 {
		return equal
	}
	for _, elided := range []string{"(...", "()"} {
		if at := strings.Index(anchor, elided); at > 0 {
			anchor = anchor[:at+1]
		}
	}
	var heads, containing []int
	for i, line := range t.lines {
		if !containsWhole(line, anchor) {
			continue
		}
		containing = append(containing, i)
		if t.nextHead(i) == i {
			heads = append(heads, i)
		}
	}
	if len(heads) > 0 {
		return heads
	}
	return containing
}

// containsWhole reports whether line contains part other than as a piece of a longer word.
func containsWhole(line, part string) bool {
	for from := 0; ; {
		i := strings.Index(line[from:], part)
		if i < 0 {
			return false
		}
		start := from + i
		if !InsideWord(line, start) && (len(part) >= shortestCut || !InsideWord(line, start+len(part))) {
			return true
		}
		from = start + 1
	}
}

// definitions are those of the file, by the line of their names.
func (t *target) definitions() []Definition {
	if t.outline != nil {
		t.defined, t.outline = t.outline(), nil
		slices.SortStableFunc(t.defined, func(a, b Definition) int { return a.Name - b.Name })
	}
	return t.defined
}

// nextHead is the first line from this one on that has the name of a definition, or the end of the file.
func (t *target) nextHead(line int) int {
	defined := t.definitions()
	if i, _ := slices.BinarySearchFunc(defined, line, func(d Definition, line int) int { return d.Name - line }); i < len(defined) {
		return defined[i].Name
	}
	return len(t.lines)
}

// scopeOf is the definition that a line opens, or else the rest of the function that it is in, or else the block that
// is indented under it. A line that opens nothing, such as an import, only says where to start looking.
func (t *target) scopeOf(line int) scope {
	s := scope{from: line, anchor: line}
	for _, d := range t.definitions() {
		if d.First > line || line >= d.End {
			continue
		}
		if line <= d.Name && (d.Callable || d.End > d.Name+1) {
			s.from, s.to = d.First, d.End
			break
		}
		if d.Callable {
			s.to = d.End
		}
	}
	if s.to == 0 {
		s.to = t.blockEnd(line)
	}
	s.to = t.skipBlank(s.to)
	return s
}

// blockEnd is the line after the block that is indented under a line, or the end of the file if there is none.
func (t *target) blockEnd(line int) int {
	depth, opens := indentation(t.lines[line]), false
	for i := t.skipBlank(line + 1); i < len(t.lines); i = t.skipBlank(i + 1) {
		// A bracket at the block's own depth closes it, or goes on with it, as "} else {" does.
		bracket := strings.IndexByte("{})]", strings.TrimSpace(t.lines[i])[0]) >= 0
		switch here := indentation(t.lines[i]); {
		case here > depth:
			opens = true
		case here == depth && bracket:
		case opens:
			return i
		default:
			return len(t.lines)
		}
	}
	return len(t.lines)
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func (t *target) skipBlank(line int) int {
	for line < len(t.lines) && strings.TrimSpace(t.lines[line]) == "" {
		line++
	}
	return min(line, len(t.lines))
}

// underAnchor lists the sites of a hunk, whose old side has that many lines, that an anchor's scope allows. The best comes first.
//
// The hunk must touch the scope. Just past it, the hunk must show that it means to be there, by starting with the very
// next line as context, or by quoting the first line of the next definition:
//
//	@@ def a():
//	 def b():
//	-    return 1
func (t *target) underAnchor(s scope, h Hunk, size int, sites []int) []int {
	if size == 0 {
		return between(sites, s.anchor+1, s.to)
	}
	allowed := between(sites, s.anchor-size+1, s.to-1)
	if h.Lines[0].Kind == Context {
		head := t.nextHead(s.to)
		allowed = slices.Concat(allowed, between(sites, s.to, s.to), between(sites, max(head-size, s.to)+1, head))
	}
	// Last come the doc comment and the decorators.
	return slices.Concat(allowed, between(sites, s.from-size+1, s.anchor-size))
}

// underHeading keeps the sites that agree with the heading of a numbered hunk, which is the last line above the hunk
// that looked like the start of a function. A heading that the file no longer has says nothing.
func (t *target) underHeading(heading string, size int, sites []int) []int {
	lines := t.linesLike(heading)
	if len(lines) == 0 {
		return sites
	}
	var allowed []int
	for _, line := range lines {
		s := t.scopeOf(line)
		last := s.to
		for last < len(t.lines) && !t.looksLikeHeading(last, indentation(t.lines[line])) {
			last++
		}
		if head := t.nextHead(s.to); len(t.defined) > 0 {
			last = max(last, head)
		}
		allowed = append(allowed, between(sites, s.from-size+1, last)...)
	}
	slices.Sort(allowed)
	return slices.Compact(allowed)
}

// looksLikeHeading is git's rule for a language that it does not know: the line starts with a letter, _ or $.
func (t *target) looksLikeHeading(line, depth int) bool {
	text := strings.TrimLeft(t.lines[line], " \t")
	if text == "" || indentation(t.lines[line]) > depth {
		return false
	}
	lower := text[0] | 0x20
	return 'a' <= lower && lower <= 'z' || text[0] == '_' || text[0] == '$'
}

// hasHeading reports whether git would give this heading to a hunk that starts at a line. It spares most hunks a parse.
func (t *target) hasHeading(heading string, at int) bool {
	for line := at - 1; line >= 0; line-- {
		if t.looksLikeHeading(line, 0) {
			return strings.HasPrefix(t.lines[line], heading) && containsWhole(t.lines[line], heading)
		}
	}
	return false
}

// between is the part of a sorted list from first to last.
func between(sorted []int, first, last int) []int {
	i, _ := slices.BinarySearch(sorted, first)
	j, _ := slices.BinarySearch(sorted, last+1)
	return sorted[i:max(i, j)]
}
