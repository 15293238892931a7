// Package specifier finds the places where code names a file or a module, as an import does.
package specifier

import (
	"iter"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// Place is where a file or a module is named.
type Place struct {
	Text string
	At   int
	// Node stands for the module, if the facts have it. Otherwise the place was found by a pattern, and may be prose.
	Node facts.NodeID
	in   *source
}

// source is the text that some places share, with what has been worked out from it.
type source struct {
	breaks []int // the offset of each line's ending
	prose  [][2]int32
}

// Module is what the place names in its file, if that is in the repository.
func (p Place) Module(r *resolve.Resolver, file facts.FileID) (resolve.Module, bool) {
	if p.Node != 0 {
		return r.ModuleOf(file, p.Node)
	}
	return r.Locate(file, p.Text)
}

// Ref is the place as a reference in its file's text.
func (p Place) Ref(text string) facts.Ref {
	if p.in.breaks == nil {
		for at := range len(text) {
			if text[at] == '\n' {
				p.in.breaks = append(p.in.breaks, at)
			}
		}
	}
	above, _ := slices.BinarySearch(p.in.breaks, p.At)
	line := int32(above + 1)
	return facts.Ref{
		Name: p.Text, Relation: facts.AsImport, Statement: facts.Lines{First: line, Last: line},
		Line: line, Col: int32(p.At - strings.LastIndexByte(text[:p.At], '\n')),
	}
}

// IsProse reports whether the code that leads up to the place is in a comment or a string.
func (p Place) IsProse(file, text string) bool {
	lead := int32(len(strings.TrimRight(text[:p.At], "\"' \t(")) - 1)
	if p.Node != 0 {
		return false
	}
	if p.in.prose == nil {
		p.in.prose = append([][2]int32{}, lang.Prose(file, []byte(text))...)
	}
	return slices.ContainsFunc(p.in.prose, func(span [2]int32) bool { return span[0] <= lead && lead < span[1] })
}

// In lists the places where a file names a module.
func In(f *facts.File, text string) (list []Place) {
	language := lang.Named(f.Language)
	if language == nil {
		return nil
	}
	isListed, in := map[string]bool{}, &source{}
	for at, written := range Matches(language.Editing.Importing.Paths, text) {
		list, isListed[written] = append(list, Place{Text: written, At: at, in: in}), true
	}
	for d, s := range Recorded(f) {
		if isListed[s.Text] || s.At > len(text) {
			continue
		}
		// The names of one statement may stand on lines of their own, below the module's.
		line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:s.At], '\n')+1:], "\n")
		if s.in = in; !strings.Contains(line, s.Text) {
			if above := strings.LastIndex(text[:s.At], " "+s.Text+" "); above >= 0 {
				s.At = above + 1
			}
		}
		if d.Kind == facts.Module {
			s.Text = d.Name
		}
		list = append(list, s)
	}
	return list
}

// Recorded yields the places that the facts have, without the text: each stands at the name of its definition.
func Recorded(f *facts.File) iter.Seq2[*facts.Def, Place] {
	return func(yield func(*facts.Def, Place) bool) {
		in := &source{}
		for i := range f.Defs {
			d := &f.Defs[i]
			if d.Kind != facts.Import && d.Kind != facts.Module {
				continue
			}
			node := d.Type
			for f.Node(node).Op == facts.OpMember {
				node = f.Node(node).A
			}
			module := f.Node(node)
			if module.Op == facts.OpUnion { // the files that a module may be in
				module = f.Node(f.Node(module.A).A)
			}
			if d.Name == facts.Include {
				node = 0
			}
			if module.Op == facts.OpModule && !yield(d, Place{module.Name, int(d.NameAt), node, in}) {
				return
			}
		}
	}
}

// Matches yields the offset and text of the first group that matches, for each match of a pattern. An empty pattern has none.
func Matches(pattern, text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if pattern == "" {
			return
		}
		for _, match := range descriptor.Compiled(pattern).FindAllStringSubmatchIndex(text, -1) {
			group := 2 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
			if group >= 2 && !yield(match[group], text[match[group]:match[group+1]]) {
				return
			}
		}
	}
}
