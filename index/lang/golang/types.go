package golang

import (
	"go/ast"

	"greppy/index/facts"
	"greppy/index/lang/extract"
)

func basicType(name string) bool {
	switch name {
	case "bool", "string", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64",
		"uintptr", "byte", "rune", "float32", "float64", "complex64", "complex128", "error", "any", "comparable":
		return true
	}
	return false
}

// typ is a value of the type that e spells. Pointers are transparent.
func (w *walker) typ(e ast.Expr) facts.NodeID {
	switch e := e.(type) {
	case *ast.Ident:
		if _, local := w.Local(e.Name); !local && basicType(e.Name) && !w.shadowed[e.Name] {
			return w.Builtin(canonical(e.Name))
		}
		return w.Instance(w.named(e, extract.AsType))
	case *ast.SelectorExpr:
		return w.Instance(w.named(e, extract.AsType))
	case *ast.IndexExpr:
		return w.Instance(w.named(e.X, extract.AsType), w.typ(e.Index))
	case *ast.IndexListExpr:
		return w.Instance(w.named(e.X, extract.AsType), w.types(e.Indices)...)
	case *ast.StarExpr:
		return w.typ(e.X)
	case *ast.ParenExpr:
		return w.typ(e.X)
	case *ast.UnaryExpr:
		return w.typ(e.X)
	case *ast.BinaryExpr:
		return w.Union(w.typ(e.X), w.typ(e.Y))
	case *ast.Ellipsis:
		return w.Builtin("slice", w.typ(e.Elt))
	case *ast.ArrayType:
		w.expr(e.Len)
		return w.Builtin("slice", w.typ(e.Elt))
	case *ast.MapType:
		return w.Builtin("map", w.typ(e.Key), w.typ(e.Value))
	case *ast.ChanType:
		return w.Builtin("chan", w.typ(e.Value))
	case *ast.FuncType:
		return w.Func(w.funcType(e, false))
	case *ast.StructType:
		return w.unnamed(e, e.Fields, "struct", 0)
	case *ast.InterfaceType:
		return w.unnamed(e, e.Methods, "any", facts.Abstract)
	}
	return 0
}

func canonical(name string) string {
	switch name {
	case "byte":
		return "uint8"
	case "rune":
		return "int32"
	}
	return name
}

func (w *walker) types(list []ast.Expr) []facts.NodeID {
	types := make([]facts.NodeID, len(list))
	for i, e := range list {
		types[i] = w.typ(e)
	}
	return types
}

func (w *walker) unnamed(e ast.Expr, members *ast.FieldList, empty string, flags facts.Flags) facts.NodeID {
	if members.NumFields() == 0 {
		return w.Builtin(empty)
	}
	id := w.Hide(facts.Object, "", w.at(e.Pos()), 0)
	w.Defs[id].Flags |= flags
	defer w.Leave(w.Enter(id))
	w.members(id, members, flags != 0)
	return w.Instance(w.DefNode(id))
}

func (w *walker) typeSpec(spec *ast.TypeSpec, whole ast.Node, doc *ast.CommentGroup) {
	id := w.declare(facts.Type, spec.Name, whole, doc)
	w.trailing(id, spec.Comment)
	if w.signature != nil {
		w.Bind(spec.Name.Name, w.DefNode(id))
	}
	defer w.Leave(w.Enter(id))
	w.Statement(0, 0)
	w.typeParams(spec.TypeParams)
	switch t := spec.Type.(type) {
	case *ast.StructType:
		w.Defs[id].Kind = facts.Struct
		w.members(id, t.Fields, false)
	case *ast.InterfaceType:
		w.Defs[id].Kind = facts.Interface
		w.members(id, t.Methods, true)
	default:
		underlying := w.typ(t)
		if d := &w.Defs[id]; spec.Assign.IsValid() {
			d.Type, d.Flags = underlying, d.Flags|facts.Alias
		} else {
			d.Supers = w.List(underlying)
		}
	}
}

func (w *walker) members(owner facts.DefID, list *ast.FieldList, isInterface bool) {
	if list == nil {
		return
	}
	w.Defs[owner].BodyStart, w.Defs[owner].BodyEnd = w.at(list.Opening), w.at(list.Closing)+1
	var embedded []facts.NodeID
	for _, field := range list.List {
		signature, isFunc := field.Type.(*ast.FuncType)
		switch {
		case len(field.Names) == 0:
			typ := w.typ(field.Type)
			embedded = append(embedded, typ)
			if name, _ := splitNamed(field.Type); name != nil && !isInterface {
				w.Defs[w.Hide(facts.Field, name.Name, w.at(name.Pos()), typ)].Flags |= facts.Embedded
			}
		case isInterface && isFunc:
			id := w.declare(facts.Method, field.Names[0], field, field.Doc)
			w.trailing(id, field.Comment)
			frame := w.Enter(id)
			w.describe(id, signature, false)
			w.Leave(frame)
		default:
			w.fields(field)
		}
	}
	w.Defs[owner].Supers = w.List(embedded...)
}

func (w *walker) fields(field *ast.Field) {
	first := facts.DefID(len(w.Defs))
	for _, name := range field.Names {
		w.trailing(w.declare(facts.Field, name, field, field.Doc), field.Comment)
	}
	frame := w.Enter(first)
	typ := w.typ(field.Type)
	w.Leave(frame)
	for i := range field.Names {
		d := &w.Defs[first+facts.DefID(i)]
		if d.Type = typ; len(field.Names) > 1 {
			d.Flags |= facts.Grouped
		}
	}
}

func (w *walker) typeParams(list *ast.FieldList) {
	if list == nil {
		return
	}
	id := facts.DefID(len(w.Defs))
	for _, field := range list.List {
		for _, name := range field.Names {
			w.TypeParam(name.Name, w.at(name.Pos()))
		}
	}
	for _, field := range list.List {
		bound := w.typ(field.Type)
		for range field.Names {
			w.Defs[id].Type = bound
			id++
		}
	}
}

// funcType reads a signature. With bind, its names come into scope, after all its
// types have been read: `func(url url.URL) url.URL` is legal.
func (w *walker) funcType(signature *ast.FuncType, bind bool) (params []facts.NodeID, result facts.NodeID) {
	type variable struct {
		name  string
		value facts.NodeID
	}
	variables := make([]variable, 0, 8)
	read := func(list *ast.FieldList) {
		if list == nil {
			return
		}
		for _, field := range list.List {
			typ := w.typ(field.Type)
			if len(field.Names) == 0 {
				variables = append(variables, variable{"", typ})
			}
			for _, name := range field.Names {
				variables = append(variables, variable{name.Name, typ})
			}
		}
	}
	read(signature.Params)
	for _, v := range variables {
		params = append(params, w.Param(v.name, v.value, facts.Any))
	}
	if last := len(params) - 1; last >= 0 {
		if _, rest := signature.Params.List[len(signature.Params.List)-1].Type.(*ast.Ellipsis); rest {
			params[last] = w.Param(variables[last].name, w.Of(facts.OpElement, variables[last].value), facts.Rest)
		}
	}
	read(signature.Results)
	results := make([]facts.NodeID, 0, 4)
	for i, v := range variables {
		if i >= len(params) {
			results = append(results, v.value)
		}
		if bind && v.name != "" {
			w.Bind(v.name, v.value)
		}
	}
	if len(results) == 1 {
		return params, results[0]
	}
	return params, w.Tuple(results...)
}
