// Package rust extracts the facts of Rust files, including what stands inside macros.
package rust

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

type walker struct {
	*extract.Walker
	reparsed int             // how many macro bodies enclose the current node
	returns  facts.NodeID    // what the current function or closure is declared to return
	broken   facts.NodeID    // what the current loop is left with
	pinned   map[string]bool // the locals of the current function that are pinned, by name
}

// newerSyntax matches what the grammar lacks. Blanking the groups leaves something that it knows.
var newerSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`&(raw\s+const|raw)\s+[\w(*]`,           // &raw const x
		`\b(unsafe)\s+extern\s*(?:"\w+"\s*)?\{`, // unsafe extern "C" {
		`\b(async)\s+(?:move\s*)?\|`,            // async || x
		`\b(safe)\s+(?:fn|static)\b`,            // safe fn f();
		`(\+\s*use<[^>]*>)`,                     // impl Trait + use<T>
		`\b(unsafe)\s+static\b`,
		`\bimpl\s+(use<[^>]*>\s*\+)`,
		// The standard library's own source has these.
		`(\[const\]|~const)\s`,
		`\s(const|auto)\s+(?:unsafe\s+)?(?:trait|impl)\b`,
		`(?:\bimpl|>) (const) [\w:$]+(?:<|\s+for\b)`,
	}, "|"))
})

func mayBeNewer(line []byte) bool {
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
		return false
	}
	for _, word := range [...]string{"&raw", "safe", "async", "use<", "const", "auto"} {
		if bytes.Contains(line, []byte(word)) {
			return true
		}
	}
	return false
}

func mask(text []byte) {
	// The pattern is slow, and few lines can match it. One that does may end on the next line.
	at := 0
	for line := range bytes.Lines(text) {
		at += len(line)
		if mayBeNewer(line) {
			next, _, _ := bytes.Cut(text[at:], []byte("\n"))
			extract.BlankGroups(newerSyntax(), text[max(at-len(line)-1, 0):at+len(next)])
		}
	}
	blankMacroItems(text)
	copy(text, bytes.ReplaceAll(text, []byte("#[unsafe("), []byte("#[Unsafe("))) // a keyword cannot name an attribute
}

// blankMacroItems hides the `pub macro name { ... }` of the standard library, which would spoil the items after it.
func blankMacroItems(text []byte) {
	for {
		_, item, found := bytes.Cut(text, []byte("\npub macro "))
		end := bytes.Index(item, []byte("\n}"))
		if !found || end < 0 {
			return
		}
		start := len(text) - len(item) - len("pub macro ")
		extract.Blank(text[start : len(text)-len(item)+end+len("\n}")])
		text = item[end:]
	}
}

// Problems lists the syntax errors in text.
func Problems(text []byte) []extract.Problem {
	return extract.Problems(extract.Parse(Grammar, text, mask))
}

// Extract walks a Rust file.
func Extract(shared *extract.Walker) {
	w := &walker{Walker: shared}
	w.Attribute = "attribute_item"
	w.items(w.Root(extract.Parse(Grammar, w.Text, mask)))
}

func (w *walker) items(list syntax.Node) {
	for c := range list.Children() {
		w.Statement(0, 0)
		switch {
		case c.Is("macro_invocation"):
			w.itemMacro(c)
		case c.Is("expression_statement") && c.First().Is("macro_invocation"):
			w.itemMacro(c.First())
		case c.Is("ERROR"):
			w.items(c)
		default:
			w.expr(c, 0)
		}
	}
}

func isItem(n syntax.Node) bool {
	return strings.HasSuffix(n.Type(), "_item") && !n.Is("attribute_item", "inner_attribute_item") ||
		n.Is("use_declaration", "extern_crate_declaration", "macro_definition", "associated_type")
}

func (w *walker) item(n syntax.Node) {
	switch n.Type() {
	case "function_item", "function_signature_item":
		w.function(n)
	case "struct_item", "union_item":
		w.dataType(facts.Struct, n)
	case "enum_item":
		w.dataType(facts.Enum, n)
	case "trait_item":
		w.trait(n)
	case "impl_item":
		w.impl(n)
	case "type_item", "associated_type":
		w.alias(n)
	case "const_item":
		w.constant(facts.Const, n)
	case "static_item":
		w.constant(facts.Var, n)
	case "mod_item":
		w.module(n)
	case "foreign_mod_item":
		w.items(n.Field("body"))
	case "use_declaration":
		w.Simple(n)
		w.use(n.Field("argument"), 0, syntax.Node{}, n.Has("visibility_modifier"))
	case "extern_crate_declaration":
		name := n.Field("name")
		target := w.Module(cratePrefix + name.Text())
		if name.Text() == "self" {
			target = w.relativeModule("crate")
		}
		w.bindImport(n.Field("alias").Or(name), target, true)
	case "macro_definition":
		w.macroRules(n)
	}
}
