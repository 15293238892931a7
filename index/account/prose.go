package account

import (
	"slices"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/extract"
	"greppy/index/text"
)

// Prose lists the lines that spell a name in a comment, a sentence or a document. It reads
// and parses every file that has the name.
func (a *Accountant) Prose(name string) (lines []text.Line) {
	var spans [][2]int32
	current := -1
	for _, line := range text.Word(a.src.Root(), a.src.Tree(), nil, name) {
		id := facts.FileID(line.File)
		if !isParsedCode(a.src, id) {
			if !a.isAllCode(line, name) {
				lines = append(lines, line)
			}
			continue
		}
		if current != line.File {
			raw, _ := a.src.Read(id) // a file that has just gone has no comments
			current, spans = line.File, lang.Prose(a.src.Path(id), bom.Text(raw))
		}
		for start, end := range extract.Words([]byte(line.Text), line.Start) {
			at := int32(line.Offset) + int32(start)
			if line.Text[start:end] == name && slices.ContainsFunc(spans, func(s [2]int32) bool { return s[0] <= at && at < s[1] }) {
				lines = append(lines, line)
				break
			}
		}
	}
	return lines
}

// isAllCode reports whether a line of a component spells a name only in its definitions and references.
func (a *Accountant) isAllCode(line text.Line, name string) bool {
	id := facts.FileID(line.File)
	if !a.src.Parsed(id) || !HasCode(a.src.Path(id)) {
		return false
	}
	type position struct{ line, col int32 }
	f, isCode := a.src.Facts(id), map[position]bool{}
	for _, d := range f.Named(name) {
		isCode[position{d.Line, d.Col}] = true
	}
	for ref := range f.RefsNamed(name) {
		isCode[position{ref.Line, ref.Col}] = true
	}
	for start, end := range extract.Words([]byte(line.Text), line.Start) {
		if line.Text[start:end] == name && !isCode[position{int32(line.Number), int32(start) + 1}] {
			return false
		}
	}
	return isCode[position{int32(line.Number), int32(line.Start) + 1}]
}

// Unparsed lists the lines that spell a name where no facts tell what it means. It is for a name
// whose definition has gone.
func (a *Accountant) Unparsed(name string) []text.Line {
	unparsed := a.unparsed(name)
	files := slices.Concat(unparsed.text, unparsed.large)
	for _, id := range a.src.Mentioning(facts.CodeKey(name)) {
		if len(a.src.Facts(id).Gaps) > 0 {
			files = append(files, int(id))
		}
	}
	if len(files) == 0 {
		return nil
	}
	slices.Sort(files)
	return slices.DeleteFunc(text.Word(a.src.Root(), a.src.Tree(), slices.Compact(files), name), func(line text.Line) bool {
		id, number := facts.FileID(line.File), int32(line.Number)
		inGap := func(gap facts.Lines) bool { return gap.First <= number && number <= gap.Last }
		return isParsedCode(a.src, id) && !slices.ContainsFunc(a.src.Facts(id).Gaps, inGap)
	})
}
