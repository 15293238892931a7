package facts

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"sync"
)

// A lineIndex finds what stands on a line, without a pass over the file for each question.
type lineIndex struct {
	once sync.Once
	// From each line of starts up to the next, the innermost definition is that of around.
	starts []int32
	around []DefID
	// named has the visible definitions by the places of their names.
	named []DefID
	refs  sync.Map // by name
}

func (f *File) lineIndex() *lineIndex {
	if f.lines.Load() == nil {
		f.lines.CompareAndSwap(nil, &lineIndex{})
	}
	return f.lines.Load()
}

func (f *File) definitionLines() *lineIndex {
	x := f.lineIndex()
	x.once.Do(func() {
		for id, d := range f.Definitions() {
			x.named, x.starts = append(x.named, id), append(x.starts, d.StartLine, d.EndLine+1)
		}
		slices.Sort(x.starts)
		x.starts = slices.Compact(x.starts)
		x.around = slices.Repeat([]DefID{NoDef}, len(x.starts))
		for id, d := range f.Definitions() {
			at, _ := slices.BinarySearch(x.starts, d.StartLine)
			for ; !d.Is(Inline) && at < len(x.starts) && x.starts[at] <= d.EndLine; at++ {
				if other := x.around[at]; other == NoDef || d.End-d.Start < f.Defs[other].End-f.Defs[other].Start {
					x.around[at] = id
				}
			}
		}
		slices.SortFunc(x.named, func(a, b DefID) int {
			return cmp.Or(cmp.Compare(f.Defs[a].Line, f.Defs[b].Line), cmp.Compare(f.Defs[a].Col, f.Defs[b].Col), cmp.Compare(a, b))
		})
	})
	return x
}

// At is the definition that a line names: the first whose name stands on that
// line, else the innermost that spans it, else NoDef.
func (f *File) At(line int32) DefID {
	named, around := f.definitionLines().named, f.Around(line)
	i := sort.Search(len(named), func(i int) bool { return f.Defs[named[i]].Line >= line })
	isNamed := i < len(named) && f.Defs[named[i]].Line == line
	if isNamed && (around == NoDef || !f.Defs[named[i]].Is(Inline)) {
		return named[i]
	}
	return around
}

// Around is the innermost definition that spans a line, or NoDef.
func (f *File) Around(line int32) DefID {
	x := f.definitionLines()
	if i := sort.Search(len(x.starts), func(i int) bool { return x.starts[i] > line }); i > 0 {
		return x.around[i-1]
	}
	return NoDef
}

// RefsAt yields the references spelled name that start at a place.
func (f *File) RefsAt(name string, line, col int32) iter.Seq[Ref] {
	return slices.Values(f.refsBetween(name, Ref{Line: line, Col: col}, Ref{Line: line, Col: col + 1}))
}

// RefsOn yields the references spelled name on some lines.
func (f *File) RefsOn(name string, lines Lines) iter.Seq[Ref] {
	return slices.Values(f.refsBetween(name, Ref{Line: lines.First}, Ref{Line: lines.Last + 1}))
}

func (f *File) refsBetween(name string, start, end Ref) []Ref {
	byPlace := func(a, b Ref) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col)) }
	known, ok := f.lineIndex().refs.Load(name)
	if !ok {
		known, _ = f.lineIndex().refs.LoadOrStore(name, slices.SortedStableFunc(f.RefsNamed(name), byPlace))
	}
	refs := known.([]Ref)
	from, _ := slices.BinarySearchFunc(refs, start, byPlace)
	to, _ := slices.BinarySearchFunc(refs, end, byPlace)
	return refs[from:max(from, to)]
}

// Inside yields the definitions that are nested in a type at any depth, hidden ones too. For NoDef that is all.
// It does not suit a function, whose `self.size = 1` puts a member of its class among them.
func (f *File) Inside(outer DefID) iter.Seq2[DefID, *Def] {
	return func(yield func(DefID, *Def) bool) {
		id := outer + 1
		for int(id) < len(f.Defs) && f.Defs[id].Parent >= outer && yield(id, &f.Defs[id]) {
			id++
		}
	}
}
