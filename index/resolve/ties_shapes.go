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
	of     *Value
	names  []string    // of its members, in order
	tied   []facts.Sym // its members that have the traced name
	values map[string]*Value
}

func (t *tieFinder) shapeOf(v *Value) *shape {
	id := t.ids.of(v, 0)
	if t.shapes[id] == nil {
		tied := slices.DeleteFunc(t.Member(v, Query{From: t.file, Name: t.name}).Syms(), inLibrary)
		t.shapes[id] = &shape{v, t.memberNames(v), tied, map[string]*Value{}}
	}
	return t.shapes[id]
}

func (t *tieFinder) memberValue(s *shape, name string) *Value {
	value, isKnown := s.values[name]
	if !isKnown {
		value = t.ValueOf(t.Member(s.of, Query{From: t.file, Name: name}))
		s.values[name] = value
	}
	return value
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
