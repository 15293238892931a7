package walk

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The calls below run once a file on every query. They take paths that already
// end in NUL, so they copy nothing, and they skip the scheduler's bookkeeping:
// each of their goroutines has a thread to itself anyway.

func lstatAt(dir int, path string, stat *unix.Stat_t) bool {
	for {
		_, _, errno := syscall.RawSyscall6(unix.SYS_NEWFSTATAT, uintptr(dir), uintptr(unsafe.Pointer(unsafe.StringData(path))),
			uintptr(unsafe.Pointer(stat)), unix.AT_SYMLINK_NOFOLLOW, 0, 0)
		if errno != unix.EINTR {
			return errno == 0
		}
	}
}

// anchorAt opens a directory only to name things below it.
func anchorAt(dir int, path string) (fd int, ok bool) {
	result, _, errno := syscall.RawSyscall6(unix.SYS_OPENAT, uintptr(dir), uintptr(unsafe.Pointer(unsafe.StringData(path))),
		unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0, 0, 0)
	return int(result), errno == 0
}

func closeAnchor(fd int) { _, _, _ = syscall.RawSyscall(unix.SYS_CLOSE, uintptr(fd), 0, 0) }
