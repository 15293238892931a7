package runner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"greppy/filters/internal/runner/stash"
	"greppy/index/handle"
	"greppy/index/home"
	"greppy/schema"
	"greppy/schema/limits"
)

// putCapped prints a record as far as the caps allow: whole, its first lines, as a row
// without its source, or not at all.
func (c *Call) putCapped(record schema.Record) {
	p, code := &c.page, codeOf(record)
	text := ""
	if code != nil {
		text = code.Source()
	}
	// A matching line is part of its row, and source is not a row.
	hasSource := text != "" && (code.Type != schema.TypeMatch || schema.CountLines(text) > 1)
	isRow := !hasSource || code.Type != schema.TypeSource
	room := c.roomBeside(record, len(text), hasSource)
	p.outOfRoom = p.outOfRoom || room < 0
	rowsFull := p.rows >= cmp.Or(c.Limit, limits.Rows) || p.outOfRoom
	fit, fits := len(text), true
	if hasSource {
		fit = Fit(text, limits.SourceLines-p.lines, min(limits.SourceBytes-p.bytes, max(room, 0)))
		fits = fit == len(text) && !p.sourceFull
	}
	isFirstSource := p.bytes == 0 && !p.sourceFull
	switch {
	case rowsFull && (isRow || !fits):
		p.sourceFull = p.sourceFull || !fits
		p.left.hidden++
		c.leaveOut(record)
	case fits:
		if hasSource {
			p.lines += schema.CountLines(text)
			p.bytes += len(text)
		}
		if isRow {
			p.rows++
		}
		p.unfinished.noteShown(code)
		c.Put(record)
	case isFirstSource && code.IsListing():
		// Only the first is cut short, so that an answer never lacks source altogether.
		p.sourceFull = true
		head, rest := splitSource(code, fit)
		c.Put(head)
		p.left.lines = schema.CountLines(rest.Source())
		c.leaveOut(rest)
	default:
		p.sourceFull = true
		p.rows++
		row := *code
		row.Content, row.Handle = schema.Content{}, ""
		c.Put(&row)
		p.left.rowsOnly++
		c.leaveOut(record)
	}
}

// roomBeside returns the room for a record's source under the bound on the answer, which is negative if
// not even its row fits. The first record always has some, so that each `greppy expand` gets further.
func (c *Call) roomBeside(record schema.Record, sourceBytes int, hasSource bool) int {
	room := c.Room()
	if c.bounded == nil {
		return room
	}
	room -= len(c.render(record, c.Style.Colour))
	if hasSource {
		room += sourceBytes
	}
	if c.page.printed == 1 {
		return max(room, limits.LeastOutputBytes/4)
	}
	return room
}

// Fit returns the length of the whole lines at the start of text that fit both caps. If
// the first line alone is too long, it is cut between two characters.
func Fit(text string, maxLines, maxBytes int) int {
	size := 0
	for line := range strings.Lines(text) {
		if maxLines <= 0 {
			break
		}
		if size+len(line) > maxBytes {
			if size == 0 {
				return characterStart(line, maxBytes)
			}
			break
		}
		size += len(line)
		maxLines--
	}
	return size
}

// characterStart moves an offset back to the start of its character. It gives up on text that is not UTF-8.
func characterStart(text string, at int) int {
	for least := max(0, at-utf8.UTFMax); at > least && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// splitSource cuts source in two, each part with a handle for just its own text.
func splitSource(code *schema.Code, at int) (head, rest *schema.Code) {
	text := code.Source()
	head, rest = new(*code), new(*code)
	head.SetText([]byte(text[:at]))
	rest.SetText([]byte(text[at:]))
	rest.Type = schema.TypeSource
	rest.StartLine += strings.Count(text[:at], "\n")
	head.Handle, rest.Handle = handle.Narrow(code.Handle, 0, at), handle.Narrow(code.Handle, at, len(text))
	return head, rest
}

// leftOut is what the caps held back.
type leftOut struct {
	lines    int // of the one piece of source that was cut short
	rowsOnly int // records shown as rows, without their source
	hidden   int // records not shown at all
	files    map[string]int
	stash    *stash.Writer
	err      error
}

func (c *Call) leaveOut(record schema.Record) {
	if !c.page.unfinished.hasStopped() {
		c.keep(&c.page.left, record)
	}
}

func (c *Call) keep(l *leftOut, record schema.Record) {
	if l.files == nil {
		l.files = map[string]int{}
		l.stash, l.err = stash.Create(stash.Header{Kind: stash.Rows})
	}
	if placed, ok := record.(interface{ Where() *schema.Place }); ok && placed.Where().File != "" {
		l.files[placed.Where().File]++
	}
	if l.err == nil {
		var line []byte
		line, l.err = c.encode(record)
		l.stash.WriteRow(line, c.render(record, false))
	}
}

// trailer publishes what was left out and returns the line that says so, if anything was.
func (c *Call) trailer() (string, error) {
	l := &c.page.left
	var parts []string
	if l.lines > 0 {
		parts = append(parts, schema.Count(l.lines, "more line"))
	}
	if l.rowsOnly > 0 {
		parts = append(parts, "the source of "+schema.Count(l.rowsOnly, "row"))
	}
	if c.page.unfinished.hasStopped() {
		if l.stash != nil {
			l.stash.Discard() // the second run gives those rows too
		}
		id, err := c.saveRerun()
		if err != nil {
			id = ""
		}
		return Trailer(strings.Join(append(parts, fmt.Sprintf("at least %d more", l.hidden)), " and "), id), err
	}
	if l.hidden > 0 {
		parts = append(parts, fmt.Sprintf("%d more", l.hidden))
	}
	if len(parts) == 0 {
		return "", nil
	}
	id := ""
	if l.err == nil {
		id, l.err = l.stash.Commit()
	}
	return Trailer(strings.Join(parts, " and ")+l.where(), id), l.err
}

// Trailer is schema.Trailer, for an id that is empty when storing failed. The line
// then still reads as a trailer, so that it cannot pass for the whole, and says what to do.
func Trailer(what, id string) string {
	if id == "" {
		return schema.UnstoredTrailer(what)
	}
	return schema.Trailer(what, id)
}

// NoticeUnstored gives the cause, if there is one, of a trailer without an id. Where
// nothing can be stored, every long answer has such a trailer, which then says enough.
func (c *Call) NoticeUnstored(err error) {
	if err != nil && !errors.Is(err, home.ErrReadOnly) {
		c.Notice("could not store what was left out: %v", err)
	}
}

func (l *leftOut) where() string {
	files := slices.SortedFunc(maps.Keys(l.files), func(a, b string) int {
		return cmp.Or(l.files[b]-l.files[a], strings.Compare(a, b))
	})
	switch len(files) {
	case 0:
		return ""
	case 1:
		return " in " + schema.DisplayPath(files[0])
	}
	var named []string
	for _, file := range files[:min(len(files), limits.TrailerFiles)] {
		named = append(named, fmt.Sprintf("%s (%d)", schema.DisplayPath(file), l.files[file]))
	}
	where := " in " + strings.Join(named, ", ")
	if others := len(files) - len(named); others > 0 {
		where += " and " + schema.Count(others, "other file")
	}
	return where
}

// Fold adds records that are seldom wanted. A capped answer gets one line for them all, which
// says what they are and how to see them, unless it already ends in such a line. Any other answer gets the records.
func (c *Call) Fold(records []schema.Record, what func(count int) string) {
	if c.Uncapped() || c.Limit > 0 || c.Hiding() {
		for _, record := range records {
			c.Emit(record)
		}
		return
	}
	if line := c.Aside(records, what); line != "" {
		c.Say("%s", line)
	}
}

// Aside stores records for `greppy expand`, and returns the line that says so, or "" if there are none.
func (c *Call) Aside(records []schema.Record, what func(count int) string) string {
	var left leftOut
	for _, record := range records {
		if c.passesFilters(record) {
			left.hidden++
			c.keep(&left, record)
		}
	}
	if left.hidden == 0 {
		return ""
	}
	id := ""
	if left.err == nil {
		id, _ = left.stash.Commit() // without an id, the line says what to do
	}
	return Trailer(what(left.hidden)+left.where(), id)
}
