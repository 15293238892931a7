package lang

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
)

// IsUTF16 reports whether raw starts with a UTF-16 byte order mark.
func IsUTF16(raw []byte) bool {
	return bytes.HasPrefix(raw, []byte{0xFF, 0xFE}) || bytes.HasPrefix(raw, []byte{0xFE, 0xFF})
}

// Decode returns the text that a file's facts describe. That is the file's own
// bytes, BOM and all, except that UTF-16 becomes UTF-8 without a BOM.
func Decode(raw []byte) []byte {
	if !IsUTF16(raw) {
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
