package table

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// The forms of calls, and of the lambdas that are passed to them.

// An Argument is one of a call's, without the syntax around it.
type Argument struct {
	Value syntax.Node
	Label string
	// Spread says that it stands for any number of arguments.
	Spread bool
	// Trailing says that it is a lambda after the closing bracket.
	Trailing bool
}

// LabelledArgument reads the node n around an argument's value, in which `label:` or `label =` may come first.
func LabelledArgument(n, value syntax.Node) Argument {
	if !value.Ok() {
		return Argument{Value: n}
	}
	if value == n.First() || !n.Has(":", "=") {
		return Argument{Value: value}
	}
	return Argument{Value: value, Label: strings.Trim(n.First().Text(), "`")}
}

func (w *Walker) readArgument(n syntax.Node) Argument {
	a := Argument{Value: n}
	if read := w.dialect.Calls.Argument; read != nil {
		a = read(n)
	}
	a.Spread = a.Spread || a.Value.Is(w.dialect.Calls.Spreads...)
	return a
}

func (w *Walker) isLambda(n syntax.Node) bool { return n.Is(w.dialect.Calls.Lambdas...) }

// TakesExpectedType reports whether an expression takes its type from where it stands. As an argument, it is walked after the others.
func (w *Walker) TakesExpectedType(n syntax.Node) bool {
	takes := w.dialect.Calls.TakesExpectedType
	return w.isLambda(n) || takes != nil && takes(n)
}

// Invoke records a call, and walks its arguments.
func (w *Walker) Invoke(callee Term, args []syntax.Node) Term {
	call := w.arguments(callee.Value, args, func(value facts.NodeID, use facts.Use) { w.Use(callee.Name, value, use) })
	if len(callee.Args) > 0 && Capitalised(callee.Name.Text()) && w.Node(callee.Value).Space == facts.Types {
		return Term{Value: w.Instance(callee.Value, callee.Args...)}
	}
	return Term{Value: call}
}

// arguments walks those of a call, hands the reference to record, and gives the call's
// result. Their values are kept only in a language where they can choose an overload.
func (w *Walker) arguments(callee facts.NodeID, list []syntax.Node, record func(facts.NodeID, facts.Use)) facts.NodeID {
	outer := w.Space
	w.Space = facts.Any
	defer func() { w.Space = outer }()
	args, values, spread := make([]Argument, len(list)), make([]facts.NodeID, len(list)), false
	for i, n := range list {
		a := w.readArgument(n)
		args[i], spread = a, spread || a.Spread
		if w.isLambda(a.Value) {
			values[i] = w.Func(nil, 0)
		} else if !w.TakesExpectedType(a.Value) {
			values[i] = w.Value(a.Value)
		}
		switch {
		case !w.Overloads():
			values[i] = 0
		case a.Trailing:
			values[i] = w.Param(a.Label, values[i], facts.Trailing)
		case a.Label != "":
			values[i] = w.Param(a.Label, values[i], facts.Any)
		}
	}
	call := w.Call(callee, values...)
	if spread {
		record(callee, extract.AsCall(facts.AnyArgs))
	} else {
		record(call, extract.AsCall(len(args)))
	}
	for i, a := range args {
		if w.TakesExpectedType(a.Value) {
			w.ValueAs(a.Value, w.Argument(call, i, 0))
		}
	}
	return call
}

// expectedType is the type that is expected of the expression that starts at an offset.
type expectedType struct {
	at  int32
	typ facts.NodeID
}

// Expect notes the type that is expected of n, which is about to be walked. It replaces any earlier expectation.
func (w *Walker) Expect(n syntax.Node, typ facts.NodeID) { w.expected = expectedType{n.Start(), typ} }

// ValueAs walks an expression where a type is expected.
func (w *Walker) ValueAs(n syntax.Node, typ facts.NodeID) facts.NodeID {
	w.Expect(n, typ)
	return w.Value(n)
}

// Expected is the type that is expected of n, if that is known.
func (w *Walker) Expected(n syntax.Node) facts.NodeID {
	if n.Start() == w.expected.at {
		return w.expected.typ
	}
	return 0
}

// Return walks the statement that returns a value.
func Return(w *Walker, n syntax.Node) Term {
	w.Simple(n)
	for c := range n.Children() {
		w.ValueAs(c, w.Result)
	}
	return Term{}
}

// Call is callee(arguments).
func Call(callee, arguments string) Form {
	return func(w *Walker, n syntax.Node) Term {
		return w.Invoke(w.TermIn(facts.Any, At(n, callee)), At(n, arguments).All())
	}
}

// Construct is `new T(...)`.
func Construct(typ, arguments string) Form {
	return func(w *Walker, n syntax.Node) Term {
		t, list := At(n, typ), At(n, arguments)
		w.Except(n, t, list)
		return w.Invoke(w.TermIn(facts.Types, t), list.All())
	}
}

// CallConstructor records a call of a constructor that does not spell its class, such as one
// constructor's call of its parent's.
func (w *Walker) CallConstructor(keyword syntax.Node, class facts.NodeID, args []syntax.Node) {
	w.arguments(w.Op(facts.OpStatic, class, 0), args, func(value facts.NodeID, use facts.Use) {
		w.Refer(facts.Unspelled, keyword.Start(), value, use)
	})
}

// MayCallConstructor records that a constructor is run, with arguments that are not written there.
func (w *Walker) MayCallConstructor(keyword syntax.Node, class facts.NodeID) {
	w.Refer(facts.Unspelled, keyword.Start(), w.Op(facts.OpStatic, class, 0), extract.AsCall(facts.AnyArgs))
}

// SuffixCall holds the node types of a grammar in which a call is a callee and a suffix, and a trailing lambda may be a suffix of its own.
type SuffixCall struct {
	Call, Arguments, TypeArguments string
	Lambdas                        []string
}

// Split takes a call apart. It makes one call of `f(a) { b }`, which the grammar reads as two.
func (s *SuffixCall) Split(w *Walker, n syntax.Node) (callee syntax.Node, args []syntax.Node, generics []facts.NodeID) {
	for {
		suffix := n.Last()
		generics = append(generics, w.Types(suffix.Child(s.TypeArguments))...)
		args = slices.Concat(suffix.Child(s.Arguments).All(), suffix.All(s.Lambdas...), args)
		n = n.First()
		isSubscript := strings.HasPrefix(n.Last().Text(), "[")
		if !n.Is(s.Call) || suffix.Has(s.Arguments) || isSubscript {
			return n, args, generics
		}
	}
}

// FunctionType is a type whose values are called.
func (w *Walker) FunctionType(params []facts.NodeID, result facts.NodeID) Term {
	return Term{Value: w.Of(facts.OpStatic, w.Func(params, result))}
}

// InLambda walks the body of an unnamed function. Its parameters that have no type
// take the one that is expected of them.
func (w *Walker) InLambda(n syntax.Node, walk func(input func(i int) facts.NodeID)) {
	expected := w.Expected(n)
	w.Inside(w.Current, true, func() {
		w.Result = 0
		walk(func(i int) facts.NodeID { return w.Derive(facts.OpInput, i, expected) })
	})
}

// blockReceiver stands for a block that may be run on a receiver of its own.
type blockReceiver struct {
	// scope stands for the block, among the scopes that names are looked up in.
	scope facts.DefID
	// in is the definition that the block is in. What the block declares belongs to that one.
	in facts.DefID
}

// InBlock walks such a block. value is its receiver if that is known here, and otherwise the
// call that the block is passed to, whose target says whether there is one.
func (w *Walker) InBlock(block syntax.Node, value facts.NodeID, isReceiver bool, walk func()) {
	outer, self, current := w.block, w.Receiver, w.Current
	if outer.scope != facts.NoDef && outer.in == current {
		w.Current = outer.scope
	}
	w.block = blockReceiver{w.Hide(facts.Scope, "", block.Start(), value), current}
	w.Current = current
	if isReceiver {
		w.Defs[w.block.scope].Flags |= facts.Receiver
		w.Receiver = value
	}
	walk()
	w.block, w.Receiver = outer, self
}

// Lookup starts at the innermost block that may have a receiver of its own.
func (w *Walker) Lookup(name string, space facts.Space) facts.NodeID {
	if w.block.scope != facts.NoDef && w.block.in == w.Current {
		return w.Named(facts.OpName, space, name, w.DefNode(w.block.scope), 0)
	}
	return w.Walker.Lookup(name, space)
}
