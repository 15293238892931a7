package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
)

// Change is what a diff means for the working tree.
type Change struct {
	// Touched holds the definitions that have a changed line, in the diff's order.
	// A file's top level stands for changes that are in no definition.
	Touched []Touch
	// Warnings say where the diff does not fit the working tree.
	Warnings []string

	earlier []*earlierFile
	added   map[Symbol]bool
	// topLevelLines are the changed lines that are in no definition.
	topLevelLines map[Line]bool
}

// Touch is a changed definition or top level, and its first changed line.
type Touch struct {
	Symbol Symbol
	Line   int
}

// earlierFile is a file as it was before the diff.
type earlierFile struct {
	path, pathNow string
	text          []byte
	encoded       *facts.Encoded
	facts         *facts.File
	// linesNow gives each line's number in the working tree, or 0 if it was removed.
	linesNow []int32
	// byName has the definitions of the file, as it was and as it is, by their full names.
	byName map[*facts.File]map[string][]facts.DefID
}

// namesakes lists the definitions and blocks with a full name in one version of the file.
func (e *earlierFile) namesakes(version *facts.File, fullName string) []facts.DefID {
	if version == nil {
		return nil
	}
	if e.byName[version] == nil {
		byName := map[string][]facts.DefID{}
		for id, d := range version.Inside(facts.NoDef) {
			if d.Visible() || isBlock(d) {
				name := version.Qualified(id)
				byName[name] = append(byName[name], id)
			}
		}
		e.byName[version] = byName
	}
	return e.byName[version][fullName]
}

// Change places a diff's hunks in the working tree, by their content.
func (g *Graph) Change(files []diff.File) *Change {
	c := &Change{added: map[Symbol]bool{}, topLevelLines: map[Line]bool{}}
	for _, file := range files {
		g.placeFile(c, file)
	}
	c.Touched = firstTouches(c.Touched)
	c.earlier = firstOfEach(c.earlier, func(e *earlierFile) string { return e.path })
	return c
}

func firstTouches(touched []Touch) []Touch {
	return firstOfEach(touched, func(t Touch) Symbol { return t.Symbol })
}

func (c *Change) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// lookupInDiff also knows the paths of `git diff --relative` and of plain diff.
func (g *Graph) lookupInDiff(path string) (facts.FileID, bool) {
	if id, ok := g.src.Lookup(path); ok || path == "" || g.ResolvePath == nil {
		return id, ok
	}
	resolved, _ := g.ResolvePath(path)
	return g.src.Lookup(resolved)
}

func (g *Graph) placeFile(c *Change, file diff.File) {
	id, exists := g.src.Lookup(file.Path())
	if !exists && file.Op != diff.Delete {
		id, exists = g.lookupInDiff(file.New)
		if !exists {
			id, exists = g.lookupInDiff(file.Old)
		}
	}
	switch {
	case file.Op == diff.Delete && exists:
		c.warn("%s: the diff deletes it, but it is in the working tree", file.Old)
		for _, s := range g.Outline(id) {
			c.Touched = append(c.Touched, Touch{s, s.Line()})
		}
	case file.Op == diff.Delete:
		c.remember(undo(file, nil, make([]diff.Spot, len(file.Hunks))))
	case !exists && account.HasCode(file.Path()):
		c.warn("%s: the diff changes it, but it is not in the working tree", file.Path())
	case exists && g.src.Facts(id) != nil:
		g.placeHunks(c, file, id)
	case exists && account.HasCode(file.Path()):
		c.warn("%s is not in the graph; greppy index status says why", file.Path())
	}
}

func (g *Graph) placeHunks(c *Change, file diff.File, id facts.FileID) {
	path := g.src.Path(id)
	text, err := g.Text(id)
	if err != nil {
		c.warn("%v", err)
		return
	}
	lines := diff.SplitLines(string(text))
	spots := file.Spots(lines)
	if file.Op != diff.Rename {
		file.Old = path
	}
	file.New = path
	earlier := undo(file, lines, spots)
	if file.Op != diff.Create && file.Op != diff.Copy {
		c.remember(earlier)
	}
	var touched []Touch
	touch := func(line int) {
		s, _ := g.LocateIn(id, line)
		touched = append(touched, Touch{s, max(1, min(line, len(lines)))})
	}
	var misfits [diff.Lost + 1]int
	for i, hunk := range file.Hunks {
		misfits[spots[i].Fit]++
		line, absent := spots[i].At+1, diff.Removed
		if spots[i].Fit == diff.Unapplied {
			absent = diff.Added
		}
		for _, l := range hunk.Lines {
			blank := strings.TrimSpace(l.Text) == ""
			if l.Kind != absent {
				if l.Kind != diff.Context && !blank {
					touch(line)
				}
				line++
			} else if spots[i].Fit != diff.Applied && !blank {
				touched = append(touched, Touch{g.between(id, line, l.Text), line})
			}
		}
	}
	if n := misfits[diff.Unapplied]; n > 0 {
		c.warn("%s: %d of %d hunks are not applied in the working tree; using the code that they would change", path, n, len(spots))
	}
	if n := misfits[diff.Lost]; n > 0 {
		c.warn("%s: %d of %d hunks do not fit the working tree; using their line numbers, which may be wrong", path, n, len(spots))
	}
	touched = append(touched, g.shortened(id, earlier)...)
	for i, t := range touched {
		if !t.Symbol.IsDefinition() {
			touched[i].Symbol = t.Symbol.Narrow(int32(t.Line), 0)
			c.topLevelLines[Line{path, t.Line}] = !touched[i].Symbol.IsDefinition()
		}
	}
	touched = firstTouches(touched)
	for _, t := range touched {
		c.added[t.Symbol] = file.Op == diff.Create || earlier.isAdded(t.Symbol)
	}
	slices.SortStableFunc(touched, func(a, b Touch) int { return cmp.Compare(a.Line, b.Line) })
	c.Touched = append(c.Touched, touched...)
}

// between is the definition that would hold text if it were put before a line.
func (g *Graph) between(file facts.FileID, line int, text string) Symbol {
	s, _ := g.LocateIn(file, line-1)
	// Where indentation ends a definition, an indented line may extend the one above.
	extends := s.reading().IndentedBlocks && strings.TrimLeft(text, " \t") != text
	for s.IsDefinition() && int(s.Def().EndLine) < line && !extends {
		s = s.Parent()
	}
	return s
}

// shortened lists the definitions that lost lines and still exist.
func (g *Graph) shortened(file facts.FileID, earlier *earlierFile) (touched []Touch) {
	if earlier.facts == nil {
		return nil
	}
	line, last := 0, int32(1)
	for text := range strings.Lines(string(earlier.text)) {
		now := earlier.linesNow[line]
		line, last = line+1, max(last, now)
		if now != 0 || strings.TrimSpace(text) == "" {
			continue
		}
		was := earlier.facts.At(int32(line))
		if was == facts.NoDef {
			touched = append(touched, Touch{g.Symbol(facts.Sym{File: file, Def: facts.NoDef}), int(last)})
		} else if s, ok := g.successor(file, earlier, was); ok {
			touched = append(touched, Touch{s, int(last)})
		}
	}
	return touched
}

// successor finds what an earlier definition is now.
func (g *Graph) successor(file facts.FileID, earlier *earlierFile, was facts.DefID) (Symbol, bool) {
	d, qualified := &earlier.facts.Defs[was], earlier.facts.Qualified(was)
	var alike []Symbol
	for _, id := range earlier.namesakes(g.src.Facts(file), qualified) {
		if s := g.Symbol(facts.Sym{File: file, Def: id}); s.Def().Visible() && s.Name() == d.Name && s.Def().Label() == d.Label() {
			alike = append(alike, s)
		}
	}
	if len(alike) == 1 {
		return alike[0], true
	}
	// Among overloads, only a line that was kept tells which is which.
	for line := d.StartLine; line <= d.EndLine && int(line) <= len(earlier.linesNow); line++ {
		for _, s := range alike {
			if now := earlier.linesNow[line-1]; s.Def().StartLine <= now && now <= s.Def().EndLine {
				return s, true
			}
		}
	}
	return Symbol{}, false
}

// undo rebuilds a file as it was before the hunks that are applied.
func undo(file diff.File, lines []string, spots []diff.Spot) *earlierFile {
	earlier := &earlierFile{path: file.Old, pathNow: file.New, byName: map[*facts.File]map[string][]facts.DefID{}}
	add := func(text string, now int) {
		if n := len(earlier.text); n > 0 && earlier.text[n-1] != '\n' {
			earlier.text = append(earlier.text, '\n')
		}
		if text != "" {
			earlier.text, earlier.linesNow = append(earlier.text, text...), append(earlier.linesNow, int32(now))
		}
	}
	next := 0
	copyUpTo := func(end int) {
		for ; next < min(end, len(lines)); next++ {
			add(lines[next], next+1)
		}
	}
	for i, hunk := range file.Hunks {
		at := spots[i].At
		if spots[i].Fit != diff.Applied {
			continue
		}
		for _, l := range hunk.Lines {
			copyUpTo(at)
			switch l.Kind {
			case diff.Removed:
				add(l.Text, 0)
			case diff.Added:
				at++
				next = max(next, at)
			default:
				at++
			}
		}
	}
	copyUpTo(len(lines))
	if encoded, err := lang.Extract(earlier.path, earlier.text); err == nil {
		earlier.encoded = encoded
		earlier.facts, _ = encoded.File()
	}
	return earlier
}

func (c *Change) remember(earlier *earlierFile) {
	if earlier.facts != nil {
		c.earlier = append(c.earlier, earlier)
	}
}
