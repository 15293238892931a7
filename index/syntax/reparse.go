package syntax

// Grammar is the one that the tree was parsed with, for parsing its text again.
func (t *Tree) Grammar() *Grammar { return t.grammar }
