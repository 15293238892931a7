// Package lang knows which language a file is in, and turns its text into facts.
// Each language's syntax is handled by a sub-package.
package lang

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
)

// Language is one language of the graph.
type Language struct {
	// Name is how records spell the language.
	Name     string
	walk     func(*extract.Walker)
	problems func(text []byte) []extract.Problem
	strings  func(text []byte) [][2]int
}

// For returns the language of the file at a slash-separated path, or nil.
func For(file string) *Language { return byExtension(strings.ToLower(path.Ext(file))) }

// Extract computes the facts of a file from its text as Decode returns it. A file
// with syntax errors still yields what can be read of it.
func Extract(file string, text []byte) (encoded *facts.Encoded, err error) {
	language := For(file)
	if language == nil {
		return nil, fmt.Errorf("%s is in no language of the graph", file)
	}
	// One file that trips an extractor must not take the whole index with it.
	defer func() {
		if cause := recover(); cause != nil {
			encoded, err = nil, fmt.Errorf("the %s extractor failed: %v", language.Name, cause)
		}
	}()
	w := extract.New(language.Name, text)
	w.Test, w.Generated = IsTest(file), isGenerated(file, text)
	language.walk(w)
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
	language := For(file)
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
