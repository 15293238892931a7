package resolve

import (
	"slices"
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/library"
)

// Tie is a place that holds only while some members of one name keep that name together. Where a value passes for a
// type by its shape, nothing else connects them.
//
//	interface Item { label: string }
//	const first = { label: "a" }
//	show(first)   // ties the two labels, if show takes an Item
type Tie struct {
	File    facts.FileID
	Ref     facts.Ref
	Members []facts.Sym
	Kind    TieKind
}

// TieKind says what the members of a tie are tied to.
type TieKind uint8

// The kinds of tie.
const (
	ToEachOther TieKind = iota
	ToKey               // the word at the place is their name, as the string of `sortBy(items, "label")` is
	ToLikelyKey         // the same, but a library's generic decides
	ToLibrary           // the other type is a library's, whose members are unknown
)

// Ties lists the ties among the members called name in some files, whose facts must be traced for that name. Two
// types are compared once, so only the first place that ties them is listed.
func (r *Resolver) Ties(files []facts.FileID, name string) []Tie {
	b := r.acquire()
	defer r.release(b)
	t := &tieFinder{Binder: b, name: name, ids: typeIDs{}, idsByValue: map[*Value]typeID{}, compared: map[[2]typeID]int{}, shapes: map[typeID]*shape{}}
	for _, t.file = range files {
		f := b.File(t.file)
		for t.ref = range f.RefsNamed(facts.Handoff) {
			pair := f.Node(t.ref.Node)
			t.compare(b.Eval(t.file, pair.A), b.Eval(t.file, pair.B), 0)
		}
		for t.ref = range f.RefsNamed(facts.KeyPlace) {
			t.ref.Name = name
			t.key(b.Eval(t.file, t.ref.Node), ToKey, 0)
		}
	}
	return t.ties
}

type tieFinder struct {
	*Binder
	name string
	// file and ref are the place that is being looked at.
	file       facts.FileID
	ref        facts.Ref
	ids        typeIDs
	idsByValue map[*Value]typeID
	// compared has the least depth at which two types were compared.
	compared map[[2]typeID]int
	shapes   map[typeID]*shape
	ties     []Tie
}

// isNewPair reports whether comparing two types can find anything that is not yet known.
func (t *tieFinder) isNewPair(given, expected *Value, depth int) bool {
	pair := [2]typeID{t.idOf(given), t.idOf(expected)}
	if least, isCompared := t.compared[pair]; isCompared && least <= depth {
		return false
	}
	t.compared[pair] = depth
	return true
}

// deepestTie bounds how far into their members, arguments and results two types are compared.
const deepestTie = 6

func (t *tieFinder) add(kind TieKind, members []facts.Sym) {
	if len(members) > 0 {
		t.ties = append(t.ties, Tie{t.file, t.ref, members, kind})
	}
}

// members are the repository's definitions of the name in a type.
func (t *tieFinder) members(v *Value) []facts.Sym { return t.shapeOf(v).tied }

// key ties a word to the members that its type, keys, lets it name.
func (t *tieFinder) key(keys *Value, kind TieKind, depth int) {
	switch {
	case keys == nil || depth > deepestTie:
	case keys.compound():
		for _, part := range keys.args {
			t.key(part, kind, depth+1)
		}
	case t.isParam(keys):
		t.key(t.boundOf(keys.sym), kind, depth+1)
	case keys.is(foreign) && keys.name == library.KeysOf:
		object := keys.arg(0)
		if t.isParam(object) {
			object = t.boundOf(object.sym)
		}
		t.add(kind, t.members(object))
		t.key(t.operate(t.file, object, facts.OpKey), kind, depth+1) // keyof Record<keyof Item, boolean>
	case keys.is(foreign) && strings.HasPrefix(keys.name, library.BoundOf):
		t.typeArgument(keys, depth)
	}
}

// typeArgument is key for a string among the arguments of a generic type.
func (t *tieFinder) typeArgument(place *Value, depth int) {
	i, _ := strconv.Atoi(strings.TrimPrefix(place.name, library.BoundOf))
	generic, args := place.args[0], place.args[1:]
	if generic.is(static) && generic.inner.ours() {
		if params := t.typeParams(generic.inner.sym); i < len(params) {
			t.key(t.subst(t.boundOf(params[i]), t.bindParams(t.instanceOf(generic.inner.sym, args...), nil)), ToKey, depth+1)
		}
	} else if i > 0 {
		t.key(args[0], ToKey, depth+1) // Exclude<keyof Item, "label">
		t.add(ToLikelyKey, t.members(args[0]))
	}
}

// compare finds the ties that it takes for a value to pass for the expected type.
func (t *tieFinder) compare(given, expected *Value, depth int) {
	if !given.known() || !expected.known() || depth > deepestTie || equal(given, expected, 0) {
		return
	}
	// What a library is handed is listed at each place.
	if !given.is(foreign) && !expected.is(foreign) && !t.isNewPair(given, expected, depth) {
		return
	}
	if given.is(union) || expected.is(union) {
		t.compareAlternatives(given, expected, depth)
		return
	}
	isFunction := func(v *Value) bool { return v.is(callable) || v.is(function) }
	switch {
	case isFunction(given) || isFunction(expected):
		t.compareFunctions(given, expected, depth)
	case given.SameType(expected) && given.hasType():
		t.compareArguments(given, expected, depth)
	case t.holdsItems(given) && t.holdsItems(expected):
		t.compareItems(given, expected, depth)
	case given.fromLibrary() || expected.fromLibrary():
		t.compareWithLibrary(given, expected, depth)
	default:
		t.compareMembers(given, expected, depth)
	}
}

// compareAlternatives leaves out what passes as it is. If that fills the expected type, a test has ruled out the rest:
//
//	if (shape.kind === "circle") drawCircle(shape)   // does not tie Square to Circle
func (t *tieFinder) compareAlternatives(given, expected *Value, depth int) {
	without := func(v, others *Value) []*Value {
		return kept(v.Alternatives(), func(x *Value) bool {
			return !slices.ContainsFunc(others.Alternatives(), func(y *Value) bool { return equal(x, y, 0) })
		})
	}
	slots := without(expected, given)
	for _, value := range without(given, expected) {
		// What descends from one alternative need not fit the others.
		if slices.ContainsFunc(expected.Alternatives(), func(slot *Value) bool { return t.shareMember(value, slot) }) {
			continue
		}
		for _, slot := range slots {
			t.compare(value, slot, depth+1)
		}
	}
}

func (t *tieFinder) shareMember(x, y *Value) bool {
	others := t.members(y)
	return slices.ContainsFunc(t.members(x), func(s facts.Sym) bool { return slices.Contains(others, s) })
}

func (t *tieFinder) compareFunctions(given, expected *Value, depth int) {
	const mostInputs = 4
	if given.is(foreign) || expected.is(foreign) {
		return
	}
	t.compare(t.call(given, arguments{}), t.call(expected, arguments{}), depth+1)
	for i, r := 0, t.rules(t.file); i < mostInputs; i++ {
		t.compare(t.input(r, expected, i), t.input(r, given, i), depth+1)
	}
}

func (t *tieFinder) compareArguments(given, expected *Value, depth int) {
	for i, arg := range given.args {
		t.compare(arg, expected.arg(i), depth+1)
	}
}

func (t *tieFinder) holdsItems(v *Value) bool { return v.is(tuple) || v.modelled() && len(v.args) > 0 }

func (t *tieFinder) compareItems(given, expected *Value, depth int) {
	if given.is(tuple) && expected.is(tuple) {
		t.compareArguments(given, expected, depth)
		return
	}
	t.compare(t.operate(t.file, given, facts.OpElement), t.operate(t.file, expected, facts.OpElement), depth+1)
}

func (t *tieFinder) compareWithLibrary(given, expected *Value, depth int) {
	isOpaque := func(v *Value) bool {
		return v.namedForeign() && v.provenance != libraryValue && namedLikeType(v.name) && len(v.args) == 0
	}
	switch {
	case isOpaque(given):
		t.add(ToLibrary, t.members(expected))
	case isOpaque(expected):
		t.add(ToLibrary, t.members(given))
	case expected.modelled():
		// Each property of a literal is one of a Record's values.
		value := t.operate(t.file, expected, facts.OpIndex)
		literal := t.shapeOf(given)
		for _, name := range literal.names {
			t.compare(t.memberValue(literal, name), value, depth+1)
		}
	}
}

func (t *tieFinder) compareMembers(given, expected *Value, depth int) {
	if have, need := t.members(given), t.members(expected); len(have) > 0 && len(need) > 0 && !t.shareMember(given, expected) {
		t.add(ToEachOther, slices.Concat(have, need))
	}
	offered, wanted := t.shapeOf(given), t.shapeOf(expected)
	for _, name := range wanted.names {
		if _, isOffered := slices.BinarySearch(offered.names, name); isOffered && t.mayHoldMembers(t.memberValue(wanted, name)) {
			t.compare(t.memberValue(offered, name), t.memberValue(wanted, name), depth+1)
		}
	}
}

// mayHoldMembers rules out strings, numbers and the like, which most members are.
func (t *tieFinder) mayHoldMembers(v *Value) bool {
	return slices.ContainsFunc(v.Alternatives(), func(part *Value) bool { return part.known() && !t.isPrimitive(part) })
}
