package script

import (
	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

func (w *walker) statements(list syntax.Node) {
	for c := list.FirstToken(); c.Ok(); c = c.NextToken() {
		if c.Comment() {
			w.docDeclarations(c)
		} else if c.Named() {
			w.statement(c)
		}
	}
}

// hoist brings a block's names into scope before its code is read, and reports
// whether any of them is a definition.
func (w *walker) hoist(block syntax.Node) (definitions bool) {
	for c := range block.Children() {
		switch c.Type() {
		case "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration", "enum_declaration":
			w.Bind(c.Field("name").Text(), extract.Elsewhere)
			definitions = true
		case "interface_declaration", "type_alias_declaration":
			definitions = true
		case "switch_case", "switch_default":
			definitions = w.hoist(c) || definitions
		case "lexical_declaration", "variable_declaration":
			for declarator := range c.Children() {
				if namesFunctionOrClass(declarator) {
					w.Bind(declarator.Field("name").Text(), extract.Elsewhere)
					definitions = true
				} else if c.Is("variable_declaration") {
					w.hoistVar(declarator.Field("name"))
				} else {
					w.hoistPattern(declarator.Field("name"))
				}
			}
		case "if_statement", "for_statement", "while_statement", "try_statement", "statement_block":
			w.hoistVars(c, 0)
		}
	}
	return definitions
}

// hoistVars finds the `var` declarations in nested statements, which outlive their blocks.
func (w *walker) hoistVars(n syntax.Node, depth int) (found bool) {
	if w.withoutVars[n] {
		return false
	}
	for c := range n.Children() {
		if c.Is("variable_declaration") {
			found = true
			for declarator := range c.Children() {
				if !namesFunctionOrClass(declarator) {
					w.hoistVar(declarator.Field("name"))
				}
			}
		} else if c.Is("statement_block", "else_clause", "if_statement", "for_statement", "while_statement", "try_statement") && !w.typed {
			found = w.hoistVars(c, depth+1) || found
		}
	}
	// Each block around a deep one would search it again.
	const deep = 16
	if !found && depth >= deep {
		if w.withoutVars == nil {
			w.withoutVars = map[syntax.Node]bool{}
		}
		w.withoutVars[n] = true
	}
	return found
}

// hoistVar leaves alone a name that the function has already, since `var` declares it only once.
func (w *walker) hoistVar(pattern syntax.Node) {
	if !pattern.Is("identifier") || !w.BoundSince(pattern.Text(), w.functionMark) {
		w.hoistPattern(pattern)
	}
}

func (w *walker) hoistPattern(n syntax.Node) {
	switch n.Type() {
	case "identifier", "shorthand_property_identifier_pattern":
		w.Bind(n.Text(), w.Nothing())
	case "assignment_pattern", "object_assignment_pattern":
		w.hoistPattern(n.First())
	default:
		for c := range n.Children() {
			w.hoistPattern(c)
		}
	}
}

func (w *walker) block(n syntax.Node) {
	defer w.Leave(w.Enter(w.Current))
	inBlock := w.inBlock
	w.inBlock = true
	if w.hoist(n) {
		w.Enter(w.Hide(facts.Scope, "", n.Start(), 0))
	}
	w.statements(n)
	w.inBlock = inBlock
}

func (w *walker) statement(n syntax.Node) {
	switch n.Type() {
	case "import_statement":
		w.importStatement(n)
	case "export_statement":
		w.exportStatement(n)
	case "import_alias":
		w.bindImport(n.First(), w.exprAs(n.Last(), extract.AsImport))
		if n.Parent().Is("export_statement") {
			w.export(n.First().Text(), n.Start(), w.Lookup(n.First().Text(), facts.Any))
		}
	case "ambient_declaration":
		if n.Has("global") {
			w.globalBlock(n.Child("statement_block"))
		} else {
			w.statements(n)
		}
	case "expression_statement", "throw_statement":
		w.Simple(n)
		w.statements(n)
	case "return_statement":
		w.Simple(n)
		if n.First().Ok() {
			value := w.exprWithProperties(n.First(), w.returns)
			w.Results = append(w.Results, value)
		}
	case "statement_block", "for_statement":
		w.block(n)
	case "switch_body", "while_statement", "do_statement":
		w.Branch(func() { w.block(n) })
	case "switch_case", "switch_default":
		w.Branch(func() { w.statements(n) })
	case "if_statement":
		w.conditional(n)
	case "for_in_statement":
		w.Branch(func() { w.forEach(n) })
	case "catch_clause":
		w.Branch(func() {
			w.pattern(n.Field("parameter"), w.typ(n.Field("type")), w.bindLocal)
			w.block(n.Field("body"))
		})
	case "ERROR", "else_clause", "try_statement", "finally_clause", "labeled_statement":
		w.statements(n)
	case "switch_statement":
		w.traceCases(n.Field("body"), w.expr(n.Field("value"), 0))
		w.statement(n.Field("body"))
	default:
		if !w.declaration(n) {
			w.expr(n, 0)
		}
	}
}

func (w *walker) bindLocal(name syntax.Node, value facts.NodeID) { w.Bind(name.Text(), value) }

func (w *walker) forEach(n syntax.Node) {
	item := w.Of(facts.OpElement, w.expr(n.Field("right"), 0))
	if n.Has("in") {
		item = w.Builtin("String")
	}
	if n.Field("kind").Ok() {
		w.pattern(n.Field("left"), item, w.bindLocal)
	} else {
		w.pattern(n.Field("left"), item, w.reassign)
	}
	w.statement(n.Field("body"))
}

// conditional walks an if. A body that always leaves proves the opposite of its condition
// for the code after it:
//
//	if (!(x instanceof File)) return;
//	x.close(); // a File's
func (w *walker) conditional(n syntax.Node) {
	condition, body := n.Field("condition"), n.Field("consequence")
	w.expr(condition, 0)
	w.branchWhen(condition, true, func() { w.statement(body) })
	w.branchWhen(condition, false, func() { w.statement(n.Field("alternative")) })
	if body.Is("statement_block") {
		body = body.Last()
	}
	if body.Is("return_statement", "throw_statement", "continue_statement", "break_statement") {
		w.narrow(condition, false)
	}
}

// branchWhen walks code that runs only if the condition has that outcome.
func (w *walker) branchWhen(condition syntax.Node, outcome bool, walk func()) {
	w.Branch(func() {
		w.narrow(condition, outcome)
		walk()
	})
}

// narrow applies what instanceof tests say when the condition has that outcome.
func (w *walker) narrow(condition syntax.Node, outcome bool) {
	switch operator := condition.Field("operator").Type(); {
	case condition.Is("parenthesized_expression"):
		w.narrow(condition.First(), outcome)
	case operator == "!":
		w.narrow(condition.First(), !outcome)
	case operator == "&&" && outcome, // both sides hold
		operator == "||" && !outcome: // neither does
		w.narrow(condition.First(), outcome)
		w.narrow(condition.Last(), outcome)
	case operator == "instanceof" && outcome && condition.Last().Is("identifier", "member_expression"):
		w.Narrow(condition.First().Text(), w.Instance(w.exprAs(condition.Last(), extract.AsType)))
	}
}

// pattern takes a value apart, and passes bind each name with its part.
func (w *walker) pattern(n syntax.Node, value facts.NodeID, bind func(name syntax.Node, value facts.NodeID)) {
	switch n.Type() {
	case "identifier":
		bind(n, value)
	case "shorthand_property_identifier_pattern":
		bind(n, w.Select(value, n, facts.Any, facts.Use{Relation: facts.AsValue, Shorthand: true}))
	case "pair_pattern":
		var part facts.NodeID
		if key := n.First(); key.Is("property_identifier") {
			part = w.Select(value, key, facts.Any, extract.AsValue)
		} else {
			w.expr(key, 0)
		}
		w.pattern(n.Last(), part, bind)
	case "assignment_pattern", "object_assignment_pattern":
		fallback := value
		if n.First().Is("shorthand_property_identifier_pattern") {
			fallback = w.Member(value, n.First().Text(), facts.Any)
		}
		w.expr(n.Last(), fallback)
		w.pattern(n.First(), value, bind)
	case "object_pattern", "rest_pattern":
		for c := range n.Children() {
			w.pattern(c, value, bind)
		}
	case "array_pattern":
		i := 0
		for c := n.FirstToken(); c.Ok(); c = c.NextToken() {
			if c.Is(",") {
				i++
			} else if c.Is("rest_pattern") {
				w.pattern(c, value, bind)
			} else if c.Named() {
				w.pattern(c, w.Derive(facts.OpNth, i, value), bind)
			}
		}
	default:
		w.expr(n, 0)
	}
}

func (w *walker) reassign(name syntax.Node, value facts.NodeID) {
	w.Name(name, facts.Values, extract.AsValue)
	w.Assign(name.Text(), value)
}
