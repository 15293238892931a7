package facts

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// File is the facts of one file, read in place from their encoding. It is
// immutable, and safe for concurrent use.
type File struct {
	Language  string
	Package   string // as declared, in languages that declare one
	Test      bool
	Generated bool
	// Gaps are the regions that could not be parsed, where uses may be missing.
	Gaps []Lines
	// Defs has parents before their children, and includes the hidden ones.
	Defs []Def

	decls     table
	firstDef  []DefID // by name in decls
	nextDef   []DefID // the next definition of the same name
	loadOnce  sync.Once
	load      func() []byte
	bodies    table
	refStarts column // by name in bodies, into refData
	refData   []byte
	lines     atomic.Pointer[lineIndex]
}

// Definitions yields the definitions that users see, in source order.
func (f *File) Definitions() iter.Seq2[DefID, *Def] {
	return func(yield func(DefID, *Def) bool) {
		for i := range f.Defs {
			if d := &f.Defs[i]; d.Visible() && !yield(DefID(i), d) {
				return
			}
		}
	}
}

// Named yields every definition called name, hidden ones too.
func (f *File) Named(name string) iter.Seq2[DefID, *Def] {
	return func(yield func(DefID, *Def) bool) {
		i, ok := f.decls.find(name)
		if !ok {
			return
		}
		for id := f.firstDef[i]; id != NoDef; id = f.nextDef[id] {
			if !yield(id, &f.Defs[id]) {
				return
			}
		}
	}
}

// Enclosing is the innermost visible definition around id, or NoDef.
func (f *File) Enclosing(id DefID) DefID {
	for id = f.Defs[id].Parent; id != NoDef && !f.Defs[id].Visible(); {
		id = f.Defs[id].Parent
	}
	return id
}

// Qualified is the short qualified name of a definition, such as "Mailer::send".
// It is empty for NoDef.
func (f *File) Qualified(id DefID) string {
	if id == NoDef {
		return ""
	}
	name, secondary, block := "", f.Defs[id].Is(Secondary), f.Defs[id].Is(Block)
	for ; id != NoDef; id = f.Defs[id].Parent {
		d := &f.Defs[id]
		qualifies := d.Visible() || d.Kind == Impl || secondary && d.Is(Secondary)
		qualifies = qualifies || block && (d.Is(Block) || d.Kind == Field)
		if name != "" && !qualifies {
			continue
		}
		if name == "" {
			name = d.Name
		} else {
			name = d.Name + "::" + name
		}
		if d.Owner != "" {
			name = d.Owner + "::" + name
		}
	}
	return name
}

// Node returns a node of the expression graph.
func (f *File) Node(id NodeID) Node {
	if int(id) <= f.decls.size() {
		return f.decls.node(id, int(id)-1)
	}
	f.loadBodies()
	return f.bodies.node(id, int(id)-1-f.decls.size())
}

// List yields the items of a list node.
func (f *File) List(id NodeID) iter.Seq[NodeID] {
	return func(yield func(NodeID) bool) {
		for n := f.Node(id); n.Op == OpList && yield(n.A); {
			n = f.Node(n.B)
		}
	}
}

// ParamNames lists a callable's named parameters, without its receiver.
func (f *File) ParamNames(d *Def) []string {
	var names []string
	skip := d.Is(Receiver)
	for p := range f.List(d.Params) {
		if name := f.Node(p).Name; name != "" && !skip {
			names = append(names, name)
		}
		skip = false
	}
	return names
}

// RefsNamed yields the references spelled name, in source order.
func (f *File) RefsNamed(name string) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		f.loadBodies()
		if i, ok := f.bodies.find(name); ok {
			f.decodeRefs(i, yield)
		}
	}
}

// RefsByName yields all the references, those of each name together and in source order.
func (f *File) RefsByName() iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		f.loadBodies()
		more := true
		for i := 0; more && i < f.bodies.nameCount(); i++ {
			if !isWordKey(f.bodies.name(i)) {
				f.decodeRefs(i, func(r Ref) bool {
					more = yield(r)
					return more
				})
			}
		}
	}
}

// Refs returns the references that keep accepts, in source order. A nil keep
// accepts all.
func (f *File) Refs(keep func(*Ref) bool) []Ref {
	var refs []Ref
	var current Ref
	for current = range f.RefsByName() {
		if keep == nil || keep(&current) {
			refs = append(refs, current)
		}
	}
	slices.SortFunc(refs, func(a, b Ref) int {
		if c := cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col)); c != 0 {
			return c
		}
		return strings.Compare(a.Name, b.Name)
	})
	return refs
}

// Within reports whether id is outer, or is nested in it.
func (f *File) Within(id, outer DefID) bool {
	for id > outer {
		id = f.Defs[id].Parent
	}
	return id == outer
}
