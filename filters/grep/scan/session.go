// Package scan is what the built-in grep and rg share: splitting flags, listing
// directories, choosing lines and their context, and searching files on all
// cores with the output in order.
package scan

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"os"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"greppy/index/text"
	"greppy/index/text/ordered"
	"greppy/index/text/regex"
)

// The exit codes of grep and rg.
const (
	Found    = 0
	NotFound = 1
	Trouble  = 2
)

// A Session is one search.
type Session struct {
	Stdout, Stderr io.Writer
	// Sieves has, for each directory operand that an index covers, what may be skipped.
	Sieves map[string]*text.Sieve
	// Trial is set if the real tool is at hand. The search then stops at the first
	// doubt that its output is the tool's, and the caller throws that output away.
	Trial bool

	doubt atomic.Pointer[string]
}

// Doubt notes something that the real tool may treat differently.
func (s *Session) Doubt(what string) {
	if s.Trial {
		s.doubt.CompareAndSwap(nil, &what)
	}
}

// Doubted returns the first doubt of a trial, or "".
func (s *Session) Doubted() string {
	if what := s.doubt.Load(); what != nil {
		return *what
	}
	return ""
}

// Matcher returns a matcher that, in a trial, doubts what the real tool may read differently.
func (s *Session) Matcher(re *regex.Regexp) *regex.Matcher {
	m := re.NewMatcher()
	if s.Trial {
		m.Watch = func(text []byte) {
			if !re.Settled(text) {
				s.Doubt("characters on which versions and locales differ")
			}
		}
	}
	return m
}

// A Target is something to search, or to complain of, in its turn.
type Target struct {
	Path     string
	Named    bool // on the command line, not found in a directory
	Stdin    bool
	RuledOut bool // the index says that it has no match
	Err      error
}

// An Outcome sums up a search.
type Outcome struct {
	Matched, Failed bool
	// WriteErr is why the output could not be written.
	WriteErr error
}

// Run searches the targets, with a function from newSearcher on each core, or on
// one if serial. What they write comes out in the targets' order.
func (s *Session) Run(targets iter.Seq[Target], serial bool, newSearcher func() func(Target, *Output)) Outcome {
	const backlog = 8
	workers := 0
	if serial {
		workers = 1
	}
	worker := func() func([]Target, func(*piece) bool) {
		search, stopped := newSearcher(), false
		return func(batch []Target, send func(*piece) bool) {
			out := Output{piece: newPiece(), send: send, session: s, stopped: stopped}
			for _, t := range batch {
				if !out.Stopped() {
					search(t, &out)
				}
			}
			stopped = !send(out.piece) || out.stopped
		}
	}
	w := writer{stdout: bufio.NewWriterSize(s.Stdout, 4<<10), stderr: s.Stderr}
	for p := range ordered.Map(s.batches(targets), workers, backlog, worker) {
		if !w.write(p) || s.Doubted() != "" {
			break
		}
	}
	return w.Outcome
}

// batches groups the targets: singly at first, so that a few large files are
// shared among the cores, and then in numbers that repay the hand-over.
func (s *Session) batches(targets iter.Seq[Target]) iter.Seq[[]Target] {
	const largest = 32
	return func(yield func([]Target) bool) {
		var batch []Target
		count := 0
		for t := range targets {
			batch = append(batch, t)
			if count++; len(batch) > min(count/8, largest) {
				if !yield(batch) || s.Doubted() != "" {
					return
				}
				batch = nil
			}
		}
		if batch != nil {
			yield(batch)
		}
	}
}

// ReadDir lists a directory in the order in which the kernel gives its entries.
func ReadDir(path string) ([]os.DirEntry, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	dir := os.NewFile(uintptr(fd), path)
	defer dir.Close()
	return dir.ReadDir(-1)
}

// Join puts a name after a directory as it was written, or after nothing.
func Join(dir, name string) string {
	if dir == "" || strings.HasSuffix(dir, "/") {
		return dir + name
	}
	return dir + "/" + name
}

// Errno returns the system's words for an error, as strerror gives them, and its number.
func Errno(err error) (string, int) {
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return err.Error(), 0
	}
	words := errno.Error()
	return strings.ToUpper(words[:1]) + words[1:], int(errno)
}

// An Identity tells one file from another.
type Identity struct{ device, inode uint64 }

// Identify returns the Identity in a file's status.
func Identify(stat *unix.Stat_t) Identity {
	return Identity{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS.
}

// RegularFile returns the Identity of an open file, if it is a regular one.
func RegularFile(fd int) (Identity, bool) {
	var stat unix.Stat_t
	ok := unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG
	return Identify(&stat), ok
}

// Directories returns the directories among the operands. It reports false if
// any other is not a regular file, and so may not bear being read twice.
func Directories(operands []string) (dirs []string, ok bool) {
	for _, path := range operands {
		info, err := os.Stat(path)
		switch {
		case path == "-" || err != nil:
			return nil, false
		case info.IsDir():
			dirs = append(dirs, path)
		case !info.Mode().IsRegular():
			return nil, false
		}
	}
	return dirs, true
}

// Rereadable reports whether the paths are all regular files. A name for an open
// descriptor is not, since it may share that descriptor's offset.
func Rereadable(paths []string) bool {
	for _, path := range paths {
		descriptor := path == "-" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/")
		if info, err := os.Stat(path); descriptor || err != nil || !info.Mode().IsRegular() {
			return false
		}
	}
	return true
}

// ReadPatterns returns the lines of the file that -f names.
func ReadPatterns(path string) ([]string, error) {
	var data []byte
	var err error
	if path == "-" {
		data, err = io.ReadAll(os.Stdin)
	} else {
		data, err = os.ReadFile(path)
	}
	if len(data) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), err
}
