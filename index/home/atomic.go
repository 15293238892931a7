package home

import (
	"errors"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a file that is not yet published. A killed
// writer leaves one behind, and garbage collection removes it.
const TempPrefix = ".tmp-"

// A Pending file becomes visible, whole, under its name on Commit.
type Pending struct {
	*os.File
	path string
	done bool
}

// Create starts a file of mode 0600 that will replace path. Defer Discard.
func Create(path string) (*Pending, error) {
	file, err := os.CreateTemp(filepath.Dir(path), TempPrefix+"*")
	if err != nil {
		return nil, err
	}
	return &Pending{File: file, path: path}, nil
}

// Commit closes the file and renames it into place. It does not flush to the
// disk: call Sync first for data that must survive a power cut.
func (p *Pending) Commit() error {
	err := p.Close()
	if err == nil {
		err = os.Rename(p.Name(), p.path)
	}
	p.done = err == nil
	return err
}

// Discard removes the file unless it was committed.
func (p *Pending) Discard() {
	if !p.done {
		p.done = true
		_ = p.Close()
		_ = os.Remove(p.Name())
	}
}

// WriteFile replaces path with data, so that a reader sees all of the old
// content or all of the new.
func WriteFile(path string, data []byte) error {
	return writeFile(path, data, false)
}

// WriteFileSync is WriteFile for data that cannot be rebuilt: it returns once
// the content and the new name are on the disk.
func WriteFileSync(path string, data []byte) error {
	if err := writeFile(path, data, true); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func writeFile(path string, data []byte, sync bool) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(data); err != nil {
		return err
	}
	if sync {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return file.Commit()
}
