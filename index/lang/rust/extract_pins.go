package rust

import (
	"bytes"
	"strings"

	"greppy/index/facts"
	"greppy/index/syntax"
)

// A value that is pinned where no type says so is taken for what it points at. That is right for all but Pin's own methods.
//
//	fn poll(self: Pin<&mut Self>) { self.get_mut() }
//	pin!(future); future.as_mut()
//	self.project().delay.set(None)    where the field delay is marked #[pin]

// receiver is the value on which a method is called.
func (w *walker) receiver(n syntax.Node, method string) facts.NodeID {
	value := w.expr(n, 0)
	switch method {
	case "as_mut", "as_ref", "get_mut", "get_unchecked_mut", "map_unchecked_mut", "set":
		if w.isPinned(n, value) {
			return w.Builtin("Pin", value)
		}
	}
	return value
}

func (w *walker) isPinned(n syntax.Node, value facts.NodeID) bool {
	if n.Is("self", "identifier") && w.pinned[n.Text()] {
		return true
	}
	field := w.Node(value)
	if field.Op != facts.OpMember || w.Node(field.A).Op != facts.OpCall {
		return isPinMacro(n)
	}
	return strings.HasPrefix(w.Node(w.Node(field.A).A).Name, "project") && w.marksPinned(field.Name)
}

func isPinMacro(n syntax.Node) bool {
	name := n.Field("macro")
	return n.Is("macro_invocation") && (headName(name) == "pin" || headName(name) == "pin_mut")
}

// notePinned records whether a local of the current function is pinned from here on.
func (w *walker) notePinned(name string, pinned bool) {
	if w.pinned == nil && pinned {
		w.pinned = map[string]bool{}
	}
	if w.pinned != nil {
		w.pinned[name] = pinned
	}
}

// marksPinned reports whether the file has a field of that name under #[pin]. It reads the text, since the struct may
// stand later, and in a macro.
func (w *walker) marksPinned(field string) bool {
	for _, after := range bytes.Split(w.Text, []byte("#[pin]"))[1:] {
		declaration, _, _ := bytes.Cut(after, []byte(":"))
		if words := bytes.Fields(declaration); len(words) > 0 && string(words[len(words)-1]) == field {
			return true
		}
	}
	return false
}
