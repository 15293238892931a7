package home

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// ErrLocked is returned by TryLock when the lock has another holder.
var ErrLocked = errors.New("locked by another process")

// A Held lock excludes other processes and other goroutines. The kernel drops
// it when its holder dies, so there are no stale locks. It is flock(2) used
// directly because a job's lock is handed to a child as an open file.
type Held struct{ file *os.File }

// Lock takes the lock at path, creating the file, and waits for it if need be.
func Lock(path string) (*Held, error) { return lock(path, unix.LOCK_EX) }

// TryLock is Lock, but returns ErrLocked in place of waiting.
func TryLock(path string) (*Held, error) { return lock(path, unix.LOCK_EX|unix.LOCK_NB) }

// Unlock releases the lock.
func (h *Held) Unlock() {
	// A child between fork and exec shares the open file, so closing alone could release late.
	_ = unix.Flock(int(h.file.Fd()), unix.LOCK_UN)
	_ = h.file.Close()
}

func lock(path string, how int) (*Held, error) {
	for {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return nil, err
		}
		err = unix.Flock(int(file.Fd()), how)
		if err == nil && stillAt(file, path) {
			return &Held{file}, nil
		}
		_ = file.Close()
		switch {
		case errors.Is(err, unix.EWOULDBLOCK):
			return nil, ErrLocked
		case err != nil && !errors.Is(err, unix.EINTR):
			return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
		}
	}
}

// stillAt reports whether file was not removed while we waited for its lock.
func stillAt(file *os.File, path string) bool {
	held, err := file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(held, named)
}
