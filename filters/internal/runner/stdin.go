package runner

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"greppy/schema"
)

// Stdin is the standard input. Whenever it has to wait, what has been printed is sent
// on first, so that a verb answers as its input arrives. For records and locations, give
// it to input.NewScanner.
func (c *Call) Stdin() *bufio.Reader {
	if c.in == nil {
		c.in = bufio.NewReaderSize(flushingStdin{c}, 64<<10)
	}
	return c.in
}

type flushingStdin struct{ c *Call }

func (s flushingStdin) Read(p []byte) (int, error) {
	s.c.Flush()
	n, err := os.Stdin.Read(p)
	s.c.page.unfinished.noteInput(p[:n])
	return n, err
}

// FailLine reports a bad line of input by its number. The verb goes on, and exits 1.
func (c *Call) FailLine(number int, err error) {
	failure := &schema.Error{Code: schema.ExitNotFound, Cause: fmt.Errorf("stdin line %d: %w", number, err)}
	if coded, ok := errors.AsType[*schema.Error](err); ok {
		failure.Next = coded.Next
	}
	c.Fail(failure)
}

// NamesNoCode is the notice for input that held nothing to answer.
const NamesNoCode = "the input names no code"
