// Package walk lists a repository's files as git does, and keeps that list
// current for the price of one stat a file, or less where a watcher vouches for directories.
package walk

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"greppy/index/flat"
)

// A Tree is the regular files that `git ls-files -co --exclude-standard` lists in each
// of its work trees, sorted bytewise by path, with what is needed to notice any change to them.
// It is immutable, and is read in place from one flat frame of these sections:
//
//	head     one record
//	text     every path, relative to the root, each followed by a NUL for the kernel
//	files    path and stamp, sorted by path
//	dirs     path, stamps, and ranges in members and omitted; sorted by path
//	members  the positions of files, grouped by directory
//	omitted  path and reason, grouped by directory
//	watches  absolute path and stamp of the files outside the tree that rules came from, grouped by work tree
//	lists    paths that git named, each followed by a NUL
//	trees    the work trees: directory, and ranges in watches and lists; sorted by directory
//	sums     for each directory, see Dir.Sum
//	apart    the positions of the directories that were not entered
//	byName   for each file, a hash of its last component u32 above its position u32; sorted
type Tree struct {
	data      []byte
	head      head
	text      string
	files     []stamped
	dirs      []directory
	members   []uint32
	omitted   []omission
	watches   []stamped
	lists     string
	workTrees []workTreeRecord
	sums      []uint64
	apart     []uint32
	byName    []uint64
}

// Format names the encoding of a Tree and its version.
const Format = "greppy tree 4"

type head struct {
	scanned int64  // nanoseconds, taken before the first stat
	digest  uint64 // see Digest
}

type extent struct{ from, to uint32 }

type workTreeRecord struct {
	dir                        span
	rulesHash                  uint64 // see repository.rulesHash
	watches                    extent
	forced, submodules, sparse extent // see workTree and tracked
}

// A span is a path in the text, and the offset in that path of its last component.
type span struct {
	at         uint32
	size, name uint16
}

type stamped struct {
	path  span
	stamp Stamp
}

type directory struct {
	stamped
	rules            Stamp // of its .gitignore; zero without one
	members, omitted extent
	notEntered       Reason // why it was not entered, if it was not
}

type omission struct {
	path   span
	reason Reason
	dir    uint64 // 1 for a directory
}

// A Reason says why something is not in the tree.
type Reason uint64

// The reasons.
const (
	Ignored       Reason = iota + 1 // by an ignore rule
	Control                         // .git and its like
	Symlink                         // followed, it would repeat files or leave the root
	Special                         // a FIFO, socket or device
	Nested                          // a repository that the one around it does not track: a root of its own
	Unreadable                      // a directory that cannot be listed
	Worktree                        // a second checkout of a repository that the tree has: a root of its own
	Uninitialised                   // a submodule without its files
	Sparse                          // tracked, and outside the sparse checkout
	Superproject                    // the repository that has the root as a submodule
)

func (r Reason) String() string {
	return [...]string{
		"", "ignored", "version control", "symlink", "not a regular file", "nested repository", "unreadable",
		"nested repository", "submodule not initialised", "outside the sparse checkout", "superproject",
	}[r]
}

// An Omission is an entry on disk that the tree does not cover. Nothing below
// an omitted directory is listed.
type Omission struct {
	Path   string
	Reason Reason
	Dir    bool
}

// Written is the path, with a slash after that of a directory.
func (o Omission) Written() string {
	if o.Dir {
		return o.Path + "/"
	}
	return o.Path
}

// Decode opens the tree at the start of data, which must not change afterwards.
func Decode(data []byte, open flat.Opener) (*Tree, error) {
	s, rest, err := open(data, Format, 12)
	if err != nil {
		return nil, err
	}
	heads := flat.Records[head](s[0])
	if len(heads) != 1 {
		return nil, flat.ErrDamaged
	}
	return &Tree{
		data: data[:len(data)-len(rest)], head: heads[0], text: flat.String(s[1]),
		files: flat.Records[stamped](s[2]), dirs: flat.Records[directory](s[3]), members: flat.Records[uint32](s[4]),
		omitted: flat.Records[omission](s[5]), watches: flat.Records[stamped](s[6]), lists: flat.String(s[7]),
		workTrees: flat.Records[workTreeRecord](s[8]), sums: flat.Records[uint64](s[9]), apart: flat.Records[uint32](s[10]),
		byName: flat.Records[uint64](s[11]),
	}, nil
}

// Bytes is the encoding that Decode opens.
func (t *Tree) Bytes() []byte { return t.data }

// Len is the number of files.
func (t *Tree) Len() int { return len(t.files) }

// Path is that of file i: relative to the root, with forward slashes.
func (t *Tree) Path(i int) string { return t.path(t.files[i].path) }

// Stamp is that of file i.
func (t *Tree) Stamp(i int) Stamp { return t.files[i].stamp }

// Racy reports whether file i was written so shortly before the scan that a
// further write could leave its stamp as it is. What was read from such a file
// must be read again next time, even under an equal stamp.
func (t *Tree) Racy(i int) bool { return t.files[i].stamp.Racy(t.head.scanned) }

// Settling returns how long after the scan its racy files can be trusted; 0 if it has none.
func (t *Tree) Settling() (wait time.Duration) {
	for i, f := range t.files {
		if t.Racy(i) {
			wait = max(wait, time.Duration(f.stamp.tick()))
		}
	}
	return wait
}

// Scanned is when the scan began, in nanoseconds since 1970.
func (t *Tree) Scanned() int64 { return t.head.scanned }

// Digest is equal for two trees only if they list the same files with the same
// content: it covers paths and stamps, and the time of the scan if any is racy.
func (t *Tree) Digest() uint64 { return t.head.digest }

// Lookup finds a file by its path. If there is none, i is where it would be.
func (t *Tree) Lookup(path string) (i int, ok bool) {
	i = sort.Search(len(t.files), func(i int) bool { return t.Path(i) >= path })
	return i, i < len(t.files) && t.Path(i) == path
}

// LookupAt is Lookup for a file that is likely to be at a certain position.
func (t *Tree) LookupAt(likely int, path string) (i int, ok bool) {
	if likely >= 0 && likely < len(t.files) && t.Path(likely) == path {
		return likely, true
	}
	return t.Lookup(path)
}

// Named yields, in ascending order, the files whose last component is name.
func (t *Tree) Named(name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		key := nameKey(name)
		from, _ := slices.BinarySearch(t.byName, key)
		for _, entry := range t.byName[from:] {
			if i := int(uint32(entry)); entry>>32 != key>>32 || t.name(t.files[i].path) == name && !yield(i) {
				return
			}
		}
	}
}

func nameKey(name string) uint64 { return xxh3.HashString(name) << 32 }

// Under returns the half-open range of the files at any depth below dir.
// The root is "" or ".".
func (t *Tree) Under(dir string) (from, to int) {
	dir = strings.TrimSuffix(dir, "/")
	if dir == "" || dir == "." {
		return 0, len(t.files)
	}
	from, _ = t.Lookup(dir + "/")
	to, _ = t.Lookup(dir + string('/'+rune(1)))
	return from, to
}

// Dirs yields the directories whose every entry is a file of the tree, another
// of these directories, or omitted. They are sorted, and the root is "".
func (t *Tree) Dirs() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range t.dirs {
			if d := &t.dirs[i]; d.notEntered == 0 && !yield(t.path(d.path)) {
				return
			}
		}
	}
}

// WorkTrees yields the root, as "", and the directory of each repository that is part of it.
func (t *Tree) WorkTrees() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, w := range t.workTrees {
			if !yield(t.path(w.dir)) {
				return
			}
		}
	}
}

// HasWorkTree reports whether WorkTrees yields dir.
func (t *Tree) HasWorkTree(dir string) bool {
	_, ok := t.findWorkTree(dir)
	return ok
}

// Omitted yields everything on disk that the tree leaves out, in no particular order.
func (t *Tree) Omitted() iter.Seq[Omission] {
	return func(yield func(Omission) bool) {
		for _, o := range t.omitted {
			if !yield(Omission{t.path(o.path), o.reason, o.dir != 0}) {
				return
			}
		}
		for _, i := range t.apart {
			if d := &t.dirs[i]; !yield(Omission{t.path(d.path), d.notEntered, true}) {
				return
			}
		}
	}
}

func (t *Tree) path(s span) string { return t.text[s.at : s.at+uint32(s.size)] }
func (t *Tree) name(s span) string { return t.path(s)[s.name:] }

// terminated returns the path with its NUL.
func (t *Tree) terminated(s span) string { return t.text[s.at : s.at+uint32(s.size)+1] }

func (t *Tree) membersOf(d *directory) []uint32 { return t.members[d.members.from:d.members.to] }

func (t *Tree) fields(e extent) []string { return splitFields(t.lists[e.from:e.to]) }

func (t *Tree) trackedIn(w workTreeRecord) tracked {
	return tracked{t.fields(w.submodules), t.fields(w.sparse)}
}

func (t *Tree) findWorkTree(dir string) (workTreeRecord, bool) {
	i, ok := sort.Find(len(t.workTrees), func(i int) int { return strings.Compare(dir, t.path(t.workTrees[i].dir)) })
	if !ok {
		return workTreeRecord{}, false
	}
	return t.workTrees[i], true
}

func (t *Tree) findDir(path string) (int, bool) {
	i := sort.Search(len(t.dirs), func(i int) bool { return t.path(t.dirs[i].path) >= path })
	return i, i < len(t.dirs) && t.path(t.dirs[i].path) == path
}
