package rust

import (
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// position is the name of a tuple struct's field.
func position(i int) string { return strconv.Itoa(i) }

// headName is the last name of a type, without references or arguments.
func headName(n syntax.Node) string {
	switch n.Type() {
	case "generic_type", "reference_type", "pointer_type":
		return headName(n.Field("type"))
	case "dynamic_type", "bounded_type":
		return headName(n.First())
	case "scoped_type_identifier", "scoped_identifier":
		return n.Field("name").Text()
	case "array_type":
		return "slice"
	case "tuple_type", "unit_type":
		return "tuple"
	case "function_type":
		return "fn"
	}
	return n.Text()
}

func (w *walker) generics(n syntax.Node) {
	list := n.Field("type_parameters")
	parts := func(param syntax.Node) (name, bounds syntax.Node) {
		if param.Is("optional_type_parameter") {
			param = param.First()
		}
		return param.Field("left").Or(param.Field("name")).Or(param), param.Field("bounds")
	}
	for param := range list.Children() {
		if name, _ := parts(param); name.Is("type_identifier", "identifier") {
			w.TypeParam(name.Text(), name.Start())
		}
	}
	for param := range list.Children() {
		w.bound(parts(param))
		w.typ(param.Field("default_type").Or(param.Field("type")))
	}
	for predicate := range n.Child("where_clause").Children() {
		w.bound(predicate.Field("left"), predicate.Field("bounds"))
	}
}

func (w *walker) bound(subject, bounds syntax.Node) {
	all := w.types(bounds)
	value, _ := w.Local(subject.Text())
	if n := w.Node(value); n.Op != facts.OpDef {
		w.typ(subject)
	} else if d := &w.Defs[n.N]; d.Type == 0 {
		d.Type = w.All(all...)
	} else {
		d.Type = w.All(append(all, d.Type)...)
	}
}

func (w *walker) types(list syntax.Node) []facts.NodeID {
	var types []facts.NodeID
	for c := range list.Children() {
		if !c.Is("lifetime", "removed_trait_bound", "attribute_item") {
			types = append(types, w.typ(c))
		}
	}
	return types
}

// typ is a value of the type that n spells. References are transparent.
func (w *walker) typ(n syntax.Node) facts.NodeID {
	switch n.Type() {
	case "", "lifetime", "never_type":
		return 0
	case "type_identifier", "scoped_type_identifier", "scoped_identifier", "primitive_type", "identifier":
		return w.Instance(w.path(n, facts.Types, extract.AsType))
	case "generic_type", "generic_type_with_turbofish":
		return w.Instance(w.path(n.Field("type"), facts.Types, extract.AsType), w.types(n.Field("type_arguments"))...)
	case "reference_type", "pointer_type", "higher_ranked_trait_bound", "type_binding", "parameter":
		return w.typ(n.Field("type"))
	case "dynamic_type", "abstract_type":
		return w.typ(n.Field("trait"))
	case "bracketed_type":
		return w.typ(n.First())
	case "bounded_type":
		return w.All(w.types(n)...)
	case "qualified_type":
		return w.All(w.typ(n.Field("type")), w.typ(n.Field("alias")))
	case "array_type":
		w.expr(n.Field("length"), 0)
		return w.Builtin("slice", w.typ(n.Field("element")))
	case "tuple_type", "unit_type":
		parts := w.types(n)
		if len(parts) == 1 && !n.Has(",") {
			return parts[0]
		}
		return w.Tuple(parts...)
	case "function_type":
		return w.Func(w.types(n.Field("parameters")), w.typ(n.Field("return_type")))
	}
	w.expr(n, 0)
	return 0
}

// path is the item that a path names, or the value of the local that it is.
func (w *walker) path(n syntax.Node, space facts.Space, use facts.Use) facts.NodeID {
	switch {
	case n.Is("scoped_identifier", "scoped_type_identifier"):
		head := n.Field("path")
		if !head.Ok() {
			return w.Module(facts.RustCrate + n.Field("name").Text())
		}
		headUse := extract.AsType
		if use.Relation == facts.AsImport {
			headUse = use
		}
		return w.step(w.path(head, facts.Types, headUse), n.Field("name"), space, use)
	case n.Is("generic_function"):
		return w.Op(facts.OpApply, w.callee(n.First(), use), w.List(w.types(n.Last())...))
	case n.Is("generic_type", "generic_type_with_turbofish", "bracketed_type"):
		return w.Of(facts.OpStatic, w.typ(n))
	}
	return w.word(n, space, use)
}

// word is the first name of a path.
func (w *walker) word(n syntax.Node, space facts.Space, use facts.Use) facts.NodeID {
	switch name := n.Text(); {
	case name == "crate", name == "$crate":
		return w.relative("crate")
	case name == "super", name == "self":
		return w.relative(name)
	case name == "Self":
		return w.Of(facts.OpStatic, w.selfValue())
	case name == "_", name == "", strings.HasPrefix(name, "$"):
		return 0
	case space == facts.Types:
		return w.TypeName(name, n.Start(), use)
	case space == facts.Macros, use.Relation == facts.AsImport:
		return w.Use(n, w.Lookup(name, space), use)
	}
	return w.Name(n, space, use)
}

// step is a later name of a path, or the name after a dot.
func (w *walker) step(prefix facts.NodeID, name syntax.Node, space facts.Space, use facts.Use) facts.NodeID {
	switch {
	case strings.HasPrefix(name.Text(), "$"):
		return 0
	case name.Is("super", "integer_literal"):
		return w.Member(prefix, name.Text(), space)
	}
	return w.Select(prefix, name, space, use)
}

// pattern binds the names in a pattern that matches value.
func (w *walker) pattern(n syntax.Node, value facts.NodeID) {
	switch n.Type() {
	case "identifier":
		if name := n.Text(); name != "" && name[0] >= 'A' && name[0] <= 'Z' {
			w.path(n, facts.Values, extract.AsValue)
		} else {
			w.Bind(name, value)
		}
	case "scoped_identifier":
		w.path(n, facts.Values, extract.AsValue)
	case "tuple_struct_pattern":
		payload := w.Op(facts.OpPayload, w.path(n.First(), facts.Values, extract.AsType), value)
		for i, c := 0, n.First().Next(); c.Ok(); i, c = i+1, c.Next() {
			if c.Is("remaining_field_pattern") {
				payload = 0
			}
			w.pattern(c, w.Member(payload, position(i+skipped(c)), facts.Fields))
		}
	case "struct_pattern":
		payload := w.Op(facts.OpPayload, w.path(n.First(), facts.Types, extract.AsType), value)
		for c := n.First().Next(); c.Is("field_pattern"); c = c.Next() {
			name, inner := c.Field("name"), c.Field("pattern")
			field := w.step(payload, name, facts.Fields, facts.Use{Relation: facts.AsValue, Shorthand: !inner.Ok()})
			if w.pattern(inner, field); !inner.Ok() {
				w.Bind(name.Text(), field)
			}
		}
	case "tuple_pattern":
		for i, c := 0, n.First(); c.Ok(); i, c = i+1, c.Next() {
			if c.Is("remaining_field_pattern") {
				value = 0
			}
			w.pattern(c, w.Derive(facts.OpNth, i+skipped(c), value))
		}
	case "slice_pattern":
		for c := range n.Children() {
			w.pattern(c, w.Of(facts.OpElement, value))
		}
	case "macro_invocation":
		w.expr(n, 0)
	default:
		for c := range n.Children() {
			if c.Role() == "condition" {
				w.expr(c, 0)
			} else {
				w.pattern(c, value)
			}
		}
	}
}

// skipped counts the wildcards before a pattern, which the grammar leaves unnamed.
func skipped(n syntax.Node) (count int) {
	for c := n.PreviousToken(); c.Ok(); c = c.PreviousToken() {
		if c.Is("_") {
			count++
		}
	}
	return count
}
