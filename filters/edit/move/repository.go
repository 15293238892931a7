package move

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"greppy/filters/edit/rename"
	"greppy/filters/edit/splice"
	"greppy/index/account"
	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/text"
)

// indexed is the repository as the index has it, with what has been worked out about that.
type indexed struct {
	src      account.Source
	resolver *resolve.Resolver
	before   *resolve.Binder
}

func newIndexed(src account.Source) indexed {
	resolver := lang.NewResolver(src)
	return indexed{src, resolver, resolver.Binder()}
}

// repository implements moving.Repository.
type repository struct {
	indexed
	language *lang.Language
	move     *moving.Move
	// after is good while the files have the paths in layout.
	after  *resolve.Binder
	layout []string

	files, created []*moving.File
	byID           map[facts.FileID]*moving.File
	stored         map[*moving.File]stored
	// renamed has the new names of the definitions that were renamed on the way.
	renamed map[facts.Sym]string
	// left are the places that those renames and the rules could not judge.
	left []resolve.Use
	// linksOf has the links of each file, and loadedBy all the modules that one loads, while cycles are checked.
	linksOf  map[*moving.File][]link
	loadedBy map[*moving.File]map[*moving.File]bool
	// compared has the files in which leftovers were placed.
	compared map[*moving.File]*comparison
	// failure is that of the first file that could not be read or parsed.
	failure error
}

// stored is how a file is kept on disk, and its text before the move.
type stored struct {
	mark, text string
	isCRLF     bool
}

func normalise(decoded string) stored {
	s := stored{mark: decoded[:bom.Len(decoded)], text: bom.Trim(decoded)}
	if breaks := strings.Count(s.text, "\n"); breaks > 0 && breaks == strings.Count(s.text, "\r\n") {
		s.text, s.isCRLF = strings.ReplaceAll(s.text, "\r\n", "\n"), true
	}
	return s
}

func (s stored) restore(text string) string {
	if s.isCRLF {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	return s.mark + text
}

func newRepository(index indexed, language *lang.Language) *repository {
	return &repository{
		indexed: index, language: language,
		byID: map[facts.FileID]*moving.File{}, stored: map[*moving.File]stored{}, renamed: map[facts.Sym]string{},
		compared: map[*moving.File]*comparison{},
	}
}

func (r *repository) Before() *resolve.Binder { return r.before }

func (r *repository) Resolver() *resolve.Resolver { return r.resolver }

func (r *repository) Original(f *moving.File) string { return r.stored[f].text }

func (r *repository) NameOf(sym facts.Sym) string {
	return cmp.Or(r.renamed[sym], r.before.Def(sym).Name)
}

func (r *repository) Leave(use moving.Use) {
	r.left = append(r.left, resolve.Use{File: use.File.ID, Ref: use.Ref, Certainty: resolve.Guess, Why: resolve.UnknownReceiver})
}

func (r *repository) After() *resolve.Binder {
	var layout []string
	for _, f := range r.relocated() {
		layout = append(layout, f.Path)
	}
	if r.after == nil || !slices.Equal(layout, r.layout) {
		r.after, r.layout = lang.NewResolver(r.draft()).Binder(), layout
	}
	return r.after
}

// relocated lists the files that are new or get another path.
func (r *repository) relocated() []*moving.File {
	files := slices.Concat(r.created, []*moving.File{r.move.From}, r.move.Along, r.move.Stubs)
	return slices.DeleteFunc(files, func(f *moving.File) bool { return f == nil || f.Path == f.Was })
}

func (r *repository) Open(id facts.FileID) *moving.File {
	if f := r.byID[id]; f != nil {
		return f
	}
	raw, err := r.src.Read(id)
	r.failure = cmp.Or(r.failure, err)
	s := normalise(string(bom.Decode(raw)))
	f := r.add(r.src.Path(id), s)
	f.ID, f.Was, f.Indexed, r.byID[id] = id, f.Path, r.before.File(id), f
	if s.mark == "" && !s.isCRLF {
		f.Extract = func(path, text string) *facts.File {
			if text == s.text {
				return f.Indexed
			}
			return r.extract(path, text)
		}
	}
	return f
}

func (r *repository) Create(path, text string) *moving.File {
	f := r.add(path, stored{isCRLF: r.stored[r.move.From].isCRLF})
	f.ID, f.Indexed, f.Text = resolve.NoSym.File, f.Extract(path, ""), text
	r.created = append(r.created, f)
	return f
}

func (r *repository) add(path string, s stored) *moving.File {
	f := &moving.File{Path: path, Text: s.text, Rules: r.move.Rules, Extract: r.extract}
	r.files, r.stored[f] = append(r.files, f), s
	return f
}

// extract gives no facts for a text that cannot be parsed, and the move then fails.
func (r *repository) extract(path, text string) *facts.File {
	if lang.For(path) == nil { // a script that only its first line tells
		path += r.language.Extensions[0]
	}
	encoded, err := lang.Extract(path, []byte(text))
	if err != nil {
		r.failure = cmp.Or(r.failure, moving.Refuse("%s: %v", path, err))
		encoded, _ = lang.Extract(path, nil)
	}
	f, err := encoded.File()
	r.failure = cmp.Or(r.failure, err)
	return f
}

func (r *repository) Find(path string) *moving.File {
	if id, ok := r.src.Lookup(path); ok && r.Open(id).Path == path {
		return r.Open(id)
	}
	for _, f := range r.relocated() {
		if f.Path == path {
			return f
		}
	}
	return nil
}

func (r *repository) Changed() []*moving.File {
	return slices.DeleteFunc(slices.Clone(r.files), func(f *moving.File) bool {
		return f.Path == f.Was && f.Text == r.stored[f].text && !f.Deleted
	})
}

// speaks reports whether a file goes by the rules of the move.
func (r *repository) speaks(id facts.FileID) bool {
	language := cmp.Or(lang.For(r.src.Path(id)), lang.Named(r.src.Language(id)))
	return language != nil && language.Editing.Moving == r.move.Rules && r.src.Parsed(id)
}

func (r *repository) ownFiles() (ids []int) {
	for id := range facts.FileID(r.src.Len()) {
		if r.speaks(id) {
			ids = append(ids, int(id))
		}
	}
	return ids
}

func (r *repository) FilesWith(word string) (files []*moving.File) {
	for _, line := range text.Word(r.src.Root(), r.src.Tree(), r.ownFiles(), word) {
		files = append(files, r.Open(facts.FileID(line.File)))
	}
	return slices.Compact(files)
}

// Importers asks the facts, which see through aliases, and the text, which has the imports that bind no name.
func (r *repository) Importers() []*moving.File {
	from := r.move.From
	stem, _, _ := strings.Cut(path.Base(from.Was), ".")
	dir := repo.ParentDir(from.Was)
	files := r.FilesWith(stem)
	standsForDir := r.Meant(moving.Written{File: from, Module: "."}) == from.Was
	if standsForDir && dir != "" {
		files = append(files, r.FilesWith(path.Base(dir))...)
	}
	for _, i := range r.ownFiles() {
		if id := facts.FileID(i); standsForDir && repo.Below(r.src.Path(id), dir) || r.imports(id, from.Was) {
			files = append(files, r.Open(id))
		}
	}
	slices.SortFunc(files, func(a, b *moving.File) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(files)
}

func (r *repository) imports(id facts.FileID, target string) bool {
	f := r.before.File(id)
	return slices.ContainsFunc(f.Defs, func(d facts.Def) bool {
		if d.Kind != facts.Import {
			return false
		}
		n := f.Node(d.Type)
		for n.Op == facts.OpMember {
			n = f.Node(n.A)
		}
		return n.Op == facts.OpModule && r.resolve(r.before, id, n.Name) == target
	})
}

func (r *repository) resolve(b *resolve.Binder, from facts.FileID, specifier string) string {
	if m, ok := r.language.Rules.Modules.Import(b, resolve.Top(from), specifier).Module(); ok && m.Sym.File >= 0 {
		return b.Path(m.Sym.File)
	}
	return ""
}

func (r *repository) Meant(w moving.Written) string {
	if w.File == nil || w.File.IsNew() || w.Module == "" {
		return ""
	}
	return r.resolve(r.before, w.File.ID, w.Module)
}

func (r *repository) WillMean(from *moving.File, specifier string) string {
	after := r.After()
	if id, ok := after.Lookup(from.Path); ok && specifier != "" {
		return r.resolve(after, id, specifier)
	}
	return ""
}

func (r *repository) Bind(f *moving.File, ref facts.Ref) resolve.Binding {
	return r.resolver.Bind(f.ID, ref)
}

func (r *repository) Uses(sym facts.Sym) (uses []moving.Use) {
	for _, use := range r.resolver.Uses(sym) {
		if r.speaks(use.File) {
			f := r.Open(use.File)
			uses = append(uses, moving.Use{File: f, Ref: use.Ref, At: f.Offset(use.Ref.Line, use.Ref.Col), Exact: use.Certainty == resolve.Exact})
		}
	}
	return uses
}

// Take asks what delete would remove, so that a licence above the definition stays, and a comment beside it goes along.
func (r *repository) Take(f *moving.File, s moving.Span) *moving.Piece {
	if cuts := cutLines(f, []moving.Span{s}); len(cuts) == 1 {
		cut := f.In(cuts[0].Span)
		s = moving.Span{Start: cuts[0].End - len(strings.TrimLeft(cut, blanks)), End: cuts[0].Start + len(strings.TrimRight(cut, blanks))}
	}
	for _, p := range r.move.Pieces {
		if p.File == f && p.Has(s.End-1) {
			return p
		}
	}
	piece := &moving.Piece{File: f, Span: s}
	r.move.Pieces = append(r.move.Pieces, piece)
	return piece
}

func (r *repository) Rename(sym facts.Sym, name string) error {
	if r.renamed[sym] == name {
		return nil
	}
	plan, err := rename.Make(rename.Request{Source: r.src, Root: r.src.Root(), Symbol: sym, Name: name})
	if refusal, ok := errors.AsType[*rename.Refusal](err); ok {
		return moving.Refuse("%s would have to become %s, but %s", r.before.File(sym.File).Qualified(sym.Def), name, refusal.Reason)
	} else if err != nil {
		return err
	}
	for _, s := range plan.Symbols {
		r.renamed[s] = name
	}
	r.left = append(r.left, plan.Guesses...)
	for id, splices := range plan.Splices {
		f := r.Open(id)
		starts := splice.LineStarts(r.stored[f].restore(f.Text))
		for _, s := range splices {
			line, _ := slices.BinarySearch(starts, s.Start+1)
			at := f.Offset(int32(line), int32(s.Start-starts[line-1]+1))
			f.Replace(moving.Span{Start: at, End: at + s.End - s.Start}, s.Text)
		}
	}
	return nil
}
