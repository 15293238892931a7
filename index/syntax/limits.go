package syntax

import (
	"greppy/index/diff"
	"greppy/schema/limits"
)

// tooDeep guards the extractors, which recurse: a stack overflow cannot be recovered from.
// A node's parent comes before it.
func tooDeep(nodes []flat) bool {
	if len(nodes) <= limits.SyntaxDepth {
		return false
	}
	depths := make([]int32, len(nodes))
	for i := 1; i < len(nodes); i++ {
		if depths[i] = depths[nodes[i].parent] + 1; depths[i] > limits.SyntaxDepth {
			return true
		}
	}
	return false
}

// tooLarge guards the process: tree-sitter aborts it when memory runs out.
func tooLarge(input []byte) bool {
	if len(input) <= limits.SyntaxTokens {
		return false
	}
	tokens, inWord := 0, false
	for _, c := range input {
		word := diff.IsWordByte(c)
		// A line end is a statement's end in many grammars, and costs as much as a word.
		if c > ' ' && (!word || !inWord) || c == '\n' {
			tokens++
		}
		inWord = word
	}
	return tokens > limits.SyntaxTokens
}
