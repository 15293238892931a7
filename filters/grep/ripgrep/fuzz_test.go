package ripgrep

import (
	"strings"
	"testing"
	"unicode/utf8"

	"greppy/index/ignore"
)

// FuzzIgnoreFile reads an ignore file. Whatever is on its other lines, the last decides.
func FuzzIgnoreFile(f *testing.F) {
	f.Add("*.{c,h}\n![a-c]\\ \n**/x/**", "a/x/b.c")
	f.Add("{a,{b}\n[z-a]\n\\", "a")
	f.Fuzz(func(t *testing.T, rules, path string) {
		if !utf8.ValidString(rules) {
			t.Skip() // ripgrep reads no further
		}
		list, faults := parseIgnoreFile(".ignore", []byte(rules+"\n/last\n"), func(string) {})
		list.Match(path, false)
		if list.Match("last", false) != ignore.Ignored || len(faults) > 1+strings.Count(rules, "\n") {
			t.Errorf("the last rule was lost, with %q", faults)
		}
	})
}
