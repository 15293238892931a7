package walk

import (
	"time"

	"golang.org/x/sys/unix"
)

// A Stamp changes whenever its file does. The change time catches a write that
// keeps the size and restores the modification time. The zero Stamp is no file.
type Stamp struct {
	Size         int64
	Mtime, Ctime int64 // nanoseconds
	Inode        uint64
}

const (
	// fineTick is well above the step of the kernel's coarse clock, which stamps files.
	fineTick = int64(30 * time.Millisecond)
	// coarseTick is for file systems that keep whole seconds; FAT keeps even ones.
	coarseTick = int64(2*time.Second) + fineTick
)

// Racy reports whether a write after the moment scanned could leave the stamp unchanged.
func (s Stamp) Racy(scanned int64) bool {
	tick := s.tick()
	// A file dated far in the future must not be racy for ever.
	near := func(t int64) bool { return scanned-tick < t && t < scanned+int64(time.Minute) }
	return near(s.Ctime) || near(s.Mtime)
}

func (s Stamp) tick() int64 {
	if s.Ctime%int64(time.Second) == 0 {
		return coarseTick
	}
	return fineTick
}

// StampOf stamps the file that stat describes.
func StampOf(stat *unix.Stat_t) Stamp {
	return Stamp{Size: stat.Size, Mtime: stat.Mtim.Nano(), Ctime: stat.Ctim.Nano(), Inode: stat.Ino}
}

// stampTarget stamps what an absolute path leads to.
func stampTarget(path string) Stamp {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFCHR {
		return Stamp{} // /dev/null stands for no file in git's settings
	}
	return StampOf(&stat)
}

// stampAt stamps a NUL-terminated path below an open directory, if it is of the given type.
func stampAt(dir int, path string, kind uint32) Stamp {
	var stat unix.Stat_t
	if !lstatAt(dir, path, &stat) || uint32(stat.Mode)&unix.S_IFMT != kind { //nolint:unconvert // Mode is narrower on macOS.
		return Stamp{}
	}
	return StampOf(&stat)
}
