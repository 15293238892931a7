package resolve

import (
	"slices"

	"greppy/index/facts"
)

// labelOf is what a call must write before the argument for p, in a language with labels.
func (b *binder) labelOf(file facts.FileID, p facts.Node) string {
	return b.file(file).Node(p.B).Name
}

// passed lists a call's arguments as OpParam nodes, with their labels. A lambda
// after the brackets is marked Trailing.
func (b *binder) passed(args arguments) (passed []facts.Node) {
	for _, id := range b.argumentNodes(args) {
		n := b.file(args.file).Node(id)
		if n.Op != facts.OpParam {
			n = facts.Node{Op: facts.OpParam, A: id}
		}
		passed = append(passed, n)
	}
	return passed
}

// taking gives the parameter that takes each argument, if the call suits them.
func (b *binder) taking(file facts.FileID, params, passed []facts.Node) (taken []facts.Node, ok bool) {
	if len(params) > 0 && params[0].B != 0 {
		return b.takingByLabel(file, params, passed)
	}
	s, given := signature{params: params}, 0
	for i, arg := range passed {
		p, ok := s.param(i, arg.Name)
		if arg.Space == facts.Trailing && len(params) > 0 {
			p, ok = params[len(params)-1], true
		}
		if !ok {
			return nil, false
		}
		if taken = append(taken, p); p.Space == facts.Any {
			given++
		}
	}
	// Without types, a default may stand before what is required.
	return taken, given >= required(params) || !b.rules(file).overloads && len(passed) >= required(params)
}

// takingByLabel keeps the order of the parameters, and passes over those that may be left out.
func (b *binder) takingByLabel(file facts.FileID, params, passed []facts.Node) (taken []facts.Node, ok bool) {
	for i, arg := range passed {
		if i > 0 && isRest(taken[i-1]) && arg.Name == "" && arg.Space != facts.Trailing {
			taken = append(taken, taken[i-1])
			continue
		}
		for ; len(params) > 0; params = params[1:] {
			label := b.labelOf(file, params[0])
			if arg.Space != facts.Trailing || arg.Name != "" {
				if label == arg.Name {
					break
				}
			} else if params[0].Space == facts.Any || len(params) == 1 ||
				b.eval(file, params[0].A).is(function) && required(params) < len(passed)-i {
				break
			}
			if params[0].Space == facts.Any {
				return nil, false
			}
		}
		if len(params) == 0 {
			return nil, false
		}
		taken, params = append(taken, params[0]), params[1:]
	}
	return taken, required(params) == 0
}

// takes reports whether a call through h could have these arguments.
func (b *binder) takes(h hit, passed []facts.Node) bool {
	d := b.def(h.sym)
	if !d.Kind.Callable() || d.Is(facts.Variadic) || inLibrary(h.sym) {
		return true
	}
	params := b.callParams(h)
	_, ok := b.taking(h.sym.File, params, passed)
	if !ok && h.receiver == nil && d.Is(facts.Receiver) && len(params) > 0 {
		_, ok = b.taking(h.sym.File, params[1:], passed)
	}
	return ok
}

func (namespaces) suits(b *binder, h hit, file facts.FileID, ref *facts.Ref) bool {
	node := b.file(file).Node(ref.Node)
	return node.Op != facts.OpCall || b.takes(h, b.passed(arguments{file, node.B}))
}

// called narrows what a name means, given that it is called with these arguments.
func (n namespaces) called(b *binder, f found, args arguments) found {
	r, passed := b.rules(args.file), b.passed(args)
	callable := func(h hit) bool { return b.def(h.sym).Kind.Callable() }
	if !slices.ContainsFunc(f.hits, callable) || !r.overloads && !n.gathers && !f.ambiguous {
		return f
	}
	fitting := kept(f.hits, func(h hit) bool { return callable(h) && b.takes(h, passed) })
	others := kept(f.hits, func(h hit) bool { return !callable(h) })
	switch receiver := f.hits[0].receiver; {
	case fitting == nil && others != nil: // a class or a field has the function's name
		f.hits = others
	case fitting == nil && receiver != nil && slices.ContainsFunc(b.ancestry(r, receiver), fromLibrary):
		return outside
	case fitting != nil:
		hits, sure := n.choose(b, fitting, args)
		sure = sure || !r.overloads && !f.ambiguous // they are alternatives, of which a build picks one
		rivals := kept(others, func(h hit) bool {
			if b.def(h.sym).Kind == facts.Field {
				v := b.valueOf(found{hits: []hit{h}})
				return v.is(function) && len(v.args) == len(passed) && !slices.ContainsFunc(passed, labelled)
			}
			return b.def(h.sym).Kind == facts.Class && slices.ContainsFunc(b.constructors(b.instanceOf(h.sym)), func(c hit) bool { return b.takes(c, passed) })
		})
		f.hits, f.ambiguous = append(hits, rivals...), !sure || rivals != nil
	}
	return f
}

// signature is how a call goes to one of the hits: params has one entry for each
// argument. Where the overload is in doubt, it says only what all of them agree on.
func (n namespaces) signature(b *binder, hits []hit, explicit []*value, args arguments) (s signature) {
	hits, _ = n.choose(b, hits, args)
	passed := b.passed(args)
	for i, h := range hits {
		next := b.signatureOf(h, explicit)
		taken, _ := b.taking(next.file, next.params, passed)
		if next.params = taken; i == 0 {
			s = next
			continue
		}
		s.result = b.common(s.result, next.result)
		for j := range s.params {
			if j >= len(taken) || !equal(b.eval(s.file, s.params[j].A), b.eval(next.file, taken[j].A), 0) {
				s.params[j].A = 0
			}
		}
	}
	for i := range s.params {
		s.params[i].Name, s.params[i].Space = passed[i].Name, facts.Any
	}
	return s
}

// common is what two results agree on.
func (b *binder) common(x, y *value) *value {
	switch {
	case equal(x, y, 0):
		return x
	case x.is(instance) && y.is(instance) && x.sym == y.sym:
		return b.instanceOf(x.sym, make([]*value, len(x.args))...)
	}
	return nil
}

func labelled(arg facts.Node) bool { return arg.Name != "" }

// kept is the elements that pass a test, and nil if none does.
func kept[T any](all []T, test func(T) bool) (passing []T) {
	for _, x := range all {
		if test(x) {
			passing = append(passing, x)
		}
	}
	return passing
}

// narrowed is the elements that pass a test, and all of them if none does.
func narrowed[T any](all []T, test func(T) bool) []T {
	if passing := kept(all, test); passing != nil {
		return passing
	}
	return all
}
