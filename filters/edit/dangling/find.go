package dangling

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"greppy/index/account"
	"greppy/index/bom"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/overlay"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/schema"
)

// Finding is a place that the edit left behind, in the files as they are afterwards.
type Finding struct {
	// Problem is schema.Dangling, schema.Misfit or schema.Unused.
	Problem string
	Path    string
	// Name is the name or specifier that stands there, Source the whole line, and Symbol the definition around it.
	Name, Source, Symbol string
	Line, Col            int32
	Relation             facts.Relation
	Test                 bool
	// Target is the id that the definition had, if it was one.
	Target string
	// Why is set for a guess. A weak one may as well mean another definition, or only spells the name.
	Why  resolve.Why
	Weak bool

	// meant is the qualified name of Target, definedIn the file that had it, and through the specifier of the import that led there.
	meant, definedIn, through string
	// namesModule marks the place where an import names a file or a module.
	namesModule bool
}

// IsSure reports whether the place is certainly broken.
func (f Finding) IsSure() bool { return f.Problem != schema.Unused && f.Why == "" }

// search compares the repository before and after an edit.
type search struct {
	before, after state
	graph         *graph.Graph // of before
	// changed has the edit's files by their earlier paths, and written by their new ones.
	changed, written map[string]*changedFile
	findings         []Finding
	// followedImports counts the lost imports that passed a name on, by that name and their language.
	followedImports map[[2]string]int
}

type state struct {
	*repo.Repo
	*resolve.Resolver
}

// earlier is an index from before the edit, which may have been written since.
type earlier struct {
	graph.Source
	changed map[string]*changedFile
}

func (e earlier) Read(id facts.FileID) ([]byte, error) {
	if f := e.changed[e.Path(id)]; f != nil {
		return []byte(f.before.Text), nil
	}
	return e.Source.Read(id)
}

// Find lists what the edit left behind, by place. The index must be of the repository before the edit. If it is nil, only
// the unused imports are found.
func (e *Edit) Find(index graph.Source) []Finding {
	s := &search{changed: map[string]*changedFile{}, written: map[string]*changedFile{}, followedImports: map[[2]string]int{}}
	if index != nil {
		s.prepare(index, e.files)
		s.findModules()
		s.findUses()
		s.findInMarkup()
		s.dropConsequences()
	}
	for _, f := range e.files {
		lines := sync.OnceValue(func() []string { return diff.SplitLines(f.after.Text) })
		for _, d := range f.unused {
			if index == nil || !s.isPassedOn(f, d) {
				ref := facts.Ref{Name: d.Name, Line: d.Line, Col: d.Col, In: f.after.Facts.Around(d.Line), Relation: facts.AsImport}
				s.findings = append(s.findings, describe(schema.Unused, f.after.Path, f.after.Facts, ref))
				s.findings[len(s.findings)-1].Source = lineOf(lines(), d.Line)
			}
		}
	}
	return s.ordered()
}

func (s *search) prepare(index graph.Source, files []*changedFile) {
	laid := map[string]*overlay.File{}
	for _, f := range files {
		if f.before.Path != "" {
			s.changed[f.before.Path], laid[f.before.Path] = f, nil
		}
	}
	parallel.Map(files, func(f *changedFile) bool { return f.after.parse() })
	for _, f := range files {
		if f.after.Path == "" {
			continue
		}
		s.written[f.after.Path], laid[f.after.Path] = f, &overlay.File{Text: []byte(f.after.Text)}
		if f.after.encoded != nil {
			laid[f.after.Path].Encoded, laid[f.after.Path].Facts = f.after.encoded, f.after.Facts
		}
	}
	before := earlier{index, s.changed}
	after := overlay.New(before, laid)
	s.graph = graph.New(before)
	s.before, s.after = state{repo.New(before), s.graph.Resolver()}, state{repo.New(after), lang.NewResolver(after)}
}

// fileAfter finds a file of before in after.
func (s *search) fileAfter(id facts.FileID) (facts.FileID, bool) {
	path := s.before.Path(id)
	if f := s.changed[path]; f != nil {
		path = f.after.Path
	}
	return s.after.Lookup(path)
}

func describe(problem, path string, f *facts.File, ref facts.Ref) Finding {
	found := Finding{Problem: problem, Path: path, Name: ref.Name, Line: ref.Line, Col: ref.Col, Relation: ref.Relation, Test: lang.IsTest(path)}
	if f != nil && account.HasCode(path) {
		in := f.Around(ref.Line)
		found.Symbol = f.Qualified(in)
		found.Test = f.Test || in != facts.NoDef && f.Defs[in].Is(facts.Test)
	}
	return found
}

// ordered sorts the findings, keeps the surest of each line and problem, and gives each its text.
func (s *search) ordered() []Finding {
	doubt := func(f Finding) int {
		if f.Weak {
			return 2
		}
		return min(len(f.Why), 1)
	}
	byLine := func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), strings.Compare(a.Problem, b.Problem))
	}
	slices.SortStableFunc(s.findings, func(a, b Finding) int {
		return cmp.Or(byLine(a, b), cmp.Compare(doubt(a), doubt(b)), cmp.Compare(a.Col, b.Col))
	})
	findings := slices.CompactFunc(s.findings, func(a, b Finding) bool { return byLine(a, b) == 0 && a.Problem != schema.Unused })
	var lines []string
	read := ""
	for i, f := range findings {
		if f.Source != "" {
			continue
		}
		if id, ok := s.after.Lookup(f.Path); ok && read != f.Path {
			raw, _ := s.after.Read(id) // a file that has just gone leaves a plain row
			read, lines = f.Path, diff.SplitLines(string(bom.Decode(raw)))
		}
		findings[i].Source = lineOf(lines, f.Line)
	}
	return findings
}

func lineOf(lines []string, number int32) string {
	if number < 1 || int(number) > len(lines) {
		return ""
	}
	return strings.TrimPrefix(strings.TrimRight(lines[number-1], "\r\n"), "\uFEFF")
}

var noImporting descriptor.Importing

func importing(f *facts.File) *descriptor.Importing {
	if language := lang.Named(f.Language); language != nil {
		return &language.Editing.Importing
	}
	return &noImporting
}

// dropConsequences leaves out the places that mending a listed import would mend too.
func (s *search) dropConsequences() {
	type importIn struct{ path, specifier string }
	isListed, hasBrokenImport, hasImporters := map[importIn]bool{}, map[string]bool{}, map[string]bool{}
	for _, f := range s.findings {
		hasBrokenImport[f.Path] = hasBrokenImport[f.Path] || f.Relation == facts.AsImport && f.IsSure()
		if f.namesModule {
			isListed[importIn{f.Path, f.Name}], hasImporters[f.definedIn] = true, true
		}
	}
	exists := map[string]bool{}
	for _, f := range s.written {
		for id := range f.after.Facts.Definitions() {
			exists[f.after.Facts.Qualified(id)] = true
		}
	}
	s.findings = slices.DeleteFunc(s.findings, func(f Finding) bool {
		home, isImport := s.changed[f.definedIn], f.Relation == facts.AsImport
		hasMoved := home != nil && home.isGone() && home.after.Path != ""
		livesOn := home == nil || hasMoved || exists[f.meant]
		switch {
		case f.namesModule || f.Problem != schema.Dangling:
			return false
		case isListed[importIn{f.Path, f.through}]:
			return isImport || livesOn
		case hasMoved && f.Target != "" && hasImporters[f.definedIn]:
			return true
		}
		return home != nil && livesOn && !isImport && hasBrokenImport[f.Path]
	})
}
