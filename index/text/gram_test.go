package text

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"greppy/index/text/regex"
)

func (g gram) String() string {
	size := 3
	if g >= humpMark {
		size = humpGramSize
	}
	return string(binary.BigEndian.AppendUint64(nil, uint64(g))[8-size:])
}

func TestPlans(t *testing.T) {
	for pattern, want := range map[string]string{
		`ab`:            ``,
		`abcd`:          `abc bcd`,
		`ABCDE`:         `abc bcd cde`,
		`ioRead`:        `ior ore rea ioRea ead`,
		`(?i)ioRead`:    `ior ore rea ead`,
		`Reader`:        `rea ead ade Reade der`,
		`foo|barn`:      `foo | bar arn`,
		`foo|b`:         ``,
		`c New\w*Re\(x`: `c n  ne new c New & re( e(x`,
	} {
		var all []string
		for _, choice := range plan(must(regex.Compile([]string{pattern}, regex.Options{})).Needs) {
			var either []string
			for _, needed := range choice {
				var words []string
				for _, g := range needed {
					words = append(words, g.String())
				}
				either = append(either, strings.Join(words, " "))
			}
			all = append(all, strings.Join(either, " | "))
		}
		if got := strings.Join(all, " & "); got != want {
			t.Errorf("%s needs %q, want %q", pattern, got, want)
		}
	}
}

// A file is ruled out for lacking a gram of the literal, so none may depend on what is around it.
func FuzzGramsOfAPart(f *testing.F) {
	f.Add("", "NewReader", "")
	f.Add("aB", "cdefg", "h")
	f.Add("Ab\n", "cdEfg\nHijkl", "\nM")
	f.Add("\xffA", "\x00\x00Aa\x00\x00Z", "z")
	f.Fuzz(func(t *testing.T, before, part, after string) {
		whole := slices.Collect(grams([]byte(before + part + after)))
		for _, l := range []regex.Literal{{Text: part}, {Text: swapCase(part), Fold: true}} {
			for _, g := range required(l) {
				if !slices.Contains(whole, g) {
					t.Fatalf("%+v needs %q, which the text lacks", l, g)
				}
			}
		}
	})
}

func swapCase(text string) string {
	swapped := []byte(text)
	for i, b := range swapped {
		if (b|0x20)-'a' < 26 {
			swapped[i] ^= 0x20
		}
	}
	return string(swapped)
}
