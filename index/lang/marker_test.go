package lang_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/resolve"
)

// Each archive in a language's testdata/markers is a small repository whose comments say
// what is expected:
//
//	@def(x)          the definition named on this line is called x in the test
//	@use(x, y)       this line has an exact use of x, and of y
//	@dispatch(x)     ... a use that reaches x by dispatch
//	@guess(x)        ... a guess at x
//	@embedded(x)     ... a selector that names the type x as an embedded field
//	@unbound(x)      ... a name that may mean x from another language, and is not among its uses
//	@implements(x)   the definition on this line implements or overrides x
//
// Those lists are complete: any other use or implementation of x fails the test.
// More can be said of the definition that is named on a line:
//
//	@is(a, !b)       it has the property a and not b; see properties
//	@calls(x, y)     of the definitions with a @def, it calls just these
//	@span(2, 3)      it starts 2 lines above its name, and ends 3 below
//	@doc(text)       its documentation is this text, without comment signs
//
// A file's first syntax error is on the line that says @error(). Where a parser cannot
// place it, the marker is @error(anywhere). Other files have none.
var marker = regexp.MustCompile(`@(def|use|dispatch|guess|embedded|unbound|implements|is|calls|span|doc|error)\(([^)]*)\)`)

const markerPrograms = "*/testdata/markers/*.txtar"

func TestMarkers(t *testing.T) {
	archives, err := filepath.Glob(markerPrograms)
	if err != nil || len(archives) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range archives {
		folder, _, _ := strings.Cut(filepath.ToSlash(name), "/")
		t.Run(folder+"/"+strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			checkMarkers(t, newMemory(t, archive.Files))
		})
	}
}

// A mark is one marker in a program.
type mark struct {
	file       facts.FileID
	line       int32
	place      string // file:line
	verb, text string
}

func (k mark) words() []string { return strings.Fields(strings.ReplaceAll(k.text, ",", " ")) }

func marksOf(m *memory) (marks []mark) {
	for id, file := range m.files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			for _, match := range marker.FindAllStringSubmatch(line, -1) {
				marks = append(marks, mark{facts.FileID(id), int32(i + 1), fmt.Sprintf("%s:%d", file.Name, i+1), match[1], match[2]})
			}
		}
	}
	return marks
}

// definitionAt is the definition whose name stands on a marker's line.
func definitionAt(t *testing.T, m *memory, k mark) facts.Sym {
	def := m.facts[k.file].At(k.line)
	if def == facts.NoDef || m.facts[k.file].Defs[def].Line != k.line {
		def = facts.DefID(slices.IndexFunc(m.facts[k.file].Defs, func(d facts.Def) bool { return d.Is(facts.Secondary) && d.Line == k.line }))
	}
	if def == facts.NoDef || m.facts[k.file].Defs[def].Line != k.line {
		t.Fatalf("%s: no definition here", k.place)
	}
	return facts.Sym{File: k.file, Def: def}
}

func checkMarkers(t *testing.T, m *memory) {
	defs, want := map[string]facts.Sym{}, map[string][]string{}
	var descriptions []mark
	firstError := map[facts.FileID]mark{}
	for _, k := range marksOf(m) {
		switch k.verb {
		case "def":
			if _, taken := defs[k.text]; taken {
				t.Fatalf("%s: %s is taken", k.place, k.text)
			}
			defs[k.text] = definitionAt(t, m, k)
		case "is", "calls", "span", "doc":
			descriptions = append(descriptions, k)
		case "error":
			firstError[k.file] = k
		default:
			for _, label := range k.words() {
				want[label] = append(want[label], k.place+" "+strings.Replace(k.verb, "use", "exact", 1))
			}
		}
	}
	for label := range want {
		if _, ok := defs[label]; !ok {
			t.Errorf("%s has no @def", label)
		}
	}
	checkSyntax(t, m, firstError)
	// One resolver answers everything, and a fresh one each question: what it has
	// remembered must not change an answer.
	shared := newResolver(m)
	for _, label := range slices.Sorted(maps.Keys(defs)) {
		got := answers(m, shared, defs[label])
		for _, row := range got {
			if !slices.Contains(want[label], row) {
				t.Errorf("%s: unexpected %s", label, row)
			}
		}
		for _, row := range want[label] {
			if !slices.Contains(got, row) {
				t.Errorf("%s: missing %s", label, row)
			}
		}
		if fresh := answers(m, newResolver(m), defs[label]); !slices.Equal(fresh, got) {
			t.Errorf("%s: a fresh resolver gives %v, and a used one %v", label, fresh, got)
		}
		checkReverse(t, m, shared, label, defs[label])
	}
	for _, k := range descriptions {
		checkDescription(t, m, shared, k, defs)
	}
}

func newResolver(m *memory) *resolve.Resolver { return lang.NewResolver(m) }

func answers(m *memory, r *resolve.Resolver, sym facts.Sym) (rows []string) {
	add := func(file facts.FileID, line int32, verb string) {
		rows = append(rows, fmt.Sprintf("%s:%d %s", m.Path(file), line, verb))
	}
	for _, use := range r.Uses(sym) {
		add(use.File, use.Ref.Line, use.Certainty.String())
	}
	for _, use := range r.EmbeddedUses(sym) {
		add(use.File, use.Ref.Line, "embedded")
	}
	for _, use := range r.Unbound(sym, m.Mentioning) {
		add(use.File, use.Ref.Line, "unbound")
	}
	for _, impl := range r.Implementations(sym) {
		add(impl.File, m.def(impl).Line, "implements")
	}
	return rows
}

func checkSyntax(t *testing.T, m *memory, firstError map[facts.FileID]mark) {
	for id, file := range m.files {
		got := lang.SyntaxErrors(file.Name, file.Data)
		want, broken := firstError[facts.FileID(id)]
		switch {
		case !broken && len(got) > 0:
			t.Errorf("%s: unexpected syntax errors %v", file.Name, got)
		case broken && len(got) == 0:
			t.Errorf("%s: no syntax error", want.place)
		case broken && want.text != "anywhere" && got[0].Line != int(want.line):
			t.Errorf("%s: the first syntax error is %v", want.place, got[0])
		}
	}
}

// checkReverse asks each answer's question the other way round: a use must bind to
// its definition, and an override must know what it overrides.
func checkReverse(t *testing.T, m *memory, r *resolve.Resolver, label string, sym facts.Sym) {
	d := m.def(sym)
	for _, use := range r.Uses(sym) {
		// A construction names the class, and a dispatched call the base method.
		if use.Certainty == resolve.Dispatch || d.Kind == facts.Constructor || use.Ref.Name != d.Name {
			continue
		}
		bound := r.Bind(use.File, use.Ref)
		// A prototype gives way to its definition among the targets.
		listed := slices.Contains(bound.Targets, sym) || slices.Contains(bound.Misfits, sym) || !slices.Contains(r.Defined(append(bound.Targets, sym)), sym)
		if !listed || bound.Certainty > use.Certainty {
			t.Errorf("%s: its %s use at %s:%d binds to %+v", label, use.Certainty, m.Path(use.File), use.Ref.Line, bound)
		}
	}
	if d.Kind != facts.Method {
		return
	}
	for _, impl := range r.Implementations(sym) {
		if !slices.Contains(r.Overridden(impl), sym) {
			t.Errorf("%s: not among what %s:%d overrides", label, m.Path(impl.File), m.def(impl).Line)
		}
	}
}

func checkDescription(t *testing.T, m *memory, r *resolve.Resolver, k mark, defs map[string]facts.Sym) {
	sym := definitionAt(t, m, k)
	d := m.def(sym)
	var got, want []string
	switch k.verb {
	case "is":
		has := properties(m, r, sym)
		for _, word := range k.words() {
			if property, negated := strings.CutPrefix(word, "!"); slices.Contains(has, property) == negated {
				t.Errorf("%s: want %s, got %v", k.place, word, has)
			}
		}
	case "calls":
		calls := r.Callees(sym)
		for _, label := range slices.Sorted(maps.Keys(defs)) {
			if slices.ContainsFunc(calls, func(c resolve.Call) bool { return c.Target == defs[label] }) {
				got = append(got, label)
			}
		}
		want = slices.Sorted(slices.Values(k.words()))
	case "span":
		got, want = []string{fmt.Sprint(d.Line - d.StartLine), fmt.Sprint(d.EndLine - d.Line)}, k.words()
	case "doc":
		doc := string(m.files[k.file].Data[d.DocStart:d.DocEnd])
		doc, _, _ = strings.Cut(doc, "@") // a comment at the end of the line holds the markers too
		got = strings.FieldsFunc(doc, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`/*#",`, c) })
		want = k.words()
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: @%s is %q, want %q", k.place, k.verb, got, want)
	}
}

// properties lists the words that @is may say of a definition: its kind, its qualified
// name, its flags, and these:
//
//	#label      what its id shows to tell it from namesakes
//	callback    a library may call it by its name
//	.name       it is a type that has this member, its own or inherited
func properties(m *memory, r *resolve.Resolver, sym facts.Sym) []string {
	d := m.def(sym)
	has := []string{d.Kind.String(), m.facts[sym.File].Qualified(sym.Def), "#" + strings.ReplaceAll(d.Label(), ",", ";")}
	for name, flag := range map[string]facts.Flags{
		"test": facts.Test, "exported": facts.Exported, "private": facts.Private, "static": facts.Static, "abstract": facts.Abstract,
		"property": facts.Property, "alias": facts.Alias, "async": facts.Async, "grouped": facts.Grouped, "inline": facts.Inline,
	} {
		if d.Is(flag) {
			has = append(has, name)
		}
	}
	if r.MayServeLibrary(sym) {
		has = append(has, "callback")
	}
	for name := range m.defining {
		if d.Kind.IsType() && len(r.Member(sym, name)) > 0 {
			has = append(has, "."+name)
		}
	}
	slices.Sort(has)
	return has
}

// memory is a facts.Source over an archive's files.
type memory struct {
	files                []txtar.File
	facts                []*facts.File
	defining, mentioning map[string][]facts.FileID
}

func newMemory(t testing.TB, files []txtar.File) *memory {
	slices.SortFunc(files, func(a, b txtar.File) int { return strings.Compare(a.Name, b.Name) })
	m := &memory{files, make([]*facts.File, len(files)), map[string][]facts.FileID{}, map[string][]facts.FileID{}}
	for i, file := range files {
		if lang.For(file.Name) == nil {
			continue
		}
		encoded, err := lang.Extract(file.Name, file.Data)
		if err == nil {
			m.facts[i], err = encoded.File()
		}
		if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		for _, name := range encoded.Defined {
			m.defining[name] = append(m.defining[name], facts.FileID(i))
		}
		for _, name := range encoded.Mentioned {
			m.mentioning[name] = append(m.mentioning[name], facts.FileID(i))
		}
	}
	return m
}

func (m *memory) Len() int                              { return len(m.files) }
func (m *memory) Path(id facts.FileID) string           { return m.files[id].Name }
func (m *memory) Facts(id facts.FileID) *facts.File     { return m.facts[id] }
func (m *memory) Defining(name string) []facts.FileID   { return m.defining[name] }
func (m *memory) Mentioning(name string) []facts.FileID { return m.mentioning[name] }
func (m *memory) Read(id facts.FileID) ([]byte, error)  { return m.files[id].Data, nil }

func (m *memory) def(sym facts.Sym) *facts.Def { return &m.facts[sym.File].Defs[sym.Def] }

func (m *memory) Lookup(path string) (facts.FileID, bool) {
	i := slices.IndexFunc(m.files, func(f txtar.File) bool { return f.Name == path })
	return facts.FileID(i), i >= 0
}
