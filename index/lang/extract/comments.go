package extract

import (
	"bytes"

	"greppy/index/facts"
)

// CommentAbove takes in the comment directly above a definition. It reads the text,
// because some grammars hang such a comment on all sorts of nodes. marker starts a line comment.
func CommentAbove(text []byte, d *facts.Def, marker string) {
	for {
		before := bytes.TrimRight(text[:d.Start], " \t")
		if !bytes.HasSuffix(before, []byte("\n")) {
			return
		}
		before = before[:len(before)-1]
		line := bytes.TrimLeft(before[bytes.LastIndexByte(before, '\n')+1:], " \t")
		start, code := len(before)-len(line), bytes.TrimSpace(line)
		end := start + len(code)
		block := marker == "//" && bytes.HasSuffix(code, []byte("*/")) && !bytes.HasPrefix(code, []byte("//"))
		if block {
			start = bytes.LastIndex(before, []byte("/*"))
			if lead := bytes.TrimRight(before[:max(start, 0)], " \t"); start < 0 || len(lead) > 0 && lead[len(lead)-1] != '\n' {
				return
			}
		} else if !bytes.HasPrefix(code, []byte(marker)) || bytes.HasPrefix(code, []byte("#!")) || bytes.HasSuffix(code, []byte("]]")) {
			return
		}
		if d.Start, d.DocStart, d.DocEnd = int32(start), int32(start), max(d.DocEnd, int32(end)); block {
			return
		}
	}
}
