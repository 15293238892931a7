// Package input reads what is piped to `-`: it divides the stream into records, lines of
// text and diffs as they arrive, and follows `greppy expand` trailers. It knows nothing
// of the index.
package input

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"greppy/index/diff"
	"greppy/schema"
	"greppy/schema/limits"
)

// Item is one unit of input. Exactly one of Record, Text, Diff and Err is set.
type Item struct {
	Number int          // of the line on which it starts
	Record gjson.Result // a JSON object, on one line
	Text   string       // a line that is not blank, without its ending, or a JSON string
	Diff   []diff.File
	Err    error
}

// Scanner divides a stream into items.
type Scanner struct {
	// Skip, while it is set, drops the lines that it accepts before they are
	// interpreted. The first line that it declines clears it.
	Skip func(line string) bool

	lines   *bufio.Scanner
	count   int
	pending []line // read ahead and given back; the next one is last
	// searched is how much of an unfinished line is known to hold no LF.
	searched int
	// heldBytes and heldLines measure what has been read for the current item.
	heldBytes, heldLines int
	err                  error // why the stream was given up
}

type line struct {
	number int
	text   string
}

// NewScanner reads UTF-8, or UTF-16 after a byte order mark.
func NewScanner(r io.Reader) *Scanner {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 64<<10), limits.InputBytes)
	s := &Scanner{lines: lines}
	lines.Split(s.splitLines)
	return s
}

// splitLines also ends lines at a lone CR, in input that has no LF left to end them.
func (s *Scanner) splitLines(data []byte, atEOF bool) (advance int, token []byte, err error) {
	// A long line comes in many reads, and to search it from its start for each is quadratic.
	unended := bytes.IndexByte(data[s.searched:], '\n') < 0
	if unended && !atEOF {
		s.searched = len(data)
		return 0, nil, nil
	}
	if s.searched = 0; unended {
		if before, _, found := bytes.Cut(data, []byte("\r")); found {
			return len(before) + 1, before, nil
		}
	}
	return bufio.ScanLines(data, atEOF)
}

func (s *Scanner) next() (line, bool) {
	if s.err != nil {
		return line{}, false
	}
	if last := len(s.pending) - 1; last >= 0 {
		l := s.pending[last]
		s.pending = s.pending[:last]
		return l, true
	}
	more := s.lines.Scan()
	s.heldBytes, s.heldLines = s.heldBytes+len(s.lines.Bytes()), s.heldLines+1
	if errors.Is(s.lines.Err(), bufio.ErrTooLong) || s.heldBytes > limits.InputBytes || s.heldLines > limits.InputLines {
		s.err = schema.Errorf(schema.ExitNotFound, "one line, JSON value or diff is over %d MiB or %d lines; the rest was not read",
			limits.InputBytes>>20, limits.InputLines)
		return line{}, false
	} else if !more {
		s.err = s.lines.Err()
		return line{}, false
	}
	s.count++
	return line{s.count, strings.TrimPrefix(s.lines.Text(), diff.BOM)}, true
}

func (s *Scanner) unread(lines ...line) {
	for _, l := range slices.Backward(lines) {
		s.pending = append(s.pending, l)
	}
}

// Items yields each item as soon as it is complete. A trailer gives way to what it stands for.
func (s *Scanner) Items() iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for l, ok := s.next(); ok; l, ok = s.next() {
			if s.Skip == nil || !s.Skip(l.text) {
				s.Skip = nil
				if !s.interpret(l, yield) {
					return
				}
			}
			s.heldBytes, s.heldLines = 0, 0
		}
		if s.err != nil {
			yield(Item{Number: s.count + 1, Err: s.err})
		}
	}
}

func (s *Scanner) interpret(l line, yield func(Item) bool) bool {
	l.text = withoutColour(l.text)
	text := strings.TrimSpace(l.text)
	if text == "" {
		return true
	}
	if id, ok := schema.ParseTrailer(text); ok {
		return follow(id, l.number, yield)
	}
	if opensDiff(l.text) {
		item := s.readDiff(l)
		return s.err != nil || item.Err == nil && len(item.Diff) == 0 || yield(item)
	}
	if (strings.IndexByte(`{["`, text[0]) >= 0 || text == "null") && gjson.Valid(text) {
		return yieldJSON(gjson.Parse(text), l.number, yield)
	}
	if text[0] == '{' || text[0] == '[' {
		if value, ok := s.readJSON(l); ok {
			return yieldJSON(value, l.number, yield)
		} else if s.err != nil {
			return true
		}
		if text == "{" || text == "[" || strings.HasPrefix(text, `{"`) || strings.HasPrefix(text, `[{`) {
			// The rest of a pretty-printed value is the same fault, not one for each line.
			s.Skip = func(line string) bool {
				return line != "" && strings.IndexByte(" \t}]", line[0]) >= 0 && len(text) == 1
			}
			return yield(Item{Number: l.number, Err: schema.Errorf(schema.ExitNotFound, "not valid JSON: %.60s", text)})
		}
	}
	return yield(Item{Number: l.number, Text: l.text})
}

func yieldJSON(value gjson.Result, number int, yield func(Item) bool) (more bool) {
	switch more = true; {
	case value.IsObject():
		return yield(Item{Number: number, Record: value})
	case value.IsArray():
		value.ForEach(func(_, element gjson.Result) bool {
			more = yieldJSON(element, number, yield)
			return more
		})
	case value.Type == gjson.String && strings.TrimSpace(value.Str) != "":
		return yield(Item{Number: number, Text: value.Str})
	case value.Type != gjson.String && value.Type != gjson.Null:
		return yield(Item{Number: number, Err: schema.Errorf(schema.ExitNotFound, "%.60s is not a record", value.Raw)})
	}
	return more
}

// readJSON reads a value that starts on a line and does not end with it. If there is
// none, the later lines are given back, so that one broken record spoils no other.
func (s *Scanner) readJSON(first line) (gjson.Result, bool) {
	feed := &lineFeed{scanner: s, rest: first.text + "\n"}
	decoder := json.NewDecoder(feed)
	var raw json.RawMessage
	var compact bytes.Buffer
	ok := decoder.Decode(&raw) == nil && json.Compact(&compact, raw) == nil
	buffered, _ := io.ReadAll(decoder.Buffered())
	after := strings.Trim(string(buffered)+feed.rest, ", \t\r\n")
	if !ok || after != "" && after[0] != '{' && after[0] != '[' {
		if s.err == nil {
			s.unread(feed.taken...)
		}
		return gjson.Result{}, false
	}
	if n := len(feed.taken); n > 0 {
		first = feed.taken[n-1]
	}
	s.unread(line{first.number, after})
	return gjson.Parse(compact.String()), true
}

// lineFeed hands a decoder one line at a time, so that it never waits for input beyond its value.
type lineFeed struct {
	scanner *Scanner
	rest    string
	taken   []line
}

func (f *lineFeed) Read(p []byte) (int, error) {
	if f.rest == "" {
		l, ok := f.scanner.next()
		if !ok {
			return 0, io.EOF
		}
		f.taken = append(f.taken, l)
		f.rest = withoutColour(l.text) + "\n"
	}
	n := copy(p, f.rest)
	f.rest = f.rest[n:]
	return n, nil
}

// withoutColour drops the sequences that --color=always adds.
func withoutColour(text string) string {
	before, after, found := strings.Cut(text, "\x1b[")
	if !found {
		return text
	}
	var plain strings.Builder
	for ; found; before, after, found = strings.Cut(after, "\x1b[") {
		plain.WriteString(before)
		after = strings.TrimLeft(after, "0123456789;")
		after = after[min(1, len(after)):]
	}
	return plain.String() + before
}
