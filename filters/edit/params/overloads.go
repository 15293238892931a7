package params

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
)

// checkOverloads refuses parameters that another overload has already. One that merely takes as many is listed, since a
// call may now choose it, or suit both.
//
//	void send(String to)              // cannot get `int tries`
//	void send(String to, int tries)
func (c *changer) checkOverloads() error {
	if !c.language.Editing.Rename.OverloadsApart {
		return nil
	}
	inFamily := map[facts.Sym]bool{}
	for _, sym := range c.family.Members {
		inFamily[sym] = true
	}
	for _, m := range c.members {
		own := m.erasedTypes()
		for _, other := range c.otherOverloads(m, inFamily) {
			switch types := other.erasedTypes(); {
			case slices.Equal(types, own):
				return refuse("%s would have the same parameters as %s", c.describe(m), c.describe(other))
			case len(types) == len(own):
				c.notes = append(c.notes, note{mark: other.mark, problem: Misfit, remark: "an overload with as many parameters, which a call may now mean", isWeak: true})
			}
		}
	}
	return nil
}

// otherOverloads lists the namesakes in a member's type, and in the types above and below it.
func (c *changer) otherOverloads(m *member, inFamily map[facts.Sym]bool) (others []*member) {
	if m.def == nil || m.def.Parent == facts.NoDef {
		return nil
	}
	class := facts.Sym{File: m.id, Def: m.def.Parent}
	var namesakes []facts.Sym
	if m.def.Kind == facts.Constructor {
		namesakes = c.constructorsOf(class)
	} else {
		for _, typ := range append(c.family.Resolver.Implementations(class), class) {
			namesakes = append(namesakes, c.family.Resolver.Member(typ, m.def.Name)...)
		}
	}
	for _, sym := range namesakes {
		if f := c.open(sym.File); f.rules == c.rules && !inFamily[sym] {
			if other := (&member{mark: f.markFormer(int(c.def(sym).NameAt)), sym: sym, def: c.def(sym)}); other.signature() != nil {
				others = append(others, other)
			}
		}
	}
	return others
}

// erasedTypes lists the parameters' types without their type arguments, which tell no overloads apart.
func (m *member) erasedTypes() (types []string) {
	for _, p := range m.signature().Params {
		if p.Passing == descriptor.Receiver {
			continue
		}
		typ := strings.ReplaceAll(strings.Join(strings.Fields(p.Type.In(m.text)), ""), "...", "[]")
		if open := strings.IndexByte(typ, '<'); open >= 0 {
			typ = typ[:open] + typ[strings.LastIndexByte(typ, '>')+1:]
		}
		types = append(types, typ[strings.LastIndexByte(typ, '.')+1:])
	}
	return types
}

// noteOverloadsToldApartBy lists the stubs of one function if they differ in a parameter that goes.
//
//	@overload
//	def read(raw: Literal[True]) -> bytes: ...
//	@overload
//	def read(raw: Literal[False]) -> str: ...
func (c *changer) noteOverloadsToldApartBy(p parameter) {
	var stubs []*member
	declarations := map[string]bool{}
	for _, m := range c.members {
		if !m.isOverloadOf(p.owner) || m.signature().HasBody {
			continue
		}
		declaration := ""
		if i := c.counterpart(m, p); i >= 0 {
			declaration = parameterOf(m, i).In(m.text)
		}
		stubs, declarations[declaration] = append(stubs, m), true
	}
	if len(declarations) > 1 && !c.addsBack(p.name) {
		for _, m := range stubs {
			c.note(m.mark, Misfit, "this overload differed from another in %s", p.name)
		}
	}
}
