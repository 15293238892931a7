package script

import (
	"greppy/index/facts"
	"greppy/index/syntax"
)

// exprWithProperties evaluates an expression whose value may be asked about later, so that an
// object literal's properties are worth recording.
func (w *walker) exprWithProperties(n syntax.Node, expected facts.NodeID) facts.NodeID {
	if n.Is("parenthesized_expression") && n.First().Is("object") && !n.PreviousToken().Comment() {
		n = n.First()
	}
	switch n.Type() {
	case "object":
		return w.traceHandoff(n, w.object(n, expected, true), expected)
	case "array":
		return w.array(n, expected, true)
	}
	return w.expr(n, expected)
}

// largestObject bounds the plain properties recorded of a literal, and longestArray the items whose properties are; more is data.
const largestObject, longestArray = 200, 32

// array walks a literal. The properties of its items are recorded only if keep is set.
func (w *walker) array(n syntax.Node, expected facts.NodeID, keep bool) facts.NodeID {
	var items []facts.NodeID
	for c := range n.Children() {
		walk := w.expr
		if keep && len(items) < longestArray {
			walk = w.exprWithProperties
		}
		items = append(items, walk(c, w.Of(facts.OpElement, expected)))
	}
	array := w.Builtin("Array", w.Union(items...))
	for n.Parent().Is("array", "object", "pair") {
		n = n.Parent()
	}
	if n.Parent().Is("as_expression") && n.Parent().Has("const") {
		return w.readOnly(array)
	}
	return array
}

// object walks a literal. Its functions are definitions. Its other properties are recorded only if keep
// is set: as secondary definitions in a constant, and otherwise for the resolver alone.
func (w *walker) object(n syntax.Node, expected facts.NodeID, keep bool) facts.NodeID {
	for c := range n.Children() {
		keep = keep || c.Is("method_definition") || isFunction(c.Field("value"))
	}
	id, named := facts.NoDef, w.isNamed(n)
	if keep {
		id = w.Unnamed(n, false)
		defer w.Leave(w.Enter(id))
	}
	supers, count, isConstant := []facts.NodeID{}, 0, w.isConstant(n)
	for c := range n.Children() {
		name, value := c.Field("key").Or(c.Field("name")).Or(c), c.Field("value")
		var wanted facts.NodeID
		if name.Is("computed_property_name") {
			w.expr(name, 0)
		} else if expected != 0 {
			wanted = w.Member(expected, name.Text(), facts.Any)
		}
		shorthand := facts.Use{Relation: facts.AsValue, Shorthand: c == name}
		// A key is a use of the field that the expected type declares.
		isPlainKey := !c.Is("method_definition") && name.Is("property_identifier", "shorthand_property_identifier")
		if expected != 0 && isPlainKey {
			w.Select(expected, name, facts.Fields, shorthand)
		}
		switch {
		case c.Is("spread_element"):
			supers = append(supers, w.expr(c.First(), expected))
			continue
		case c.Is("method_definition"):
			w.defineFunction(w.declare(facts.Method, name, c, c.Field("body")), c, w.Self(id), wanted)
			continue
		case isFunction(value) && named:
			this := w.Self(id)
			if value.Is("arrow_function") {
				this = 0
			}
			w.defineFunction(w.declare(facts.Method, name, c, value.Field("body")), value, this, wanted)
			continue
		}
		key := facts.NoDef
		if count++; keep && count <= largestObject && !name.Is("computed_property_name") {
			key = w.key(name, c, isConstant)
		}
		var result facts.NodeID
		switch {
		case c.Is("shorthand_property_identifier"):
			w.flow(c, wanted)
			result = w.traceHandoff(c, w.Name(c, facts.Values, shorthand), wanted)
		case value.Is("object") && key != facts.NoDef:
			frame := w.Enter(key)
			result = w.object(value, wanted, true)
			w.Leave(frame)
		case value.Is("object"):
			result = w.object(value, wanted, keep)
		case keep:
			result = w.exprWithProperties(value.Or(c), wanted)
		default:
			result = w.expr(value.Or(c), wanted)
		}
		if key != facts.NoDef {
			d := &w.Defs[key]
			if c == name {
				d.Flags |= facts.Shorthand
			}
			if d.Type = result; w.Node(result).Op == facts.OpName && w.isExported(n) {
				d.Kind, d.Flags = facts.Import, facts.Hidden // the module's users mean the thing itself
			}
		}
	}
	if !keep {
		return w.First(expected, w.Builtin("Object"))
	}
	if expected != 0 {
		supers = append(supers, expected)
	} else {
		w.literals[w.Instance(w.DefNode(id))] = &looseLiteral{Node: n}
	}
	w.Defs[id].Supers = w.List(supers...)
	return w.Instance(w.DefNode(id))
}

func (w *walker) key(name, pair syntax.Node, isConstant bool) facts.DefID {
	name = name.First().Or(name) // inside its quotes
	if isConstant {
		return w.DeclareSecondary(name, pair, pair.Field("value"))
	}
	// In a test, such a function is a stub, and the test's title says more.
	if value := pair.Field("value"); isFunction(value) && w.test == facts.NoDef {
		id := w.Declare(facts.Field, name, pair, value.Field("body"))
		w.Defs[id].Flags |= facts.Hidden | facts.Block
		return id
	}
	return w.Hide(facts.Field, name.Text(), name.Start(), 0)
}

// isConstant reports whether a literal, outside any function, is what gives a variable or an export its type.
func (w *walker) isConstant(object syntax.Node) bool {
	if w.inBlock {
		return false
	}
	for outer := object.Parent(); ; outer = outer.Parent() {
		switch {
		case outer.Is("pair", "object", "satisfies_expression", "parenthesized_expression"), outer.Is("as_expression") && outer.Has("const"):
		case outer.Is("arguments") && outer.Parent().First().Text() == "Object.freeze":
			outer = outer.Parent()
		default:
			return outer.Is("variable_declarator", "public_field_definition", "field_definition") && !outer.Field("type").Ok() ||
				outer.Is("export_statement") || outer.Is("assignment_expression") && isExports(outer.First())
		}
	}
}

// isNamed reports whether an object literal can be reached by a name, and is not
// just an argument.
func (w *walker) isNamed(object syntax.Node) bool {
	for object.Parent().Is("pair", "object", "as_expression", "satisfies_expression", "parenthesized_expression") {
		object = object.Parent()
	}
	return object.Parent().Is("variable_declarator", "export_statement", "assignment_expression", "return_statement",
		"public_field_definition", "field_definition", "arrow_function")
}

// isExported reports whether a literal is all that its module exports: `export default {...}`
// or `module.exports = {...}`.
func (w *walker) isExported(object syntax.Node) bool {
	parent := object.Parent()
	return parent.Is("export_statement") || parent.Is("assignment_expression") && isExports(parent.First())
}
