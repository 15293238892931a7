package external

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"greppy/index/facts"
	"greppy/index/resolve"
	"greppy/schema/limits"
)

// tally gathers what some places mean. Each declaration is repeated for each place that means it.
type tally struct {
	// whole has those of the places where the name is all of the words, and rest those of the others.
	whole, rest []facts.Sym
	// doubt says that a place was not surely bound to a library's definition, and open that nothing is known of one.
	doubt, open bool
	// lead is how many more of the places mean a library's definition than one of the repository's.
	lead int
}

func (t *tally) found() bool { return len(t.whole)+len(t.rest) > 0 }

func (t *tally) add(binding resolve.LibraryBinding, whole bool) {
	if whole {
		t.whole = append(t.whole, binding.Targets...)
	} else {
		t.rest = append(t.rest, binding.Targets...)
	}
	t.doubt = t.doubt || len(binding.Targets) > 0 && binding.Certainty != resolve.Exact
}

// poll binds places that spell a name. While they agree it binds them all, since the next might not. Once the answer is a
// guess in any case, a sample is enough to tell the common meanings.
func (f *Finder) poll(sites []Site) (t tally) {
	sites = shuffled(sites)
	slices.SortStableFunc(sites, func(x, y Site) int { return x.extra - y.extra })
	var first []facts.Sym
	for i, site := range sites {
		if t.doubt && (i >= limits.MostLibrarySites || i >= limits.LibrarySites && t.found()) {
			break
		}
		binding := f.libraries().Bind(site.File, site.Ref)
		t.add(binding, site.whole())
		if binding.Ours {
			t.lead--
		} else if len(binding.Targets) > 0 {
			t.lead++
		}
		if first == nil {
			first = binding.Targets
		}
		agrees := len(binding.Targets) > 0 && len(f.libraries().Things([]facts.Sym{first[0], binding.Targets[0]})) == 1
		t.doubt, t.open = t.doubt || !agrees, t.open || binding.Open
	}
	return t
}

// shuffled spreads a sample over the repository, in the same way each time.
func shuffled(sites []Site) []Site {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
	return sites
}

// match puts first what the name means where it is all of the words. A meaning is common if it is so there, or in all places.
func (f *Finder) match(t tally) (m Match) {
	whole, all := counts(t.whole), counts(slices.Concat(t.whole, t.rest))
	things := f.libraries().Things(slices.Concat(t.whole, t.rest))
	slices.SortStableFunc(things, func(x, y []facts.Sym) int { return cmp.Or(whole[y[0]]-whole[x[0]], all[y[0]]-all[x[0]]) })
	var rare [][]facts.Sym
	for _, thing := range things {
		if len(m.Things) < limits.LibraryMeanings && (isCommon(thing[0], whole) || isCommon(thing[0], all)) {
			m.Things = append(m.Things, thing)
		} else {
			rare = append(rare, thing)
		}
	}
	m.Common, m.Things = len(m.Things), append(m.Things, rare...)
	m.Sure = len(m.Things) == 1 && !t.doubt && !f.Files.InDoubt(m.Things[0][0].File)
	return m
}

func counts(syms []facts.Sym) map[facts.Sym]int {
	count := map[facts.Sym]int{}
	for _, sym := range syms {
		count[sym]++
	}
	return count
}

func isCommon(sym facts.Sym, count map[facts.Sym]int) bool {
	return count[sym] > 0 && count[sym]*limits.RareMeaning >= slices.Max(slices.Collect(maps.Values(count)))
}
