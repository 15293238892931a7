package facts

// Store says whether a place gives its name a value.
type Store uint8

// The ways to store.
const (
	NoStore Store = iota
	// AsTarget is what is assigned, counted up or down, or deleted.
	AsTarget
	// AsKey is a literal's key, a keyword argument or an attribute. It sets a field, and only reads a variable of that name.
	AsKey
)

// Store records that the name at an offset is given a value. It may come before or after that name is recorded.
func (b *Builder) Store(at int32, how Store) {
	if len(b.stores) == 0 {
		b.stores = zeroed(b.stores, len(b.text)+1)
	}
	if at = b.pastSigils(at); uint(at) < uint(len(b.stores)) {
		b.stores[at] = how
	}
}

func (b *Builder) storeAt(at int32) Store {
	if at = b.pastSigils(at); uint(at) < uint(len(b.stores)) {
		return b.stores[at]
	}
	return NoStore
}

// pastSigils makes one place of `$size`, which some record with its sign and some without.
func (b *Builder) pastSigils(at int32) int32 {
	for at >= 0 && int(at) < len(b.text) && (b.text[at] == '$' || b.text[at] == '@') {
		at++
	}
	return at
}

// MarkStores hands what Store was told to the references, words and definitions at those places.
func (b *Builder) MarkStores() {
	if len(b.stores) == 0 {
		return
	}
	for i := range b.refs {
		s := &b.refs[i]
		how := b.storeAt(s.at)
		// The pattern `{a}` assigns the variable a, and reads the member.
		isTakenApart := how == AsTarget && s.bits&refShorthand != 0 && b.Node(s.node).Op == OpMember
		if !isTakenApart && Relation(s.bits&refRelation) != AsImport {
			s.bits |= uint8(how) << refStoreShift
		}
	}
	for i := range b.Defs {
		if d := &b.Defs[i]; d.HoldsValue() && b.storeAt(d.NameAt) != NoStore {
			d.Flags |= Initialised
		}
	}
}

// HoldsValue reports whether a definition is read and written, as a variable, a field or a property is.
func (d *Def) HoldsValue() bool {
	return d.Kind == Var || d.Kind == Const || d.Kind == Field || d.Is(Property)
}
