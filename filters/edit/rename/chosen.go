package rename

import (
	"slices"

	"greppy/filters/edit/splice"
	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/lang/extract"
	"greppy/index/resolve"
)

// Line is a line of a file.
type Line struct {
	File   facts.FileID
	Number int32
}

// Chosen says which guesses the user wants renamed too.
type Chosen struct {
	// InCode takes all that are in code, and none in a string or in markup.
	InCode bool
	// Lines takes whatever on them spells the name and is not known to be something else.
	Lines map[Line]bool
}

func (c Chosen) any() bool { return c.InCode || len(c.Lines) > 0 }

func (c Chosen) has(use resolve.Use) bool {
	if use.Certainty != resolve.Guess || use.Why == resolve.Derived {
		return false
	}
	isText := use.Why == resolve.InString || use.Why == resolve.InMarkup
	return c.Lines[Line{use.File, use.Ref.Line}] || c.InCode && !use.Weak && !isText
}

// choice is what chosenNamesakes has been through.
type choice struct {
	given account.Given
	// hasAlike says that the properties with the same neighbours were listed, which are the same for the whole group.
	hasAlike bool
}

// chosenNamesakes lists the look-alike properties that are to be renamed with d. Each is a definition, whose own uses must follow.
func (r *renamer) chosenNamesakes(d descriptor.Definition, c *choice) (namesakes []descriptor.Definition) {
	if !r.chosen.any() {
		return nil
	}
	uses := r.accountant.UsesBeyond(d.Sym, account.ParsedCode, &c.given)
	if !c.hasAlike && len(r.chosen.Lines) > 0 {
		alike := r.accountant.SameShape(d.Sym)
		c.hasAlike = len(alike) > 0
		// Only a piped line chooses a property that merely has the same neighbours.
		uses = append(uses, slices.DeleteFunc(alike, func(use resolve.Use) bool { return !r.chosen.Lines[Line{use.File, use.Ref.Line}] })...)
	}
	for _, use := range uses {
		if use.Why == resolve.SameShape && r.chosen.has(use) {
			namesakes = append(namesakes, r.namedAt(use)...)
		}
	}
	return namesakes
}

// renameChosen gives the new name to the guesses that the user chose.
func (r *renamer) renameChosen() error {
	if !r.chosen.any() {
		return nil
	}
	lines, accounted := map[Line]bool{}, map[Line]bool{}
	for _, use := range r.accounts() {
		line := Line{use.File, use.Ref.Line}
		accounted[line] = true
		if !r.chosen.has(use) || use.Ref.Name != r.old || r.isSpliced(use) {
			continue
		}
		lines[line] = true
		if use.Ref.Node == 0 {
			continue
		}
		if err := r.renameUse(use); err != nil {
			return err
		}
	}
	for line := range r.chosen.Lines {
		lines[line] = true
	}
	for line := range lines {
		if err := r.renameWordsOn(line); err != nil {
			return err
		}
		isChanged := func(s splice.Splice) bool { return r.texts[line.File].lineOf(s.Start) == line.Number }
		if !accounted[line] && !slices.ContainsFunc(r.Splices[line.File], isChanged) {
			return refuse("%s:%d has no %s that may mean it", r.src.Path(line.File), line.Number, r.old)
		}
	}
	return nil
}

// renameWordsOn renames what spells the old name on a line, and is no reference. Locals and other definitions stay.
//
//	size = getattr(box, "size", size)   # only the string
func (r *renamer) renameWordsOn(line Line) error {
	t, err := r.text(line.File)
	if err != nil || int(line.Number) > len(t.starts) {
		return err
	}
	start := t.starts[line.Number-1]
	isCode := r.src.Parsed(line.File) && account.HasCode(r.src.Path(line.File))
	for from, to := range extract.Words([]byte(t.content[start:splice.LineEnd(t.content, start)]), 0) {
		at := start + from
		if t.content[at:start+to] != r.old || isCode && !r.isLooseWord(line, at) || r.isInSplice(line.File, at) {
			continue
		}
		if err := r.renameWord(line.File, at, r.name); err != nil {
			return err
		}
	}
	return nil
}

// isLooseWord reports whether code has, at an offset, a word that the facts do not explain, or a string or comment that the user chose.
func (r *renamer) isLooseWord(line Line, at int) bool {
	t := r.texts[line.File]
	if t.words == nil {
		t.words = map[int]bool{}
		for w := range r.src.Facts(line.File).Words(facts.CodeKey(r.old)) {
			if w.Kind < facts.WholeString {
				t.words[t.offset(facts.Ref{Line: w.Line, Col: w.Col})] = true
			}
		}
	}
	if t.words[at] || !r.chosen.Lines[line] {
		return t.words[at]
	}
	if t.prose == nil {
		t.prose = lang.Prose(r.src.Path(line.File), []byte(t.content))
	}
	return slices.ContainsFunc(t.prose, func(span [2]int32) bool { return int(span[0]) <= at && at < int(span[1]) })
}
