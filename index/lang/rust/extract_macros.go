package rust

import (
	"bytes"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// The grammar sees a macro's input as bare tokens. Most inputs are Rust all the
// same, so they are parsed again: as arguments, or as the content of a block. What
// parses as neither is scanned for paths and method calls.

// deepestMacro bounds re-parsing, which repeats at every level of nesting.
const deepestMacro = 8

// reparse parses the content of a token tree between before and after, at its place in the
// file. The result is absent if that is not valid Rust.
func (w *walker) reparse(tokens syntax.Node, before, after string) syntax.Node {
	if w.reparsed >= deepestMacro || tokens.End()-tokens.Start() < 2 {
		return syntax.Node{}
	}
	inner := w.Text[tokens.Start()+1 : tokens.End()-1]
	input := append(append([]byte(before), inner...), after...)
	content := input[len(before) : len(before)+len(inner)]
	if bytes.IndexByte(content, '$') >= 0 {
		maskMetavariables(content)
	}
	if bytes.Contains(content, []byte("impl<>")) { // for a macro that demands the brackets
		copy(content, bytes.ReplaceAll(content, []byte("impl<>"), []byte("impl  ")))
	}
	root := Grammar.Parse(w.Text, input, tokens.Start()+1-int32(len(before))).Root()
	if root.Broken() {
		return syntax.Node{}
	}
	w.FindWrites(root)
	return root.First().First()
}

// maskMetavariables turns a macro's transcriber into ordinary Rust: `$x` becomes an
// identifier, and a repetition becomes one copy of its content.
func maskMetavariables(text []byte) {
	var open []bool // for each open parenthesis, whether it starts a repetition
	for i := 0; i < len(text); i++ {
		switch {
		case bytes.HasPrefix(text[i:], []byte("$(")):
			extract.Blank(text[i : i+2])
			open = append(open, true)
		case text[i] == '$':
			text[i] = '_'
		case text[i] == '(':
			open = append(open, false)
		case text[i] == ')' && len(open) > 0:
			if open[len(open)-1] {
				// The operator follows at once, or after a separator: `)*`, `),*`, `)&&+`.
				operator := bytes.IndexAny(text[i+1:min(i+4, len(text))], "*+?")
				extract.Blank(text[i : i+2+operator])
			}
			open = open[:len(open)-1]
		}
	}
}

// asBlock lets the last static go without its semicolon, as thread_local! does.
func (w *walker) asBlock(tokens syntax.Node) syntax.Node {
	if tokens.Has("static") && !tokens.Last().NextToken().Is(";") {
		if block := w.reparse(tokens, "{", "\n;}"); block.Ok() {
			return block
		}
	}
	return w.reparse(tokens, "{", "\n}")
}

// inMacro walks what reparse gave, one level deeper.
func (w *walker) inMacro(walk func()) {
	w.reparsed++
	walk()
	w.reparsed--
}

// itemMacro handles an invocation where items stand. It brings in the items in its
// input, and those in the macro's own rules.
func (w *walker) itemMacro(n syntax.Node) {
	name, tokens := w.path(n.Field("macro"), facts.Macros, extract.AsCall(facts.AnyArgs)), n.Child("token_tree")
	if !w.directlyIn(facts.Impl, facts.Trait) {
		w.Variable(n.Field("macro").Text()+"!", func() facts.DefID {
			id := w.Hide(facts.Import, "*", n.Start(), name)
			w.Defs[id].Flags |= facts.Exported | facts.Static
			return id
		})
	}
	w.formatCaptures(tokens)
	first := len(w.Defs)
	if name := headName(n.Field("macro")); name == "cfg_if" || name == "cfg_select" {
		w.branches(tokens)
		return
	}
	w.macroInput(tokens, w.items)
	if !strings.HasSuffix(n.Field("macro").Text(), "thread_local") {
		return
	}
	for i := first; i < len(w.Defs); i++ {
		if d := &w.Defs[i]; d.Kind == facts.Var {
			d.Type = w.Builtin("LocalKey", d.Type)
		}
	}
}

// branches walks the input of cfg_if! or cfg_select!: conditions, each with the items that it declares.
func (w *walker) branches(tokens syntax.Node) {
	for c := range tokens.Children() {
		if !c.Is("token_tree") || !strings.HasPrefix(c.Text(), "{") {
			w.PassOver(c)
		} else if block := w.asBlock(c); block.Ok() {
			w.inMacro(func() { w.items(block) })
		} else {
			w.scan(c, false)
		}
	}
}

// macro is the value of an invocation in an expression. Those of the standard library are known by name.
func (w *walker) macro(n syntax.Node) facts.NodeID {
	name := n.Field("macro")
	callee := w.path(name, facts.Macros, extract.AsCall(facts.AnyArgs))
	if !isTemplate(n.Child("token_tree")) {
		w.formatCaptures(n.Child("token_tree"))
	}
	var values []facts.NodeID
	w.macroInput(n.Child("token_tree"), func(list syntax.Node) {
		if list.Is("block") {
			values = append(values, w.block(list, 0))
		} else {
			values = w.children(list)
		}
	})
	if isPinMacro(n) && !n.Parent().Is("let_declaration") { // pin!(a, b) declares each of them again
		for local := range n.Child("token_tree").Children() {
			w.notePinned(local.Text(), true)
		}
	}
	switch name.Field("name").Or(name).Text() {
	case "vec":
		return w.Builtin("Vec", firstValue(values))
	case "format":
		return w.Builtin("String")
	case "dbg", "pin":
		return firstValue(values)
	case "ready":
		return w.Of(facts.OpAwait, firstValue(values))
	case "panic", "unreachable", "todo", "unimplemented":
		return 0
	}
	return w.Call(callee, firstValue(values))
}

// macroInput passes walk the input as a block or an argument list, or scans it.
func (w *walker) macroInput(tokens syntax.Node, walk func(list syntax.Node)) {
	switch {
	case !tokens.First().Ok():
		return
	case isTemplate(tokens):
		w.scan(tokens, true)
		return
	case !tokens.Has(";") && !tokens.Has("fn", "struct", "impl", "enum", "use", "mod", "trait", "type"):
		if args := w.reparse(tokens, "f(", "\n);").Field("arguments"); args.Ok() {
			w.inMacro(func() { walk(args) })
			return
		}
	}
	if block := w.asBlock(tokens); block.Ok() {
		w.inMacro(func() { walk(block) })
	} else {
		w.scan(tokens, false)
	}
}

func (w *walker) macroRules(n syntax.Node) {
	id, frame := w.declare(facts.Macro, n, syntax.Node{})
	defer w.Leave(frame)
	w.Defs[id].BodyStart, w.Defs[id].BodyEnd = n.Child("{", "(", "[").Start(), n.End()
	for attribute := range attributes(n) {
		if attribute.First().Text() == "macro_export" {
			w.Defs[id].Flags |= facts.Exported
		}
	}
	for rule := range n.Children() {
		body := rule.Field("right")
		if !body.First().Ok() {
			continue
		}
		if block := w.asBlock(body); block.Ok() {
			w.inMacro(func() { w.items(block) })
			if unwrapsArgument(block) {
				w.Defs[id].Flags |= facts.Alias
			}
		} else {
			w.scan(body, false)
		}
	}
}

// unwrapsArgument reports whether a macro's rule is `?` spelled out, so that types can
// carry through it:
//
//	($e:expr) => { match $e { Ok(v) => v, Err(e) => return Err(e) } };
func unwrapsArgument(body syntax.Node) bool {
	for body.Is("expression_statement", "block") {
		body = body.Last()
	}
	if !body.Is("match_expression") || !strings.HasPrefix(body.Field("value").Text(), "$") {
		return false
	}
	arm := body.Field("body").First()
	pattern := arm.Field("pattern").First()
	variant := headName(pattern.First())
	return (variant == "Ok" || variant == "Some") && pattern.Last().Text() == arm.Field("value").Text()
}
