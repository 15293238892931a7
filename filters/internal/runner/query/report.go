package query

import (
	"path"
	"slices"
	"strings"

	"greppy/filters/internal/runner/input"
	"greppy/index/facts"
	"greppy/index/graph"
)

// ReadReport finds the definitions at the stack frames and other places that a text has, the innermost
// first. It also returns the text without its frames, most of which say nothing of the fault.
func (q *Query) ReadReport(text string) (frames []facts.Sym, rest string) {
	if !strings.ContainsAny(text, "0123456789") {
		return nil, text
	}
	var (
		kept       []string
		previous   string
		isReversed bool
		frameDepth = -1 // the indentation of the frame that the last lines belong to
	)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimSpace(line)
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		symbol, isPlace := q.reportedAt(line, previous)
		previous = line
		if symbol.IsDefinition() {
			frames = append(frames, symbol.Sym)
		}
		isFrame := isPlace && (depth > 0 || strings.HasPrefix(trimmed, `File "`) || strings.HasPrefix(trimmed, "at "))
		switch {
		case isFrame:
			frameDepth = depth
			// A frame's function may stand on the line before.
			if last := len(kept) - 1; last >= 0 && strings.HasSuffix(kept[last], ")") && !strings.Contains(kept[last], ": ") {
				kept = kept[:last]
			}
		case input.ShowsTrace(line) && strings.HasSuffix(trimmed, ":"):
			isReversed = isReversed || strings.Contains(line, "most recent call last")
		case frameDepth >= 0 && depth > frameDepth: // the frame's line of source
		default:
			kept, frameDepth = append(kept, line), -1
		}
	}
	if isReversed {
		slices.Reverse(frames)
	}
	seen := map[facts.Sym]bool{}
	frames = slices.DeleteFunc(frames, func(frame facts.Sym) bool {
		isRepeat := seen[frame]
		seen[frame] = true
		return isRepeat
	})
	return frames, strings.Join(kept, "\n")
}

// reportedAt returns the definition at the place that a line has, if it is in the repository.
func (q *Query) reportedAt(line, previous string) (symbol graph.Symbol, isPlace bool) {
	frame := line
	if len(strings.Fields(line)) <= 2 {
		frame = previous + "\n" + line
	}
	for loc := range input.Frames(line) {
		// A time or an address is no place.
		if extension := path.Ext(loc.File); len(extension) < 2 || extension[1] <= '9' {
			continue
		}
		isPlace = true
		if symbol, ok := q.inLikelyFile(loc, strings.ReplaceAll(frame, loc.File, "")); ok {
			return symbol, true
		}
	}
	return graph.Symbol{}, isPlace
}

// inLikelyFile finds a place of a report, which is seldom from this checkout or this version. The file is the
// one whose path has the longest end in common, and the name in the frame counts for more than its line.
func (q *Query) inLikelyFile(loc input.Location, frame string) (symbol graph.Symbol, ok bool) {
	written := strings.Split(path.Clean(strings.ReplaceAll(loc.File, `\`, "/")), "/")
	var file facts.FileID
	common, ties := 0, 0
	for _, id := range q.Snapshot.FilesNamed(written[len(written)-1]) {
		if !q.Snapshot.Parsed(id) {
			continue
		}
		switch n := commonEnd(written, strings.Split(q.Snapshot.Path(id), "/")); {
		case n > common:
			file, common, ties = id, n, 0
		case n == common:
			ties++
		}
	}
	if common == 0 || ties > 0 {
		return symbol, false
	}
	symbol, _ = q.Graph.LocateSpan(file, loc.Line, loc.EndLine)
	if symbol.IsDefinition() && hasWord(frame, symbol.Name()) {
		return symbol, true
	}
	// A library has files of the same name, so a name alone needs a directory too.
	isWhole := common == len(written) || path.Clean(loc.File) == path.Join(q.Snapshot.Root(), q.Snapshot.Path(file))
	if !isWhole && common < 2 {
		return symbol, false
	}
	ok = isWhole && symbol.IsDefinition()
	nearest := -1
	for _, named := range q.Graph.Outline(file) {
		distance := max(int(named.Def().Line)-loc.Line, loc.Line-int(named.Def().Line))
		isFunction := named.Def().Kind.Callable() && named.Def().Kind != facts.Constructor
		if isFunction && namesFunction(frame, named.Name()) && (nearest < 0 || distance < nearest) {
			symbol, nearest, ok = named, distance, true
		}
	}
	return symbol, ok
}

// namesFunction reports whether a frame has a name where a function's stands: last, or before a parenthesis.
func namesFunction(frame, name string) bool {
	for line := range strings.Lines(frame) {
		line = strings.TrimSpace(line)
		isPlaced := strings.HasSuffix(line, name) || strings.Contains(line, name+"(") || strings.Contains(line, name+" (")
		if isPlaced && hasWord(line, name) {
			return true
		}
	}
	return false
}

func commonEnd(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
