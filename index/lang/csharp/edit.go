package csharp

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
)

var editing = descriptor.Editing{
	Layout: layout,
	Names: descriptor.Names{
		Keywords: "abstract as base bool break byte case catch char checked class const continue decimal default delegate do double " +
			"else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal " +
			"is lock long namespace new null object operator out override params private protected public readonly ref return " +
			"sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked " +
			"unsafe ushort using virtual void volatile while",
		Special: "Main this",
	},
	Rename: descriptor.Rename{
		Serialising: serialising,
		Unsupported: shortenedAttribute,
		Scopes:      descriptor.Scopes{Conflict: descriptor.NamedLikeItsType},
		Mentions:    descriptor.Mentions{IsAmbiguous: mayBePropertyOrType},
		Outside: descriptor.Outside{
			Modifiers:     "override extern",
			CalledMembers: "Add Current Deconstruct Dispose DisposeAsync GetAwaiter GetEnumerator GetAsyncEnumerator MoveNext",
			KnownSupertypes: "IDisposable IAsyncDisposable IEquatable:Equals IComparable:CompareTo IEnumerable ICloneable:Clone " +
				"IFormattable:ToString",
			NeedsModifier: isNamedLikeClass,
		},
	},
	Checker:   &checker,
	Importing: descriptor.Importing{Inherited: "ToString Equals GetHashCode", Polyfill: `\bnamespace\s+System\b`},
}

// shortenedAttribute refuses an attribute that is used without its suffix.
//
//	class AuditAttribute : Attribute {}
//	[Audit] class Order {}
func shortenedAttribute(d descriptor.Definition) string {
	short, isAttribute := strings.CutSuffix(d.Name, "Attribute")
	if isAttribute && d.Kind == facts.Class && len(d.Renaming.Source().Mentioning(short)) > 0 {
		return "is an attribute, which is also written [" + short + "]"
	}
	return ""
}

// mayBePropertyOrType recognises a name before a dot, in a file that declares `Color Color`. What follows the dot decides
// which of the two it means.
func mayBePropertyOrType(m descriptor.Mention) bool {
	return strings.HasPrefix(m.After, ".") && m.Of.FileMatches(`\bNAME\??\s+NAME\b`, m.FileID)
}

// isNamedLikeClass goes by the convention that only interfaces are named like IPlugin.
func isNamedLikeClass(name string) bool {
	return !strings.HasPrefix(name, "I") || !descriptor.IsCapitalized(name[1:])
}
