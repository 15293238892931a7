package dangling

import (
	"slices"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/specifier"
)

// Importers knows which files an edit of another can break, in the languages whose imports name files.
type Importers struct {
	state
	// byTarget has the importers of each path, among the files of the languages that have been read.
	byTarget map[string][]string
	isRead   map[string]bool
}

// NewImporters reads nothing yet.
func NewImporters(index graph.Source) *Importers {
	return &Importers{state{repo.New(index), lang.NewResolver(index)}, map[string][]string{}, map[string]bool{}}
}

// Of lists the files that import one directly.
func (im *Importers) Of(path string) []string {
	language := lang.For(path)
	if language == nil || im.isRead[language.Name] {
		return im.byTarget[path]
	}
	var ids []facts.FileID
	var seeing []string
	for id := range facts.FileID(im.Len()) {
		if other := lang.For(im.Path(id)); other.Sees(language) && !im.isRead[other.Name] {
			ids, seeing = append(ids, id), append(seeing, other.Name)
		}
	}
	for _, name := range append(seeing, language.Name) {
		im.isRead[name] = true
	}
	for i, targets := range parallel.Map(ids, im.imported) {
		for _, target := range targets {
			im.byTarget[target] = append(im.byTarget[target], im.Path(ids[i]))
		}
	}
	return im.byTarget[path]
}

// imported lists the files that a file imports.
func (im *Importers) imported(id facts.FileID) (targets []string) {
	file := im.Facts(id)
	raw, err := im.Read(id)
	// A file that differs from the index is one of the edit's own.
	if file == nil || err != nil {
		return nil
	}
	for _, s := range specifier.In(file, string(bom.Decode(raw))) {
		if target, _ := (importer{im.state, id}).leadsTo(s); target != "" {
			targets = append(targets, target)
		}
	}
	// An imported name may be a file itself, as in `from pkg import lib`.
	for i := range file.Defs {
		if d := &file.Defs[i]; d.Kind == facts.Import {
			if m, ok := im.ModuleOf(id, d.Type); ok && m.Sym != resolve.NoSym {
				targets = append(targets, im.Path(m.Sym.File))
			}
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}
