package library

import "testing"

// A model that cannot be read panics when it is first used, so each is used here.
func TestEveryModelCompiles(t *testing.T) {
	for _, l := range registry {
		if defs := len(l.Facts().Defs); (defs == 0) != (l.model == "") {
			t.Errorf("the model of %q has %d definitions", l.language, defs)
		}
	}
}
