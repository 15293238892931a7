package graph

import (
	"encoding/binary"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/resolve"
	"greppy/schema/limits"
)

// This file has the form in which results are handed to package kept. Only the program that wrote one
// reads it, and only for the same files, so it needs no version and holds plain file and definition numbers.

// A codec either writes values or reads them back. One function can so describe a form for both ways.
type codec struct {
	g       *Graph
	data    []byte
	reading bool
}

func number[T ~int | ~int32 | ~int8 | ~uint8](c *codec, value *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*value))
		return
	}
	read, size := binary.Varint(c.data)
	*value, c.data = T(read), c.data[size:]
}

func (c *codec) flag(value *bool) {
	bit := 0
	if *value {
		bit = 1
	}
	number(c, &bit)
	*value = bit == 1
}

func chars[T ~string](c *codec, value *T) {
	size := len(*value)
	number(c, &size)
	if c.reading {
		*value, c.data = T(flat.String(c.data[:size])), c.data[size:]
	} else {
		c.data = append(c.data, *value...)
	}
}

func list[T any](c *codec, items *[]T, item func(*T)) {
	size := len(*items)
	number(c, &size)
	if c.reading && size > 0 {
		*items = make([]T, size)
	}
	for i := range *items {
		item(&(*items)[i])
	}
}

func (c *codec) symbol(s *Symbol) {
	number(c, &s.Sym.File)
	number(c, &s.Sym.Def)
	s.g = c.g
}

func (c *codec) use(u *Use) {
	c.symbol(&u.In)
	c.symbol(&u.Target)
	number(c, &u.Certainty)
	chars[resolve.Why](c, &u.Why)
	c.flag(&u.Weak)
	c.ref(&u.Ref)
}

func (c *codec) ref(r *facts.Ref) {
	chars(c, &r.Name)
	for _, position := range [...]*int32{&r.Line, &r.Col, &r.Statement.First, &r.Statement.Last} {
		number(c, position)
	}
	number(c, &r.In)
	number(c, &r.Relation)
	c.flag(&r.Raised)
	c.flag(&r.Shorthand)
	number(c, &r.Store)
	number(c, &r.Args)
	number(c, &r.Node)
}

// impact is the form of a finished walk from roots that no diff gave. A row comes before its children.
func (c *codec) impact(impact *Impact) {
	number(c, &impact.Guesses)
	number(c, &impact.Frontier)
	size := len(impact.Reached)
	number(c, &size)
	places := map[*Reach]int{}
	for place, r := range impact.Reached {
		places[r] = place
	}
	if c.reading {
		rows := make([]Reach, size)
		for i := range rows {
			impact.Reached = append(impact.Reached, &rows[i])
		}
	}
	for _, r := range impact.Reached {
		c.symbol(&r.Symbol)
		c.flag(&r.WholeFile)
		number(c, &r.Repeats)
		if r.Parent != nil {
			c.use(&r.Via)
			number(c, &r.Certainty)
		}
		list(c, &r.Children, func(child **Reach) {
			place := places[*child]
			number(c, &place)
			*child = impact.Reached[place]
			(*child).Parent, (*child).Depth = r, r.Depth+1
		})
	}
}

// reuse gives the result that an earlier query kept for this question. Otherwise it computes one, and keeps
// that if it took enough items to make.
func reuse[T any](g *Graph, kind string, question []byte, form func(*codec, *T), compute func() (result *T, items int)) *T {
	if data, ok := g.Kept.Get(kind, question); ok {
		result := new(T)
		form(&codec{g: g, data: data, reading: true}, result)
		return result
	}
	result, items := compute()
	if g.Kept != nil && items >= limits.KeptItems {
		c := &codec{g: g}
		form(c, result)
		g.Kept.Put(kind, question, c.data)
	}
	return result
}

// about spells symbols as a question.
func about(symbols []Symbol) []byte {
	syms := make([]facts.Sym, len(symbols))
	for i, s := range symbols {
		syms[i] = s.Sym
	}
	return flat.Bytes(syms)
}
