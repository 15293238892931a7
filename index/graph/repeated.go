package graph

import (
	"greppy/index/facts"
	"greppy/index/resolve/repo"
)

// repeated is what many rows or operands would otherwise each work out from a whole file, or from all the uses of a name.
type repeated struct {
	outerBlocks   memo[facts.FileID, []int]
	namesakes     memo[fileName, map[string][]Symbol]
	numbers       memo[suffixKey, map[facts.DefID]string]
	members       memo[facts.FileID, map[string][]Symbol]
	running       memo[facts.FileID, runningRefs]
	hints         memo[facts.Sym, string]
	overriders    memo[facts.Sym, []Symbol]
	constructions memo[facts.Sym, map[site][]Use]
}

func (g *Graph) repeated() *repeated {
	type key struct{}
	return repo.Once(g.repo, key{}, func() *repeated { return &repeated{} })
}
