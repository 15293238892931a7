package grep

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime/debug"
	"slices"
	"syscall"

	"greppy/filters/grep/scan"
	"greppy/filters/internal/system"
	"greppy/index/text"
	"greppy/index/text/lines"
	"greppy/index/text/regex"
	"greppy/schema/limits"
)

// indexed tries to answer with the index. If it returns a reason it has printed
// nothing and consumed no input, and the tool is to be run.
func indexed(tool system.Tool, argv0 string, args []string) (code int, why string) {
	name := filepath.Base(argv0)
	if name == "egrep" || name == "fgrep" {
		return 0, "a wrapper that some systems make warn"
	}
	c, err := parse(argv0, args)
	if err != nil {
		return 0, "flags that the built-in engine does not take"
	}
	if !slices.ContainsFunc(c.Directories(), text.Covers) || system.StreamWasClosed() {
		return 0, "a search that no index helps"
	}
	re, err := c.Compile()
	if err != nil || !text.Selects(re.Needs) {
		return 0, "a pattern that no index helps"
	}
	if why := c.UnsupportedReason(tool); why != "" {
		return 0, why
	}
	// The heap stays small, and a collection would cost a tenth of the search.
	debug.SetGCPercent(800)
	held := new(heldOutput)
	session := &scan.Session{Stdout: stream{held, 1}, Stderr: stream{held, 2}, CanFallBack: true}
	held.session = session
	if session.Filters, err = candidateFilters(c, re); err != nil {
		return 0, err.Error()
	}
	code = c.Run(session)
	if session.FallBackReason() != "" {
		return 0, session.FallBackReason()
	}
	explain("indexed")
	takeStdout(argv0)
	err = held.replay()
	forgiven := name == "rg" && errors.Is(err, syscall.EPIPE) // ripgrep ends quietly at a closed pipe
	if err != nil && !forgiven {
		words, _ := scan.Errno(err)
		return refuse(fmt.Errorf("%s: write error: %s", argv0, words)), ""
	}
	return code, ""
}

// candidateFilters returns one for each directory that an index helps with, and an error if there are none.
func candidateFilters(c command, re *regex.Regexp) (map[string]*text.CandidateFilter, error) {
	found, err := map[string]*text.CandidateFilter{}, fs.ErrNotExist
	if !text.Selects(re.Needs) {
		return nil, text.ErrCommon
	}
	for _, dir := range c.Directories() {
		var filter *text.CandidateFilter
		if filter, err = text.NewCandidateFilter(dir, re.Needs, c.ReadsIgnoreFiles()); err == nil {
			found[dir] = filter
		}
	}
	if len(found) == 0 {
		return nil, err
	}
	return found, nil
}

// A heldOutput holds what was written to the standard streams, in order.
type heldOutput struct {
	session *scan.Session
	writes  []write
	size    int
}

type write struct {
	to   lines.File
	data []byte
}

type stream struct {
	*heldOutput
	to lines.File
}

func (s stream) Write(data []byte) (int, error) {
	const largestWrite = 64 << 10
	s.size += len(data)
	if s.size > limits.HeldOutputBytes {
		s.session.FallBack("more output than can be held back")
	} else if n := len(s.writes) - 1; n >= 0 && s.writes[n].to == s.to && len(s.writes[n].data) < largestWrite {
		s.writes[n].data = append(s.writes[n].data, data...)
	} else {
		s.writes = append(s.writes, write{s.to, slices.Clone(data)})
	}
	return len(data), nil
}

func (t *heldOutput) replay() error {
	for _, w := range t.writes {
		if _, err := w.to.Write(w.data); err != nil {
			return err
		}
	}
	return nil
}
