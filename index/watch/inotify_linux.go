package watch

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"greppy/schema/limits"
)

// The kernel's queue is read directly. An answer needs the moment at which it is empty,
// which a library that forwards events through a channel, as fsnotify does, cannot tell.

// watchMask is everything but reads. A close counts since it follows any write through a mapping.
// Without IN_MASK_ADD, renewing a watch would empty its mask for a moment.
const watchMask = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE |
	unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_DONT_FOLLOW | unix.IN_MASK_ADD

const watchesSetting = "/proc/sys/fs/inotify/max_user_watches"

var (
	errNoWatches  = errors.New("too few inotify watches are left")
	errFileSystem = errors.New("its file system does not report every change")
)

type watchID int32

type inotify struct {
	fd     int
	buffer []byte
}

func newInotify() (*inotify, error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if errors.Is(err, unix.EMFILE) {
		return nil, errors.New("no inotify instance is left; raise fs.inotify.max_user_instances with sysctl")
	} else if err != nil {
		return nil, fmt.Errorf("inotify: %w", err)
	}
	return &inotify{fd, make([]byte, 64<<10)}, nil
}

// add watches what a path leads to. One inode has one id, by whatever path.
func (in *inotify) add(path string) (watchID, error) {
	id, err := unix.InotifyAddWatch(in.fd, path, watchMask)
	if errors.Is(err, unix.ENOSPC) {
		err = errNoWatches
	}
	return watchID(id), err
}

func (in *inotify) remove(id watchID) { _, _ = unix.InotifyRmWatch(in.fd, uint32(id)) }

// drain passes on every event that has happened so far. A name is that of an entry of the watched directory.
func (in *inotify) drain(handle func(id watchID, mask uint32, name []byte)) error {
	// Reading until nothing comes could take for ever beside a busy writer.
	waiting, err := unix.IoctlGetInt(in.fd, unix.TIOCINQ)
	for err == nil && waiting > 0 {
		var n int
		if n, err = unix.Read(in.fd, in.buffer); err != nil {
			break
		}
		for events := in.buffer[:n]; len(events) > 0; {
			event, rest, _ := unpack[unix.InotifyEvent](events)
			handle(watchID(event.Wd), event.Mask, bytes.TrimRight(rest[:event.Len], "\x00"))
			events = rest[event.Len:]
		}
		waiting -= n
	}
	return err
}

// checkFileSystem accepts those on which every write passes through this kernel. Network file systems, FUSE and
// a virtual machine's shared folders take watches too, and then say nothing of what happens on the other side.
func checkFileSystem(path string) error {
	const zfsMagic = 0x2fc12fc1
	var fs unix.Statfs_t
	if err := unix.Statfs(path, &fs); err != nil {
		return err
	}
	switch uint32(fs.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC,
		zfsMagic, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return nil
	}
	return errFileSystem
}

// watchAllowance is how many watches may be taken. The limit is the user's, and editors need some too.
func watchAllowance() int {
	text, _ := os.ReadFile(watchesSetting)
	limit, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return limits.TreeEntries // the kernel still refuses what is past its limit
	}
	return limit * limits.WatchesPercent / 100
}

// A mountTable tells of mounts, which inotify does not.
type mountTable int

func openMountTable() (mountTable, error) {
	fd, err := unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	return mountTable(fd), err
}

// changed reports whether anything was mounted or unmounted since the last call.
func (m mountTable) changed() bool {
	for {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(m), Events: unix.POLLPRI}}, 0)
		if !errors.Is(err, unix.EINTR) {
			return ready != 0 || err != nil
		}
	}
}
