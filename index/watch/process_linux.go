package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"greppy/index/home"
)

const (
	// startedEnv tells the watcher that it is one. Its value is the inode of its socket's file.
	startedEnv = "GREPPY_WATCHER_SOCKET"
	// listenerFD is the first descriptor after the standard three.
	listenerFD = 3
	backlog    = 64
)

// Start runs the watcher for a root and its cache directory, unless one is answering. args make the running binary
// call Serve. Any other watcher there, such as a stopped one or one of another version, loses its socket and exits.
//
// It is no home.Job: it must not keep `cache clear` waiting, and its death says nothing about a sandbox.
func Start(root, dir string, args ...string) error {
	if _, err := Inspect(root, dir); err == nil {
		return nil
	}
	if home.EndsWithCommand() {
		return errors.New("this sandbox ends every process with its command")
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	// Removed first, it is out of the reach of an earlier watcher.
	_ = os.Remove(filepath.Join(dir, logFile))
	log, err := os.OpenFile(filepath.Join(dir, logFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	listener, inode, err := listen(dir)
	if err != nil {
		return fmt.Errorf("cannot make the watcher's socket: %w", err)
	}
	defer listener.Close()
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), startedEnv+"="+strconv.FormatUint(inode, 10))
	cmd.Stderr, cmd.ExtraFiles, cmd.SysProcAttr = log, []*os.File{listener}, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // Reaps the child, whose failure is in its log.
	return nil
}

// listen publishes a socket by rename, so that of two watchers that start at once, one remains.
func listen(dir string) (listener *os.File, inode uint64, err error) {
	at, err := unix.Open(dir, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, 0, err
	}
	defer unix.Close(at)
	socket, err := newSocket()
	if err != nil {
		return nil, 0, err
	}
	draft := pathOf(at) + "/" + home.TempPrefix + socketFile + strconv.Itoa(os.Getpid())
	_ = os.Remove(draft)
	var file identity
	if err = unix.Bind(socket, &unix.SockaddrUnix{Name: draft}); err == nil {
		file, err = identify(draft)
	}
	if err == nil {
		err = unix.Listen(socket, backlog)
	}
	if err == nil {
		err = unix.Renameat(unix.AT_FDCWD, draft, at, socketFile)
	}
	if err != nil {
		_ = unix.Close(socket)
		return nil, 0, err
	}
	return os.NewFile(uintptr(socket), socketFile), file.inode, nil
}

// Started reports whether Start made this process, which is then to call Serve.
func Started() bool { return os.Getenv(startedEnv) != "" }

// Stop ends the watcher in a root's cache directory, whatever its version or state, and reports whether there was one.
// No query can reach it afterwards.
func Stop(dir string) (stopped bool, err error) {
	socket, err := connect(dir)
	if err == nil {
		_ = unix.Close(socket)
	}
	stopped = !errors.Is(err, ErrAbsent) && !errors.Is(err, errGone)
	for _, name := range []string{socketFile, logFile} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	return stopped, nil
}

func firstLine(log []byte) string {
	line, _, _ := strings.Cut(string(log), "\n")
	return strings.TrimPrefix(line, "greppy: ")
}
