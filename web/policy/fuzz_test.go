package policy

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"strings"
	"testing"
)

// These only parse: nothing is resolved or dialled.

func FuzzURL(f *testing.F) {
	for _, seed := range []string{"localhost:8080/a", "HTTP://u:p@[::1]:080/#a", "a.test?q=b:c", "file:///a", "https://a.test\\@b.test"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Endpoint(text)
		u, err := ParseURL(text)
		if err != nil {
			return
		}
		if u.Scheme != "http" && u.Scheme != "https" {
			t.Errorf("%q has the scheme %q", text, u.Scheme)
		}
		if host, _, err := net.SplitHostPort(Endpoint(u.String())); err == nil && host != strings.ToLower(u.Hostname()) {
			t.Errorf("%q names %q, and is judged as %q", text, u.Hostname(), host)
		}
	})
}

func FuzzSOCKS(f *testing.F) {
	f.Add([]byte("\x05\x01\x00\x05\x01\x00\x03\x09localhost\x00\x50"))
	f.Fuzz(func(t *testing.T, request []byte) {
		endpoint, err := readConnect(bufio.NewReader(bytes.NewReader(request)), io.Discard)
		if err != nil {
			return
		}
		if host, _, err := net.SplitHostPort(endpoint); err == nil && !bytes.Contains(request, []byte(host)) {
			t.Errorf("%q asks for %q", request, endpoint)
		}
	})
}
