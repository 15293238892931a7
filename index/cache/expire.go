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
	var files []fs.FileInfo
	eachFile(e.Dir, func(_ string, info fs.FileInfo) { files = append(files, info) })
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var newer int64
	removal.Bytes = 0
	for _, file := range files {
		newer += file.Size()
		age := time.Since(file.ModTime())
		due := age > limits.ExcerptAge || newer > limits.ExcerptBytes && age > limits.CacheSweep
		if due && os.Remove(filepath.Join(e.Dir, file.Name())) == nil {
			removal.Gone, removal.Bytes = true, removal.Bytes+file.Size()
		}
	}
	return removal
}
