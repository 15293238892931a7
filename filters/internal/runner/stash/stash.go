// Package stash keeps what an answer left out, for `greppy expand ID`.
//
// To stash a log or a page, write it to Create(Header{Kind: Lines}), Commit, and print
// schema.Trailer("120 more lines", id). The id ID:81-200 names just those lines of it.
//
// An entry is one zstd stream in the cache's "expand" directory, named by the hash of
// its content: a line of JSON, the Header, and then the body that its Kind describes.
package stash

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"greppy/index/home"
	"greppy/schema"
)

// Directory is the entries' place in the cache.
const Directory = "expand"

const (
	format   = 1
	idLength = 10
)

// Kind says what an entry's body is.
type Kind string

// The kinds of entry.
const (
	// Lines is any text, which expand prints exactly: all of it, or a range of lines.
	Lines Kind = "lines"
	// Rows is records, as WriteRow writes them.
	Rows Kind = "rows"
	// Files is a JSON list of the places at which read-file stopped.
	Files Kind = "files"
	// unfinished is a Rerun, as JSON.
	unfinished Kind = "unfinished"
)

// Header describes an entry.
type Header struct {
	Format int  `json:"format"` // set by Create
	Kind   Kind `json:"kind"`
	// Open and Close are lines that text output puts around Lines, such as the fence
	// around a web page's text. A second line in Close may be the trailer of the next page.
	Open  string `json:"open,omitempty"`
	Close string `json:"close,omitempty"`
	// Untrusted marks the records that `expand --json` makes of Lines.
	Untrusted bool `json:"untrusted,omitempty"`
}

// Writer streams an entry's body to the disk, in constant memory.
type Writer struct {
	file *os.File
	zip  *zstd.Encoder
	hash *xxh3.Hasher
	err  error
}

// Create starts an entry. End it with Commit or Discard.
func Create(header Header) (*Writer, error) {
	dir, err := home.Cache.Dir(Directory)
	if err != nil {
		return nil, err
	}
	w := &Writer{hash: xxh3.New()}
	if w.file, err = os.CreateTemp(dir, home.TempPrefix); err != nil {
		return nil, err
	}
	// A small window and one thread: most entries are a few kilobytes, and set-up is their whole cost.
	w.zip, err = zstd.NewWriter(w.file, zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(128<<10), zstd.WithLowerEncoderMem(true))
	if err == nil {
		header.Format = format
		err = json.NewEncoder(w).Encode(header)
	}
	if err != nil {
		w.Discard()
		return nil, err
	}
	return w, nil
}

// Write adds to the body. After a failure it does nothing, and Commit fails too.
func (w *Writer) Write(p []byte) (n int, err error) {
	if w.err == nil {
		_, _ = w.hash.Write(p)
		n, w.err = w.zip.Write(p)
	}
	return n, w.err
}

// WriteRow adds a record to Rows, as its NDJSON line and as the text that it would have printed.
func (w *Writer) WriteRow(record, text []byte) { _, _ = w.Write(AppendRow(nil, record, text)) }

// AppendRow is WriteRow for a body in memory.
func AppendRow(body, record, text []byte) []byte {
	return fmt.Appendf(body, "%d %d\n%s%s", len(record), len(text), record, text)
}

// Commit publishes the entry and returns its id.
func (w *Writer) Commit() (string, error) {
	defer w.Discard()
	if w.err != nil {
		return "", w.err
	}
	if err := w.zip.Close(); err != nil {
		return "", err
	}
	if err := w.file.Close(); err != nil {
		return "", err
	}
	id := fmt.Sprintf("%016x", w.hash.Sum64())[:idLength]
	return id, os.Rename(w.file.Name(), filepath.Join(filepath.Dir(w.file.Name()), id))
}

// Discard drops the entry unless it was committed.
func (w *Writer) Discard() {
	_ = w.file.Close()
	_ = os.Remove(w.file.Name())
}

// Save stores a body that is already in memory.
func Save(header Header, body []byte) (id string, err error) {
	w, err := Create(header)
	if err != nil {
		return "", err
	}
	_, _ = w.Write(body)
	return w.Commit()
}

// Entry is an entry that is open for reading.
type Entry struct {
	Header
	ID          string // without the range
	First, Last int    // the range asked for; 1 and math.MaxInt without one
	Body        *bufio.Reader
	file        *os.File
	zip         *zstd.Decoder
}

// Open opens the entry with that id, which may end in a range such as :81-200. Release it when done.
func Open(id string) (*Entry, error) {
	e, err := open(id)
	if err != nil || e.Kind != unfinished {
		return e, err
	}
	if err := e.finish(); err != nil {
		e.Release()
		return nil, err
	}
	return e, nil
}

func open(id string) (*Entry, error) {
	e := &Entry{First: 1, Last: math.MaxInt}
	if !e.parseID(id) {
		return nil, schema.Errorf(schema.ExitUsage, "%.60q is not an id; copy the word after `greppy expand` in an answer", id)
	}
	var err error
	gone := schema.Errorf(schema.ExitNotFound, "%s is not stored, or no longer; run the command that printed it again", id)
	if e.file, err = os.Open(home.Cache.Find(Directory, e.ID)); err != nil {
		return nil, gone
	}
	if e.zip, err = zstd.NewReader(e.file, zstd.WithDecoderConcurrency(1)); err != nil {
		_ = e.file.Close()
		return nil, err
	}
	e.Body = bufio.NewReaderSize(e.zip, 64<<10)
	line, err := e.Body.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &e.Header) != nil || e.Format != format {
		e.Release()
		return nil, gone
	}
	return e, nil
}

func (e *Entry) parseID(id string) bool {
	name, span, ranged := strings.Cut(id, ":")
	e.ID = name
	if ranged {
		first, last, two := strings.Cut(span, "-")
		if !two {
			last = first
		}
		e.First, _ = strconv.Atoi(first)
		e.Last, _ = strconv.Atoi(last)
	}
	isHash := len(name) == idLength && strings.Trim(name, "0123456789abcdef") == ""
	return isHash && 1 <= e.First && e.First <= e.Last
}

// Release closes the entry. It may be called again.
func (e *Entry) Release() {
	e.zip.Close()
	_ = e.file.Close()
}

// CopyLines writes the exact bytes of the entry's range.
func (e *Entry) CopyLines(w io.Writer) error {
	_, err := CopyLines(w, e.Body, e.First, e.Last)
	return err
}

// CopyLines writes the lines from first to last, however long, and reports whether there were any.
func CopyLines(w io.Writer, r *bufio.Reader, first, last int) (found bool, err error) {
	for line := 1; line <= last; {
		part, err := r.ReadSlice('\n')
		if line >= first && len(part) > 0 {
			found = true
			if _, err := w.Write(part); err != nil {
				return found, err
			}
		}
		switch {
		case err == nil:
			line++
		case errors.Is(err, io.EOF):
			return found, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return found, err
		}
	}
	return found, nil
}

// ReadRow returns what the next WriteRow wrote, or io.EOF.
func (e *Entry) ReadRow() (record, text []byte, err error) {
	if _, err := e.Body.Peek(1); err != nil {
		return nil, nil, err
	}
	var recordSize, textSize uint32
	if _, err = fmt.Fscanf(e.Body, "%d %d\n", &recordSize, &textSize); err == nil {
		row := make([]byte, int(recordSize)+int(textSize))
		if _, err = io.ReadFull(e.Body, row); err == nil {
			return row[:recordSize], row[recordSize:], nil
		}
	}
	return nil, nil, e.damaged()
}

func (e *Entry) damaged() error {
	return schema.Errorf(schema.ExitIO, "%s is damaged; run the command that printed it again", e.ID)
}
