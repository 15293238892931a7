package ripgrep

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"greppy/filters/grep/scan"
	"greppy/index/text/lines"
)

// A searcher searches one file after another.
type searcher struct {
	*Command
	layout  layout
	session *scan.Session
	totals  *totals
	input   input
	matches []span
	scratch []byte

	selector scan.Selector
	out      *scan.Output
	fileState
}

// fileState is what is known of the file being searched.
type fileState struct {
	path      string
	began     time.Time
	quits     bool      // a NUL ends the search; otherwise it only ends the printing
	watching  bool      // NULs are looked for in each line that is shown, and not in each read
	nulAt     int64     // the offset of the first NUL that was noticed, or -1
	selected  int64     // times that the sink was given a match
	afterLeft int       // lines of trailing context still due
	opened    bool      // something has been printed
	role      scan.Role // of the line being printed
	stats     stats
	reached   int64 // the offset at which ripgrep says that the search stopped, or -1
}

func (s *searcher) search(t scan.Target, out *scan.Output) {
	s.out = out
	s.fileState = fileState{path: t.Path, nulAt: -1, reached: -1, quits: !t.Named && !s.binary}
	switch {
	case t.Err != nil:
		s.complain(t.Err)
		return
	case s.listFiles:
		s.list()
		s.succeed()
		return
	case s.json:
		s.began = time.Now()
	}
	var file lines.File // standard input
	var err error
	if !t.Stdin {
		if file, err = lines.Open(t.Path, 0); err != nil {
			s.complain(errors.New(describe(t.Path, err)))
			return
		}
		defer file.Close()
	}
	if t.Named {
		out.Flush()
	}
	s.input.open(file, t.Stdin)
	s.selector.Window.Reset(&s.input)
	s.selector.Start(-1)
	if s.layout.spans {
		err = s.readWhole()
	} else {
		err = s.readLines(t.Named)
	}
	if err != nil {
		s.complain(errors.New(describe(t.Path, err)))
		return
	}
	s.finish()
}

func (s *searcher) complain(err error) {
	message := err.Error() + "\n"
	if s.silent {
		message = ""
	}
	if _, ok := errors.AsType[ruleFault](err); ok {
		s.session.Doubt("a faulty ignore file")
		s.out.Warn(message)
	} else {
		s.out.Fail(message)
	}
}

func (s *searcher) succeed() {
	if s.out.Matched(); s.quiet {
		s.out.Quit()
	}
}

// mapped reports whether ripgrep would search this file's mapping, and not decode it first.
func (s *searcher) mapped() bool { return s.layout.mapped && !s.input.decoder.Marked }

func (s *searcher) readLines(mayWait bool) error {
	w := &s.selector.Window
	if s.watching = s.mapped() && !s.text; s.watching {
		s.notice(s.input.held, 0)
	}
	// What ripgrep says it searched of a mapped file may run to the next match, however far.
	if s.mapped() && s.json && s.invert && s.limit >= 0 {
		if err := s.readAll(); err != nil {
			return err
		}
	}
	for more := true; more && !s.out.Stopped(); more = s.selector.Search() {
		if mayWait && len(s.input.held) == 0 {
			s.out.Flush()
		}
		fresh, err := w.Read(bufferSize - len(w.Held())%bufferSize)
		if err != nil {
			return err
		}
		if s.text || s.watching || !s.notice(fresh, w.Consumed()-int64(len(fresh))) {
			continue
		}
		s.doubtLateNUL(len(fresh))
		if s.quits {
			s.stop()
			return nil
		}
		scan.EndLinesAtNULs(fresh)
	}
	return nil
}

// doubtLateNUL doubts a file with a match before a NUL that is not in its first
// read. What is printed first depends on how far ripgrep's buffer has grown.
func (s *searcher) doubtLateNUL(fresh int) {
	w := &s.selector.Window
	early := s.nulAt < bufferSize/2 && !s.input.decoder.Marked
	if !s.session.Trial || early && s.selected == 0 || s.nulAt < w.Consumed()-int64(fresh) {
		return
	}
	held := w.Held()
	s.selector.Matcher.Reset(held[:len(held)-int(w.Consumed()-s.nulAt)])
	if s.selected > 0 || s.selector.Matcher.Possible() {
		s.session.Doubt("a match before a late NUL")
	}
}

func (s *searcher) readAll() (err error) {
	for w := &s.selector.Window; !w.EOF() && err == nil; {
		_, err = w.Read(bufferSize)
	}
	return err
}

func (s *searcher) readWhole() error {
	if err := s.readAll(); err != nil {
		return err
	}
	text := s.selector.Window.Held()
	if s.watching = !s.text; !s.watching || !s.notice(text[:min(len(text), bufferSize)], 0) || !s.quits {
		s.selector.SearchWhole()
	}
	return nil
}

// notice looks for the file's first NUL in text, and reports whether one is known.
func (s *searcher) notice(text []byte, offset int64) bool {
	if s.nulAt < 0 {
		if at := bytes.IndexByte(text, 0); at >= 0 {
			s.nulAt = offset + int64(at)
		}
	}
	return s.nulAt >= 0
}

// Line counts or prints a line, and says whether more are wanted.
func (s *searcher) Line(text []byte, offset int64, role scan.Role) scan.Reply {
	if s.watching && s.notice(text, offset) && s.quits || !s.take(text, offset, role) {
		s.stop()
		return scan.Stop
	}
	return scan.Taken
}

// stop notes that the search ends early. Where ripgrep reads a file, it counts
// only what it has dropped from its buffer.
func (s *searcher) stop() {
	w := &s.selector.Window
	if s.reached = s.selector.Ahead; !s.layout.spans && !s.mapped() {
		s.reached = w.Consumed() - int64(len(w.Held()))
	}
}

func (s *searcher) take(text []byte, offset int64, role scan.Role) bool {
	s.role = role
	selected, report := role == scan.Selected, s.layout.report
	if selected {
		s.selected++
	}
	if report != reportJSON && (report != reportLines || s.quiet) {
		if report == reportMatchCount || s.layout.spans && !s.invert {
			s.findMatches(text, offset)
			s.stats.matches += int64(len(s.matches))
			if s.layout.spans && !s.invert {
				s.selected += int64(len(s.matches)) - 1
			}
		}
		enough := s.quiet || report == reportMatching
		return (!enough || s.selected == 0) && (s.limit < 0 || s.selected < s.limit)
	}
	if selected && (s.limit < 0 || s.selected <= s.limit) {
		s.afterLeft = s.after
	} else if role != scan.Leading {
		s.afterLeft = max(s.afterLeft-1, 0)
	}
	switch {
	case report == reportJSON:
		s.printEvent(text, offset, selected)
	case s.nulAt >= 0 && !s.quits:
		if !selected {
			s.session.Doubt("context in a binary file")
		}
		return false
	default:
		s.printLine(text, offset, selected)
	}
	return s.limit < 0 || s.selected < s.limit || s.afterLeft > 0
}

// finish prints what comes at the end of a file.
func (s *searcher) finish() {
	report := s.layout.report
	switch {
	case report == reportJSON:
		s.printEnd()
	case report == reportLines && !s.quiet:
		s.printBinaryNotice()
	case s.nulAt >= 0 && s.quits:
		s.selected = 0
	case report == reportOthers && s.selected == 0, report == reportMatching && s.selected > 0:
		s.list()
	case report == reportCount && s.selected > 0:
		s.printCount(s.selected)
	case report == reportMatchCount && s.selected > 0:
		s.printCount(s.stats.matches)
	}
	if s.selected > 0 != (report == reportOthers && !s.quiet) {
		s.succeed()
	}
}

func (s *searcher) printBinaryNotice() {
	if s.nulAt < 0 || s.selected == 0 {
		return
	}
	if !s.opened {
		// Only the threads' shared writer sets a bare notice off from the last file.
		separator := s.fileSeparator()
		if separator != "" {
			s.session.Doubt("a separator before a binary file")
		}
		if s.serial() {
			separator = ""
		}
		s.out.Separate(separator)
	}
	if s.layout.names {
		s.paint(pathColour, s.path)
		s.out.Text(": ")
	}
	what := "binary file matches"
	if s.quits {
		what = "WARNING: stopped searching binary file after match"
	}
	s.out.Text(fmt.Sprintf("%s (found \"\\0\" byte around offset %d)\n", what, s.nulAt))
}
