package sourcemaps

import (
	"net/url"
	"testing"
)

var base = &url.URL{Scheme: "http", Host: "localhost", Path: "/assets/app.js.map"}

// The script's line 1 has line 2 of the source from column 4, line 2 has no source, and line 3 has line 1.
const sample = `{"version":3,"sourceRoot":"../src","sources":["a.ts"],"sourcesContent":["one\r\n  two\r\n"],"mappings":"IACA;;AADA"}`

func TestFind(t *testing.T) {
	m, err := Parse(base, []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	const source = "http://localhost/src/a.ts"
	for at, want := range map[[2]int]Place{{1, 0}: {}, {1, 9}: {source, 2, "two"}, {2, 0}: {}, {3, 5}: {source, 1, "one"}, {4, 0}: {}} {
		if got, ok := m.Find(at[0], at[1]); got != want || ok != (want != Place{}) {
			t.Errorf("%v: got %v, %v, want %v", at, got, ok, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range []string{sample, `{"sections":[{}]}`, `{"sources":[],"mappings":"ACAA"}`} {
		f.Add([]byte(text), 1, 0)
	}
	f.Fuzz(func(t *testing.T, text []byte, line, column int) {
		if m, err := Parse(base, text); err == nil {
			if place, ok := m.Find(line, column); ok && place.Line < 1 {
				t.Errorf("found %v", place)
			}
		}
	})
}
