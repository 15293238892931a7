// Package man holds the manual, and the tests that keep it and the README true.
package man

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	found, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(found, "../README.md")
}

type example struct {
	line            int
	command, output string
}

// examples finds each "$ command" in a console fence, and the lines that follow it.
func examples(t *testing.T, page string) (found []example) {
	inside, first := false, 0
	for i, line := range strings.Split(read(t, page), "\n") {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch last := len(found) - 1; {
		case strings.HasPrefix(line, "```"):
			inside, first = line == "```console", len(found)
		case !inside:
		case isCommand:
			found = append(found, example{line: i + 1, command: command})
		case last < first:
			t.Errorf("%s:%d: output without a command", page, i+1)
		case found[last].output == "" && strings.HasSuffix(found[last].command, `\`):
			found[last].command += "\n" + line
		default:
			found[last].output += line + "\n"
		}
	}
	return found
}

// source reads this repository, so that the examples can run in a copy of it.
func source(t *testing.T) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, entry fs.DirEntry, err error) error {
		generated := slices.Contains([]string{".git", "build", "man/man1", ".ci/web/node_modules"}, path)
		switch {
		case err != nil:
			return err
		case generated && entry.IsDir():
			return fs.SkipDir
		case !generated && entry.Type().IsRegular():
			files[path] = read(t, filepath.Join("..", path))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestExamples(t *testing.T) {
	if len(examples(t, "../README.md")) == 0 {
		t.Error("the README has no example")
	}
	repo := greppytest.New(t, source(t))
	for _, page := range pages(t) {
		for _, e := range examples(t, page) {
			for _, helper := range []string{"web", "agent"} {
				if strings.Contains(e.command, "greppy "+helper) {
					greppytest.Binary(t, "greppy-"+helper)
				}
			}
			if got := repo.Shell("exec 2>&1\n" + e.command); got.Stdout != e.output {
				t.Errorf("%s:%d: $ %s\nprints, with exit code %d:\n%sand the page says:\n%s", page, e.line, e.command, got.Code, got.Stdout, e.output)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	readme := read(t, "../README.md")
	for _, page := range pages(t) {
		if strings.HasPrefix(page, "greppy") && !strings.Contains(readme, "(man/"+page+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
}
