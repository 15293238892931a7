package flat

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"
)

// FuzzOpen puts its input under a valid header, so that the sections are what is read.
func FuzzOpen(f *testing.F) {
	f.Add(Frame("t", []byte("one"), nil, []byte("12345678"))[headerSize:], uint8(3))
	f.Fuzz(func(t *testing.T, body []byte, count uint8) {
		data := Frame("t", body)
		if sections, _, err := Open(data, "t", 1); err != nil || !bytes.Equal(sections[0], body) {
			t.Fatalf("%q comes back as %q, %v", body, sections, err)
		}
		data = slices.Delete(data, headerSize, headerSize+word)
		binary.NativeEndian.PutUint64(data[word:], uint64(len(data)))
		binary.NativeEndian.PutUint64(data, xxh3.Hash(data[word:]))
		if sections, _, err := Open(data, "t", int(count)); err == nil && len(Frame("t", sections...)) != len(data) {
			t.Errorf("the sections %q do not fill %q", sections, body)
		}
		if len(body) > 0 {
			data[int(count)%len(data)] ^= body[0] | 1
			if _, _, err := Open(data, "t", int(count)); err == nil {
				t.Errorf("damage at byte %d went unseen", int(count)%len(data))
			}
		}
	})
}
