// Package unused finds the imports that a file does not use, from its text alone.
//
// It errs towards silence. An import that binds no name is never unused: a wildcard, an #include, or one that is there for its
// side effects. Nor is a re-export. Each language's descriptor.Importing knows the other purposes that an import can have.
package unused

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"

	"greppy/filters/edit/fit"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/lang/extract"
	"greppy/index/specifier"
)

// Left lists the imports that an edit left unused: those of after that before still used.
func Left(before, after fit.File) []*facts.Def {
	earlier, byName := read(before), map[string][]*facts.Def{}
	for _, was := range earlier.imports {
		byName[was.Name] = append(byName[was.Name], was)
	}
	return slices.DeleteFunc(read(after).unused(before.Text), func(now *facts.Def) bool {
		return !slices.ContainsFunc(byName[now.Name], earlier.uses)
	})
}

// Bound lists a file's imports that bind a name for its own code.
func Bound(f fit.File) []*facts.Def { return read(f).imports }

// References yields the references in a file that go through one of its imports.
func References(f *facts.File, imported *facts.Def) iter.Seq[facts.Ref] {
	return func(yield func(facts.Ref) bool) {
		asMembers := lang.Named(f.Language).Editing.Importing.AsMembers
		for ref := range f.RefsNamed(imported.Name) {
			isMember := f.Callee(ref.Node).Op == facts.OpMember
			isItself := ref.Relation == facts.AsImport && (isMember || ref.Line == imported.Line && ref.Col == imported.Col)
			if !isItself && (!isMember || asMembers) && inScope(f, imported, ref.Line) && !yield(ref) {
				return
			}
		}
		// Where a module's name is bound like a local, the facts have only the member: the Println of fmt.Println.
		if module := f.Node(imported.Type); module.Op == facts.OpModule {
			selects := func(ref *facts.Ref) bool {
				n := f.Callee(ref.Node)
				return ref.Relation != facts.AsImport && n.Op == facts.OpMember && f.Node(n.A) == module
			}
			slices.Values(f.Refs(selects))(yield)
		}
	}
}

// inScope reports whether a line can see an import, which may stand in a function.
func inScope(f *facts.File, imported *facts.Def, line int32) bool {
	for id := imported.Parent; id != facts.NoDef; id = f.Defs[id].Parent {
		if d := &f.Defs[id]; d.Visible() && d.Kind.Callable() {
			return d.StartLine <= line && line <= d.EndLine
		}
	}
	return true
}

// file is a text whose imports are being judged.
type file struct {
	fit.File
	rules   *descriptor.Importing
	imports []*facts.Def
	// prose has the spans of the comments and strings. It costs a parse.
	prose func() [][2]int32
	// words has the offsets of each word, once one is asked for.
	words map[string][]int
}

func read(source fit.File) *file {
	f := &file{File: source, prose: sync.OnceValue(func() [][2]int32 { return lang.Prose(source.Path, []byte(source.Text)) })}
	language := lang.Named(f.Facts.Language)
	// A notebook's cells are scratch work, and its offsets count escapes.
	if language == nil || lang.IsWrapped(f.Path) {
		return f
	}
	f.rules = &language.Editing.Importing
	for i := range f.Facts.Defs {
		if d := &f.Facts.Defs[i]; bindsName(d) && strings.HasPrefix(f.Text[min(int(d.NameAt), len(f.Text)):], d.Name) || f.isModuleImport(d) {
			f.imports = append(f.imports, d)
		}
	}
	for at, name := range specifier.Matches(f.rules.Aliases, f.Text) {
		line := int32(strings.Count(f.Text[:at], "\n") + 1)
		col := int32(at - strings.LastIndexByte(f.Text[:at], '\n'))
		f.imports = append(f.imports, &facts.Def{Name: name, Kind: facts.Import, Parent: facts.NoDef, NameAt: int32(at), Line: line, Col: col})
	}
	slices.SortFunc(f.imports, func(a, b *facts.Def) int { return cmp.Compare(a.NameAt, b.NameAt) })
	return f
}

func bindsName(d *facts.Def) bool {
	if d.Kind != facts.Import || d.Is(facts.Exported|facts.Outward) || d.Owner != "" {
		return false
	}
	return !slices.Contains([]string{"", "_", facts.Wildcard, facts.Include, facts.WholeExport}, d.Name)
}

// isModuleImport recognises an import that need not spell the name that it binds, as `import "net/http"` binds http.
func (f *file) isModuleImport(d *facts.Def) bool {
	return bindsName(d) && slices.Contains([]facts.Op{facts.OpModule, facts.OpMember}, f.Facts.Node(d.Type).Op)
}

func (f *file) unused(earlierText string) (unused []*facts.Def) {
	for _, d := range f.imports {
		if f.uses(d) || f.namesInComment(d) {
			continue
		}
		subject := descriptor.Import{Def: d, File: f.Facts, Path: f.Path, Text: f.Text, EarlierText: earlierText}
		if f.rules.IsNeeded == nil || !f.rules.IsNeeded(subject) {
			unused = append(unused, d)
		}
	}
	return unused
}

// uses reports whether code names an import.
func (f *file) uses(imported *facts.Def) bool {
	if imported.Type == 0 { // one of Importing.Aliases
		return f.spells(imported, func(at int) bool { return f.proseAt(at) == "" && f.Text[max(at-1, 0)] != '.' })
	}
	for range References(f.Facts, imported) {
		return true
	}
	keys := []string{facts.CodeKey(imported.Name)}
	if f.rules.InStrings {
		keys = append(keys, facts.StringKey(imported.Name))
	}
	for _, key := range keys {
		for word := range f.Facts.Words(key) {
			if word.Kind != facts.AsLabel && word.Line != imported.Line {
				return true
			}
		}
	}
	// Markup can use a name in more ways than the facts record.
	language := lang.For(f.Path)
	return language != nil && language.Form == descriptor.Component && f.spells(imported, func(int) bool { return true })
}

// namesInComment reports whether a comment that a tool reads has the name, as in `{@link Path}` or `[Path]`.
func (f *file) namesInComment(imported *facts.Def) bool {
	return len(f.rules.Comments) > 0 && f.spells(imported, func(at int) bool {
		before := f.Text[strings.LastIndexByte(f.Text[:at], '\n')+1 : at]
		startsIt := func(mark string) bool { return strings.HasPrefix(f.proseAt(at), mark) }
		return strings.ContainsAny(before, "@[:{") && slices.ContainsFunc(f.rules.Comments, startsIt)
	})
}

// spells reports whether the name stands on another line than the import's, at an offset that counts.
func (f *file) spells(imported *facts.Def, counts func(at int) bool) bool {
	if f.words == nil {
		f.words = map[string][]int{}
		for start, end := range extract.Words([]byte(f.Text), 0) {
			f.words[f.Text[start:end]] = append(f.words[f.Text[start:end]], start)
		}
	}
	for _, start := range f.words[imported.Name] {
		between := f.Text[min(start, int(imported.NameAt)):max(start, int(imported.NameAt))]
		if strings.Contains(between, "\n") && counts(start) {
			return true
		}
	}
	return false
}

// proseAt is the comment or string around an offset, or "".
func (f *file) proseAt(at int) string {
	for _, span := range f.prose() {
		if int(span[0]) <= at && at < int(span[1]) {
			return f.Text[span[0]:span[1]]
		}
	}
	return ""
}
