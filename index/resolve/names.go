package resolve

import (
	"slices"

	"greppy/index/facts"
)

// lookup finds the definitions that a node names. space applies where the node
// itself, being an import, does not know what it will be used as.
func (b *Binder) lookup(file facts.FileID, id facts.NodeID, space facts.Space) Found {
	n := b.File(file).Node(id)
	if n.Space != facts.Any {
		space = n.Space
	}
	switch n.Op {
	case facts.OpDef:
		return Definitions(facts.Sym{File: file, Def: facts.DefID(n.N)})
	case facts.OpName:
		return remember(b, &b.lookups, keyOf(file, id, space), func() Found {
			q := b.queryOf(file, n, space)
			return b.asAttribute(q, b.name(b.scopeOf(file, n.A), q))
		})
	case facts.OpMember:
		return remember(b, &b.lookups, keyOf(file, id, space), func() Found {
			if of := b.File(file).Node(n.A); of.Op == facts.OpKeywords {
				return b.keyword(of, Query{From: file, Name: n.Name})
			}
			receiver, q := b.Eval(file, n.A), b.queryOf(file, n, space)
			return b.pastPointer(receiver, q, b.Member(receiver, q))
		})
	}
	v := b.Eval(file, id)
	return Found{Value: v, Open: v == nil}
}

func (b *Binder) queryOf(file facts.FileID, n facts.Node, space facts.Space) Query {
	return Query{
		From: file, Name: n.Name, Space: space,
		generics: len(b.argumentNodes(arguments{file, n.B})), follower: b.File(file).Node(n.B).Name,
	}
}

// scopeOf is the scope that an OpDef node names, and otherwise the top of the file.
func (b *Binder) scopeOf(file facts.FileID, node facts.NodeID) facts.Sym {
	if n := b.File(file).Node(node); n.Op == facts.OpDef && int(n.N) < len(b.File(file).Defs) {
		return facts.Sym{File: file, Def: facts.DefID(n.N)}
	}
	return Top(file)
}

// walk is the state of a search outward through the scopes.
type walk struct {
	Query
	rules *Rules
	// confined says that the name reaches only the innermost type or module, and then the
	// root. left says that the walk has passed that type or module.
	confined, left bool
	// direct says that no scope has been left yet.
	direct bool
	// onClass says that self is the class itself, as it is until a method is left.
	onClass bool
	// receivers are those of the blocks that were left without finding the name.
	receivers []*Value
}

// name looks a bare name up, from a scope outward. The first scope that has it decides,
// unless the language's overloads span scopes and all that it has are functions.
func (b *Binder) name(scope facts.Sym, q Query) (gathered Found) {
	r := b.rules(scope.File)
	if q.Name == "" {
		return Outside
	}
	capitalised := 'A' <= q.Name[0] && q.Name[0] <= 'Z'
	w := walk{Query: q, rules: r, confined: r.OuterScopes == ConstantsOnly && !capitalised, direct: true, onClass: true}
	for {
		f := b.atScope(scope, &w)
		if !gathered.Ok() && b.mayBeShadowed(f, &w) {
			return Found{maybe: append(r.Modules.Undeclared(b, q).maybe, f.hits...), Open: true}
		}
		gathered = b.withOuter(gathered, f)
		if b.endsSearch(r, gathered) {
			return gathered
		}
		if scope.Def == facts.NoDef || b.sealsOff(scope, &w) {
			break
		}
		scope, w.direct = b.Parent(scope), false
	}
	switch {
	case gathered.Decided():
		return gathered
	case inLibrary(scope):
		return Found{Value: Foreign(q.Name)}
	}
	return r.Modules.Undeclared(b, q)
}

// endsSearch reports whether what was found hides the scopes further out.
func (b *Binder) endsSearch(r *Rules, f Found) bool {
	return f.Decided() && (!r.OverloadsSpanScopes || !b.allCallable(f))
}

// sealsOff reports whether a scope keeps out the rest of its file. Macros go by their place
// in the text, and pass through.
func (b *Binder) sealsOff(scope facts.Sym, w *walk) bool {
	return w.rules.OuterScopes == NoOuterScopes && b.Def(scope).Kind == facts.Module && w.Space != facts.Macros
}

func (b *Binder) allCallable(f Found) bool { return len(f.hits) > 0 && every(f.hits, b.isCallable) }

// withOuter adds to what a scope has the functions of the next, which a call may mean if
// the nearer ones do not suit it.
func (b *Binder) withOuter(near, far Found) Found {
	if !near.Decided() {
		return far
	}
	if !b.allCallable(near) {
		return near
	}
	level := near.hits[len(near.hits)-1].level + 1
	for _, h := range far.hits {
		// An extension that suits a receiver in reach has been found as its member.
		unsuited := h.receiver == nil && b.isExtension(h.sym) && near.hits[0].receiver != nil
		if b.isCallable(h) && !unsuited {
			h.level = level
			near.hits = withHits(near.hits, h)
		}
	}
	return near
}

// atScope looks in one scope, and then in its wildcard imports.
func (b *Binder) atScope(scope facts.Sym, w *walk) Found {
	look := func() Found {
		f := b.declaredAt(scope, w)
		if b.endsSearch(w.rules, f) {
			return f
		}
		return b.withOuter(f, b.InWildcards(scope, w.Query, bindsLocally))
	}
	if scope.Def != facts.NoDef || w.generics > 0 {
		return look()
	}
	return remember(b, &b.topNames, nameKey{scope, w.Name, w.Space}, look) // most names end here
}

func (b *Binder) declaredAt(scope facts.Sym, w *walk) Found {
	switch d := b.Def(scope); {
	case scope.Def == facts.NoDef && inLibrary(scope):
		return b.InScope(scope, w.Query, nil)
	case scope.Def == facts.NoDef:
		return w.rules.Modules.Around(b, scope, w.Query)
	case d.Kind == facts.Module && d.Type == 0:
		return b.atModule(scope, w)
	case d.Kind == facts.Impl && d.Type == 0 && w.rules.Subtyping != Traits: // it has functions, and no receiver
		return b.InScope(scope, w.Query, nil)
	case d.Kind == facts.Module, holdsMembers(d.Kind):
		return b.atType(scope, w)
	case d.Kind == facts.Scope:
		return b.atBlock(scope, w)
	}
	return b.atFunction(scope, w)
}

func (b *Binder) atModule(scope facts.Sym, w *walk) Found {
	// In `package a.b`, the part a opens no scope.
	skipped := w.left || b.Def(scope).Is(facts.Grouped)
	w.left = w.left || w.confined || w.rules.OuterScopes == RootOnly
	if skipped {
		return b.InScope(scope, w.Query, isLocalImport)
	}
	return w.rules.Modules.Around(b, scope, w.Query)
}

// atType looks in a type, or in a module that can be mixed into one.
func (b *Binder) atType(scope facts.Sym, w *walk) (f Found) {
	d := b.Def(scope)
	outOfReach := w.confined && w.left || d.Kind == facts.Variant
	w.left = w.left || w.confined
	switch {
	case w.rules.ClassScope == ClassBody && w.direct:
		return b.inClassBody(scope, w.Query)
	case w.rules.ClassScope != ImplicitReceiver || outOfReach:
		return Found{}
	}
	self := b.selfOf(scope)
	if w.rules.dynamic() && w.onClass {
		self = staticOf(self)
	}
	f = b.onReceiver(self, w.Query)
	// `class Outer::Inner { ... }` also sees the members of Outer.
	if !f.Ok() && w.rules.Linking == Headers && d.Owner != "" {
		return b.onReceiver(b.Eval(scope.File, d.Type), w.Query)
	}
	return f
}

// inClassBody finds what a class's body declares. A method counts only from its line on, which a lookup
// does not know, so a function of the module with the same name may be meant as well.
//
//	class Attachment:
//		file = FileField(upload_to=path)   # the module's path
//		def path(self): ...
func (b *Binder) inClassBody(scope facts.Sym, q Query) Found {
	f := b.Follow(b.Children(scope, q.Name), q.Space, func(d *facts.Def) bool { return !d.Is(facts.Inline) })
	if !b.allCallable(f) || b.Def(f.hits[0].sym).Is(facts.Property) {
		return f
	}
	if outer := b.InScope(Top(scope.File), q, nil); len(outer.hits) > 0 {
		f.hits, f.Ambiguous = withHits(f.hits, outer.hits...), true
	}
	return f
}

func (b *Binder) atFunction(scope facts.Sym, w *walk) Found {
	d := b.Def(scope)
	if d.Kind.Callable() && !d.Is(facts.Static) {
		w.onClass = false
	}
	f := b.InScope(scope, w.Query, bindsLocally)
	// `void Queue::pop() { size--; }` stands outside its class, and sees its members.
	if !f.Ok() && d.Owner != "" && w.rules.ClassScope == ImplicitReceiver {
		return b.onReceiver(b.OwnerOf(scope), w.Query)
	}
	return f
}

// onReceiver finds a member of the implicit receiver by its bare name.
func (b *Binder) onReceiver(self *Value, q Query) Found {
	f := b.Member(self, q)
	hits := slices.Clone(f.hits)
	if !b.rules(q.From).InfersTypes { // its model merges several types, and has more members than any of them
		hits = slices.DeleteFunc(hits, func(h hit) bool { return inLibrary(h.sym) })
	}
	for i, h := range hits {
		hits[i].viaType = h.viaType || b.Def(h.sym).Is(facts.Receiver)
	}
	return Found{hits: hits, Ambiguous: f.Ambiguous}
}
