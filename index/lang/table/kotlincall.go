package table

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
)

// kotlinData looks a name up among the properties and types unless it is called, since a function may share it.
func kotlinData(f form) form {
	return func(w *walker, n node) term {
		outer := w.space
		if w.space = facts.Data; outer == facts.Types || n.Parent().Is("call_expression") || n.Last().Has("::") {
			w.space = outer
		}
		defer func() { w.space = outer }()
		return w.written(n, f(w, n))
	}
}

func testsType(entry node) bool { return at(entry, "when_condition/type_test").Ok() }

func kotlinFunctionType(w *walker, n node) term {
	list := n.Child("function_type_parameters")
	var params []facts.NodeID
	for p := range list.Children() {
		if p.Is("parameter") {
			p = p.Last()
		}
		params = append(params, w.typ(p))
	}
	w.except(n, list, n.Last())
	return w.functionType(params, w.typ(n.Last()))
}

func kotlinCall(w *walker, n node) term {
	target, args, generics := w.suffixed(n)
	callee := w.termIn(facts.Any, target)
	if local := w.Node(callee.value); target.Is("simple_identifier") && !callee.name.Ok() && w.Node(w.Node(local.A).A).Op != facts.OpFunc {
		// A local that is no function does not hide one.
		if callee.name = target; local.Op == facts.OpInstance || local.Op == facts.OpBuiltin {
			callee.value = w.Lookup(target.Text(), facts.Any)
		} else {
			w.Use(target, w.Member(0, target.Text(), facts.Methods), extract.AsCall(len(args)))
			callee.name = node{}
		}
	}
	if len(args) > 0 && isLambda(readArgument(args[len(args)-1]).value) {
		if result, ok := w.scopeFunction(callee, args); ok {
			return result
		}
	}
	result := w.invoke(callee, args)
	if len(generics) > 0 && capitalised(callee.name.Text()) {
		result.value = w.Call(w.Op(facts.OpApply, callee.value, w.List(generics...)), make([]facts.NodeID, len(args))...)
	}
	return result
}

// scopeFunction walks a call of one of the standard functions that hand a value to a lambda.
func (w *walker) scopeFunction(callee term, args []node) (result term, ok bool) {
	function, lambda := callee.name.Text(), readArgument(args[len(args)-1]).value
	subject, hasSubject := w.self, w.Node(callee.value).Op == facts.OpMember
	if hasSubject {
		subject = w.Node(callee.value).A
	}
	withReceiver := func(receiver facts.NodeID) {
		w.lend(lambda, receiver, true, func() { w.lambdaBody(lambda) })
	}
	switch {
	case function == "with" && len(args) == 2 && !hasSubject:
		withReceiver(w.value(args[0]))
	case strings.Contains(" buildString buildList buildSet buildMap ", " "+function+" ") && !hasSubject:
		w.except(args[0].Parent(), args[len(args)-1])
		withReceiver(w.Builtin("builder"))
	case len(args) != 1:
		return term{}, false
	case function == "run" && !hasSubject:
		w.lambdaBody(lambda)
	case function == "apply", function == "run":
		withReceiver(subject)
	case function == "let", function == "also", function == "use", function == "takeIf", function == "takeUnless":
		w.wish = wish{lambda.Start(), w.Func([]facts.NodeID{subject}, 0)}
		w.lambdaBody(lambda)
	default:
		return term{}, false
	}
	w.Use(callee.name, w.Call(callee.value, make([]facts.NodeID, len(args))...), extract.AsCall(len(args)))
	if function == "apply" || function == "also" || strings.HasPrefix(function, "take") {
		result.value = subject
	}
	return result, true
}

func kotlinLambda(w *walker, n node) term {
	walk := func() {
		defer func(outer facts.NodeID) { w.self = outer }(w.self)
		w.self = 0 // it may have a receiver of its own
		w.lambdaBody(n)
	}
	if wanted := w.Node(w.wanted(n)); wanted.Op == facts.OpArgument {
		w.lend(n, wanted.A, false, walk)
	} else if declared := n.Parent().Child("variable_declaration", "parameter").Last(); declared.Is("function_type") && declared.Has(".") {
		w.lend(n, w.quietType(declared.First()), true, func() { w.lambdaBody(n) })
	} else {
		walk()
	}
	return term{}
}

func (w *walker) lambdaBody(n node) {
	w.inLambda(n, func(input func(int) facts.NodeID) {
		list := n.Child("lambda_parameters")
		if !list.Ok() {
			w.Bind("it", input(0))
		}
		for i, p := range all(list) {
			if w.value(p); p.Is("variable_declaration") && p.First() == p.Last() {
				w.Bind(p.Text(), input(i))
			}
		}
		w.except(n, list)
	})
}
