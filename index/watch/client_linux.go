package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"greppy/index/home"
	"greppy/index/walk"
	"greppy/schema/limits"
)

var (
	errGone         = errors.New("the watcher has gone")
	errSilent       = errors.New("the watcher does not answer")
	errOtherVersion = errors.New("the watcher is of another version")
	errOtherView    = errors.New("the watcher sees other mounts, or another directory at this path")
)

// lastSilence, in nanoseconds since 1970, keeps a query from waiting for a stopped watcher once for each part of the index.
var lastSilence atomic.Int64

func ask(root, dir, name string, file walk.Stamp) (walk.Vouched, bool) {
	if time.Since(time.Unix(0, lastSilence.Load())).Abs() < limits.WatcherWait {
		return nil, false
	}
	answer, vouched, err := exchange(root, dir, request{operation: opVouch, file: file}, name, limits.WatcherWait)
	if errors.Is(err, errSilent) {
		lastSilence.Store(time.Now().UnixNano())
	}
	return vouched, err == nil && answer.verdict == answered
}

// Doubt tells the watcher, if there is one, that a file's text was not what the index had, so that it looks again.
// That is how a write through a mapping that is still open comes to light, of which the kernel reports nothing.
func Doubt(layers home.Layers, file string) {
	for _, dir := range layers.All() {
		_, _, _ = exchange("/", dir, request{operation: opDoubt}, file, limits.WatcherWait)
	}
}

// Inspect asks the watcher in a root's cache directory how it is. The error says why queries cannot use it,
// and is ErrAbsent if there is none, and none that has failed.
func Inspect(root, dir string) (Status, error) {
	answer, _, err := exchange(root, dir, request{operation: opStatus}, "", limits.WatcherStatusWait)
	return answer.Status, explain(dir, err)
}

// connect never waits: a watcher whose backlog is full is taken to be silent.
func connect(dir string) (int, error) {
	file, err := unix.Open(filepath.Join(dir, socketFile), unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1, ErrAbsent
	}
	defer unix.Close(file)
	socket, err := newSocket()
	if err != nil {
		return -1, fmt.Errorf("the watcher cannot be reached: %w", err)
	}
	switch err = unix.Connect(socket, &unix.SockaddrUnix{Name: pathOf(file)}); {
	case errors.Is(err, unix.ECONNREFUSED):
		err = errGone
	case errors.Is(err, unix.EAGAIN):
		err = errSilent
	case err != nil:
		err = fmt.Errorf("the watcher cannot be reached: %w", err)
	default:
		err = checkPeer(socket)
	}
	if err != nil {
		_ = unix.Close(socket)
	}
	return socket, err
}

func exchange(root, dir string, question request, path string, patience time.Duration) (reply, []byte, error) {
	socket, err := connect(dir)
	if err != nil {
		return reply{}, nil, err
	}
	defer unix.Close(socket)
	question.version = version()
	if question.view, err = viewpointOn(root); err != nil {
		return reply{}, nil, err
	}
	if unix.Send(socket, pack(question, []byte(path)), unix.MSG_NOSIGNAL) != nil {
		return reply{}, nil, errGone
	}
	packet, err := receive(socket, time.Now().Add(patience))
	if err != nil {
		return reply{}, nil, err
	}
	answer, body, ok := unpack[reply](packet)
	switch {
	case !ok || answer.version != version():
		return reply{}, nil, errOtherVersion
	case answer.verdict == otherViewpoint:
		return reply{}, nil, errOtherView
	}
	return answer, body, nil
}

func receive(socket int, deadline time.Time) ([]byte, error) {
	for {
		size, _, err := unix.Recvfrom(socket, nil, unix.MSG_PEEK|unix.MSG_TRUNC)
		if err == nil && size > 0 {
			packet := make([]byte, size)
			_, err = unix.Read(socket, packet)
			return packet, err
		}
		left := time.Until(deadline)
		switch {
		case !errors.Is(err, unix.EAGAIN):
			return nil, errGone
		case left <= 0:
			return nil, errSilent
		}
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(socket), Events: unix.POLLIN}}, int(left.Milliseconds())+1)
	}
}

// Prepare has the watcher take up the Files of these names, and waits until it has looked at all their directories.
func Prepare(root, dir string, names ...string) (Status, error) {
	for _, name := range names {
		var stat unix.Stat_t
		if unix.Stat(filepath.Join(dir, name), &stat) != nil {
			continue // a part that has not been built
		}
		question := request{operation: opVouch, file: walk.StampOf(&stat)}
		if _, _, err := exchange(root, dir, question, name, limits.WatcherStartWait); err != nil {
			return Status{}, explain(dir, err)
		}
	}
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		answer, _, err := exchange(root, dir, request{operation: opStatus}, "", limits.WatcherStartWait)
		if err != nil || answer.Pending == 0 {
			return answer.Status, explain(dir, err)
		}
		time.Sleep(pause)
	}
}

// explain replaces the news that a watcher is not there with its last words, if it had any.
func explain(dir string, err error) error {
	if errors.Is(err, errGone) || errors.Is(err, ErrAbsent) {
		if words, _ := os.ReadFile(filepath.Join(dir, logFile)); len(words) > 0 {
			return errors.New(firstLine(words))
		}
	}
	return err
}
