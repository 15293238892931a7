package lang

import (
	"encoding/binary"
	"unicode/utf16"

	"greppy/index/text/lines"
)

// Decode returns the text that a file's facts describe. That is the file's own
// bytes, BOM and all, except that UTF-16 becomes UTF-8 without a BOM.
func Decode(raw []byte) []byte {
	if !lines.IsUTF16(raw) {
		return raw
	}
	var order binary.ByteOrder = binary.LittleEndian
	if raw[0] == 0xFE {
		order = binary.BigEndian
	}
	units := make([]uint16, len(raw)/2-1)
	for i := range units {
		units[i] = order.Uint16(raw[2+2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}
