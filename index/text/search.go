package text

import (
	"bytes"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"greppy/index/bom"
	"greppy/index/text/lines"
	"greppy/index/text/ordered"
	"greppy/index/text/regex"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// A Line is a line that matches. Its text is that of the file without a byte
// order mark, and as UTF-8 if the file is UTF-16.
type Line struct {
	File       int    // the position in the tree, which is the facts.FileID
	Number     int    // from 1
	Offset     int64  // of the line's start in the text
	Text       string // without its line ending
	Start, End int    // of the first match in Text
}

// Word returns the lines of the given files that hold word with no letter, digit
// or underscore on either side, in the order of files. A nil files means all.
// Files that are binary or cannot be read are passed over.
func Word(root string, tree *walk.Tree, files []int, word string) []Line {
	re, err := regex.Compile([]string{word}, regex.Options{Syntax: regex.Extended, Fixed: true, Word: true})
	if err != nil {
		return nil // too long to be any file's word
	}
	var found []Line
	for line, err := range Search(root, tree, files, re) {
		if err == nil {
			found = append(found, line)
		}
	}
	return found
}

// Search yields the lines of the given files that match, in the order of files;
// a nil files means all. The tree must be current. It reads on all cores, and
// only the files that the text index, if there is one, does not rule out. Binary
// files are passed over. A file that cannot be read yields an error, and the
// search goes on.
func Search(root string, tree *walk.Tree, files []int, re *regex.Regexp) iter.Seq2[Line, error] {
	type task struct {
		id   int
		path string
	}
	type result struct {
		lines []Line
		err   error
	}
	return func(yield func(Line, error) bool) {
		var tasks []task
		for _, id := range worthReading(root, tree, files, re.Needs) {
			tasks = append(tasks, task{id, filepath.Join(root, tree.Path(id))})
		}
		worker := func() func([]task, func(result) bool) {
			s := fileSearcher{matcher: re.NewMatcher(), window: lines.Window{Numbered: true}}
			return func(batch []task, send func(result) bool) {
				for _, t := range batch {
					err := s.search(t.id, t.path, func(found []Line) bool { return send(result{lines: found}) })
					if err != nil {
						send(result{err: &fs.PathError{Op: "read", Path: t.path, Err: err}})
					}
				}
			}
		}
		for r := range ordered.Map(slices.Chunk(tasks, filesPerTask), 0, filesPerTask, worker) {
			if r.err != nil && !yield(Line{}, r.err) {
				return
			}
			for _, line := range r.lines {
				if !yield(line, nil) {
					return
				}
			}
		}
	}
}

func worthReading(root string, tree *walk.Tree, files []int, needs regex.Needs) []int {
	if files != nil && len(files) <= filesPerTask {
		return files
	}
	n := NewNarrower(root, tree)
	defer n.Close()
	candidates, narrowed := n.Candidates(needs)
	switch {
	case files == nil && !narrowed:
		return n.All()
	case files == nil:
		return candidates
	case !narrowed:
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), func(id int) bool {
		_, found := slices.BinarySearch(candidates, id)
		return !found
	})
}

// isBinary looks for NULs as far into a file as git does, but lets a few pass:
// source code gets one in a string now and then.
func isBinary(start []byte) bool {
	return bytes.Count(start[:min(len(start), limits.SniffBytes)], []byte{0}) > limits.StrayBytes
}

type fileSearcher struct {
	matcher *regex.Matcher
	window  lines.Window
}

func (s *fileSearcher) search(id int, path string, send func([]Line) bool) error {
	const readSize = 64 << 10
	f, err := lines.Open(path, unix.O_NONBLOCK)
	if err != nil {
		return err
	}
	defer f.Close()
	w := &s.window
	w.Reset(&bom.Reader{Source: f})
	defer w.Reset(nil)
	for first := true; !w.EOF(); first = false {
		fresh, err := w.Read(readSize)
		if err != nil || first && isBinary(fresh) {
			return err
		}
		text, offset := w.Lines()
		s.matcher.Reset(text)
		var found []Line
		for start, end, ok := s.matcher.NextLine(0); ok; start, end, ok = s.matcher.NextLine(end) {
			body := bytes.TrimSuffix(text[start:end], []byte("\n"))
			span := s.matcher.Find(body, 0)
			if span == nil { // grep's way with words may select a line and yet print nothing of it
				span = []int{0, 0}
			}
			body = bytes.TrimSuffix(body, []byte("\r"))
			at := offset + int64(start)
			found = append(found, Line{id, int(w.Number(at)), at, string(body), min(span[0], len(body)), min(span[1], len(body))})
		}
		if found != nil && !send(found) {
			break
		}
		w.Drop(offset + int64(len(text)))
	}
	return nil
}
