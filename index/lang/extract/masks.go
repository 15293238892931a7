package extract

import (
	"bytes"

	"greppy/index/syntax"
)

// ParseMasked parses input, which stands for text, and while there are errors
// applies one mask after another to it. It returns the best tree and what that was parsed from.
func ParseMasked(grammar *syntax.Grammar, text, input []byte, masks ...func([]byte)) (*syntax.Tree, []byte) {
	tree, parsed := grammar.Parse(text, input, 0), input
	for _, mask := range masks {
		if !tree.Root().Broken() {
			break
		}
		next := bytes.Clone(input)
		if mask(next); bytes.Equal(next, input) {
			continue
		}
		input = next
		if masked := grammar.Parse(text, input, 0); masked.Root().Ok() && damage(masked) <= damage(tree) {
			tree, parsed = masked, input
		}
	}
	return tree, parsed
}
