package move

import (
	"slices"
	"sync"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/moving"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// queueDrops turns the imports that a file drops into removals of text: of each one's item, or of the widest list,
// statement or block that has no other import left.
func queueDrops(f *moving.File) {
	if len(f.Dropped) == 0 {
		return
	}
	dropped := f.Dropped
	f.Dropped = nil
	keepsAny := func(s moving.Span) bool {
		return slices.ContainsFunc(f.Imports(), func(imp moving.Import) bool {
			isDropped := func(other moving.Import) bool { return itemOf(other) == itemOf(imp) }
			return s.Has(itemOf(imp).Start) && !slices.ContainsFunc(dropped, isDropped)
		})
	}
	var items []moving.Span
	for _, imp := range dropped {
		getsNewLine := slices.ContainsFunc(f.Changes, func(c moving.Change) bool { return imp.Block.Has(c.Start - 2) })
		switch {
		case imp.Block != moving.Span{} && !keepsAny(imp.Block) && !getsNewLine:
			f.Cuts = append(f.Cuts, imp.Block)
		case !keepsAny(imp.Statement):
			f.Cuts = append(f.Cuts, imp.Statement)
		default:
			item := itemOf(imp)
			for _, around := range imp.Items {
				if !keepsAny(around) {
					item = around
				}
			}
			items = append(items, item)
		}
	}
	for _, item := range items {
		f.Replace(f.WithComma(item, items), "")
	}
}

func itemOf(imp moving.Import) moving.Span {
	if len(imp.Items) == 0 {
		return imp.Statement
	}
	return imp.Items[0]
}

// An ImportDropper removes the imports that edits leave unused, in any number of files.
type ImportDropper struct{ index func() indexed }

// NewImportDropper makes one for the files of an index. It does no work until it is asked to drop.
func NewImportDropper(src account.Source) ImportDropper {
	return ImportDropper{sync.OnceValue(func() indexed { return newIndexed(src) })}
}

// Drop takes the edited text of an indexed file. In a language whose code cannot be moved, the text stays as it is.
func (d ImportDropper) Drop(id facts.FileID, edited string) (string, error) {
	path := d.index().src.Path(id)
	if language := lang.For(path); language == nil || language.Editing.Moving == nil {
		return edited, nil
	}
	e, err := newEngine(d.index(), id, path)
	if err != nil {
		return "", err
	}
	f, used, usedWithin := e.From, e.usedImports(), e.innerImports(true)
	f.Text = normalise(edited).text
	for place, imp := range e.innerImports(false) {
		if _, wasUsed := usedWithin[place]; wasUsed {
			f.Drop(imp)
		}
	}
	if err := flush(f); err != nil {
		return "", err
	}
	used[f] = slices.DeleteFunc(used[f], func(imp moving.Import) bool { return e.isImportedFrom(f, imp) })
	if err := e.dropUnused(used); err != nil {
		return "", err
	}
	return e.stored[f].restore(f.Text), e.failure
}

// innerImport tells an import inside a definition from all others, wherever the lines move.
type innerImport struct{ scope, name string }

// innerImports finds the imports inside the source's functions and inline modules that are needed there, or are not.
func (e *engine) innerImports(needed bool) map[innerImport]moving.Import {
	f, found := e.From, map[innerImport]moving.Import{}
	for _, imp := range f.Imports() {
		if imp.Level != moving.Local || imp.Exports || imp.Binds == "" {
			continue
		}
		id := f.Facts().Around(int32(f.Line(imp.Statement.Start)))
		if id == facts.NoDef {
			continue
		}
		scope := moving.Span{Start: int(f.Facts().Defs[id].Start), End: int(f.Facts().Defs[id].End)}
		if e.Needs(f, imp, scope.Has) == needed {
			found[innerImport{f.Facts().Qualified(id), imp.Binds}] = imp
		}
	}
	return found
}

// usedImports lists, for each file that is about to change, the imports that its code needs.
func (e *engine) usedImports() map[*moving.File][]moving.Import {
	used := map[*moving.File][]moving.Import{}
	for _, f := range slices.Clone(e.files) {
		isTouched := len(f.Changes)+len(f.Dropped) > 0 || slices.Contains(e.Sources(), f)
		if !isTouched || !f.IsNew() && !e.speaks(f.ID) {
			continue
		}
		for _, imp := range f.Imports() {
			if imp.Level == moving.Top && !imp.Exports && e.Needs(f, imp, moving.Everywhere) && !e.isImportedFrom(f, imp) {
				used[f] = append(used[f], imp)
			}
		}
	}
	return used
}

// isImportedFrom reports whether another module takes a name from the source, although that only imports it.
func (e *engine) isImportedFrom(f *moving.File, imp moving.Import) bool {
	if f != e.From || imp.Binds == "" || e.Needs(f, imp, e.Staying(f)) {
		return false
	}
	return repo.Once(e.before.Repo, suppliersKey{e.Rules, imp.Binds}, func() map[facts.Sym]bool { return e.suppliersOf(imp.Binds) })[resolve.Top(f.ID)]
}

type suppliersKey struct {
	*moving.Rules
	name string
}

// suppliersOf finds the modules from which another file takes a name.
func (e *engine) suppliersOf(name string) map[facts.Sym]bool {
	suppliers := map[facts.Sym]bool{}
	for _, id := range e.src.Mentioning(name) {
		if !e.speaks(id) {
			continue
		}
		add := func(module resolve.Module, ok bool) {
			if ok && module.Sym != resolve.Top(id) {
				suppliers[module.Sym] = true
			}
		}
		file, isBare := &moving.File{ID: id, Indexed: e.before.File(id)}, false
		for ref := range file.Indexed.RefsNamed(name) {
			use := moving.Use{File: file, Ref: ref}
			add(e.Qualifier(use))
			isBare = isBare || use.IsBare()
		}
		if isBare && len(e.before.Children(resolve.Top(id), name)) == 0 {
			for _, wildcard := range file.Indexed.Named(facts.Wildcard) {
				add(e.before.Eval(id, wildcard.Type).Module())
			}
		}
	}
	return suppliers
}

// dropUnused drops the imports that were needed and no longer are. One may have been needed only by another, as
// Python's TYPE_CHECKING is.
func (e *engine) dropUnused(used map[*moving.File][]moving.Import) error {
	for f, imports := range used {
		for again := true; again; {
			for _, imp := range f.Imports() {
				if imp.Level == moving.Top && slices.ContainsFunc(imports, imp.Same) && !e.Needs(f, imp, moving.Everywhere) {
					f.Drop(imp)
				}
			}
			before := f.Text
			if err := flush(f); err != nil {
				return err
			}
			again = f.Text != before
		}
	}
	return nil
}

// addWanted adds the imports that the files want, one at a time, so that each finds the others in place.
func (e *engine) addWanted() error {
	for _, f := range slices.Clone(e.files) {
		if err := flush(f); err != nil {
			return err
		}
		for len(f.Wanted) > 0 {
			imp := f.Wanted[0]
			f.Wanted = f.Wanted[1:]
			if !slices.ContainsFunc(f.Imports(), func(had moving.Import) bool { return had.Level == moving.Top && had.Same(imp) }) {
				e.Rules.Add(e.Move, f, imp)
			}
			if err := flush(f); err != nil {
				return err
			}
		}
	}
	return nil
}
