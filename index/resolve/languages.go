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
	}
	return &plainRules
}
