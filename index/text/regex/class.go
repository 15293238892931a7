package regex

import (
	"cmp"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

// rawBase+b stands for a byte b that is not part of a character. No text
// decodes to these runes, since they are surrogates.
const rawBase = 0xdc00

func isRaw(r rune) bool { return rawBase+0x80 <= r && r <= rawBase+0xff }

// decode returns the first character of a text that is not empty.
func decode(text []byte, bytewise bool) (rune, int) {
	if text[0] < utf8.RuneSelf {
		return rune(text[0]), 1
	}
	if !bytewise {
		if r, n := utf8.DecodeRune(text); n > 1 {
			return r, n
		}
	}
	return rawBase + rune(text[0]), 1
}

func decodeAll(text string, bytewise bool) []rune {
	var runes []rune
	for rest := []byte(text); len(rest) > 0; {
		r, n := decode(rest, bytewise)
		runes, rest = append(runes, r), rest[n:]
	}
	return runes
}

func encode(r rune) string {
	if isRaw(r) {
		return string([]byte{byte(r - rawBase)})
	}
	return string(r)
}

// A class is a set of characters: ordered, disjoint, inclusive low-high pairs.
type class []rune

func anyChar(bytewise bool) class {
	if bytewise {
		return class{0, 0x7f, rawBase + 0x80, rawBase + 0xff}
	}
	return class{0, 0xd7ff, 0xe000, unicode.MaxRune}
}

// union merges lists of pairs, which need not be in order.
func union(lists ...class) class {
	var pairs [][2]rune
	for _, c := range lists {
		for i := 0; i < len(c); i += 2 {
			pairs = append(pairs, [2]rune{c[i], c[i+1]})
		}
	}
	slices.SortFunc(pairs, func(a, b [2]rune) int { return cmp.Compare(a[0], b[0]) })
	var out class
	for _, p := range pairs {
		if n := len(out); n > 0 && p[0] <= out[n-1]+1 {
			out[n-1] = max(out[n-1], p[1])
		} else {
			out = append(out, p[0], p[1])
		}
	}
	return out
}

func (c class) minus(d class) class {
	var out class
	for i := 0; i < len(c); i += 2 {
		lo, hi := c[i], c[i+1]
		for len(d) > 0 && d[0] <= hi {
			if d[0] > lo {
				out = append(out, lo, d[0]-1)
			}
			lo = max(lo, d[1]+1)
			if d[1] > hi {
				break
			}
			d = d[2:]
		}
		if lo <= hi {
			out = append(out, lo, hi)
		}
	}
	return out
}

func (c class) has(r rune) bool {
	i, found := slices.BinarySearch(c, r)
	return found || i%2 == 1
}

func (c class) size() int {
	n := 0
	for i := 0; i < len(c); i += 2 {
		n += int(c[i+1]-c[i]) + 1
	}
	return n
}

// folded adds to c the other cases of its members.
func (c class) folded(others func(rune) []rune) class {
	const lastCased = 0x1e943
	var extra class
	for i := 0; i < len(c); i += 2 {
		for r := c[i]; r <= min(c[i+1], lastCased); r++ {
			for _, o := range others(r) {
				extra = append(extra, o, o)
			}
		}
	}
	return union(c, extra)
}

func asciiCases(r rune) []rune {
	if 'a' <= r|0x20 && r|0x20 <= 'z' {
		return []rune{r ^ 0x20}
	}
	return nil
}

// unicodeCases is simple case folding, which ripgrep uses.
func unicodeCases(r rune) []rune {
	var out []rune
	for o := unicode.SimpleFold(r); o != r; o = unicode.SimpleFold(o) {
		out = append(out, o)
	}
	return out
}

// localeCases returns the letters with the same upper case, which grep uses.
// So k does not match the Kelvin sign, and i matches the dotless i.
func localeCases(r rune) []rune {
	upper := unicode.ToUpper(r)
	others := append(unicodeCases(upper), upper)
	if upper == 'I' {
		others = append(others, 'ı')
	}
	return slices.DeleteFunc(others, func(o rune) bool { return o == r || unicode.ToUpper(o) != upper })
}

func tables(list ...*unicode.RangeTable) class {
	var c class
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			c = append(c, lo, hi)
			return
		}
		for r := lo; r <= hi; r += stride {
			c = append(c, r, r)
		}
	}
	for _, t := range list {
		for _, r := range t.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range t.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(c)
}

var (
	alphabetic = sync.OnceValue(func() class { return tables(unicode.L, unicode.Nl, unicode.Other_Alphabetic) })
	// localeWord is a word character to grep, and unicodeWord to ripgrep.
	localeWord  = sync.OnceValue(func() class { return union(alphabetic(), tables(unicode.Nd), class{'_', '_'}) })
	unicodeWord = sync.OnceValue(func() class {
		return union(alphabetic(), tables(unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control))
	})
)

// asciiClass returns a named class such as alpha, or nil.
func asciiClass(name string) class {
	switch name {
	case "alpha":
		return class("AZaz")
	case "digit":
		return class("09")
	case "alnum":
		return class("09AZaz")
	case "upper":
		return class("AZ")
	case "lower":
		return class("az")
	case "space":
		return class("\t\r  ")
	case "blank":
		return class("\t\t  ")
	case "punct":
		return class("!/:@[`{~")
	case "print":
		return class(" ~")
	case "graph":
		return class("!~")
	case "cntrl":
		return class("\x00\x1f\x7f\x7f")
	case "xdigit":
		return class("09AFaf")
	case "word":
		return class("09AZ__az")
	case "ascii":
		return class("\x00\x7f")
	}
	return nil
}

// localeClass returns a named class as the GNU C library's UTF-8 locales define it.
func localeClass(name string) class {
	switch name {
	case "word":
		return localeWord()
	case "alnum":
		return localeWord().minus(class("__"))
	case "alpha":
		return localeWord().minus(class("09__"))
	case "upper":
		return tables(unicode.Lu, unicode.Lt, unicode.Other_Uppercase)
	case "lower":
		return tables(unicode.Ll, unicode.Other_Lowercase)
	case "space":
		return union(localeClass("blank"), class("\t\r\u2028\u2029"))
	case "blank":
		return union(tables(unicode.Zs), class("\t\t")).minus(class("\u00a0\u00a0\u2007\u2007\u202f\u202f"))
	case "cntrl":
		return tables(unicode.Cc, unicode.Zl, unicode.Zp)
	case "print":
		return tables(unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Zs, unicode.Cf, unicode.Co)
	case "graph":
		return localeClass("print").minus(localeClass("space"))
	case "punct":
		return localeClass("graph").minus(localeClass("alnum"))
	}
	return asciiClass(name)
}
