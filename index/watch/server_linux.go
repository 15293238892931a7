package watch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"greppy/index/home"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// workSlice is about the longest that a question waits while directories are being verified.
const workSlice = time.Millisecond

// errOver ends a watcher that has nothing to complain of.
var errOver = errors.New("no longer needed")

// A server is the watcher. It has one thread of work, so that the order of events, checks and answers is that of the code.
type server struct {
	root, dir   string
	view        viewpoint
	socketInode uint64
	socketWatch watchID
	mounts      mountTable
	known       *knowledge
	trees       []*storedTree // one for each name
	clients     []int         // connected, and yet to ask
	status      Status
	lastAsked   time.Time
}

// Serve is the watcher, in a process that Start made. It returns when its socket or the root
// has gone, when nobody has asked for idle, or with the reason why it cannot go on.
func Serve(root, dir string, idle time.Duration) (err error) {
	s := &server{root: root, dir: dir, status: Status{PID: int64(os.Getpid())}, lastAsked: time.Now()}
	s.socketInode, _ = strconv.ParseUint(os.Getenv(startedEnv), 10, 64)
	if err = s.begin(); err == nil {
		err = s.loop(idle)
	}
	if !errors.Is(err, errOver) {
		return err // its socket stays, and refuses queries from the moment that the log has this error
	}
	if s.ownsSocket() {
		_ = os.Remove(filepath.Join(dir, socketFile))
	}
	return nil
}

func (s *server) begin() (err error) {
	if err := checkFileSystem(s.root); err != nil {
		return fmt.Errorf("%s cannot be watched: %w", s.root, err)
	}
	// A working directory would keep its file system from being unmounted.
	if err := errors.Join(os.Chdir("/"), unix.SetNonblock(listenerFD, true)); err != nil {
		return err
	}
	if s.mounts, err = openMountTable(); err != nil {
		return err
	}
	if s.view, err = viewpointOn(s.root); err != nil {
		return err
	}
	return s.startAfresh()
}

// startAfresh forgets everything. Each tree is taken up again when it is next asked about.
func (s *server) startAfresh() (err error) {
	if s.known != nil {
		_ = unix.Close(s.known.fd)
		s.status.Restarts++
	}
	for _, tree := range s.trees {
		home.Unmap(tree.data)
	}
	s.trees = nil
	if s.known, err = newKnowledge(); err != nil {
		return err
	}
	s.socketWatch, err = s.known.add(filepath.Join(s.dir, socketFile))
	if !s.ownsSocket() || !s.hasRoot() {
		return errOver
	}
	return err
}

func (s *server) ownsSocket() bool {
	file, err := identify(filepath.Join(s.dir, socketFile))
	return err == nil && file.inode == s.socketInode
}

func (s *server) hasRoot() bool {
	root, err := identify(s.root)
	return err == nil && root == s.view.root
}

func (s *server) loop(idle time.Duration) error {
	packet := make([]byte, packetBytes)
	for {
		wait := idle - time.Since(s.lastAsked)
		if wait <= 0 {
			return errOver
		} else if s.pending() > 0 {
			wait = 0
		}
		sources := []unix.PollFd{{Fd: int32(s.known.fd), Events: unix.POLLIN}, {Fd: listenerFD, Events: unix.POLLIN}}
		for _, client := range s.clients {
			sources = append(sources, unix.PollFd{Fd: int32(client), Events: unix.POLLIN})
		}
		if _, err := unix.Poll(sources, int(wait.Milliseconds())); err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		s.accept()
		if err := s.serveClients(packet); err != nil {
			return err
		}
		if err := s.catchUp(); err != nil {
			return err
		}
		if err := s.work(); err != nil {
			return err
		}
	}
}

func (s *server) accept() {
	for {
		client, _, err := unix.Accept4(listenerFD, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC)
		if err != nil {
			return
		}
		if len(s.clients) >= backlog || checkPeer(client) != nil {
			_ = unix.Close(client)
		} else {
			s.clients = append(s.clients, client)
		}
	}
}

func (s *server) serveClients(packet []byte) (failure error) {
	s.clients = slices.DeleteFunc(s.clients, func(client int) bool {
		size, err := unix.Read(client, packet)
		if failure != nil || errors.Is(err, unix.EAGAIN) {
			return false
		}
		if size > 0 {
			// After the question has come, so that the answer covers every write that ended before it was put.
			if failure = s.catchUp(); failure != nil {
				return false
			}
			_ = unix.Send(client, s.answer(packet[:size]), unix.MSG_NOSIGNAL) // it may have tired of waiting
		}
		_ = unix.Close(client)
		return true
	})
	return failure
}

// catchUp takes in all that has happened so far.
func (s *server) catchUp() error {
	k, socketTouched, rootTouched := s.known, false, false
	top := k.node("")
	err := k.drain(func(id watchID, mask uint32, name []byte) {
		socketTouched = socketTouched || id == s.socketWatch
		rootTouched = rootTouched || id == top.own && len(name) == 0
		k.handle(id, mask, name)
	})
	switch {
	case socketTouched && !s.ownsSocket(), rootTouched && !s.hasRoot():
		return errOver
	case s.mounts.changed() || k.lost || err != nil:
		return s.startAfresh()
	}
	return nil
}

func (s *server) answer(packet []byte) []byte {
	question, path, ok := unpack[request](packet)
	answer := reply{version: version(), verdict: answered}
	var vouched walk.Vouched
	switch {
	case !ok || question.version != answer.version:
		answer.verdict = 0
	case question.operation == opDoubt:
		s.known.doubt(string(path))
	case question.view != s.view:
		answer.verdict = otherViewpoint
	case question.operation == opVouch:
		s.lastAsked = time.Now()
		if vouched, ok = s.vouch(string(path), question.file); !ok {
			answer.verdict = unknownFile
		}
	}
	s.status.Watches, s.status.Pending = int64(len(s.known.owners)), int64(s.pending())
	answer.Status = s.status
	return pack(answer, vouched)
}

func (s *server) vouch(name string, stamp walk.Stamp) (walk.Vouched, bool) {
	tree := s.tree(name, stamp)
	if tree == nil {
		return nil, false
	}
	if tree.review(s.known); tree.some {
		s.status.Answered++
	}
	return tree.vouched, true
}

// tree returns the one in a file of the cache directory, in place of an earlier one of that name.
func (s *server) tree(name string, stamp walk.Stamp) *storedTree {
	i := slices.IndexFunc(s.trees, func(t *storedTree) bool { return t.name == name })
	if i >= 0 && s.trees[i].stamp == stamp {
		return s.trees[i]
	}
	tree := loadTree(filepath.Join(s.dir, name), stamp, s.known)
	if tree == nil {
		return nil
	}
	if tree.name = name; i >= 0 {
		home.Unmap(s.trees[i].data)
		s.trees = slices.Delete(s.trees, i, i+1)
	}
	s.trees = append(s.trees, tree)
	s.known.sweep(s.trees)
	return tree
}

func (s *server) pending() (dirs int) {
	for _, tree := range s.trees {
		dirs += len(tree.todo)
	}
	return dirs
}

// work verifies directories for a short while.
func (s *server) work() error {
	if s.pending() == 0 {
		return nil
	}
	root, err := unix.Open(s.root, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return errOver
	}
	defer unix.Close(root)
	if opened, err := identify(pathOf(root)); err != nil || opened != s.view.root {
		return errOver
	}
	began := time.Now()
	for _, tree := range s.trees {
		for len(tree.todo) > 0 && time.Since(began) < workSlice {
			if err := tree.verifyNext(s.known, root); errors.Is(err, errNoWatches) {
				needed := tree.Len() + tree.DirCount()
				return fmt.Errorf("%w for %d files and directories; sysctl fs.inotify.max_user_watches=%d allows more", err, needed, enoughWatches(needed))
			}
		}
	}
	return nil
}

// enoughWatches is a limit that leaves other programs what they have now.
func enoughWatches(needed int) int { return 2*needed + watchAllowance()*100/limits.WatchesPercent }
