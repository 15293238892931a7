package resolve

import (
	"math"
	"slices"

	"greppy/index/facts"
)

// few is how many things are searched one by one. More get an index.
const few = 16

// A lineage is a list of types. A subclass's ends in that of its base, and shares it, so that a chain of classes takes
// no more room and time than it has links. It is immutable, and nil is the empty one.
type lineage struct {
	typ   *Value
	above *lineage
	// far skips so many that any place is reached in a logarithmic number of steps, as in Myers's random-access stack.
	far *lineage
	// outside starts at the first type that is not ours.
	outside *lineage
	length  int32
	generic bool // one of its types is
}

func (l *lineage) len() int32 {
	if l == nil {
		return 0
	}
	return l.length
}

// mostPlaces bounds the places that are noted for one type. If it has more, it is sought from the start.
const mostPlaces = 8

// link puts a type before a lineage.
func (b *Binder) link(typ *Value, above *lineage) *lineage {
	l := &lineage{typ: typ, above: above, far: above, length: above.len() + 1, generic: typ.isGeneric()}
	if above != nil {
		l.outside, l.generic = above.outside, l.generic || above.generic
		if far := above.far; far != nil && above.length-far.length == far.length-far.far.len() {
			l.far = far.far
		}
	}
	if !typ.ours() {
		l.outside = l
	} else if l.length > few {
		if places := b.places[typ.sym]; len(places) < mostPlaces && !slices.Contains(places, l.length) {
			store(&b.places, typ.sym, append(places, l.length))
		}
	}
	return l
}

// last is the end of l that has at most so many types.
func (l *lineage) last(count int32) *lineage {
	for l.len() > count {
		if l.far.len() >= count {
			l = l.far
		} else {
			l = l.above
		}
	}
	return l
}

// all yields the types in order.
func (l *lineage) all(yield func(*Value) bool) {
	for l != nil && yield(l.typ) {
		l = l.above
	}
}

// has reports whether any type passes a test.
func (l *lineage) has(test func(*Value) bool) bool { return l.from(test) != nil }

// from is the end of l that starts at the first type to pass a test.
func (l *lineage) from(test func(*Value) bool) *lineage {
	for l != nil && !test(l.typ) {
		l = l.above
	}
	return l
}

// others yields the types that are not ours.
func (l *lineage) others(yield func(*Value) bool) {
	for l != nil && l.outside != nil && yield(l.outside.typ) {
		l = l.outside.above
	}
}

// hasOther is has for a test that none of our types passes.
func (l *lineage) hasOther(test func(*Value) bool) bool {
	for typ := range l.others {
		if test(typ) {
			return true
		}
	}
	return false
}

func (l *lineage) hasUnknown() bool { return l.hasOther(func(v *Value) bool { return v == nil }) }

// findType is the type of a lineage that is the same as target, or nil.
func (b *Binder) findType(l *lineage, target *Value) *Value {
	if !target.ours() {
		for typ := range l.others {
			if typ.SameType(target) {
				return typ
			}
		}
		return nil
	}
	if l = b.fromOurType(l, target.sym); l != nil {
		return l.typ
	}
	return nil
}

// fromOurType is the end of a lineage that starts at one of the repository's types, or nil.
func (b *Binder) fromOurType(l *lineage, typ facts.Sym) *lineage {
	isIt := func(v *Value) bool { return v.is(instance) && v.sym == typ }
	if l.len() > few && len(b.places[typ]) < mostPlaces {
		for _, place := range b.places[typ] {
			if end := l.last(place); isIt(end.typ) {
				return end
			}
		}
		l = l.last(few)
	}
	return l.from(isIt)
}

type foldKey struct {
	*lineage
	question any
}

// fold works out a value for each end of a lineage from that of the next shorter. It remembers some for long ends, so
// the lineages that share those do not repeat the steps.
func fold[V any](b *Binder, l *lineage, question any, step func(end *lineage, above V) V) (v V) {
	isKept := func(end *lineage) bool { return end.length > few && end.length%few == 0 }
	var ends []*lineage
	for ; l != nil; l = l.above {
		if isKept(l) && b.folds[foldKey{l, question}] != nil {
			v = b.folds[foldKey{l, question}].(V)
			break
		}
		ends = append(ends, l)
	}
	outer := b.cut
	b.cut = math.MaxInt
	for _, end := range slices.Backward(ends) {
		if v = step(end, v); isKept(end) && b.cut == math.MaxInt {
			store(&b.folds, foldKey{end, question}, any(v))
		}
	}
	b.cut = min(b.cut, outer)
	return v
}

// skipTo is lineage.from for a question that the long lineages of many types are asked.
func (b *Binder) skipTo(l *lineage, question any, test func(*Value) bool) *lineage {
	return fold(b, l, question, func(end, next *lineage) *lineage {
		if test(end.typ) {
			return end
		}
		return next
	})
}

// impliesRest reports whether all that follows the first type of l is that type's own ancestry.
func (b *Binder) impliesRest(l *lineage) bool {
	if !l.typ.ours() {
		return false
	}
	// But for embedding, a type comes before all its supertypes, so their number tells, whatever their arguments are.
	own := b.ancestryOf(l.typ.sym)
	return own.above == l.above || own.length == l.length && b.rules(l.typ.sym.File).Subtyping != Embedding
}

func (b *Binder) ancestryOf(typ facts.Sym) *lineage {
	return b.ancestry(b.rules(typ.File), b.instanceOf(typ))
}

// store sets a key of a map that may not be made yet.
func store[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
