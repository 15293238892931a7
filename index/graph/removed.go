package graph

import (
	"slices"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/parallel"
)

// removal is a definition that a diff took away, and what still refers to it.
type removal struct {
	symbol Symbol
	uses   []Use
	unseen []Line
}

// Line is a line of a file.
type Line struct {
	Path   string
	Number int
}

func (g *Graph) removals(c *Change) []removal {
	if len(c.earlier) == 0 {
		return nil
	}
	then := newPast(g.src, c.earlier)
	before := New(then)
	var removed []Symbol
	for _, e := range c.earlier {
		file, _ := then.Lookup(e.path)
		now, exists := g.src.Lookup(e.path)
		for id := range e.facts.Definitions() {
			if exists {
				if _, kept := g.successor(now, e, id); kept {
					continue
				}
			}
			removed = append(removed, before.Symbol(facts.Sym{File: file, Def: id}))
		}
	}
	return keep(parallel.Map(removed, func(s Symbol) removal {
		r := removal{symbol: s}
		for _, use := range s.references(account.ParsedCode) {
			if now, ok := g.stillDangling(then, use); ok {
				r.uses = append(r.uses, now)
			}
		}
		if len(g.src.Defining(s.Name())) == 0 && !s.Parent().IsDefinition() && s.Def().Kind.Callable() {
			for _, line := range g.accountant().Unparsed(s.Name()) {
				r.unseen = append(r.unseen, Line{g.src.Path(facts.FileID(line.File)), line.Number})
			}
		}
		return r
	}), func(r removal) bool { return len(r.uses)+len(r.unseen) > 0 })
}

// stillDangling finds an earlier use in the working tree, unless its line has gone or it
// now means something else, as it does when the definition only moved.
func (g *Graph) stillDangling(then *past, was Use) (Use, bool) {
	file, line, ok := then.lineNow(was.In.Sym.File, was.Ref.Line)
	if !ok || was.Certainty == Dispatch || g.src.Facts(file) == nil {
		return Use{}, false
	}
	for r := range g.src.Facts(file).RefsAt(was.Ref.Name, line, was.Ref.Col) {
		bound := slices.ContainsFunc(g.bind(file, r), func(u Use) bool { return u.Certainty == Exact })
		return Use{In: g.Symbol(facts.Sym{File: file, Def: r.In}), Target: was.Target, Ref: r, Certainty: was.Certainty, Why: was.Why}, !bound
	}
	return Use{}, false
}
