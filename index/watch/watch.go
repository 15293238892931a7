// Package watch is the optional watcher: a process for one root that spares a query the stat of every file.
//
// It does not report changes. It vouches for directories: a query names the stored tree that it has opened, and
// is told which of that tree's directories are still as it has them. The query checks the others itself, so
// silence, doubt and every failure all mean the same: the full check.
//
// A directory is vouched for only if
//
//   - it, each directory above it and each of its files had a watch, and after that
//   - its stamps were found to be those of the tree, and since then
//   - the kernel has reported nothing on any of those, its queue having been read to the end after the question came.
//
// So a directory that is made and filled before it has a watch is simply not yet vouched for. Files have watches of their
// own because a write through another hard link is not reported to this directory.
//
// The socket lies in the root's cache directory, and is the watcher's only claim to the root: it exits once that is removed or replaced.
package watch

import (
	"errors"
	"path/filepath"

	"golang.org/x/sys/unix"

	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/walk"
)

// ErrAbsent reports that no watcher is listening.
var ErrAbsent = errors.New("no watcher is running")

// A File is a mapped file of the index that starts with a tree and one more frame.
type File struct {
	Data []byte // for home.Unmap
	Tree *walk.Tree
	// Vouched is as of the moment the file was opened.
	Vouched walk.Vouched

	open flat.Opener
}

// Open maps the file of that name in a root's cache directory, and asks the watcher about it, unless root is "".
// The watcher has checked both frames of this very file, so with its answer the cost does not depend on their size.
func Open(root, dir, name string) (*File, error) {
	var stat unix.Stat_t
	data, err := home.MapAndStat(filepath.Join(dir, name), &stat)
	if err != nil {
		return nil, err
	}
	f := &File{Data: data, open: flat.Open}
	if root != "" {
		if vouched, ok := ask(root, dir, name, walk.StampOf(&stat)); ok {
			f.Vouched, f.open = vouched, flat.OpenIntact
		}
	}
	if f.Tree, err = walk.Decode(data, f.open); err != nil {
		home.Unmap(data)
		return nil, err
	}
	return f, nil
}

// Frame opens the frame after the tree.
func (f *File) Frame(tag string, count int) (sections [][]byte, rest []byte, err error) {
	return f.open(f.Data[len(f.Tree.Bytes()):], tag, count)
}

// Status is what a watcher says of itself.
type Status struct {
	PID     int64
	Watches int64
	// Pending is how many directories it has yet to look at.
	Pending int64
	// Answered counts the questions at which it vouched for something.
	Answered int64
	// Restarts counts the times that it had to forget everything, as when the kernel's queue overflowed.
	Restarts int64
}
