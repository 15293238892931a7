package rename

import (
	"go/token"
	"slices"
	"strings"
	"unicode"

	"greppy/index/facts"
)

func isC(language string) bool { return language == "c" || language == "cpp" }

func isScript(language string) bool { return language == "javascript" || language == "typescript" }

// isMember reports whether a definition is reached through a value or a type, and not by a scope.
func isMember(d *facts.Def) bool {
	return d.Kind == facts.Method || d.Kind == facts.Field || d.Kind == facts.Variant
}

// isWord reports whether a text is a name in the language, and no operator or quoted phrase.
func (r *renamer) isWord(name string) bool {
	if isScript(r.language) {
		name = strings.TrimPrefix(name, "#")
	}
	if last := len(name) - 1; last > 0 && strings.IndexByte(r.dialect.suffixes, name[last]) >= 0 {
		name = name[:last]
	}
	for i, c := range name {
		if !unicode.IsLetter(c) && c != '_' && (i == 0 || !unicode.IsDigit(c)) && !strings.ContainsRune(r.dialect.letters, c) ||
			c > unicode.MaxASCII && r.language == "lua" {
			return false
		}
	}
	return name != "" && name[0] != '-'
}

// allows reports whether name can stand where d's name does.
func (r *renamer) allows(name string, d *facts.Def) bool {
	keywords := r.dialect.keywords
	switch {
	case isScript(r.language) && isMember(d):
		keywords = "constructor"
	case isScript(r.language) && strings.HasPrefix(name, "#"):
		return false
	case r.language == "php" && isMember(d):
		keywords = "class __construct"
	case r.language == "php":
		name = strings.ToLower(name)
	}
	// The first letter tells a constant or module from a function.
	if r.dialect.capitals && (isCapital(name) != isCapital(d.Name) || isCapital(name) && strings.ContainsAny(name, r.dialect.suffixes)) {
		return false
	}
	return r.isWord(name) && !listed(keywords, name)
}

func isCapital(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

func listed(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

// fixedName says why a definition's name is not the programmer's to choose, if it is not.
func (r *renamer) fixedName(f *facts.File, d *facts.Def) string {
	switch topLevel := d.Parent == facts.NoDef && d.Kind == facts.Function; {
	case d.Kind == facts.Constructor && (f.Language == "java" || isScript(f.Language) || r.dialect.grammar != nil):
		return "it is a constructor; rename its class"
	case strings.HasPrefix(d.Name, "~") && len(d.Name) > 1:
		return "it is a destructor; rename its class"
	case d.Is(facts.Embedded) && d.Kind != facts.Enum:
		return "it is an embedded field; rename its type"
	case d.Kind == facts.Module && d.BodyStart == d.BodyEnd && r.dialect.grammar == nil:
		return "it is a module in a file of its own; use move-file and replace-text"
	case topLevel && (f.Language == "go" && (d.Name == "init" || d.Name == "main" && f.Package == "main") || f.Language == "rust" && d.Name == "main"),
		f.Language == "python" && strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__"),
		d.Kind.Callable() && (listed(r.dialect.fixed, d.Name) || r.dialect.magic && strings.HasPrefix(d.Name, "__")):
		return "the language gives that name its meaning"
	case r.dialect.grammar != nil && !r.isWord(d.Name):
		return "it is an operator or a quoted name; use replace-text"
	}
	return ""
}

// hides reports whether a Go name would no longer be visible to other packages.
func hides(language, old, name string) bool {
	return language == "go" && token.IsExported(old) && !token.IsExported(name)
}
