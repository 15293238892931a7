package elixir

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
)

var editing = descriptor.Editing{
	Layout: layout,
	Names: descriptor.Names{
		Keywords: "_ after alias and case catch cond def defmodule defp do else end false fn for if import in nil not or quote " +
			"raise receive require rescue super true try unless unquote use when with",
		Suffixes:        "?!",
		CapitalIsSyntax: true,
		Special:         "__using__ __before_compile__ __after_compile__ __on_definition__ __struct__ __deriving__",
	},
	Rename: descriptor.Rename{
		Unsupported: protocolOrDelegate,
		Scopes:      descriptor.Scopes{ImplsAreScopes: true},
		Outside:     descriptor.Outside{NeededBy: neededByBehaviour, IgnoreSupertypes: true},
	},
	Checker:   &checker,
	Importing: importing,
}

// libraryCallbacks are the functions that OTP, Mix and Plug call in a module.
const libraryCallbacks descriptor.Words = "init call child_spec start_link start stop handle_call handle_cast handle_info handle_continue terminate " +
	"code_change message exception project application run"

// protocolOrDelegate refuses a function whose name ties it to another.
//
//	defimpl Sized, for: List, do: def(size(list), do: 0)
//	defdelegate size(map), to: Map
func protocolOrDelegate(d descriptor.Definition) string {
	outer := d.Outer()
	switch {
	case outer.Kind == facts.Impl, strings.HasPrefix(d.Between(outer.Decl, outer.End), "defprotocol"):
		return "is a protocol's function, and implementations are not tied to their protocol"
	case strings.HasPrefix(d.Head(), "defdelegate") && !strings.Contains(d.Between(d.NameAt, d.End), "as:"):
		return "is a delegate, whose name also picks its target"
	}
	return ""
}

// neededByBehaviour recognises a callback.
//
//	@impl true
//	def init(state), do: {:ok, state}
func neededByBehaviour(d descriptor.Definition) string {
	switch {
	case d.Matches(`(?m)^\s*@impl\b`, d.Between(d.Start, d.NameAt)):
		return "the behaviour that it implements"
	case d.Is(facts.Private), strings.HasPrefix(d.Head(), "defp"):
		return ""
	case d.Parent != facts.NoDef && libraryCallbacks.Has(d.Name):
		return descriptor.OwnLibrary
	case d.FileMatches(`(?m)^ {0,4}(@behaviour|use) `, d.Sym.File) && isDeclaredCallback(d):
		return "a behaviour's @callback"
	}
	return ""
}

// isDeclaredCallback reports whether a behaviour of the repository demands the name.
func isDeclaredCallback(d descriptor.Definition) bool {
	for _, text := range d.Renaming.FilesWith(d.Name) {
		if d.Matches(`@(macro)?callback\s+NAME[\s(]`, text) {
			return true
		}
	}
	return false
}
