package table

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
)

// The forms of calls, and of the lambdas that are passed to them.

// An argument is one of a call's, without the syntax around it.
type argument struct {
	value node
	label string
	// spread says that it stands for any number of arguments.
	spread   bool
	trailing bool
}

func readArgument(n node) (a argument) {
	switch a.value = n; {
	case n.Is("value_argument", "argument") && n.First().Ok(), n.Is("assignment_expression") && n.Parent().Is("arguments") && n.First().Is("identifier"):
		a.value = n.Child("this").Or(n.Last())
		if a.value != n.First() && n.Has(":", "=") {
			a.label = strings.Trim(n.First().Text(), "`")
		}
	case n.Is("annotated_lambda"):
		a.value, a.trailing = n.Last(), true
	case n.Is("lambda_literal"):
		if a.trailing = true; n.PreviousToken().Is(":") {
			a.label = n.PreviousToken().PreviousToken().Text()
		}
	case n.Is("block") && n.First().Is("lambda_expression") && n.First() == n.Last():
		a.value = n.First()
	}
	a.spread = a.value.Is("spread_expression", "variadic_unpacking", "variadic_placeholder", "parameter_pack_expansion",
		"splat_argument", "hash_splat_argument", "forward_argument", "value_argument_label") || a.value.Has("repeated_parameter_type")
	return a
}

func isLambda(n node) bool {
	return n.Is("lambda_literal", "lambda_expression", "anonymous_method_expression")
}

// late reports whether an expression takes its type from where it stands.
func late(n node) bool {
	return isLambda(n) || n.Is("implicit_object_creation_expression") || strings.HasPrefix(n.Text(), ".") && !n.Is("real_literal")
}

// invoke records a call, and walks its arguments.
func (w *walker) invoke(callee term, args []node) term {
	call := w.arguments(callee.value, args, func(value facts.NodeID, use facts.Use) { w.Use(callee.name, value, use) })
	if len(callee.args) > 0 && capitalised(callee.name.Text()) && w.Node(callee.value).Space == facts.Types {
		return term{value: w.Instance(callee.value, callee.args...)}
	}
	return term{value: call}
}

// arguments walks those of a call, hands the reference to record, and gives the call's
// result. Their values are kept only in a language where they can choose an overload.
func (w *walker) arguments(callee facts.NodeID, list []node, record func(facts.NodeID, facts.Use)) facts.NodeID {
	outer := w.space
	w.space = facts.Any
	defer func() { w.space = outer }()
	args, values, spread := make([]argument, len(list)), make([]facts.NodeID, len(list)), false
	for i, n := range list {
		a := readArgument(n)
		args[i], spread = a, spread || a.spread
		if isLambda(a.value) {
			values[i] = w.Func(nil, 0)
		} else if !late(a.value) {
			values[i] = w.value(a.value)
		}
		switch {
		case !w.overloads:
			values[i] = 0
		case a.trailing:
			values[i] = w.Param(a.label, values[i], facts.Trailing)
		case a.label != "":
			values[i] = w.Param(a.label, values[i], facts.Any)
		}
	}
	call := w.Call(callee, values...)
	if spread {
		record(callee, extract.AsCall(facts.AnyArgs))
	} else {
		record(call, extract.AsCall(len(args)))
	}
	for i, a := range args {
		if late(a.value) {
			w.valueAs(a.value, w.Argument(call, i, 0))
		}
	}
	return call
}

// A wish is the type that is wanted of the expression that starts at an offset.
type wish struct {
	at  int32
	typ facts.NodeID
}

// valueAs walks an expression where a type is wanted.
func (w *walker) valueAs(n node, typ facts.NodeID) facts.NodeID {
	w.wish = wish{n.Start(), typ}
	return w.value(n)
}

// wanted is the type that is wanted of n, if that is known.
func (w *walker) wanted(n node) facts.NodeID {
	if n.Start() == w.wish.at {
		return w.wish.typ
	}
	return 0
}

// returned walks the statement that returns a value.
func returned(w *walker, n node) term {
	w.Simple(n)
	for c := range n.Children() {
		w.valueAs(c, w.result)
	}
	return term{}
}

func call(callee, arguments string) form {
	return func(w *walker, n node) term {
		return w.invoke(w.termIn(facts.Any, at(n, callee)), all(at(n, arguments)))
	}
}

// construct is `new T(...)`.
func construct(typ, arguments string) form {
	return func(w *walker, n node) term {
		t, list := at(n, typ), at(n, arguments)
		w.except(n, t, list)
		return w.invoke(w.termIn(facts.Types, t), all(list))
	}
}

// delegate records a call of a constructor that does not spell its class, as `base(x)` does.
func (w *walker) delegate(keyword node, class facts.NodeID, args []node) {
	w.arguments(w.Op(facts.OpStatic, class, 0), args, func(value facts.NodeID, use facts.Use) {
		w.Refer(facts.Unspelled, keyword.Start(), value, use)
	})
}

// mayConstruct records that a constructor is run, with arguments that are not written there.
func (w *walker) mayConstruct(keyword node, class facts.NodeID) {
	w.Refer(facts.Unspelled, keyword.Start(), w.Op(facts.OpStatic, class, 0), extract.AsCall(facts.AnyArgs))
}

// suffixed takes a call apart as Kotlin and Swift write it, where a trailing lambda is an argument.
func (w *walker) suffixed(n node) (callee node, args []node, generics []facts.NodeID) {
	for {
		suffix := n.Last()
		generics = append(generics, w.types(suffix.Child("type_arguments"))...)
		args = append(append(all(suffix.Child("value_arguments")), all(suffix, "annotated_lambda", "lambda_literal")...), args...)
		if n = n.First(); !n.Is("call_expression") || suffix.Has("value_arguments") || strings.HasPrefix(n.Last().Text(), "[") {
			return n, args, generics
		}
	}
}

// functionType is a type whose values are called.
func (w *walker) functionType(params []facts.NodeID, result facts.NodeID) term {
	return term{value: w.Of(facts.OpStatic, w.Func(params, result))}
}

// inLambda walks the body of an unnamed function. Its parameters that have no type
// take the one that is wanted of them.
func (w *walker) inLambda(n node, walk func(input func(i int) facts.NodeID)) {
	wanted := w.wanted(n)
	w.inside(w.Current, true, func() {
		w.result = 0
		walk(func(i int) facts.NodeID { return w.Derive(facts.OpInput, i, wanted) })
	})
}

// lambda is an unnamed function.
func (s shape) lambda(w *walker, n node) term {
	w.inLambda(n, func(input func(int) facts.NodeID) {
		list := at(n, s.params)
		params := all(list)
		if len(params) == 0 && list.Is("identifier", "implicit_parameter") {
			w.Bind(list.Text(), input(0))
		}
		w.signature(facts.NoDef, params, s.param, 0)
		for i, p := range params {
			if name := p.Field("name"); w.overloads && name.Ok() && !p.Field("type").Ok() {
				w.Bind(name.Text(), input(i))
			}
		}
		w.except(n, list)
	})
	return term{}
}

// A lent block is one that may be run with a receiver of its own.
type lent struct {
	// scope stands for the block, among the scopes that names are looked up in.
	scope facts.DefID
	// in is the definition that the block is in. What the block declares belongs to that one.
	in facts.DefID
}

// lend walks a block. value is its receiver if that is known here, and otherwise the
// call that the block is passed to, whose target says whether there is one.
func (w *walker) lend(block node, value facts.NodeID, isReceiver bool, walk func()) {
	outer, self, current := w.block, w.self, w.Current
	if outer.scope != facts.NoDef && outer.in == current {
		w.Current = outer.scope
	}
	w.block = lent{w.Hide(facts.Scope, "", block.Start(), value), current}
	if w.Current = current; isReceiver {
		w.Defs[w.block.scope].Flags |= facts.Receiver
		w.self = value
	}
	walk()
	w.block, w.self = outer, self
}

// Lookup starts at the innermost lent block.
func (w *walker) Lookup(name string, space facts.Space) facts.NodeID {
	if w.block.scope != facts.NoDef && w.block.in == w.Current {
		return w.Named(facts.OpName, space, name, w.DefNode(w.block.scope), 0)
	}
	return w.Walker.Lookup(name, space)
}
