package resolve

import (
	"fmt"
	"slices"
	"strings"

	"greppy/index/facts"
)

// A farQuestion is the same for the lookups that pass over the same supertypes.
type farQuestion struct {
	memberKey
	overloads string
}

// nextToSearch is the rest of a lineage. After a few steps it passes over our types that lack the name,
// or have it only for overloads that those found so far override.
func (b *Binder) nextToSearch(l *lineage, steps int, q Query, found []hit) *lineage {
	if steps < few {
		return l.above
	}
	isPlain := func(owner *Value) bool {
		return owner.ours() && !b.isParam(owner) && !b.inOtherLanguage(owner.sym, q.From)
	}
	// A thousand rare names would each pass over every type.
	if owners := b.mayDeclare(q); owners.areKnown {
		next := b.skipTo(l.above, b.rules(q.From), func(owner *Value) bool { return !isPlain(owner) })
		for _, owner := range owners.types {
			if end := b.fromOurType(l.above, owner); end.len() > next.len() {
				next = end
			}
		}
		return next
	}
	var overloads []string
	for _, h := range found {
		if b.isCallable(h) {
			overloads = append(overloads, b.overloadKey(h.sym))
		}
	}
	slices.Sort(overloads)
	overloads = slices.Compact(overloads)
	isOverridden := func(sym facts.Sym) bool {
		if overloads == nil {
			return false
		}
		_, isFound := slices.BinarySearch(overloads, b.overloadKey(sym))
		return isFound
	}
	question := farQuestion{memberKey{name: q.Name, asker: b.rules(q.From)}, strings.Join(overloads, "\n")}
	return b.skipTo(l.above, question, func(owner *Value) bool {
		return !isPlain(owner) || !every(b.own(q.From, owner, q.Name), isOverridden)
	})
}

// declarers are the types that may have a member of some name. They are known if they are few.
type declarers struct {
	types    []facts.Sym
	areKnown bool
}

// mayDeclare goes by the names of what stands around each namesake, since a type may have several parts, or a companion.
func (b *Binder) mayDeclare(q Query) declarers {
	return remember(b, &b.declarers, memberKey{name: q.Name, asker: b.rules(q.From)}, func() (found declarers) {
		// A language may derive a name that nothing defines, and installed libraries are in no table of names.
		if count := len(b.Defining(q.Name)); count == 0 || count > few || b.rules(q.From).libraries != nil {
			return found
		}
		for sym := range b.Namesakes(q.From, q.Name) {
			for _, around := range [...]facts.Sym{b.ownerType(sym), b.Parent(sym), b.Parent(b.Parent(sym))} {
				name := b.Def(around).Name
				if found.types = append(found.types, around); len(b.Defining(name)) > few || len(found.types) > few*few {
					return declarers{}
				}
				for part := range b.Namesakes(q.From, name) {
					found.types = append(found.types, part)
				}
			}
		}
		return declarers{kept(found.types, func(sym facts.Sym) bool { return sym.Def != facts.NoDef }), true}
	})
}

// overloadKey is the same for two methods that are declared alike. It has the parameters' types, since a
// Signature may have only their labels.
func (b *Binder) overloadKey(method facts.Sym) string {
	return remember(b, &b.overloadKeys, method, func() string {
		d := b.Def(method)
		key := fmt.Sprint(d.Kind, d.Signature, d.Is(facts.Static), b.isExtension(method))
		for _, p := range b.declaredParams(method) {
			if typ := b.Eval(method.File, p.A); !typ.isGeneric() {
				key += typ.TypeID()
			}
			key += ","
		}
		return key
	})
}
