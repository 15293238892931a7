package resolve

import (
	"slices"
	"sync"
	"sync/atomic"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// A shapeIndex keeps a thousand methods of one name from each trying a thousand interfaces that are implemented by
// shape. An interface is filed under the types that declare its rarest method, since an implementer must descend from one of them.
//
//	type Job interface { Run(); Priority() int }    is tried only for the Run of a type that has a Priority
type shapeIndex struct {
	typeOf func(b *Binder, entry int) facts.Sym
	// The index pays only after many questions.
	questions atomic.Int32
	once      sync.Once
	byType    map[typeName][]int
	// common are the entries that have no rare method.
	common []int
}

// A typeName is the same for the declarations of a type for several platforms, which share their methods.
type typeName struct{ dir, name string }

func (b *Binder) nameOfType(typ facts.Sym) typeName {
	return typeName{b.Dir(typ.File), b.Def(typ).Name}
}

// narrow lists, in order, those of the entries that a member may serve. They must be the same each time.
func (x *shapeIndex) narrow(b *Binder, entries []int, member facts.Sym) []int {
	if len(entries) <= few || x.questions.Add(1) <= few {
		return entries
	}
	x.once.Do(func() { x.file(b, entries) })
	owner := b.ownerType(member)
	if inLibrary(owner) {
		return entries
	}
	found := slices.Clone(x.common)
	for _, typ := range append([]facts.Sym{owner}, b.heirs(member)...) {
		for super := range b.ancestryOf(typ).all {
			if !super.ours() || b.isParam(super) { // it may have any method
				return entries
			}
			found = append(found, x.byType[b.nameOfType(super.sym)]...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (x *shapeIndex) file(b *Binder, entries []int) {
	for _, entry := range entries {
		typ := x.typeOf(b, entry)
		declaring := b.declaringRarest(typ)
		if declaring == nil {
			x.common = append(x.common, entry)
			continue
		}
		for _, owner := range append(declaring, typ) {
			name := b.nameOfType(owner)
			store(&x.byType, name, append(x.byType[name], entry))
		}
	}
}

// declaringRarest lists the types that declare the rarest method of a structural type, or is nil if they are many or not all known.
func (b *Binder) declaringRarest(typ facts.Sym) (types []facts.Sym) {
	name := b.rarestName(b.demanded(typ))
	root := b.inModel(b.rules(typ.File).Library, library.Object)
	isUniversal := len(root.hits) > 0 && b.Children(root.hits[0].sym, name) != nil
	if inLibrary(typ) || isUniversal || len(b.Defining(name)) > few {
		return nil
	}
	for sym := range b.Namesakes(typ.File, name) {
		if b.IsMember(sym) {
			types = append(types, b.ownerType(sym))
		}
	}
	if slices.ContainsFunc(types, inLibrary) {
		return nil
	}
	return types
}
