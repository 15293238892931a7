package corpus

import (
	"slices"
	"strings"
	"testing"

	"greppy/index/lang"
	"greppy/index/meaning/terms"
)

// FuzzSegment goes through the builder, since the reader trusts what a valid checksum covers.
func FuzzSegment(f *testing.F) {
	f.Add("parseHTTPHeader // of the userIDs\n'中文' parse /* parsing", "python", uint8(200))
	f.Fuzz(func(t *testing.T, text, language string, gap uint8) {
		b, want := newBuilder(), map[string][]Posting{}
		for line := range strings.Lines(text) {
			d := Description{Name: line}
			d[Code], d[Prose] = separate(line, lang.ReadingOf(language).Prose)
			d.wordPassage(line)
			counts := map[string]Counts{}
			for field, words := range d {
				for _, word := range terms.Words(words) {
					if stem := terms.Stem(word); Field(field) == Name || !terms.IsFiller(stem) {
						c := counts[stem]
						c[field] = min(c[field], 254) + 1
						counts[stem] = c
					}
				}
			}
			for stem, c := range counts {
				want[stem] = append(want[stem], Posting{int32(len(b.entries)), c})
			}
			b.add(Entry{}, &d, nil)
			for range gap {
				b.add(Entry{}, &Description{}, nil)
			}
		}
		s, err := decodeSegment("", b.encode())
		if err != nil {
			t.Fatal(err)
		}
		for i := range s.entries {
			s.number = append(s.number, int32(i))
		}
		c := &Corpus{segments: []*segment{s}}
		for stem, postings := range want {
			if got := c.Postings(nil, stem); !slices.Equal(got, postings) {
				t.Errorf("%q has the postings %v, want %v", stem, got, postings)
			}
		}
	})
}
