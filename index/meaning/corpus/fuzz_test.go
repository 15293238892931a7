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
		b.files = []fileRecord{{}}
		for line := range strings.Lines(text) {
			d := Description{Name: line}
			d[Code], d[Prose], d[literals] = separate(line, lang.ReadingOf(language).Prose)
			d.wordPassage(line)
			counts := map[string]Counts{}
			count := func(term string, field Field) {
				c := counts[term]
				c[field] = min(c[field], 254) + 1
				counts[term] = c
			}
			for field := range Fields {
				for _, word := range terms.Words(d[field]) {
					if stem := terms.Stem(word); field == Name || !terms.IsFiller(stem) {
						count(stem, field)
					}
				}
				for identifier := range terms.Identifiers(d[field]) {
					if joined := terms.Joined(terms.Words(identifier)...); joined != "" {
						count(joined, field)
					}
				}
			}
			for phrase := range terms.Phrases(d[literals]) {
				count(phrase, Prose)
			}
			for stem, c := range counts {
				want[stem] = append(want[stem], Posting{int32(len(b.entries)), 0, c})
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
		s.places = []int32{0}
		c := &Corpus{Files: []File{{}}, segments: []*segment{s}}
		for stem, postings := range want {
			if got := postingsOf(c, stem); !slices.Equal(got, postings) {
				t.Errorf("%q has the postings %v, want %v", stem, got, postings)
			}
		}
	})
}
