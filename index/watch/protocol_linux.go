package watch

import (
	"errors"
	"os"
	"strconv"
	"unsafe"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/unix"

	"greppy/index/flat"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// Supported reports whether there is a watcher for this platform.
const Supported = true

// A connection carries one packet each way: a request and then a path, and a reply and then a walk.Vouched.
// Both start with the version, which covers the format of trees too.
const (
	protocol    = "greppy watch 1, " + walk.Format
	socketFile  = "watch.sock"
	logFile     = "watch.log"
	packetBytes = 4096 + limits.TreeEntries/8
)

func version() uint64 { return xxh3.HashString(protocol) }

type operation uint64

const (
	opStatus operation = iota
	opVouch            // the path is that of a File, in the cache directory
	opDoubt            // the path is that of a file below the root
)

type request struct {
	version   uint64
	operation operation
	view      viewpoint
	file      walk.Stamp
}

type verdict uint64

const (
	answered verdict = iota + 1
	otherViewpoint
	unknownFile // replaced since the query opened it, or damaged
)

type reply struct {
	version uint64
	verdict verdict
	Status
}

// A viewpoint is equal for two processes if paths below the root lead to the same files for both.
type viewpoint struct {
	mounts uint64 // the namespace
	root   identity
}

type identity struct{ device, inode uint64 }

func identityOf(stat *unix.Stat_t) identity { return identity{stat.Dev, stat.Ino} }

func identify(path string) (identity, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return identity{}, &os.PathError{Op: "stat", Path: path, Err: err}
	}
	return identityOf(&stat), nil
}

func viewpointOn(root string) (viewpoint, error) {
	mounts, err := identify("/proc/self/ns/mnt")
	if err != nil {
		return viewpoint{}, err
	}
	top, err := identify(root)
	return viewpoint{mounts.inode, top}, err
}

func pack[Header any](header Header, body []byte) []byte {
	return append(flat.Bytes([]Header{header}), body...)
}

func unpack[Header any](packet []byte) (header Header, body []byte, ok bool) {
	n := copy(flat.Bytes(unsafe.Slice(&header, 1)), packet)
	return header, packet[n:], n == int(unsafe.Sizeof(header))
}

// pathOf names an open file. The name is short enough for a socket's address, however deep the file lies.
func pathOf(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

func newSocket() (int, error) {
	return unix.Socket(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
}

var errOtherUser = errors.New("the watcher is another user's")

func checkPeer(socket int) error {
	peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err == nil && int(peer.Uid) != os.Geteuid() {
		return errOtherUser
	}
	return err
}
