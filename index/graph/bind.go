package graph

import (
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/resolve"
)

// Certainty says how surely a use means its target.
type Certainty = resolve.Certainty

// The certainties, the surest first.
const (
	Exact    = resolve.Exact
	Dispatch = resolve.Dispatch
	Guess    = resolve.Guess
)

// Resolver is the binder behind the graph, for questions that the graph does not ask.
func (g *Graph) Resolver() *resolve.Resolver { return g.resolver() }

// Accountant explains the places that spell a name.
func (g *Graph) Accountant() *account.Accountant { return g.accountant() }

// Uses lists every use of the definition: exact ones, then dispatch, then guesses;
// within each, references, implementations and imports; then code before tests, by place.
func (s Symbol) Uses() []Use {
	uses := append(s.references(account.Everywhere), s.implementations()...)
	// Both come in order of place, so one pass for each rank does the rest.
	var byRank [ranks][]Use
	for _, use := range uses {
		if use.Ref.Relation != facts.Implements {
			use.In = use.In.Narrow(use.Ref.Line, use.Ref.Col)
		}
		rank := use.rank()
		byRank[rank] = append(byRank[rank], use)
	}
	return slices.Concat(byRank[:]...)
}

func (s Symbol) implementations() (uses []Use) {
	if kind := s.Def().Kind; kind.IsType() || kind == facts.Method {
		for _, sym := range s.g.resolver().Implementations(s.Sym) {
			implementation := s.g.Symbol(sym)
			uses = append(uses, Use{In: implementation, Target: s, Ref: implementation.asRef(facts.Implements)})
		}
	}
	slices.SortFunc(uses, func(a, b Use) int { return Compare(a.In, b.In) })
	return uses
}

// references lists the places that name the definition, by place.
func (s Symbol) references(reach account.Reach) []Use { return s.referencesBeyond(reach, nil) }

// referencesBeyond may leave out the dispatched and guessed ones that a namesake was given.
func (s Symbol) referencesBeyond(reach account.Reach, given *account.Given) []Use {
	if !s.IsDefinition() || s.IsTitled() {
		return nil
	}
	found := s.g.accountant().UsesBeyond(s.Sym, reach, given)
	uses := make([]Use, len(found))
	for i, u := range found {
		uses[i] = Use{In: s.g.Symbol(facts.Sym{File: u.File, Def: u.Ref.In}), Target: s, Ref: u.Ref, Certainty: u.Certainty, Why: u.Why, Weak: u.Weak}
	}
	return uses
}

// bind gives a reference as a use of each definition that it means, or may mean.
func (g *Graph) bind(file facts.FileID, r facts.Ref) []Use {
	binding := g.resolver().Bind(file, r)
	uses := make([]Use, len(binding.Targets))
	for i, target := range binding.Targets {
		uses[i] = Use{In: g.Symbol(facts.Sym{File: file, Def: r.In}), Target: g.Symbol(target), Ref: r, Certainty: binding.Certainty}
		if binding.Certainty == Guess {
			uses[i].Why = resolve.UnknownReceiver
		}
	}
	return uses
}

// dispatches reports whether a call may run an implementation of its target.
func (u Use) dispatches() bool {
	f := u.In.Facts()
	return u.Certainty != Guess && u.Target.Def().Kind == facts.Method && f.Node(f.Node(u.Ref.Node).A).Op != facts.OpSuper
}

// overriders lists the implementations of a method.
func (s Symbol) overriders() []Symbol {
	return s.g.repeated().overriders.get(s.Sym, func() []Symbol { return s.g.symbols(s.g.resolver().Implementations(s.Sym)) })
}

// constructorsRun lists the constructors that a call of a type runs.
func (g *Graph) constructorsRun(call Use) []Use {
	if call.Certainty == Guess || !call.Target.Def().Kind.IsType() {
		return nil
	}
	return g.repeated().constructions.get(call.Target.Sym, func() map[site][]Use {
		bySite := map[site][]Use{}
		for _, member := range call.Target.nested() {
			if member.Def().Kind == facts.Constructor && member.Parent() == call.Target {
				for _, use := range member.references(account.ParsedCode) {
					bySite[use.site()] = append(bySite[use.site()], use)
				}
			}
		}
		return bySite
	})[call.site()]
}

// inherited finds what "Type.name" means where the type only inherits that member.
func (g *Graph) inherited(written string) (found []Symbol) {
	at := strings.LastIndexAny(written, ".:#")
	name := written[at+1:]
	if at < 1 || len(g.src.Defining(name)) == 0 {
		return nil
	}
	owners, _ := g.candidates(strings.TrimRight(written[:at], ":"), (*facts.Def).Visible)
	for _, owner := range owners {
		if owner.Def().Kind.IsType() {
			for _, sym := range g.resolver().Member(owner.Sym, name) {
				if s := g.Symbol(sym); s.Def().Visible() && !slices.Contains(found, s) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}
