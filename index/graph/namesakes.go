package graph

import (
	"greppy/index/account"
	"greppy/index/parallel"
)

// Namesakes groups the positions of some symbols by name, in the order of the first of each.
func Namesakes(count int, symbol func(i int) Symbol) (groups [][]int) {
	groupOf := map[string]int{}
	for i := range count {
		name := symbol(i).Name()
		if _, isKnown := groupOf[name]; !isKnown {
			groupOf[name], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[name]] = append(groups[groupOf[name]], i)
	}
	return groups
}

// givenByName has what the namesakes on one walk were given.
type givenByName map[string]*account.Given

// mapNamesakes is Map for a level of a walk. Namesakes take turns, so that the first of them gets the callers that they share.
func mapNamesakes[R any](level []*Reach, given givenByName, f func(*Reach, *account.Given) R) []R {
	for _, r := range level {
		name := r.Symbol.Name()
		// Most names are met once, and need no memory.
		if memory, isMet := given[name]; isMet && memory == nil {
			given[name] = &account.Given{}
		} else if !isMet {
			given[name] = nil
		}
	}
	results := make([]R, len(level))
	parallel.Map(Namesakes(len(level), func(i int) Symbol { return level[i].Symbol }), func(turn []int) (none struct{}) {
		for _, i := range turn {
			results[i] = f(level[i], given[level[i].Symbol.Name()])
		}
		return none
	})
	return results
}
