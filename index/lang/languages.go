package lang

import (
	"greppy/index/lang/golang"
	"greppy/index/lang/java"
	"greppy/index/lang/python"
	"greppy/index/lang/rust"
	"greppy/index/lang/script"
	"greppy/index/syntax"
)

var (
	langGo         = Language{"go", golang.Extract, golang.Problems}
	langJava       = Language{"java", java.Extract, java.Problems}
	langPython     = Language{"python", python.Extract, python.Problems}
	langRust       = Language{"rust", rust.Extract, rust.Problems}
	langJavaScript = scriptLanguage("javascript", syntax.JavaScript)
	langTypeScript = scriptLanguage("typescript", syntax.TypeScript)
	langTSX        = scriptLanguage("typescript", syntax.TSX)
)

func scriptLanguage(name string, grammar *syntax.Grammar) Language {
	dialect := script.Dialect{Grammar: grammar}
	return Language{name, dialect.Extract, dialect.Problems}
}

func byExtension(extension string) *Language {
	switch extension {
	case ".go":
		return &langGo
	case ".java":
		return &langJava
	case ".py", ".pyi":
		return &langPython
	case ".rs":
		return &langRust
	case ".js", ".jsx", ".mjs", ".cjs":
		return &langJavaScript
	case ".ts", ".mts", ".cts":
		return &langTypeScript
	case ".tsx":
		return &langTSX
	}
	return nil
}
