package lines

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/sys/unix"
)

// A File is an open descriptor. A search opens thousands, and an os.File would
// offer each to the poller and give it a finalizer.
type File int

// Open opens a file for reading, with any further flags.
func Open(path string, flags int) (File, error) {
	for {
		fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOCTTY|flags, 0)
		if err != unix.EINTR {
			return File(fd), err
		}
	}
}

func (f File) Read(p []byte) (int, error) {
	for {
		n, err := unix.Read(int(f), p)
		switch {
		case err == unix.EINTR:
		case err != nil:
			return 0, err
		case n == 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (f File) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		n, err := unix.Write(int(f), p[done:])
		switch err {
		case nil:
			done += n
		case unix.EINTR:
		case unix.EAGAIN: // another process has made the stream non-blocking
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(f), Events: unix.POLLOUT}}, -1)
		default:
			return done, err
		}
	}
	return len(p), nil
}

// Close closes a file from Open. It was only read, so nothing can be lost.
func (f File) Close() { _ = unix.Close(int(f)) }

// IsUTF16 reports whether text starts with a byte order mark of UTF-16.
func IsUTF16(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff"))
}

// A Decoder reads text without its byte order mark, and as UTF-8 if that mark is UTF-16's.
type Decoder struct {
	Source io.Reader
	// Marked is set, after the first Read, if there was a mark.
	Marked  bool
	started bool
}

func (d *Decoder) Read(p []byte) (int, error) {
	if d.started {
		return d.Source.Read(p)
	}
	d.started = true
	const mark = "\ufeff"
	n, err := d.Source.Read(p)
	for err == nil && n < len(mark) && p[0] >= mark[0] {
		var more int
		more, err = d.Source.Read(p[n:])
		n += more
	}
	switch {
	case bytes.HasPrefix(p[:n], []byte(mark)):
		d.Marked = true
		return copy(p, p[len(mark):n]), err
	case IsUTF16(p[:n]):
		rest := io.MultiReader(bytes.NewReader(bytes.Clone(p[2:n])), d.Source)
		d.Marked, d.Source = true, &utf16Reader{bufio.NewReader(rest), p[0] == 0xfe, nil}
		return d.Source.Read(p)
	}
	return n, err
}

// utf16Reader replaces what is malformed by U+FFFD, as the WHATWG decoder does.
type utf16Reader struct {
	source    *bufio.Reader
	bigEndian bool
	decoded   []byte
}

func (u *utf16Reader) Read(p []byte) (int, error) {
	var err error
	for err == nil && len(u.decoded) < len(p) && (len(u.decoded) == 0 || u.source.Buffered() > 0) {
		var r rune
		if r, err = u.next(); err == nil {
			u.decoded = utf8.AppendRune(u.decoded, r)
		}
	}
	n := copy(p, u.decoded)
	u.decoded = u.decoded[:copy(u.decoded, u.decoded[n:])]
	return n, err
}

func (u *utf16Reader) next() (rune, error) {
	b, err := u.source.Peek(2)
	if len(b) == 0 {
		return 0, err
	}
	r, size := utf8.RuneError, len(b)
	if size == 2 {
		r = u.unit(b)
	}
	if 0xd800 <= r && r < 0xdc00 {
		if b, _ = u.source.Peek(4); len(b) < 4 {
			size = len(b)
		} else if r = utf16.DecodeRune(r, u.unit(b[2:])); r != utf8.RuneError {
			size = 4
		}
	}
	_, err = u.source.Discard(size)
	return r, err
}

func (u *utf16Reader) unit(b []byte) rune {
	if u.bigEndian {
		return rune(b[0])<<8 | rune(b[1])
	}
	return rune(b[1])<<8 | rune(b[0])
}
