package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"greppy/index/handle"
	"greppy/schema/limits"
)

// expandDirectory is stash.Directory, which lies above this package. A script test of
// `cache gc` holds the two together.
const expandDirectory = "expand"

// expire thins out the directories that gain a file with each capped answer or handle.
// The removal's Bytes are those of the files that went.
func expire(e Entry) Removal {
	removal := Removal{Entry: e, Reason: "its old entries"}
	if name := filepath.Base(e.Dir); name != expandDirectory && name != handle.Directory {
		return removal
	}
	removal.Bytes, removal.Gone = Thin(e.Dir, func(age time.Duration, newer int64) bool {
		return age > limits.ExcerptAge || newer > limits.ExcerptBytes && age > limits.CacheSweep
	})
	return removal
}

// Thin removes the files of a flat directory that are due, given a file's age and the bytes
// in it and all newer ones. It returns the bytes that went, and whether any file did.
func Thin(dir string, due func(age time.Duration, newer int64) bool) (freed int64, removed bool) {
	var files []fs.FileInfo
	eachFile(dir, func(_ string, info fs.FileInfo) { files = append(files, info) })
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var newer int64
	for _, file := range files {
		newer += file.Size()
		if due(time.Since(file.ModTime()), newer) && os.Remove(filepath.Join(dir, file.Name())) == nil {
			freed, removed = freed+file.Size(), true
		}
	}
	return freed, removed
}
