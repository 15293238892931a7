// Package treetest lays out small file trees for tests, and reads them back for comparison.
package treetest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// T is the part of a test that is needed here, which property tests have too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Tree maps paths to contents. A path that ends in "*" is executable, one that ends in "@" is a symbolic link to its
// content, and one that ends in "/" is an empty directory.
type Tree map[string]string

// Must stops the test at an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Write makes dir hold the tree and nothing else.
func (tree Tree) Write(t T, dir string) {
	t.Helper()
	Must(t, os.MkdirAll(dir, 0o755))
	entries, err := os.ReadDir(dir)
	Must(t, err)
	for _, entry := range entries {
		if entry.Name() != ".git" {
			Must(t, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	for name, content := range tree {
		path := filepath.Join(dir, strings.TrimRight(name, "*@"))
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		switch name[len(name)-1] {
		case '@':
			Must(t, os.Symlink(content, path))
		case '*':
			Must(t, os.WriteFile(path, []byte(content), 0o755))
		case '/':
			Must(t, os.MkdirAll(path, 0o755))
		default:
			Must(t, os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

// Read returns what dir holds, apart from .git.
func Read(t T, dir string) Tree {
	t.Helper()
	tree := Tree{}
	Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if name == ".git" {
			return fs.SkipDir
		}
		delete(tree, filepath.Dir(name)+"/")
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var data []byte
		switch path := filepath.Join(dir, name); {
		case entry.IsDir():
			tree[name+"/"] = ""
		case entry.Type() == fs.ModeSymlink:
			tree[name+"@"], err = os.Readlink(path)
		case info.Mode()&0o100 != 0:
			name += "*"
			fallthrough
		default:
			data, err = os.ReadFile(path)
			tree[name] = string(data)
		}
		return err
	}))
	return tree
}

// Check stops the test unless dir holds exactly the tree.
func (tree Tree) Check(t T, dir, when string) {
	t.Helper()
	if got := Read(t, dir); !maps.Equal(got, tree) {
		t.Fatalf("%s:\n got %q\nwant %q", when, got, tree)
	}
}
