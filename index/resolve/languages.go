package resolve

// rulesFor gives the rules of a language. Languages that share rules can refer to each other.
func rulesFor(language string) *rules {
	switch language {
	case "go":
		return &goRules
	case "java":
		return &javaRules
	case "python":
		return &pythonRules
	case "rust":
		return &rustRules
	case "javascript", "typescript":
		return &scriptRules
	case "c", "cpp":
		return &cRules
	case "csharp":
		return &csharpRules
	case "kotlin":
		return &kotlinRules
	case "scala":
		return &scalaRules
	case "swift":
		return &swiftRules
	case "php":
		return &phpRules
	case "ruby":
		return &rubyRules
	case "elixir":
		return &elixirRules
	case "bash":
		return &bashRules
	case "lua":
		return &luaRules
	}
	return &plainRules
}
