package rust

import (
	"cmp"
	"iter"
	"path"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

// attributes yields the attributes above an item, nearest first.
func attributes(n syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for c := n.PreviousToken(); c.Is("attribute_item") || c.Comment(); c = c.PreviousToken() {
			if !c.Comment() && !yield(c.First()) {
				return
			}
		}
	}
}

// marksTest knows #[test], #[tokio::test], #[cfg(test)] and their like.
func marksTest(attribute syntax.Node) bool {
	name := attribute.First().Text()
	switch name {
	case "test", "bench", "rstest":
		return true
	case "cfg":
		args := attribute.Field("arguments").Text()
		return args == "(test)" || strings.HasPrefix(args, "(all(test")
	}
	return strings.HasSuffix(name, "::test")
}

// declare adds an item, and makes it current with its generics in scope.
func (w *walker) declare(kind facts.Kind, n, body syntax.Node) (facts.DefID, extract.Frame) {
	id := w.Declare(kind, n.Field("name"), n, body)
	d := &w.Defs[id]
	// Variants and a trait's items are as visible as what they belong to.
	inTraitImpl := w.directlyIn(facts.Impl) && w.Defs[w.Current].Supers != 0
	if n.Has("visibility_modifier") || w.directlyIn(facts.Trait, facts.Enum) || inTraitImpl {
		d.Flags |= facts.Exported
	}
	if strings.HasPrefix(d.Name, "$") || d.Name == "_" {
		d.Flags |= facts.Hidden
	}
	for attribute := range attributes(n) {
		if marksTest(attribute) {
			d.Flags |= facts.Test
		}
	}
	frame := w.Enter(id)
	w.generics(n)
	return id, frame
}

// directlyIn reports whether the current definition is of one of the kinds.
func (w *walker) directlyIn(kinds ...facts.Kind) bool {
	return w.Current != facts.NoDef && w.Around(kinds...) == w.Current
}

func (w *walker) function(n syntax.Node) {
	kind, trait, body := facts.Function, "", n.Field("body")
	if w.directlyIn(facts.Impl, facts.Trait) {
		kind, trait = facts.Method, w.Defs[w.Current].Trait
	}
	var flags facts.Flags
	for attribute := range attributes(n) {
		switch attribute.First().Text() {
		case "proc_macro", "proc_macro_attribute":
			flags |= facts.Expands
		case "proc_macro_derive": // it declares a macro of another name
			name := attribute.Field("arguments").First()
			w.Defs[w.Hide(facts.Macro, name.Text(), name.Start(), 0)].Flags |= facts.Exported
		}
	}
	id, frame := w.declare(kind, n, body)
	defer w.Leave(frame)
	var params []facts.NodeID
	defer func(outer map[string]bool) { w.pinned = outer }(w.pinned)
	w.pinned = nil
	for p := range n.Field("parameters").Children() {
		pattern := p.Field("pattern")
		if p.Is("self_parameter") || pattern.Is("self") {
			flags |= facts.Receiver
			w.notePinned("self", headName(p.Field("type")) == "Pin")
			params = append(params, w.Param("self", cmp.Or(w.typ(p.Field("type")), w.selfValue()), facts.Any))
		} else if p.Is("parameter") {
			typ := w.typ(p.Field("type"))
			w.pattern(pattern, typ)
			params = append(params, w.Param(pattern.Child("identifier").Or(pattern).Text(), typ, facts.Any))
		}
	}
	if kind == facts.Method && flags&facts.Receiver == 0 {
		flags |= facts.Static
	}
	if !body.Ok() {
		flags |= facts.Abstract
	}
	if n.Child("function_modifiers").Has("async") {
		flags |= facts.Async
	}
	outer := w.returns
	w.returns = w.Tuple()
	if n.Field("return_type").Ok() {
		w.returns = w.typ(n.Field("return_type"))
	}
	d := &w.Defs[id]
	d.Type, d.Params, d.Trait, d.Flags = w.returns, w.List(params...), trait, d.Flags|flags
	w.statements(body, w.returns)
	w.returns = outer
}

func (w *walker) selfValue() facts.NodeID {
	return w.Self(w.Around(facts.Impl, facts.Trait, facts.Struct, facts.Enum))
}

// dataType walks a struct, a union or an enum. The traits that it derives are its supertypes.
func (w *walker) dataType(kind facts.Kind, n syntax.Node) {
	id, frame := w.declare(kind, n, n.Field("body"))
	defer w.Leave(frame)
	var derived []facts.NodeID
	for attribute := range attributes(n) {
		for c := range attribute.Field("arguments").Children() {
			if attribute.First().Text() == "derive" && !c.NextToken().Is("::") && !c.PreviousToken().Is("::") {
				derived = append(derived, w.Instance(w.Lookup(c.Text(), facts.Types)))
			}
		}
	}
	w.Defs[id].Supers = w.List(derived...)
	w.fields(id, n.Field("body"))
}

func (w *walker) fields(owner facts.DefID, body syntax.Node) {
	var params []facts.NodeID
	for c := range body.Children() {
		switch {
		case c.Is("attribute_item"):
			w.attribute(c)
		case c.Is("enum_variant"):
			id, frame := w.declare(facts.Variant, c, c.Field("body"))
			w.fields(id, c.Field("body"))
			w.expr(c.Field("value"), 0)
			w.Leave(frame)
		case c.Is("field_declaration"):
			id, frame := w.declare(facts.Field, c, syntax.Node{})
			typ := w.typ(c.Field("type"))
			w.Defs[id].Type = typ
			w.Leave(frame)
		case c.Role() == "type":
			typ := w.typ(c)
			w.Hide(facts.Field, tupleFieldName(len(params)), c.Start(), typ)
			params = append(params, w.Param("", typ, facts.Any))
		}
	}
	w.Defs[owner].Params = w.List(params...)
}

func (w *walker) trait(n syntax.Node) {
	id, frame := w.declare(facts.Trait, n, n.Field("body"))
	defer w.Leave(frame)
	supers := w.List(w.types(n.Field("bounds"))...)
	w.Defs[id].Supers = supers
	w.items(n.Field("body"))
}

func (w *walker) impl(n syntax.Node) {
	target, trait := n.Field("type"), n.Field("trait")
	id, frame := w.declare(facts.Impl, n, n.Field("body"))
	defer w.Leave(frame)
	typ := w.typ(target)
	var supers facts.NodeID
	if trait.Ok() && !n.Has("!") {
		supers = w.List(w.typ(trait))
	}
	d := &w.Defs[id]
	d.Name, d.NameAt, d.Type, d.Supers = headName(target), target.Start(), typ, supers
	d.Trait = traitLabel(trait)
	w.items(n.Field("body"))
}

// traitLabel is a trait's last name, with its type arguments but no lifetimes.
func traitLabel(trait syntax.Node) string {
	var args []string
	for c := range trait.Field("type_arguments").Children() {
		if !c.Is("lifetime") {
			args = append(args, headName(c))
		}
	}
	if len(args) == 0 {
		return headName(trait)
	}
	return headName(trait) + "<" + strings.Join(args, ",") + ">"
}

func (w *walker) alias(n syntax.Node) {
	trait := ""
	if w.directlyIn(facts.Impl) {
		trait = w.Defs[w.Current].Trait
	}
	id, frame := w.declare(facts.Type, n, syntax.Node{})
	defer w.Leave(frame)
	target, bounds := w.typ(n.Field("type")), w.List(w.types(n.Field("bounds"))...)
	d := &w.Defs[id]
	d.Type, d.Supers, d.Trait = target, bounds, trait
	if n.Is("associated_type") {
		d.Flags |= facts.Abstract
	} else {
		d.Flags |= facts.Alias
	}
}

func (w *walker) constant(kind facts.Kind, n syntax.Node) {
	w.Simple(n)
	id, frame := w.declare(kind, n, n.Field("value"))
	defer w.Leave(frame)
	typ := w.typ(n.Field("type"))
	w.Defs[id].Type = typ
	w.expr(n.Field("value"), typ)
}

// module walks an inline module, or records the files that `mod name;` may stand for.
func (w *walker) module(n syntax.Node) {
	id, frame := w.declare(facts.Module, n, n.Field("body"))
	defer w.Leave(frame)
	if body := n.Field("body"); body.Ok() {
		w.items(body)
		return
	}
	files := []facts.NodeID{w.relativeModule(childPrefix + w.Defs[id].Name)}
	for attribute := range attributes(n) {
		var value syntax.Node
		switch name := attribute.First().Text(); {
		case name == "path": // #[path = "a.rs"] stands instead of the usual file
			value, files = attribute.Field("value"), files[:0]
		case name == "cfg_attr" && strings.Contains(attribute.Text(), "path"): // #[cfg_attr(unix, path = "a.rs")] may
			value = attribute.Field("arguments").Last()
		}
		if file := value.Child("string_content").Text(); file != "" {
			files = append(files, w.relativeModule(pathPrefix+file))
			// The file finds its way back to this declaration by its own name.
			w.Hide(facts.Module, pathPrefix+path.Base(file), n.Start(), 0)
		}
	}
	w.Defs[id].Type = w.Union(files...)
}
