package table

import (
	"slices"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// Lua is Lua. A table that a file's top level names stands for a module or a class,
// and the functions that are stored in it are its members.
var Lua = &Dialect{grammar: syntax.Lua, comment: "--", table: luaForms}

func luaForms() forms {
	return forms{
		"identifier": name,
		"dot_index_expression method_index_expression": member("^", "$"),
		"parenthesized_expression":                     through("^"),
		"function_call": func(w *walker, n node) term {
			if path := at(n, "arguments/string/content"); n.First().Text() == "require" && path.Ok() {
				return term{value: w.Module(path.Text())}
			}
			call("name", "arguments")(w, n)
			return term{}
		},
		"block": func(w *walker, n node) term {
			defer w.Release(w.Mark())
			w.children(n)
			return term{}
		},
		"for_statement": block,
		"for_generic_clause for_numeric_clause": do(func(w *walker, n node) {
			w.except(n, n.First())
			w.bindAll(n.First(), "identifier")
		}),
		"function_definition":  shape{params: "parameters", param: luaParam}.lambda,
		"function_declaration": do(func(w *walker, n node) { w.luaFunction(n.Field("name"), n, n) }),
		"variable_declaration": do(func(w *walker, n node) {
			if n.Has("assignment_statement") {
				w.luaAssignment(n.First(), n)
			} else {
				w.bindAll(n, "identifier")
			}
		}),
		"assignment_statement": do(func(w *walker, n node) { w.luaAssignment(n, n) }),
		"table_constructor": func(w *walker, n node) term {
			if n.First().Ok() && !slices.ContainsFunc(all(n), func(field node) bool { return field.Has("function_definition") }) {
				w.children(n)
				return term{}
			}
			return w.luaTable(n, func() { w.children(n) })
		},
		"field": do(func(w *walker, n node) {
			key, value := n.Field("name"), n.Field("value")
			switch named := key.Is("identifier") && !n.Has("["); {
			case named && value.Is("function_definition"):
				w.luaFunction(key, n, value)
			case named:
				w.value(value)
			default:
				w.children(n)
			}
		}),
		"return_statement": do(func(w *walker, n node) {
			if n.Parent().Is("chunk") {
				w.Hide(facts.Import, facts.WholeExport, n.Start(), w.value(at(n, "^/^")))
			} else {
				w.children(n)
			}
		}),
	}
}

func (w *walker) luaTable(n node, walk func()) term {
	id := w.Unnamed(n, false)
	w.inside(id, w.local, walk)
	return term{value: w.Instance(w.DefNode(id))}
}

func luaParam(_ *walker, p node) param { return param{name: p, space: facts.Optional} }

func (w *walker) luaFunction(target, whole, function node) {
	name, kind := target, facts.Function
	var owner facts.NodeID
	if target.Is("dot_index_expression", "method_index_expression") {
		name, owner = target.Last(), w.value(target.First())
	}
	if target.Is("method_index_expression") {
		kind = facts.Method
	}
	id := w.declare(kind, name, whole, function.Field("body"))
	if name != target {
		w.Defs[id].Owner, w.Defs[id].Supers = target.First().Text(), w.List(owner)
	} else if !w.inType() {
		w.Bind(name.Text(), extract.Elsewhere)
	}
	w.inside(id, true, func() {
		if kind == facts.Method {
			w.Bind("self", owner)
		}
		// Any function takes any number of arguments.
		w.signature(id, all(function.Field("parameters")), luaParam, 0)
		w.Defs[id].Flags |= facts.Variadic
		w.children(function.Field("body"))
	})
}

func (w *walker) luaAssignment(n, whole node) {
	value, declares := at(n, "expression_list/^"), n != whole
	for _, target := range all(n.First()) {
		_, isLocal := w.Local(target.Text())
		switch {
		case target.Is("attribute"):
			continue
		case value.Is("function_definition") && target.Is("identifier", "dot_index_expression"):
			w.luaFunction(target, whole, value)
		case !target.Is("identifier") || !declares && !isLocal && w.local:
			w.value(target)
			w.value(value)
		case !declares && isLocal:
			w.assign(target.Text(), w.value(value))
		case !w.local && (value.Is("dot_index_expression") || value.Is("function_call") && value.First().Text() == "require"):
			w.imports(target.Text(), w.term(value))
			w.Defs[len(w.Defs)-1].Flags |= facts.Private
		case w.local:
			w.Bind(target.Text(), w.value(value))
		default:
			w.luaGlobal(target, whole, value)
		}
		value = value.Next()
	}
	for ; value.Ok(); value = value.Next() {
		w.value(value)
	}
}

// luaGlobal declares a variable of the top level. Whatever made its value, functions may be stored in it.
func (w *walker) luaGlobal(name, whole, value node) {
	_, isNew := w.Variable(name.Text(), func() facts.DefID {
		return w.variable(name, whole, false, func() facts.NodeID {
			if made := w.value(value); made != 0 {
				return made
			}
			return w.luaTable(name, func() {}).value
		})
	})
	if !isNew {
		w.value(name)
		w.value(value)
	}
}
