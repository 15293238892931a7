// Package script extracts the facts of JavaScript and TypeScript files, with or without JSX.
package script

import (
	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/syntax"
)

type walker struct {
	*extract.Walker
	typed     bool         // TypeScript, where members are declared and not just assigned
	inBlock   bool         // inside a function or block, where variables are no definitions
	ambient   bool         // in a declared namespace, where everything is exported
	returns   facts.NodeID // what the current function should return
	component *component   // nil outside Vue and Svelte files
	// global says that declarations are in every file's scope: in `declare global`, or in a file that is no module.
	global bool
	// augmented is the module of the `declare module "name"` around.
	augmented facts.NodeID
	// test is the innermost test or suite around, or NoDef.
	test facts.DefID
	// functionMark is where the locals of the current function start.
	functionMark int
	// withoutVars has the deeply nested statements that hoistVars found nothing in.
	withoutVars map[syntax.Node]bool
	// literals has the loose object literals by their value, and constants the values of the top-level variables.
	literals  map[facts.NodeID]*looseLiteral
	constants map[string]facts.NodeID
}

// Dialect is a grammar of the family.
type Dialect struct{ Grammar *syntax.Grammar }

// Problems lists the syntax errors in text.
func (d Dialect) Problems(text []byte) []extract.Problem {
	return extract.Problems(extract.Parse(d.Grammar, text, d.mask))
}

// Extract walks a file.
func (d Dialect) Extract(shared *extract.Walker) {
	w := d.newWalker(shared)
	root := w.Root(extract.Parse(d.Grammar, shared.Text, d.mask))
	w.global = w.typed && !root.Has("import_statement", "export_statement")
	w.statements(root)
}

func (d Dialect) newWalker(shared *extract.Walker) *walker {
	w := &walker{Walker: shared, typed: d.Grammar != javaScriptGrammar, test: facts.NoDef}
	w.literals, w.constants = map[facts.NodeID]*looseLiteral{}, map[string]facts.NodeID{}
	w.Attribute = "decorator"
	w.IsLabel = func(token syntax.Node) bool {
		return token.Is("property_identifier") && token.PreviousToken().Type() != "."
	}
	return w
}
