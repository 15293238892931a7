package library

import (
	"strings"

	"greppy/index/facts"
)

// The names to which every model gives the same meaning.
const (
	// Object has the members that all values have.
	Object = "Object"
	// Called lists the methods that the standard library calls through its own interfaces.
	Called = "Called"
	Array  = "array"
	Tuple  = "tuple"
	Char   = "char"
	// Constructor is the member that makes a value of its type.
	Constructor = "__init__"
	// Deref is the member that a smart pointer points at.
	Deref = "$deref"
	// Without is a builtin type among the parts of an intersection. It takes keys out of its first argument:
	// the members of the others, or the name of one that is called Key and that name.
	Without, Key = "$without", "key "
	// ReadOnly is a builtin type: its argument, which must not be changed.
	ReadOnly = "$readonly"
	// KeysOf is the type of the names of its argument's members. BoundOf, with a number after it, is the bound of
	// that parameter of its first argument, a generic type, which is given the others. Only traced facts have them.
	KeysOf, BoundOf = "$keys", "$bound "
)

// Operation is the member under which a model gives the result of a piece of syntax.
func Operation(op facts.Op) string {
	switch op {
	case facts.OpKey:
		return "$key"
	case facts.OpIndex:
		return facts.IndexMember
	case facts.OpAwait:
		return "$await"
	case facts.OpUnwrap:
		return "$unwrap"
	case facts.OpEnter:
		return "$enter"
	}
	return "$element"
}

// IsOperation reports whether a name is one that only a model has.
func IsOperation(name string) bool { return strings.HasPrefix(name, "$") }

// Bytes is the LiteralKind of an array of bytes.
const Bytes = "bytearray"

// LiteralKind sorts the types that literals have, under the names that the languages
// which share Containers give them. It is "" for any other type.
func LiteralKind(name string) string {
	switch name = strings.ToLower(name); name {
	case "string", Bytes:
		return name
	case "bool", "boolean":
		return "bool"
	case "int", "long", "short", "byte", Char, "float", "double", "decimal", "uint", "ulong":
		return "number"
	}
	return ""
}
