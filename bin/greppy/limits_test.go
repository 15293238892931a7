package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
	"greppy/schema"
	"greppy/schema/limits"
)

// expectCapped runs a line with 1 GiB for its heap and stacks. Address space is not what
// is capped, because Go reserves far more of it than it uses.
func expectCapped(t *testing.T, r *greppytest.Repo, line string, code int, says string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux applies the data limit to mapped memory")
	}
	got := r.Shell("set +o pipefail; ulimit -d 1048576; " + line)
	if output := got.Stdout + got.Stderr; got.Code != code || !strings.Contains(output, says) || len(output) > 1000 {
		t.Errorf("%s\nexits %d, want %d and %q:\n%.1000s", line, got.Code, code, says, output)
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	r := greppytest.New(t, map[string]string{
		"a.py":     "def fine():\n    pass\n",
		"big.py":   strings.Repeat("x = 1\n", limits.IndexedFileBytes/6+1),
		"dense.rb": strings.Repeat("x\n", limits.SyntaxTokens/2+1),
		"wide.js":  strings.Repeat("x = 1;", limits.MinifiedFileBytes),
		"deep.go":  "package a\nvar x = " + strings.Repeat("(\n", 200_000) + "1" + strings.Repeat(")", 200_000),
		"deep.js":  "function buried() { return " + strings.Repeat("[\n", limits.SyntaxDepth) + strings.Repeat("]", limits.SyntaxDepth) + " }",
	})
	for _, name := range []string{"huge", "package.json"} {
		r.Write(name, strings.Repeat("text\n", 2000))
		if err := os.Truncate(filepath.Join(r.Dir, name), 2<<30); err != nil {
			t.Fatal(err)
		}
	}
	r.Write("utf16", "\xff\xfeh\x00i\x00\n\x00")
	if err := os.Truncate(filepath.Join(r.Dir, "utf16"), limits.HandleFileBytes+2); err != nil {
		t.Fatal(err)
	}
	greppytest.Binary(t, "greppy-web")
	greppytest.Binary(t, "greppy-agent")
	const tooMuch = "one line, JSON value or diff is over"
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"greppy search-symbol fine", 0, "a.py:1  fine"},
		{"greppy index status | grep big.py", 0, "too large"},
		{"greppy index status | grep dense.rb", 0, "too large"},
		{"greppy index status | grep wide.js", 0, "minified"},
		{"greppy index status | grep deep.go", 0, "nested too deep"},
		{"greppy index status | grep deep.js", 0, "nested too deep"},
		{"greppy where-am-i", 0, "python"},
		{"greppy read buried", schema.ExitNotFound, "buried"},
		{"greppy read - </dev/zero", schema.ExitNotFound, tooMuch},
		{"{ echo [; yes 1,; } | greppy match a=1", schema.ExitNotFound, tooMuch},
		{`{ echo [; yes "\"$(printf %01000d 0)\","; } | greppy show`, schema.ExitNotFound, tooMuch},
		{"{ echo 'diff --git a/a.py b/a.py'; yes +x; } | greppy impact -", schema.ExitNotFound, tooMuch},
		{`{ printf '{"a":1,"b":'; printf '%09000d' 0 | tr 0 [; printf '%09000d}' 0 | tr 0 ]; } | greppy match a=1 | wc -c`, 0, "18013"},
		{"yes [ | greppy show", schema.ExitNotFound, "levels deep"},
		{`head -c 30000000 /dev/zero | tr '\0' [ | greppy match a=1`, schema.ExitNotFound, "levels deep"},
		{"yes | head -n 3000000 | greppy patch", schema.ExitMalformed, "too many lines"},
		{"greppy web js - </dev/zero", schema.ExitWebLimit, "stdin is over"},
		{"yes | greppy -p task -", schema.ExitAgentUsage, "stdin has more than"},
		{"greppy write new </dev/zero", schema.ExitMalformed, "stdin is over"},
		{"greppy replace-text huge text other", schema.ExitMalformed, "too large"},
		{"echo huge:3:text | greppy read -", 0, "huge:1-6"},
		{"greppy read-file utf16:1-1", 0, "utf16:1-1\nhi\n"},
		{"echo utf16:1-1 | greppy read -", 0, "utf16:1-1\nhi\n"},
		{"echo utf16:1-1 | greppy read - --raw", 0, "hi\n"},
		{"greppy read-file huge --handle", schema.ExitUsage, "too large"},
		{"echo huge:1-2 | greppy read-file -", 0, "huge:1-2"},
		{"yes | greppy search -", schema.ExitUsage, "the question is longer"},
		{"greppy who-calls " + strings.Repeat("a", limits.SymbolNameBytes+1), schema.ExitNotFound, "aaa"},
	} {
		expectCapped(t, r, c.line, c.code, c.says)
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	if os.Getenv("GREPPY_LONG_TESTS") == "" {
		t.Skip("set GREPPY_LONG_TESTS to make a million files")
	}
	r := greppytest.New(t, nil)
	for i := range limits.TreeEntries/1000 + 1 {
		r.Write(fmt.Sprint(i, "/a"), "")
		dir := filepath.Join(r.Dir, fmt.Sprint(i))
		for j := range 999 {
			if err := os.Link(filepath.Join(dir, "a"), filepath.Join(dir, fmt.Sprint(j))); err != nil {
				t.Fatal(err)
			}
		}
	}
	expectCapped(t, r, "greppy search-symbol a", schema.ExitIO, fmt.Sprint("more than ", limits.TreeEntries))
}
