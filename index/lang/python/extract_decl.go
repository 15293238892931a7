package python

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

func (w *walker) declare(kind facts.Kind, name, whole, body syntax.Node) facts.DefID {
	id := w.Declare(kind, name, whole, body)
	d := &w.Defs[id]
	if !strings.HasPrefix(d.Name, "_") || strings.HasSuffix(d.Name, "__") {
		d.Flags |= facts.Exported
	}
	// A comment above describes a definition that has no docstring, but is no part of it.
	d.Start = whole.Start()
	doc := body.First()
	if kind == facts.Var || kind == facts.Const || kind == facts.Field {
		doc = whole.Next()
	}
	if doc.Is("expression_statement") && doc.First().Is("string") {
		d.DocStart, d.DocEnd = doc.First().Start(), doc.First().End()
	}
	return id
}

func (w *walker) inClass() bool {
	return w.Current != facts.NoDef && w.Defs[w.Current].Kind == facts.Class
}

// definition handles a def or class, where whole includes its decorators.
func (w *walker) definition(whole syntax.Node) {
	n := whole.Field("definition").Or(whole)
	kind := facts.Class
	if n.Is("function_definition") {
		kind = facts.Function
		if w.inClass() {
			kind = facts.Method
		}
	}
	body, captured := n.Field("body"), w.capturedEarly(n)
	id := w.declare(kind, n.Field("name"), whole, body)
	d := &w.Defs[id]
	d.Decl, d.End = n.Start(), endOfCode(n)
	if w.inFunction() {
		w.Bind(d.Name, extract.Elsewhere)
	}
	defer w.Leave(w.Enter(id))
	for _, name := range captured {
		w.Bind(name, w.DefNode(w.late[name]))
	}
	w.Statement(0, 0)
	w.typeParams(n.Field("type_parameters"))
	binding := ""
	w.Outside(func() {
		for c := range whole.Children() {
			if c.Is("decorator") {
				binding += w.decorator(id, c.First())
			}
		}
	})
	if kind == facts.Class {
		w.classBody(id, n)
	} else {
		w.function(id, n, binding)
	}
}

// endOfCode is the end of a block without the comments after it, which the grammar
// gives to the block even when they introduce the next definition.
func endOfCode(n syntax.Node) int32 {
	for n.Last().Ok() && endsInBlock(n) {
		n = n.Last()
	}
	return n.End()
}

func endsInBlock(n syntax.Node) bool {
	return n.Is("block", "decorated_definition") || n.Last().Is("block") || n.Last().Has("block")
}

// decorator records what a decorator says of a definition, and returns its name if
// it changes what the first parameter is.
func (w *walker) decorator(id facts.DefID, n syntax.Node) string {
	name := lastName(n)
	if n.Is("call") || name == "setter" || name == "deleter" {
		w.expr(n, 0)
	} else {
		w.exprAs(n, extract.AsCall(facts.AnyArgs))
	}
	switch d := &w.Defs[id]; {
	case d.Kind == facts.Class && makesRecord(n):
		d.Flags |= facts.Record
	case name == "staticmethod", name == "classmethod":
		d.Flags |= facts.Static
		return name
	case name == "overload", name == "abstractmethod":
		d.Flags |= facts.Abstract
	case name == "setter", name == "deleter":
		d.Flags, d.Accessor = d.Flags|facts.Property, facts.AccessorNamed(name)
	case strings.HasSuffix(name, "property"):
		d.Flags |= facts.Property
	}
	return ""
}

func (w *walker) typeParams(list syntax.Node) {
	first := facts.DefID(len(w.Defs))
	for param := range list.Children() {
		name := param
		for name.First().Ok() {
			name = name.First()
		}
		w.TypeParam(name.Text(), name.Start())
	}
	for param := range list.Children() {
		if constrained := param.First(); constrained.Is("constrained_type") {
			bound := w.typ(constrained.Last())
			w.Defs[first].Type = bound
		}
		first++
	}
}

// mayBeFromTyping tells typing's Protocol from that of asyncio or Twisted, by where the file has it from.
// A project may pass typing's on through a module for compatibility.
func (w *walker) mayBeFromTyping(base syntax.Node) bool {
	first, _, _ := strings.Cut(base.Text(), ".")
	for i := range w.Defs {
		if d := &w.Defs[i]; d.Name == first && (d.Kind == facts.Import || d.Kind == facts.Class) {
			source := w.Node(d.Type)
			path := w.Node(source.A).Name + "." + source.Name
			return strings.Contains(path, "typing") || strings.Contains(path, "compat")
		}
	}
	return true
}

// classBody reads a class's bases and its body. The type variables that the bases name are its
// parameters, unless Generic or Protocol lists them:
//
//	class Pairs(Mapping[K, V], Generic[V, K])  # V, then K
func (w *walker) classBody(id facts.DefID, n syntax.Node) {
	var supers, params []facts.NodeID
	w.Outside(func() {
		for base := range n.Field("superclasses").Children() {
			if isKeyword(base) {
				w.plainKeyword(base)
				w.expr(base, 0)
				continue
			}
			super := w.typ(base)
			switch name := lastName(base.Field("value").Or(base)); {
			case name == "Protocol" && w.mayBeFromTyping(base):
				w.Defs[id].Flags |= facts.Abstract
				params = params[:0]
			case name == "Generic":
				params = params[:0]
			case name == "object", name == "ABC":
			default:
				supers = append(supers, super)
			}
			for arg := base.First().Next(); base.Is("subscript") && arg.Ok(); arg = arg.Next() {
				params = append(params, w.typ(arg))
			}
		}
	})
	w.Defs[id].Supers, w.Defs[id].Params = w.List(supers...), w.List(params...)
	outer := w.localsStart
	w.localsStart = noFunction
	w.block(n.Field("body"))
	w.localsStart = outer
}

// function walks a def. decorator is "staticmethod", "classmethod" or neither.
func (w *walker) function(id facts.DefID, n syntax.Node, decorator string) {
	defer func(outer functionState) { w.functionState = outer }(w.functionState)
	var receiver, result facts.NodeID
	if d := &w.Defs[id]; d.Kind == facts.Method {
		w.class = d.Parent
		if decorator != "staticmethod" {
			receiver, d.Flags = w.Self(d.Parent), d.Flags|facts.Receiver
		}
		if decorator == "classmethod" || d.Name == "__new__" || d.Name == "__init_subclass__" {
			receiver = w.Of(facts.OpStatic, receiver)
		}
		if d.Name == "__init__" {
			d.Kind = facts.Constructor
		}
	}
	returns := n.Field("return_type")
	w.Outside(func() { result = w.typ(returns) })
	w.functionState = functionState{localsStart: w.Mark(), class: w.class, result: result}
	params := w.parameters(n.Field("parameters"), receiver, 0)
	w.predeclare(n.Field("body"))
	inferred := w.Returning(func() { w.block(n.Field("body")) })
	switch {
	case returns.Ok():
	case w.yields != nil:
		result = w.Builtin("Iterator", w.Union(w.yields...))
	default:
		result = inferred
	}
	d := &w.Defs[id]
	d.Params, d.Type = w.List(params...), result
	if n.Has("async") {
		d.Flags |= facts.Async
	}
}

// parameters reads a parameter list and brings it into scope. A lambda's types
// come from the function type that is expected of it.
func (w *walker) parameters(list syntax.Node, receiver, expected facts.NodeID) []facts.NodeID {
	var params []facts.NodeID
	var bind []func() // for afterwards: a default value does not see the parameters before it
	for p := range list.Children() {
		name := p.Field("name").Or(p)
		if name.Is("typed_parameter") {
			name = p.First()
		}
		var value facts.NodeID
		w.Outside(func() {
			value = w.typ(p.Field("type"))
			w.expr(p.Field("value"), 0)
		})
		if !p.Field("type").Ok() {
			value = w.Derive(facts.OpInput, len(params), expected)
			if len(params) == 0 && receiver != 0 {
				value = receiver
			} else if p == name && w.takesFixtures(list.Parent()) {
				value = w.fixture(name.Text())
			}
		}
		space, local := facts.Any, value
		switch {
		case name.Is("list_splat_pattern"):
			name, space, local = name.First(), facts.Rest, w.Builtin("list", value)
		case name.Is("dictionary_splat_pattern") && w.Node(value).Op == facts.OpKeywords:
			name, space, local = name.First(), facts.Rest, w.Node(value).B
		case name.Is("dictionary_splat_pattern"):
			name, space, local = name.First(), facts.Rest, w.Builtin("dict", w.Builtin("str"), value)
		case p.Field("value").Ok():
			space = facts.Optional
		}
		if !name.Is("identifier") {
			continue
		}
		params = append(params, w.Param(name.Text(), value, space))
		bind = append(bind, func() {
			w.Bind(name.Text(), local)
			if p.Field("type").Ok() {
				w.Pin(name.Text(), local)
			}
		})
	}
	for _, step := range bind {
		step()
	}
	return params
}

// takesFixtures reports whether pytest supplies a function's arguments.
func (w *walker) takesFixtures(function syntax.Node) bool {
	if !w.Test || !function.Is("function_definition") {
		return false
	}
	decorators := ""
	if whole := function.Parent(); whole.Is("decorated_definition") {
		decorators = whole.Text()[:function.Start()-whole.Start()]
	}
	return !strings.Contains(decorators, "parametrize") &&
		(strings.HasPrefix(function.Field("name").Text(), "test") || strings.Contains(decorators, "fixture"))
}

// fixture is what the fixture of that name returns or yields.
func (w *walker) fixture(name string) facts.NodeID {
	return w.Of(facts.OpEnter, w.Call(w.Member(w.Module(fixturePrefix+name), name, facts.Methods)))
}

func (w *walker) imports(n syntax.Node) {
	from := n.Field("module_name")
	module := w.Module(strings.Join(strings.Fields(from.Text()), ""))
	for c := range n.Children() {
		dotted, alias := c.Field("name").Or(c), c.Field("alias")
		name := alias.Or(dotted.First())
		var target facts.NodeID
		switch {
		case c == from:
			continue
		case c.Is("wildcard_import"):
			name, target = c, module
		case from.Ok():
			target = w.Select(module, dotted.First(), facts.Any, extract.AsImport)
		case alias.Ok():
			target = w.Module(dotted.Text())
		default:
			target = w.Module(name.Text())
		}
		w.Hide(facts.Import, name.Text(), name.Start(), target)
		if w.inFunction() {
			w.Bind(name.Text(), extract.Elsewhere)
		}
	}
}

func (w *walker) typeAlias(n syntax.Node) {
	left := n.First().First()
	id := w.declare(facts.Type, left.First().Or(left), n, syntax.Node{})
	defer w.Leave(w.Enter(id))
	w.typeParams(left.Child("type_parameter"))
	target := w.typ(n.Last())
	w.Defs[id].Type, w.Defs[id].Flags = target, w.Defs[id].Flags|facts.Alias
}
