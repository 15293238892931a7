package literal

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestIndexAgreesWithBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func(n int) []byte {
		const alphabet = "aAzZ@`\x00" // @ and ` differ by the case bit, and are not letters
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		return text
	}
	for range 20_000 {
		text, needle, fold := draw(r.IntN(200)), draw(1+r.IntN(4)), r.IntN(2) == 0
		want := bytes.Index(text, needle)
		if fold {
			want = bytes.Index(bytes.ToLower(text), bytes.ToLower(needle))
		}
		f := New(string(needle), fold)
		if got := f.Index(text); got != want {
			t.Fatalf("%q in %q, fold %v: got %d, want %d", needle, text, fold, got, want)
		}
		if want >= 0 && f.skipPortable(text, 0, len(text)-len(needle)+1) > want {
			t.Fatalf("%q in %q, fold %v: the portable search skips the match", needle, text, fold)
		}
	}
}
