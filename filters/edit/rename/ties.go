package rename

import (
	"slices"
	"sync"
	"sync/atomic"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/parallel"
	"greppy/index/resolve"
)

// findTies follows the values that carry a property, in a language where they pass for a type by their shape. The
// index does not say where values go, so the files that may handle them are extracted again.
func (r *renamer) findTies(d descriptor.Definition) error {
	if r.language.Rules.Typing != resolve.PropertyBags || !descriptor.IsMember(d.Def) || d.Is(facts.Private) {
		return nil
	}
	near := r.filesNearOldName()
	src := &traced{Source: r.src, files: map[facts.FileID]func() (*facts.File, error){}}
	// A file whose types only have keys is traced if a type leads there.
	for _, id := range slices.Concat(near, r.filesWithKeys()) {
		src.files[id] = sync.OnceValues(func() (*facts.File, error) { return r.trace(id) })
	}
	parallel.Map(near, src.Facts)
	r.ties = lang.NewResolver(src).Ties(near, r.old)
	if failure := src.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (r *renamer) filesWithKeys() (files []facts.FileID) {
	for id := range r.FilesWith(r.rules.KeysOperator) {
		if r.src.Parsed(id) {
			files = append(files, id)
		}
	}
	return files
}

func (r *renamer) trace(id facts.FileID) (*facts.File, error) {
	content, err := r.read(id)
	if err != nil {
		return nil, err
	}
	encoded, err := lang.Trace(r.src.Path(id), []byte(content), r.old)
	if err != nil {
		return nil, err
	}
	return encoded.File()
}

// traced is the repository with the traced facts of some files, which define the same as the indexed ones.
type traced struct {
	facts.Source
	files   map[facts.FileID]func() (*facts.File, error)
	failure atomic.Pointer[error]
}

func (t *traced) Facts(id facts.FileID) *facts.File {
	if trace := t.files[id]; trace != nil {
		f, err := trace()
		if err == nil {
			return f
		}
		t.failure.CompareAndSwap(nil, &err)
	}
	return t.Source.Facts(id)
}

// filesNearOldName lists the files that spell the old name, those that name a definition around one of its
// declarations, and those that name a definition which does that.
//
//	interface Item { label: string }
//	function show(item: Item) {}
//	show(first)   // this file names neither label nor Item
func (r *renamer) filesNearOldName() []facts.FileID {
	files := slices.Concat(r.src.Defining(r.old), r.src.Mentioning(r.old), r.src.Mentioning(facts.StringKey(r.old)))
	holders := map[string]bool{}
	for _, d := range r.named(r.old) {
		if descriptor.IsMember(d.Def) {
			holders[outermostName(d.File, d.Sym.Def)] = true
		}
	}
	users := map[string]bool{}
	for holder := range holders {
		for _, id := range r.src.Mentioning(holder) {
			files = append(files, id)
			for ref := range r.src.Facts(id).RefsNamed(holder) {
				users[outermostName(r.src.Facts(id), ref.In)] = true
			}
		}
	}
	for user := range users {
		files = append(files, r.src.Mentioning(user)...)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(id facts.FileID) bool { return !r.language.Sees(r.languageOf(id)) })
}

// outermostName is the name of the top-level definition around one, or "" for NoDef.
func outermostName(f *facts.File, id facts.DefID) (name string) {
	for ; id != facts.NoDef; id = f.Enclosing(id) {
		name = f.Defs[id].Name
	}
	return name
}

// tiesByMember has, for each member, the lists of those that must keep the same name as it.
func (r *renamer) tiesByMember() map[facts.Sym][]*[]facts.Sym {
	lists := map[facts.Sym][]*[]facts.Sym{}
	for _, tie := range r.ties {
		if tie.Kind == resolve.ToEachOther {
			for _, member := range tie.Members {
				lists[member] = append(lists[member], &tie.Members)
			}
		}
	}
	return lists
}

// followTies renames the words that are keys of the group's types, and lists the places where a library has a say.
func (r *renamer) followTies() error {
	for _, tie := range r.ties {
		if !slices.ContainsFunc(tie.Members, r.inGroup) {
			continue
		}
		use := resolve.Use{File: tie.File, Ref: tie.Ref, Certainty: resolve.Guess, Why: resolve.InString}
		use.Ref.Node = 0 // it is a node of the traced facts
		switch tie.Kind {
		case resolve.ToEachOther:
		case resolve.ToKey:
			replacement := r.name
			if tie.Ref.Shorthand {
				replacement += ": " + r.old
			}
			t, err := r.text(tie.File)
			if err == nil {
				err = r.renameWord(tie.File, t.offset(tie.Ref), replacement)
			}
			if err != nil {
				return err
			}
		case resolve.ToLibrary:
			use.Why = resolve.SameShape
			fallthrough
		case resolve.ToLikelyKey:
			r.Guesses = append(r.Guesses, use)
		}
	}
	return nil
}
