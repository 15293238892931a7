// Package lang knows which language a file is in, and turns its text into facts.
// Each language's syntax is handled by a sub-package.
package lang

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// Language is one language of the graph.
type Language struct {
	// Name is how records spell the language.
	Name     string
	walk     func(*extract.Walker)
	problems func(text []byte) []extract.Problem
	strings  func(text []byte) [][2]int
}

// For returns the language that a slash-separated path indicates, or nil.
func For(file string) *Language {
	if language := byExtension(strings.ToLower(path.Ext(file))); language != nil {
		return language
	}
	return byName(path.Base(file))
}

// Of is For, and also knows a script without an extension by its `#!` line.
func Of(file string, text []byte) *Language {
	if language := For(file); language != nil || path.Ext(file) != "" {
		return language
	}
	return byInterpreter(text)
}

// The failures of Extract that lie in the file.
var (
	ErrTooDeep  = syntax.ErrTooDeep
	ErrTooLarge = syntax.ErrTooLarge
	ErrLoneCR   = errors.New("lines end in a lone CR")
)

// EndsLinesInCR reports whether most lines end in a CR without an LF. To grep, git
// and the parsers such a text is one line, so no line number in it would hold.
func EndsLinesInCR(text []byte) bool {
	returns := bytes.Count(text, []byte("\r"))
	return returns > 0 && returns-bytes.Count(text, []byte("\r\n")) > bytes.Count(text, []byte("\n"))
}

// Extract computes the facts of a file from its text as Decode returns it. A file
// with syntax errors still yields what can be read of it.
func Extract(file string, text []byte) (encoded *facts.Encoded, err error) {
	language := Of(file, text)
	if language == nil {
		return nil, fmt.Errorf("%s is in no language of the graph", file)
	}
	if EndsLinesInCR(text) {
		return nil, ErrLoneCR
	}
	// One file that trips an extractor must not take the whole index with it.
	defer func() {
		if cause := recover(); cause != nil {
			encoded, err = nil, fmt.Errorf("the %s extractor failed: %v", language.Name, cause)
		}
	}()
	w := extract.New(language.Name, text)
	w.Test, w.Generated = IsTest(file), isGenerated(file, text)
	if language.walk(w); w.Failure != nil {
		return nil, w.Failure
	}
	return w.Finish(), nil
}

// SyntaxError is a place that does not parse. Line and Col count from 1, Col in bytes.
type SyntaxError struct {
	Line, Col int
	Message   string
}

// SyntaxErrors lists the syntax errors in a file's text. A file in no known
// language has none.
func SyntaxErrors(file string, text []byte) []SyntaxError {
	language := Of(file, text)
	if language == nil || language.problems == nil {
		return nil
	}
	var list []SyntaxError
	for _, p := range language.problems(text) {
		before := text[:min(int(p.At), len(text))]
		list = append(list, SyntaxError{
			Line: bytes.Count(before, []byte("\n")) + 1, Col: len(before) - bytes.LastIndexByte(before, '\n'), Message: p.Message,
		})
	}
	return list
}
