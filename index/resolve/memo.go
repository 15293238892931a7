package resolve

import (
	"math"

	"greppy/index/facts"
)

// Bounds on the work for one reference. Past them its receiver is unknown, which
// makes it a guess.
const (
	// deepest is long enough for any chain of bases, imports or aliases, and short enough for the stack.
	deepest = 30_000
	// deepestDescent ends a recursion that is not remembered, as that of a type which grows as it is expanded.
	deepestDescent  = 400
	mostProjections = 6
	// mostSteps does not count the work for a result that holds for good, since that is done only once.
	mostSteps = 50_000
)

// progress is the state of the computations that are under way.
type progress struct {
	depth, steps int
	descents     int // since the innermost computation that is remembered
	projections  int // how many associated types are being followed
	// cut is the lowest depth at which the current evaluation met itself, or 0 if it
	// ran out of room. What depends on such a cut is not kept, so that answers do
	// not depend on the order of the questions.
	cut int
	// running holds the serial of the computation at each depth.
	running []int
	serial  int
}

type entry[V any] struct {
	value V
	// A value that is being computed, or that met one that is, holds only while the
	// computation with this serial stands at this depth. Depth 0 holds for good.
	depth, serial int
}

// A memo points to its entries, so that it has few bytes to move as it grows, and is searched once for each result.
type memo[K comparable, V any] map[K]*entry[V]

// remember computes a result once. A computation that needs its own result gets
// the zero value, as the type of a does in `a = b; b = a`.
func remember[K comparable, V any](b *Binder, m *memo[K, V], key K, compute func() V) (result V) {
	e := (*m)[key]
	if e != nil && b.running[e.depth] == e.serial {
		if e.depth > 0 {
			b.cut = min(b.cut, e.depth)
		}
		return e.value
	}
	if b.depth == 0 {
		b.steps = 0
	}
	if b.depth >= deepest || b.steps > mostSteps {
		b.cut = 0
		return result
	}
	if *m == nil {
		*m = memo[K, V]{}
	}
	if e == nil {
		e = new(entry[V])
		(*m)[key] = e
	}
	outer, steps, descents := b.cut, b.steps, b.descents
	b.depth, b.serial, b.descents = b.depth+1, b.serial+1, 0
	for len(b.running) <= b.depth {
		b.running = append(b.running, 0)
	}
	b.running[b.depth] = b.serial
	b.cut, *e = math.MaxInt, entry[V]{depth: b.depth, serial: b.serial}
	result = compute()
	b.steps, b.descents = b.steps+1, descents
	switch {
	case b.cut >= b.depth:
		// It met nothing unfinished but itself, so the result holds for good.
		*e, b.cut, b.steps = entry[V]{value: result}, outer, steps
	case b.cut > 0:
		// It met an unfinished caller, so the result holds until that one returns.
		*e, b.cut = entry[V]{result, b.cut, b.running[b.cut]}, min(b.cut, outer)
	default:
		// It ran out of room, which it may not when it is asked again.
		delete(*m, key)
	}
	b.running[b.depth] = 0
	b.depth--
	return result
}

// descend guards a recursion that is not remembered. If it allows the step, the
// caller must call ascend.
func (b *Binder) descend() bool {
	b.steps++
	if b.descents >= deepestDescent || b.depth > 0 && b.steps > mostSteps {
		b.cut = 0
		return false
	}
	b.depth, b.descents = b.depth+1, b.descents+1
	return true
}

func (b *Binder) ascend() { b.depth, b.descents = b.depth-1, b.descents-1 }

// RememberModule computes once what a name means at a place. If that needs its own result,
// as two modules that declare each other do, the inner call gets nil.
func (b *Binder) RememberModule(scope facts.Sym, name string, compute func() *Value) *Value {
	return remember(b, &b.modules, nameKey{scope: scope, name: name}, compute)
}

// RememberLookup is RememberModule for a lookup. The key has a type of the caller's own.
func (b *Binder) RememberLookup(key any, compute func() Found) Found {
	return remember(b, &b.moduleLookups, key, compute)
}
