package table

import (
	"bytes"
	"strings"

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

// invoke records a call, and walks its arguments. Only their number is kept.
func (w *walker) invoke(callee term, args []node) term {
	call := w.Call(callee.value, make([]facts.NodeID, len(args))...)
	w.Use(callee.name, call, extract.AsCall(len(args)))
	outer := w.space
	w.space = facts.Any
	for _, arg := range args {
		w.value(arg)
	}
	w.space = outer
	if len(callee.args) > 0 && capitalised(callee.name.Text()) && w.Node(callee.value).Space == facts.Types {
		return term{value: w.Instance(callee.value, callee.args...)}
	}
	return term{value: call}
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
func (w *walker) delegate(keyword node, class facts.NodeID, list node) {
	w.unspelled(keyword, class, len(all(list)))
	w.children(list)
}

func (w *walker) unspelled(keyword node, class facts.NodeID, count int) {
	w.Refer(facts.Unspelled, keyword.Start(), w.Call(w.Of(facts.OpStatic, class), make([]facts.NodeID, count)...), extract.AsCall(count))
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

// assign sets a variable that has no declared type. One that is given two
// different values is unknown, since either may reach a use.
func (w *walker) assign(name string, value facts.NodeID) {
	if old, ok := w.Local(name); !ok {
		w.Bind(name, value)
	} else if old != value {
		w.Pin(name, 0)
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

func inWord(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// words records the names in text that no grammar reads, such as a macro's body.
func (w *walker) words(from, to int32) {
	text := w.Text[:to]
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
		for i < len(text) && inWord(text[i]) {
			i++
		}
		if i == start {
			continue
		}
		w.word(start, i)
		i--
	}
}

func (w *walker) word(start, end int) {
	word, before := string(w.Text[start:end]), bytes.TrimRight(w.Text[:start], " \t")
	if _, local := w.Local(word); local || word[0] <= '9' || bytes.HasSuffix(before, []byte("##")) {
		return
	}
	use := extract.AsValue
	if bytes.HasPrefix(w.Text[end:], []byte("(")) {
		use = extract.AsCall(facts.AnyArgs)
	}
	value := w.Lookup(word, facts.Any)
	if tail := string(before[max(len(before)-2, 0):]); strings.HasSuffix(tail, ".") || tail == "->" || tail == "::" {
		value = w.Member(0, word, facts.Any)
	}
	w.Refer(word, int32(start), value, use)
}
