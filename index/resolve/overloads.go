package resolve

import (
	"slices"

	"greppy/index/facts"
)

// choose narrows overloads to those that a call can mean, best first. sure is false if that
// is not one. An overload is put aside only if it cannot take the arguments, another hides
// it, an argument surely does not suit it, or another surely beats it.
func (b *Binder) choose(hits []hit, args arguments) (chosen []hit, sure bool) {
	if len(hits) == 1 && !extendsLibrary(hits[0]) {
		return hits, true
	}
	r, passed := b.choosingRules(hits, args), b.passed(args)
	chosen = kept(hits, func(h hit) bool { return b.takes(h, passed) })
	if chosen == nil {
		return hits, len(hits) == 1
	}
	if r.Overloading != NoOverloading {
		chosen = preferred(chosen, func(h hit) bool { return !h.viaType || b.Def(h.sym).Is(facts.Static|facts.Receiver) })
		chosen = b.withoutHidden(r, chosen)
	}
	hasTypes := r.overloadsByType() || r.InfersTypes && len(passed) > 0
	// Where the library is not modelled, its type may have a method by the name of our extension.
	contested := func(h hit) bool { return !r.InfersTypes && extendsLibrary(h) }
	if !hasTypes || len(chosen) == 1 && !contested(chosen[0]) {
		return chosen, len(chosen) == 1
	}
	best := b.best(r, chosen, passed, b.argumentTypes(r, args))
	switch {
	case best == nil:
		return chosen, false
	case len(best) == 1 && contested(best[0].hit):
		return hitsOf(best), best[0].worst >= widened || slices.ContainsFunc(passed, labelled) || b.takesOurType(best[0])
	}
	return hitsOf(best), len(best) == 1
}

// extendsLibrary reports whether a hit is a member that the repository adds to a library's type.
func extendsLibrary(h hit) bool { return h.owner.fromLibrary() && !inLibrary(h.sym) }

// withoutHidden keeps, of the declarations of each overload, the one that a call means.
func (b *Binder) withoutHidden(r *Rules, hits []hit) (shown []hit) {
	// The overloads that one declaration has side by side do not hide each other.
	isBesideFirst := func(h hit) bool {
		first, d := hits[0], b.Def(h.sym)
		inSamePlace := h.level == first.level && h.owner == first.owner && b.Parent(h.sym) == b.Parent(first.sym)
		return inSamePlace && !d.Is(facts.Platform) && d.Is(facts.Abstract) == b.Def(first.sym).Is(facts.Abstract)
	}
	if len(hits) > few && every(hits, isBesideFirst) {
		return hits
	}
	// Among many, only those that take the same class first are compared. Those that take no class of ours are under "".
	var byClass map[string][]hit
	for _, h := range hits {
		// Of the declarations for several platforms, the one without a body states all its types.
		d := b.Def(h.sym)
		restates := d.Is(facts.Platform) && !d.Is(facts.Abstract) && slices.ContainsFunc(hits, func(other hit) bool {
			return b.Def(other.sym).Is(facts.Abstract) && b.differOnlyByPlatform(h.sym, other.sym)
		})
		class, nearer := "", shown
		if len(hits) > few {
			if class = b.firstClass(h.sym); class != "" {
				nearer = slices.Concat(byClass[class], byClass[""])
			}
		}
		if restates || slices.ContainsFunc(nearer, func(other hit) bool { return b.hides(r, other, h) }) {
			continue
		}
		shown = append(shown, h)
		if len(hits) > few {
			store(&byClass, class, append(byClass[class], h))
		}
	}
	return shown
}

// firstClass names the type of a function's first parameter, if that is one of ours and can be no other.
// Two functions with different ones are different overloads.
func (b *Binder) firstClass(function facts.Sym) string {
	return remember(b, &b.firstClasses, function, func() string {
		params := b.declaredParams(function)
		if len(params) == 0 || b.Def(function).Is(facts.Receiver) {
			return ""
		}
		typ := b.Eval(function.File, params[0].A)
		if !typ.ours() || !b.isNamedType(typ) || typ.inner != nil || b.Def(typ.sym).Kind == facts.Object {
			return ""
		}
		return b.Def(typ.sym).Name
	})
}

// hides reports whether a call that could mean either means nearer: it overrides h, is
// what h is the default of, or is the same declaration for another platform.
func (b *Binder) hides(r *Rules, nearer, h hit) bool {
	x, y := b.Def(nearer.sym), b.Def(h.sym)
	spelledAlike, byLabels := x.Signature == y.Signature, r.Overloading == ByLabels
	isRequirement := x.Is(facts.Abstract) && !y.Is(facts.Abstract) && r.Linking != Headers
	switch {
	case b.differOnlyByPlatform(nearer.sym, h.sym):
		return true
	case nearer.level != h.level:
		return spelledAlike
	case nearer.owner == nil || h.owner == nil || b.isExtension(nearer.sym) != b.isExtension(h.sym):
		return false
	case inLibrary(h.sym): // a model does not give parameters
		return false
	case !isRequirement && b.surelySame(r, nearer.owner, h.owner):
		return false
	case spelledAlike != byLabels: // types that are spelled alike decide, and so do labels that are not
		return spelledAlike
	}
	s, t := b.signatureOf(nearer, nil), b.signatureOf(h, nil)
	return slices.EqualFunc(s.params, t.params, func(p, q facts.Node) bool {
		own, other := b.subst(b.Eval(s.file, p.A), s.env), b.subst(b.Eval(t.file, q.A), t.env)
		if r.InfersTypes {
			return isRest(p) == isRest(q) && b.mayBeSame(own, other, 0)
		}
		undecided := own == nil || other == nil || b.Def(other.sym).Kind == facts.Type
		return byLabels && undecided || b.surelySame(r, own, other)
	})
}

// candidate is an overload, with how well each argument suits it.
type candidate struct {
	hit     hit
	params  []*Value
	matches []match
	worst   match
}

func hitsOf(candidates []candidate) (hits []hit) {
	for _, c := range candidates {
		hits = append(hits, c.hit)
	}
	return hits
}

// best keeps the overloads that the arguments may suit, and that no other surely beats.
func (b *Binder) best(r *Rules, hits []hit, passed []facts.Node, values []*Value) []candidate {
	var candidates []candidate
	for _, h := range hits {
		// The model says too little of its methods for one to compete with a nearer one.
		if inLibrary(h.sym) && r.InfersTypes && r.overloadsByType() && candidates != nil {
			continue
		}
		if c := b.rate(r, h, passed, values); c.worst != mismatch {
			candidates = append(candidates, c)
		}
	}
	// One that is merely possible beats only its like with a default or a list.
	var strong []candidate
	if len(candidates) > few {
		strong = kept(candidates, func(c candidate) bool { return c.worst > possible || slices.Contains(c.matches, identical) })
	}
	return kept(candidates, func(c candidate) bool {
		others := candidates
		if len(candidates) > few && b.takesExactly(c.hit, len(values)) {
			others = strong
		}
		return !slices.ContainsFunc(others, func(other candidate) bool { return b.beats(r, other, c, values) })
	})
}

// rate says how well each argument suits one overload.
func (b *Binder) rate(r *Rules, h hit, passed []facts.Node, values []*Value) candidate {
	s := b.signatureOf(h, nil)
	c := candidate{hit: h, worst: identical}
	if r.InfersTypes && len(values) != len(s.params) {
		c.worst = converted
	}
	taken, _ := b.assign(s.file, s.params, passed)
	for i, arg := range values {
		param := b.subst(b.Eval(s.file, taken[i].A), s.env)
		m := b.suits(r, h, arg, param)
		if isRest(taken[i]) {
			param, m = b.suitsRest(r, arg, param, m, len(values) == len(s.params))
		}
		c.params, c.matches, c.worst = append(c.params, param), append(c.matches, m), min(c.worst, m)
	}
	return c
}

// takesOurType reports whether an argument is taken as one of the repository's types, which no library can name.
func (b *Binder) takesOurType(c candidate) bool {
	for i, param := range c.params {
		if c.matches[i] >= widened && b.oneDeclaration(param).ours() && !b.isParam(param) {
			return true
		}
	}
	return false
}

// beats reports whether a call that compiles cannot mean other, because c suits it better.
func (b *Binder) beats(r *Rules, c, other candidate, values []*Value) bool {
	applies := c.worst >= widened
	switch {
	case c.hit.sym == other.hit.sym:
		return false
	case applies && other.worst == converted: // `f(long)` wins over `f(Integer)` for an int
		return true
	case !r.overloadsByType():
		return false
	case c.hit.level != other.hit.level:
		return applies && c.hit.level < other.hit.level
	case b.isExtension(c.hit.sym) != b.isExtension(other.hit.sym):
		return applies && b.isExtension(other.hit.sym)
	case r.Pointers && !b.samePointers(c.hit.sym, other.hit.sym): // values do not show which is meant
		return false
	}
	closer, alike := b.compareMatches(c, other, values)
	switch {
	case closer:
		return true
	case r.InfersTypes: // `f(String)` wins over `f(Object)` for a null
		return c.worst >= max(other.worst, converted) && b.asSpecific(r, c, other) && !b.asSpecific(r, other, c)
	case !alike || r.Pointers:
		return false
	}
	return b.takesExactly(c.hit, len(values)) && !b.takesExactly(other.hit, len(values))
}

func (b *Binder) samePointers(x, y facts.Sym) bool {
	return b.Def(x).Pointers == b.Def(y).Pointers && len(b.declaredParams(x)) == len(b.declaredParams(y))
}

// compareMatches says whether two overloads take the arguments alike, or else whether c is
// closer: it takes the very type of one argument, and is surely no worse for any other.
func (b *Binder) compareMatches(c, other candidate, values []*Value) (closer, alike bool) {
	alike = true
	for i, m := range c.matches {
		own, others := c.params[i], other.params[i]
		bothExact := m == identical && other.matches[i] == identical
		bothOpen := b.isParam(own) && b.libraryName(others) == facts.Anything && b.isScalar(values[i])
		if bothExact || bothOpen || own != nil && equal(own, others, 0) {
			continue
		}
		if m < widened || other.matches[i] == identical {
			return false, false
		}
		// A lambda also suits a delegate or an interface, and its body may decide for that one.
		decides := m == identical && (!values[i].is(function) || b.isParam(others))
		closer, alike = closer || decides, false
	}
	return closer, alike
}

// asSpecific reports whether each parameter of c could be passed on to the other overload.
func (b *Binder) asSpecific(r *Rules, c, than candidate) bool {
	for i, param := range c.params {
		if b.assignable(r, param, than.params[i]) < widened {
			return false
		}
	}
	return true
}

// takesExactly reports whether a call with that many arguments needs neither a default nor a list.
func (b *Binder) takesExactly(h hit, count int) bool {
	params := b.callParams(h)
	return len(params) == count && !slices.ContainsFunc(params, isRest)
}

// leftToLibrary reports whether a call suits none of the overloads that the repository
// declares, in a type that may inherit others from a library.
func (b *Binder) leftToLibrary(hits []hit, args arguments) bool {
	receiver := hits[0].receiver
	if receiver == nil || !b.ancestry(b.rules(args.file), receiver).hasOther((*Value).fromLibrary) {
		return false
	}
	r, passed := b.choosingRules(hits, args), b.passed(args)
	return !slices.ContainsFunc(hits, func(h hit) bool {
		if !b.takes(h, passed) {
			return false
		}
		return inLibrary(h.sym) || !r.InfersTypes || b.rate(r, h, passed, b.argumentTypes(r, args)).worst != mismatch
	})
}

// fit chooses the overload that a method reference such as `Log::write` means, by the function type that it is used as.
func (b *Binder) fit(file facts.FileID, n facts.Node) Found {
	f := b.lookup(file, n.A, facts.Any)
	if len(f.hits) < 2 {
		return f
	}
	var args []*Value
	if s, _, ok := b.target(b.Eval(file, n.B), arguments{}); ok {
		for _, p := range s.params {
			args = append(args, b.subst(b.Eval(s.file, p.A), s.env))
		}
		// An instance method that is named through its type takes its receiver first.
		supplied := func(h hit) []*Value {
			if h.viaType && !b.Def(h.sym).Is(facts.Static) && len(args) > 0 {
				return args[1:]
			}
			return args
		}
		f.hits = preferred(f.hits, func(h hit) bool { return b.takes(h, unlabelled(len(supplied(h)))) })
		args = supplied(f.hits[0])
	}
	r := b.rules(file)
	f.hits = b.withoutHidden(r, f.hits)
	if best := b.best(r, f.hits, unlabelled(len(args)), args); best != nil {
		f.hits, f.Ambiguous = hitsOf(best), len(best) > 1
	} else {
		f.Ambiguous = true
	}
	return f
}
