package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func mustCompile(t *testing.T, pattern string, options Options) *Regexp {
	t.Helper()
	re, err := Compile([]string{pattern}, options)
	if err != nil {
		t.Fatalf("%q: %v", pattern, err)
	}
	return re
}

// In a plan a space means and, a bar means or, and ~ marks a literal of either case.
func TestNeeds(t *testing.T) {
	for pattern, want := range map[string]string{
		`abc`: "abc", `^abc$`: "abc", `abc.*def`: "abc def", `ab[cd]e`: "abce|abde", `colou?r`: "color|colour",
		`(foo|bar)\w+baz`: "foo|bar baz", `(?i)abc`: "~abc", `[Ff]oo`: "~foo", `(abc)+d`: "abc d", `gam+a`: "gam ma", `a*`: "", `abc|.`: "",
		`abc|x*`: "", `foo.*x|bar\d`: "foo|bar", `(?i)é`: "É|é", `(?i)ks`: "~ks or \u212a\u017f", `\w+`: "",
	} {
		needs := mustCompile(t, pattern, Options{}).Needs
		var parts []string
		for _, choice := range needs.Choices {
			var literals []string
			for _, l := range choice {
				literals = append(literals, map[bool]string{true: "~"}[l.Fold]+l.Text)
			}
			parts = append(parts, strings.Join(literals, "|"))
		}
		if needs.Lookalikes != nil {
			parts = append(parts, "or", string(needs.Lookalikes))
		}
		if got := strings.Join(parts, " "); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func drawText(r *rand.Rand, n int, from ...string) string {
	var b strings.Builder
	for range n {
		b.WriteString(from[r.IntN(len(from))])
	}
	return b.String()
}

func drawPattern(r *rand.Rand, depth int) string {
	var b strings.Builder
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(3) == 0 {
			b.WriteString("(" + drawPattern(r, depth-1) + "|" + drawPattern(r, depth-1) + ")" + drawText(r, 1, "", "", "?", "{2}"))
		} else if r.IntN(8) == 0 {
			b.WriteString(drawText(r, 1, "^", "$", `\b`, `\B`))
		} else {
			b.WriteString(drawText(r, 1, "a", "b", "ab", "A", " ", ".", "[ab]", "[^a]", `\w`) + drawText(r, 1, "", "", "", "*", "+", "?", "{1,2}"))
		}
	}
	return b.String()
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		pattern, options := drawPattern(r, 2), Options{Syntax: []Syntax{Rust, Extended}[r.IntN(2)], IgnoreCase: r.IntN(4) == 0}
		options.Bytes = options.Syntax == Extended
		peer := regexp.MustCompile(map[bool]string{true: "(?i)"}[options.IgnoreCase] + pattern)
		if options.Syntax == Extended {
			peer.Longest()
		}
		m := mustCompile(t, pattern, options).NewMatcher()
		for range 10 {
			line := drawText(r, r.IntN(10), "a", "a", "b", "A", " ")
			want := peer.FindStringIndex(line)
			m.Reset([]byte(line + "\n"))
			if _, _, ok := m.NextLine(0); ok != (want != nil) || !slices.Equal(m.Find([]byte(line), 0), want) {
				t.Fatalf("%q %+v in %q: selected %v, found %v, want %v", pattern, options, line, ok, m.Find([]byte(line), 0), want)
			}
		}
	}
}

func TestMoreStatesThanAreKept(t *testing.T) {
	const pattern = `[ax-z0-9].{13}$`
	r, m, peer := rand.New(rand.NewPCG(5, 6)), mustCompile(t, pattern, Options{}).NewMatcher(), regexp.MustCompile(pattern)
	for range 300 {
		line := drawText(r, 100, "a", "b", "é")
		m.Reset([]byte(line))
		if _, _, ok := m.NextLine(0); ok != peer.MatchString(line) || len(m.dfa.keys) > maxStates+1 {
			t.Fatalf("%q: selected %v with %d states", line, ok, len(m.dfa.keys))
		}
	}
}

func TestAnyPatternIsCompiledOrRefused(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	tokens := strings.Fields(`a é \ ( ) [ ] { } | * + ? ^ $ - : , 1 2 x p P < > i && -- . = [:alpha:] (? \( \) \{ \}` + " \xff")
	for range 20_000 {
		pattern := drawText(r, 1+r.IntN(7), tokens...)
		re, err := Compile([]string{pattern}, Options{Syntax: Syntax(r.IntN(3)), Word: r.IntN(50) == 0})
		if err != nil {
			if err.Error() == "" {
				t.Fatalf("%q: an error without words", pattern)
			}
			continue
		}
		m, text := re.NewMatcher(), []byte("a1 xx")
		m.Reset(text)
		if _, _, ok := m.NextLine(0); ok != (m.FindGroups(text, 0) != nil) {
			t.Fatalf("%q: selecting a line and finding the match disagree", pattern)
		}
	}
}

func TestHugePatternIsRefused(t *testing.T) {
	if _, err := Compile([]string{"((a{1000}){1000}){1000}"}, Options{}); !errors.Is(err, ErrTooBig) {
		t.Errorf("got %v", err)
	}
}
