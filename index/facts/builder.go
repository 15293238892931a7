package facts

import (
	"strings"
	"sync"

	"greppy/index/intern"
)

// Builder collects the facts of one file. Extractors give byte offsets, and
// Finish turns them into lines.
type Builder struct {
	Package         string
	Test, Generated bool
	// Defs may be changed until Finish. A pointer into it lasts until the next Add.
	Defs []Def
	// Current is the definition that new definitions and references belong to.
	Current DefID

	language  string
	text      []byte
	names     intern.Table
	nodes     []packed
	slots     []NodeID // open-addressed set of nodes, so that equal expressions are stored once
	refs      []site
	gaps      []span
	stores    []Store // by offset; empty until there is one
	explained []bool
	statement span
	enc       encoder
}

type span struct{ from, to int32 }

type packed struct {
	op      uint32 // with the space
	n, a, b int32
}

type site struct {
	name, at  int32
	statement span
	in        DefID
	node      NodeID
	bits      uint8
	args      int8
}

var builders = sync.Pool{New: func() any { return new(Builder) }}

// NewBuilder starts the facts of a file with the given text.
func NewBuilder(language string, text []byte) *Builder {
	b := builders.Get().(*Builder)
	b.names.Reset()
	*b = Builder{
		Current: NoDef, language: language, text: text, names: b.names, enc: b.enc, stores: b.stores[:0], explained: b.explained,
		Defs: b.Defs[:0], nodes: append(b.nodes[:0], packed{}), refs: b.refs[:0],
		slots: zeroed(b.slots, 1<<10),
	}
	b.names.ID("")
	return b
}

func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	clear(s[:n])
	return s[:n]
}

func (p packed) hash() uint32 {
	h := (uint64(p.op)<<32|uint64(uint32(p.n)))*0x9E3779B97F4A7C15 ^ (uint64(uint32(p.a))<<32|uint64(uint32(p.b)))*0xC2B2AE3D27D4EB4F
	return uint32(h>>32) ^ uint32(h>>49)
}

func (b *Builder) slot(p packed) *NodeID {
	mask := uint32(len(b.slots) - 1)
	for i := p.hash() & mask; ; i = (i + 1) & mask {
		if id := b.slots[i]; id == 0 || b.nodes[id] == p {
			return &b.slots[i]
		}
	}
}

func (b *Builder) node(op Op, space Space, n int32, x, y NodeID) NodeID {
	p := packed{uint32(op) | uint32(space)<<opBits, n, int32(x), int32(y)}
	slot := b.slot(p)
	if *slot != 0 {
		return *slot
	}
	id := NodeID(len(b.nodes))
	*slot = id
	b.nodes = append(b.nodes, p)
	if 2*len(b.nodes) > len(b.slots) {
		b.slots = zeroed(b.slots, 4*len(b.slots))
		for i := 1; i < len(b.nodes); i++ {
			*b.slot(b.nodes[i]) = NodeID(i)
		}
	}
	return id
}

// Op makes a node that has only operands.
func (b *Builder) Op(op Op, x, y NodeID) NodeID { return b.node(op, Any, 0, x, y) }

// Of makes a node that derives from x alone, and is unknown if x is.
func (b *Builder) Of(op Op, x NodeID) NodeID {
	if x == 0 {
		return 0
	}
	return b.Op(op, x, 0)
}

// Numbered makes a node that carries a number.
func (b *Builder) Numbered(op Op, n int, x NodeID) NodeID { return b.node(op, Any, int32(n), x, 0) }

// Argument is the type expected of argument n of a call whose result should be wanted.
func (b *Builder) Argument(call NodeID, n int, wanted NodeID) NodeID {
	if call == 0 {
		return 0
	}
	return b.node(OpArgument, Any, int32(n), call, wanted)
}

// Named makes a node that carries a name.
func (b *Builder) Named(op Op, space Space, name string, x, y NodeID) NodeID {
	return b.node(op, space, b.names.ID(name), x, y)
}

// DefNode stands for a definition of this file, and is unknown for NoDef.
func (b *Builder) DefNode(id DefID) NodeID {
	if id == NoDef {
		return 0
	}
	return b.Numbered(OpDef, int(id), 0)
}

// List makes a list of the items.
func (b *Builder) List(items ...NodeID) NodeID {
	var list NodeID
	for i := len(items) - 1; i >= 0; i-- {
		list = b.Op(OpList, items[i], list)
	}
	return list
}

// Node reads back a node that was made.
func (b *Builder) Node(id NodeID) Node {
	p := b.nodes[id]
	n := Node{Op: Op(p.op & (1<<opBits - 1)), Space: Space(p.op >> opBits), N: p.n, A: NodeID(p.a), B: NodeID(p.b)}
	if n.Op.hasName() {
		n.Name = b.names.Names[p.n]
	}
	return n
}

// Add records a definition inside the current one. Of its position, the caller
// sets Start, Decl, NameAt and End, and the body and doc spans if it has them.
func (b *Builder) Add(d Def) DefID {
	d.Parent = b.Current
	if b.Test || d.Parent != NoDef && b.Defs[d.Parent].Is(Test) {
		d.Flags |= Test
	}
	b.Defs = append(b.Defs, d)
	return DefID(len(b.Defs) - 1)
}

// Use describes a reference to record.
type Use struct {
	Relation  Relation
	Args      int
	Raised    bool
	Shorthand bool
}

// Refer records that name, at the given offset, stands for node.
func (b *Builder) Refer(name string, at int32, node NodeID, use Use) {
	if name == "" {
		return
	}
	in := b.Current
	for in != NoDef && (!b.Defs[in].Visible() || b.Defs[in].Is(Inline)) {
		in = b.Defs[in].Parent
	}
	s := site{name: b.names.ID(name), at: at, in: in, node: node, bits: uint8(use.Relation), args: AnyArgs, statement: span{at, at}}
	if use.Args < 127 {
		s.args = int8(use.Args)
	}
	if use.Raised {
		s.bits |= refRaised
	}
	if use.Shorthand {
		s.bits |= refShorthand
	}
	if b.statement.from <= at && at < b.statement.to {
		s.statement = b.statement
	}
	b.refs = append(b.refs, s)
}

// Statement says that the references up to the next call stand in the simple
// statement with this span.
func (b *Builder) Statement(from, to int32) { b.statement = span{from, to} }

// Gap records a region that could not be parsed.
func (b *Builder) Gap(from, to int32) { b.gaps = append(b.gaps, span{from, to}) }

// detach copies names out of the text that they point into, in one allocation,
// so that the name lists do not keep whole files alive.
func detach(names []string) []string {
	joined := strings.Clone(strings.Join(names, ""))
	for i, name := range names {
		names[i], joined = joined[:len(name)], joined[len(name):]
	}
	return names
}
