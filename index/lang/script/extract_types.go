package script

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/resolve/library"
	"greppy/index/syntax"
)

// typ is a value of the type that n spells.
func (w *walker) typ(n syntax.Node) facts.NodeID {
	switch n.Type() {
	case "":
	case "type_annotation", "parenthesized_type", "optional_type", "constraint", "default_type",
		"opting_type_annotation", "omitting_type_annotation", "adding_type_annotation":
		return w.typ(n.First())
	case "readonly_type":
		return w.readOnly(w.typ(n.First()))
	case "required_parameter", "optional_parameter":
		return w.typ(n.Field("type"))
	case "type_identifier", "nested_type_identifier", "member_expression":
		if isListed(" Object Function _ ", n.Text()) { // these say nothing
			w.typeName(n)
			return 0
		}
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
		if source := mappedFrom(n); source.Ok() {
			return w.typ(source)
		}
		if !n.First().Ok() {
			return w.Nothing()
		}
		return w.traceMapped(n, w.Instance(w.DefNode(id)))
	case "type_query":
		return w.exprAs(n.First(), extract.AsType)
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
	case "index_type_query":
		return w.keysType(w.typ(n.First()))
	case "template_literal_type":
		w.types(n)
		return w.Builtin("String")
	default:
		w.types(n)
	}
	return 0
}

func (w *walker) readOnly(typ facts.NodeID) facts.NodeID {
	if typ == 0 {
		return 0
	}
	return w.Builtin(library.ReadOnly, typ)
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

func (w *walker) typeParams(n syntax.Node) {
	list := n.Field("type_parameters")
	id := facts.DefID(len(w.Defs))
	for param := range list.Children() {
		w.TypeParam(param.Field("name").Text(), param.Start())
	}
	for param := range list.Children() {
		bound, fallback := w.typ(param.Field("constraint")), w.typ(param.Field("value"))
		w.Defs[id].Type = bound
		if fallback != 0 {
			w.Defs[id].Supers = w.List(fallback)
		}
		id++
	}
}

// mappedFrom is the T of `{ [K in keyof T]: T[K] }`, which only changes modifiers.
func mappedFrom(object syntax.Node) syntax.Node {
	clause := object.First().Child("mapped_type_clause")
	source := clause.Field("type").First()
	valueType, key := object.First().Field("type").First(), clause.First()
	if clause.Field("type").Is("index_type_query") && valueType.Text() == source.Text()+"["+key.Text()+"]" {
		return source
	}
	return syntax.Node{}
}

// flatten lists the parts of A | B | C, which the grammar nests in pairs.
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

// isAliased reports whether an object type is part of `type Name = ...`, so that users can name its members.
func (w *walker) isAliased(n syntax.Node) bool {
	for n.Parent().Is("union_type", "intersection_type", "parenthesized_type") {
		n = n.Parent()
	}
	return n.Parent().Is("type_alias_declaration")
}

// primitive is a value of a built-in or literal type. Number stands for all those, boolean
// among them, that lead to no type of the repository.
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

// generic is a value of Name<Args>, which may be one of the utility types.
func (w *walker) generic(n syntax.Node) facts.NodeID {
	name, args := w.typeName(n.First()), w.types(n.Field("type_arguments"))
	w.traceTypeArguments(name, n.Field("type_arguments"), args)
	if len(args) > 0 {
		keys := n.Field("type_arguments").First().Next()
		switch strings.TrimPrefix(n.First().Text(), "React.") {
		case "Pick", "Omit":
			w.keysOf(args[0], keys)
			if n.First().Text() == "Omit" && n.Parent().Is("intersection_type") {
				return w.All(args[0], w.without(args[0], keys))
			}
			return args[0]
		case "Readonly":
			return w.readOnly(args[0])
		case "Partial", "Required", "NonNullable", "Exclude", "Extract", "NoInfer":
			return args[0] // even if it is unknown: the result is no library's type
		case "ComponentProps", "ComponentPropsWithRef", "ComponentPropsWithoutRef":
			if n.Field("type_arguments").First().Is("type_query") {
				return w.propsOf(args[0])
			}
		case "Parameters":
			return w.Tuple(w.Derive(facts.OpInput, 0, args[0]), w.Derive(facts.OpInput, 1, args[0]), w.Derive(facts.OpInput, 2, args[0]))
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

// lookupType is a value of T["name"] or T[number].
func (w *walker) lookupType(n syntax.Node) facts.NodeID {
	object := w.typ(n.First())
	w.typ(n.Last())
	w.keysOf(object, n.Last())
	switch key := n.Last().First(); {
	case key.Is("string"):
		return w.Member(object, key.First().Text(), facts.Indexed)
	case key.Is("number") && len(key.Text()) == 1:
		return w.Derive(facts.OpNth, int(key.Text()[0]-'0'), object)
	}
	return w.Of(facts.OpIndex, object)
}

// literalKeys lists the contents of the strings in `"a" | "b"`.
func literalKeys(keys syntax.Node) (names []syntax.Node) {
	if text := keys.First().First(); keys.Is("literal_type") && keys.First().Is("string") && text.Ok() {
		return []syntax.Node{text}
	}
	for c := keys.First(); c.Ok() && keys.Is("union_type", "parenthesized_type"); c = c.Next() {
		names = append(names, literalKeys(c)...)
	}
	return names
}

// keysOf records the strings that name members of a type, as in Pick<User, "name" | "age">.
func (w *walker) keysOf(object facts.NodeID, keys syntax.Node) {
	for _, name := range literalKeys(keys) {
		w.Select(object, name, facts.Values, extract.AsType)
	}
}

// without says which members Omit takes out of a type, where another part of an intersection may declare them again.
func (w *walker) without(object facts.NodeID, keys syntax.Node) facts.NodeID {
	args := []facts.NodeID{object}
	if source := keys.First(); keys.Is("index_type_query") && source.Is("type_identifier") {
		args = append(args, w.typ(source))
	}
	for _, name := range literalKeys(keys) {
		args = append(args, w.Builtin(library.Key+name.Text()))
	}
	return w.Builtin(library.Without, args...)
}
