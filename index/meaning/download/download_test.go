package download

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"greppy/index/meaning/model"
	"greppy/schema/limits"
)

func TestFetch(t *testing.T) {
	content := bytes.Repeat([]byte("0123456789"), 1000)
	release := model.Release{Name: "maker/tiny", Revision: "abc", Files: []model.File{
		{Name: "weights", Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256(content))},
	}}
	serve := func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	send := func(body []byte) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
	}
	cutOff := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = w.Write(content[:4000])
	}
	resume := func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Range"); got != "bytes=4000-" {
			t.Errorf("Range is %q", got)
		}
		serve(w, r)
	}
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

	for name, c := range map[string]struct {
		answers    []http.HandlerFunc // the last one repeats
		have, part string
		stall      time.Duration
		requests   int
		failure    string
	}{
		"plain":                   {answers: []http.HandlerFunc{serve}, requests: 1},
		"already there":           {have: string(content)},
		"damaged on the disk":     {answers: []http.HandlerFunc{serve}, have: "rot", requests: 1},
		"cut off, then resumed":   {answers: []http.HandlerFunc{cutOff, resume}, requests: 2},
		"resumed by a later run":  {answers: []http.HandlerFunc{resume}, part: string(content[:4000]), requests: 1},
		"server without ranges":   {answers: []http.HandlerFunc{cutOff, send(content)}, requests: 2},
		"damaged partial file":    {answers: []http.HandlerFunc{serve}, part: "rot", requests: 2},
		"busy, then well":         {answers: []http.HandlerFunc{status(503), status(429), serve}, requests: 3},
		"always cut off":          {answers: []http.HandlerFunc{cutOff}, requests: limits.DownloadTries, failure: "cut off after 4000 of 10000 bytes"},
		"other bytes":             {answers: []http.HandlerFunc{send(bytes.Repeat([]byte("x"), len(content)))}, requests: 1, failure: "wrong checksum"},
		"more bytes":              {answers: []http.HandlerFunc{send(bytes.Repeat(content, 2))}, requests: 1, failure: "wrong checksum"},
		"a portal's sign-in page": {answers: []http.HandlerFunc{send([]byte("<html>"))}, requests: 1, failure: "wrong checksum"},
		"refused":                 {answers: []http.HandlerFunc{status(403)}, requests: 1, failure: "403 Forbidden"},
		"silent":                  {answers: []http.HandlerFunc{hang}, stall: 5 * time.Millisecond, requests: -1, failure: "no data for 5ms"},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/mirror/maker/tiny/resolve/abc/weights" {
					t.Errorf("asked for %s", r.URL)
				}
				c.answers[min(int(requests.Add(1)), len(c.answers))-1](w, r)
			}))
			defer server.Close()
			path := filepath.Join(t.TempDir(), "weights")
			for path, text := range map[string]string{path: c.have, path + partSuffix: c.part} {
				if text != "" {
					if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
						t.Fatal(err)
					}
				}
			}
			var progress int64
			client := Client{Endpoint: server.URL + "/mirror/", Stall: time.Minute, Progress: func(done int64) { progress = done }}
			if c.stall > 0 {
				client.Stall = c.stall
			}
			err := client.Fetch(t.Context(), release, filepath.Dir(path))
			if got := int(requests.Load()); c.requests >= 0 && got != c.requests {
				t.Errorf("%d requests, want %d", got, c.requests)
			}
			got, readErr := os.ReadFile(path)
			if c.failure != "" {
				if err == nil || !strings.Contains(err.Error(), c.failure) || readErr == nil {
					t.Fatalf("error %v and %d bytes published, want %q and none", err, len(got), c.failure)
				}
			} else if err != nil || !bytes.Equal(got, content) || progress != release.Size() {
				t.Fatalf("error %v, %d bytes, progress %d", err, len(got), progress)
			}
		})
	}
}
