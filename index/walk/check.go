package walk

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

const (
	// checkBatch is how many directories a worker takes at a time.
	checkBatch = 8
	// filesPerWorker is the work that repays starting a thread.
	filesPerWorker = 300
	maxCheckers    = 8
	// anchorFrom is the number of files from which opening their directory costs
	// less than having the kernel walk the whole path of each.
	anchorFrom = 4
)

// changes is how the disk differs from a tree, by position in that tree.
type changes struct {
	files map[uint32]Stamp // new stamps, and those that were racy
	dirs  map[int]bool     // to be read again
}

func (c *changes) none() bool { return len(c.files)+len(c.dirs) == 0 }

// unvouched appends the positions of the directories in a range that nobody vouches for.
func unvouched(dirs []int, from, to int, vouched Vouched) []int {
	if len(vouched) == 0 {
		dirs = slices.Grow(dirs, to-from)
	}
	for i := from; i < to; i++ {
		if !vouched.Has(i) {
			dirs = append(dirs, i)
		}
	}
	return dirs
}

// check stats these directories of the tree, and their files. While nothing has changed,
// it allocates nothing for them.
func (t *Tree) check(root int, dirs []int) changes {
	files := 0
	for _, i := range dirs {
		files += len(t.membersOf(&t.dirs[i]))
	}
	var next atomic.Int64
	work := func(found *changes) {
		*found = changes{files: map[uint32]Stamp{}, dirs: map[int]bool{}}
		for {
			to := int(next.Add(checkBatch))
			if to-checkBatch >= len(dirs) {
				return
			}
			for _, i := range dirs[to-checkBatch : min(to, len(dirs))] {
				if !t.checkDir(root, &t.dirs[i], found) {
					found.dirs[i] = true
				}
			}
		}
	}
	found := make([]changes, min(runtime.GOMAXPROCS(0), maxCheckers, 1+files/filesPerWorker))
	var group sync.WaitGroup
	for i := range found[1:] {
		group.Go(func() { work(&found[i+1]) })
	}
	work(&found[0])
	group.Wait()
	for _, more := range found[1:] {
		maps.Copy(found[0].files, more.files)
		maps.Copy(found[0].dirs, more.dirs)
	}
	return found[0]
}

// checkDir reports whether the directory has the entries and rules that it had.
func (t *Tree) checkDir(root int, d *directory, found *changes) bool {
	path := t.terminated(d.path)
	if d.path.size == 0 {
		path = ".\x00"
	}
	members := t.membersOf(d)
	at, anchored := root, false
	if d.path.size > 0 && len(members) >= anchorFrom || d.rules != (Stamp{}) {
		at, anchored = anchorAt(root, path)
		if !anchored {
			return false
		}
		defer closeAnchor(at)
		path = ".\x00"
	}
	if !t.trusts(d.stamp, stampAt(at, path, unix.S_IFDIR)) {
		return false
	}
	if d.rules != (Stamp{}) && !t.trusts(d.rules, stampAt(at, ruleFile+"\x00", unix.S_IFREG)) {
		return false
	}
	for _, i := range members {
		file := &t.files[i]
		path := t.terminated(file.path)
		if anchored {
			path = path[file.path.name:]
		}
		now := stampAt(at, path, unix.S_IFREG)
		if now == (Stamp{}) {
			return false
		}
		if !t.trusts(file.stamp, now) {
			found.files[i] = now
		}
	}
	return true
}

// trusts reports whether an equal stamp proves that a file is as it was at the scan.
func (t *Tree) trusts(was, now Stamp) bool { return was == now && !was.Racy(t.head.scanned) }

// unchanged reports whether git's indexes and settings are as they were.
func (t *Tree) unchanged(watches []stamped) bool {
	return !slices.ContainsFunc(watches, func(w stamped) bool { return !t.trusts(w.stamp, stampTarget(t.path(w.path))) })
}
