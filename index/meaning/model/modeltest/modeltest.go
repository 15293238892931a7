// Package modeltest gives tests the real models.
package modeltest

import (
	"os"
	"path/filepath"
	"testing"

	"greppy/index/home"
	"greppy/index/meaning/download"
	"greppy/index/meaning/model"
)

// Folder returns a folder with the files of a model in the catalog, downloaded
// once for all test runs. A failed download fails the test, so that the model
// cannot go untested unnoticed; HF_HUB_OFFLINE=1 makes that a skip.
func Folder(t testing.TB, name string) string {
	t.Helper()
	release, ok := model.Find(name)
	if !ok {
		t.Fatalf("%s is not in the catalog", name)
	}
	cache, err := os.UserCacheDir()
	folder := filepath.Join(cache, "greppy-test", release.Revision)
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		folder = t.TempDir()
	}
	lock, err := home.Lock(filepath.Join(folder, "lock"))
	if err != nil {
		t.Fatal(err)
	}
	defer lock.Unlock()
	if err := download.FromEnvironment(func(int64) {}).Fetch(t.Context(), release, folder); err != nil {
		if model.Offline() {
			t.Skip(err)
		}
		t.Fatalf("cannot download %s (HF_HUB_OFFLINE=1 skips the tests that need it): %v", name, err)
	}
	return folder
}
