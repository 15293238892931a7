package rename

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/resolve"
)

// text is a file's content, with the offset of each line.
type text struct {
	content string
	starts  []int
}

func newText(content string) *text { return &text{content, splice.LineStarts(content)} }

func (t *text) offset(ref facts.Ref) int {
	return min(t.starts[min(int(ref.Line), len(t.starts))-1]+int(ref.Col)-1, len(t.content))
}

func (t *text) hasWord(at int, word string) bool {
	rest, ok := strings.CutPrefix(t.content[at:], word)
	return ok && (rest == "" || !diff.IsWordByte(rest[0]))
}

func (r *renamer) text(id facts.FileID) (*text, error) {
	if r.texts[id] == nil {
		content, err := r.src.Read(id)
		if err != nil {
			return nil, err
		}
		r.texts[id] = newText(string(content))
	}
	return r.texts[id], nil
}

// place identifies a reference. A shorthand is two references at one position, told apart by their nodes.
type place struct {
	file      facts.FileID
	line, col int32
	node      facts.NodeID
}

func placeOf(file facts.FileID, ref facts.Ref) place { return place{file, ref.Line, ref.Col, ref.Node} }

// spell turns the family and its exact uses into splices, and the other uses into guesses.
func (r *renamer) spell() error {
	defaultImporters := map[facts.FileID]bool{}
	for _, use := range r.uses {
		defaultImporters[use.File] = defaultImporters[use.File] || use.Ref.Name == "default"
	}
	for _, use := range r.uses {
		// Whoever imports a default export chooses its name, even if it is the same.
		if use.Ref.Name != r.old || use.Certainty != resolve.Exact || r.isAliased(use) || defaultImporters[use.File] && use.File != r.family[0].File {
			continue
		}
		if r.isTwoFaced(use.File, use.Ref) || r.isTranslated(use) {
			continue
		}
		if err := r.spellUse(use); err != nil {
			return err
		}
	}
	for _, s := range r.family {
		if err := r.spellDefinition(s); err != nil {
			return err
		}
	}
	if err := r.spellDestructors(); err != nil {
		return err
	}
	for _, use := range r.uses {
		if use.Certainty == resolve.Guess && use.Ref.Name == r.old && !r.renamed[placeOf(use.File, use.Ref)] {
			r.Guesses = append(r.Guesses, use)
		}
	}
	// A bare word beside the definition that binds to nothing of ours may be a use that the resolver missed.
	for _, id := range r.neighbours() {
		f := r.src.Facts(id)
		for ref := range f.RefsNamed(r.old) {
			if !r.renamed[placeOf(id, ref)] && r.mayBeMissed(id, f, ref) {
				r.Guesses = append(r.Guesses, resolve.Use{File: id, Ref: ref, Certainty: resolve.Guess})
			}
		}
	}
	slices.SortStableFunc(r.Guesses, func(a, b resolve.Use) int { return cmp.Or(int(a.File-b.File), int(a.Ref.Line-b.Ref.Line)) })
	r.Guesses = slices.CompactFunc(r.Guesses, func(a, b resolve.Use) bool { return a.File == b.File && a.Ref.Line == b.Ref.Line })
	return nil
}

// neighbours are the files whose bare names may mean the definition without an import that says so.
func (r *renamer) neighbours() (files []facts.FileID) {
	if r.dialect.grammar != nil && !r.def(r.family[0]).Is(facts.Private) {
		return slices.DeleteFunc(slices.Clone(r.src.Mentioning(r.old)), func(id facts.FileID) bool { return !r.speaks(r.src.Language(id)) })
	}
	for _, s := range r.family {
		files = append(files, s.File)
	}
	return files
}

func (r *renamer) mayBeMissed(id facts.FileID, f *facts.File, ref facts.Ref) bool {
	binding := r.resolver.Bind(id, ref)
	if r.isBare(f, ref) {
		return len(binding.Targets) == 0 || r.isTwoFaced(id, ref)
	}
	// Any value may be a Ruby module or a Lua table, and so hold what the resolver looks for only in a named one.
	held := r.language == "ruby" && isCapital(r.old) || r.language == "lua" && r.def(r.family[0]).Owner != ""
	return held && binding.Certainty == resolve.Guess
}

func (r *renamer) isBare(f *facts.File, ref facts.Ref) bool {
	n := f.Node(ref.Node)
	for r.dialect.grammar != nil && (n.Op == facts.OpCall || n.Op == facts.OpApply) {
		n = f.Node(n.A)
	}
	return n.Op == facts.OpName || n.Op == facts.OpFirst || r.dialect.grammar != nil && n.Op == facts.OpUnknown
}

// isAliased reports whether a Lua word that leads to the definition is another variable: the local of
// `local insert = list.insert`, or the global of `local type = type`.
func (r *renamer) isAliased(use resolve.Use) bool {
	f := r.src.Facts(use.File)
	if r.language != "lua" || !r.isBare(f, use.Ref) {
		return false
	}
	for def, d := range f.Named(r.old) {
		if d.Kind == facts.Import && d.Line < use.Ref.Line {
			return true
		}
		if t := r.texts[use.File]; slices.Contains(r.family, facts.Sym{File: use.File, Def: def}) && strings.HasPrefix(t.content[d.Decl:], "local") {
			if strings.Contains(t.content[d.Decl:d.NameAt], "function") {
				return t.offset(use.Ref) < int(d.NameAt)
			}
			return t.offset(use.Ref) < int(d.End)
		}
	}
	return false
}

// isTwoFaced reports whether a C# name before a dot is both a property and its type, as in `Color Color`. What follows
// the dot decides which it means.
func (r *renamer) isTwoFaced(id facts.FileID, ref facts.Ref) bool {
	if r.language != "csharp" || !r.isBare(r.src.Facts(id), ref) {
		return false
	}
	t, err := r.text(id)
	return err == nil && strings.HasPrefix(t.content[t.offset(ref):], r.old+".") && r.matches(`\bNAME\??\s+NAME\b`, t.content)
}

// spellDestructors follows the class: a destructor stands in it, or is qualified by its name.
func (r *renamer) spellDestructors() error {
	for _, s := range r.named("~" + r.old) {
		d := r.def(s)
		qualified := slices.ContainsFunc(r.Splices[s.File], func(at splice.Splice) bool { return int(d.Decl) <= at.Start && at.Start < int(d.NameAt) })
		if qualified || slices.Contains(r.family, facts.Sym{File: s.File, Def: d.Parent}) {
			if err := r.put(s.File, r.texts[s.File], int(d.NameAt)+len("~"), r.name); err != nil {
				return err
			}
		}
	}
	return nil
}

// put renames the word at an offset, unless that has been done.
func (r *renamer) put(id facts.FileID, t *text, at int, replacement string) error {
	if !t.hasWord(at, r.old) {
		return refuse("%s:%d does not spell the name as expected", r.src.Path(id), splice.LineOf(t.content, at))
	}
	if !slices.ContainsFunc(r.Splices[id], func(s splice.Splice) bool { return s.Start == at }) {
		r.Splices[id] = append(r.Splices[id], splice.Splice{Start: at, End: at + len(r.old), Text: replacement})
	}
	return nil
}

func (r *renamer) spellDefinition(s facts.Sym) error {
	t, err := r.text(s.File)
	if err != nil {
		return err
	}
	d, file, replacement := r.def(s), r.src.Path(s.File), r.name
	// Java's compiler and PHP's autoloaders find a class by its file's name.
	loaded := r.language == "java" && d.Parent == facts.NoDef || r.language == "php" && d.Kind.IsType()
	if loaded && path.Base(file) == r.old+path.Ext(file) {
		r.Moves[s.File] = path.Join(path.Dir(file), r.name+path.Ext(file))
	}
	// The property of `{a}` is defined by the word that also reads the variable a.
	for ref := range r.src.Facts(s.File).RefsNamed(r.old) {
		if ref.Shorthand && t.offset(ref) == int(d.NameAt) && isMember(d) {
			replacement = r.name + ": " + r.old
		} else if isC(r.language) && t.offset(ref) == int(d.NameAt) {
			r.renamed[placeOf(s.File, ref)] = true // a declaration refers to itself, which is how its counterparts find it
		}
	}
	return r.put(s.File, t, int(d.NameAt), replacement)
}

func (r *renamer) spellUse(use resolve.Use) error {
	t, err := r.text(use.File)
	if err != nil {
		return err
	}
	at, replacement := t.offset(use.Ref), r.name
	shared := r.language == "java" && slices.ContainsFunc(r.resolver.Bind(use.File, use.Ref).Targets, func(s facts.Sym) bool { return !slices.Contains(r.family, s) })
	switch isKey := r.src.Facts(use.File).Node(use.Ref.Node).Op == facts.OpMember; {
	case shared && use.Ref.Relation == facts.AsImport && importsPlainly(t, at):
		// A static import brings every overload, and the others still need it.
		start := splice.LineStart(t.content, at)
		replacement = r.old + ";" + splice.EndingAt(t.content, at) + t.content[start:at] + r.name
	case shared:
		use.Certainty = resolve.Guess
		r.Guesses = append(r.Guesses, use)
		return nil
	case use.Ref.Shorthand && isKey:
		replacement = r.name + ": " + r.old
	case use.Ref.Shorthand:
		replacement = r.old + ": " + r.name
	case use.Ref.Relation == facts.AsImport && t.hasWord(at, r.old+" as "+r.old):
		// That is how Python marks a re-export.
		if err := r.put(use.File, t, at+len(r.old+" as "), r.name); err != nil {
			return err
		}
	}
	r.renamed[placeOf(use.File, use.Ref)] = true
	return r.put(use.File, t, at, replacement)
}
