package lang

import (
	"bytes"
	"go/scanner"
	"go/token"
	"strings"

	"greppy/index/syntax"
)

// Strings lists the byte spans of a text's string literals that can span lines, outermost only and with their quotes. It is empty for a
// language whose strings it does not know.
func Strings(file string, text []byte) [][2]int {
	var grammar *syntax.Grammar
	switch language := Of(file, text); language {
	case &langGo:
		return goRawStrings(text)
	case &langPython:
		grammar = syntax.Python
	case &langRust:
		grammar = syntax.Rust
	case &langJava:
		grammar = syntax.Java
	case &langTypeScript:
		grammar = syntax.TypeScript
	case &langTSX:
		grammar = syntax.TSX
	case &langJavaScript:
		grammar = syntax.JavaScript
	default:
		if language != nil && language.strings != nil {
			return language.strings(text)
		}
		return nil
	}
	var spans [][2]int
	for stack := []syntax.Node{grammar.Parse(text, text, 0).Root()}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if kind := n.Type(); strings.HasSuffix(kind, "string_literal") || kind == "string" || kind == "template_string" {
			spans = append(spans, [2]int{int(n.Start()), int(n.End())})
			continue
		}
		for child := range n.Children() {
			stack = append(stack, child)
		}
	}
	return spans
}

// goRawStrings finds the only strings of Go that can span lines.
func goRawStrings(text []byte) [][2]int {
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, text, nil, 0)
	var spans [][2]int
	for {
		pos, tok, literal := s.Scan()
		if tok == token.EOF {
			return spans
		}
		if start := file.Offset(pos); tok == token.STRING && literal[0] == '`' {
			// The scanner drops carriage returns from the literal, so its length will not do.
			inside, _, _ := bytes.Cut(text[start+1:], []byte("`"))
			spans = append(spans, [2]int{start, start + len(inside) + 2})
		}
	}
}
