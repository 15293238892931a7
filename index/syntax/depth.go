package syntax

import "greppy/schema/limits"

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
