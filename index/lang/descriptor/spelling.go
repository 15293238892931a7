package descriptor

import (
	"greppy/index/facts"
	"greppy/index/syntax"
)

// Spelling says what to make of a place that spells a definition's name and is no reference
// to it. Such a place is a guess unless a rule here explains it. Every hook may be nil.
type Spelling struct {
	// Strings says whether a name in a string may mean a definition.
	Strings StringUse
	// Reflected reports whether a program can reach a definition by a string, as `getattr(job, "run")`
	// does. Without it, all can be that are not local to a function.
	Reflected func(f *facts.File, d *facts.Def) bool
	// Lookups are the functions and variables whose strings are names: `getattr`, `__all__`. A * stands for any.
	Lookups Words
	// Derived lists the other names under which tools and frameworks reach a definition.
	//
	//	@Data class Account { String owner; }   // getOwner, setOwner
	Derived func(d *facts.Def) []string
	// Mangled is the name under which code outside a type reaches a member that the language hides, or "".
	Mangled func(owner, member string) string
	// IgnoreCase says that keywords, functions and types may be written in any case: `$m->POST()` calls post.
	IgnoreCase bool

	// IsUnrelated reports whether syntax alone shows that a word in code does not mean the definition.
	//
	//	clean_up() { :; }
	//	echo "$clean_up"   # a variable
	IsUnrelated func(m Mention) bool
	// Grammar gives IsUnrelated its tokens.
	Grammar *syntax.Grammar
	// ArityMark names a function in place of a call's bracket, as in `bump/1`.
	ArityMark string
}

// StringUse says whether a name in a string may mean a definition.
type StringUse uint8

// What a language does with strings.
const (
	// StringsMayBeNames are looked up if they are one word or look like code, but not if they are a sentence.
	StringsMayBeNames StringUse = iota
	// StringsAreData never name a definition, except in an annotation.
	StringsAreData
	// StringsAreRun may all be commands.
	StringsAreRun
)

// IgnoresCaseOf reports whether a definition's name may be written in any case.
func (s *Spelling) IgnoresCaseOf(d *facts.Def) bool {
	return s.IgnoreCase && (d.Kind.Callable() || d.Kind.IsType())
}

// TakesNames reports whether a string with that context, as facts.Word gives it, is a name.
func (s *Spelling) TakesNames(context string) bool {
	return context != "" && (s.Lookups.Has(context) || s.Lookups == "*" && context != facts.InSubscript)
}
