package resolve

import (
	"math"

	"greppy/index/facts"
)

// Bounds on the work for one reference. Past them its receiver is unknown, which
// makes it a guess.
const (
	deepest         = 400
	mostProjections = 6
	mostSteps       = 50_000
)

// binder evaluates expressions and remembers the results. It serves one goroutine.
type binder struct {
	*project
	files []*facts.File

	depth, steps int
	projections  int // how many associated types are being followed
	// cut is the lowest depth at which the current evaluation met itself, or 0 if it
	// ran out of room. What depends on such a cut is not kept, so that answers do
	// not depend on the order of the questions.
	cut int
	// running holds the serial of the computation at each depth.
	running [deepest + 1]int
	serial  int

	values       memo[nodeKey, *value]
	lookups      memo[nodeKey, found]
	names        memo[nameKey, found]
	ownMembers   memo[memberKey, []facts.Sym]
	ancestries   memo[typeKey, []*value]
	parameters   memo[facts.Sym, []facts.Sym]
	modules      memo[nameKey, *value]
	subtypesOf   memo[facts.Sym, []facts.Sym]
	implsOf      memo[typeKey, []facts.Sym]
	traitMembers memo[nameKey, []hit]
	fits         memo[[2]facts.Sym, bool]
}

type nodeKey struct {
	file  facts.FileID
	node  facts.NodeID
	space facts.Space
}

type nameKey struct {
	scope facts.Sym
	name  string
	space facts.Space
}

// typeKey identifies a type: ours by its definition, and a foreign one by its name.
type typeKey struct {
	sym  facts.Sym
	name string
}

func (v *value) key() typeKey { return typeKey{v.sym, v.name} }

type memberKey struct {
	owner typeKey
	name  string
	asker *rules // since each language has extensions of its own
}

type entry[V any] struct {
	value V
	// A value that is being computed, or that met one that is, holds only while the
	// computation with this serial stands at this depth. Depth 0 holds for good.
	depth, serial int
}

type memo[K comparable, V any] map[K]entry[V]

// remember computes a result once. A computation that needs its own result gets
// the zero value.
func remember[K comparable, V any](b *binder, m *memo[K, V], key K, compute func() V) (result V) {
	if e, ok := (*m)[key]; ok && b.running[e.depth] == e.serial {
		if e.depth > 0 {
			b.cut = min(b.cut, e.depth)
		}
		return e.value
	}
	if b.depth == 0 {
		b.steps = 0
	}
	if b.steps++; b.depth >= deepest || b.steps > mostSteps {
		b.cut = 0
		return result
	}
	if *m == nil {
		*m = memo[K, V]{}
	}
	outer := b.cut
	b.depth++
	b.serial++
	b.running[b.depth] = b.serial
	b.cut, (*m)[key] = math.MaxInt, entry[V]{depth: b.depth, serial: b.serial}
	result = compute()
	switch {
	case b.cut >= b.depth:
		(*m)[key], b.cut = entry[V]{value: result}, outer
	case b.cut > 0:
		(*m)[key], b.cut = entry[V]{result, b.cut, b.running[b.cut]}, min(b.cut, outer)
	default:
		delete(*m, key)
	}
	b.running[b.depth] = 0
	b.depth--
	return result
}

// descend guards a recursion that is not remembered. If it allows the step, the
// caller must call ascend.
func (b *binder) descend() bool {
	if b.steps++; b.depth >= deepest || b.depth > 0 && b.steps > mostSteps {
		b.cut = 0
		return false
	}
	b.depth++
	return true
}

func (b *binder) ascend() { b.depth-- }

var noFacts = &facts.File{}

func (b *binder) file(id facts.FileID) *facts.File {
	if id < 0 {
		return libraryFile(id)
	}
	if b.files[id] == nil {
		if b.files[id] = b.src.Facts(id); b.files[id] == nil {
			b.files[id] = noFacts
		}
	}
	return b.files[id]
}

var noDef facts.Def

func (b *binder) def(sym facts.Sym) *facts.Def {
	if defs := b.file(sym.File).Defs; sym.Def >= 0 && int(sym.Def) < len(defs) {
		return &defs[sym.Def]
	}
	return &noDef
}

func (b *binder) parent(sym facts.Sym) facts.Sym {
	return facts.Sym{File: sym.File, Def: b.def(sym).Parent}
}

// parentKind is the kind of the definition around sym, and Module at the top level.
func (b *binder) parentKind(sym facts.Sym) facts.Kind {
	if parent := b.parent(sym); parent.Def != facts.NoDef {
		return b.def(parent).Kind
	}
	return facts.Module
}

func (b *binder) rules(id facts.FileID) *rules { return rulesFor(b.file(id).Language) }

// children lists the definitions called name directly inside scope.
func (b *binder) children(scope facts.Sym, name string) (syms []facts.Sym) {
	for id, d := range b.file(scope.File).Named(name) {
		if d.Parent == scope.Def {
			syms = append(syms, facts.Sym{File: scope.File, Def: id})
		}
	}
	return syms
}

// childrenOfKind lists the definitions of one kind directly inside scope, in source order.
func (b *binder) childrenOfKind(scope facts.Sym, kind facts.Kind) (syms []facts.Sym) {
	defs := b.file(scope.File).Defs
	for id := scope.Def + 1; int(id) < len(defs) && defs[id].Parent >= scope.Def; id++ {
		if defs[id].Parent == scope.Def && defs[id].Kind == kind {
			syms = append(syms, facts.Sym{File: scope.File, Def: id})
		}
	}
	return syms
}

// namesakes visits the definitions called name in the given files of one family of languages.
func (b *binder) namesakes(files []facts.FileID, r *rules, name string, visit func(facts.Sym, *facts.Def)) {
	for _, id := range files {
		if !r.sees(b.rules(id)) {
			continue
		}
		for def, d := range b.file(id).Named(name) {
			visit(facts.Sym{File: id, Def: def}, d)
		}
	}
}

func inLibrary(sym facts.Sym) bool { return sym.File < 0 }

func fromLibrary(v *value) bool { return v.is(foreign) || v.is(instance) && inLibrary(v.sym) }

// holdsMembers reports whether definitions inside one of this kind are its members.
func holdsMembers(k facts.Kind) bool {
	return k.IsType() || k == facts.Impl || k == facts.Object || k == facts.Variant
}

func (b *binder) isMember(sym facts.Sym) bool {
	d := b.def(sym)
	return d.Owner != "" || d.Kind == facts.Field || d.Kind == facts.Method || holdsMembers(b.parentKind(sym))
}
