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

// indirectCallees lists what else a call may run: a method's implementations, or a type's constructor.
func (g *Graph) indirectCallees(call Use) (uses []Use) {
	f, kind := call.In.Facts(), call.Target.Def().Kind
	switch {
	case call.Certainty == Guess:
	case kind == facts.Method && f.Node(f.Node(call.Ref.Node).A).Op != facts.OpSuper:
		for _, sym := range g.resolver().Implementations(call.Target.Sym) {
			uses = append(uses, Use{In: call.In, Target: g.Symbol(sym), Ref: call.Ref, Certainty: Dispatch})
		}
	case kind.IsType():
		for _, member := range call.Target.nested() {
			if member.Def().Kind == facts.Constructor && member.Parent() == call.Target {
				uses = append(uses, keep(member.references(account.ParsedCode), func(u Use) bool { return u.site() == call.site() })...)
			}
		}
	}
	return uses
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
