package graph

import (
	"strings"
	"unicode"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
)

// reservedByLanguage says why the language or its library may run a definition because of its name or a
// modifier, or is "". These are the names and modifiers that also make a rename hesitate.
//
//	def each; end                      Enumerable calls it
//	operator fun plus(other: Money)    `a + b` does
func (s Symbol) reservedByLanguage() string {
	d, editing := s.Def(), lang.Named(s.Language()).Editing
	names, outside := &editing.Names, &editing.Rename.Outside
	isPublicMember := s.Parent().IsDefinition() && !d.Is(facts.Private) || d.Owner != ""
	switch {
	case d.Kind >= facts.Heading, d.Kind == facts.Constructor, d.Name == "main":
		return ""
	case d.Kind.Callable() && isOperator(d.Name, names):
		return "syntax may run it"
	case d.Kind.Callable() && names.Special.Has(d.Name), isPublicMember && outside.CalledMembers.Has(d.Name):
		return "the language or its library calls members of this name"
	}
	text, _ := s.Text()
	for word := range descriptor.WordsIn(string(cut(text, d.Decl, d.NameAt))) {
		// What overrides a definition of the repository's is reached through that one.
		if outside.Modifiers.Has(word) && (word != descriptor.Override || len(s.g.resolver().NearestOverridden(s.Sym)) == 0) {
			return "it is marked " + word + ", which may have it called"
		}
	}
	return ""
}

// isOperator recognises the names that no call spells: `==`, `operator[]`, `~Shape`.
func isOperator(name string, names *descriptor.Names) bool {
	return strings.ContainsFunc(strings.TrimRight(name, names.Suffixes), func(c rune) bool {
		return (unicode.IsSymbol(c) || strings.ContainsRune("[]()*/%&!-", c)) && !strings.ContainsRune(names.Letters+"$", c)
	})
}

// usedByPlace says why a definition may be needed because of where it stands, or is "".
//
//	mod impls;                                  nothing names the module, whose impl blocks count all the same
//	macro_rules! id { () => { fn get() {} } }   each expansion defines a get
func (s Symbol) usedByPlace() string {
	for outer := s.Parent(); outer.IsDefinition(); outer = outer.Parent() {
		if outer.Def().Kind == facts.Macro {
			return "a macro defines it wherever that is expanded"
		}
	}
	switch kind := s.Def().Kind; {
	case kind == facts.Module && s.reading().Modules != descriptor.ClassModules:
		return "what is in a module can count though nothing names the module"
	case kind == facts.Key:
		return "it is data, which a tool may read"
	}
	return ""
}
