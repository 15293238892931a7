package web

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPaginateLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\n\n", "```\n", "word ", "é", strings.Repeat("世", 70)}
	for range 500 {
		var text strings.Builder
		for range random.IntN(80) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		pages := paginate(text.String(), 100)
		for _, page := range pages {
			if len(page) > 100 || !utf8.ValidString(page) {
				t.Fatalf("%q has the page %q", text.String(), page)
			}
		}
		if strings.Join(pages, "") != text.String() {
			t.Fatalf("%q became %q", text.String(), pages)
		}
	}
}

func TestPaginateKeepsCodeWhole(t *testing.T) {
	prose, code := strings.Repeat("a", 60)+"\n\n", "```\n"+strings.Repeat("line\n\n", 10)+"```\n"
	if pages := paginate(prose+code, 100); len(pages) != 2 || pages[1] != code {
		t.Errorf("got %q", pages)
	}
}
