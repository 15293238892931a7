package rename

import (
	"go/token"
	"slices"
	"strings"
	"unicode"

	"greppy/index/facts"
)

// reserved lists the words that cannot name a definition, or says that the language cannot be renamed in.
func reserved(language string) (words string, supported bool) {
	switch language {
	case "go":
		return "_ break case chan const continue default defer else fallthrough for func go goto if import interface map package " +
			"range return select struct switch type var", true
	case "python":
		return "False None True and as assert async await break class continue def del elif else except finally for from global " +
			"if import in is lambda nonlocal not or pass raise return try while with yield", true
	case "rust":
		return "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen " +
			"if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type " +
			"typeof unsafe unsized use virtual where while yield", true
	case "java":
		return "_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false " +
			"final finally float for goto if implements import instanceof int interface long native new null package private " +
			"protected public return short static strictfp super switch synchronized this throw throws transient true try void " +
			"volatile while", true
	case "javascript", "typescript":
		return "await break case catch class const continue debugger default delete do else enum export extends false finally for " +
			"function if implements import in instanceof interface let new null package private protected public return static " +
			"super switch this throw true try typeof var void while with yield", true
	}
	return "", false
}

func isScript(language string) bool { return language == "javascript" || language == "typescript" }

// isMember reports whether a definition is reached through a value or a type, and not by a scope.
func isMember(d *facts.Def) bool {
	return d.Kind == facts.Method || d.Kind == facts.Field || d.Kind == facts.Variant
}

// isIdentifier reports whether name can stand where d's name does.
func isIdentifier(name, language string, d *facts.Def) bool {
	words, _ := reserved(language)
	if isScript(language) && isMember(d) {
		words, name = "constructor", strings.TrimPrefix(name, "#")
	}
	for i, r := range name {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r)) && (r != '$' || language != "java" && !isScript(language)) {
			return false
		}
	}
	return name != "" && !slices.Contains(strings.Fields(words), name)
}

// fixedName says why a definition's name is not the programmer's to choose, if it is not.
func fixedName(f *facts.File, d *facts.Def) string {
	switch topLevel := d.Parent == facts.NoDef && d.Kind == facts.Function; {
	case d.Kind == facts.Constructor && (f.Language == "java" || isScript(f.Language)):
		return "it is a constructor; rename its class"
	case d.Is(facts.Embedded):
		return "it is an embedded field; rename its type"
	case d.Kind == facts.Module && d.BodyStart == d.BodyEnd:
		return "it is a module in a file of its own; use move-file and replace-text"
	case topLevel && (f.Language == "go" && (d.Name == "init" || d.Name == "main" && f.Package == "main") || f.Language == "rust" && d.Name == "main"),
		f.Language == "python" && strings.HasPrefix(d.Name, "__") && strings.HasSuffix(d.Name, "__"):
		return "the language gives that name its meaning"
	}
	return ""
}

// hides reports whether a Go name would no longer be visible to other packages.
func hides(language, old, name string) bool {
	return language == "go" && token.IsExported(old) && !token.IsExported(name)
}
