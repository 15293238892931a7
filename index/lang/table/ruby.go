package table

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// Ruby is Ruby.
var Ruby = &Dialect{grammar: syntax.Ruby, comment: "#", table: rubyForms}

func rubyForms() forms {
	return forms{
		"identifier":        func(w *walker, n node) term { return w.bare(name(w, n)) },
		"constant":          name,
		"self":              this,
		"super":             rubySuper,
		"instance_variable": func(w *walker, n node) term { return term{value: w.Member(w.self, n.Text(), facts.Fields)} },
		"scope_resolution": func(w *walker, n node) term {
			if !n.Field("scope").Ok() {
				return w.absolute([]node{n.Last()})
			}
			return member("scope", "name")(w, n)
		},
		"call":                           rubyCall,
		"assignment operator_assignment": rubyAssignment,
		"exception_variable left_assignment_list": do(func(w *walker, n node) {
			for _, id := range leaves(n, "identifier", "call", "element_reference") {
				if id.Is("identifier") {
					w.assign(id.Text(), 0)
				} else {
					w.value(id)
				}
			}
		}),
		"for": do(func(w *walker, n node) {
			w.bindAll(n.Field("pattern"), "identifier")
			w.except(n, n.Field("pattern"))
		}),
		"block do_block lambda":   shape{params: "parameters", param: rubyParam}.lambda,
		"method singleton_method": do(rubyMethod),
		"class module":            do(rubyClass),
		"singleton_class": do(func(w *walker, n node) {
			w.static = true
			w.children(n.Field("body"))
			w.static = false
		}),
		"alias": do(func(w *walker, n node) {
			w.rubyAttribute(n.First(), n)
			w.rubySymbol(n.Last(), w.self)
		}),
	}
}

// bare is a name that, unless it is a local, calls a method without arguments.
func (w *walker) bare(t term) term {
	if !t.name.Ok() {
		return t
	}
	return w.invoke(t, nil)
}

// rubySuper calls the method of the same name. The name is not spelled there, so only a constructor's call is recorded.
func rubySuper(w *walker, n node) term {
	if method := w.Around(facts.Method, facts.Constructor); method != facts.NoDef && w.Defs[method].Kind == facts.Constructor {
		w.unspelled(n, super(w, n).value, 0)
	}
	return term{}
}

func rubyClass(w *walker, n node) {
	written, body, kind := n.Field("name"), n.Field("body"), facts.Class
	if n.Is("module") {
		kind = facts.Module
	}
	w.value(written.Field("scope"))
	parent := w.typ(at(n, "superclass/^"))
	id := w.declare(kind, written.Field("name").Or(written), n, body)
	w.Defs[id].Owner, w.Defs[id].Twin = written.Field("scope").Text(), facts.Partial
	if kind == facts.Module {
		w.Defs[id].Type = w.Of(facts.OpStatic, w.Self(id))
	}
	w.inside(id, false, func() {
		var supers []facts.NodeID
		var done []node
		for _, c := range all(body, "call") {
			if word := c.Field("method").Text(); (word == "include" || word == "extend" || word == "prepend") && !c.Field("receiver").Ok() {
				done = append(done, c)
				for _, mixin := range all(c.Field("arguments"), "constant", "scope_resolution") {
					supers = slices.Insert(supers, 0, w.typ(mixin))
				}
			}
		}
		if n.Field("superclass").Ok() {
			supers = append(supers, parent)
		}
		w.Defs[id].Supers = w.List(supers...)
		w.except(body, done...)
	})
}

func rubyMethod(w *walker, n node) {
	written, kind := n.Field("name"), facts.Function
	if written.Text() == "initialize" {
		kind = facts.Constructor
	}
	whole := n
	if n.Parent().Is("argument_list") { // private def ...
		whole = n.Parent().Parent()
	}
	id := w.declareCallable(kind, written.Field("name").Or(written), whole, n.Field("body"))
	d := &w.Defs[id]
	if d.Flags &^= facts.Abstract; n.Is("singleton_method") {
		d.Flags |= facts.Static
	}
	static, outer := d.Is(facts.Static), w.Locals
	w.Locals = extract.Locals{} // a method sees none of the locals around it
	w.inside(id, true, func() {
		if static {
			w.self = w.Of(facts.OpStatic, w.self)
		}
		w.signature(id, all(n.Field("parameters")), rubyParam, 0)
		w.value(n.Field("body"))
	})
	if w.Locals = outer; written.Is("setter") {
		w.Defs[id].Twin, w.Defs[id].Params = "setter", w.List(w.Param("", 0, facts.Rest))
	}
}

func rubyParam(w *walker, p node) param {
	w.value(p.Field("value"))
	switch p.Type() {
	case "identifier":
		return param{name: p}
	case "destructured_parameter":
		w.bindAll(p, "identifier")
		return param{space: facts.Optional}
	case "optional_parameter":
		return param{name: p.First(), space: facts.Optional}
	}
	w.Bind(p.Field("name").Text(), 0)
	return param{space: facts.Rest}
}

// rubyAttribute declares the method that a symbol names.
func (w *walker) rubyAttribute(symbol, whole node) {
	id := w.declareCallable(facts.Function, symbol, whole, node{})
	d := &w.Defs[id]
	if strings.HasPrefix(d.Name, ":") {
		d.Name, d.NameAt = d.Name[1:], d.NameAt+1
	}
	d.Flags &^= facts.Abstract
	if len(all(whole.Field("arguments"))) > 1 {
		d.Flags |= facts.Grouped
	}
	d.Params = w.List(w.Param("", 0, facts.Rest))
}

// rubySymbol records that a symbol may name a method, as it does for send and for callbacks.
func (w *walker) rubySymbol(symbol node, owner facts.NodeID) {
	text := strings.TrimPrefix(symbol.Text(), ":")
	w.Refer(text, symbol.End()-int32(len(text)), w.Member(owner, text, facts.Any), extract.AsValue)
}

func rubyCall(w *walker, n node) term {
	receiver, method, args := n.Field("receiver"), n.Field("method"), all(n.Field("arguments"))
	defer w.value(n.Field("block"))
	if word := method.Text(); !receiver.Ok() && w.inType() && len(args) > 0 && args[0].Is("simple_symbol") {
		switch word {
		case "attr_reader", "attr_writer", "attr_accessor", "attr":
			for _, symbol := range all(n.Field("arguments"), "simple_symbol") {
				w.rubyAttribute(symbol, n)
			}
			return term{}
		case "alias_method", "define_method":
			w.rubyAttribute(args[0], n)
			args = args[1:]
		}
	}
	for _, arg := range args {
		if arg.Is("block_argument") {
			arg = arg.First()
		}
		if arg.Is("simple_symbol") {
			w.rubySymbol(arg, 0)
		}
	}
	switch {
	case method.Is("super"):
		w.children(n.Field("arguments"))
		return rubySuper(w, method)
	case method.Text() == "new" && receiver.Is("constant", "scope_resolution"):
		return w.invoke(w.term(receiver), args)
	case method.Text() == "new" && !receiver.Ok():
		w.delegate(method, w.Instance(w.self), n.Field("arguments"))
		return term{value: w.Instance(w.self)}
	case !receiver.Ok():
		return w.invoke(term{value: w.Lookup(method.Text(), facts.Any), name: method}, args)
	}
	return w.invoke(w.member(w.value(receiver), method), args)
}

func rubyAssignment(w *walker, n node) term {
	left, right := n.Field("left"), n.Field("right")
	if left.Is("constant") && !w.local {
		w.variable(left, n, true, func() facts.NodeID { return w.value(right) })
		return term{}
	}
	value := w.value(right)
	switch {
	case left.Is("identifier"):
		w.assign(left.Text(), value)
	case left.Is("instance_variable") && !right.Is("nil") && w.class() != facts.NoDef:
		outer := w.Current
		w.Current = w.class()
		id, isNew := w.Variable(left.Text(), func() facts.DefID { return w.Hide(facts.Field, left.Text(), left.Start(), value) })
		if w.Current = outer; !isNew && w.Defs[id].Type != value {
			w.Defs[id].Type = 0
		}
	default:
		w.value(left)
	}
	return term{value: value}
}
