package resolve

import "greppy/index/facts"

// lookupRules is where a language may depart from the shared search for a name
// (scope.go) or a member (member.go).
type lookupRules interface {
	// undeclared decides what a bare name means that nothing in reach declares.
	undeclared(b *binder, r *rules, q query) found
	// selectable reports whether a member is reached by its name in a name space.
	selectable(d *facts.Def, space facts.Space) bool
	// implemented lists the supertypes that are declared outside a type.
	implemented(b *binder, v *value) []*value
	// lends reports whether a supertype of receiver is taken to have the members
	// that are found nowhere else.
	lends(b *binder, receiver, super *value) bool
	// narrow chooses among several members of one name.
	narrow(b *binder, q query, f found) found
	// implicit finds a member that neither a type nor its supertypes declare. blind
	// says that one of those is unknown.
	implicit(b *binder, r *rules, receiver *value, q query, blind bool) found
	// added lists what the repository may have added to a library's type.
	added(b *binder, r *rules, receiver *value, q query) []hit
	// settle revises what a reference was bound to.
	settle(b *binder, file facts.FileID, ref *facts.Ref, f found) found
}

// ordinary is the lookup rules of most languages. The others embed it.
type ordinary struct{}

func (ordinary) undeclared(_ *binder, r *rules, q query) found {
	return found{val: foreignNamed(q.name), open: r.looseGlobals}
}

func (ordinary) selectable(*facts.Def, facts.Space) bool { return true }

func (ordinary) implemented(*binder, *value) []*value { return nil }

func (ordinary) lends(_ *binder, _, super *value) bool { return fromLibrary(super) }

func (ordinary) narrow(_ *binder, _ query, f found) found { return f }

// implicit looks in Object, which is where a library's model puts what all values have.
func (ordinary) implicit(b *binder, r *rules, receiver *value, q query, blind bool) found {
	if root := b.inStandard(r, "Object"); len(root.hits) > 0 {
		owner := b.instanceOf(root.hits[0].sym)
		if f := b.follow(b.children(owner.sym, q.name), q.space, nil); len(f.hits) > 0 {
			return found{hits: []hit{{sym: f.hits[0].sym, receiver: receiver, owner: owner}}, open: blind}
		}
	}
	return found{}
}

func (ordinary) settle(_ *binder, _ facts.FileID, _ *facts.Ref, f found) found { return f }

func (ordinary) added(*binder, *rules, *value, query) []hit { return nil }
