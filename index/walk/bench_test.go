package walk

import (
	"go/build"
	"path/filepath"
	"testing"
)

// BenchmarkUnchanged is the floor under every query, on the Go standard library.
func BenchmarkUnchanged(b *testing.B) {
	root := filepath.Join(build.Default.GOROOT, "src")
	tree, err := Scan(root, nil)
	for b.ReportAllocs(); err == nil && b.Loop(); {
		tree, err = Scan(root, tree)
	}
	if err != nil {
		b.Fatal(err)
	}
}
