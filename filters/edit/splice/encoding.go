package splice

import (
	"encoding/binary"
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"greppy/index/lang"
	"greppy/index/text/lines"
)

// Decode returns the text of a file: its own bytes, unless it is UTF-16.
func Decode(raw string) string {
	if !isUTF16(raw) {
		return raw
	}
	return string(lang.Decode([]byte(raw)))
}

// Encode turns an edited text into bytes of the same encoding as raw, the file that it was decoded from.
func Encode(text, raw string) (string, error) {
	switch {
	case !isUTF16(raw):
		return text, nil
	case !utf8.ValidString(text):
		return "", errors.New("the file is UTF-16, and the new text is not valid Unicode")
	case toUTF16(Decode(raw), raw[:2]) != raw:
		return "", errors.New("the file is damaged UTF-16, which an edit could not write back unchanged")
	}
	return toUTF16(text, raw[:2]), nil
}

func isUTF16(raw string) bool { return lines.IsUTF16([]byte(raw[:min(len(raw), 2)])) }

func toUTF16(text, mark string) string {
	var order binary.AppendByteOrder = binary.LittleEndian
	if mark[0] == 0xFE {
		order = binary.BigEndian
	}
	out := []byte(mark)
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}
