package cache

import (
	"path/filepath"
	"slices"
	"time"

	"greppy/index/handle"
	"greppy/index/home"
	"greppy/index/resolve/installed"
	"greppy/schema/limits"
)

// expandDirectory is stash.Directory, which lies above this package. A script test of
// `cache gc` holds the two together.
const expandDirectory = "expand"

// expire thins out the directories that gain a file with each capped answer, handle or library file.
// The removal's Bytes are those of the files that went.
func expire(e Entry) Removal {
	removal := Removal{Entry: e, Reason: "its old entries"}
	if !slices.Contains([]string{expandDirectory, handle.Directory, installed.ParsedDirectory}, filepath.Base(e.Dir)) {
		return removal
	}
	removal.Bytes, removal.Gone = home.Prune(e.Dir, func(age time.Duration, newer int64) bool {
		return age > limits.ExcerptAge || newer > limits.ExcerptBytes && age > limits.CacheSweep
	})
	return removal
}
