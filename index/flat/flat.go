// Package flat stores arrays of fixed-size records so that they are used in
// place, straight from a mapped file, with nothing to decode.
//
//	frame    checksum u64, size u64, tag u64, sections
//	section  size u64, bytes, padding to a multiple of 8
//
// The checksum is XXH3 of all that follows it. Numbers are in the machine's own
// byte order, which suits a cache that never leaves the machine.
package flat

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// ErrDamaged reports bytes that are damaged, or were written under another tag.
var ErrDamaged = errors.New("damaged, or from another version")

const (
	word       = 8
	headerSize = 3 * word
)

// Padding returns how many bytes bring size to the alignment that a frame needs.
func Padding(size int) int { return -size & (word - 1) }

// Frame joins sections under a tag, which should name the format and its version.
func Frame(tag string, sections ...[]byte) []byte {
	size := headerSize
	for _, section := range sections {
		size += word + len(section) + Padding(len(section))
	}
	out := make([]byte, word, size)
	out = binary.NativeEndian.AppendUint64(out, uint64(size))
	out = binary.NativeEndian.AppendUint64(out, xxh3.HashString(tag))
	for _, section := range sections {
		out = append(binary.NativeEndian.AppendUint64(out, uint64(len(section))), section...)
		out = out[:len(out)+Padding(len(out))]
	}
	binary.NativeEndian.PutUint64(out, xxh3.Hash(out[word:]))
	return out
}

// An Opener returns the count sections of the frame at the start of data, and the bytes after it.
type Opener func(data []byte, tag string, count int) (sections [][]byte, rest []byte, err error)

// Open is the Opener that checks the frame first.
func Open(data []byte, tag string, count int) (sections [][]byte, rest []byte, err error) {
	if !Intact(data) {
		return nil, nil, ErrDamaged
	}
	return OpenIntact(data, tag, count)
}

// Intact reports whether data starts with a frame that has its checksum. It reads all of that frame.
func Intact(data []byte) bool {
	size, ok := frameSize(data)
	return ok && binary.NativeEndian.Uint64(data) == xxh3.Hash(data[word:size])
}

func frameSize(data []byte) (size uint64, ok bool) {
	if len(data) < headerSize || uintptr(unsafe.Pointer(&data[0]))%word != 0 {
		return 0, false
	}
	size = binary.NativeEndian.Uint64(data[word:])
	return size, size >= headerSize && size <= uint64(len(data)) && size%word == 0
}

// OpenIntact is the Opener for a frame that is known to be Intact. It costs the same at any size.
func OpenIntact(data []byte, tag string, count int) (sections [][]byte, rest []byte, err error) {
	size, ok := frameSize(data)
	if !ok || binary.NativeEndian.Uint64(data[2*word:]) != xxh3.HashString(tag) {
		return nil, nil, ErrDamaged
	}
	sections = make([][]byte, 0, count)
	for body := data[headerSize:size]; len(body) > 0; {
		n := binary.NativeEndian.Uint64(body)
		body = body[word:]
		if n > uint64(len(body)) {
			return nil, nil, ErrDamaged
		}
		sections, body = append(sections, body[:n:n]), body[int(n)+Padding(int(n)):]
	}
	if len(sections) != count {
		return nil, nil, ErrDamaged
	}
	return sections, data[size:], nil
}

// Bytes views records as a section. T must hold no pointers and no implicit padding.
func Bytes[T any](records []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(*new(T))))
}

// Records views a section as the records that Bytes made it from.
func Records[T any](section []byte) []T {
	count := len(section) / int(unsafe.Sizeof(*new(T)))
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&section[0])), count)
}

// String views bytes that will never change as a string.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
