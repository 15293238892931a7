package move

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"greppy/index/account"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/text"
)

// Leftover is a line that the move left as it was, and that may name the old place. Path and Line hold after the move.
type Leftover struct {
	resolve.Use
	Path string
	Line int
	Text string
	// IsProse says that it is a comment or a document, which does not run.
	IsProse bool
}

// guesses lists the places that may mean a definition whose address changes.
func (e *engine) guesses() []resolve.Use {
	guesses := e.left
	if e.KeepsName {
		return guesses
	}
	accountant := account.New(e.src, e.resolver)
	for _, sym := range e.MovedDefs() {
		if !moving.IsTopLevel(e.before.Def(sym)) {
			continue
		}
		// Where an import is in doubt, the uses of what it brings are not: they stand or fall with it.
		imported := map[facts.FileID]bool{}
		for _, use := range accountant.Uses(sym, account.Everywhere) {
			if use.Certainty != resolve.Guess || imported[use.File] && use.Why == resolve.UnresolvedImport {
				continue
			}
			imported[use.File] = imported[use.File] || use.Ref.Relation == facts.AsImport
			// A value of unknown type has the same members wherever their file is.
			isUnaffected := e.IsWholeFile() && use.Why != resolve.UnresolvedImport && (e.Rules.Modules != nil || use.IsReference())
			if !isUnaffected {
				guesses = append(guesses, use)
			}
		}
	}
	return guesses
}

// leftovers places the guesses in the new text, and adds the lines that spell the old address.
func (e *engine) leftovers(guesses []resolve.Use) (left []Leftover) {
	for _, guess := range guesses {
		if l, ok := e.place(guess); ok {
			left = append(left, l)
		}
	}
	for _, spelling := range e.spellings() {
		left = append(left, e.linesWith(spelling)...)
	}
	byPlace := func(a, b Leftover) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) }
	rank := func(l Leftover) int { return slices.Index([]bool{!l.Weak && !l.IsProse, !l.IsProse, true}, true) }
	slices.SortStableFunc(left, func(a, b Leftover) int { return cmp.Or(byPlace(a, b), rank(a)-rank(b)) })
	return slices.CompactFunc(left, func(a, b Leftover) bool { return byPlace(a, b) == 0 })
}

// comparison is a file before and after the move.
type comparison struct {
	was, now []string
	starts   []int // of was
	spans    []diff.Span
	// original is the earlier text, and prose its comments and strings.
	original *moving.File
	prose    func() [][2]int32
}

func (e *engine) compare(f *moving.File) *comparison {
	if e.compared[f] == nil {
		text := e.stored[f].text
		was, now := diff.SplitLines(text), diff.SplitLines(f.Text)
		prose := sync.OnceValue(func() [][2]int32 { return lang.Prose(f.Was, []byte(text)) })
		e.compared[f] = &comparison{was, now, diff.Offsets(was), diff.Compare(was, now), &moving.File{Path: f.Was, Text: text, Rules: e.Rules}, prose}
	}
	return e.compared[f]
}

// place finds a line of the index in the new text. It fails for a line that has gone.
func (e *engine) place(use resolve.Use) (Leftover, bool) {
	f := e.Open(use.File)
	c := e.compare(f)
	was, now := c.was, c.now
	l := Leftover{Use: use, Path: f.Path, Line: int(use.Ref.Line)}
	if l.Line < 1 || l.Line > len(was) {
		return l, l.Line == 0 // a file that cannot be searched
	}
	l.Text = diff.Chomp(was[l.Line-1])
	start := c.starts[l.Line-1] + max(int(use.Ref.Col)-1, 0)
	if !e.IsWholeFile() && e.Moves(f, start) {
		l.Path, l.Line = e.To.Path, slices.IndexFunc(e.compare(e.To).now, func(line string) bool { return diff.Chomp(line) == l.Text })+1
		return l, l.Line > 0
	}
	index := l.Line - 1
	for _, s := range c.spans {
		if s.End <= index {
			l.Line = index + 1 + s.NewEnd - s.End
		} else if s.Start <= index {
			l.Line = min(s.NewStart+index-s.Start+1, s.NewEnd)
			if s.NewStart == s.NewEnd {
				return l, false
			}
			l.Text = diff.Chomp(now[l.Line-1])
		}
	}
	return l, !f.Deleted
}

// spellings lists the texts that give the old address of what moved.
func (e *engine) spellings() (texts []string) {
	if e.Rules.Spellings != nil {
		texts = e.Rules.Spellings(e.Move)
	}
	if e.IsWholeFile() {
		texts = append(texts, path.Base(e.From.Was))
	}
	return texts
}

// linesWith lists the lines that have a spelling both before and after the move.
func (e *engine) linesWith(spelling string) (left []Leftover) {
	for _, line := range text.Word(e.src.Root(), e.src.Tree(), nil, spelling) {
		id := facts.FileID(line.File)
		if spelling == path.Base(e.From.Was) && !e.mayBeItsPath(id, line) {
			continue
		}
		use := resolve.Use{File: id, Certainty: resolve.Guess, Why: resolve.InMarkup, Ref: facts.Ref{Line: int32(line.Number), Col: int32(line.Start + 1)}}
		l, ok := e.place(use)
		if !ok || l.Text != strings.TrimRight(line.Text, "\r") {
			continue
		}
		l.IsProse = account.IsProse(l.Path)
		if account.HasCode(l.Path) {
			c := e.compare(e.Open(id))
			was, spans := c.original, c.prose()
			at := was.Offset(use.Ref.Line, use.Ref.Col)
			i := slices.IndexFunc(spans, func(s [2]int32) bool { return int(s[0]) <= at && at < int(s[1]) })
			if i < 0 || e.speaks(id) && e.isSpecifier(was, at) {
				continue // code is judged by what it is bound to
			}
			l.Why, l.IsProse = resolve.InString, isComment(was.Text[spans[i][0]:spans[i][1]])
		}
		left = append(left, l)
	}
	return left
}

// isSpecifier reports whether an offset is in an import, which the rules have seen to.
func (e *engine) isSpecifier(f *moving.File, at int) bool {
	return slices.ContainsFunc(f.Imports(), func(imp moving.Import) bool { return imp.ModuleAt.Has(at) })
}

// isComment tells a comment or a documentation string from a string that a program may use.
func isComment(prose string) bool {
	isDirective := strings.HasPrefix(prose, "//go:")
	return !isDirective && slices.ContainsFunc([]string{"#", "//", "/*", `"""`, "--"}, func(mark string) bool { return strings.HasPrefix(prose, mark) })
}

// mayBeItsPath reports whether the path that ends in the moved file's name on a line could be that file's.
func (e *engine) mayBeItsPath(in facts.FileID, line text.Line) bool {
	start := strings.LastIndexAny(line.Text[:line.Start], " \t\"'`=:,;([{<>@") + 1
	written, dir := line.Text[start:line.End], repo.ParentDir(e.src.Path(in))
	if written == path.Base(e.From.Was) {
		namesakes := e.before.Named(written)
		return dir == repo.ParentDir(e.From.Was) || len(namesakes) == 1 && path.Base(e.From.Path) != written
	}
	written = strings.TrimPrefix(written, "./")
	return repo.Join(dir, written) == e.From.Was || strings.HasSuffix("/"+e.From.Was, "/"+written) || strings.HasSuffix(written, "/"+e.From.Was)
}
