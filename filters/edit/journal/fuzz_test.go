package journal

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// FuzzEntry packs the contents itself, so that they pass their checksum and meet the description.
func FuzzEntry(f *testing.F) {
	f.Add(`{"format":1,"files":[{"path":"\"a\"","before":{"size":2,"mode":420},"after":{"size":3,"mode":420},"spans":[[1,1,1,2]]}]}`, "acabc")
	f.Add(`{"format":1,"dirs":["\"d\""],"files":[{"path":"\"a\"","before":{"size":1}},{"path":"\"d/\\xff\"","from":"\"a\"","after":{"size":1}}]}`, "xx")
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		f.Fatal(err)
	}
	name := filepath.Join(f.TempDir(), "entry")
	f.Fuzz(func(t *testing.T, head, contents string) {
		read := func(data []byte) (*Entry, error) {
			if err := os.WriteFile(name, data, 0o600); err != nil {
				t.Fatal(err)
			}
			return readEntry(name, true)
		}
		e, err := read(encoder.EncodeAll([]byte(contents), []byte(head+"\n")))
		if err != nil {
			return
		}
		data, err := e.encode()
		if err != nil {
			return
		}
		if again, err := read(data); err != nil || !reflect.DeepEqual(again.changes, e.changes) {
			t.Fatalf("%s does not survive being written again: %v", head, err)
		}
		if _, err := e.Changes(); err != nil {
			t.Error(err)
		}
	})
}
