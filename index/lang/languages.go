package lang

import (
	"path"

	"greppy/index/lang/golang"
	"greppy/index/lang/java"
	"greppy/index/lang/outline"
	"greppy/index/lang/python"
	"greppy/index/lang/rust"
	"greppy/index/lang/script"
	"greppy/index/lang/table"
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

	langC      = tableLanguage("c", table.C)
	langHeader = tableLanguage("c", table.Header)
	langCPP    = tableLanguage("cpp", table.CPP)
	langCSharp = tableLanguage("csharp", table.CSharp)
	langKotlin = tableLanguage("kotlin", table.Kotlin)
	langSwift  = tableLanguage("swift", table.Swift)
	langScala  = tableLanguage("scala", table.Scala)
	langPHP    = tableLanguage("php", table.PHP)
	langRuby   = tableLanguage("ruby", table.Ruby)
	langLua    = tableLanguage("lua", table.Lua)
	langElixir = tableLanguage("elixir", table.Elixir)
	langBash   = tableLanguage("bash", table.Bash)

	langVue    = Language{"vue", extractComponent, componentProblems}
	langSvelte = Language{"svelte", extractComponent, componentProblems}

	langMarkdown = Language{"markdown", outline.Markdown.Extract, nil}
	langYAML     = Language{"yaml", outline.YAML.Extract, nil}
	langTOML     = Language{"toml", outline.TOML.Extract, nil}
	langJSON     = Language{"json", outline.JSON.Extract, nil}
	langSQL      = Language{"sql", outline.SQL.Extract, nil}
	langProtobuf = Language{"protobuf", outline.Protobuf.Extract, nil}
	langHCL      = Language{"hcl", outline.HCL.Extract, nil}
)

func scriptLanguage(name string, grammar *syntax.Grammar) Language {
	dialect := script.Dialect{Grammar: grammar}
	return Language{name, dialect.Extract, dialect.Problems}
}

func tableLanguage(name string, dialect *table.Dialect) Language {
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

// OutlineOnly reports whether a file is prose or data, whose facts are an outline without references.
func OutlineOnly(file string) bool { return outlineFormat(path.Ext(file)) != nil }

func outlineFormat(extension string) *Language {
	switch extension {
	case ".md", ".markdown", ".mdx":
		return &langMarkdown
	case ".yaml", ".yml":
		return &langYAML
	case ".toml":
		return &langTOML
	case ".json", ".jsonc":
		return &langJSON
	case ".sql":
		return &langSQL
	case ".proto":
		return &langProtobuf
	case ".hcl", ".tf", ".tfvars":
		return &langHCL
	}
	return nil
}
