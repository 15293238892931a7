package installed

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/diff"
	"greppy/index/facts"
)

type listing struct {
	dir, suffix string
	deep        bool
}

// In lists the files directly in dir whose names end with suffix.
func (f *Files) In(dir, suffix string) []string { return f.list(listing{dir, suffix, false}) }

// Below is In for any depth.
func (f *Files) Below(dir, suffix string) []string { return f.list(listing{dir, suffix, true}) }

func (f *Files) list(l listing) []string {
	paths, known := f.listings[l]
	if known || l.dir == "" {
		return paths
	}
	_ = filepath.WalkDir(l.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be listed has no definitions to offer
			return fs.SkipDir
		case entry.IsDir() && path != l.dir && (!l.deep || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(path, l.suffix):
			paths = append(paths, path)
		}
		return nil
	})
	f.listings[l] = paths
	return paths
}

// Spelling keeps the files that have word on a line that passes a test, so that only those need be parsed.
// The test is given the line's text before and after the word, and may be nil.
func (f *Files) Spelling(paths []string, word string, test func(before, after string) bool) (ids []facts.FileID) {
	for _, path := range paths {
		if id, ok := f.Lookup(path); ok && word != "" {
			if text, err := f.Read(id); err == nil && spells(text, []byte(word), test) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// lineReach is how much of a line a test sees on each side, since a minified file is one line.
const lineReach = 300

func spells(text, word []byte, test func(before, after string) bool) bool {
	for from := 0; ; {
		at := bytes.Index(text[from:], word)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(word)
		from = end
		if start > 0 && IsWordByte(text[start-1]) || end < len(text) && IsWordByte(text[end]) {
			continue
		}
		before := text[max(0, start-lineReach):start]
		after, _, _ := bytes.Cut(text[end:min(len(text), end+lineReach)], []byte("\n"))
		if test == nil || test(string(before[bytes.LastIndexByte(before, '\n')+1:]), string(after)) {
			return true
		}
	}
}

// IsWordByte reports whether a byte can be part of a name.
func IsWordByte(c byte) bool {
	return diff.IsWordByte(c) || c == '$'
}

// After is a test for Spelling: the word follows one of the keywords.
func After(keywords ...string) func(before, after string) bool {
	return func(before, _ string) bool {
		words := strings.Fields(before)
		return len(words) > 0 && slices.Contains(keywords, words[len(words)-1])
	}
}
