package c

import (
	"bytes"

	"greppy/index/lang/table"
)

// No preprocessor runs, so a macro that stands for an attribute or a bracket breaks
// the parse. Such macros are told by their capitals and their place, and blanked.

const (
	macroName = `(?:_*[A-Z][A-Z0-9]*_[A-Z0-9_]*|[A-Z]{2,}(?:API|CALL)|CALLBACK|INLINE|__[a-z_]+)`
	macroUse  = macroName + `(?:\((?:[^()\n]|\([^()\n]*\))*\))?`
)

var (
	cppSigns = table.Pattern{Source: `(?m)^\s*(?:namespace\b[\w\s:]*\{|template\s*<|class\s+\w+[^;\n]*(?:[{;]|\n\{)|~\w+\(\);|public:|using\s+\w+)|\bstd::|#include <[a-z_]+>` +
		`|^\s*struct\s+\w+\s*:\s*\w|(?:^|[{;])\s*virtual\s+[\w:~<>*& ]+\([^()]*\)[\w =]*[;{]`}
	// `class EXPORT Name {` parses without an error, as a function.
	exportedClass   = table.Pattern{Source: `(?:class|struct) +((?:(?:` + macroUse + `|[A-Z]{4,}) +)+)[A-Za-z_]\w*\s*(?:final\b|[:{])`}
	attributeMacros = [...]table.Pattern{
		// Anywhere, if the name says what it is for.
		{Source: `\b((?:[A-Z][A-Z0-9]*_)+(?:CONSTEXPR\d*|CONSTEVAL|INLINE|API|EXPORT|EXTERN|NODISCARD|NORETURN|NOEXCEPT|DEPRECATED|MAYBE_UNUSED|ATTRIBUTE_[A-Z_]+)_?\b(?:\([^()\n]*\))?|UNUSED )`},
		// Alone on a line, outside any list.
		{Source: `(?m)^(` + macroName + `)[ \t]*\r?$|[;{}/]\s*\n((?:[ \t]*` + macroName + `[ \t]*\r?\n)+)`},
		// As all the members of a struct or a union.
		{Source: `(?:struct|union) +\w* *\{\s*(` + macroUse + `)\s*\}`},
		// A calling convention in a pointer to a function.
		{Source: `\((` + macroName + `) ?\*\w+\)\s*\(`},
		// Before a type and a name.
		{Source: `(?m)(?:^|[>;{]|\b(?:static|inline|extern|friend|explicit|virtual|constexpr))[ \t]*((?:` + macroUse + `[ \t]+)+)(?:~|[A-Za-z_][\w:]*(?:[ \t*&]+[A-Za-z_(]|[*&]*\r?$|<))`},
		// Between a type and a function's name.
		{Source: `(?m)^[ \t]*(?:static |extern |typedef )?(?:[a-z]\w*_t|int|void|char|long|bool|[A-Z]\w+)[ *]+(` + macroName + `) +\w+\(`},
		// After a declarator.
		{Source: `(?m)^[ \t]*[\w:<>,*&~ ]*[\w>*&] [*&]*\w+(?:\[[^\]\n]*\]|\([^;{}()]*\)(?: const| override)*)\s+((?:` + macroUse + `\s*)+)(?:[;{=:]|override)`},
		{Source: `\b[a-z]\w*\s+((?:[A-Z]+_)*GUARDED_BY_?\([^()]*\))`},
	}
)

func blankAttributes(text []byte) {
	before := bytes.Clone(text)
	for i := range attributeMacros {
		attributeMacros[i].Blank(text)
	}
	// Directives define and test these macros, and must keep them.
	at, continued := 0, false
	for line := range bytes.Lines(before) {
		code := bytes.TrimSpace(line)
		continued = continued || bytes.HasPrefix(code, []byte("#"))
		if continued {
			copy(text[at:], line)
		}
		at, continued = at+len(line), continued && bytes.HasSuffix(code, []byte(`\`))
	}
}

// prepareCPP hides what the grammar can misread without an error: `Q_OBJECT public: Door();` is a bit field to it.
func prepareCPP(text []byte) {
	exportedClass.Blank(text)
	t := readTokens(text)
	blankMemberMacros(t)
	blankModuleLines(t)
}

// maskCPP is two masks in one, because each costs a parse.
func maskCPP(text []byte) {
	maskNewerSyntax(readTokens(text))
	blankAttributes(text)
}
