package table

import (
	"bytes"
	"strings"

	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang/extract"
)

// The forms of expressions and statements. Their arguments are selectors, as at reads them.

func skip(*walker, node) term { return term{} }

// do makes a form of a walk that has no value.
func do(walk func(*walker, node)) form {
	return func(w *walker, n node) term {
		walk(w, n)
		return term{}
	}
}

func name(w *walker, n node) term {
	// Of the locals, only type parameters can stand in a type. They are bound under both spellings.
	key := n.Text()
	if w.space == facts.Types {
		key = typeParamKey(key)
	}
	if value, ok := w.Local(key); ok {
		return term{value: value}
	}
	return term{value: w.Lookup(n.Text(), w.space), name: n}
}

func typeParamKey(name string) string { return "<" + name }

func typeName(w *walker, n node) term {
	outer := w.space
	w.space = facts.Types
	defer func() { w.space = outer }()
	return name(w, n)
}

func builtin(w *walker, n node) term { return term{value: w.Builtin(n.Text())} }

func this(w *walker, _ node) term { return term{value: w.self} }

func super(w *walker, _ node) term {
	if class := w.class(); class != facts.NoDef {
		return term{value: w.Numbered(facts.OpSuper, int(class), 0)}
	}
	return term{}
}

// through is a node that stands for one of its children.
func through(inner string) form {
	return func(w *walker, n node) term {
		c := at(n, inner)
		w.except(n, c)
		return w.term(c)
	}
}

func (w *walker) member(owner facts.NodeID, name node) term {
	return term{value: w.Member(owner, name.Text(), w.space), name: name}
}

func member(owner, name string) form {
	return func(w *walker, n node) term { return w.member(w.value(at(n, owner)), at(n, name)) }
}

func generic(base, arguments string) form {
	return func(w *walker, n node) term {
		t := w.term(at(n, base))
		t.args = w.types(at(n, arguments))
		return t
	}
}

// dottedType is a type whose parts and arguments are siblings.
func dottedType(w *walker, n node) (t term) {
	for c := range n.Children() {
		switch {
		case !c.Is("type_identifier"):
			t.args = w.types(c)
		case c == n.First():
			t = typeName(w, c)
		default:
			t = term{value: w.Member(w.record(t, extract.AsType), c.Text(), facts.Types), name: c}
		}
	}
	return t
}

func arrayOf(element string) form {
	return func(w *walker, n node) term { return term{value: w.Builtin("array", w.typ(at(n, element)))} }
}

// cast is an expression that states its type.
func cast(typ string) form {
	return func(w *walker, n node) term {
		t := at(n, typ)
		w.except(n, t)
		return term{value: w.typ(t)}
	}
}

func index(owner string) form {
	return func(w *walker, n node) term {
		c := at(n, owner)
		w.except(n, c)
		return term{value: w.Of(facts.OpIndex, w.value(c))}
	}
}

// block is a scope for locals.
func block(w *walker, n node) term {
	defer w.Release(w.Mark())
	outer := w.local
	w.local = true
	w.children(n)
	w.local = outer
	return term{}
}

func statement(w *walker, n node) term {
	w.Simple(n)
	w.children(n)
	return term{}
}

// binding declares a local, with the type that it states.
func binding(name, typ string) form {
	return func(w *walker, n node) term {
		id, t := at(n, name), at(n, typ)
		w.except(n, id, t)
		w.Bind(id.Text(), w.typ(t))
		return term{}
	}
}

// bindAll declares locals of unknown type.
func (w *walker) bindAll(pattern node, types ...string) {
	for _, id := range leaves(pattern, types...) {
		w.Bind(id.Text(), 0)
	}
}

// assign sets a variable that has no declared type. One that may hold either of two
// different values is unknown.
func (w *walker) assign(name string, value facts.NodeID) {
	old, ok := w.Local(name)
	switch before, now := w.Node(old), w.Node(value); {
	case !ok:
		w.Bind(name, value)
	case old != value && (before.Op != facts.OpCall || now.Op != facts.OpCall || before.A != now.A):
		w.Pin(name, 0)
	}
}

// reassign is assign for the statement n. One that surely runs replaces the value.
func (w *walker) reassign(n node, name string, value facts.NodeID) {
	body := n.Parent()
	if body.Is("expression_statement") {
		body = body.Parent()
	}
	inFunction := body.Parent().Is("method", "singleton_method", "do_block", "method_declaration", "function_definition", "function_declaration")
	if inFunction && body.Role() == "body" && w.BoundSince(name, w.frame) {
		w.Pin(name, value)
	} else {
		w.assign(name, value)
	}
}

// tested follows a test of a local's type, after which it may have more members than it is declared with.
func (w *walker) tested(n node) {
	if value, ok := w.Local(n.Text()); ok && value != 0 {
		w.Bind(n.Text(), w.Union(value, 0))
	}
}

// literal is a value of one of the language's own types.
func literal(typ string) form {
	return func(w *walker, n node) term {
		w.children(n)
		return term{value: w.Builtin(typ)}
	}
}

// loop binds the variable of a loop over a collection, and walks the rest.
func (w *walker) loop(n, variable, typ, collection node, done ...node) {
	defer w.Release(w.Mark())
	item := w.Of(facts.OpElement, w.value(collection))
	if declared := w.typ(typ); declared != 0 {
		item = declared
	}
	w.Bind(variable.Text(), item)
	w.except(n, append(done, variable, typ, collection)...)
}

// words records the names in text that no grammar reads, such as a macro's body.
func (w *walker) words(from, to int32) {
	text := w.Text[:to]
	var previous facts.NodeID
	for i := int(from); i < len(text); i++ {
		if text[i] == '"' {
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			continue
		}
		start := i
		for i < len(text) && diff.IsWordByte(text[i]) {
			i++
		}
		if i == start {
			continue
		}
		previous = w.word(start, i, previous)
		i--
	}
}

// word records one name, and gives its value.
func (w *walker) word(start, end int, previous facts.NodeID) facts.NodeID {
	word, before := string(w.Text[start:end]), bytes.TrimRight(w.Text[:start], " \t")
	if _, local := w.Local(word); local && !bytes.HasPrefix(w.Text[end:], []byte("::")) || word[0] <= '9' || bytes.HasSuffix(before, []byte("##")) {
		return 0
	}
	use := extract.AsValue
	if bytes.HasPrefix(w.Text[end:], []byte("(")) {
		use = extract.AsCall(facts.AnyArgs)
	}
	value := w.Lookup(word, facts.Any)
	if tail := string(before[max(len(before)-2, 0):]); tail == "::" && len(before) > 2 && diff.IsWordByte(before[len(before)-3]) {
		value = w.Member(previous, word, facts.Any)
	} else if strings.HasSuffix(tail, ".") || tail == "->" || tail == "::" {
		value = w.Member(0, word, facts.Any)
	}
	w.Refer(word, int32(start), value, use)
	return value
}
