package loop

import (
	"crypto/sha256"

	"greppy/filters/agent/messages"
	"greppy/schema/limits"
)

// guard notices a model that goes round in circles. A turn is idle if it is empty, if it
// repeats the turn before it, or if each of its calls was refused or has given the same
// result before. Running the tests again after an edit is none of these.
type guard struct {
	seen     map[[sha256.Size]byte]bool
	previous string
	idle     int // turns in a row
}

func (g *guard) calls(blocks []messages.Block, results []Result) (advice string, err error) {
	if g.seen == nil {
		g.seen = map[[sha256.Size]byte]bool{}
	}
	inputs, novel := "", false
	for i, block := range blocks {
		inputs += string(block["input"])
		key := sha256.Sum256([]byte(string(block["input"]) + results[i].Output))
		novel = novel || !g.seen[key] && results[i].Code != NotRun
		g.seen[key] = true
	}
	// Output that holds a duration never repeats, which is why the inputs are compared too.
	if g.idle++; novel && inputs != g.previous {
		g.idle = 0
	}
	g.previous = inputs
	if g.idle >= limits.AgentIdleWarning {
		advice = "These calls have brought nothing new. Do something else, or give your final answer."
	}
	return advice, g.check()
}

func (g *guard) empty() error {
	g.idle++
	return g.check()
}

func (g *guard) check() error {
	if g.idle >= limits.AgentIdleTurns {
		return limitError("the model kept making repeated or empty calls")
	}
	return nil
}
