package walk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"greppy/schema/limits"
)

// ErrTooMany reports a tree that is past the limit on entries.
var ErrTooMany = errors.New("ignore what is not source in .gitignore, or name a smaller tree with --root DIR")

// Scan returns the current tree of root, an absolute path. Given an earlier
// tree of the same root, it reads only the directories that changed since, and
// returns that very tree if nothing did.
func Scan(root string, old *Tree) (*Tree, error) { return Rescan(root, old, nil) }

// Rescan is Scan without a look at the directories of old that are vouched for. Git's index and
// settings, and the ignore files outside the tree, are checked all the same.
func Rescan(root string, old *Tree, vouched Vouched) (*Tree, error) {
	scanned := time.Now().UnixNano()
	fd, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: root, Err: err}
	}
	defer unix.Close(fd)
	s := &scanner{root: root, fd: fd, old: cmp.Or(old, &Tree{})}
	if old != nil {
		gitUnchanged := old.unchanged(old.watches)
		s.changes = old.check(fd, unvouched(nil, 0, len(old.dirs), vouched))
		if gitUnchanged && s.none() {
			return old, nil
		}
		if gitUnchanged && s.sameEntries() {
			return old.restamped(scanned, s.files, s.dirStamps)
		}
	}
	return s.walk(scanned)
}

// A scanner makes one new tree.
type scanner struct {
	root string
	fd   int
	old  *Tree
	changes
	dirStamps map[int]Stamp

	children map[string][]string // the old tree's directories, by parent
	entries  atomic.Int64
	group    errgroup.Group
}

// A node is a directory of the new tree.
type node struct {
	path         string
	stamp, rules Stamp
	notEntered   Reason
	hasGit       bool      // below the root
	tree         *workTree // if it is the top of one
	entries      []entry   // sorted by key
}

type entry struct {
	key     string // the name, with a slash for a directory, so that keys sort as paths do
	stamp   Stamp
	omitted Reason
	dir     *node
}

// scope is what a directory inherits from its parent.
type scope struct {
	tree  *workTree
	rules func() *rules // lazy, because an unchanged directory needs none
	// rulesChanged is set below a change of rules, where no earlier verdict holds.
	rulesChanged bool
	// ignored is set inside an ignored directory that is entered for its tracked files.
	ignored bool
}

func (s *scanner) walk(scanned int64) (*Tree, error) {
	s.children = map[string][]string{}
	for _, d := range s.old.dirs {
		if dir := s.old.path(d.path); dir != "" {
			parent := dir[:max(int(d.path.name)-1, 0)]
			s.children[parent] = append(s.children[parent], s.old.name(d.path))
		}
	}
	top := &node{tree: s.openWorkTree("")}
	s.group.SetLimit(2 * runtime.GOMAXPROCS(0))
	s.group.Go(func() error { return s.visit(top, top.tree.scope()) })
	if err := s.group.Wait(); err != nil {
		return nil, err
	}
	return encode(top, scanned)
}

// visit fills in a directory, from the old tree if it is unchanged and otherwise from the disk, and then those below it.
func (s *scanner) visit(n *node, in scope) error {
	i, known := s.old.findDir(n.path)
	var listed []fs.DirEntry
	var dir *os.File
	unchanged := known && !in.rulesChanged && !s.dirs[i]
	if _, wasTop := s.old.findWorkTree(n.path); wasTop && n.tree == nil {
		n.tree = s.openWorkTree(n.path)
		unchanged = unchanged && !n.tree.stale && !n.tree.differs
		in.rulesChanged = true // in case it is a repository no more
	}
	if unchanged {
		s.reuse(n, &s.old.dirs[i])
	} else {
		var err error
		if dir, listed, err = s.list(n); err != nil {
			return err
		}
		dir = s.place(n, dir, in.tree)
	}
	if n.tree != nil {
		in = n.tree.scope()
	}
	if !unchanged {
		in.rulesChanged = in.rulesChanged || !known || s.old.dirs[i].notEntered != n.notEntered || !s.old.trusts(s.old.dirs[i].rules, n.rules)
	}
	if in.rulesChanged {
		in.tree.rulesChanged.Store(true)
	}
	if outer, tree := in.rules, in.tree; n.rules != (Stamp{}) {
		in.rules = sync.OnceValue(func() *rules {
			return tree.repo().extend(outer(), readSmall(filepath.Join(s.root, n.path, ruleFile)), tree.fromTop(join(n.path, "")))
		})
	}
	if dir != nil {
		s.classify(n, int(dir.Fd()), listed, in)
		_ = dir.Close()
	}
	if s.entries.Add(int64(len(n.entries))) > limits.TreeEntries {
		return fmt.Errorf("%s holds more than %d files; %w", s.root, limits.TreeEntries, ErrTooMany)
	}
	slices.SortFunc(n.entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	return s.descend(n, in, unchanged)
}

// place decides whether a directory that was just listed starts a work tree, or stays apart. It returns no file for the latter.
func (s *scanner) place(n *node, dir *os.File, around *workTree) *os.File {
	if n.hasGit {
		n.notEntered = s.whyApart(n.path, around)
	}
	switch {
	case n.path == "":
	case !n.hasGit:
		n.tree = nil
	case n.notEntered != 0:
		n.tree, n.rules = nil, Stamp{}
		_ = dir.Close()
		return nil
	case n.tree == nil:
		n.tree = s.openWorkTree(n.path)
	}
	return dir
}

func (s *scanner) descend(n *node, in scope, reused bool) error {
	for _, e := range n.entries {
		if e.dir == nil {
			continue
		}
		below := in
		// An ignored directory is in the tree only if it holds a forced path.
		if !in.ignored && isForced(in.forced(), e.dir.path, true) {
			below.ignored = in.ignores(e.dir.path, true)
		}
		visit := func() error { return s.visit(e.dir, below) }
		if reused || !s.group.TryGo(visit) {
			if err := visit(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in scope) ignores(path string, isDir bool) bool {
	return in.rules().ignores(in.tree.fromTop(path), isDir)
}

func (in scope) forced() []string {
	if in.rulesChanged {
		return in.tree.nowForced()
	}
	return in.tree.wasForced()
}

// reuse fills in a directory that has not changed from the old tree.
func (s *scanner) reuse(n *node, d *directory) {
	old := s.old
	n.stamp, n.rules, n.notEntered = d.stamp, d.rules, d.notEntered
	members, omitted, dirs := old.members[d.members.from:d.members.to], old.omitted[d.omitted.from:d.omitted.to], s.children[n.path]
	n.entries = make([]entry, 0, len(members)+len(omitted)+len(dirs))
	for _, i := range members {
		n.entries = append(n.entries, entry{key: old.name(old.files[i].path), stamp: cmp.Or(s.files[i], old.files[i].stamp)})
	}
	for _, o := range omitted {
		n.entries = append(n.entries, entry{key: old.name(o.path) + "/"[:o.dir], omitted: o.reason})
	}
	for _, name := range dirs {
		n.entries = append(n.entries, entry{key: name + "/", dir: &node{path: join(n.path, name)}})
	}
}

// list stamps a directory and then reads it. It returns no file for one that is not to be entered.
func (s *scanner) list(n *node) (dir *os.File, listed []fs.DirEntry, err error) {
	name := cmp.Or(n.path, ".")
	n.stamp = stampAt(s.fd, name+"\x00", unix.S_IFDIR)
	fd, err := unix.Openat(s.fd, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err == nil {
		dir = os.NewFile(uintptr(fd), filepath.Join(s.root, n.path))
		listed, err = dir.ReadDir(limits.TreeEntries + 1)
		if len(listed) == 0 && errors.Is(err, io.EOF) {
			err = nil
		}
	}
	switch {
	case err != nil && (n.path == "" || OutOfResources(err)):
		_ = dir.Close()
		return nil, nil, fmt.Errorf("list %s: %w", filepath.Join(s.root, n.path), err)
	case err != nil || stampAt(fd, ".\x00", unix.S_IFDIR) == (Stamp{}):
		n.notEntered = Unreadable
	default:
		n.hasGit = n.path != "" && slices.ContainsFunc(listed, func(e fs.DirEntry) bool { return e.Name() == ".git" })
		n.rules = stampAt(fd, ruleFile+"\x00", unix.S_IFREG)
		return dir, listed, nil
	}
	_ = dir.Close()
	return nil, nil, nil //nolint:nilerr // The node records that it is unreadable.
}

// OutOfResources reports whether err is a passing shortage of the process's, which
// says nothing about the file and so must not be recorded against it.
func OutOfResources(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

// classify decides which of a directory's entries belong in the tree.
func (s *scanner) classify(n *node, fd int, listed []fs.DirEntry, in scope) {
	n.entries = make([]entry, 0, len(listed))
	for _, item := range listed {
		name, isDir := item.Name(), item.IsDir()
		e, full := entry{key: name}, join(n.path, name)
		if isDir {
			e.key += "/"
		}
		switch {
		case in.tree.isVersionControl(name, isDir):
			e.omitted = Control
		case !isDir && strings.HasPrefix(name, ".greppy-") && strings.HasSuffix(name, ".tmp"):
			e.omitted = Ignored // an edit's new text, staged beside the file that it will replace
		case (in.ignored || in.ignores(full, isDir)) && !isForced(in.forced(), full, isDir):
			e.omitted = Ignored
		case isDir:
			e.dir = &node{path: full}
		case item.Type()&fs.ModeSymlink != 0:
			e.omitted = Symlink
		case !item.Type().IsRegular():
			e.omitted = Special
		default:
			e.stamp = stampAt(fd, name+"\x00", unix.S_IFREG)
			if e.stamp == (Stamp{}) {
				continue // removed just now, which moved the directory's stamp too
			}
		}
		n.entries = append(n.entries, e)
	}
}

// isVersionControl reports whether an entry holds a repository's own data. To git, another system's is ordinary files.
func (w *workTree) isVersionControl(name string, isDir bool) bool {
	switch name {
	case ".git":
		return true
	case ".hg", ".svn", ".jj", ".bzr":
		return isDir && !w.git
	}
	return false
}

// isForced reports whether git tracks a path, or something below it, although a rule ignores it, as after git add -f.
func isForced(forced []string, path string, isDir bool) bool {
	_, ok := slices.BinarySearch(forced, path) // a directory can be a submodule
	return ok || isDir && hasBelow(forced, path)
}

func hasBelow(sorted []string, dir string) bool {
	if len(sorted) == 0 {
		return false
	}
	i, _ := slices.BinarySearch(sorted, dir+"/")
	return i < len(sorted) && strings.HasPrefix(sorted[i], dir+"/")
}

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}
