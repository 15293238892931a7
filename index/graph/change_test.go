package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"greppy/index/diff"
)

const changed = `
-- a.go --
package a

import "fmt"

// First is first.
func First() {
	fmt.Println("new")
}

func Second() {
	fmt.Println("kept")
}
-- b.py --
def shortened():
    one()

def other():
    pass
`

func TestChangeIsPlacedByContent(t *testing.T) {
	g, _ := open(t, changed)
	const a, b = "--- a/a.go\n+++ b/a.go\n", "--- a/b.py\n+++ b/b.py\n"
	for name, test := range map[string]struct{ patch, touched, warning string }{
		"numbers that point elsewhere": {a + "@@ -10,3 +10,3 @@\n func First() {\n-\told()\n+\tfmt.Println(\"new\")\n }\n", "a.go:7 First", ""},
		"a doc comment":                {a + "@@ -4,0 +5 @@\n+// First is first.\n", "a.go:5 First", ""},
		"an import":                    {a + "@@ -3 +3 @@\n-import \"log\"\n+import \"fmt\"\n", "a.go:3 ", ""},
		"a removed last line":          {b + "@@ -3 +2,0 @@\n-    two()\n", "b.py:2 shortened", ""},
		"a removed neighbour":          {a + "@@ -9,4 +9,2 @@\n \n-func Gone() {}\n-\n func Second() {\n", "", ""},
		"not applied":                  {a + "@@ -1,2 +1,2 @@\n func Second() {\n-\tfmt.Println(\"kept\")\n+\tlater()\n", "a.go:11 Second", "not applied"},
		"from another tree":            {a + "@@ -7 +7 @@\n-\tx()\n+\ty()\n", "a.go:7 First", "do not fit"},
		"a missing file":               {"--- a/c.go\n+++ b/c.go\n@@ -1 +1 @@\n-x\n+y\n", "", "not in the working tree"},
	} {
		files, err := diff.Parse(test.patch)
		if err != nil {
			t.Fatal(name, err)
		}
		change := g.Change(files)
		var touched []string
		for _, touch := range change.Touched {
			touched = append(touched, fmt.Sprintf("%s:%d %s", touch.Symbol.Path(), touch.Line, touch.Symbol.Qualified()))
		}
		warnings := strings.Join(change.Warnings, "\n")
		if strings.Join(touched, ", ") != test.touched || !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
			t.Errorf("%s: touched %q, warned %q", name, touched, warnings)
		}
	}
}
