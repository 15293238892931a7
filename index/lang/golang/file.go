// Package golang extracts the facts of Go files, with the standard library's parser.
package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

type walker struct {
	*extract.Walker
	base      token.Pos
	shadowed  map[string]bool // predeclared names that this file declares again
	scope     int             // the mark of the innermost block
	signature *ast.FuncType
}

func parse(text []byte, mode parser.Mode) (*ast.File, scanner.ErrorList) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, mode|parser.SkipObjectResolution)
	var list scanner.ErrorList
	errors.As(err, &list)
	return file, list
}

// Problems lists the syntax errors in text.
func Problems(text []byte) []extract.Problem {
	_, list := parse(text, 0)
	problems := make([]extract.Problem, len(list))
	for i, e := range list {
		problems[i] = extract.Problem{At: int32(e.Pos.Offset), Message: e.Msg}
	}
	return problems
}

// Extract walks a Go file.
func Extract(shared *extract.Walker) {
	w := &walker{Walker: shared, base: 1}
	text := legalBytes(w.Text)
	file, problems := parse(text, parser.ParseComments)
	if slices.ContainsFunc(problems, func(e *scanner.Error) bool { return e.Msg == "exceeded max nesting depth" }) {
		w.Failure = syntax.ErrTooDeep
		return
	}
	if len(problems) > 0 {
		w.salvage(text)
		return
	}
	w.Package = file.Name.Name
	w.file(file)
}

func (w *walker) at(pos token.Pos) int32 { return int32(pos - w.base) }

func (w *walker) file(file *ast.File) {
	for _, decl := range file.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.TYPE {
			for _, spec := range gen.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok && basicType(spec.Name.Name) {
					if w.shadowed == nil {
						w.shadowed = map[string]bool{}
					}
					w.shadowed[spec.Name.Name] = true
				}
			}
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			w.function(decl)
		case *ast.GenDecl:
			w.declaration(decl)
		}
	}
}

func (w *walker) declare(kind facts.Kind, name *ast.Ident, whole ast.Node, doc *ast.CommentGroup) facts.DefID {
	d := facts.Def{Name: name.Name, Kind: kind, NameAt: w.at(name.Pos()), Decl: w.at(whole.Pos()), End: w.at(whole.End())}
	d.Start = d.Decl
	if doc != nil {
		d.Start, d.DocStart, d.DocEnd = w.at(doc.Pos()), w.at(doc.Pos()), w.commentEnd(doc)
	}
	if name.IsExported() {
		d.Flags |= facts.Exported
	}
	if name.Name == "_" || w.Current != facts.NoDef && w.Defs[w.Current].Kind == facts.Object {
		d.Flags |= facts.Hidden
	}
	return w.Add(d)
}

// commentEnd allows for the carriage returns that the parser drops from a comment's length.
func (w *walker) commentEnd(doc *ast.CommentGroup) int32 {
	last := doc.List[len(doc.List)-1]
	end := w.at(last.End())
	for strings.HasPrefix(last.Text, "/*") && int(end) < len(w.Text) && string(w.Text[end-2:end]) != "*/" {
		end++
	}
	return end
}

// trailing lets a comment at the end of the line document a definition that has no other.
func (w *walker) trailing(id facts.DefID, comment *ast.CommentGroup) {
	if d := &w.Defs[id]; comment != nil && d.DocEnd == 0 {
		d.DocStart, d.DocEnd = w.at(comment.Pos()), w.commentEnd(comment)
	}
}

func (w *walker) declaration(decl *ast.GenDecl) {
	var repeated facts.NodeID // the type that a constant without a value inherits
	for _, spec := range decl.Specs {
		var whole ast.Node = spec
		var doc *ast.CommentGroup
		if !decl.Lparen.IsValid() {
			whole, doc = decl, decl.Doc
		}
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			w.importSpec(spec)
		case *ast.TypeSpec:
			w.typeSpec(spec, whole, either(doc, spec.Doc))
		case *ast.ValueSpec:
			w.Statement(w.at(spec.Pos()), w.at(spec.End()))
			if w.signature != nil {
				for i, value := range w.values(spec, len(spec.Names)) {
					w.Bind(spec.Names[i].Name, value)
				}
			} else {
				repeated = w.globals(decl.Tok, spec, whole, either(doc, spec.Doc), repeated)
			}
		}
	}
}

func either(a, b *ast.CommentGroup) *ast.CommentGroup {
	if a != nil {
		return a
	}
	return b
}

func (w *walker) globals(tok token.Token, spec *ast.ValueSpec, whole ast.Node, doc *ast.CommentGroup, repeated facts.NodeID) facts.NodeID {
	kind := facts.Var
	if tok == token.CONST {
		kind = facts.Const
	}
	first := facts.DefID(len(w.Defs))
	for _, name := range spec.Names {
		id := w.declare(kind, name, whole, doc)
		w.trailing(id, spec.Comment)
		if len(spec.Names) > 1 {
			w.Defs[id].Flags |= facts.Grouped
		} else if len(spec.Values) == 1 {
			w.Defs[id].BodyStart, w.Defs[id].BodyEnd = w.at(spec.Values[0].Pos()), w.at(spec.Values[0].End())
		}
	}
	defer w.Leave(w.Enter(first))
	for i, value := range w.values(spec, len(spec.Names)) {
		if spec.Type != nil || len(spec.Values) > 0 {
			repeated = value
		}
		w.Defs[first+facts.DefID(i)].Type = repeated
	}
	return repeated
}

func (w *walker) values(spec *ast.ValueSpec, count int) []facts.NodeID {
	values := w.spread(spec.Values, count)
	if spec.Type != nil {
		declared := w.typ(spec.Type)
		for i := range values {
			values[i] = declared
		}
	}
	return values
}

func (w *walker) importSpec(spec *ast.ImportSpec) {
	target, err := strconv.Unquote(spec.Path.Value)
	if err != nil {
		return
	}
	name, module := likelyName(target), w.Module(target)
	if spec.Name != nil {
		name = spec.Name.Name
	}
	if name == "." {
		name = "*"
	} else {
		w.Bind(name, module)
	}
	w.Hide(facts.Import, name, w.at(spec.Pos()), module)
}

// likelyName is the name that the package at an import path has by convention. The
// resolver corrects it for the repository's own packages.
func likelyName(target string) string {
	name := path.Base(target)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && strings.Contains(target, "/") {
		name = path.Base(path.Dir(target))
	}
	name, _, _ = strings.Cut(strings.TrimSuffix(strings.TrimPrefix(name, "go-"), "-go"), ".")
	return strings.ReplaceAll(name, "-", "")
}

func (w *walker) function(decl *ast.FuncDecl) {
	id := w.declare(facts.Function, decl.Name, decl, decl.Doc)
	defer w.Leave(w.Enter(id))
	w.scope = w.Mark()
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		w.receiver(id, decl.Recv.List[0])
	}
	w.typeParams(decl.Type.TypeParams)
	w.describe(id, decl.Type, decl.Body != nil)
	if decl.Body != nil {
		w.Defs[id].BodyStart, w.Defs[id].BodyEnd = w.at(decl.Body.Pos()), w.at(decl.Body.End())
		w.signature = decl.Type
		w.statements(decl.Body.List)
		w.signature = nil
	}
}

func (w *walker) describe(id facts.DefID, signature *ast.FuncType, hasBody bool) {
	params, result := w.funcType(signature, hasBody)
	d := &w.Defs[id]
	d.Params, d.Type = w.List(params...), result
	if !hasBody {
		d.Flags |= facts.Abstract
	}
}

func (w *walker) receiver(id facts.DefID, field *ast.Field) {
	name, params := splitNamed(field.Type)
	for _, param := range params {
		if param, ok := param.(*ast.Ident); ok {
			w.TypeParam(param.Name, w.at(param.Pos()))
		}
	}
	value := w.typ(field.Type)
	d := &w.Defs[id]
	d.Kind, d.Supers = facts.Method, w.List(value)
	if name != nil {
		d.Owner = name.Name
	}
	for _, name := range field.Names {
		w.Bind(name.Name, value)
	}
}

// splitNamed takes `*pkg.Name[A, B]` apart.
func splitNamed(e ast.Expr) (name *ast.Ident, args []ast.Expr) {
	for {
		switch t := e.(type) {
		case *ast.StarExpr:
			e = t.X
		case *ast.ParenExpr:
			e = t.X
		case *ast.IndexExpr:
			e, args = t.X, []ast.Expr{t.Index}
		case *ast.IndexListExpr:
			e, args = t.X, t.Indices
		case *ast.SelectorExpr:
			return t.Sel, args
		case *ast.Ident:
			return t, args
		default:
			return nil, nil
		}
	}
}
