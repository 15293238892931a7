package table

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// Swift is Swift.
var Swift = &Dialect{grammar: syntax.Swift, comment: "//", table: swiftForms, masks: []func([]byte){
	func(text []byte) { extract.BlankGroups(swiftNewer(), text) },
	blankConditionals,
}}

// swiftNewer matches what the grammar lacks: the mark of a macro, `for try await`, and an attribute with no arguments.
var swiftNewer = lazily(`(#)(?:expect|require|_\w+|[A-Z]\w*|externalMacro|isolation)\b|\bfor (try await) |@\w+(\(\))|\b(nonisolated\(unsafe\))`)

func swiftForms() forms {
	class := shape{name: "name", body: "body", generics: "type_parameters", supers: swiftSupers}
	return forms{
		"simple_identifier": func(w *walker, n node) term {
			switch {
			case n.Role() == "bound_identifier":
				w.Bind(n.Text(), 0)
			case n.PreviousToken().Is("."): // a member of whatever type is expected
				return w.member(0, n)
			case n.Text() == "Self":
				return term{value: w.Of(facts.OpStatic, w.self)}
			case !strings.HasPrefix(n.Text(), "$"):
				return name(w, n)
			}
			return term{}
		},
		"type_identifier":  typeName,
		"user_type":        dottedType,
		"array_type":       arrayOf("^"),
		"self_expression":  this,
		"super_expression": super,
		"optional_type type_annotation opaque_type existential_type try_expression await_expression directly_assignable_expression": through("$"),
		"postfix_expression": through("^"),
		"prefix_expression additive_expression multiplicative_expression comparison_expression equality_expression " +
			"conjunction_expression disjunction_expression nil_coalescing_expression range_expression infix_expression": swiftOperation,
		"navigation_expression": func(w *walker, n node) term {
			owner, name := w.value(n.First()), at(n, "suffix/suffix")
			if name.Text() == "init" && n.Parent().Is("call_expression") {
				w.unspelled(name, w.Instance(owner), len(all(at(n.Next(), "value_arguments"))))
				return term{}
			}
			return w.member(owner, name)
		},
		"as_expression":                           cast("$"),
		"call_expression":                         suffixCall,
		"constructor_expression":                  construct("^", "constructor_suffix/value_arguments"),
		"value_argument":                          through("value"),
		"value_argument_label import_declaration": skip,
		"statements lambda_literal switch_entry catch_block computed_property": block,
		"lambda_parameter": do(func(w *walker, n node) { w.signature(facts.NoDef, []node{n}, swiftParam, 0) }),
		"guard_statement":  do(swiftConditions),
		"if_statement while_statement": do(func(w *walker, n node) {
			defer w.Release(w.Mark())
			swiftConditions(w, n)
		}),
		"for_statement": do(func(w *walker, n node) {
			defer w.Release(w.Mark())
			w.bindAll(n.Field("item"), "simple_identifier")
			w.loop(n, n.Field("item"), n.Child("type_annotation"), n.Field("collection"))
		}),
		"property_declaration protocol_property_declaration": do(swiftProperty),
		"class_declaration protocol_declaration": func(w *walker, n node) term {
			switch n.Field("declaration_kind").Text() {
			case "extension":
				names := all(n.Field("name"), "type_identifier")
				if len(names) == 0 {
					names = []node{n.Field("name")}
				}
				typ := w.typ(n.Field("name"))
				id := w.declare(facts.Impl, names[len(names)-1], n, n.Field("body"))
				w.Defs[id].Type = typ
				w.typeBody(class, id, n)
				return term{}
			case "protocol":
				return class.class(facts.Interface)(w, n)
			case "struct":
				return class.class(facts.Struct)(w, n)
			case "enum":
				return class.class(facts.Enum)(w, n)
			}
			return class.class(facts.Class)(w, n)
		},
		"enum_entry": do(func(w *walker, n node) {
			for _, id := range all(n, "simple_identifier") {
				w.variant(id, n, func() {
					if id.Next().Is("enum_type_parameters") {
						for _, t := range leaves(id.Next(), "user_type") {
							w.typ(t)
						}
					}
				})
			}
		}),
		"typealias_declaration":      alias("type_identifier", "$"),
		"associatedtype_declaration": alias("type_identifier", "type_identifier"),
		"function_declaration protocol_function_declaration init_declaration deinit_declaration subscript_declaration": do(swiftFunction),
	}
}

// swiftOperation makes up for the grammar, which reads `a + f(x)` as `(a + f)(x)`
// and `!a.b` as `(!a).b`.
func swiftOperation(w *walker, n node) term {
	if n.Parent().Is("call_expression", "navigation_expression") || n.Has(".") {
		return through("$")(w, n)
	}
	w.children(n)
	return term{}
}

// swiftConditions gives `if let x = y` the type of y.
func swiftConditions(w *walker, n node) {
	for c := n.First(); c.Ok(); c = c.Next() {
		switch {
		case c.Role() != "bound_identifier":
			w.value(c)
		case c.NextToken().Is("="):
			w.Bind(c.Text(), w.value(c.Next()))
			c = c.Next()
		case c.Next().Is("type_annotation"):
			w.Bind(c.Text(), 0)
		default: // `if let x`, which keeps the x that was in scope
			w.record(name(w, c), facts.Use{Relation: facts.AsValue})
		}
	}
}

func swiftSupers(w *walker, n node) (supers []facts.NodeID, done []node) {
	done = all(n, "inheritance_specifier")
	for _, c := range done {
		supers = append(supers, w.typ(c.First()))
	}
	return supers, done
}

func swiftProperty(w *walker, n node) {
	w.Simple(n)
	for _, pattern := range all(n, "pattern") {
		id := pattern.Field("bound_identifier")
		if !id.Ok() {
			defer w.bindAll(pattern, "simple_identifier")
		}
		w.variable(id, n, false, func() facts.NodeID {
			var typ, value node
			w.children(n.Child("modifiers"))
			for c := pattern.Next(); c.Ok() && !c.Is("pattern"); c = c.Next() {
				switch {
				case c.Is("type_annotation"):
					typ = c.Last()
				case c.Role() == "value":
					value = c
				default:
					w.value(c)
				}
			}
			return w.typed(typ, value)
		})
	}
}

func swiftParam(_ *walker, p node) param {
	names := all(p, "simple_identifier")
	if len(names) == 0 {
		return param{}
	}
	result := param{name: names[len(names)-1], space: optionalIf(p.NextToken().Is("=")), spelled: names[0].Text()}
	if p.Has(":") {
		result.typ = p.Last()
	}
	if p.Has("...") {
		result.space = facts.Rest
	}
	return result
}

func swiftFunction(w *walker, n node) {
	name, body, kind := n.Child("init", "deinit", "subscript").Or(n.Field("name")), at(n, "body computed_property"), facts.Function
	if name.Is("init") {
		kind = facts.Constructor
	}
	id := w.declareCallable(kind, name, n, body)
	w.inside(id, true, func() {
		generics, result, params := n.Child("type_parameters"), n.Child("->").Next(), all(n, "parameter")
		w.typeParams(generics)
		w.signature(id, params, swiftParam, w.typ(result))
		w.except(n, append(params, name, generics, result)...)
	})
}
