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
		if masked := grammar.Parse(text, input, 0); masked.Root().Ok() && better(masked, tree) {
			tree, parsed = masked, input
		}
	}
	return tree, parsed
}

// better goes by the functions that a tree has, where it can: one assumed bracket is
// little damage, and can still misread all that follows it.
func better(tree, than *syntax.Tree) bool {
	if have, had := soundFunctions(tree.Root(), 0), soundFunctions(than.Root(), 0); have != had && tree.Root().Broken() {
		return have > had
	}
	return damage(tree) <= damage(than)
}

func soundFunctions(n syntax.Node, depth int) (count int) {
	const deepest = 40
	if n.Is("function_definition") && !n.Broken() {
		return 1
	}
	for c := n.First(); c.Ok() && depth < deepest && !n.Is("function_definition"); c = c.Next() {
		count += soundFunctions(c, depth+1)
	}
	return count
}
