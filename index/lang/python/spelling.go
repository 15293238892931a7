package python

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/lang/extract"
	"greppy/index/resolve"
	"greppy/index/syntax"
)

var spelling = descriptor.Spelling{
	Lookups: "getattr setattr hasattr delattr patch object attrgetter methodcaller __all__ __slots__ __match_args__ usefixtures getfixturevalue " +
		"order_by values values_list select_related prefetch_related F",
	Derived: derivedNames,
	Mangled: mangledName,
}

// mangledName gives _Cart__total for the __total of Cart.
func mangledName(class, member string) string {
	if !strings.HasPrefix(member, "__") || strings.HasSuffix(member, "__") {
		return ""
	}
	return "_" + strings.TrimLeft(class, "_") + member
}

// isRespelled reports whether a library derives other names from that of a field with this value. attrs
// drops the underscore of a private one, and Django has names for a relation's key and a choice's label.
func (w *walker) isRespelled(name, value syntax.Node) bool {
	if strings.HasPrefix(name.Text(), "_") {
		return w.Defs[w.Current].Is(facts.Record)
	}
	for arg := range value.Field("arguments").Children() {
		if isKeyword(arg) && arg.First().Text() == "choices" {
			return true
		}
	}
	maker := lastName(value.Field("function"))
	return maker == "ForeignKey" || maker == "OneToOneField"
}

func derivedNames(d *facts.Def) []string {
	switch {
	case !d.Is(facts.Respelled):
		return nil
	case strings.HasPrefix(d.Name, "_"):
		return []string{strings.TrimLeft(d.Name, "_")}
	}
	return []string{d.Name + "_id", "get_" + d.Name + "_display"}
}

// Attached finds the field behind a derived name that its class does not declare.
func (modules) Attached(b *resolve.Binder, owner *resolve.Value, q resolve.Query) (fields []facts.Sym) {
	class, ok := owner.Type()
	if !ok {
		return nil
	}
	name, isKey := strings.CutSuffix(q.Name, "_id")
	if label, isLabel := strings.CutSuffix(q.Name, "_display"); isLabel {
		name = strings.TrimPrefix(label, "get_")
	} else if !isKey {
		return nil
	}
	for _, sym := range b.Children(class, name) {
		if slices.Contains(derivedNames(b.Def(sym)), q.Name) && b.Children(class, q.Name) == nil {
			fields = append(fields, sym)
		}
	}
	return fields
}

// entryPoints records the names in the lines of a string that declare entry points. With their spaces they would pass for prose.
//
//	"count = shop.cli:tally"
func (w *walker) entryPoints(content syntax.Node) {
	at := int(content.Start())
	for line := range strings.Lines(content.Text()) {
		at += len(line)
		_, target, _ := strings.Cut(line, "=")
		target = strings.TrimLeft(target, " ")
		from := at - len(target)
		target, _, _ = strings.Cut(strings.TrimSpace(target), " [") // its extras
		if strings.Count(target, ":") != 1 || strings.ContainsAny(target, " /") {
			continue
		}
		qualifier := ""
		for start, end := range extract.Words(w.Text[:from+len(target)], from) {
			if qualifier != "" {
				w.Word(int32(start), int32(end), facts.InPath, qualifier)
			}
			qualifier = string(w.Text[start:end])
		}
	}
}
