package store

import (
	"bytes"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/lang"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// A Snapshot is the index as of the moment it was opened. It lists all the
// repository's files, code or not, sorted by path. It is safe for concurrent
// use, and the slices that it returns must not be changed.
type Snapshot struct {
	root   string
	layers home.Layers
	m      *manifest
	// older is the manifest that m was made from, whose mappings m may share.
	older *manifest

	files   []atomic.Pointer[facts.File]
	mu      sync.RWMutex
	lookups [2]map[string][]facts.FileID
	repairs []func() []facts.Encoded // by segment; see repair
}

var _ facts.Source = (*Snapshot)(nil)

func newSnapshot(root string, layers home.Layers, m, older *manifest) *Snapshot {
	s := &Snapshot{
		root: root, layers: layers, m: m, older: older,
		files: make([]atomic.Pointer[facts.File], len(m.records)), lookups: [2]map[string][]facts.FileID{{}, {}},
	}
	for i := range m.segments {
		s.repairs = append(s.repairs, sync.OnceValue(func() []facts.Encoded { return s.repair(i) }))
	}
	return s
}

// Close releases the snapshot's mappings; a short-lived process need not bother.
// Paths, names and the Tree point into them, so clone what must outlive it.
func (s *Snapshot) Close() {
	s.m.release()
	if s.older != nil {
		s.older.release()
	}
}

// Root is the repository's absolute path.
func (s *Snapshot) Root() string { return s.root }

// Layers are the root's cache directories, where other indexes keep their files too.
func (s *Snapshot) Layers() home.Layers { return s.layers }

// Dir is the writable one of them, or "" where nothing can be stored.
func (s *Snapshot) Dir() string { return s.layers.Own }

// Tree is the file list, whose positions are the FileIDs.
func (s *Snapshot) Tree() *walk.Tree { return s.m.tree }

// Len is the number of files.
func (s *Snapshot) Len() int { return len(s.m.records) }

// Path is relative to the root, with forward slashes.
func (s *Snapshot) Path(id facts.FileID) string { return s.m.tree.Path(int(id)) }

// Size is a file's size in bytes.
func (s *Snapshot) Size(id facts.FileID) int64 { return s.Stamp(id).Size }

// Stamp is a file's size, times and inode.
func (s *Snapshot) Stamp(id facts.FileID) walk.Stamp { return s.m.tree.Stamp(int(id)) }

// Hash is the XXH3 of a file's bytes. For a binary, too large or unreadable
// file, which is not read, it is that of its stamp.
func (s *Snapshot) Hash(id facts.FileID) uint64 { return s.m.records[id].hash }

// Skip says why a file was left out of the graph, if it was.
func (s *Snapshot) Skip(id facts.FileID) Skip { return s.m.records[id].skip }

// Parsed reports, without decoding anything, whether the file has facts.
func (s *Snapshot) Parsed(id facts.FileID) bool { return s.m.records[id].state == parsed }

// Counts returns how many visible definitions and references a file has, without decoding it.
func (s *Snapshot) Counts(id facts.FileID) (definitions, references int) {
	return int(s.m.records[id].definitions), int(s.m.records[id].references)
}

// Language is the name of the language that a file's path or `#!` line indicates, or "".
func (s *Snapshot) Language(id facts.FileID) string {
	if language := lang.For(s.Path(id)); language != nil {
		return language.Name
	}
	if script := s.Facts(id); script != nil {
		return script.Language
	}
	return ""
}

// Lookup finds a file by its path.
func (s *Snapshot) Lookup(path string) (facts.FileID, bool) {
	i, ok := s.m.tree.Lookup(path)
	return facts.FileID(i), ok
}

// FilesNamed lists, in ascending order, the files whose last component is name.
func (s *Snapshot) FilesNamed(name string) (ids []facts.FileID) {
	for i := range s.m.tree.Named(name) {
		ids = append(ids, facts.FileID(i))
	}
	return ids
}

// Under returns the half-open range of the files at any depth below dir. The root is "" or ".".
func (s *Snapshot) Under(dir string) (from, to facts.FileID) {
	first, end := s.m.tree.Under(dir)
	return facts.FileID(first), facts.FileID(end)
}

// Read returns a file's bytes from the working tree, unless it is too large to hold.
func (s *Snapshot) Read(id facts.FileID) ([]byte, error) {
	if s.Size(id) > limits.EditedFileBytes {
		return nil, &fs.PathError{Op: "read", Path: s.Path(id), Err: syscall.EFBIG}
	}
	return readWhole(s.root, s.Path(id), s.Size(id))
}

// Facts returns a file's facts, the same value each time, or nil if it has none.
// Bodies are not unpacked until references are asked for.
func (s *Snapshot) Facts(id facts.FileID) *facts.File {
	if file := s.files[id].Load(); file != nil || !s.Parsed(id) {
		return file
	}
	r := s.m.records[id]
	g := s.m.segments[r.segment]
	d, ok := g.doc(r.doc)
	var decls []byte
	if ok {
		decls, ok = g.read(d.decls)
	}
	file, err := facts.Decode(decls, func() []byte {
		if bodies, ok := g.read(d.bodies); ok {
			return bodies
		}
		return s.repairs[r.segment]()[r.doc].Bodies
	})
	if !ok || err != nil {
		file, _ = s.repairs[r.segment]()[r.doc].File()
	}
	s.files[id].CompareAndSwap(nil, file)
	return s.files[id].Load()
}

// Defining lists, in ascending order, the files that define name.
func (s *Snapshot) Defining(name string) []facts.FileID { return s.lookup(defined, name) }

// Mentioning lists, in ascending order, the files that refer to name.
func (s *Snapshot) Mentioning(name string) []facts.FileID { return s.lookup(mentioned, name) }

func (s *Snapshot) lookup(t table, name string) []facts.FileID {
	s.mu.RLock()
	ids, ok := s.lookups[t][name]
	s.mu.RUnlock()
	if ok || !storable(name) {
		return ids
	}
	framed := []byte("\x00" + name + "\x00")
	for i, g := range s.m.segments {
		if list, ok := g.postings(t, framed); ok {
			ids = s.appendOwners(ids, i, list)
			continue
		}
		docs := s.repairs[i]()
		for doc := range docs {
			if _, ok := slices.BinarySearch(*t.of(&docs[doc]), name); ok {
				ids = append(ids, s.m.owners[i][doc])
			}
		}
	}
	slices.Sort(ids)
	ids = slices.Clip(ids)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lookups[t][name] = ids
	return ids
}

func (s *Snapshot) appendOwners(ids []facts.FileID, segment int, list []byte) []facts.FileID {
	owners := s.m.owners[segment]
	for doc := range eachDoc(list) {
		if doc < len(owners) && owners[doc] != noFile {
			ids = append(ids, owners[doc])
		}
	}
	return ids
}

// DefinedNames yields each name that some file defines, once, in ascending order.
// To filter them by a substring, DefinedContaining is many times faster.
func (s *Snapshot) DefinedNames() iter.Seq[string] { return slices.Values(s.DefinedContaining("")) }

// DefinedContaining returns, in ascending order, the distinct defined names that
// contain part, ignoring the case of ASCII letters.
func (s *Snapshot) DefinedContaining(part string) []string {
	lower := appendLower(nil, []byte(part))
	runs := make([][]string, len(s.m.segments))
	var group sync.WaitGroup
	for i := range runs {
		group.Go(func() { runs[i] = s.definedIn(i, lower) })
	}
	group.Wait()
	return union(runs)
}

func (s *Snapshot) definedIn(segment int, lower []byte) (names []string) {
	var ids []facts.FileID
	if s.m.segments[segment].scanDefined(lower, func(name string, list []byte) {
		ids = s.appendOwners(ids[:0], segment, list)
		if len(ids) > 0 {
			names = append(names, name)
		}
	}) {
		return names
	}
	names = nil
	for _, doc := range s.repairs[segment]() {
		for _, name := range doc.Defined {
			if storable(name) && bytes.Contains(appendLower(nil, []byte(name)), lower) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// union merges sorted sets.
func union(runs [][]string) []string {
	if len(runs) <= 1 {
		return slices.Concat(runs...)
	}
	a, b := union(runs[:len(runs)/2]), union(runs[len(runs)/2:])
	merged := make([]string, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		order := strings.Compare(a[0], b[0])
		if order <= 0 {
			merged, a = append(merged, a[0]), a[1:]
		} else {
			merged = append(merged, b[0])
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}
