package graph

import (
	"path"
	"slices"
	"strings"

	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve/repo"
)

// Selection is the tests that a change may break.
type Selection struct {
	// Tests has the nearest first, and after all others those that only a guess leads to.
	Tests []SelectedTest
	// Stopped says that the depth cut the walk short.
	Stopped bool
}

// SelectedTest is something that a test runner can be asked for: a test, a suite, or a file with neither.
type SelectedTest struct {
	*Reach
	// Command runs it from the root. It is empty if greppy knows no runner for it.
	Command string
}

// testWalk follows uses up to the tests. Unlike Impact it errs toward too many: it follows guesses, and takes
// what runs without being named, such as a constructor or a fixture, to run wherever its owner does.
type testWalk struct {
	g    *Graph
	repo *repo.Repo
	seen map[Symbol]bool
	// guessed holds the steps that wait until no sure one is left.
	guessed []*Reach
	found   Selection
}

// Tests selects the wanted tests that reach the roots or what a change touched, within a depth. A depth of 0 is no bound.
func (g *Graph) Tests(roots []Symbol, change *Change, depth int, wanted func(Symbol) bool) Selection {
	w := &testWalk{g: g, repo: g.repo, seen: map[Symbol]bool{}}
	var start []*Reach
	for _, s := range slices.Concat(roots, g.changedForTests(change)) {
		start = append(start, &Reach{Symbol: s})
	}
	w.climb(start, depth)
	w.climb(w.guessed, depth)
	w.found.Tests = keep(w.found.Tests, func(test SelectedTest) bool { return wanted(test.Symbol) })
	w.addCommands()
	return w.found
}

// changedForTests lists what a change touched, and what still uses something that it removed. An import or
// a comment at a file's top level is passed over if definitions there changed too, as it was most likely changed for them.
func (g *Graph) changedForTests(c *Change) (roots []Symbol) {
	hasDefinitions := map[facts.FileID]bool{}
	for _, touch := range c.Touched {
		if touch.Symbol.IsDefinition() {
			hasDefinitions[touch.Symbol.Sym.File] = true
		}
	}
	for _, touch := range c.Touched {
		s := touch.Symbol
		runsThere := func(r *facts.Ref) bool { return mayRun(r) && c.topLevelLines[Line{s.Path(), int(r.Line)}] }
		if s.IsDefinition() || !hasDefinitions[s.Sym.File] || len(s.Facts().Refs(runsThere)) > 0 {
			roots = append(roots, s)
		}
	}
	for _, removed := range g.removals(c) {
		for _, use := range narrowTopLevel(removed.uses) {
			roots = append(roots, use.In)
		}
	}
	return roots
}

// climb walks breadth first from steps that may have different depths.
func (w *testWalk) climb(start []*Reach, maxDepth int) {
	levels, deepest, given := map[int][]*Reach{}, 0, givenByName{}
	for _, r := range start {
		levels[r.Depth], deepest = append(levels[r.Depth], r), max(deepest, r.Depth)
	}
	for depth := 0; depth <= deepest; depth++ {
		level := firstOfEach(keep(levels[depth], func(r *Reach) bool { return !w.seen[r.Symbol] }), func(r *Reach) Symbol { return r.Symbol })
		if maxDepth > 0 && depth > maxDepth {
			w.found.Stopped = w.found.Stopped || len(level) > 0
			return
		}
		slices.SortStableFunc(level, func(a, b *Reach) int { return Compare(a.Symbol, b.Symbol) })
		for _, r := range level {
			w.seen[r.Symbol] = true
		}
		for i, step := range mapNamesakes(level, given, w.step) {
			r := level[i]
			if step.runnable {
				w.found.Tests = append(w.found.Tests, SelectedTest{Reach: r})
			}
			for _, use := range step.next {
				next := &Reach{Symbol: use.In, Certainty: max(use.Certainty, r.Certainty), Depth: depth + 1, Parent: r}
				switch {
				case w.seen[use.In]:
				case next.Certainty == Guess && r.Certainty != Guess:
					w.guessed = append(w.guessed, next)
				default:
					levels[depth+1], deepest = append(levels[depth+1], next), max(deepest, depth+1)
				}
			}
		}
	}
}

type testStep struct {
	runnable bool
	next     []Use
}

// step says whether a symbol is a test, and what else it affects.
func (w *testWalk) step(r *Reach, given *account.Given) (step testStep) {
	s := r.Symbol
	if s.Facts() == nil || s.InOutline() {
		return step
	}
	lead := func(certainty Certainty, symbols ...Symbol) {
		for _, next := range symbols {
			step.next = append(step.next, Use{In: next, Certainty: certainty})
		}
	}
	step.runnable = s.isRunnable()
	if s.IsTitled() {
		return step
	}
	served, isSupplied := w.served(s)
	lead(Dispatch, served...)
	if !s.IsDefinition() {
		// What a module does as it loads bears on all that it defines.
		contents := keep(w.g.Contents(s.Sym.File), func(inner Symbol) bool { return !inner.Parent().Def().Kind.Callable() && !inner.isInSuite() })
		step.runnable = step.runnable && !slices.ContainsFunc(contents, Symbol.isRunnable)
		lead(Dispatch, contents...)
		if len(contents) == 0 && !s.Test() { // it is imported for its effects, or for what it passes on
			step.next = append(step.next, s.imports()...)
		}
		return step
	}
	step.next = append(step.next, slices.DeleteFunc(s.edges(false, r.Depth == 0, given), Use.onlyImports)...)
	owners := s.owners()
	switch {
	case s.Def().Kind.IsType() && s.Test():
		lead(Dispatch, keep(s.Members(), Symbol.isTestMethod)...)
	case s.isTestMethod():
		lead(Dispatch, w.heirs(owners)...)
	case step.runnable, isSupplied, !s.actsUnnamed(r.Depth == 0):
	case len(owners) > 0:
		lead(Dispatch, owners...)
	default:
		lead(Dispatch, w.g.Symbol(facts.Sym{File: s.Sym.File, Def: facts.NoDef}))
	}
	return step
}

// onlyImports reports whether a value is only taken to give it a name, as in `const {sum} = require("./sum")`.
// The uses of that name are followed by themselves.
func (u Use) onlyImports() bool {
	if u.In.IsDefinition() || u.Ref.Relation != facts.AsValue {
		return false
	}
	for _, d := range u.In.Facts().Named(u.Ref.Name) {
		if d.Kind == facts.Import && d.Line == u.Ref.Line {
			return true
		}
	}
	return false
}

// actsUnnamed reports whether a definition can matter to code that does not name it. A changed field
// does to whatever makes or serialises its type.
func (s Symbol) actsUnnamed(isChanged bool) bool {
	switch d := s.Def(); {
	case d.Kind.IsType():
		return false
	case d.Kind.Callable(), isBlock(d):
		return s.CalledImplicitly() != ""
	default:
		return isChanged && (d.Kind == facts.Field || s.CalledImplicitly() != "")
	}
}

func (s Symbol) isInSuite() bool {
	return s.IsTitled() && s.Facts().Defs[s.Def().Parent].Kind.IsTitled()
}

// isTestMethod also holds for the tests of a class that is only run through its subclasses.
func (s Symbol) isTestMethod() bool {
	isMember := s.Def().Kind == facts.Method && s.Parent().IsDefinition()
	return isMember && s.Test() && (s.isRunnable() || strings.HasPrefix(s.Name(), "test") || s.isMarkedTest())
}

func (s Symbol) isMarkedTest() bool { return strings.HasSuffix(s.registration(), "Test") }

// heirs lists the classes that inherit from any of these.
func (w *testWalk) heirs(classes []Symbol) (heirs []Symbol) {
	for _, class := range classes {
		for _, use := range class.implementations() {
			heirs = append(heirs, use.In)
		}
	}
	return heirs
}

// owners lists the definition that s is a part of. For a method that stands outside its type, as in Go
// and Rust, that is the nearest type of the name.
func (s Symbol) owners() []Symbol {
	parent := s.Parent()
	if parent.IsDefinition() && parent.Def().Kind != facts.Module {
		return []Symbol{parent}
	}
	name := descriptor.Container(s.Facts(), s.Def())
	if name == "" {
		return nil
	}
	types := keep(s.g.Named(name), func(t Symbol) bool { return t.Def().Kind.IsType() && t.Language() == s.Language() })
	if near := keep(types, func(t Symbol) bool { return path.Dir(t.Path()) == path.Dir(s.Path()) }); len(near) > 0 {
		return near
	}
	return types
}

func (s Symbol) runner() *descriptor.TestRunner {
	if language := lang.Named(s.Language()); language != nil {
		return language.Project.Tests
	}
	return nil
}

// isRunnable reports whether a test runner can be asked for the symbol.
func (s Symbol) isRunnable() bool {
	switch runner := s.runner(); {
	case s.IsTitled():
		return true
	case !s.Test():
		return false
	case runner != nil:
		return runner.IsTest(s.declaration())
	}
	isDescribed := s.Def().Is(facts.Outward)
	return s.Def().Kind.Callable() && (isDescribed || s.isMarkedTest() || strings.HasPrefix(strings.ToLower(s.Name()), "test"))
}

// served lists what the test runner runs s for, and reports whether s is such a thing as a fixture.
func (w *testWalk) served(s Symbol) (symbols []Symbol, ok bool) {
	runner := s.runner()
	if runner == nil || runner.Serves == nil {
		return nil, false
	}
	syms, ok := runner.Serves(w.repo, s.declaration())
	for _, sym := range syms {
		symbols = append(symbols, w.g.Symbol(sym))
	}
	return symbols, ok
}

// addCommands asks each runner once, for all its tests.
func (w *testWalk) addCommands() {
	places, syms := map[*descriptor.TestRunner][]int{}, map[*descriptor.TestRunner][]facts.Sym{}
	for i, test := range w.found.Tests {
		if runner := test.Symbol.runner(); runner != nil {
			places[runner], syms[runner] = append(places[runner], i), append(syms[runner], test.Symbol.Sym)
		}
	}
	for runner, tests := range syms {
		commands := runner.Commands(w.repo, tests)
		for i, place := range places[runner] {
			w.found.Tests[place].Command = commands[tests[i].File]
		}
	}
}
