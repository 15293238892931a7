package table

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// CSharp is C#.
var CSharp = &Dialect{grammar: syntax.CSharp, comment: "//", table: csharpForms, masks: []func([]byte){maskCollections, blankConditionals}}

// collection matches C# 12's `[a, b]`, which the grammar lacks.
var collection = lazily(`(?:[=(,?:]|=>|\breturn)\s*(\[(?:[^\[\]]|\[[^\[\]]*\])*\])\s*[;,):]`)

func maskCollections(text []byte) {
	// Twice, because one match takes the comma that the next one needs.
	for range 2 {
		for _, match := range collection().FindAllSubmatchIndex(text, -1) {
			extract.Blank(text[match[2]:match[3]])
			text[match[2]] = '0'
		}
	}
}

func csharpForms() forms {
	class := shape{name: "name", body: "body", generics: "type_parameter_list", supers: csharpSupers}
	method := shape{name: "name operator this", body: "body accessors value", generics: "type_parameters", params: "parameters", result: "returns type", param: csharpParam}
	return forms{
		"identifier":                          name,
		"predefined_type":                     builtin,
		"this":                                this,
		"base":                                super,
		"generic_name":                        generic("^", "$"),
		"nullable_type ref_type pointer_type": through("type"),
		"parenthesized_expression await_expression postfix_unary_expression": csharpInner,
		"array_type":               arrayOf("type"),
		"qualified_name":           func(w *walker, n node) term { return w.csharpMember(w.value(n.First()), n.Last()) },
		"alias_qualified_name":     func(w *walker, n node) term { return w.csharpMember(w.Module(""), n.Last()) },
		"member_access_expression": func(w *walker, n node) term { return w.csharpMember(w.value(n.Field("expression")), n.Last()) },
		"conditional_access_expression": func(w *walker, n node) term {
			if owner := w.value(n.First()); n.Last().Is("member_binding_expression") {
				return w.csharpMember(owner, n.Last().Last())
			}
			return w.term(n.Last())
		},
		"element_access_expression":  index("expression"),
		"invocation_expression":      call("function", "arguments"),
		"object_creation_expression": csharpNew,
		"implicit_object_creation_expression": do(func(w *walker, n node) {
			declaration := n.Parent()
			if declaration.Is("variable_declarator") {
				declaration = declaration.Parent()
			}
			var typ facts.NodeID
			if declaration.Is("variable_declaration", "property_declaration") && declaration.Field("type").Is("identifier") {
				typ = w.Instance(typeName(w, declaration.Field("type")).value)
			}
			w.delegate(n, typ, n.First())
			w.csharpInitializer(typ, n.Child("initializer_expression"))
		}),
		"initializer_expression": do(func(w *walker, n node) { w.csharpInitializer(0, n) }),
		"cast_expression":        cast("type"),
		"as_expression":          cast("right"),
		"typeof_expression":      do(func(w *walker, n node) { w.typ(n.First()) }),
		"argument attribute_argument": func(w *walker, n node) term {
			w.except(n, n.Field("name"))
			return term{}
		},
		"attribute": do(func(w *walker, n node) {
			// [Foo] may mean FooAttribute, which is spelled otherwise and so cannot be a use.
			w.typ(n.First())
			w.except(n, n.First())
		}),
		"constructor_initializer": do(func(w *walker, n node) {
			keyword := n.Child("this", "base")
			w.delegate(keyword, w.value(keyword), n.Last())
		}),
		"lambda_expression anonymous_method_expression":                              method.lambda,
		"declaration_expression declaration_pattern catch_declaration tuple_element": binding("name", "type"),
		"from_clause":   binding("name", "type"),
		"tuple_pattern": do(func(w *walker, n node) { w.bindAll(n, "identifier") }),
		"block for_statement using_statement catch_clause switch_expression_arm":            block,
		"expression_statement return_statement throw_statement local_declaration_statement": statement,
		"foreach_statement": do(func(w *walker, n node) { w.loop(n, n.Field("left"), n.Field("type"), n.Field("right")) }),
		"variable_declaration": do(func(w *walker, n node) {
			constant := strings.Contains(string(w.Text[n.Parent().Start():n.Start()]), "const ")
			for _, c := range all(n, "variable_declarator") {
				w.variable(c.Field("name"), n.Parent(), constant, func() facts.NodeID { return w.typed(n.Field("type"), c.First().Next()) })
			}
		}),
		"property_declaration event_declaration": do(func(w *walker, n node) {
			w.variable(n.Field("name"), n, false, func() facts.NodeID {
				typ := w.typ(n.Field("type"))
				w.Bind("value", typ)
				w.except(n, n.Field("name"), n.Field("type"))
				return typ
			})
		}),
		"class_declaration record_declaration": class.class(facts.Class),
		"struct_declaration":                   class.class(facts.Struct),
		"interface_declaration":                class.class(facts.Interface),
		"enum_declaration":                     class.class(facts.Enum),
		"enum_member_declaration":              variant("name"),
		"delegate_declaration":                 do(func(w *walker, n node) { w.Defs[w.callable(method, facts.Type, n)].Flags &^= facts.Abstract }),
		"constructor_declaration":              method.constructor,
		"method_declaration local_function_statement operator_declaration indexer_declaration destructor_declaration": do(func(w *walker, n node) {
			id := w.callable(method, facts.Function, n)
			if first := n.Field("parameters").First(); first.Child("modifier").Text() == "this" {
				d := &w.Defs[id]
				d.Flags = d.Flags&^facts.Static | facts.Receiver
				d.Supers = w.List(w.Node(w.Node(d.Params).A).A)
			} else if n.Is("destructor_declaration") {
				w.Defs[id].Name, w.Defs[id].NameAt = "~"+w.Defs[id].Name, n.Child("~").Start()
			}
		}),
		"parameter_list": do(func(w *walker, n node) { // of a record or a primary constructor
			for _, p := range all(n, "parameter") {
				w.variable(p.Field("name"), p, false, func() facts.NodeID { return w.typ(p.Field("type")) })
			}
		}),
		"namespace_declaration file_scoped_namespace_declaration": do(func(w *walker, n node) {
			w.namespace(leaves(n.Field("name"), "identifier"), n.Field("body"))
		}),
		"using_directive": do(func(w *walker, n node) {
			target := w.absolute(leaves(n.Last(), "identifier"))
			switch {
			case n.Has("="):
				w.imports(n.First().Text(), target)
			case n.Has("global"):
				w.Hide(facts.Var, facts.Everywhere, n.Start(), w.record(target, extract.AsImport))
			default:
				w.imports("*", target)
			}
		}),
	}
}

func csharpInner(w *walker, n node) term {
	value := w.value(n.Child("this").Or(n.First()))
	if n.Is("await_expression") {
		value = w.Of(facts.OpAwait, value)
	}
	return term{value: value}
}

func (w *walker) csharpMember(owner facts.NodeID, name node) term {
	if !name.Is("generic_name") {
		return w.member(owner, name)
	}
	t := w.member(owner, name.First())
	t.args = w.types(name.Last())
	return t
}

func csharpNew(w *walker, n node) term {
	made := w.invoke(w.termIn(facts.Types, n.Field("type")), all(n.Field("arguments")))
	w.csharpInitializer(made.value, n.Field("initializer"))
	return made
}

func (w *walker) csharpInitializer(typ facts.NodeID, list node) {
	for c := range list.Children() {
		if c.Is("assignment_expression") && c.First().Is("identifier") {
			w.record(w.member(typ, c.First()), extract.AsValue)
			c = c.Last()
		}
		w.value(c)
	}
}

func csharpSupers(w *walker, n node) (supers []facts.NodeID, done []node) {
	list := n.Child("base_list")
	for c := range list.Children() {
		switch {
		case c.Is("argument_list"):
			w.children(c)
		case c.Is("primary_constructor_base_type"):
			supers = append(supers, w.typ(c.First()))
			w.except(c, c.First())
		default:
			supers = append(supers, w.typ(c))
		}
	}
	return supers, []node{list}
}

func csharpParam(w *walker, p node) param {
	if p.Role() == "name" { // the grammar has no node around `params T[] name`
		return param{name: p, typ: p.Parent().Field("type").Field("type"), space: facts.Rest, spelled: "params"}
	}
	if !p.Is("parameter") {
		return param{}
	}
	w.except(p, p.Field("name"), p.Field("type"))
	return param{name: p.Field("name"), typ: p.Field("type"), space: optionalIf(p.Has("="))}
}
