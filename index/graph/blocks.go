package graph

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"

	"greppy/index/facts"
)

// A block is code with a name that no other code can spell: a test with a title, or a function under a key of an
// object that is passed on. The facts give what is inside a block to the definition around it, so that no id
// and no FILE:LINE depends on blocks. They are laid over the facts here, by position.

func isBlock(d *facts.Def) bool { return d.Is(facts.Block) }

// IsTitled reports whether the symbol is a test or a suite that is known by its title.
func (s Symbol) IsTitled() bool { return s.Def().Kind.IsTitled() }

func (g *Graph) blocksIn(file facts.FileID) []Symbol {
	return g.blocks.get(file, func() (blocks []Symbol) {
		if f := g.src.Facts(file); f != nil {
			for id := range f.Defs {
				if isBlock(&f.Defs[id]) {
					blocks = append(blocks, g.Symbol(facts.Sym{File: file, Def: facts.DefID(id)}))
				}
			}
		}
		slices.SortStableFunc(blocks, func(a, b Symbol) int { return cmp.Compare(a.Def().StartLine, b.Def().StartLine) })
		return blocks
	})
}

// Contents is Outline with the file's blocks.
func (g *Graph) Contents(file facts.FileID) []Symbol {
	symbols := append(g.Outline(file), g.blocksIn(file)...)
	sortByPosition(symbols)
	return symbols
}

// Narrow is the innermost block of s at a place, or else s. A function is not narrowed, since what calls
// it is what a reader follows. A column of 0 stands for the whole line.
func (s Symbol) Narrow(line, col int32) Symbol {
	if s.g == nil || s.Def().Kind.Callable() {
		return s
	}
	// Blocks come in source order, so of those that hold a place the last is the innermost.
	blocks := s.g.blocksIn(s.Sym.File)
	for i := sort.Search(len(blocks), func(i int) bool { return blocks[i].Def().StartLine > line }) - 1; i >= 0; {
		switch block := blocks[i]; {
		case block.Def().EndLine < line:
			i = s.g.outerBlocksIn(s.Sym.File)[i]
		case block.spans(line, col) && s.Facts().Within(block.Sym.Def, s.Sym.Def):
			return block
		default:
			i--
		}
	}
	return s
}

// outerBlocksIn has, for each block of a file, the position of the nearest earlier one that ends further down, or -1.
func (g *Graph) outerBlocksIn(file facts.FileID) []int {
	return g.repeated().outerBlocks.get(file, func() (outer []int) {
		blocks := g.blocksIn(file)
		for i, block := range blocks {
			at := i - 1
			for at >= 0 && blocks[at].Def().EndLine <= block.Def().EndLine {
				at = outer[at]
			}
			outer = append(outer, at)
		}
		return outer
	})
}

// spans reports whether a place is in the symbol's text. It reads the file only for the first and the last line.
func (s Symbol) spans(line, col int32) bool {
	d := s.Def()
	if line < d.StartLine || line > d.EndLine {
		return false
	}
	column := func(offset int32) int32 {
		text, _ := s.Text()
		return offset - int32(bytes.LastIndexByte(cut(text, 0, offset), '\n'))
	}
	isBefore := func() bool { return line == d.StartLine && line > 1 && col < column(d.Start) }
	isAfter := func() bool { return line == d.EndLine && col >= column(d.End) }
	return col == 0 || !isBefore() && !isAfter()
}

// holds reports whether a reference stands in the symbol, at any depth.
func (s Symbol) holds(r *facts.Ref) bool {
	if isBlock(s.Def()) {
		return s.spans(r.Line, r.Col)
	}
	return s.Facts().Within(r.In, s.Sym.Def)
}

// narrowTopLevel gives the uses that are in no definition to the blocks that hold them.
func narrowTopLevel(uses []Use) []Use {
	for i, use := range uses {
		if !use.In.IsDefinition() {
			uses[i].In = use.In.Narrow(use.Ref.Line, use.Ref.Col)
		}
	}
	return uses
}

// blockSuffix numbers a block whose id would otherwise mean another definition too.
func (s Symbol) blockSuffix() string {
	return s.g.repeated().numbers.get(suffixKey{fileName{s.Sym.File, s.Name()}, "block"}, func() map[facts.DefID]string {
		return s.numbered("block", isBlock, func(qualified string) bool {
			return len(s.g.inFiles([]facts.FileID{s.Sym.File}, "::"+qualified, (*facts.Def).Addressable)) > 0
		})
	})[s.Sym.Def]
}

// blockCandidates finds blocks by an id, a title or a key. A title of one word needs its file:
// `describe("parse")` is about parse, and must not be taken for it.
func (g *Graph) blockCandidates(written string) []Symbol {
	file, name, _ := strings.Cut(written, "::")
	files, _ := g.filesWritten(file) // the search among the other definitions has reported any error
	if len(files) == 0 || name == "" {
		found, _ := g.candidates(written, isBlock)
		return keep(found, func(s Symbol) bool { return !s.IsTitled() || strings.Contains(written, " ") })
	}
	// A title may hold any character, so it is compared whole before it is taken apart.
	var exact, ending []Symbol
	for _, id := range files {
		for _, block := range g.blocksIn(id) {
			switch qualified := block.Qualified(); {
			case name == qualified, strings.HasPrefix(name, qualified+suffixMark) && name == qualified+block.blockSuffix():
				exact = append(exact, block)
			case strings.HasSuffix(qualified, "::"+name):
				ending = append(ending, block)
			}
		}
	}
	switch {
	case len(exact) > 0:
		return exact
	case len(ending) > 0:
		return ending
	}
	return g.inFiles(files, "::"+name, isBlock)
}
