package resolve

import (
	"slices"

	"greppy/index/facts"
)

// typeID is the same for two values that are built alike.
type typeID int

// typeIDs numbers a value by its own type and the number of its parts.
type typeIDs map[typeParts]typeID

type typeParts struct {
	kind kind
	typeKey
	first, rest typeID
}

func (ids typeIDs) number(parts typeParts) typeID {
	if ids[parts] == 0 {
		ids[parts] = typeID(len(ids) + 1)
	}
	return ids[parts]
}

func (ids typeIDs) of(v *Value, depth int) (id typeID) {
	if v == nil || depth > deepestCompared {
		return 0
	}
	for _, arg := range v.args {
		id = ids.number(typeParts{first: ids.of(arg, depth+1), rest: id})
	}
	for _, h := range v.hits {
		id = ids.number(typeParts{callable, typeKey{sym: h.sym}, ids.of(h.receiver, depth+1), id})
	}
	return ids.number(typeParts{v.kind, v.key(), ids.of(v.inner, depth+1), id})
}

// shape keeps what has been looked up in a type, which is compared with many others.
type shape struct {
	of      *Value
	names   []string    // of its members, in order
	tied    []facts.Sym // its members that have the traced name
	members map[string]*Found
	values  map[string]*Value
}

func (t *tieFinder) idOf(v *Value) typeID {
	if _, isKnown := t.idsByValue[v]; !isKnown {
		t.idsByValue[v] = t.ids.of(v, 0)
	}
	return t.idsByValue[v]
}

func (t *tieFinder) shapeOf(v *Value) *shape {
	id := t.idOf(v)
	if t.shapes[id] == nil {
		s := &shape{of: v, names: t.memberNames(v)}
		t.shapes[id] = s
		s.tied = slices.DeleteFunc(t.member(s, t.name).Syms(), inLibrary)
	}
	return t.shapes[id]
}

// member looks a name up in a type. The many unions and intersections of a program are made of the same few parts.
func (t *tieFinder) member(s *shape, name string) Found {
	if s.members[name] == nil {
		q := Query{From: t.file, Name: name}
		store(&s.members, name, &Unknown)
		if s.of.compound() {
			inPart := func(part *Value, _ Query) Found { return t.member(t.shapeOf(part), name) }
			s.members[name] = new(t.inParts(t.rules(t.file), s.of, q, inPart))
		} else {
			s.members[name] = new(t.Member(s.of, q))
		}
	}
	return *s.members[name]
}

func (t *tieFinder) memberValue(s *shape, name string) *Value {
	if _, isKnown := s.values[name]; !isKnown {
		store(&s.values, name, t.ValueOf(t.member(s, name)))
	}
	return s.values[name]
}

// memberNames lists, in order, what a type and its supertypes declare in the repository.
func (t *tieFinder) memberNames(v *Value) (names []string) {
	seen := map[facts.Sym]bool{}
	var visit func(v *Value)
	visit = func(v *Value) {
		switch {
		case v.is(static):
			visit(v.inner)
		case v.compound():
			for _, part := range v.args {
				visit(part)
			}
		case v.ours() && !seen[v.sym]:
			seen[v.sym] = true
			for _, member := range slices.Concat(t.childrenOfKind(v.sym, facts.Field), t.childrenOfKind(v.sym, facts.Method)) {
				names = append(names, t.Def(member).Name)
			}
			for super := range t.ancestry(t.rules(t.file), v).all {
				visit(super)
			}
		}
	}
	visit(v)
	slices.Sort(names)
	return slices.Compact(names)
}
