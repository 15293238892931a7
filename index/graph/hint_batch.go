package graph

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/parallel"
)

// A Hint is what Symbol.Hint returns.
type Hint struct {
	Sentence   string
	IsComposed bool
}

// Hints gives the hints of many of the graph's symbols, in their order. It goes a file at a
// time, and so need not hold the text of them all.
func (g *Graph) Hints(symbols []Symbol) []Hint {
	form := func(c *codec, hints *[]Hint) {
		list(c, hints, func(h *Hint) {
			chars(c, &h.Sentence)
			c.flag(&h.IsComposed)
		})
	}
	return *reuse(g, "hints", about(symbols), form, func() (*[]Hint, int) { return new(g.hintsByFile(symbols)), len(symbols) })
}

func (g *Graph) hintsByFile(symbols []Symbol) []Hint {
	var files []facts.FileID
	places := map[facts.FileID][]int{}
	for place, s := range symbols {
		if places[s.Sym.File] == nil {
			files = append(files, s.Sym.File)
		}
		places[s.Sym.File] = append(places[s.Sym.File], place)
	}
	slices.Sort(files)
	hints := make([]Hint, len(symbols))
	parallel.Map(files, func(file facts.FileID) (done struct{}) {
		for _, place := range places[file] {
			hints[place].Sentence, hints[place].IsComposed = symbols[place].Hint()
		}
		g.texts.forget(file)
		g.called.forget(file)
		return done
	})
	return hints
}
