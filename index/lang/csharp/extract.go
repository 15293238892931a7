package csharp

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/lang/preprocessor"
	"greppy/index/lang/table"
	"greppy/index/syntax"
)

var dialect = table.Dialect{
	Grammar:     Grammar,
	Forms:       forms,
	LineComment: "//",
	StringNodes: []string{"string_literal", "raw_string_literal", "verbatim_string_literal", "interpolated_string_expression"},
	Prepare:     maskExtensions,
	Masks:       []func([]byte){maskNewerSyntax, preprocessor.BlankConditionals},
	ValueTokens: []string{"this", "base"},
	Declarations: table.Declarations{
		Annotation: "attribute_list", TestAnnotations: []string{"*Test", "Fact", "Theory", "TestMethod", "TestCase"}, BodyOpener: "=>",
		Static: []string{"static"}, Private: []string{"private"}, Partial: []string{"partial"},
	},
	Types: table.Types{Top: []string{"object"}, Unknown: []string{"dynamic", "void"}, Inferred: "var", Param: readTypeParam},
	Calls: table.Calls{
		Overloads: true, Argument: readArgument, Lambdas: []string{"lambda_expression", "anonymous_method_expression"},
		TakesExpectedType: func(n syntax.Node) bool { return n.Is("implicit_object_creation_expression") },
	},
}

const attributeSuffix = "Attribute"

func forms() table.Forms {
	class := table.Shape{Name: "name", Body: "body", Generics: "type_parameter_list", Supers: walkSupers}
	method := table.Shape{
		Name: "name operator this", Body: "body accessors value", Generics: "type_parameters", Params: "parameters", Result: "returns type",
		Param: readParam, BareParam: "implicit_parameter", UntypedParam: untypedName,
	}
	return table.Forms{
		"identifier":                             table.Name,
		"predefined_type":                        table.Builtin,
		"this":                                   table.This,
		"base":                                   table.Super,
		"generic_name":                           walkGeneric,
		"string_literal verbatim_string_literal": table.Literal("string"),
		"integer_literal": func(w *table.Walker, n syntax.Node) table.Term {
			if last := n.Text()[max(len(n.Text())-1, 0):]; strings.Contains("uUlL", last) {
				return table.Term{}
			}
			return table.Term{Value: w.Builtin("int")}
		},
		"character_literal":                        table.Literal("char"),
		"boolean_literal":                          table.Literal("bool"),
		"return_statement arrow_expression_clause": table.Return,
		"assignment_expression":                    table.Do(func(w *table.Walker, n syntax.Node) { w.ValueAs(n.Field("right"), w.Value(n.Field("left"))) }),
		"with_expression": func(w *table.Walker, n syntax.Node) table.Term {
			value := w.Value(n.Child("this").Or(n.First()))
			walkInitializer(w, value, n)
			return table.Term{Value: value}
		},
		"anonymous_object_creation_expression": table.Do(func(w *table.Walker, n syntax.Node) {
			for c := range n.Children() {
				if !c.NextToken().Is("=") {
					w.Value(c)
				}
			}
		}),
		"recursive_pattern": table.Do(walkPattern),
		"type_parameter_constraints_clause": table.Do(func(w *table.Walker, n syntax.Node) {
			var bounds []facts.NodeID
			for _, c := range n.All("type_parameter_constraint") {
				if bound := w.Type(c.Field("type")); bound != 0 {
					bounds = append(bounds, bound)
				}
			}
			if param, _ := w.Local(table.TypeParamKey(n.First().Text())); w.Node(param).Op == facts.OpDef {
				w.Defs[w.Node(param).N].Type = w.All(bounds...)
			}
		}),
		"let_clause":                          table.Do(func(w *table.Walker, n syntax.Node) { w.Bind(n.First().Text(), w.Value(n.Last())) }),
		"nullable_type ref_type pointer_type": table.Through("type"),
		"parenthesized_expression await_expression postfix_unary_expression": walkOperand,
		"array_type":           table.ArrayOf("type"),
		"qualified_name":       func(w *table.Walker, n syntax.Node) table.Term { return walkMember(w, w.Value(n.First()), n.Last()) },
		"alias_qualified_name": func(w *table.Walker, n syntax.Node) table.Term { return walkMember(w, w.Module(""), n.Last()) },
		"member_access_expression": func(w *table.Walker, n syntax.Node) table.Term {
			return walkMember(w, walkOwner(w, n.Field("expression"), n.Last()), n.Last())
		},
		"conditional_access_expression": func(w *table.Walker, n syntax.Node) table.Term {
			if owner := w.Value(n.First()); n.Last().Is("member_binding_expression") {
				return walkMember(w, owner, n.Last().Last())
			}
			return w.Term(n.Last())
		},
		"element_access_expression":  table.Index("expression"),
		"invocation_expression":      table.Call("function", "arguments"),
		"object_creation_expression": walkNew,
		"implicit_object_creation_expression": func(w *table.Walker, n syntax.Node) table.Term {
			typ := w.Expected(n)
			w.CallConstructor(n, typ, n.First().All())
			walkInitializer(w, typ, n.Child("initializer_expression"))
			return table.Term{Value: typ}
		},
		"initializer_expression": table.Do(func(w *table.Walker, n syntax.Node) { walkInitializer(w, 0, n) }),
		"cast_expression":        table.Cast("type"),
		"as_expression":          table.Cast("right"),
		"typeof_expression":      table.Do(func(w *table.Walker, n syntax.Node) { w.Type(n.First()) }),
		"argument attribute_argument": func(w *table.Walker, n syntax.Node) table.Term {
			w.Except(n, n.Field("name"))
			return table.Term{}
		},
		"attribute": table.Do(func(w *table.Walker, n syntax.Node) {
			t := w.TermIn(facts.Types, n.First())
			short := w.Node(t.Value)
			if t.Name.Ok() {
				t.Value = w.First(w.Named(short.Op, short.Space, short.Name+attributeSuffix, short.A, short.B), t.Value)
			}
			var args []syntax.Node
			for arg := range n.Child("attribute_argument_list").Children() {
				if arg.Has("assignment_expression", "=") {
					walkSetting(w, w.Instance(t.Value), arg.Child("assignment_expression").Or(arg))
				} else {
					args = append(args, arg.Last())
				}
			}
			w.Invoke(t, args)
		}),
		"constructor_initializer": table.Do(func(w *table.Walker, n syntax.Node) {
			keyword := n.Child("this", "base")
			w.CallConstructor(keyword, w.Value(keyword), n.Last().All())
		}),
		"lambda_expression anonymous_method_expression":                              method.Lambda,
		"declaration_expression declaration_pattern catch_declaration tuple_element": table.Binding("name", "type"),
		"from_clause":   table.Binding("name", "type"),
		"tuple_pattern": table.Do(func(w *table.Walker, n syntax.Node) { w.BindAll(n, "identifier") }),
		"block for_statement using_statement catch_clause switch_expression_arm": table.Block,
		"expression_statement throw_statement local_declaration_statement":       table.Statement,
		"foreach_statement": table.Do(func(w *table.Walker, n syntax.Node) { w.Loop(n, n.Field("left"), n.Field("type"), n.Field("right")) }),
		"variable_declaration": table.Do(func(w *table.Walker, n syntax.Node) {
			constant := strings.Contains(string(w.Text[n.Parent().Start():n.Start()]), "const ")
			for _, c := range n.All("variable_declarator") {
				value := c.Child("this").Or(c.First().Next())
				w.DefineVariable(c.Field("name"), n.Parent(), constant, func() facts.NodeID { return w.VariableType(n.Field("type"), value) })
			}
		}),
		"property_declaration event_declaration": table.Do(func(w *table.Walker, n syntax.Node) {
			w.DefineVariable(n.Field("name"), n, false, func() facts.NodeID {
				typ := w.Type(n.Field("type"))
				w.Bind("value", typ)
				w.Result = typ
				w.Except(n, n.Field("name"), n.Field("type"), n.Field("value"))
				w.ValueAs(n.Field("value"), typ)
				return typ
			})
		}),
		"class_declaration record_declaration": table.Do(func(w *table.Walker, n syntax.Node) {
			if strings.HasPrefix(n.Text(), extensionKeyword) {
				walkExtension(w, n)
				return
			}
			name := n.Field("name")
			id := w.Define(facts.Class, name, n, n.Field("body"))
			w.TypeBody(class, id, n)
			if short, ok := strings.CutSuffix(name.Text(), attributeSuffix); ok && short != "" {
				// It has a second name, which only an attribute can use.
				alias := w.Hide(facts.Import, short, name.Start(), w.DefNode(id))
				w.Defs[alias].Flags |= facts.Outward
			}
		}),
		"struct_declaration":      class.Class(facts.Struct),
		"interface_declaration":   class.Class(facts.Interface),
		"enum_declaration":        class.Class(facts.Enum),
		"enum_member_declaration": table.Variant("name"),
		"delegate_declaration": table.Do(func(w *table.Walker, n syntax.Node) {
			w.Defs[w.Callable(method, facts.Type, n)].Flags &^= facts.Abstract
		}),
		"constructor_declaration": method.Constructor,
		"method_declaration local_function_statement operator_declaration indexer_declaration destructor_declaration": table.Do(func(w *table.Walker, n syntax.Node) {
			id := w.Callable(method, facts.Function, n)
			if first := n.Field("parameters").First(); first.Child("modifier").Text() == "this" {
				d := &w.Defs[id]
				d.Flags = d.Flags&^facts.Static | facts.Receiver
				d.Supers = w.List(w.Node(w.Node(d.Params).A).A)
			} else if n.Is("destructor_declaration") {
				w.Defs[id].Name, w.Defs[id].NameAt = "~"+w.Defs[id].Name, n.Child("~").Start()
			}
		}),
		"parameter_list": table.Do(func(w *table.Walker, n syntax.Node) { // of a record or a primary constructor
			for _, p := range n.All("parameter") {
				w.DefineVariable(p.Field("name"), p, false, func() facts.NodeID { return w.Type(p.Field("type")) })
			}
			if w.InType() {
				w.PrimaryConstructor(w.Defs[w.Current].Name, n, "parameter", func(p syntax.Node) table.Param {
					return table.Param{Name: p.Field("name"), Space: table.OptionalIf(p.Has("="))}
				})
			}
		}),
		"namespace_declaration file_scoped_namespace_declaration": table.Do(func(w *table.Walker, n syntax.Node) {
			w.Namespace(n.Field("name").Outermost("identifier"), n.Field("body"))
		}),
		"using_directive": table.Do(func(w *table.Walker, n syntax.Node) {
			target := w.Absolute(n.Last().Outermost("identifier"))
			switch {
			case n.Has("="):
				w.Import(n.First().Text(), target)
			case n.Has("global"):
				w.Hide(facts.Var, facts.Everywhere, n.Start(), w.Record(target, extract.AsImport))
			default:
				w.Import("*", target)
			}
		}),
	}
}

// walkExtension reads the block that maskExtensions has made a class of. Its members are those of the class around it.
func walkExtension(w *table.Walker, n syntax.Node) {
	defer w.Release(w.Mark())
	w.HideTypeParams(n.Child("type_parameter_list"))
	receiver := table.At(n, "parameter_list/^")
	typ := w.Type(receiver.Field("type").Or(table.At(n, "base_list/^")))
	w.Bind(receiver.Field("name").Text(), typ)
	first := len(w.Defs)
	w.Except(n, n.Field("name"), n.Child("type_parameter_list"), n.Child("parameter_list"), n.Child("base_list"))
	for id := first; id < len(w.Defs); id++ {
		if d := &w.Defs[id]; d.Parent == w.Current && (d.Kind == facts.Method || d.Kind == facts.Field) {
			d.Supers = w.List(typ)
		}
	}
}

func walkOperand(w *table.Walker, n syntax.Node) table.Term {
	value := w.Value(n.Child("this").Or(n.First()))
	if n.Is("await_expression") {
		value = w.Of(facts.OpAwait, value)
	}
	return table.Term{Value: value}
}

func walkMember(w *table.Walker, owner facts.NodeID, name syntax.Node) table.Term {
	if !name.Is("generic_name") {
		return w.MemberTerm(owner, name)
	}
	return withTypeArguments(w, w.MemberTerm(owner, name.First()), name.Last())
}

// withTypeArguments gives a name its type arguments, whose number is part of it.
func withTypeArguments(w *table.Walker, t table.Term, list syntax.Node) table.Term {
	t.Args = w.Types(list)
	if n := w.Node(t.Value); t.Name.Ok() {
		count := len(t.Args)
		if count == 0 { // as in typeof(Map<,>)
			count = strings.Count(list.Text(), ",") + 1
		}
		t.Value = w.Named(n.Op, n.Space, n.Name, n.A, w.List(make([]facts.NodeID, count)...))
	}
	return t
}

func walkGeneric(w *table.Walker, n syntax.Node) table.Term {
	t := withTypeArguments(w, w.Term(n.First()), n.Last())
	switch last := len(t.Args) - 1; {
	case last < 0 || w.Space != facts.Types:
	case t.Name.Text() == "Action", t.Name.Text() == "Predicate":
		w.Record(t, extract.AsType)
		return w.FunctionType(t.Args, 0)
	case t.Name.Text() == "Func":
		w.Record(t, extract.AsType)
		return w.FunctionType(t.Args[:last], t.Args[last])
	case t.Name.Text() == "Expression" && w.Node(w.Node(w.Node(t.Args[0]).A).A).Op == facts.OpFunc:
		w.Record(t, extract.AsType)
		return table.Term{Value: w.Node(t.Args[0]).A}
	}
	return t
}

// walkOwner walks what stands before a dot, which is no method.
func walkOwner(w *table.Walker, owner, member syntax.Node) facts.NodeID {
	if !owner.Is("identifier", "member_access_expression") || w.Space == facts.Types {
		return w.Value(owner)
	}
	t := w.TermIn(facts.Data, owner)
	if n := w.Node(t.Value); owner.Is("identifier") && t.Name.Ok() && table.Capitalised(n.Name) {
		// A field may have its type's name, and then the member decides which is meant.
		w.Use(t.Name, w.Named(n.Op, n.Space, n.Name, n.A, w.Param(member.First().Or(member).Text(), 0, facts.Any)), extract.AsValue)
		return t.Value
	}
	return w.Record(t, extract.AsValue)
}

func walkPattern(w *table.Walker, n syntax.Node) {
	typ := w.Type(n.Field("type"))
	for c := range n.Children() {
		switch {
		case c.Is("property_pattern_clause"):
			for property := range c.Children() {
				walkSetting(w, typ, property)
			}
		case c.Role() == "name":
			w.Bind(c.Text(), typ)
		case c.Role() != "type":
			w.Value(c)
		}
	}
}

// walkSetting walks `Name = value`, where the name is a member of typ.
func walkSetting(w *table.Walker, typ facts.NodeID, n syntax.Node) {
	if !n.First().Is("identifier") || n.First() == n.Last() {
		w.Children(n)
		return
	}
	w.ValueAs(n.Last(), w.Record(w.MemberTerm(typ, n.First()), extract.AsValue))
}

func walkNew(w *table.Walker, n syntax.Node) table.Term {
	made := w.Invoke(w.TermIn(facts.Types, n.Field("type")), n.Field("arguments").All())
	walkInitializer(w, made.Value, n.Field("initializer"))
	return made
}

func walkInitializer(w *table.Walker, typ facts.NodeID, list syntax.Node) {
	for c := range list.Children() {
		if c.Is("assignment_expression", "with_initializer") {
			walkSetting(w, typ, c)
		} else if !list.Is("with_expression") {
			w.Value(c)
		}
	}
}

func walkSupers(w *table.Walker, n syntax.Node) (supers []facts.NodeID, done []syntax.Node) {
	list := n.Child("base_list")
	for c := range list.Children() {
		switch {
		case c.Is("argument_list") && len(supers) > 0:
			w.CallConstructor(c, supers[0], c.All())
		case c.Is("primary_constructor_base_type"):
			supers = append(supers, w.Type(c.First()))
			w.CallConstructor(c.Last(), supers[len(supers)-1], c.Last().All())
		default:
			supers = append(supers, w.Type(c))
		}
	}
	return supers, []syntax.Node{list}
}

func readParam(w *table.Walker, p syntax.Node) table.Param {
	if p.Role() == "name" { // the grammar has no node around `params T[] name`
		return table.Param{Name: p, Type: p.Parent().Field("type").Field("type"), Space: facts.Rest, Spelled: "params"}
	}
	if !p.Is("parameter") {
		return table.Param{}
	}
	w.Except(p, p.Field("name"), p.Field("type"))
	return table.Param{Name: p.Field("name"), Type: p.Field("type"), Space: table.OptionalIf(p.Has("="))}
}

// untypedName is the name of a lambda's parameter that has no type.
func untypedName(p syntax.Node) syntax.Node {
	if p.Field("type").Ok() {
		return syntax.Node{}
	}
	return p.Field("name")
}

func readTypeParam(p syntax.Node) (name, bound syntax.Node) {
	return p.Child("identifier"), syntax.Node{}
}

func readArgument(n syntax.Node) table.Argument {
	if n.Is("argument") {
		return table.LabelledArgument(n, n.Child("this").Or(n.Last()))
	}
	return table.Argument{Value: n}
}
