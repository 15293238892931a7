package script

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// class walks a class or an interface.
func (w *walker) class(id facts.DefID, n syntax.Node) {
	defer w.Leave(w.Enter(id))
	w.typeParams(n)
	w.decorators(n)
	var supers []facts.NodeID
	heritage := n.Child("class_heritage", "extends_type_clause")
	for c := range heritage.Children() {
		switch {
		case heritage.Is("extends_type_clause"):
			supers = append(supers, w.typ(c))
		case c.Is("implements_clause"):
			supers = append(supers, w.types(c)...)
		default:
			supers = append(supers, w.Instance(w.named(c.Field("value").Or(c), extract.AsType), w.types(c.Field("type_arguments"))...))
		}
	}
	w.Defs[id].Supers = w.List(supers...)
	w.members(id, n.Field("body"))
}

func (w *walker) members(owner facts.DefID, body syntax.Node) {
	for c := range body.Children() {
		w.Statement(0, 0)
		this := w.Self(owner)
		if c.Has("static") {
			this = w.Of(facts.OpStatic, this)
		}
		name := c.Field("name").Or(c.Field("property"))
		if name.Is("computed_property_name") {
			w.expr(name, 0)
		}
		switch c.Type() {
		case "method_definition", "method_signature", "abstract_method_signature":
			kind := facts.Method
			if name.Text() == "constructor" {
				kind = facts.Constructor
			}
			w.define(w.declare(kind, name, c, c.Field("body")), c, this, 0)
		case "public_field_definition", "field_definition", "property_signature":
			id, isNew := w.Variable(name.Text(), func() facts.DefID { return w.declare(facts.Field, name, c, c.Field("value")) })
			if !isNew {
				id = w.declare(facts.Field, name, c, c.Field("value"))
			}
			w.initialise(id, facts.Method, c.Field("type"), c.Field("value"), this)
			frame := w.Enter(id)
			w.decorators(c)
			w.Leave(frame)
		case "call_signature":
			w.define(w.Hide(facts.Method, facts.CallMember, c.Start(), 0), c, this, 0)
		case "construct_signature":
			w.define(w.Hide(facts.Method, facts.ConstructMember, c.Start(), 0), c, this, 0)
		case "index_signature":
			w.indexSignature(c)
		case "class_static_block":
			frame := w.Enter(owner)
			w.Bind("this", this)
			w.block(c.Field("body"))
			w.Leave(frame)
		case "ERROR":
			w.members(owner, c)
		case "decorator":
		default:
			w.expr(c, 0)
		}
	}
}

func (w *walker) indexSignature(n syntax.Node) {
	defer w.Leave(w.Enter(w.Current))
	w.typ(n.Field("index_type"))
	if mapped := n.Child("mapped_type_clause"); mapped.Ok() {
		w.typ(mapped.Field("type"))
		w.TypeParam(mapped.Field("name").Text(), mapped.Start())
		w.typ(mapped.Field("alias"))
	}
	id := w.Hide(facts.Field, facts.IndexMember, n.Start(), w.typ(n.Field("type")))
	if n.Has("mapped_type_clause") {
		w.Defs[id].Flags |= facts.Abstract // its keys may be another type's properties
	}
}

// inlineField declares a field from inside a method or a constructor's parameters.
func (w *walker) inlineField(owner facts.DefID, name, n syntax.Node, value facts.NodeID) {
	if owner == facts.NoDef || !name.Ok() {
		return
	}
	defer w.Leave(w.Enter(owner))
	id, isNew := w.Variable(name.Text(), func() facts.DefID { return w.declare(facts.Field, name, n, syntax.Node{}) })
	if d := &w.Defs[id]; isNew || d.Type == 0 {
		if d.Type = value; isNew {
			d.Flags |= facts.Inline
		}
	} else if d.Kind == facts.Field {
		d.Type = w.Union(d.Type, value)
	}
}

// kept evaluates an expression whose value may be asked about later, so that an
// object literal's properties are worth recording.
func (w *walker) kept(n syntax.Node, expected facts.NodeID) facts.NodeID {
	if n.Is("parenthesized_expression") && n.First().Is("object") {
		n = n.First()
	}
	if n.Is("object") {
		return w.object(n, expected, true)
	}
	return w.expr(n, expected)
}

// largestObject bounds the plain properties recorded of a literal; more is data.
const largestObject = 200

// object walks a literal. Its functions are definitions; its other properties are
// known only to the resolver, and only if keep is set.
func (w *walker) object(n syntax.Node, expected facts.NodeID, keep bool) facts.NodeID {
	for c := range n.Children() {
		keep = keep || c.Is("method_definition") || isFunction(c.Field("value"))
	}
	id, named := facts.NoDef, w.isNamed(n)
	if keep {
		id = w.Unnamed(n, false)
		defer w.Leave(w.Enter(id))
	}
	supers, count := []facts.NodeID{}, 0
	for c := range n.Children() {
		name, value := c.Field("key").Or(c.Field("name")).Or(c), c.Field("value")
		var wanted facts.NodeID
		if name.Is("computed_property_name") {
			w.expr(name, 0)
		} else if expected != 0 {
			wanted = w.Member(expected, name.Text(), facts.Any)
		}
		shorthand := facts.Use{Relation: facts.AsValue, Shorthand: c == name}
		if expected != 0 && w.typed && !c.Is("method_definition") && name.Is("property_identifier", "shorthand_property_identifier") {
			w.Select(expected, name, facts.Fields, shorthand)
		}
		var result facts.NodeID
		switch {
		case c.Is("spread_element"):
			supers = append(supers, w.expr(c.First(), 0))
			continue
		case c.Is("method_definition"):
			w.define(w.declare(facts.Method, name, c, c.Field("body")), c, w.Self(id), wanted)
			continue
		case isFunction(value) && named:
			this := w.Self(id)
			if value.Is("arrow_function") {
				this = 0
			}
			w.define(w.declare(facts.Method, name, c, value.Field("body")), value, this, wanted)
			continue
		case c.Is("shorthand_property_identifier"):
			result = w.Name(c, facts.Values, shorthand)
		case value.Is("object"):
			result = w.object(value, wanted, keep)
		default:
			result = w.expr(value.Or(c), wanted)
		}
		if count++; keep && count <= largestObject {
			kind := facts.Field
			if w.Node(result).Op == facts.OpName && w.isExported(n) {
				kind = facts.Import // the module's users mean the thing itself
			}
			w.Hide(kind, name.First().Or(name).Text(), name.Start(), result)
		}
	}
	if !keep {
		return w.First(expected, w.Builtin("Object"))
	}
	if expected != 0 {
		supers = append(supers, expected)
	}
	w.Defs[id].Supers = w.List(supers...)
	return w.Instance(w.DefNode(id))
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

func (w *walker) isExported(object syntax.Node) bool {
	parent := object.Parent()
	return parent.Is("export_statement") || parent.Is("assignment_expression") && isExports(parent.First())
}

func (w *walker) typeParams(n syntax.Node) {
	list := n.Field("type_parameters")
	id := facts.DefID(len(w.Defs))
	for param := range list.Children() {
		w.TypeParam(param.Field("name").Text(), param.Start())
	}
	for param := range list.Children() {
		bound, fallback := w.typ(param.Field("constraint")), w.typ(param.Field("value"))
		if w.Defs[id].Type = bound; fallback != 0 {
			w.Defs[id].Supers = w.List(fallback)
		}
		id++
	}
}

func (w *walker) types(list syntax.Node) []facts.NodeID {
	var types []facts.NodeID
	for c := range list.Children() {
		types = append(types, w.typ(c))
	}
	return types
}

func (w *walker) typeName(n syntax.Node) facts.NodeID {
	switch n.Type() {
	case "nested_type_identifier", "nested_identifier", "member_expression":
		return w.Select(w.typeName(n.First()), n.Last(), facts.Types, extract.AsType)
	case "type_identifier", "identifier":
		return w.TypeName(n.Text(), n.Start(), extract.AsType)
	}
	return w.Of(facts.OpAwait, w.expr(n, 0))
}

// typ is a value of the type that n spells.
func (w *walker) typ(n syntax.Node) facts.NodeID {
	switch n.Type() {
	case "":
	case "type_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint", "default_type",
		"opting_type_annotation", "omitting_type_annotation", "adding_type_annotation":
		return w.typ(n.First())
	case "required_parameter", "optional_parameter":
		return w.typ(n.Field("type"))
	case "type_identifier", "nested_type_identifier", "member_expression":
		return w.Instance(w.typeName(n))
	case "generic_type":
		return w.generic(n)
	case "predefined_type", "literal_type":
		return w.primitive(n.First().Or(n))
	case "this_type", "this":
		return w.Self(w.Around(facts.Class, facts.Interface))
	case "array_type":
		return w.Builtin("Array", w.typ(n.First()))
	case "tuple_type":
		return w.Tuple(w.types(n)...)
	case "rest_type":
		return w.Of(facts.OpElement, w.typ(n.First()))
	case "union_type":
		return w.Union(w.flatten(n)...)
	case "intersection_type":
		return w.All(w.flatten(n)...)
	case "function_type", "constructor_type":
		return w.Func(w.function(n, 0, 0, facts.NoDef))
	case "object_type":
		id := w.Unnamed(n, !w.isAliased(n))
		defer w.Leave(w.Enter(id))
		w.members(id, n)
		if source := sameShape(n); source.Ok() {
			return w.typ(source)
		}
		if !n.First().Ok() {
			return w.Nothing()
		}
		return w.Instance(w.DefNode(id))
	case "type_query":
		return w.named(n.First(), extract.AsType)
	case "lookup_type":
		return w.lookupType(n)
	case "conditional_type":
		defer w.Leave(w.Enter(w.Current))
		parts := w.types(n)
		// A branch of `unknown` is a fallback for the wrong kind of argument.
		return w.Union(slices.DeleteFunc(parts[min(2, len(parts)):], func(part facts.NodeID) bool { return part == 0 })...)
	case "infer_type":
		w.typ(n.First().Next())
		return w.Instance(w.DefNode(w.TypeParam(n.First().Text(), n.Start())))
	case "type_predicate":
		w.typ(n.Field("type"))
	case "identifier":
	case "index_type_query", "template_literal_type":
		w.types(n)
		return w.Builtin("String")
	default:
		w.types(n)
	}
	return 0
}

// sameShape is the T of `{ [K in keyof T]: T[K] }`, which only changes modifiers.
func sameShape(object syntax.Node) syntax.Node {
	clause := object.First().Child("mapped_type_clause")
	source := clause.Field("type").First()
	if clause.Field("type").Is("index_type_query") && object.First().Field("type").First().Text() == source.Text()+"["+clause.First().Text()+"]" {
		return source
	}
	return syntax.Node{}
}

func (w *walker) flatten(n syntax.Node) []facts.NodeID {
	var parts []facts.NodeID
	for c := range n.Children() {
		if c.Type() == n.Type() {
			parts = append(parts, w.flatten(c)...)
		} else {
			parts = append(parts, w.typ(c))
		}
	}
	return parts
}

func (w *walker) isAliased(n syntax.Node) bool {
	for n.Parent().Is("union_type", "intersection_type", "parenthesized_type") {
		n = n.Parent()
	}
	return n.Parent().Is("type_alias_declaration")
}

func (w *walker) primitive(n syntax.Node) facts.NodeID {
	switch text := n.Text(); {
	case text == "any", text == "unknown", text == "object":
		return 0
	case text == "null", text == "undefined", text == "void", text == "never":
		return w.Nothing()
	case text == "string", n.Is("string"):
		return w.Builtin("String")
	}
	return w.Builtin("Number")
}

func (w *walker) generic(n syntax.Node) facts.NodeID {
	name, args := w.typeName(n.First()), w.types(n.Field("type_arguments"))
	if len(args) > 0 {
		switch n.First().Text() {
		case "Partial", "Required", "Readonly", "NonNullable", "Pick", "Omit", "Exclude", "Extract", "NoInfer":
			return w.First(args[0], w.Instance(name, args...))
		case "ReturnType":
			return w.Call(args[0])
		case "InstanceType":
			return w.Instance(args[0])
		case "Awaited":
			return w.Of(facts.OpAwait, args[0])
		}
	}
	return w.Instance(name, args...)
}

func (w *walker) lookupType(n syntax.Node) facts.NodeID {
	object := w.typ(n.First())
	w.typ(n.Last())
	if key := n.Last().First(); key.Is("string") {
		return w.Member(object, key.First().Text(), facts.Indexed)
	}
	return w.Of(facts.OpIndex, object)
}
