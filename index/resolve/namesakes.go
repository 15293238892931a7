package resolve

import (
	"iter"
	"slices"

	"greppy/index/facts"
)

// A Grouping sorts the definitions of a name, so that a lookup among thousands of them meets only those that it can mean.
type Grouping struct {
	// Keys lists the groups that a definition is in.
	Keys func(b *Binder, sym facts.Sym, d *facts.Def) []string
	// InDirectory keeps to the directory of the file that asks.
	InDirectory bool
}

type groupsKey struct {
	*Grouping
	*Rules
	name, dir string
}

// NamesakesBy is Namesakes for those with a key. Where the namesakes are few it yields them all, so callers still test each.
func (b *Binder) NamesakesBy(g *Grouping, from facts.FileID, name, key string) iter.Seq2[facts.Sym, *facts.Def] {
	return func(yield func(facts.Sym, *facts.Def) bool) {
		syms, groups := b.grouped(g, from, name)
		if groups != nil {
			syms = groups[key]
		}
		for _, sym := range syms {
			if !yield(sym, b.Def(sym)) {
				return
			}
		}
	}
}

// grouped gives many namesakes in groups, and a few as a list.
func (b *Binder) grouped(g *Grouping, from facts.FileID, name string) (syms []facts.Sym, groups map[string][]facts.Sym) {
	key, files := groupsKey{g, b.rules(from), name, ""}, b.Defining(name)
	if len(files) == 0 {
		return nil, nil
	}
	if g.InDirectory {
		key.dir = b.Dir(from)
	}
	if b.groups[key] == nil || b.groups[key].depth > 0 {
		if g.InDirectory {
			files = b.In(files, key.dir)
		}
		for sym := range b.NamesakesIn(files, from, name) {
			syms = append(syms, sym)
		}
		if len(syms) <= few {
			return syms, nil
		}
	}
	return syms, remember(b, &b.groups, key, func() map[string][]facts.Sym {
		groups := map[string][]facts.Sym{}
		for _, sym := range syms {
			for _, key := range g.Keys(b, sym, b.Def(sym)) {
				groups[key] = append(groups[key], sym)
			}
		}
		return groups
	})
}

// Children lists the definitions called name directly inside scope.
func (b *Binder) Children(scope facts.Sym, name string) (syms []facts.Sym) {
	namesakes := 0
	for id, d := range b.File(scope.File).Named(name) {
		if namesakes++; namesakes > few {
			return slices.Clone(b.byParent(scope.File, name)[scope.Def])
		}
		if d.Parent == scope.Def {
			syms = append(syms, facts.Sym{File: scope.File, Def: id})
		}
	}
	return syms
}

// Assigned lists the definitions of a name in a file that have an Owner.
func (b *Binder) Assigned(file facts.FileID, name string) (syms []facts.Sym) {
	namesakes := 0
	for id, d := range b.File(file).Named(name) {
		if namesakes++; namesakes > few {
			return b.byParent(file, name)[anyOwner]
		}
		if d.Owner != "" {
			syms = append(syms, facts.Sym{File: file, Def: id})
		}
	}
	return syms
}

// anyOwner stands in for a parent, under which byParent also has the definitions with an Owner.
const anyOwner = facts.NoDef - 1

func (b *Binder) byParent(file facts.FileID, name string) map[facts.DefID][]facts.Sym {
	key := nameKey{scope: Top(file), name: name}
	if b.siblings[key] == nil {
		byParent := map[facts.DefID][]facts.Sym{}
		for id, d := range b.File(file).Named(name) {
			byParent[d.Parent] = append(byParent[d.Parent], facts.Sym{File: file, Def: id})
			if d.Owner != "" {
				byParent[anyOwner] = append(byParent[anyOwner], facts.Sym{File: file, Def: id})
			}
		}
		store(&b.siblings, key, byParent)
	}
	return b.siblings[key]
}
