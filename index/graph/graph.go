// Package graph is what the verbs ask about code: which definition a name or a
// line means, what it says about itself, who uses it and what it uses. It joins
// the stored facts, the resolver and the working tree's text, and computes
// nothing until it is asked. Everything here is safe for concurrent use.
//
// Definitions that have the same name are namesakes. Those that also share a file and an owner are overloads, a word that here
// covers a getter and its setter, and the versions of a function for several platforms, too.
package graph

import (
	"iter"
	"sync"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/kept"
	"greppy/index/lang"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
)

// Source is the part of a *store.Snapshot that a graph stands on.
type Source interface {
	account.Source
	DefinedNames() iter.Seq[string]
	DefinedContaining(part string) []string
}

// Graph answers questions about one current view of a repository.
type Graph struct {
	// ResolvePath, if set, turns the file part of a name such as "../a.go::F" into
	// a path relative to the root. It returns "" for a path that names no file,
	// which is then tried as a suffix.
	ResolvePath func(written string) (string, error)
	// External says that the files are not the repository's.
	External bool
	// Kept, if set, holds costly results from one query to the next. It must be of the graph's own source.
	Kept *kept.Results

	src        Source
	repo       *repo.Repo
	resolver   func() *resolve.Resolver
	accountant func() *account.Accountant
	texts      memo[facts.FileID, fileText]
	lineLists  memo[facts.FileID, [][]byte]
	clashes    memo[fileName, map[string]bool]
	suffixes   memo[fileName, map[facts.DefID]string]
	attached   memo[facts.FileID, map[string][]Symbol]
	blocks     memo[facts.FileID, []Symbol]
	calls      memo[facts.FileID, map[facts.DefID][]facts.Ref]
	called     memo[facts.FileID, [][]calledName]
	imports    knownImports
}

// New makes a graph over src.
func New(src Source) *Graph {
	g := &Graph{src: src, repo: repo.New(src), resolver: sync.OnceValue(func() *resolve.Resolver { return lang.NewResolver(src) })}
	g.accountant = sync.OnceValue(func() *account.Accountant { return account.New(src, g.resolver()) })
	return g
}

// Symbol wraps a definition's position. Its Def may be facts.NoDef.
func (g *Graph) Symbol(sym facts.Sym) Symbol { return Symbol{sym, g} }

// Locate returns the innermost definition at a line of a file, whose path is
// relative to the root. Where there is none, ok is false, and the symbol is the
// file's top level, or the zero Symbol if the repository has no such file.
func (g *Graph) Locate(path string, line int) (s Symbol, ok bool) {
	id, found := g.src.Lookup(path)
	if !found {
		return Symbol{}, false
	}
	return g.LocateIn(id, line)
}

// LocateIn is Locate for a file that is already looked up.
func (g *Graph) LocateIn(file facts.FileID, line int) (s Symbol, ok bool) {
	s = g.Symbol(facts.Sym{File: file, Def: facts.NoDef})
	if f := g.src.Facts(file); f != nil && line == int(int32(line)) {
		s.Sym.Def = f.At(int32(line))
	}
	return s, s.IsDefinition()
}

// Outline lists a file's definitions in source order. It is empty for a file
// that is not in the graph.
func (g *Graph) Outline(file facts.FileID) []Symbol {
	f := g.src.Facts(file)
	if f == nil {
		return nil
	}
	var symbols []Symbol
	for id := range f.Definitions() {
		symbols = append(symbols, g.Symbol(facts.Sym{File: file, Def: id}))
	}
	sortByPosition(symbols)
	return symbols
}

// Named lists every definition whose own name is exactly name, by position. It leaves out the secondary ones.
func (g *Graph) Named(name string) []Symbol { return g.named(name, (*facts.Def).Visible) }

// A rank tells the definitions that a lookup may find from the others.
type rank func(*facts.Def) bool

func isSecondary(d *facts.Def) bool { return d.Is(facts.Secondary) }

func (g *Graph) named(name string, among rank) []Symbol {
	files := g.src.Defining(name)
	const worthSharing = 16
	if len(files) >= worthSharing {
		parallel.Map(files, g.src.Facts)
	}
	var symbols []Symbol
	for _, file := range files {
		symbols = g.appendNamed(symbols, file, name, among)
	}
	sortByPosition(symbols)
	return symbols
}

func (g *Graph) appendNamed(symbols []Symbol, file facts.FileID, name string, among rank) []Symbol {
	if f := g.src.Facts(file); f != nil {
		for id, d := range f.Named(name) {
			if among(d) {
				symbols = append(symbols, g.Symbol(facts.Sym{File: file, Def: id}))
			}
		}
	}
	return symbols
}

// memo computes each key's value once, however many goroutines ask at a time.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	entry, ok := m.entries.Load(key)
	if !ok {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValue(compute))
	}
	return entry.(func() V)()
}

func (m *memo[K, V]) forget(key K) { m.entries.Delete(key) }
