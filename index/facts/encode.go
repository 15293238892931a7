package facts

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"greppy/index/bom"
)

// encoder holds the scratch space of Finish. The format is described in decode.go.
type encoder struct {
	lineStarts []int32
	lineAt     []int32  // the line of every lineStep-th byte
	sorted     []int32  // name ids in the order of their text
	nameSlot   []int32  // by name id: its place in the table being written; 0 if absent
	live       []bool   // by node id: needed by the table being written
	renumbered []NodeID // by node id: its stored id
	stored     NodeID
	n, a, b    []int32
	ends       []int32
	ops, out   []byte
	refData    []byte
	marked     []string
}

// Finish encodes the facts. The builder must not be used afterwards.
func (b *Builder) Finish() *Encoded {
	defer builders.Put(b)
	e := &b.enc
	e.findLines(b.text)
	for i := range b.Defs {
		d := &b.Defs[i]
		b.names.ID(d.Name)
		for _, name := range [...]string{d.Owner, d.ParamTypes, d.Trait} {
			if name != "" {
				b.names.ID(name)
			}
		}
	}
	e.sorted = b.names.Sorted(e.sorted[:0])
	e.renumbered, e.stored = zeroed(e.renumbered, len(b.nodes)), 0

	result := &Encoded{}
	b.encodeDecls(result)
	b.encodeBodies(result)
	b.text = nil
	return result
}

const lineStep = 32

func (e *encoder) findLines(text []byte) {
	e.lineStarts, e.lineAt = append(e.lineStarts[:0], 0), append(e.lineAt[:0], 1)
	for at := 0; ; {
		i := bytes.IndexByte(text[at:], '\n')
		if i < 0 {
			return
		}
		at += i + 1
		for len(e.lineAt)*lineStep < at {
			e.lineAt = append(e.lineAt, int32(len(e.lineStarts)))
		}
		e.lineStarts = append(e.lineStarts, int32(at))
	}
}

func (e *encoder) line(at int32) int32 {
	line := e.lineAt[min(int(max(at, 0))/lineStep, len(e.lineAt)-1)]
	for int(line) < len(e.lineStarts) && e.lineStarts[line] <= at {
		line++
	}
	return line
}

func (b *Builder) column(line, at int32) int32 {
	from := b.enc.lineStarts[line-1]
	if line == 1 {
		from = min(at, int32(bom.Len(b.text)))
	}
	return at - from + 1
}

func (b *Builder) startTable() {
	e := &b.enc
	e.nameSlot, e.live = zeroed(e.nameSlot, len(b.names.Names)), zeroed(e.live, len(b.nodes))
	e.nameSlot[0] = 1
}

// appendTable writes the live nodes that no earlier table holds, and the marked
// names. Nodes that nothing refers to are dropped here.
func (b *Builder) appendTable(out []byte) []byte {
	e := &b.enc
	for id := len(b.nodes) - 1; id > 0; id-- {
		if e.live[id] = e.live[id] && e.renumbered[id] == 0; e.live[id] {
			p := b.nodes[id]
			e.live[p.a], e.live[p.b] = true, true
			if Op(p.op & (1<<opBits - 1)).hasName() {
				e.nameSlot[p.n] = 1
			}
		}
	}
	e.ends, e.ops = e.ends[:0], e.ops[:0]
	for _, name := range e.sorted {
		if e.nameSlot[name] != 0 {
			e.nameSlot[name] = int32(len(e.ends))
			e.ops = append(e.ops, b.names.Names[name]...)
			e.ends = append(e.ends, int32(len(e.ops)))
		}
	}
	out = appendColumn(appendBytes(out, e.ops), e.ends)

	e.ops, e.n, e.a, e.b = e.ops[:0], e.n[:0], e.a[:0], e.b[:0]
	back := func(operand int32) int32 {
		if operand == 0 {
			return 0
		}
		return int32(e.stored - e.renumbered[operand])
	}
	for id := 1; id < len(b.nodes); id++ {
		if !e.live[id] {
			continue
		}
		p := b.nodes[id]
		e.stored++
		e.renumbered[id] = e.stored
		if Op(p.op & (1<<opBits - 1)).hasName() {
			p.n = e.nameSlot[p.n]
		}
		e.ops, e.n, e.a, e.b = append(e.ops, byte(p.op)), append(e.n, p.n), append(e.a, back(p.a)), append(e.b, back(p.b))
	}
	return appendColumn(appendColumn(appendColumn(appendBytes(out, e.ops), e.n), e.a), e.b)
}

func (b *Builder) encodeDecls(result *Encoded) {
	e := &b.enc
	var marks int32
	if b.Test {
		marks |= markTest
	}
	if b.Generated {
		marks |= markGenerated
	}
	out := appendBytes(appendBytes(e.out[:0], []byte(b.language)), []byte(b.Package))
	out = appendInts(out, marks, int32(len(b.gaps)))
	for _, gap := range b.gaps {
		out = appendInts(out, e.line(gap.from), e.line(max(gap.from, gap.to-1)))
	}

	const used, defined = 1, 2
	b.startTable()
	for i := range b.Defs {
		d := &b.Defs[i]
		e.live[d.Type], e.live[d.Params], e.live[d.Supers] = true, true, true
		e.nameSlot[b.nameID(d.Owner)] |= used
		e.nameSlot[b.nameID(d.ParamTypes)] |= used
		e.nameSlot[b.nameID(d.Trait)] |= used
		if d.Kind <= Key || d.Kind == Impl || d.Is(CompiledName|Block) {
			e.nameSlot[b.nameID(d.Name)] |= defined
		} else {
			e.nameSlot[b.nameID(d.Name)] |= used
		}
		if d.Visible() {
			result.Definitions++
		}
	}
	result.Defined = b.namesWith(defined)
	out = appendInts(b.appendTable(out), int32(len(b.Defs)))
	slot := func(name string) int32 { return e.nameSlot[b.nameID(name)] }
	var start, line int32
	for i := range b.Defs {
		d := &b.Defs[i]
		b.place(d)
		var up int32
		if d.Parent != NoDef {
			up = int32(i) - int32(d.Parent)
		}
		out = appendInts(out, slot(d.Name), int32(d.Kind), int32(d.Flags), up, slot(d.Owner))
		out = d.append(out, slot)
		out = appendInts(out, zigzag(d.Start-start), zigzag(d.StartLine-line), d.Line-d.StartLine, d.Col, d.EndLine-d.Line,
			d.Decl-d.Start, zigzag(d.NameAt-d.Decl), zigzag(d.BodyStart-d.NameAt), d.BodyEnd-d.BodyStart,
			zigzag(d.End-d.BodyEnd), d.DocEnd-d.DocStart)
		if d.DocEnd != d.DocStart {
			out = appendInts(out, zigzag(d.DocStart-d.Start))
		}
		out = appendInts(out, int32(e.renumbered[d.Type]), int32(e.renumbered[d.Params]), int32(e.renumbered[d.Supers]))
		start, line = d.Start, d.StartLine
	}
	e.out, result.Decls = out, bytes.Clone(out)
}

func (b *Builder) nameID(name string) int32 {
	if name == "" {
		return 0
	}
	return b.names.ID(name)
}

func (b *Builder) namesWith(mark int32) []string {
	names := b.enc.marked[:0]
	for _, id := range b.enc.sorted[1:] {
		if b.enc.nameSlot[id]&mark != 0 {
			names = append(names, b.names.Names[id])
		}
	}
	b.enc.marked = names
	return detach(append([]string(nil), names...))
}

// place derives a definition's lines, after forcing its spans into order: a
// parser that is recovering from an error can report almost anything.
func (b *Builder) place(d *Def) {
	e, size := &b.enc, int32(len(b.text))
	clamp := func(at, low, high int32) int32 { return min(max(at, low), high) }
	d.NameAt = clamp(d.NameAt, 0, size)
	d.Start = clamp(d.Start, 0, d.NameAt)
	d.Decl = clamp(d.Decl, d.Start, d.NameAt)
	d.End = clamp(d.End, d.NameAt, size)
	for d.End > d.NameAt && b.text[d.End-1] <= ' ' {
		d.End--
	}
	if d.BodyEnd == 0 {
		d.BodyStart, d.BodyEnd = d.End, d.End
	}
	d.BodyStart = clamp(d.BodyStart, d.Decl, d.End)
	d.BodyEnd = clamp(d.BodyEnd, d.BodyStart, d.End)
	d.DocStart = clamp(d.DocStart, 0, size)
	d.DocEnd = clamp(d.DocEnd, d.DocStart, size)
	d.StartLine, d.Line, d.EndLine = e.line(d.Start), e.line(d.NameAt), e.line(max(d.NameAt, d.End-1))
	d.Col = b.column(d.Line, d.NameAt)
}

// longestStatement bounds the lines kept on either side of a reference: a table
// of a thousand rows is one statement, and no help as context.
const longestStatement = 6

func (b *Builder) encodeBodies(result *Encoded) {
	e := &b.enc
	b.startTable()
	const mentioned = 2
	for _, s := range b.refs {
		e.live[s.node], e.nameSlot[s.name] = true, mentioned
	}
	result.Mentioned = b.namesWith(mentioned)
	out := b.appendTable(e.out[:0])

	// A counting sort by name; within a name, extraction is nearly in source order.
	starts := zeroed(e.n, len(e.ends)+1)
	for _, s := range b.refs {
		starts[e.nameSlot[s.name]+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	order := zeroed(e.a, len(b.refs))
	for i, s := range b.refs {
		order[starts[e.nameSlot[s.name]]] = int32(i)
		starts[e.nameSlot[s.name]]++
	}
	e.refData, e.b = e.refData[:0], append(e.b[:0], 0)
	var from int32
	for _, to := range starts[:len(e.ends)] {
		group := order[from:to]
		if len(group) > 1 {
			slices.SortStableFunc(group, func(x, y int32) int { return cmp.Compare(b.refs[x].at, b.refs[y].at) })
		}
		if count := b.appendRefs(group); count > 0 && !isWordKey(b.names.Names[b.refs[group[0]].name]) {
			result.References += count
		}
		e.b, from = append(e.b, int32(len(e.refData))), to
	}
	e.n, e.a = starts, order
	e.out = append(appendColumn(out, e.b), e.refData...)
	result.Bodies = bytes.Clone(e.out)
}

func (b *Builder) appendRefs(group []int32) (count int) {
	e := &b.enc
	previous, previousLine := site{at: -1}, int32(0)
	for _, i := range group {
		s := b.refs[i]
		if s.node = e.renumbered[s.node]; s.at == previous.at && s.node == previous.node {
			continue
		}
		line := e.line(s.at)
		var before, after int32
		if s.statement.from < e.lineStarts[line-1] || int(line) < len(e.lineStarts) && s.statement.to > e.lineStarts[line] {
			before, after = line-e.line(s.statement.from), e.line(s.statement.to-1)-line
			if before <= longestStatement && after <= longestStatement {
				s.bits |= refLong
			}
		}
		e.refData = appendInts(e.refData, int32(s.bits), line-previousLine, b.column(line, s.at),
			zigzag(int32(s.in-previous.in)), zigzag(int32(s.node-previous.node)))
		if Relation(s.bits&refRelation) == AsCall {
			e.refData = appendInts(e.refData, int32(s.args)+1)
		}
		if s.bits&refLong != 0 {
			e.refData = appendInts(e.refData, before, after)
		}
		previous, previousLine = s, line
		count++
	}
	return count
}

func zigzag(v int32) int32 { return v<<1 ^ v>>31 }

func appendInts(out []byte, values ...int32) []byte {
	for _, v := range values {
		out = binary.AppendUvarint(out, uint64(uint32(v)))
	}
	return out
}

func appendBytes(out, data []byte) []byte {
	return append(appendInts(out, int32(len(data))), data...)
}

func appendColumn(out []byte, values []int32) []byte {
	if len(values) > 0 && slices.Max(values) > 0xFFFF {
		out = appendInts(out, 4, int32(4*len(values)))
		for _, v := range values {
			out = binary.LittleEndian.AppendUint32(out, uint32(v))
		}
		return out
	}
	out = appendInts(out, 2, int32(2*len(values)))
	for _, v := range values {
		out = binary.LittleEndian.AppendUint16(out, uint16(v))
	}
	return out
}
