package rename

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"greppy/filters/edit/fit"
	"greppy/filters/edit/splice"
	"greppy/index/account"
	"greppy/index/bom"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/text/literal"
)

// repository is the source, with all that one rename has read of it.
type repository struct {
	src        account.Source
	repo       *repo.Repo
	root       string
	resolver   *resolve.Resolver
	accountant *account.Accountant

	texts        map[facts.FileID]*text
	searches     map[search][]fileText
	outsideFiles map[string][]*facts.File
	ancestry     map[facts.Sym]map[string]bool
}

// search is one question to FilesWith.
type search struct {
	language *lang.Language
	parts    string
}

type fileText struct {
	id      facts.FileID
	content string
}

func newRepository(src account.Source, root string) *repository {
	resolver := lang.NewResolver(src)
	return &repository{
		src: src, repo: repo.New(src), root: root, resolver: resolver, accountant: account.New(src, resolver),
		texts: map[facts.FileID]*text{}, searches: map[search][]fileText{},
		outsideFiles: map[string][]*facts.File{}, ancestry: map[facts.Sym]map[string]bool{},
	}
}

// languageOf is nil for a file in no language.
func (r *repository) languageOf(id facts.FileID) *lang.Language {
	return lang.Named(r.src.Language(id))
}

// text is a file's content, with the offset of each line.
type text struct {
	content string
	starts  []int
	prose   [][2]int32   // the comments and strings, once they are asked for
	words   map[int]bool // the same for the offsets of the old name, where the facts do not explain it
}

func newText(content string) *text {
	return &text{content: content, starts: splice.LineStarts(content)}
}

func (t *text) lineOf(at int) int32 { return int32(sort.SearchInts(t.starts, at+1)) }

func (t *text) offset(ref facts.Ref) int {
	return min(t.starts[min(int(ref.Line), len(t.starts))-1]+int(ref.Col)-1, len(t.content))
}

func (t *text) hasWord(at int, word string) bool {
	rest, ok := strings.CutPrefix(t.content[at:], word)
	return ok && (rest == "" || !diff.IsWordByte(rest[0]))
}

// read returns the text that a file's facts describe.
func (r *repository) read(id facts.FileID) (string, error) {
	raw, err := r.src.Read(id)
	return string(bom.Decode(raw)), err
}

func (r *repository) text(id facts.FileID) (*text, error) {
	if r.texts[id] == nil {
		content, err := r.read(id)
		if err != nil {
			return nil, err
		}
		r.texts[id] = newText(content)
	}
	return r.texts[id], nil
}

func (r *renamer) def(s facts.Sym) descriptor.Definition {
	f := r.src.Facts(s.File)
	return descriptor.Definition{Def: &f.Defs[s.Def], Sym: s, Path: r.src.Path(s.File), File: f, Renaming: r}
}

func (r *renamer) defs(symbols []facts.Sym) []descriptor.Definition {
	defs := make([]descriptor.Definition, len(symbols))
	for i, s := range symbols {
		defs[i] = r.def(s)
	}
	return defs
}

// named lists the definitions of a name that the rename's language sees, hidden ones too.
func (r *renamer) named(name string) (defs []descriptor.Definition) {
	files := slices.Concat(r.src.Defining(name), r.src.Mentioning(name))
	slices.Sort(files)
	for _, id := range slices.Compact(files) {
		if f := r.src.Facts(id); f != nil && r.language.Sees(lang.Named(f.Language)) {
			for def := range f.Named(name) {
				defs = append(defs, r.def(facts.Sym{File: id, Def: def}))
			}
		}
	}
	return defs
}

// foldCase makes the spellings of the old name equal where the language ignores case, and keeps every offset.
func (r *renamer) foldCase(text string) string {
	if !r.ignoresCase(r.first.Def) {
		return text
	}
	folded := []byte(text)
	for i, c := range folded {
		folded[i] = literal.Lower(c)
	}
	return string(folded)
}

// The rest implements descriptor.Renaming.

func (r *repository) Source() *repo.Repo          { return r.repo }
func (r *repository) Root() string                { return r.root }
func (r *renamer) Group() []descriptor.Definition { return r.group }
func (r *renamer) IsUsed() bool                   { return len(r.uses) > 0 }

func (r *repository) Text(id facts.FileID) string {
	t, err := r.text(id)
	if err != nil {
		return ""
	}
	return t.content
}

func (r *renamer) TypesNamed(name string) []descriptor.Definition {
	type typesKey string
	return repo.Once(r.repo, typesKey(name), func() []descriptor.Definition {
		return slices.Clip(slices.DeleteFunc(r.named(name), func(d descriptor.Definition) bool {
			return !d.Kind.IsType() && d.Kind != facts.Impl && d.Kind != facts.Module
		}))
	})
}

func (r *renamer) FilesWith(parts ...string) iter.Seq2[facts.FileID, string] {
	key := search{r.language, strings.Join(parts, "\x00")}
	found, ok := r.searches[key]
	if !ok {
		found = r.search(parts)
		r.searches[key] = found
	}
	return func(yield func(facts.FileID, string) bool) {
		for _, file := range found {
			if !yield(file.id, file.content) {
				return
			}
		}
	}
}

// search skips a file that cannot be read. The verb lists those among the places that the graph cannot see.
func (r *renamer) search(parts []string) (found []fileText) {
	for id := range facts.FileID(r.src.Len()) {
		if !r.language.SharesNames(r.languageOf(id)) {
			continue
		}
		content, err := r.read(id)
		if err != nil {
			continue
		}
		folded := r.foldCase(content)
		if slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(folded, r.foldCase(part)) }) {
			found = append(found, fileText{id, content})
		}
	}
	return found
}

func (r *repository) ParseOutside(dir string, isWanted func(name string) bool) []*facts.File {
	if files, ok := r.outsideFiles[dir]; ok {
		return files
	}
	var files []*facts.File
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isWanted(entry.Name()) {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			files = append(files, fit.Parse(entry.Name(), string(content)).Facts)
		}
	}
	r.outsideFiles[dir] = files
	return files
}
