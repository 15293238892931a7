package outline_test

import (
	"testing"

	"greppy/index/lang"
)

func FuzzOutline(f *testing.F) {
	for i, c := range cases {
		f.Add(uint8(i), c.text[:min(len(c.text), 1000)])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		if !lang.EndsLinesInCR([]byte(text)) {
			outline(t, cases[int(which)%len(cases)].file, text)
		}
	})
}
