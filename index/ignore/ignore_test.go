package ignore

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		rules, path string
		want        Verdict
	}{
		{"*.o", "a/b.o", Ignored},
		{"*.o\n!b.o", "a/b.o", Included},
		{"/b.o", "a/b.o", Silent},
		{"a/*.o", "a/x/b.o", Silent},
		{"a/**/b.o", "a/b.o", Ignored},
		{"a/**/b.o", "a/x/y/b.o", Ignored},
		{"**/b.o", "b.o", Ignored},
		{"a/**", "a/", Silent},
		{"a/**", "a/x/y", Ignored},
		{"out/", "out", Silent},
		{"out/", "x/out/", Ignored},
		{"#a", "#a", Silent},
		{`\#a`, "#a", Ignored},
		{"a  ", "a", Ignored},
		{`a\  `, "a ", Ignored},
		{"\uFEFFa\r\nb", "a", Ignored},
		{"[a-c]x", "bx", Ignored},
		{"[!a-c]x", "bx", Silent},
		{"[]]", "]", Ignored},
		{"[[:digit:]x]", "7", Ignored},
		{"[a", "[a", Silent},
		{`a\`, "a", Silent},
		{strings.Repeat("*a", 40) + "*b*", strings.Repeat("a", 200), Silent},
	} {
		path, isDir := strings.CutSuffix(c.path, "/")
		if got := Parse([]byte(c.rules)).Match(path, isDir); got != c.want {
			t.Errorf("%q on %q: verdict %d, want %d", c.rules, c.path, got, c.want)
		}
	}
}

func TestFold(t *testing.T) {
	list := Parse([]byte("[a-c]*.LOG"))
	if list.Match("B.log", false) != Silent {
		t.Error("case was ignored unasked")
	}
	if list.Fold = true; list.Match("B.log", false) != Ignored {
		t.Error("case was not ignored")
	}
}
