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
		if use.Ref.Name != r.old || use.Certainty != resolve.Exact || defaultImporters[use.File] && use.File != r.family[0].File {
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
	for _, use := range r.uses {
		if use.Certainty == resolve.Guess && use.Ref.Name == r.old && !r.renamed[placeOf(use.File, use.Ref)] {
			r.Guesses = append(r.Guesses, use)
		}
	}
	// A bare word beside the definition that binds to nothing of ours may be a use that the resolver missed.
	for _, s := range r.family {
		f := r.src.Facts(s.File)
		for ref := range f.RefsNamed(r.old) {
			if op := f.Node(ref.Node).Op; (op == facts.OpName || op == facts.OpFirst) && len(r.resolver.Bind(s.File, ref).Targets) == 0 {
				r.Guesses = append(r.Guesses, resolve.Use{File: s.File, Ref: ref, Certainty: resolve.Guess})
			}
		}
	}
	slices.SortStableFunc(r.Guesses, func(a, b resolve.Use) int { return cmp.Or(int(a.File-b.File), int(a.Ref.Line-b.Ref.Line)) })
	r.Guesses = slices.CompactFunc(r.Guesses, func(a, b resolve.Use) bool { return a.File == b.File && a.Ref.Line == b.Ref.Line })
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
	if r.language == "java" && d.Parent == facts.NoDef && path.Base(file) == r.old+".java" {
		r.Moves[s.File] = path.Join(path.Dir(file), r.name+".java")
	}
	// The property of `{a}` is defined by the word that also reads the variable a.
	for ref := range r.src.Facts(s.File).RefsNamed(r.old) {
		if ref.Shorthand && t.offset(ref) == int(d.NameAt) && isMember(d) {
			replacement = r.name + ": " + r.old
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
	case shared && use.Ref.Relation == facts.AsImport:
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
