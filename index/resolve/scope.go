package resolve

import "greppy/index/facts"

// admits reports whether a definition can be what a name in that space means.
func admits(space facts.Space, d *facts.Def) bool {
	switch k := d.Kind; {
	case k == facts.Impl, k == facts.TypeParam, k == facts.Scope, k == facts.Object:
		return false
	case k == facts.Import:
		return true
	case space == facts.Macros:
		return k == facts.Macro
	case k == facts.Macro:
		return space == facts.Any
	case space == facts.Types:
		return k.IsType() || k == facts.Module || k == facts.Variant
	case space == facts.Values:
		return k != facts.Interface && k != facts.Trait && k != facts.Type
	case space == facts.Methods:
		return k == facts.Method || k == facts.Function || d.Is(facts.Property)
	case space == facts.Data:
		return !k.Callable()
	case space == facts.Fields:
		return k == facts.Field || k == facts.Variant || k == facts.Const
	}
	return true
}

// follow turns definitions into a result, looking through imports.
func (b *binder) follow(syms []facts.Sym, space facts.Space, accept func(*facts.Def) bool) (f found) {
	for _, sym := range syms {
		switch d := b.def(sym); {
		case !admits(space, d) || accept != nil && !accept(d):
		case d.Kind == facts.Import:
			if target := b.lookup(sym.File, d.Type, space); target.ok() || target.open {
				f = f.merge(target)
			}
		default:
			f.hits = append(f.hits[:len(f.hits):len(f.hits)], hit{sym: sym})
		}
	}
	if len(f.hits) > 0 {
		f.open = false
	}
	return f
}

// inScope finds what is declared or imported by name directly in a scope.
func (b *binder) inScope(scope facts.Sym, q query, accept func(*facts.Def) bool) found {
	return b.follow(b.children(scope, q.name), q.space, func(d *facts.Def) bool {
		return d.Owner == "" && d.Kind != facts.Field && (accept == nil || accept(d))
	})
}

// inWildcards finds what the wildcard imports of a scope bring in.
func (b *binder) inWildcards(scope facts.Sym, q query, accept func(*facts.Def) bool) found {
	wildcards := b.children(scope, "*")
	key := typeKey{sym: scope}
	if len(wildcards) == 0 || q.seen[key] {
		return found{}
	}
	if q.seen == nil {
		q.seen = map[typeKey]bool{}
	}
	q.seen[key] = true
	for _, sym := range wildcards {
		d := b.def(sym)
		if accept != nil && !accept(d) || d.Is(facts.Static) && q.space == facts.Macros {
			continue
		}
		if f := b.fromWildcard(b.eval(sym.File, d.Type), q); len(f.hits) > 0 || f.ok() && !f.open && f.val != foreignValue {
			return f
		}
	}
	return found{}
}

func (b *binder) fromWildcard(source *value, q query) (f found) {
	switch {
	case source.is(module):
		return b.rules(q.from).inModule(b, source, q)
	case source.is(static):
		return found{hits: b.member(source, q).hits}
	case source.is(callable): // a macro, whose expansion declares things here
		for _, h := range source.hits {
			if f = b.inScope(h.sym, q, nil); !f.ok() && b.def(h.sym).Kind == facts.Macro {
				f = b.inWildcards(h.sym, q, nil)
			}
			if f.ok() {
				break
			}
		}
	case source.compound():
		for _, part := range source.args {
			f = f.merge(b.fromWildcard(part, q))
		}
	}
	return f
}

func lexical(d *facts.Def) bool { return !d.Is(facts.Outward) }

// name looks a bare name up, from a scope outward.
func (b *binder) name(scope facts.Sym, q query) found {
	r, name, space := b.rules(scope.File), q.name, q.space
	if shared := r.shared(); shared != nil && name != "" {
		return shared.name(b, scope, q)
	}
	for s, direct := scope, true; s.Def != facts.NoDef; s, direct = b.parent(s), false {
		var f found
		switch d := b.def(s); {
		case !holdsMembers(d.Kind):
			if f = b.inScope(s, q, lexical); !f.ok() && !f.open {
				f = b.inWildcards(s, q, lexical)
			}
			if !f.ok() && !f.open && d.Kind == facts.Module && r.sealedModules && space != facts.Macros {
				return b.beyondFile(r, q, false)
			}
		case r.implicitThis && d.Kind != facts.Variant:
			f = b.member(b.selfOf(s), q)
			f = found{hits: f.hits}
		case direct && r.classBodies:
			f = b.follow(b.children(s, name), space, func(d *facts.Def) bool { return !d.Is(facts.Inline) })
		}
		if f.ok() || f.open {
			return f
		}
	}
	top := facts.Sym{File: scope.File, Def: facts.NoDef}
	return remember(b, &b.names, nameKey{top, name, space}, func() found {
		if f := b.inScope(top, q, lexical); f.ok() || f.open {
			return f
		}
		return b.beyondFile(r, q, true)
	})
}

func (b *binder) beyondFile(r *rules, q query, wildcards bool) found {
	if q.from < 0 {
		return found{val: foreignNamed(q.name)}
	}
	top := facts.Sym{File: q.from, Def: facts.NoDef}
	if f := r.global(b, q); f.ok() {
		return f
	}
	if wildcards {
		if f := b.inWildcards(top, q, lexical); f.ok() {
			return f
		}
	}
	if f := b.inStandard(r, q.name); f.ok() && q.space != facts.Macros {
		return f
	}
	return r.undeclared(b, r, q)
}

// lookup finds the definitions that a node names. space applies where the node
// itself, being an import, does not know what it will be used as.
func (b *binder) lookup(file facts.FileID, id facts.NodeID, space facts.Space) found {
	n := b.file(file).Node(id)
	if n.Space != facts.Any {
		space = n.Space
	}
	switch n.Op {
	case facts.OpDef:
		return found{hits: []hit{{sym: facts.Sym{File: file, Def: facts.DefID(n.N)}}}}
	case facts.OpName:
		return remember(b, &b.lookups, nodeKey{file, id, space}, func() found { return b.name(b.scopeOf(file, n.A), b.queryOf(file, n, space)) })
	case facts.OpMember:
		return remember(b, &b.lookups, nodeKey{file, id, space}, func() found {
			return b.member(b.eval(file, n.A), b.queryOf(file, n, space))
		})
	}
	v := b.eval(file, id)
	return found{val: v, open: v == nil}
}

func (b *binder) queryOf(file facts.FileID, n facts.Node, space facts.Space) query {
	return query{from: file, name: n.Name, space: space, generics: len(b.argumentNodes(arguments{file, n.B})), follower: b.file(file).Node(n.B).Name}
}

func (b *binder) scopeOf(file facts.FileID, node facts.NodeID) facts.Sym {
	if n := b.file(file).Node(node); n.Op == facts.OpDef && int(n.N) < len(b.file(file).Defs) {
		return facts.Sym{File: file, Def: facts.DefID(n.N)}
	}
	return facts.Sym{File: file, Def: facts.NoDef}
}
