// Package extract is what the languages' extractors share: local scopes, the
// common expression forms, and the spans of a definition.
package extract

import (
	"greppy/index/facts"
)

// Walker builds one file's facts.
type Walker struct {
	*facts.Builder
	Locals
	Text []byte
	// Results collects what the function being walked returns.
	Results []facts.NodeID
	// Failure says why none of the file could be read.
	Failure error

	outside   bool
	assigned  []assignment
	variables map[memberKey]facts.DefID
}

// New starts a file.
func New(language string, text []byte) *Walker {
	return &Walker{Builder: facts.NewBuilder(language, text), Text: text}
}

// The plain ways to use a name.
var (
	AsValue  = facts.Use{Relation: facts.AsValue}
	AsType   = facts.Use{Relation: facts.AsType}
	AsImport = facts.Use{Relation: facts.AsImport}
)

// AsCall is a call with that many arguments.
func AsCall(args int) facts.Use { return facts.Use{Relation: facts.AsCall, Args: args} }

// Lookup is the node for a name that is no local, seen from the current definition.
func (w *Walker) Lookup(name string, space facts.Space) facts.NodeID {
	scope := w.Current
	if w.outside && scope != facts.NoDef {
		scope = w.Defs[scope].Parent
	}
	return w.Named(facts.OpName, space, name, w.DefNode(scope), 0)
}

// Outside walks code that belongs to the current definition but takes its names
// from the scope around it, as a decorator or a list of base classes does.
func (w *Walker) Outside(walk func()) {
	before := w.outside
	w.outside = true
	walk()
	w.outside = before
}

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

// widest bounds a union: beyond it, more alternatives add size and no knowledge.
const widest = 48

func (w *Walker) combine(op facts.Op, parts []facts.NodeID) facts.NodeID {
	var distinct []facts.NodeID
next:
	for _, part := range parts {
		for _, seen := range distinct {
			if seen == part {
				continue next
			}
		}
		if len(distinct) < widest {
			distinct = append(distinct, part)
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
		return max(x, y)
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

// Frame is the state that Leave restores.
type Frame struct {
	def     facts.DefID
	mark    int
	outside bool
}

// Enter makes a definition current, and opens a scope for locals.
func (w *Walker) Enter(id facts.DefID) Frame {
	frame := Frame{w.Current, w.Mark(), w.outside}
	w.Current, w.outside = id, w.outside && id == w.Current
	return frame
}

// Leave undoes Enter.
func (w *Walker) Leave(frame Frame) {
	w.Current, w.outside = frame.def, frame.outside
	w.Release(frame.mark)
}

// Hide adds a definition that only the resolver sees, at an offset.
func (w *Walker) Hide(kind facts.Kind, name string, at int32, typ facts.NodeID) facts.DefID {
	return w.Add(facts.Def{Name: name, Kind: kind, Flags: facts.Hidden, Start: at, Decl: at, NameAt: at, End: at, Type: typ})
}

// TypeParam declares a generic parameter of the current definition.
func (w *Walker) TypeParam(name string, at int32) facts.DefID {
	id := w.Hide(facts.TypeParam, name, at, 0)
	w.Bind(name, w.DefNode(id))
	return id
}

// Around is the innermost definition of one of the kinds, from the current one outward.
func (w *Walker) Around(kinds ...facts.Kind) facts.DefID {
	for id := w.Current; id != facts.NoDef; id = w.Defs[id].Parent {
		for _, kind := range kinds {
			if w.Defs[id].Kind == kind {
				return id
			}
		}
	}
	return facts.NoDef
}

// Problem is a syntax error.
type Problem struct {
	At      int32
	Message string
}
