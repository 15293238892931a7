package runner

import (
	"io"
	"os"
	"slices"

	"greppy/filters/internal/runner/stash"
	"greppy/schema"
	"greppy/schema/limits"
)

// An answer is unfinished if its verb stopped once the page was full. Its trailer says "at least", and whatever
// opens the trailer's id runs the command again. That second run prints only the rows that the first did not.

// unfinished is the state of an answer that may stop early.
type unfinished struct {
	stash.Rerun
	stopped bool
}

// rerun is the state of the second run.
type rerun struct {
	shown map[string]int
	rows  []byte
}

// AllowStop must come before the verb reads stdin or prints. It reports whether the verb may call Stop.
func (c *Call) AllowStop() (bool, error) {
	first, err := stash.Rerunning()
	switch {
	case err != nil:
		return false, err
	case first != nil:
		c.page.rerun = &rerun{shown: map[string]int{}}
		for _, key := range first.Shown {
			c.page.rerun.shown[key]++
		}
		c.page.rows, c.bound = limits.Rows, OutputBound{}
		c.printTo(io.Discard)
	case c.Capped():
		c.page.unfinished = &unfinished{}
	}
	return c.page.unfinished != nil, nil
}

// Stop says that the verb has more rows than it will emit, and will emit more than are shown.
func (c *Call) Stop() { c.page.unfinished.stopped = true }

func (u *unfinished) hasStopped() bool { return u != nil && u.stopped }

// rowKey tells a row from the others, even after an edit has moved it.
func rowKey(code *schema.Code) string { return code.Parent + "\n" + code.File + "\n" + code.ID }

func (u *unfinished) noteShown(code *schema.Code) {
	if u != nil && code != nil {
		u.Shown = append(u.Shown, rowKey(code))
	}
}

func (u *unfinished) noteInput(data []byte) {
	if u != nil {
		u.Stdin = append(u.Stdin, data...)
	}
}

// saveRerun stores the command in place of the rows.
func (c *Call) saveRerun() (id string, err error) {
	r := &c.page.unfinished.Rerun
	r.Dir = []byte(c.Dir())
	for _, arg := range slices.Concat(c.flagWords, []string{"--"}, c.Args) {
		r.Args = append(r.Args, []byte(arg))
	}
	return r.Save()
}

func (c *Call) putUnlessShown(record schema.Record) {
	r := c.page.rerun
	if code := codeOf(record); code != nil && r.shown[rowKey(code)] > 0 {
		r.shown[rowKey(code)]--
		return
	}
	line, err := c.encode(record)
	c.wrote(err)
	r.rows = stash.AppendRow(r.rows, line, c.render(record, false))
}

func (c *Call) endRerun() {
	if r := c.page.rerun; r != nil && !c.attempt.willRepeat() {
		_, err := os.Stdout.Write(r.rows)
		c.wrote(err)
	}
}
