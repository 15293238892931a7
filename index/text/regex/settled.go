package regex

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"greppy/index/text/literal"
)

// Settled reports whether every version of grep and ripgrep, in any UTF-8
// locale, reads text as this package does. They differ in their Unicode tables,
// in the order of letters, and over bytes that are not characters.
func (re *Regexp) Settled(text []byte) bool {
	if re.options.Bytes {
		return true
	}
	for line := range bytes.Lines(text) {
		if re.disputes(line) && re.Needs.metBy(line) {
			return false
		}
	}
	return true
}

// familiar is Latin-1 and Cyrillic letters, dashes and quotes, arrows, box
// drawing and CJK ideographs, on which all agree.
var familiar = class{'À', 'Ö', 'Ø', 'Þ', 'à', 'ö', 'ø', 'þ', 'А', 'я', '‐', '‧', '←', '⇿', '─', '╿', '一', '龥'}

func (re *Regexp) disputes(line []byte) bool {
	wide := func(r rune) bool { return r >= utf8.RuneSelf }
	odd := func(r rune) bool { return wide(r) && (re.Ranges || !familiar.has(r)) }
	switch {
	case !bytes.ContainsFunc(line, wide):
		return false
	case re.folds && bytes.ContainsAny(line, Lookalikes+"\u0130"):
		return true
	case re.tabled || re.Ranges || re.wordy && (!re.Single || re.finders == nil):
		return bytes.ContainsFunc(line, odd)
	case !re.wordy:
		return re.options.Syntax != Rust && BeyondUnicode(line)
	}
	// Of a plain word, only the neighbours matter.
	for at, f := 0, re.finders[0]; ; at++ {
		i := f.Index(line[at:])
		if i < 0 {
			return false
		}
		at += i
		before, n := utf8.DecodeLastRune(line[:at])
		after, m := utf8.DecodeRune(line[at+f.Len():])
		if n > 0 && odd(before) || m > 0 && odd(after) || bytes.ContainsFunc(line[at:at+f.Len()], odd) {
			return true
		}
	}
}

// BeyondUnicode reports whether text may encode a surrogate or a number past the
// end of Unicode, which some C libraries take for a character.
func BeyondUnicode(text []byte) bool {
	for i := 2; i < len(text); i++ {
		lead := text[i-2]
		if (0xf4 <= lead && lead <= 0xfd || lead == 0xed && text[i-1] >= 0xa0) && !utf8.RuneStart(text[i-1]) && !utf8.RuneStart(text[i]) {
			return true
		}
	}
	return false
}

func (n Needs) metBy(text []byte) bool {
	holds := func(l Literal) bool { return literal.New(l.Text, l.Fold).Index(text) >= 0 }
	return bytes.ContainsAny(text, string(n.Lookalikes)) ||
		!slices.ContainsFunc(n.Choices, func(c Choice) bool { return !slices.ContainsFunc(c, holds) })
}

// foldCases adds the other cases to a class, and notes what that depends on.
func (re *Regexp) foldCases(c class, others func(rune) []rune) class {
	re.folds = true
	re.tabled = re.tabled || len(c) > 0 && c[len(c)-1] >= utf8.RuneSelf
	return c.folded(others)
}
