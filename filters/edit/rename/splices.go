package rename

import (
	"path"
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// refKey identifies a reference. A shorthand is two references at one position, told apart by their nodes.
type refKey struct {
	file      facts.FileID
	line, col int32
	node      facts.NodeID
}

// offset is a byte of a file.
type offset struct {
	file facts.FileID
	at   int
}

func (r *renamer) addSplice(id facts.FileID, s splice.Splice) {
	r.Splices[id] = append(r.Splices[id], s)
	for at := s.Start; at < s.End; at++ {
		r.spliced[offset{id, at}] = true
	}
}

func keyOf(file facts.FileID, ref facts.Ref) refKey { return refKey{file, ref.Line, ref.Col, ref.Node} }

// makeSplices gives the new name to the group and its exact uses.
func (r *renamer) makeSplices() error {
	// Whoever imports a default export chooses its name, even if it is the same.
	choosesName := map[facts.FileID]bool{}
	for _, use := range r.uses {
		if use.Ref.Name == facts.DefaultExport && use.File != r.group[0].Sym.File {
			choosesName[use.File] = true
		}
	}
	for _, use := range r.uses {
		if choosesName[use.File] || !r.takesNewName(use) {
			continue
		}
		if err := r.renameUse(use); err != nil {
			return err
		}
	}
	for _, d := range r.group {
		if err := r.renameDefinition(d); err != nil {
			return err
		}
	}
	return r.renameDestructors()
}

// takesNewName reports whether a use is surely the definition's own name.
func (r *renamer) takesNewName(use resolve.Use) bool {
	if use.Ref.Name != r.old || use.Certainty != resolve.Exact || r.isTranslated(use) {
		return false
	}
	rules := &r.rules.Mentions
	return !r.holdsForBareName(rules.IsShadowed, use.File, use.Ref) && !r.holdsForBareName(rules.IsAmbiguous, use.File, use.Ref)
}

func (r *renamer) renameUse(use resolve.Use) error {
	t, err := r.text(use.File)
	if err != nil {
		return err
	}
	at, replacement := t.offset(use.Ref), r.name
	if r.respell(use, t.content, at) {
		return nil
	}
	isImport, isShared := use.Ref.Relation == facts.AsImport, r.meansOtherOverloadsToo(use)
	isKey := r.src.Facts(use.File).Node(use.Ref.Node).Op == facts.OpMember
	switch {
	case isShared && isImport && isSimpleImport(t.content, at):
		// A static import brings every overload, and the others still need it. So it is written a second time.
		start := splice.LineStart(t.content, at)
		replacement = r.old + ";" + splice.EndingAt(t.content, at) + t.content[start:at] + r.name
	case isShared:
		use.Certainty, use.Why = resolve.Guess, resolve.UnknownReceiver
		r.Guesses = append(r.Guesses, use)
		return nil
	case use.Ref.Shorthand && isKey:
		replacement = r.name + ": " + r.old
	case use.Ref.Shorthand:
		replacement = r.old + ": " + r.name
	case isImport && t.hasWord(at, r.old+" as "+r.old):
		// `import load as load` marks a re-export, which it is only while both names are the same.
		if err := r.renameWord(use.File, at+len(r.old+" as "), r.name); err != nil {
			return err
		}
	}
	r.renamed[keyOf(use.File, use.Ref)] = true
	return r.renameWord(use.File, at, replacement)
}

// respell lets the language rewrite a use in its own way, and reports whether it did.
func (r *renamer) respell(use resolve.Use, content string, at int) bool {
	if r.rules.Respell == nil || at+len(r.old) > len(content) {
		return false
	}
	with, ok := r.rules.Respell(r.mentionAt(use.File, content, at), r.src.Path(use.File), use.Ref, r.name)
	if !ok {
		return false
	}
	r.renamed[keyOf(use.File, use.Ref)] = true
	if change := (splice.Splice{Start: with.From, End: with.To, Text: with.Text}); !slices.Contains(r.Splices[use.File], change) {
		r.addSplice(use.File, change)
	}
	return true
}

func (r *renamer) meansOtherOverloadsToo(use resolve.Use) bool {
	staysBehind := func(s facts.Sym) bool { return !r.inGroup(s) }
	return r.rules.OverloadsApart && slices.ContainsFunc(r.resolver.Bind(use.File, use.Ref).Targets, staysBehind)
}

// isSimpleImport reports whether the import around an offset has no braces and no alias.
func isSimpleImport(content string, at int) bool {
	before := content[splice.LineStart(content, at):at]
	rest, _, _ := strings.Cut(content[at:splice.LineEnd(content, at)], "/") // up to any comment
	return !strings.Contains(before, "{") && !strings.Contains(rest, " as ")
}

func (r *renamer) renameDefinition(d descriptor.Definition) error {
	id, extension := d.Sym.File, path.Ext(d.Path)
	t, err := r.text(id)
	if err != nil {
		return err
	}
	if holds(r.rules.NamesFile, d.Def) && path.Base(d.Path) == r.old+extension {
		r.Moves[id] = path.Join(path.Dir(d.Path), r.name+extension)
	}
	replacement := r.name
	if d.Is(facts.Shorthand) {
		replacement = r.name + ": " + r.old
	}
	for ref := range d.File.RefsOn(r.old, facts.Lines{First: d.Line, Last: d.Line}) {
		if t.offset(ref) != int(d.NameAt) {
			continue
		}
		if ref.Shorthand && descriptor.IsMember(d.Def) {
			// The property of `{a}` is defined by the word that also reads the variable a.
			replacement = r.name + ": " + r.old
		} else if ref.Shorthand {
			// The variable of `const {a} = b` is defined by the word that also reads the property a.
			replacement = r.old + ": " + r.name
		} else if d.Is(facts.Inline) {
			// The `self.a = 1` that declares a field also refers to it.
			r.renamed[keyOf(id, ref)] = true
		} else if files := r.rules.Scopes.Files; files == descriptor.LinkedByUse || files == descriptor.RepeatedDeclarations {
			// A declaration refers to itself, which is how its counterparts find it.
			r.renamed[keyOf(id, ref)] = true
		}
	}
	return r.renameWord(id, int(d.NameAt), replacement)
}

// renameDestructors follows the class: a destructor stands in it, or is qualified by its name.
//
//	class Shape { ~Shape(); };
//	Shape::~Shape() {}
func (r *renamer) renameDestructors() error {
	for _, d := range r.named(destructorMark + r.old) {
		id := d.Sym.File
		isQualifier := func(s splice.Splice) bool { return int(d.Decl) <= s.Start && s.Start < int(d.NameAt) }
		if slices.ContainsFunc(r.Splices[id], isQualifier) || r.inGroup(facts.Sym{File: id, Def: d.Parent}) {
			if err := r.renameWord(id, int(d.NameAt)+len(destructorMark), r.name); err != nil {
				return err
			}
		}
	}
	return nil
}

// renameWord replaces the old name at an offset, unless that has been done.
func (r *renamer) renameWord(id facts.FileID, at int, replacement string) error {
	t, err := r.text(id)
	if err != nil {
		return err
	}
	if !t.hasWord(at, r.old) {
		return refuse("%s:%d does not spell the name as expected", r.src.Path(id), splice.LineOf(t.content, at))
	}
	if !r.isInSplice(id, at) {
		r.addSplice(id, splice.Splice{Start: at, End: at + len(r.old), Text: replacement})
	}
	return nil
}
