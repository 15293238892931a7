package installed

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/schema/limits"
)

func TestParseIsKept(t *testing.T) {
	t.Setenv("GREPPY_STORE_DIR", t.TempDir())
	want := &facts.Encoded{Decls: []byte("decls"), Bodies: []byte("bodies"), Defined: []string{"a", "b"}, Mentioned: []string{"c"}}
	parses := 0
	files := New("/", nil, func(string, []byte) (*facts.Encoded, error) {
		parses++
		return want, nil
	})
	text := strings.Repeat("x", limits.KeptParseBytes)
	check := func(step, text string, wantParses int) {
		t.Helper()
		if got := files.parse("/lib.rs", []byte(text)); !reflect.DeepEqual(got, want) || parses != wantParses {
			t.Errorf("%s: got %v after %d parses, want %v after %d", step, got, parses, want, wantParses)
		}
	}
	check("first", text, 1)
	check("again", text, 1)

	entries, _ := filepath.Glob(filepath.Join(home.Cache.Find(ParsedDirectory), "*"))
	damaged := packFacts(want)
	damaged[len(damaged)-1]++
	if err := os.WriteFile(entries[0], damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	check("damaged", text, 2)
	check("changed", text+"y", 3)
}

func FuzzUnpackFacts(f *testing.F) {
	f.Add(packFacts(&facts.Encoded{Decls: []byte("decls"), Defined: []string{"a"}})[checksumBytes:])
	f.Add([]byte{0xff, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, body []byte) {
		first := unpackFacts(append(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(body)), body...))
		if first != nil && !reflect.DeepEqual(first, unpackFacts(packFacts(first))) {
			t.Errorf("%q changes when it is packed again", body)
		}
	})
}
