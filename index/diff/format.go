package diff

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Version is one side of a change, for Format. Mode is git's, and 0 where there is no file.
type Version struct {
	Path, Text string
	Mode       uint32
}

// Format writes a change as git would, so that `git apply` and Parse take it back.
func Format(before, after Version) (string, error) {
	var b strings.Builder
	oldName, newName := quote("a/"+before.Path), quote("b/"+after.Path)
	fmt.Fprintf(&b, "diff --git %s %s\n", oldName, newName)
	switch {
	case before.Mode == 0:
		oldName = devNull
		fmt.Fprintf(&b, "new file mode %o\n", after.Mode)
	case after.Mode == 0:
		newName = devNull
		fmt.Fprintf(&b, "deleted file mode %o\n", before.Mode)
	case before.Mode != after.Mode:
		fmt.Fprintf(&b, "old mode %o\nnew mode %o\n", before.Mode, after.Mode)
	}
	if before.Path != after.Path {
		fmt.Fprintf(&b, "rename from %s\nrename to %s\n", quote(before.Path), quote(after.Path))
	}
	if before.Text != after.Text && (strings.Contains(before.Text, "\x00") || strings.Contains(after.Text, "\x00")) {
		return fmt.Sprintf("%sBinary files %s and %s differ\n", b.String(), oldName, newName), nil
	}
	var edits []udiff.Edit
	for _, s := range CompareText(before.Text, after.Text) {
		edits = append(edits, udiff.Edit{Start: s.Start, End: s.End, New: after.Text[s.NewStart:s.NewEnd]})
	}
	hunks, err := udiff.ToUnified(oldName, newName, before.Text, edits, udiff.DefaultContextLines)
	return b.String() + hunks, err
}

// quote uses git's C-style quoting where a name would otherwise break a header.
func quote(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c == '"' || c == '\\' || c == 0x7f {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.Len() == len(name) {
		return name
	}
	return `"` + b.String() + `"`
}
