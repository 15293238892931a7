package rust

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

func (w *walker) children(n syntax.Node) []facts.NodeID {
	var values []facts.NodeID
	for c := range n.Children() {
		values = append(values, w.expr(c, 0))
	}
	return values
}

// statements walks a block's content, and returns its value.
func (w *walker) statements(block syntax.Node, expected facts.NodeID) (value facts.NodeID) {
	for c := range block.Children() {
		if c.Is("let_declaration") || !holdsBlock(c) && !holdsBlock(c.First()) {
			w.Simple(c)
		}
		if c.Next().Ok() || c.Has(";") {
			w.expr(c, 0)
		} else {
			value = w.expr(c, expected)
		}
	}
	return value
}

func holdsBlock(n syntax.Node) bool { return n.Has("block", "match_block") }

// block gives the items that a block declares a scope of their own.
func (w *walker) block(n syntax.Node, expected facts.NodeID) facts.NodeID {
	scope := w.Current
	for c := range n.Children() {
		if isItem(c) {
			scope = w.Hide(facts.Scope, "", n.Start(), 0)
			break
		}
	}
	defer w.Leave(w.Enter(scope))
	return w.statements(n, expected)
}

// expr walks an expression, a statement or an item.
func (w *walker) expr(n syntax.Node, expected facts.NodeID) facts.NodeID {
	switch n.Type() {
	case "":
	case "label", "lifetime":
		w.PassOver(n)
	case "attribute_item", "inner_attribute_item":
		w.attribute(n)
	case "self":
		return w.selfValue()
	case "identifier", "scoped_identifier", "generic_function":
		return w.path(n, facts.Values, extract.AsValue)
	case "field_expression":
		return w.pathStep(w.expr(n.First(), 0), n.Field("field"), facts.Fields, extract.AsValue)
	case "call_expression":
		return w.call(n, expected)
	case "macro_invocation":
		return w.macro(n)
	case "struct_expression":
		return w.structLiteral(n)
	case "closure_expression":
		return w.closure(n, expected)
	case "block":
		return w.block(n, expected)
	case "expression_statement", "parenthesized_expression", "reference_expression", "unsafe_block", "async_block", "const_block", "else_clause":
		return w.expr(n.Last(), expected)
	case "unary_expression":
		return w.expr(n.Last(), 0)
	case "try_expression":
		return w.Of(facts.OpUnwrap, w.expr(n.First(), 0))
	case "await_expression":
		return w.Of(facts.OpAwait, w.expr(n.First(), 0))
	case "type_cast_expression":
		w.expr(n.First(), 0)
		return w.typ(n.Last())
	case "index_expression":
		values := w.children(n)
		if n.Last().Is("range_expression") {
			return values[0]
		}
		return w.Of(facts.OpIndex, values[0])
	case "tuple_expression", "unit_expression":
		return w.Tuple(w.children(n)...)
	case "array_expression":
		return w.Builtin("slice", firstValue(w.children(n)))
	case "range_expression":
		return w.Builtin("Iterator", w.First(firstValue(w.children(n)), w.Builtin("usize")))
	case "binary_expression":
		left := firstValue(w.children(n))
		if n.Has("==", "!=", "<", ">", "<=", ">=", "&&", "||") {
			return w.Builtin("bool")
		}
		return left
	case "string_literal", "raw_string_literal":
		return w.Builtin("str")
	case "integer_literal", "float_literal", "boolean_literal", "char_literal":
		return w.Builtin(literalType(n))
	case "return_expression":
		w.expr(n.First(), w.returns)
	case "let_declaration", "let_condition":
		w.let(n)
	case "if_expression":
		frame := w.Enter(w.Current)
		w.expr(n.Field("condition"), 0)
		value := w.expr(n.Field("consequence"), expected)
		w.Leave(frame)
		return w.First(value, w.expr(n.Field("alternative"), expected))
	case "assignment_expression":
		w.assignment(n)
	case "loop_expression":
		return w.loop(n)
	case "break_expression":
		if value := firstValue(w.children(n)); !n.Has("label") {
			w.broken = w.First(w.broken, value)
		}
	case "while_expression":
		defer w.Leave(w.Enter(w.Current))
		w.children(n)
	case "for_expression":
		defer w.Leave(w.Enter(w.Current))
		w.pattern(n.Field("pattern"), w.Of(facts.OpElement, w.expr(n.Field("value"), 0)))
		w.expr(n.Field("body"), 0)
	case "match_expression":
		return w.match(n, expected)
	case "type_identifier", "scoped_type_identifier", "generic_type":
		w.typ(n)
	default:
		if isItem(n) {
			w.item(n)
		} else {
			w.children(n)
		}
	}
	return 0
}

func firstValue(values []facts.NodeID) facts.NodeID {
	if len(values) == 0 {
		return 0
	}
	return values[0]
}

func literalType(n syntax.Node) string {
	switch text := n.Text(); n.Type() {
	case "boolean_literal":
		return "bool"
	case "char_literal":
		return "char"
	case "float_literal":
		return "f64"
	default:
		if i := strings.IndexAny(text, "iu"); i >= 0 { // a suffix, as in 1u8
			return text[i:]
		}
		return "i32"
	}
}

func (w *walker) let(n syntax.Node) {
	declared := w.typ(n.Field("type"))
	value := w.expr(n.Field("value"), declared)
	w.expr(n.Field("alternative"), 0)
	if declared != 0 && strings.Contains(n.Field("type").Text(), "<_") && value != 0 {
		declared = w.First(value, declared) // `Vec<_>` leaves the interesting part to the value
	}
	if declared == 0 {
		declared = value
	}
	w.pattern(n.Field("pattern"), declared)
	w.notePinned(n.Field("pattern").Text(), isPinMacro(n.Field("value")))
}

// assignment gives a type to a local that was declared without one: `let reader; reader = open();`
func (w *walker) assignment(n syntax.Node) {
	left := n.Field("left")
	known, value := w.expr(left, 0), w.expr(n.Field("right"), 0)
	if known == 0 && left.Is("identifier") {
		w.Assign(left.Text(), value)
	}
}

// loop is the value that a loop is left with.
func (w *walker) loop(n syntax.Node) (value facts.NodeID) {
	outer := w.broken
	w.broken = 0
	w.children(n)
	value, w.broken = w.broken, outer
	return value
}

func (w *walker) match(n syntax.Node, expected facts.NodeID) (value facts.NodeID) {
	subject := w.expr(n.Field("value"), 0)
	arms := 0
	for arm := range n.Field("body").Children() {
		frame := w.Enter(w.Current)
		w.Simple(arm)
		w.pattern(arm.Field("pattern"), subject)
		// All arms have one type, so the first few are evidence enough.
		if result := w.expr(arm.Field("value").Or(arm), expected); result != 0 && arms < 3 {
			value = w.First(value, result)
			arms++
		}
		w.Leave(frame)
	}
	return value
}

func (w *walker) callee(n syntax.Node, use facts.Use) facts.NodeID {
	switch n.Type() {
	case "field_expression":
		return w.pathStep(w.receiver(n.First(), n.Field("field").Text()), n.Field("field"), facts.Methods, use)
	case "identifier", "scoped_identifier", "generic_function":
		return w.path(n, facts.Values, use)
	}
	return w.expr(n, 0)
}

func (w *walker) call(n syntax.Node, expected facts.NodeID) facts.NodeID {
	var args []syntax.Node
	for c := range n.Field("arguments").Children() {
		if c.Is("attribute_item") {
			w.attribute(c)
		} else {
			args = append(args, c)
		}
	}
	function := n.Field("function")
	use := extract.AsCall(len(args))
	if function.Is("scoped_identifier") {
		// `Trait::method(x)` means the method of x's type, so the reference needs the arguments.
		name := function.Field("name")
		if head := function.Field("path"); head.Ok() && !strings.HasPrefix(name.Text(), "$") {
			callee := w.Member(w.path(head, facts.Types, extract.AsType), name.Text(), facts.Values)
			value := w.Use(name, w.Arguments(callee, args, isClosure, w.expr), use)
			if strings.HasPrefix(name.Text(), "into_inner") && head.Text() == "Pin" && len(args) == 1 && args[0].Is("self") {
				return w.selfValue() // which stands for `self: Pin<&mut Self>` too
			}
			return w.First(value, expected)
		}
	}
	return w.Arguments(w.callee(function, use), args, isClosure, w.expr)
}

func isClosure(n syntax.Node) bool { return n.Is("closure_expression") }

func (w *walker) structLiteral(n syntax.Node) facts.NodeID {
	name := w.path(n.Field("name"), facts.Types, extract.AsCall(facts.AnyArgs))
	payload := w.Op(facts.OpPayload, name, 0)
	var fields []facts.NodeID
	for c := range n.Field("body").Children() {
		switch c.Type() {
		case "field_initializer":
			field := w.pathStep(payload, c.Field("field"), facts.Fields, extract.AsValue)
			fields = append(fields, w.Param(c.Field("field").Text(), w.expr(c.Field("value"), field), facts.Any))
		case "shorthand_field_initializer":
			use := facts.Use{Relation: facts.AsValue, Shorthand: true}
			w.pathStep(payload, c.Last(), facts.Fields, use)
			fields = append(fields, w.Param(c.Last().Text(), w.Name(c.Last(), facts.Values, use), facts.Any))
		default:
			w.expr(c, 0)
		}
	}
	return w.Call(name, fields...)
}

func (w *walker) closure(n syntax.Node, expected facts.NodeID) facts.NodeID {
	defer w.Leave(w.Enter(w.Current))
	var params []facts.NodeID
	for p := n.Field("parameters").FirstToken(); p.Ok(); p = p.NextToken() {
		if p.Is("|", ",") || p.Comment() {
			continue
		}
		value := w.Derive(facts.OpInput, len(params), expected)
		pattern := p
		if p.Is("parameter") {
			value, pattern = w.First(w.typ(p.Field("type")), value), p.Field("pattern")
		}
		params = append(params, value)
		w.pattern(pattern, value)
	}
	outer := w.returns
	w.returns = w.typ(n.Field("return_type"))
	result := w.First(w.returns, w.expr(n.Field("body"), 0))
	w.returns = outer
	return w.Func(params, result)
}
