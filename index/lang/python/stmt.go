package python

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

func (w *walker) block(n syntax.Node) {
	for c := range n.Children() {
		w.statement(c)
	}
}

func (w *walker) statement(n syntax.Node) {
	switch n.Type() {
	case "function_definition", "class_definition", "decorated_definition":
		w.definition(n)
	case "import_statement", "import_from_statement":
		w.Simple(n)
		w.imports(n)
	case "expression_statement":
		w.Simple(n)
		w.children(n)
	case "return_statement":
		w.Simple(n)
		if n.First().Ok() {
			w.Results = append(w.Results, w.expr(n.First(), 0))
		}
	case "raise_statement":
		w.Simple(n)
		w.raise(n)
	case "assert_statement":
		w.Simple(n)
		w.children(n)
		w.narrow(n.First(), true)
	case "if_statement", "elif_clause", "while_statement":
		w.conditional(n)
	case "for_statement":
		w.assign(n.Field("left"), w.Of(facts.OpElement, w.expr(n.Field("right"), 0)), syntax.Node{})
		w.Branch(func() { w.block(n.Field("body")) })
		w.statement(n.Field("alternative"))
	case "else_clause", "except_clause", "except_group_clause":
		w.Branch(func() { w.block(n) })
	case "case_clause":
		w.Branch(func() { w.caseClause(n) })
	case "block", "try_statement", "finally_clause", "with_statement", "with_clause", "with_item", "match_statement", "ERROR":
		w.block(n)
	case "type_alias_statement":
		w.typeAlias(n)
	case "global_statement", "nonlocal_statement", "future_import_statement":
	default:
		w.expr(n, 0)
	}
}

func (w *walker) raise(n syntax.Node) {
	raised := n.First()
	use := extract.AsType
	if raised.Is("call") {
		w.call(raised, true)
	} else {
		use.Raised = true
		w.named(raised, use)
	}
	w.expr(raised.Next(), 0)
}

func (w *walker) conditional(n syntax.Node) {
	condition, body := n.Field("condition"), n.Field("consequence").Or(n.Field("body"))
	w.expr(condition, 0)
	w.Branch(func() {
		w.narrow(condition, true)
		w.block(body)
	})
	for c := body.Next(); c.Ok(); c = c.Next() {
		w.Branch(func() {
			w.narrow(condition, false)
			w.statement(c)
		})
	}
	if body.Last().Is("return_statement", "raise_statement", "continue_statement", "break_statement") {
		w.narrow(condition, false)
	}
}

// narrow applies what isinstance tests say when the condition has that outcome.
func (w *walker) narrow(condition syntax.Node, outcome bool) {
	switch condition.Type() {
	case "parenthesized_expression":
		w.narrow(condition.First(), outcome)
	case "not_operator":
		w.narrow(condition.First(), !outcome)
	case "boolean_operator":
		if condition.Has("and") == outcome {
			w.narrow(condition.First(), outcome)
			w.narrow(condition.Last(), outcome)
		}
	case "call":
		subject := condition.Field("arguments").First()
		if outcome && condition.Field("function").Text() == "isinstance" && subject.Is("identifier") {
			w.Narrow(subject.Text(), w.typ(subject.Next()))
		}
	}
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
		if w.frame >= 0 {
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

func (w *walker) assignment(n syntax.Node) facts.NodeID {
	left, right, annotation := n.Field("left"), n.Field("right"), n.Field("type")
	whole := n.Parent()
	if !whole.Is("expression_statement") {
		whole = n
	}
	var value facts.NodeID
	read := func() {
		if value = w.typ(annotation); !annotation.Ok() || !strings.HasSuffix(annotation.Text(), "TypeAlias") && value == 0 {
			value = w.expr(right, 0)
		} else if strings.HasSuffix(annotation.Text(), "TypeAlias") {
			value = w.Of(facts.OpStatic, w.typ(right))
		} else {
			w.expr(right, value)
		}
	}
	if left.Is("identifier") && w.frame < 0 && !right.Is("assignment") {
		id := w.variable(left, whole)
		frame := w.Enter(id)
		w.Outside(read)
		w.Leave(frame)
		if d := &w.Defs[id]; d.NameAt == left.Start() && right.Ok() {
			d.BodyStart, d.BodyEnd = right.Start(), right.End()
		}
		w.settle(id, value, annotation.Ok())
		if left.Text() == "__all__" {
			w.exported(right)
		}
		return value
	}
	read()
	w.assign(left, value, whole)
	if annotation.Ok() && left.Is("identifier") {
		w.Pin(left.Text(), value)
	}
	return value
}

// exported records the names that `__all__` lists as uses.
func (w *walker) exported(list syntax.Node) {
	for item := range list.Children() {
		if name := item.Child("string_content"); name.Ok() {
			w.Use(name, w.Lookup(name.Text(), facts.Any), extract.AsImport)
		}
	}
}

// variable declares a module's or class's variable at its first assignment. Later
// ones are uses.
func (w *walker) variable(name, whole syntax.Node) facts.DefID {
	id, isNew := w.Variable(name.Text(), func() facts.DefID {
		kind := facts.Var
		if w.inClass() {
			kind = facts.Field
		} else if name.Text() == strings.ToUpper(name.Text()) {
			kind = facts.Const
		}
		id := w.declare(kind, name, whole.Or(name), syntax.Node{})
		if !whole.Ok() {
			w.Defs[id].Flags |= facts.Hidden
		} else if name.Parent().Parent() != whole || name.Parent().Field("right").Is("assignment") {
			w.Defs[id].Flags |= facts.Grouped
		}
		w.Defs[id].Type = w.Nothing()
		return id
	})
	if !isNew {
		w.Name(name, facts.Any, extract.AsValue)
	}
	return id
}

func (w *walker) settle(id facts.DefID, value facts.NodeID, annotated bool) {
	switch d := &w.Defs[id]; {
	case w.declared[id]:
	case annotated || d.Type == w.Nothing():
		d.Type, w.declared[id] = value, annotated
	default:
		d.Type = w.Union(d.Type, value)
	}
}

// assign gives a value to a target. whole is the statement that would define it,
// and is absent where the target is only a loop's or a handler's variable.
func (w *walker) assign(target syntax.Node, value facts.NodeID, whole syntax.Node) {
	switch target.Type() {
	case "identifier":
		_, local := w.Local(target.Text())
		switch {
		case local:
			w.Assign(target.Text(), value)
		case w.frame < 0:
			w.settle(w.variable(target, whole), value, false)
		case w.BoundSince(target.Text(), w.frame):
			w.Name(target, facts.Any, extract.AsValue)
		default:
			w.Bind(target.Text(), value)
		}
	case "attribute":
		w.expr(target, 0)
		if owner, _ := w.Local(target.First().Text()); owner != 0 && owner == w.Self(w.class) {
			w.field(target, value, whole.Or(target))
		}
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		i := 0
		for c := range target.Children() {
			w.assign(c, w.Derive(facts.OpNth, i, value), whole)
			i++
		}
	case "list_splat_pattern", "list_splat":
		w.assign(target.First(), w.Builtin("list", value), whole)
	case "as_pattern_target", "parenthesized_expression":
		w.assign(target.First(), value, whole)
	default:
		w.expr(target, 0)
	}
}

// field handles `self.name = value`.
func (w *walker) field(target syntax.Node, value facts.NodeID, whole syntax.Node) {
	name := target.Field("attribute")
	defer w.Leave(w.Enter(w.class))
	id, _ := w.Variable(name.Text(), func() facts.DefID {
		id := w.declare(facts.Field, name, whole, syntax.Node{})
		w.Defs[id].Flags |= facts.Inline
		w.Defs[id].Type = w.Nothing()
		return id
	})
	w.settle(id, value, target.Parent().Field("type").Ok())
}

func (w *walker) caseClause(n syntax.Node) {
	subject := n.Parent().Parent().Field("subject")
	for c := range n.Children() {
		if !c.Is("case_pattern") {
			w.statement(c)
		} else if matched := w.pattern(c, 0); subject.Is("identifier") {
			w.Narrow(subject.Text(), matched)
		}
	}
}

// pattern binds the names in a case pattern, and returns the type that it demands.
func (w *walker) pattern(n syntax.Node, value facts.NodeID) facts.NodeID {
	switch n.Type() {
	case "identifier":
		w.assign(n, value, syntax.Node{})
	case "dotted_name":
		if !n.First().Next().Ok() {
			return w.pattern(n.First(), value)
		}
		w.dotted(n, extract.AsValue)
	case "class_pattern":
		typ := w.Instance(w.dotted(n.First(), extract.AsType))
		for c := n.First().Next(); c.Ok(); c = c.Next() {
			if keyword := c.First(); keyword.Is("keyword_pattern") {
				w.pattern(keyword.First().Next(), w.Select(typ, keyword.First(), facts.Any, extract.AsValue))
			} else {
				w.pattern(c, 0)
			}
		}
		return typ
	case "as_pattern":
		typ := w.pattern(n.First(), value)
		w.pattern(n.Last(), w.First(typ, value))
		return typ
	case "case_pattern":
		return w.pattern(n.First(), value)
	default:
		for c := range n.Children() {
			w.pattern(c, 0)
		}
	}
	return 0
}

func (w *walker) dotted(n syntax.Node, use facts.Use) facts.NodeID {
	value := w.Name(n.First(), facts.Any, use)
	for c := n.First().Next(); c.Ok(); c = c.Next() {
		value = w.Select(value, c, facts.Any, use)
	}
	return value
}
