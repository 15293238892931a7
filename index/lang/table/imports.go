package table

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
)

// namespace opens a hidden module for each part of a name. Without a body, it stays
// open for the rest of the file.
func (w *walker) namespace(parts []node, body node) {
	outer := w.Current
	if w.Package == "" {
		w.Package = strings.Join(texts(parts), ".")
	}
	for _, part := range parts {
		w.Current = w.Hide(facts.Module, part.Text(), part.Start(), 0)
	}
	if body.Ok() {
		w.children(body)
		w.Current = outer
	}
}

// absolute is the thing with a fully qualified name.
func (w *walker) absolute(parts []node) term {
	if len(parts) == 0 {
		return term{}
	}
	last := parts[len(parts)-1]
	return term{value: w.Member(w.Module(strings.Join(texts(parts[:len(parts)-1]), ".")), last.Text(), facts.Any), name: last}
}

// imports binds a name, or with "*" all the names inside the target.
func (w *walker) imports(name string, target term) {
	w.Hide(facts.Import, name, target.name.Start(), w.record(target, extract.AsImport))
}

// include notes that the file takes in another, by the path that it writes.
func (w *walker) include(path string, n node) {
	w.Hide(facts.Import, facts.Include, n.Start(), w.Module(strings.Trim(path, `"'<>`)))
}
