package speed

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// A Bench is what a group measures with. GREPPY_STORE_DIR points at a store that
// lasts for the run, so groups share their indexes.
type Bench struct {
	Binary  string   // the greppy under test
	Tree    string   // the source tree, which must not be changed
	Samples []string // further repositories, from --sample

	reporter
	ctx       context.Context
	runs      int
	scratch   string
	copied    string
	tenfolded string
	// release and questions are from the flags of those names.
	release, questions string
}

// Greppy is the binary under test with these arguments, run in the tree.
func (b *Bench) Greppy(args ...string) Cmd { return b.Tool(b.Binary, args...) }

// Tool is a program with these arguments, run in the tree.
func (b *Bench) Tool(program string, args ...string) Cmd {
	return Cmd{Args: append([]string{program}, args...), Dir: b.Tree}
}

// Need returns a Skip error unless all the programs are installed.
func (b *Bench) Need(programs ...string) error {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return Skip("%s is not installed", program)
		}
	}
	return nil
}

// Scratch makes an empty directory that is removed when the run ends.
func (b *Bench) Scratch() (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Index builds the named parts of a directory's index, such as "graph" and "text".
func (b *Bench) Index(dir string, parts ...string) error {
	_, err := b.Once(b.indexing(dir, parts...))
	return err
}

func (b *Bench) indexing(dir string, parts ...string) Cmd {
	args := []string{"index", "--root", dir}
	for _, part := range parts {
		args = append(args, "--only", part)
	}
	return b.Greppy(args...).In(dir)
}

// Copy returns a copy of the tree that groups may edit. There is one for the run.
func (b *Bench) Copy() (string, error) {
	if b.copied != "" {
		return b.copied, nil
	}
	dir, err := b.Scratch()
	if err == nil {
		err = replicate(b.Tree, dir, copyFile)
	}
	if err != nil {
		return "", err
	}
	b.copied = dir
	return dir, nil
}

// replicate makes from's directories below to, and has place fill in the regular files.
func replicate(from, to string, place func(from, to string) error) error {
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o700)
		case entry.Name() != ".git" && entry.Type().IsRegular():
			return place(filepath.Join(from, path), filepath.Join(to, path))
		}
		return nil
	})
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
