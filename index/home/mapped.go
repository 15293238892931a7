package home

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Map returns the content of a published file, mapped read-only until Unmap
// or the end of the process. Files in the store are replaced by rename and
// never rewritten, so the bytes do not change.
func Map(path string) ([]byte, error) { return MapAndStat(path, new(unix.Stat_t)) }

// MapAndStat is Map, and also describes the very file that it mapped.
func MapAndStat(path string, stat *unix.Stat_t) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer unix.Close(fd)
	if err := unix.Fstat(fd, stat); err != nil {
		return nil, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if stat.Size == 0 {
		return nil, nil
	}
	data, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: path, Err: err}
	}
	return data, nil
}

// Unmap releases what Map returned. Nothing may point into it afterwards. It leaves other memory alone.
func Unmap(data []byte) {
	if len(data) > 0 {
		_ = unix.Munmap(data)
	}
}
