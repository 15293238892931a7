package login

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

// testdata/version1.json is what users have stored. Never change it.
func TestVersion1OpensWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	windows := append([]byte("\ufeff"), bytes.ReplaceAll(stored, []byte("\n"), []byte("\r\n"))...)
	for _, data := range [][]byte{stored, windows} {
		state, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		if written, err := state.Encode(); err != nil || !bytes.Equal(written, stored) {
			t.Errorf("it is written back as %s, %v", written, err)
		}
	}
}

var refused = map[string]string{
	``:                                   "neither",
	`{"name": "package"}`:                "neither",
	`{"cookies": [{"value": secret}]}`:   "neither",
	`{"cookies": [{"value": "secret"}]}`: "cookie 1 has no domain",
	`{"origins": [{"origin": "file:///secret"}]}`:                   "origin 1 is not",
	`{"format": "greppy-web-session", "version": 2, "cookies": {}}`: "version 2",
}

func TestRefusedFiles(t *testing.T) {
	for data, want := range refused {
		if _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"cookies": [{"name": "a", "domain": "b"}], "origins": [{"origin": "http://b"}]}`))
	for data := range refused {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		state, err := Decode(data)
		if err != nil {
			return
		}
		written, err := state.Encode()
		if err == nil {
			_, err = Decode(written)
		}
		if err != nil {
			t.Errorf("what was read cannot be written and read again: %v", err)
		}
	})
}
