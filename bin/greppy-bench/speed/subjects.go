package speed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/store"
)

// A subject is a function to ask about.
type subject struct {
	name, id, file string
	// uses counts the references that are spelled as its name.
	uses int
}

// subjects are picked from a tree by rule, so that any tree can be measured and
// no name is chosen for being fast.
type subjects struct {
	// ordinary are defined once, and have about as many uses as the target allows.
	ordinary []subject
	// ambiguous are the method and the function with the most namesakes times users.
	ambiguous []subject
	// widest is errors.New, which reaches much of the standard library. In another tree it is the first ordinary one.
	widest subject
}

const (
	ordinaryCount = 3
	maxUses       = 100
)

func (b *Bench) open(root string) (*store.Snapshot, error) {
	if err := b.Index(root, "graph"); err != nil {
		return nil, err
	}
	return store.Open(root, store.Options{})
}

func (b *Bench) subjects(root string) (picked subjects, err error) {
	snapshot, err := b.open(root)
	if err != nil {
		return picked, err
	}
	defer snapshot.Close()
	names := slices.Collect(snapshot.DefinedNames())
	// An order that is arbitrary, and the same on every run.
	slices.SortFunc(names, func(x, y string) int { return cmp.Compare(xxh3.HashString(x), xxh3.HashString(y)) })
	p := picker{snapshot, graph.New(snapshot)}
	// Smaller trees have to make do with names that fewer files use.
	for files := 16; files > 0 && len(picked.ordinary) == 0; files /= 2 {
		picked.ordinary = p.ordinary(names, files)
	}
	if len(picked.ordinary) == 0 {
		return picked, Skip("the tree has no function that is defined once and used")
	}
	picked.ambiguous, picked.widest = p.ambiguous(names), picked.ordinary[0]
	if s, err := p.graph.FindOne("errors/errors.go::New"); err == nil {
		picked.widest = p.subject(s)
	}
	return picked, nil
}

type picker struct {
	*store.Snapshot
	graph *graph.Graph
}

func (p picker) ordinary(names []string, minFiles int) (picked []subject) {
	for _, name := range names {
		if len(p.Defining(name)) != 1 || len(p.Mentioning(name)) < minFiles || len(p.Mentioning(name)) > maxUses {
			continue
		}
		symbols := p.graph.Named(name)
		if len(symbols) != 1 || !p.def(symbols[0]).Kind.Callable() {
			continue
		}
		if s := p.subject(symbols[0]); s.uses <= maxUses && s.uses >= 4*minFiles-3 {
			picked = append(picked, s)
			if len(picked) == ordinaryCount {
				break
			}
		}
	}
	return picked
}

func (p picker) ambiguous(names []string) (picked []subject) {
	weights := make(map[string]int, len(names))
	for _, name := range names {
		weights[name] = len(p.Defining(name)) * len(p.Mentioning(name))
	}
	slices.SortStableFunc(names, func(x, y string) int { return weights[y] - weights[x] })
	for _, kind := range []facts.Kind{facts.Method, facts.Function} {
		for _, name := range names {
			symbols := p.graph.Named(name)
			all := len(symbols)
			symbols = slices.DeleteFunc(symbols, func(s graph.Symbol) bool { return p.def(s).Kind != kind || p.def(s).Is(facts.Test) })
			if 3*len(symbols) > all {
				picked = append(picked, p.subject(p.mostMentioned(symbols)))
				break
			}
		}
	}
	return picked
}

// mostMentioned picks the namesake that is likely to have most uses: the one whose
// directory and owner are mentioned most.
func (p picker) mostMentioned(symbols []graph.Symbol) graph.Symbol {
	mentions := func(s graph.Symbol) int {
		parts := strings.Split(p.Path(s.Sym.File), "/")
		module := len(p.Mentioning(parts[max(len(parts)-2, 0)]))
		if owner, _, ok := strings.Cut(p.Facts(s.Sym.File).Qualified(s.Sym.Def), "::"); ok {
			return (1 + module) * len(p.Mentioning(owner))
		}
		return module
	}
	return slices.MaxFunc(symbols, func(x, y graph.Symbol) int { return mentions(x) - mentions(y) })
}

func (p picker) def(s graph.Symbol) *facts.Def { return &p.Facts(s.Sym.File).Defs[s.Sym.Def] }

func (p picker) subject(symbol graph.Symbol) subject {
	s := subject{name: strings.Clone(p.def(symbol).Name), id: strings.Clone(symbol.ID()), file: strings.Clone(p.Path(symbol.Sym.File))}
	for _, id := range p.Mentioning(s.name) {
		for range p.Facts(id).RefsNamed(s.name) {
			s.uses++
		}
	}
	return s
}
