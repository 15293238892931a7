package resolve

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
)

// Binder.overrides judges one pair of members. This file finds the pairs that are worth judging, since an interface
// may have thousands of implementers.

// A typeIndex files numbered entries by the type that a member must serve as for them to concern it.
type typeIndex struct {
	byType map[facts.Sym][]int
	// anywhere are the entries that any member must try: those of a type that is implemented by shape, and all of a few.
	anywhere []int
	// shapes narrows those down.
	shapes shapeIndex
	// viaHeirs says that a member may serve as one of the types without descending from it; see servesAs.
	viaHeirs bool
}

func (b *Binder) indexByType(count int, typeOf func(b *Binder, entry int) facts.Sym) *typeIndex {
	x := &typeIndex{shapes: shapeIndex{typeOf: typeOf}}
	for entry := range count {
		if count <= few || len(b.demanded(typeOf(b, entry))) > 0 {
			x.anywhere = append(x.anywhere, entry)
			continue
		}
		typ := typeOf(b, entry)
		store(&x.byType, typ, append(x.byType[typ], entry))
		x.viaHeirs = x.viaHeirs || b.takesMixins(typ)
	}
	return x
}

// at lists the entries of the first type of a lineage.
func (x *typeIndex) at(l *lineage) []int {
	if !l.typ.is(instance) {
		return nil
	}
	return x.byType[l.typ.sym]
}

// lineages have all the filed types that a member may serve as.
func (x *typeIndex) lineages(b *Binder, member facts.Sym) (lines []*lineage) {
	if x.byType == nil {
		return nil
	}
	types := []*Value{b.oneDeclaration(b.OwnerOf(member))}
	if b.ParentKind(member) == facts.Impl {
		for _, super := range b.evalList(member.File, b.Def(b.Parent(member)).Supers) {
			if types = append(types, super); super.compound() {
				types = append(types, super.args...)
			}
		}
	}
	for _, typ := range types {
		if typ.is(instance) {
			lines = append(lines, b.ancestryOf(typ.sym))
		}
	}
	if x.viaHeirs {
		for _, heir := range b.heirs(member) {
			lines = append(lines, b.ancestryOf(heir))
		}
	}
	return lines
}

// search lists, in order, the entries that concern a member and pass a test. Far up a lineage, it leaves out those
// above an entry that standsForRest.
func (x *typeIndex) search(b *Binder, member facts.Sym, test, standsForRest func(entry int) bool) []int {
	entries := kept(x.shapes.narrow(b, x.anywhere, member), test)
	var visited map[*lineage]bool
	for i, l := range x.lineages(b, member) {
		for steps := 0; l != nil && !visited[l]; steps, l = steps+1, l.above {
			if i > 0 {
				store(&visited, l, true)
			}
			passing := kept(x.at(l), test)
			entries = append(entries, passing...)
			if steps >= few && standsForRest != nil && slices.ContainsFunc(passing, standsForRest) && b.impliesRest(l) {
				break
			}
		}
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// ownerType is the type that a member belongs to, or NoSym.
func (b *Binder) ownerType(member facts.Sym) facts.Sym {
	typ, _ := b.oneDeclaration(b.OwnerOf(member)).Type()
	return typ
}

// virtuals are the members of one name that take part in overriding.
type virtuals struct {
	members []facts.Sym
	// bases are those that can be overridden, and the entries of index.
	bases     []facts.Sym
	index     *typeIndex
	indexOnce sync.Once
	// below has, for each base of any name, the members that have it among their nearest. It pays only after many questions.
	below     map[facts.Sym][]facts.Sym
	belowOnce sync.Once
	questions atomic.Int32
}

type virtualsKey spelling

// virtualsLike has the virtuals of each name that a member goes by.
func (b *Binder) virtualsLike(member facts.Sym) (sets []*virtuals) {
	for _, name := range append(b.translations(member), b.Def(member).Name) {
		sets = append(sets, repo.Once(b.Repo, virtualsKey(anywhere(b.rules(member.File), name)), func() *virtuals {
			v := &virtuals{}
			for sym := range b.Namesakes(member.File, name) {
				if b.virtual(sym) {
					v.members = append(v.members, sym)
				}
			}
			return v
		}))
	}
	return sets
}

// overridden lists what a member overrides. With onlyNearest, it may leave out what one of those does in turn.
func (b *Binder) overridden(member facts.Sym, onlyNearest bool) (bases []facts.Sym) {
	if !b.virtual(member) {
		return nil
	}
	for _, v := range b.virtualsLike(member) {
		v.indexOnce.Do(func() {
			v.bases = kept(v.members, b.overridable)
			v.index = b.indexByType(len(v.bases), func(b *Binder, i int) facts.Sym { return b.ownerType(v.bases[i]) })
		})
		isOverridden := func(i int) bool { return b.overrides(member, v.bases[i]) }
		standsForRest := func(i int) bool { return onlyNearest && b.Def(v.bases[i]).Visible() }
		for _, i := range v.index.search(b, member, isOverridden, standsForRest) {
			bases = append(bases, v.bases[i])
		}
	}
	return bases
}

// overriders lists the visible members that override one. With onlyNearest, it may leave out those that override one of them.
func (b *Binder) overriders(base facts.Sym, onlyNearest bool) (members []facts.Sym) {
	if !b.overridable(base) {
		return nil
	}
	for _, v := range b.virtualsLike(base) {
		candidates := v.members
		if v.questions.Add(1) > few {
			candidates = v.under(b, base, onlyNearest)
		}
		members = append(members, kept(candidates, func(m facts.Sym) bool { return b.Def(m).Visible() && b.overrides(m, base) })...)
	}
	slices.SortFunc(members, bySource)
	return slices.Compact(members)
}

// under lists the members that are linked to a base, directly or not.
func (v *virtuals) under(b *Binder, base facts.Sym, onlyDirectly bool) []facts.Sym {
	v.belowOnce.Do(func() {
		for _, member := range v.members {
			for _, nearest := range b.overridden(member, true) {
				store(&v.below, nearest, append(v.below[nearest], member))
			}
		}
	})
	if onlyDirectly {
		return v.below[base]
	}
	return reachable(base, func(sym facts.Sym) []facts.Sym { return v.below[sym] })
}

// reachable lists all that steps lead to from a start, the nearest first.
func reachable(start facts.Sym, steps func(facts.Sym) []facts.Sym) []facts.Sym {
	reached, seen := []facts.Sym{start}, map[facts.Sym]bool{start: true}
	for i := 0; i < len(reached); i++ {
		for _, next := range steps(reached[i]) {
			if !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	return reached[1:]
}

func bySource(x, y facts.Sym) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Def, y.Def))
}

// Overridden lists the methods that a method implements or overrides.
func (r *Resolver) Overridden(sym facts.Sym) []facts.Sym {
	b := r.acquire()
	defer r.release(b)
	return b.overridden(sym, false)
}

// NearestOverridden is Overridden, but may leave out what one of those overrides in turn.
func (r *Resolver) NearestOverridden(sym facts.Sym) []facts.Sym {
	b := r.acquire()
	defer r.release(b)
	return b.overridden(sym, true)
}

// IsDemanded reports whether a method implements one that has no body.
func (r *Resolver) IsDemanded(method facts.Sym) bool {
	b := r.acquire()
	defer r.release(b)
	return b.isDemanded(method)
}

func (b *Binder) isDemanded(method facts.Sym) bool {
	return remember(b, &b.demandedOf, method, func() bool {
		bases := b.overridden(method, true)
		mayBeMore := len(bases) >= few
		return slices.ContainsFunc(bases, func(base facts.Sym) bool { return b.Def(base).Is(facts.Abstract) || mayBeMore && b.isDemanded(base) })
	})
}

// IsOverridden reports whether anything implements or overrides a method.
func (r *Resolver) IsOverridden(method facts.Sym) bool {
	b := r.acquire()
	defer r.release(b)
	return b.IsMember(method) && len(b.overriders(method, true)) > 0
}

// Relatives lists what a member overrides and what overrides it. It may leave out the relatives of those, so that a
// caller who asks about each in turn gathers a family in no more time than it has members.
func (r *Resolver) Relatives(member facts.Sym) []facts.Sym {
	b := r.acquire()
	defer r.release(b)
	return slices.Concat(b.overridden(member, true), b.withoutPrototypes(b.overriders(member, true)))
}
