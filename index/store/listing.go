package store

import (
	"io/fs"
	"os"
	"path/filepath"

	"greppy/index/home"
	"greppy/index/walk"
)

// listingFile holds a tree that is newer than the manifest's, so that a run of
// text searches after a change reads the changed directories once.
const listingFile = "listing"

// Listing returns the current file list of a root that has been indexed. It
// parses nothing and builds nothing: without an index it returns fs.ErrNotExist.
func Listing(root string) (*walk.Tree, error) {
	dir, ok := home.Cache.Existing(root)
	if !ok {
		return nil, fs.ErrNotExist
	}
	old := loadManifest(filepath.Join(dir, graphDir)).tree
	if old == nil {
		return nil, fs.ErrNotExist
	}
	markUsed(dir)
	path := filepath.Join(dir, listingFile)
	if data, err := home.Map(path); err == nil {
		if saved, err := walk.Decode(data); err == nil && saved.Scanned() > old.Scanned() {
			old = saved
		} else {
			home.Unmap(data)
			_ = os.Remove(path)
		}
	}
	tree, err := walk.Scan(root, old)
	if err == nil && tree != old {
		// Unsaved, the same changes are only found again.
		_ = home.WriteFile(path, tree.Bytes())
	}
	return tree, err
}
