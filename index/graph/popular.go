package graph

import (
	"cmp"
	"fmt"
	"slices"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/lang/descriptor"
	"greppy/index/parallel"
	"greppy/schema/limits"
)

// MostUsed returns for each group of files up to n of its types and functions, those that the
// most other files use first. The order is an estimate: how many files mention a
// name bounds its uses, and binding a sample of them gives the share that is real.
func (g *Graph) MostUsed(groups [][]facts.FileID, n int) [][]Symbol {
	question, files := fmt.Append(nil, n), 0
	for _, group := range groups {
		question, files = append(fmt.Appendf(question, " %d:", len(group)), flat.Bytes(group)...), files+len(group)
	}
	form := func(c *codec, lists *[][]Symbol) {
		list(c, lists, func(symbols *[]Symbol) { list(c, symbols, c.symbol) })
	}
	return *reuse(g, "most-used", question, form, func() (*[][]Symbol, int) {
		return new(parallel.Map(groups, func(files []facts.FileID) []Symbol { return g.mostUsed(files, n) })), files
	})
}

// rated is a symbol with a rating, or with a bound on the rating that it can get.
type rated struct {
	symbol     Symbol
	mentioning []facts.FileID
	rating     int
}

func (g *Graph) mostUsed(files []facts.FileID, n int) (symbols []Symbol) {
	// Namesakes share the mentions, so a name's count is split to decide which to try first.
	share := func(mentioning []facts.FileID, defining int) int { return 16 * len(mentioning) / (1 + defining) }
	var candidates []rated
	for _, file := range files {
		f := g.src.Facts(file)
		if f == nil || f.Generated || f.Test {
			continue
		}
		for id, d := range f.Definitions() {
			if s := g.Symbol(facts.Sym{File: file, Def: id}); s.isBuildingBlock() && s.isOutermost() && !s.Test() {
				mentioning := g.src.Mentioning(d.Name)
				candidates = append(candidates, rated{s, mentioning, share(mentioning, 1)})
			}
		}
	}
	candidates = best(candidates, n*limits.SurveyCandidates, func(c rated) facts.Sym { return c.symbol.Sym },
		func(c rated, _ int) int { return share(c.mentioning, len(g.src.Defining(c.symbol.Name()))) })
	for i, c := range candidates {
		candidates[i].rating = len(c.mentioning)
	}
	for _, c := range best(candidates, n, func(c rated) string { return c.symbol.Name() }, rated.estimateUsers) {
		if c.rating > 0 {
			symbols = append(symbols, c.symbol)
		}
	}
	return symbols
}

// best returns the n highest ratings, and of those with one key only the first. Rating is costly, so it
// goes by the bounds, and stops where they are too low. rate is told the least rating that is of use, and need not be exact below that.
func best[K comparable](candidates []rated, n int, key func(rated) K, rate func(c rated, least int) int) (top []rated) {
	candidates = slices.DeleteFunc(candidates, func(c rated) bool { return len(c.mentioning) == 0 })
	slices.SortFunc(candidates, func(a, b rated) int { return cmp.Compare(b.rating, a.rating) })
	least := 0
	for _, c := range candidates {
		if c.rating < least {
			break
		}
		if c.rating = rate(c, least); c.rating < least {
			continue
		}
		top = append(top, c)
		slices.SortFunc(top, func(a, b rated) int { return cmp.Or(cmp.Compare(b.rating, a.rating), Compare(a.symbol, b.symbol)) })
		if top = firstOfEach(top, key); len(top) >= n {
			top, least = top[:n], top[n-1].rating
		}
	}
	return top
}

// isBuildingBlock reports whether a definition is of a kind that a project is described by.
func (s Symbol) isBuildingBlock() bool {
	kind := s.Def().Kind
	if kind == facts.Module {
		return s.reading().Modules == descriptor.ClassModules
	}
	return kind == facts.Function || kind == facts.Macro || kind.IsType()
}

// isOutermost reports whether nothing is around a definition but modules that serve as namespaces.
func (s Symbol) isOutermost() bool {
	outer := s.Parent()
	if !outer.IsDefinition() {
		return true
	}
	isNamespace := outer.Def().Kind == facts.Module && s.reading().Modules == descriptor.NamespaceModules
	return isNamespace && outer.isOutermost()
}

// estimateUsers starts from the whole sample, and takes off each file that is no user.
func (c rated) estimateUsers(least int) int {
	mentions := len(c.mentioning)
	sample := min(mentions, limits.SurveySample)
	users := sample
	for i := 0; i < sample && users*mentions/sample >= least; i++ {
		if file := c.mentioning[i*mentions/sample]; file == c.symbol.Sym.File || !c.symbol.isUsedIn(file) {
			users--
		}
	}
	return users * mentions / sample
}

// isUsedIn looks at a file's first few mentions of the name.
func (s Symbol) isUsedIn(file facts.FileID) bool {
	tries := 3
	for r := range s.g.src.Facts(file).RefsNamed(s.Name()) {
		if binding := s.g.resolver().BindAmong(file, r); binding.Certainty == Exact && slices.Contains(binding.Targets, s.Sym) {
			return true
		}
		tries--
		if tries == 0 {
			break
		}
	}
	return false
}
