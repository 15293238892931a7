package walk

import "golang.org/x/sys/unix"

// Paths arrive with a NUL, which the wrappers of the system library add themselves.

func lstatAt(dir int, path string, stat *unix.Stat_t) bool {
	for {
		if err := unix.Fstatat(dir, path[:len(path)-1], stat, unix.AT_SYMLINK_NOFOLLOW); err != unix.EINTR {
			return err == nil
		}
	}
}

// anchorAt opens a directory only to name things below it.
func anchorAt(dir int, path string) (fd int, ok bool) {
	fd, err := unix.Openat(dir, path[:len(path)-1], unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	return fd, err == nil
}

func closeAnchor(fd int) { _ = unix.Close(fd) }
