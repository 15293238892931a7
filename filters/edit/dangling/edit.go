// Package dangling finds what an edit left behind: the uses and imports that lead nowhere now, the calls that no longer
// fit, and the imports that nothing uses.
//
//	edit.go      what each file lost, from its two texts alone. For most edits that is nothing, and the index stays closed
//	find.go      the two states of the repository, and the findings
//	uses.go      the places that meant what was lost are bound again, in the repository as the edit leaves it
//	modules.go   so are the imports of the files that went away
package dangling

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"greppy/filters/edit/fit"
	"greppy/filters/edit/unused"
	"greppy/filters/internal/journal"
	"greppy/index/account"
	"greppy/index/bom"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/extract"
	"greppy/index/parallel"
)

// Edit is the files of an edit that may matter to other code.
type Edit struct{ files []*changedFile }

// A version is a file before or after the edit. Its Path is empty if there was no such file.
type version struct {
	fit.File
	encoded *facts.Encoded // nil if the file is not in the graph
}

// changedFile is one file of an edit. Its versions are parsed only as far as they are needed.
type changedFile struct {
	before, after version
	spans         []diff.Span // in lines
	// lost are the definitions and imports of before that after does not have in the same form.
	lost []facts.DefID
	// unused are the imports of after that only before used.
	unused []*facts.Def
}

// Inspect compares the texts of each file.
func Inspect(changes []journal.Change) *Edit {
	return &Edit{parallel.Map(changes, func(c journal.Change) *changedFile {
		f := &changedFile{before: versionOf(cmp.Or(c.From, c.Path), c.Before), after: versionOf(c.Path, c.After)}
		if f.before.Path != "" && (f.isGone() || f.before.mayBeCode()) {
			f.compare()
		}
		return f
	})}
}

func versionOf(path string, s journal.State) version {
	if !s.Exists {
		path = ""
	}
	v := version{File: fit.File{Path: path, Facts: &facts.File{}}}
	if !s.IsLink() {
		v.Text = bom.Decode(s.Data)
	}
	return v
}

func (v *version) mayBeCode() bool {
	return account.HasCode(v.Path) || lang.For(v.Path) == nil && strings.HasPrefix(v.Text, "#!")
}

// parse reports whether the file is code that could be read.
func (v *version) parse() bool {
	if v.encoded != nil || !v.mayBeCode() {
		return v.encoded != nil
	}
	if encoded, err := lang.Extract(v.Path, []byte(v.Text)); err == nil {
		if file, err := encoded.File(); err == nil {
			v.encoded, v.Facts = encoded, file
		}
	}
	return v.encoded != nil
}

// isGone reports whether the file has left its path.
func (f *changedFile) isGone() bool { return f.before.Path != "" && f.before.Path != f.after.Path }

// isRelocated reports whether the file's names are now looked up from another place.
func (f *changedFile) isRelocated() bool {
	return f.isGone() || f.after.encoded != nil && f.before.Facts.Package != f.after.Facts.Package
}

// NeedsIndex reports whether Find has anything to look for.
func (e *Edit) NeedsIndex() bool {
	return slices.ContainsFunc(e.files, func(f *changedFile) bool {
		return f.isGone() || len(f.lost) > 0 || len(f.unused) > 0 && importing(f.after.Facts).PassedOn
	})
}

// MayDangle reports whether the edit took away something that other code may use.
func (e *Edit) MayDangle() bool {
	return slices.ContainsFunc(e.files, func(f *changedFile) bool { return len(f.lost) > 0 || f.isGone() && f.before.mayBeCode() })
}

func (f *changedFile) compare() {
	was, now := diff.SplitLines(f.before.Text), diff.SplitLines(f.after.Text)
	f.spans = diff.Compare(was, now)
	taken, reshaped := takenTokens(was, now, f.spans)
	if !f.isGone() && len(taken) == 0 && !reshaped {
		return
	}
	if !f.before.parse() || !f.isGone() && f.staysInBodies(taken) {
		return
	}
	// A text that cannot be read any more has not therefore lost anything.
	if !f.after.parse() && !f.isGone() {
		return
	}
	f.unused = unused.Left(f.before.File, f.after.File)
	kept := map[string]int{}
	if !f.isRelocated() {
		for id := range facts.DefID(len(f.after.Facts.Defs)) {
			kept[form(f.after.Facts, id)]++
		}
	}
	for id := range facts.DefID(len(f.before.Facts.Defs)) {
		if d := &f.before.Facts.Defs[id]; d.Addressable() || d.Kind == facts.Import || d.Kind == facts.Module {
			if key := form(f.before.Facts, id); kept[key] > 0 {
				kept[key]--
			} else if f.canDangle(id) {
				f.lost = append(f.lost, id)
			}
		}
	}
}

// takenTokens gives the words that the changed lines have lost. reshaped says that they may have changed a list of
// parameters, a scope or an export without that.
func takenTokens(was, now []string, spans []diff.Span) (taken map[string]bool, reshaped bool) {
	taken = map[string]bool{}
	for _, s := range spans {
		before, after := strings.Join(was[s.Start:s.End], ""), strings.Join(now[s.NewStart:s.NewEnd], "")
		counts := map[string]int{}
		for start, end := range extract.Words([]byte(before), 0) {
			counts[before[start:end]]++
		}
		for start, end := range extract.Words([]byte(after), 0) {
			counts[after[start:end]]--
		}
		for word, count := range counts {
			if count > 0 {
				taken[word] = true
			}
		}
		reshaped = reshaped || shape(before) != shape(after)
	}
	return taken, reshaped
}

// shape is the indentation of a text's first line, and its marks that delimit parameters, scopes and comments.
func shape(text string) string {
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	return indent + strings.Map(func(c rune) rune {
		if strings.ContainsRune(",(){}=*?/#", c) {
			return c
		}
		return -1
	}, strings.ReplaceAll(text, "()", "(?)"))
}

// staysInBodies reports whether the edit is inside functions, and takes no word that is the name of a definition or an import.
func (f *changedFile) staysInBodies(taken map[string]bool) bool {
	defs := f.before.Facts.Defs
	if slices.ContainsFunc(defs, func(d facts.Def) bool { return taken[d.Name] && d.Kind == facts.Import }) {
		return false
	}
	if slices.ContainsFunc(unused.Bound(f.before.File), func(d *facts.Def) bool { return taken[d.Name] }) {
		return false
	}
	var names []int
	var bodies [][2]int
	for _, d := range f.before.Facts.Inside(facts.NoDef) {
		if d.Addressable() || d.Kind == facts.Import {
			names = append(names, int(d.NameAt))
		}
		if d.Kind.Callable() {
			bodies = append(bodies, [2]int{int(d.BodyStart), int(d.BodyEnd)})
		}
	}
	slices.Sort(names)
	slices.SortFunc(bodies, func(a, b [2]int) int { return a[0] - b[0] })
	reach := -1 // the furthest end of the bodies that have started
	for _, s := range diff.InBytes(f.spans, diff.SplitLines(f.before.Text), diff.SplitLines(f.after.Text)) {
		// An indented body starts after the indentation of its first line, and ends before its last line's ending.
		removed := f.before.Text[s.Start:s.End]
		start := s.End - len(strings.TrimLeft(removed, " \t\r\n"))
		end := max(start, s.Start+len(strings.TrimRight(removed, " \t\r\n")))
		for ; len(bodies) > 0 && bodies[0][0] <= start; bodies = bodies[1:] {
			reach = max(reach, bodies[0][1])
		}
		declares := sort.SearchInts(names, start) < sort.SearchInts(names, end)
		// A comment's mark can take away a use, and leave its words.
		commentsOut := strings.Count(f.after.Text[s.NewStart:s.NewEnd], "/")+strings.Count(f.after.Text[s.NewStart:s.NewEnd], "#") >
			strings.Count(removed, "/")+strings.Count(removed, "#") && removed != ""
		if reach < end || declares || commentsOut {
			return false
		}
	}
	return true
}

// canDangle leaves out what went away together with all the code that could name it.
func (f *changedFile) canDangle(id facts.DefID) bool {
	file := f.before.Facts
	d := &file.Defs[id]
	if d.Kind == facts.Import {
		isPassedOn := d.Is(facts.Exported) || importing(file).PassedOn && file.Enclosing(id) == facts.NoDef
		_, isStillNamed := slices.BinarySearch(f.after.mentioned(), d.Name)
		return isPassedOn || isStillNamed || d.Name == facts.Wildcard || file.Node(d.Type).Op == facts.OpModule
	}
	if outer := file.Enclosing(id); outer != facts.NoDef && file.Defs[outer].Kind.Callable() && !d.Is(facts.Inline) {
		_, isStillNamed := slices.BinarySearch(f.after.mentioned(), d.Name)
		return isStillNamed || d.Kind == facts.Field || d.Kind == facts.Method || importing(file).SpareArguments
	}
	return true
}

func (v *version) mentioned() []string {
	if v.encoded == nil {
		return nil
	}
	return v.encoded.Mentioned
}

// form is all about a definition that its uses depend on.
func form(f *facts.File, id facts.DefID) string {
	d := &f.Defs[id]
	const binding = facts.Exported | facts.Private | facts.Static | facts.Variadic | facts.Abstract | facts.Outward
	text := fmt.Sprint(f.Qualified(id), d.Kind, d.Flags&binding, d.Label())
	if d.Kind == facts.Import {
		return text + spelling(f, d.Type)
	}
	for p := range f.List(d.Params) {
		text += fmt.Sprint(",", f.Node(p).Name, f.Node(p).Space)
	}
	return text
}

// spelling is the path that a node names, with the file's imports written out: the parts "lib" and connect for the connect
// of `from lib import connect`. A part that is no name is left empty.
func spelling(f *facts.File, id facts.NodeID) string {
	var parts []string
	for hops := 0; hops < maxPathParts; hops++ {
		n := f.Callee(id)
		switch n.Op {
		case facts.OpMember:
			parts, id = append(parts, n.Name), n.A
			continue
		case facts.OpName:
			if d := importNamed(f, n.Name); d != nil && f.Callee(d.Type).Name+f.Node(f.Callee(d.Type).A).Name != n.Name {
				id = d.Type
				continue
			}
			parts = append(parts, n.Name)
		case facts.OpModule:
			parts = append(parts, `"`+n.Name+`"`)
		default:
			parts = append(parts, "")
		}
		break
	}
	slices.Reverse(parts)
	return strings.Join(parts, separator)
}

// separator stands between the parts of a spelling.
const separator = "\x00"

// maxPathParts ends a cycle of imports that name each other.
const maxPathParts = 24

func importNamed(f *facts.File, name string) *facts.Def {
	for _, d := range f.Named(name) {
		if d.Kind == facts.Import && !d.Is(facts.Outward) {
			return d
		}
	}
	return nil
}

// lineAfter maps a line of before into after. It is 0 for one that was changed.
func (f *changedFile) lineAfter(line int32) int32 {
	i := sort.Search(len(f.spans), func(i int) bool { return int(line) <= f.spans[i].End })
	switch {
	case i < len(f.spans) && f.spans[i].Start < int(line):
		return 0
	case i == 0:
		return line
	}
	return line + int32(f.spans[i-1].NewEnd-f.spans[i-1].End)
}

// isNewLine reports whether the edit wrote a line of after.
func (f *changedFile) isNewLine(line int32) bool {
	i := sort.Search(len(f.spans), func(i int) bool { return int(line) <= f.spans[i].NewEnd })
	return f.before.Path == "" || i < len(f.spans) && f.spans[i].NewStart < int(line)
}
