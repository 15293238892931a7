package extract

import (
	"cmp"
	"slices"

	"greppy/index/facts"
)

// Member is the node for x.name.
func (w *Walker) Member(x facts.NodeID, name string, space facts.Space) facts.NodeID {
	return w.Named(facts.OpMember, space, name, x, 0)
}

// Module is the node for a module specifier.
func (w *Walker) Module(specifier string) facts.NodeID {
	return w.Named(facts.OpModule, facts.Any, specifier, 0, 0)
}

// Builtin is a value of one of the language's own types.
func (w *Walker) Builtin(name string, args ...facts.NodeID) facts.NodeID {
	return w.Named(facts.OpBuiltin, facts.Any, name, 0, w.List(args...))
}

// Instance is a value of a type.
func (w *Walker) Instance(typ facts.NodeID, args ...facts.NodeID) facts.NodeID {
	if typ == 0 {
		return 0
	}
	return w.Op(facts.OpInstance, typ, w.List(args...))
}

// Call is the result of calling f.
func (w *Walker) Call(f facts.NodeID, args ...facts.NodeID) facts.NodeID {
	if f == 0 {
		return 0
	}
	return w.Op(facts.OpCall, f, w.List(args...))
}

// Derive makes a numbered node, such as a tuple's part, unless x is unknown.
func (w *Walker) Derive(op facts.Op, n int, x facts.NodeID) facts.NodeID {
	if x == 0 {
		return 0
	}
	return w.Numbered(op, n, x)
}

// Param is a parameter, or a keyword argument.
func (w *Walker) Param(name string, typ facts.NodeID, space facts.Space) facts.NodeID {
	return w.Named(facts.OpParam, space, name, typ, 0)
}

// Tuple is a tuple of the parts.
func (w *Walker) Tuple(parts ...facts.NodeID) facts.NodeID {
	return w.Op(facts.OpTuple, w.List(parts...), 0)
}

// Func is a function value.
func (w *Walker) Func(params []facts.NodeID, result facts.NodeID) facts.NodeID {
	return w.Op(facts.OpFunc, w.List(params...), result)
}

// widest bounds a union: the alternatives beyond it are unknown.
const widest = 48

func (w *Walker) combine(op facts.Op, parts []facts.NodeID) facts.NodeID {
	var distinct []facts.NodeID
	for _, part := range parts {
		switch {
		case len(distinct) > widest || slices.Contains(distinct, part):
		case len(distinct) < widest:
			distinct = append(distinct, part)
		case op == facts.OpUnion:
			distinct = append(distinct, 0)
		}
	}
	switch len(distinct) {
	case 0:
		return 0
	case 1:
		return distinct[0]
	}
	return w.Op(op, w.List(distinct...), 0)
}

// Union is any one of the parts.
func (w *Walker) Union(parts ...facts.NodeID) facts.NodeID { return w.combine(facts.OpUnion, parts) }

// All is all of the parts at once.
func (w *Walker) All(parts ...facts.NodeID) facts.NodeID { return w.combine(facts.OpAll, parts) }

// First is x if that turns out to be known, else y.
func (w *Walker) First(x, y facts.NodeID) facts.NodeID {
	if x == 0 || y == 0 || x == y {
		return cmp.Or(x, y)
	}
	return w.Op(facts.OpFirst, x, y)
}

// Self is a value of the type that a definition declares or extends.
func (w *Walker) Self(id facts.DefID) facts.NodeID {
	if id == facts.NoDef {
		return 0
	}
	return w.Numbered(facts.OpSelf, int(id), 0)
}
