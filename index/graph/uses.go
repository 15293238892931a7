package graph

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"greppy/index/facts"
	"greppy/index/parallel"
	"greppy/index/resolve"
)

// Use is one place where a definition is used.
type Use struct {
	// In is the definition that the use sits in, or its file's top level.
	In, Target Symbol
	Ref        facts.Ref
	Certainty  Certainty
	Why        resolve.Why // of a guess
	Weak       bool        // see resolve.Use
}

// site tells one occurrence of a name from all others.
type site struct {
	file      facts.FileID
	line, col int32
}

func (u Use) site() site { return site{u.In.Sym.File, u.Ref.Line, u.Ref.Col} }

// compareUses puts the surest first, and among those, code before tests, and implementations and imports last.
func compareUses(a, b Use) int {
	if c := cmp.Compare(a.rank(), b.rank()); c != 0 {
		return c
	}
	if c := cmp.Or(cmp.Compare(a.In.Sym.File, b.In.Sym.File), cmp.Compare(a.Ref.Line, b.Ref.Line), cmp.Compare(a.Ref.Col, b.Ref.Col)); c != 0 {
		return c
	}
	return Compare(a.Target, b.Target)
}

const ranks = 6 * (int(Guess) + 2)

func (u Use) rank() int {
	rank := 6 * int(u.Certainty)
	if u.Weak {
		rank += 6
	}
	switch u.Ref.Relation {
	case facts.Implements:
		rank += 2
	case facts.AsImport:
		rank += 4
	}
	if u.In.Test() || IsForeign(u.In.Path()) {
		rank++
	}
	return rank
}

// UsesOf is Uses for the overloads that one name means, with each site once. A file has its importers.
func UsesOf(overloads []Symbol) []Use {
	if !overloads[0].IsDefinition() {
		return overloads[0].Importers()
	} else if len(overloads) == 1 {
		return overloads[0].Uses()
	}
	uses := slices.Concat(parallel.Map(overloads, Symbol.Uses)...)
	slices.SortFunc(uses, compareUses)
	return firstOfEach(uses, Use.site)
}

// Callers keeps one of the sorted uses for each definition that holds any, and no imports.
func Callers(uses []Use) []Use {
	return firstOfEach(keep(uses, func(u Use) bool { return u.Ref.Relation != facts.AsImport }), func(u Use) Symbol { return u.In })
}

// LineText is a line of a file with its ending, or nil if there is no such line.
func (g *Graph) LineText(file facts.FileID, number int) []byte {
	if lines := g.lines(file); number >= 1 && number <= len(lines) {
		return lines[number-1]
	}
	return nil
}

func (g *Graph) lines(file facts.FileID) [][]byte {
	return g.lineLists.get(file, func() [][]byte {
		text, _ := g.Text(file) // a file that has just gone has no statement to show
		return slices.Collect(bytes.Lines(text))
	})
}

// asRef stands for the definition's own name, where declaring it is the use.
func (s Symbol) asRef(relation facts.Relation) facts.Ref {
	d := s.Def()
	return facts.Ref{Name: d.Name, Line: d.Line, Col: d.Col, Statement: facts.Lines{First: d.Line, Last: d.Line}, Relation: relation}
}

// Body is what a definition does.
type Body struct {
	// Calls holds the first call of each callee, in source order, with the guesses last.
	// A function that is passed on counts as called.
	Calls []Use
	// Library names what is called and not defined in the repository.
	Library []string
	// Raises holds the first raising of each type that the repository does not define.
	Raises []facts.Ref
}

// CallsOf reads the bodies of a definition or its overloads, and all that is nested in them.
func CallsOf(overloads []Symbol) Body {
	var body Body
	for _, s := range overloads {
		file := s.Sym.File
		for _, r := range s.running() {
			bound := s.g.bind(file, r)
			body.Calls = append(body.Calls, keep(bound, Use.runs)...)
			if len(bound) == 0 && r.Raised {
				body.Raises = append(body.Raises, r)
			} else if len(bound) == 0 && r.Relation == facts.AsCall && !slices.Contains(ubiquitous, r.Name) {
				body.Library = append(body.Library, spelling(s.Facts(), r))
			}
		}
	}
	slices.SortStableFunc(body.Calls, func(a, b Use) int { return cmp.Compare(a.Certainty, b.Certainty) })
	body.Calls = firstOfEach(body.Calls, func(u Use) Symbol { return u.Target })
	body.Library = firstOfEach(body.Library, func(name string) string { return name })
	body.Raises = firstOfEach(body.Raises, func(r facts.Ref) string { return r.Name })
	return body
}

// runningRefs is the references of a file that may run something, in order.
type runningRefs struct {
	refs []facts.Ref
	// bounds has, for each definition, a part of refs that has all those in it.
	bounds [][2]int
}

// running lists the references that may run something in the symbol, at any depth.
func (s Symbol) running() []facts.Ref {
	f := s.Facts()
	all := s.g.repeated().running.get(s.Sym.File, func() runningRefs {
		all := runningRefs{f.Refs(mayRun), make([][2]int, len(f.Defs))}
		widen := func(id facts.DefID, by [2]int) {
			switch {
			case id == facts.NoDef || by[1] == 0:
			case all.bounds[id][1] == 0:
				all.bounds[id] = by
			default:
				all.bounds[id] = [2]int{min(all.bounds[id][0], by[0]), max(all.bounds[id][1], by[1])}
			}
		}
		for i, r := range all.refs {
			widen(r.In, [2]int{i, i + 1})
		}
		for id := range slices.Backward(f.Defs) {
			widen(f.Defs[id].Parent, all.bounds[id])
		}
		return all
	})
	refs := all.refs
	if d := s.Def(); isBlock(d) {
		from := sort.Search(len(refs), func(i int) bool { return refs[i].Line >= d.StartLine })
		refs = refs[from:sort.Search(len(refs), func(i int) bool { return refs[i].Line > d.EndLine })]
	} else if s.IsDefinition() {
		refs = refs[all.bounds[s.Sym.Def][0]:all.bounds[s.Sym.Def][1]]
	}
	return keep(refs, func(r facts.Ref) bool { return s.holds(&r) })
}

func mayRun(r *facts.Ref) bool {
	return r.Relation == facts.AsCall || r.Relation == facts.AsValue || r.Raised
}

// spelling is a called name with the module or plain name before it: strings.Split.
func spelling(f *facts.File, r facts.Ref) string {
	n := f.Node(r.Node)
	for n.Op == facts.OpCall || n.Op == facts.OpApply {
		n = f.Node(n.A)
	}
	if n.Op == facts.OpMember && n.Name == r.Name {
		if before := f.Node(n.A); before.Op == facts.OpModule || before.Op == facts.OpName {
			return path.Base(before.Name) + "." + r.Name
		}
	}
	return r.Name
}

// reaches lists what running the definition itself may run: its callees, their
// implementations, and the functions that it declares. The implementations are left out where isListed says so.
func (s Symbol) reaches(isListed func(method Symbol) bool) (uses []Use) {
	refs := s.g.refsIn(s.Sym.File)[s.Sym.Def]
	if isBlock(s.Def()) {
		refs = s.running()
	}
	dispatched := map[Symbol]bool{}
	for _, r := range refs {
		for _, use := range keep(s.g.bind(s.Sym.File, r), Use.runs) {
			uses = append(append(uses, use), s.g.constructorsRun(use)...)
			if !use.dispatches() || dispatched[use.Target] {
				continue
			}
			if dispatched[use.Target] = true; isListed == nil || !isListed(use.Target) {
				for _, implementation := range use.Target.overriders() {
					uses = append(uses, Use{In: use.In, Target: implementation, Ref: use.Ref, Certainty: Dispatch})
				}
			}
		}
	}
	for _, nested := range s.nested() {
		if host, ok := nested.host(); ok && host.In == s {
			uses = append(uses, host)
		}
	}
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Compare(a.Certainty, b.Certainty) })
	return firstOfEach(uses, func(u Use) Symbol { return u.Target })
}

// nested lists the definitions that stand inside this one, at any depth.
func (s Symbol) nested() (symbols []Symbol) {
	f, end := s.Facts(), s.Def().End
	for id := s.Sym.Def + 1; int(id) < len(f.Defs) && f.Defs[id].Start < end; id++ {
		if f.Defs[id].Visible() && f.Within(id, s.Sym.Def) {
			symbols = append(symbols, s.g.Symbol(facts.Sym{File: s.Sym.File, Def: id}))
		}
	}
	return symbols
}

// Members lists what a type or module has in its own file, in source order. That
// includes the methods that Go and Rust declare outside it.
func (s Symbol) Members() []Symbol {
	return slices.Clone(s.g.repeated().members.get(s.Sym.File, func() map[string][]Symbol {
		byOwner := map[string][]Symbol{}
		for _, m := range s.g.Outline(s.Sym.File) {
			if owner, ok := strings.CutSuffix(m.fullName(), "::"+m.Name()); ok {
				byOwner[owner] = append(byOwner[owner], m)
			}
		}
		return byOwner
	})[s.fullName()])
}
