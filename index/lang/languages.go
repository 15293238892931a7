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
	langGo         = Language{Name: "go", walk: golang.Extract, problems: golang.Problems}
	langJava       = Language{Name: "java", walk: java.Extract, problems: java.Problems}
	langPython     = Language{Name: "python", walk: python.Extract, problems: python.Problems}
	langRust       = Language{Name: "rust", walk: rust.Extract, problems: rust.Problems}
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

	langVue    = Language{Name: "vue", walk: extractComponent, problems: componentProblems}
	langSvelte = Language{Name: "svelte", walk: extractComponent, problems: componentProblems}

	langMarkdown = Language{Name: "markdown", walk: outline.Markdown.Extract}
	langYAML     = Language{Name: "yaml", walk: outline.YAML.Extract}
	langTOML     = Language{Name: "toml", walk: outline.TOML.Extract}
	langJSON     = Language{Name: "json", walk: outline.JSON.Extract}
	langSQL      = Language{Name: "sql", walk: outline.SQL.Extract}
	langProtobuf = Language{Name: "protobuf", walk: outline.Protobuf.Extract}
	langHCL      = Language{Name: "hcl", walk: outline.HCL.Extract}
)

func scriptLanguage(name string, grammar *syntax.Grammar) Language {
	dialect := script.Dialect{Grammar: grammar}
	return Language{Name: name, walk: dialect.Extract, problems: dialect.Problems}
}

func tableLanguage(name string, dialect *table.Dialect) Language {
	return Language{name, dialect.Extract, dialect.Problems, dialect.Strings}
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
	case ".c":
		return &langC
	case ".h":
		return &langHeader
	case ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".ipp", ".tpp", ".inl":
		return &langCPP
	case ".cs":
		return &langCSharp
	case ".kt", ".kts":
		return &langKotlin
	case ".swift":
		return &langSwift
	case ".scala", ".sc", ".sbt":
		return &langScala
	case ".php":
		return &langPHP
	case ".rb", ".rake", ".gemspec", ".podspec", ".ru":
		return &langRuby
	case ".lua":
		return &langLua
	case ".ex", ".exs":
		return &langElixir
	case ".sh", ".bash", ".bats":
		return &langBash
	case ".vue":
		return &langVue
	case ".svelte":
		return &langSvelte
	}
	return outlineFormat(extension)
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
