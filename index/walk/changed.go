package walk

import (
	"slices"

	"golang.org/x/sys/unix"
)

// Changed returns the paths at or below dir that may not be as the tree has them:
// changed or removed files, and directories whose entries may have changed. Unlike
// Scan it looks at nothing outside dir, lists no directory and applies no rules.
func (t *Tree) Changed(root, dir string, vouched Vouched) ([]string, error) {
	fd, err := unix.Open(root, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var dirs []int
	from, to := 0, len(t.dirs)
	if dir != "" {
		if i, ok := t.findDir(dir); ok {
			dirs = unvouched(dirs, i, i+1, vouched)
		}
		from, _ = t.findDir(dir + "/")
		to, _ = t.findDir(dir + string('/'+rune(1)))
	}
	found := t.check(fd, unvouched(dirs, from, to, vouched))
	var paths []string
	for i := range found.files {
		paths = append(paths, t.Path(int(i)))
	}
	for i := range found.dirs {
		d := &t.dirs[i]
		paths = append(paths, t.path(d.path))
		for _, member := range t.membersOf(d) {
			if file := &t.files[member]; !t.trusts(file.stamp, stampAt(fd, t.terminated(file.path), unix.S_IFREG)) {
				paths = append(paths, t.path(file.path))
			}
		}
	}
	return paths, nil
}

// ChangedSince returns, in ascending order, the files that an older tree of the same root
// lacks, or may have had with other content. It looks only into the directories that differ.
func (t *Tree) ChangedSince(old *Tree) (files []int) {
	at := 0
	for i, sum := range t.sums {
		if at >= len(old.sums) || old.sums[at] != sum || sum == 0 {
			var known bool
			if at, known = old.findDir(t.path(t.dirs[i].path)); !known || old.sums[at] != sum || sum == 0 {
				files = t.appendChangedSince(files, old, &t.dirs[i])
			}
		}
		at++
	}
	slices.Sort(files)
	return files
}

func (t *Tree) appendChangedSince(files []int, old *Tree, d *directory) []int {
	was := 0
	for _, member := range t.membersOf(d) {
		var known bool
		was, known = old.LookupAt(was+1, t.Path(int(member)))
		if !known || !old.trusts(old.Stamp(was), t.Stamp(int(member))) {
			files = append(files, int(member))
		}
	}
	return files
}

// HasDir reports whether the tree has a directory of that path. The root is "".
func (t *Tree) HasDir(path string) bool {
	_, ok := t.findDir(path)
	return ok
}
