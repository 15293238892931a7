package regex

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"greppy/index/text/literal"
)

// FuzzSearch reads a pattern in each syntax. The literals, the automaton and the
// locator are three readings of it, and must agree on a line.
func FuzzSearch(f *testing.F) {
	f.Add(`a(b|c)*\bd`, "abc d", uint8(0))
	f.Add(`\(a\{1,2\}\)\1[[:alpha:]]`, "aaaab", uint8(1))
	f.Add(`(?i:k)[\w&&[^a]]\x{e9}\pL{2,}`, "\u212abéxy", uint8(0))
	f.Add(`[]a-]+\<x|^$`, "]-\xffx", uint8(2|1<<3|1<<6))
	f.Fuzz(func(t *testing.T, pattern, line string, flags uint8) {
		if len(pattern) > 40 || len(line) > 20 || strings.ContainsRune(pattern+line, '\n') {
			t.Skip() // back-references take exponential time
		}
		on := func(bit int) bool { return flags>>bit&1 == 1 }
		options := Options{Syntax: Syntax(flags & 3 % 3), Fixed: on(2), IgnoreCase: on(3), Word: on(4), Line: on(5)}
		options.Bytes = on(6) && options.Syntax != Rust
		re, err := Compile([]string{pattern}, options)
		if err != nil || len(re.selector.Inst) > 10_000 {
			return
		}
		m := re.NewMatcher()
		m.Reset([]byte(line + "\n"))
		_, _, selected := m.NextLine(0)
		if located := m.FindGroups([]byte(line), 0) != nil; located != selected {
			t.Fatalf("selected is %v, and located %v", selected, located)
		}
		holds := func(l Literal) bool {
			return strings.Contains(line, l.Text) || l.Fold && bytes.Contains(lowerASCII(line), lowerASCII(l.Text))
		}
		for _, choice := range re.Needs.Choices {
			if selected && !slices.ContainsFunc(choice, holds) && !strings.ContainsAny(line, string(re.Needs.Lookalikes)) {
				t.Fatalf("it matches without any of %v", choice)
			}
		}
	})
}

func lowerASCII(text string) []byte {
	lower := []byte(text)
	for i, b := range lower {
		lower[i] = literal.Lower(b)
	}
	return lower
}
