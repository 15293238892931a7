// Package repo answers questions about a repository's file list: what is in a
// directory, which manifest is nearest, which copy of a file is closest. Module rules
// are written with it. Paths are relative to the root, whose own path is "".
package repo

import (
	"iter"
	"path"
	"sort"
	"strings"
	"sync"

	"greppy/index/facts"
)

// Repo is one state of a repository. It is safe for concurrent use.
type Repo struct {
	facts.Source
	results sync.Map
}

// New wraps a source.
func New(src facts.Source) *Repo { return &Repo{Source: src} }

// Once computes a result for the whole repository the first time that key is asked for.
// Each caller keeps its keys apart by giving them a type of its own.
func Once[V any](p *Repo, key any, compute func() V) V {
	get, ok := p.results.Load(key)
	if !ok {
		get, _ = p.results.LoadOrStore(key, sync.OnceValue(compute))
	}
	return get.(func() V)()
}

type (
	definingKey string
	baseNameKey string
	byBaseKey   struct{}
)

// Defining is the source's list of the files that define a name, read once.
func (p *Repo) Defining(name string) []facts.FileID {
	return Once(p, definingKey(name), func() []facts.FileID { return p.Source.Defining(name) })
}

// Dir is a file's directory.
func (p *Repo) Dir(id facts.FileID) string { return ParentDir(p.Path(id)) }

// Under narrows an ascending list of files to those anywhere below dir.
func (p *Repo) Under(files []facts.FileID, dir string) []facts.FileID {
	if dir == "" {
		return files
	}
	prefix := dir + "/"
	from := sort.Search(len(files), func(i int) bool { return p.Path(files[i]) >= prefix })
	to := from
	for to < len(files) && strings.HasPrefix(p.Path(files[to]), prefix) {
		to++
	}
	return files[from:to]
}

// In narrows an ascending list of files to those directly in dir.
func (p *Repo) In(files []facts.FileID, dir string) (direct []facts.FileID) {
	for _, id := range p.Under(files, dir) {
		if len(p.Dir(id)) == len(dir) {
			direct = append(direct, id)
		}
	}
	return direct
}

// Files yields the files anywhere below dir, with their paths.
func (p *Repo) Files(dir string) iter.Seq2[facts.FileID, string] {
	return func(yield func(facts.FileID, string) bool) {
		from, to := facts.FileID(0), facts.FileID(p.Len())
		if dir != "" {
			from, to = p.firstFrom(dir+"/"), p.firstFrom(dir+"0") // '0' follows '/'
		}
		for id := from; id < to; id++ {
			if !yield(id, p.Path(id)) {
				return
			}
		}
	}
}

func (p *Repo) firstFrom(bound string) facts.FileID {
	return facts.FileID(sort.Search(p.Len(), func(i int) bool { return p.Path(facts.FileID(i)) >= bound }))
}

// A nameIndex is a source that finds files by their base name without a pass over all of them.
type nameIndex interface {
	FilesNamed(base string) []facts.FileID
}

// Named lists the files whose base name is base.
func (p *Repo) Named(base string) []facts.FileID {
	if source, ok := p.Source.(nameIndex); ok {
		return Once(p, baseNameKey(base), func() []facts.FileID { return source.FilesNamed(base) })
	}
	byBase := Once(p, byBaseKey{}, func() map[string][]facts.FileID {
		byBase := map[string][]facts.FileID{}
		for id, file := range p.Files("") {
			byBase[path.Base(file)] = append(byBase[path.Base(file)], id)
		}
		return byBase
	})
	return byBase[base]
}

// EndingIn lists the files whose path ends with the given one, as src/net/tcp.h does with net/tcp.h.
func (p *Repo) EndingIn(suffix string) (ids []facts.FileID) {
	for _, id := range p.Named(path.Base(suffix)) {
		if endsIn(p.Path(id), suffix) {
			ids = append(ids, id)
		}
	}
	return ids
}

func endsIn(file, suffix string) bool {
	rest, ok := strings.CutSuffix(file, suffix)
	return ok && (rest == "" || rest[len(rest)-1] == '/')
}

// FirstFile is the first of the paths that is a file of the repository.
func (p *Repo) FirstFile(paths ...string) (facts.FileID, bool) {
	for _, file := range paths {
		if id, ok := p.Lookup(file); ok {
			return id, true
		}
	}
	return 0, false
}

// Nearest finds a file with one of the names in dir, or in the closest directory above.
func (p *Repo) Nearest(dir string, names ...string) (facts.FileID, bool) {
	for ; ; dir = ParentDir(dir) {
		for _, name := range names {
			if id, ok := p.Lookup(Join(dir, name)); ok {
				return id, true
			}
		}
		if dir == "" {
			return 0, false
		}
	}
}

// Closest keeps the definitions whose files share most directories with the path from.
// Of two copies of a class or a macro, code means the one in its own part of the tree.
func (p *Repo) Closest(syms []facts.Sym, from string) []facts.Sym {
	return closest(syms, from, func(sym facts.Sym) string { return p.Path(sym.File) })
}

// ClosestFiles is Closest for whole files.
func (p *Repo) ClosestFiles(files []facts.FileID, from string) []facts.FileID {
	return closest(files, from, p.Path)
}

func closest[T any](all []T, from string, pathOf func(T) string) (best []T) {
	if len(all) < 2 {
		return all
	}
	most := -1
	for _, x := range all {
		shared := SharedDirs(pathOf(x), from)
		if shared > most {
			most, best = shared, nil
		}
		if shared == most {
			best = append(best, x)
		}
	}
	return best
}

// manifestKey has the type of the result, since one file may be read in two formats.
type manifestKey[M any] facts.FileID

// Manifest parses a build file once. One that cannot be read or parsed says nothing.
func Manifest[M any](p *Repo, id facts.FileID, parse func([]byte) (M, error)) M {
	return Once(p, manifestKey[M](id), func() M {
		data, _ := p.Read(id)
		m, _ := parse(data)
		return m
	})
}
