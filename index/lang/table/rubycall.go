package table

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
)

func rubyCall(w *walker, n node) term {
	receiver, method, block := n.Field("receiver"), n.Field("method"), n.Field("block")
	word, args := method.Text(), all(n.Field("arguments"))
	if !receiver.Ok() && w.inType() && len(args) > 0 && args[0].Is("simple_symbol") {
		switch word {
		case "attr_reader", "attr_writer", "attr_accessor", "attr":
			for _, symbol := range all(n.Field("arguments"), "simple_symbol") {
				w.rubyAttribute(symbol, n, word)
			}
			return term{}
		case "alias_method", "define_method":
			w.rubyAttribute(args[0], n, word)
			args = args[1:]
		}
	}
	if word == "autoload" && len(args) == 2 && args[0].Is("simple_symbol") {
		constant := args[0].Text()[1:]
		w.Refer(constant, args[0].Start()+1, w.Lookup(constant, facts.Any), extract.AsImport)
		args[0] = node{}
	}
	args = w.rubyArguments(args)
	var owner facts.NodeID
	var result term
	switch {
	case method.Is("super"):
		for _, arg := range args {
			w.value(arg)
		}
		result = rubySuper(w, method)
	case word == "new" && receiver.Is("constant", "scope_resolution"):
		result = w.invoke(w.term(receiver), args)
	case word == "new" && (!receiver.Ok() || receiver.Text() == "self" || receiver.Text() == "self.class") && w.self != 0:
		w.delegate(method, w.Instance(w.self), args)
		result = term{value: w.Instance(w.self)}
	case !receiver.Ok():
		owner, result = w.rubySelf(), w.invoke(term{value: w.Lookup(word, facts.Any), name: method}, args)
	default:
		owner = w.value(receiver)
		result = w.invoke(w.member(owner, method), args)
	}
	if block.Ok() {
		return w.rubyBlock(n, owner, result)
	}
	return result
}

// rubyArguments leaves the arguments that count: a block is none, and keywords are one together.
func (w *walker) rubyArguments(args []node) (counted []node) {
	for i, arg := range args {
		symbol := arg
		if arg.Is("block_argument") {
			symbol = arg.First()
		}
		if symbol.Is("simple_symbol") {
			w.rubySymbol(symbol, 0)
		}
		if arg.Is("block_argument") || arg.Is("pair") && i > 0 && args[i-1].Is("pair") {
			w.value(arg)
		} else {
			counted = append(counted, arg)
		}
	}
	return counted
}

// evaluates reports whether a method runs its block with its own receiver as self.
func evaluates(method string) bool {
	return slices.Contains([]string{"instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec"}, method)
}

// rubyBlock walks the block of a call, which has the given receiver and result.
func (w *walker) rubyBlock(n node, owner facts.NodeID, result term) term {
	receiver, word, block := n.Field("receiver"), n.Field("method").Text(), n.Field("block")
	walk := func() { w.value(block) }
	makesClass := word == "new" && slices.Contains([]string{"Class", "Module", "Struct"}, receiver.Text()) || word == "define" && receiver.Text() == "Data"
	switch first := n.Field("arguments").First(); {
	case makesClass:
		var parent facts.NodeID
		if receiver.Text() == "Class" && first.Is("constant") {
			parent = w.Instance(w.Lookup(first.Text(), facts.Any))
		}
		return term{value: w.DefNode(w.rubyUnnamed(block, parent, first.Ok() && receiver.Text() == "Class"))}
	case evaluates(word) && block.Field("body").Has("method"):
		w.rubyUnnamed(block, w.Instance(owner), true)
	case evaluates(word):
		w.lend(block, owner, true, walk)
	case w.Test && !receiver.Ok() && first.Is("string") && slices.Contains([]string{"it", "specify", "test", "scenario"}, word):
		w.inside(w.example(n, first, block), true, walk)
	case w.Test && (word == "describe" || word == "context") && slices.ContainsFunc(all(block.Field("body")), rubyDeclares):
		w.rubyUnnamed(block, w.Instance(w.self), w.self != 0)
	case word == "define_method" && !receiver.Ok():
		w.lend(block, w.Instance(w.self), true, walk)
	case w.Node(result.value).Op == facts.OpCall:
		w.lend(block, result.value, false, walk)
	default:
		walk()
	}
	return result
}

func rubyDeclares(n node) bool { return n.Is("method", "singleton_method") }

// rubyUnnamed walks a block that is the body of a class without a name.
func (w *walker) rubyUnnamed(block node, parent facts.NodeID, hasParent bool) facts.DefID {
	id := w.Unnamed(block, false)
	w.inside(id, false, func() {
		w.signature(facts.NoDef, all(block.Field("parameters")), rubyParam, 0)
		var supers []facts.NodeID
		if hasParent {
			supers = append(supers, parent)
		}
		w.rubyBody(id, block.Field("body"), supers)
	})
	return id
}

// rubyLent finds what a method evaluates its block with, if it does.
func (w *walker) rubyLent(body, block node) (receiver facts.NodeID, lends bool) {
	if !strings.Contains(body.Text(), "_e") && !strings.Contains(body.Text(), "define_method") {
		return 0, false
	}
	for _, passed := range leaves(body, "block_argument") {
		call := passed.Parent().Parent()
		switch word := call.Field("method").Text(); {
		case passed.Text() != block.Text():
		case evaluates(word) && (!call.Field("receiver").Ok() || call.Field("receiver").Is("self")):
			return w.self, true
		case evaluates(word), word == "define_method":
			return 0, true
		}
	}
	return 0, false
}
