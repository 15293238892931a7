package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"syscall"

	"greppy/schema"
	"greppy/schema/limits"
)

// page is the state of one answer: what has been printed, and what was held back.
type page struct {
	passed, printed int // records that passed the filters; those within --offset and --limit
	filtered        int
	ranked          bool // the limit is the answer's natural length
	beyondLimit     bool
	rows            int
	lines, bytes    int // of source
	sourceFull      bool
	outOfRoom       bool // a row has met the bound on the answer
	text            schema.Text
	json            bytes.Buffer
	left            leftOut
	unfinished      *unfinished // nil unless the verb may stop early
	rerun           *rerun      // nil unless this run finishes such an answer
	coverage        coverage
	writeErr        error
}

// Ranked makes the answer a ranking, eight long unless --limit or --all says otherwise.
// It returns how many results the verb must find, --offset included, or 0 for all.
func (c *Call) Ranked() int {
	c.page.ranked = true
	if c.Limit == 0 && !c.All {
		c.Limit = limits.Ranked
	}
	if c.Limit == 0 {
		return 0
	}
	return c.Offset + c.Limit
}

// Emit adds a record to the answer. It applies --path, --kind, --offset and --limit,
// and in text it applies the caps: what they leave out is kept for `greppy expand`, and
// one trailer line follows when the verb returns. So a verb emits everything, in
// order, and stops only when Emit returns false.
func (c *Call) Emit(record schema.Record) bool {
	if !c.passesFilters(record) {
		c.Filtered()
		return true
	}
	if wanted, more := c.Admit(); !wanted {
		return more
	}
	switch {
	case c.Uncapped():
		c.Put(record)
	case c.page.rerun != nil:
		c.putUnlessShown(record)
	default:
		c.putCapped(record)
	}
	return c.page.writeErr == nil
}

func (c *Call) passesFilters(record schema.Record) bool {
	if placed, ok := record.(interface{ Where() *schema.Place }); ok && !c.WantsFile(placed.Where().File) {
		return false
	}
	code := codeOf(record)
	return code == nil || c.WantsKind(code.Kind)
}

// Uncapped reports whether the answer is printed whole, as it is with --json or --all.
func (c *Call) Uncapped() bool { return c.JSON || c.All }

// Capped reports whether the answer is text that shows only its first rows.
func (c *Call) Capped() bool { return !c.Uncapped() && c.Limit == 0 && c.Offset == 0 }

// Filtered counts a result that --path or --kind keeps out, for a verb that checks them
// itself. If they keep out everything, a notice says so.
func (c *Call) Filtered() { c.page.filtered++ }

// Admit counts one result against --offset and --limit, for a verb that passes bytes
// through in place of calling Emit. It reports whether to print it, and whether to go on.
func (c *Call) Admit() (wanted, more bool) {
	p := &c.page
	p.passed++
	if p.passed <= c.Offset {
		return false, true
	}
	if c.Limit > 0 && p.printed == c.Limit {
		p.beyondLimit = true
		return false, false
	}
	p.printed++
	return true, true
}

// Shows reports whether the next record will be printed now. If not, it is skipped or
// kept for expand, and a verb may spare itself what text does not show, such as a hint.
func (c *Call) Shows() bool {
	p := &c.page
	if p.passed < c.Offset {
		return false
	}
	return c.Uncapped() || c.Limit > 0 || p.rows < limits.Rows
}

// Hiding reports whether the cap on rows has been passed, so that a record which is being
// rendered is bound for `greppy expand` and will be read apart from the rows above it.
func (c *Call) Hiding() bool { return c.page.left.hidden > 0 || c.page.rerun != nil }

// Emitted is how many records have passed --path and --kind so far, printed or not.
func (c *Call) Emitted() int { return c.page.passed }

// Put prints a record whatever the filters and caps: a receipt, a verdict, a status.
func (c *Call) Put(record schema.Record) {
	if c.JSON {
		c.wrote(schema.NewEncoder(c.out).Encode(record))
		return
	}
	_, err := c.out.Write(c.render(record, c.Style.Colour))
	c.wrote(err)
}

// Print writes a line that belongs to the text form alone, such as a heading. Once the
// cap on rows has been passed it is dropped, like the rows under it.
func (c *Call) Print(format string, args ...any) {
	if !c.JSON && c.page.left.hidden == 0 {
		_, err := fmt.Fprintf(c.out, format+"\n", args...)
		c.wrote(err)
	}
}

// Say writes a line that must be seen, such as "no callers": on stdout in text, and as
// a notice with --json. Start an empty answer with "no ", which `-` knows to pass over.
func (c *Call) Say(format string, args ...any) {
	c.page.coverage.noteLine(fmt.Sprintf(format, args...))
	if c.JSON {
		c.Notice(format, args...)
		return
	}
	c.mustShow(fmt.Sprintf(format, args...))
	_, err := fmt.Fprintf(c.out, format+"\n", args...)
	c.wrote(err)
}

// Stdout is the buffered standard output, for bytes that are no record. It has no caps
// but the bound on the whole answer.
func (c *Call) Stdout() io.Writer { return c.out }

// Flush sends what has been printed on its way. Call it before waiting for something.
func (c *Call) Flush() { c.wrote(c.out.Flush()) }

func (c *Call) wrote(err error) {
	if c.page.writeErr == nil {
		c.page.writeErr = err
	}
}

// render returns a record's text, which is valid until the next call.
func (c *Call) render(record schema.Record, colour bool) []byte {
	t := &c.page.text
	t.Reset()
	t.Style = c.Style
	t.Colour = colour
	record.Render(t)
	return t.Bytes()
}

// encode returns a record's line of JSON, which is valid until the next call.
func (c *Call) encode(record schema.Record) ([]byte, error) {
	c.page.json.Reset()
	err := schema.NewEncoder(&c.page.json).Encode(record)
	return c.page.json.Bytes(), err
}

func codeOf(record schema.Record) *schema.Code {
	if based, ok := record.(interface{ Base() *schema.Code }); ok {
		return based.Base()
	}
	return nil
}

// finish ends the answer, and merges the verb's error with those it went on from.
func (c *Call) finish(err error) error {
	if trailer, stashErr := c.trailer(); trailer != "" {
		c.Say("%s", trailer)
		c.NoticeUnstored(stashErr)
	}
	c.endBounded()
	c.endRerun()
	switch p := &c.page; {
	case p.beyondLimit && !p.ranked:
		c.Notice("more results follow; --offset %d continues", c.Offset+c.Limit)
	case p.passed > 0 && p.printed == 0:
		c.Notice("--offset %d is past the end of %s", c.Offset, schema.Count(p.passed, "result"))
	case p.passed == 0 && p.filtered > 0 && err == nil:
		c.Notice("%s", c.NoneLeft("results", p.filtered))
	}
	err = c.tellLeftOut(err)
	c.Flush()
	switch {
	case errors.Is(c.page.writeErr, syscall.EPIPE):
		return schema.Exit(c.status)
	case err != nil:
		return err
	case c.page.writeErr != nil:
		return schema.Errorf(schema.ExitIO, "cannot print the answer: %w", c.page.writeErr)
	}
	return schema.Exit(c.status)
}
