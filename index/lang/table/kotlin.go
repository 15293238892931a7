package table

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/syntax"
)

// Kotlin is Kotlin.
var Kotlin = &Dialect{grammar: syntax.Kotlin, comment: "//", table: kotlinForms, masks: []func([]byte){joinConstructors}}

// A primary constructor on a line of its own is taken by the grammar for a new statement.
var splitHeader = lazily(`\bclass \w+(?:<[^\n{]*>)?((?:\s*//.*)*\s+(?:(?:@\w+(?:\(.*\))?|internal|private|protected|public|actual)\s+)*)constructor\(`)

func joinConstructors(text []byte) {
	for _, match := range splitHeader().FindAllSubmatchIndex(text, -1) {
		for i := match[2]; i < match[3]; i++ {
			text[i] = ' '
		}
	}
}

const kotlinType = "user_type nullable_type function_type parenthesized_type"

func kotlinForms() forms {
	class := shape{name: "type_identifier", body: "class_body enum_class_body", generics: "type_parameters", supers: kotlinSupers}
	return forms{
		"simple_identifier interpolated_identifier": name,
		"type_identifier": typeName,
		"user_type":       dottedType,
		"nullable_type type_projection parenthesized_expression": through("$"),
		"postfix_expression": through("^"),
		"this_expression": func(w *walker, n node) term {
			if n.First().Ok() { // this@Outer
				return term{value: w.Instance(w.Lookup(n.First().Text(), facts.Types))}
			}
			return this(w, n)
		},
		"super_expression":      super,
		"navigation_expression": member("^", "$/simple_identifier"),
		"directly_assignable_expression": func(w *walker, n node) term {
			if n.Last().Is("navigation_suffix") {
				return member("^", "$/$")(w, n)
			}
			return through("^")(w, n)
		},
		"callable_reference": func(w *walker, n node) term {
			if n.First() == n.Last() {
				return w.term(n.First())
			}
			return w.member(w.record(name(w, n.First()), facts.Use{Relation: facts.AsType}), n.Last())
		},
		"indexing_expression":    index("^"),
		"as_expression":          cast("$"),
		"call_expression":        suffixCall,
		"constructor_invocation": construct("^", "value_arguments"),
		"infix_expression": func(w *walker, n node) term {
			return w.invoke(w.member(w.value(n.First()), n.First().Next()), []node{n.Last()})
		},
		"value_argument": func(w *walker, n node) term { return w.term(n.Last()) },
		"constructor_delegation_call": do(func(w *walker, n node) {
			class := w.self
			if n.Has("super") {
				class = super(w, n).value
			}
			w.delegate(n, class, n.Last())
		}),
		"lambda_literal": func(w *walker, n node) term {
			// A lambda may have a receiver of its own.
			defer func(outer facts.NodeID) { w.self = outer }(w.self)
			defer w.Release(w.Mark())
			w.self = 0
			w.Bind("it", 0)
			return block(w, n)
		},
		"statements when_expression anonymous_function anonymous_initializer getter setter": block,
		"variable_declaration parameter parameter_with_optional_type":                       binding("simple_identifier", kotlinType),
		"catch_block": scopedBinding("simple_identifier", "user_type"),
		"for_statement": do(func(w *walker, n node) {
			if v := n.Child("variable_declaration"); v.Ok() {
				w.loop(n, v.First(), at(v, kotlinType), v.Next(), v)
			} else {
				block(w, n)
			}
		}),
		"property_declaration": do(kotlinProperty),
		"class_parameter": do(func(w *walker, n node) {
			id := n.Child("simple_identifier")
			if !n.Has("binding_pattern_kind") {
				binding("simple_identifier", kotlinType)(w, n)
				return
			}
			w.variable(id, n, false, func() facts.NodeID {
				w.except(n, id, at(n, kotlinType))
				return w.typ(at(n, kotlinType))
			})
		}),
		"primary_constructor": do(func(w *walker, n node) {
			// It is hidden, and keeps a call that it serves from being given to a secondary one.
			var params []facts.NodeID
			for _, p := range all(n, "class_parameter") {
				params = append(params, w.Param("", 0, optionalIf(p.Has("="))))
			}
			id := w.Hide(facts.Constructor, "constructor", n.Start(), 0)
			w.Defs[id].Params = w.List(params...)
			w.children(n)
		}),
		"class_declaration": func(w *walker, n node) term {
			switch {
			case n.Has("interface"):
				return class.class(facts.Interface)(w, n)
			case n.Has("enum"):
				return class.class(facts.Enum)(w, n)
			}
			return class.class(facts.Class)(w, n)
		},
		"object_declaration": class.class(facts.Class),
		"object_literal":     class.object,
		"companion_object": do(func(w *walker, n node) {
			w.static = true
			w.except(n, n.Child("type_identifier"))
			w.static = false
		}),
		"enum_entry": do(func(w *walker, n node) {
			id := n.Child("simple_identifier")
			w.variant(id, n, func() { w.except(n, id) })
		}),
		"type_alias":            alias("type_identifier", "$"),
		"secondary_constructor": shape{name: "constructor", body: "statements constructor_delegation_call", params: "function_value_parameters", param: kotlinParam}.constructor,
		"function_declaration":  do(kotlinFunction),
		"package_header":        do(func(w *walker, n node) { w.namespace(all(n.First()), node{}) }),
		"import_header": do(func(w *walker, n node) {
			if target := w.absolute(all(n.First())); n.Has("wildcard_import") {
				w.imports("*", target)
			} else {
				w.imports(at(n, "import_alias/^").Or(target.name).Text(), target)
			}
		}),
	}
}

// scopedBinding is a binding whose scope is the rest of its node.
func scopedBinding(name, typ string) form {
	return do(func(w *walker, n node) {
		defer w.Release(w.Mark())
		w.Bind(at(n, name).Text(), w.typ(at(n, typ)))
		w.except(n, at(n, name), at(n, typ))
	})
}

// suffixCall is a call as Kotlin and Swift write it, where a trailing lambda is an argument.
func suffixCall(w *walker, n node) term {
	var args []node
	for {
		suffix := n.Last()
		w.types(suffix.Child("type_arguments"))
		args = append(append(all(suffix.Child("value_arguments")), all(suffix, "annotated_lambda", "lambda_literal")...), args...)
		if strings.HasPrefix(suffix.Text(), "[") {
			return index("^")(w, n)
		}
		if n = n.First(); !n.Is("call_expression") || suffix.Has("value_arguments") {
			return w.invoke(w.termIn(facts.Any, n), args)
		}
	}
}

func kotlinSupers(w *walker, n node) (supers []facts.NodeID, done []node) {
	done = all(n, "delegation_specifier")
	for _, c := range done {
		if c = c.First(); c.Is("constructor_invocation") {
			supers = append(supers, w.value(c))
		} else if c.Is("explicit_delegation") {
			supers = append(supers, w.typ(c.First()))
			w.except(c, c.First())
		} else {
			supers = append(supers, w.typ(c))
		}
	}
	return supers, done
}

func kotlinParam(w *walker, p node) param {
	if !p.Is("parameter") {
		w.value(p)
		return param{}
	}
	space := optionalIf(p.NextToken().Is("="))
	if strings.Contains(p.PreviousToken().Text(), "vararg") && !p.PreviousToken().Comment() {
		space = facts.Rest
	}
	return param{name: p.First(), typ: p.Last(), space: space}
}

// kotlinReceiver is the type that an extension names before its own name.
func kotlinReceiver(n, name node) node {
	if receiver := at(n, kotlinType); receiver.Ok() && receiver.Start() < name.Start() {
		return receiver
	}
	return node{}
}

// extend makes a definition a member of the type that it extends, and that type its receiver.
func (w *walker) extend(id facts.DefID, receiver node) {
	if !receiver.Ok() {
		return
	}
	w.Outside(func() { w.self = w.typ(receiver) })
	owner, _, _ := strings.Cut(strings.TrimSuffix(receiver.Text(), "?"), "<")
	w.Defs[id].Owner, w.Defs[id].Supers = owner, w.List(w.self)
}

func kotlinFunction(w *walker, n node) {
	name, list, body := n.Child("simple_identifier"), n.Child("function_value_parameters"), n.Child("function_body")
	id := w.declareCallable(facts.Function, name, n, body)
	w.inside(id, true, func() {
		w.children(n.Child("modifiers"))
		w.typeParams(n.Child("type_parameters"))
		w.extend(id, kotlinReceiver(n, name))
		var result facts.NodeID
		if next := list.Next(); next != body && !next.Is("type_constraints") {
			result = w.typ(next)
		}
		w.signature(id, all(list), kotlinParam, result)
		if !body.Has("=") {
			w.children(body)
		} else if value := w.value(body.First()); list.Next() == body {
			w.Defs[id].Type = value
		}
	})
}

func kotlinProperty(w *walker, n node) {
	v := n.Child("variable_declaration")
	if !v.Ok() {
		w.children(n)
		return
	}
	local := w.local
	w.Simple(n)
	w.variable(v.First(), n, strings.Contains(n.Child("modifiers").Text(), "const"), func() facts.NodeID {
		receiver, value := kotlinReceiver(n, v), n.Child("=").Next()
		if !local {
			w.extend(w.Current, receiver)
		}
		w.except(n, v, receiver, value)
		return w.typed(v.First().Next(), value)
	})
}
