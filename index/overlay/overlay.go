// Package overlay shows a repository with some files written, added or taken away, so that names can be bound in a state
// that the index does not have.
package overlay

import (
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
)

// File is the new state of a path. A nil *File takes the path away.
type File struct {
	Text []byte
	// Encoded and Facts are nil for a file that is not in the graph.
	Encoded *facts.Encoded
	Facts   *facts.File
}

// Source is a facts.Source. Its file ids are its own.
type Source struct {
	base    facts.Source
	paths   []string
	inBase  []facts.FileID // by id here
	idsHere []facts.FileID // by id in the base
	files   map[facts.FileID]*File
	// defining and mentioning amend the base's lists of files.
	defining, mentioning names
}

const none facts.FileID = -1

// New lays files, by path, over a base.
func New(base facts.Source, files map[string]*File) *Source {
	s := &Source{base: base, files: map[facts.FileID]*File{}, idsHere: slices.Repeat([]facts.FileID{none}, base.Len())}
	var added []string
	for path, f := range files {
		if _, ok := base.Lookup(path); !ok && f != nil {
			added = append(added, path)
		}
	}
	slices.Sort(added)
	add := func(path string, inBase facts.FileID) {
		f, isChanged := files[path]
		if isChanged && f == nil {
			return
		}
		id := facts.FileID(len(s.paths))
		s.paths, s.inBase = append(s.paths, path), append(s.inBase, inBase)
		if isChanged {
			s.files[id] = f
		} else {
			s.idsHere[inBase] = id
		}
	}
	for id := range facts.FileID(base.Len()) {
		for ; len(added) > 0 && added[0] < base.Path(id); added = added[1:] {
			add(added[0], none)
		}
		add(base.Path(id), id)
	}
	for _, path := range added {
		add(path, none)
	}
	s.defining.inBase, s.defining.inFile = base.Defining, func(e *facts.Encoded) []string { return e.Defined }
	s.mentioning.inBase, s.mentioning.inFile = base.Mentioning, func(e *facts.Encoded) []string { return e.Mentioned }
	return s
}

// Len is the number of files.
func (s *Source) Len() int { return len(s.paths) }

// Path is relative to the root.
func (s *Source) Path(id facts.FileID) string { return s.paths[id] }

// Lookup finds a file by its path.
func (s *Source) Lookup(path string) (facts.FileID, bool) {
	at, ok := slices.BinarySearchFunc(s.paths, path, strings.Compare)
	return facts.FileID(at), ok
}

// Facts returns nil for a file that is not in the graph.
func (s *Source) Facts(id facts.FileID) *facts.File {
	if f := s.files[id]; f != nil {
		return f.Facts
	}
	return s.base.Facts(s.inBase[id])
}

// Read returns a file's bytes.
func (s *Source) Read(id facts.FileID) ([]byte, error) {
	if f := s.files[id]; f != nil {
		return f.Text, nil
	}
	return s.base.Read(s.inBase[id])
}

// InBase is the id that the base has for a file's path.
func (s *Source) InBase(id facts.FileID) facts.FileID { return s.inBase[id] }

// Defining lists the files that define a name.
func (s *Source) Defining(name string) []facts.FileID { return s.defining.lookup(s, name) }

// Mentioning lists the files that refer to a name.
func (s *Source) Mentioning(name string) []facts.FileID { return s.mentioning.lookup(s, name) }

// names is one table from names to files.
type names struct {
	inBase func(name string) []facts.FileID
	inFile func(*facts.Encoded) []string

	once    sync.Once
	laid    map[string][]facts.FileID // of the files that are laid over the base
	answers sync.Map
}

func (n *names) lookup(s *Source, name string) []facts.FileID {
	if ids, ok := n.answers.Load(name); ok {
		return ids.([]facts.FileID)
	}
	n.once.Do(func() {
		n.laid = map[string][]facts.FileID{}
		for id, f := range s.files {
			if f.Encoded == nil {
				continue
			}
			for _, name := range n.inFile(f.Encoded) {
				n.laid[name] = append(n.laid[name], id)
			}
		}
	})
	ids := slices.Clone(n.laid[name])
	for _, id := range n.inBase(name) {
		if here := s.idsHere[id]; here != none {
			ids = append(ids, here)
		}
	}
	slices.Sort(ids)
	ids = slices.Clip(ids)
	n.answers.Store(name, ids)
	return ids
}
