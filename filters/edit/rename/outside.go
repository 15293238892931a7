package rename

import (
	"regexp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
)

// checkOutsideUsers refuses a definition that code outside the repository may know by its name.
func (r *renamer) checkOutsideUsers() error {
	for _, d := range r.group {
		var user string
		if rules := r.rulesOf(d); rules.CompleteFacts {
			user = r.outsideCaller(d, &rules.Outside)
		} else {
			user = r.outsideUser(d, &r.rules.Outside)
		}
		if user != "" {
			refusal := refuse("%s may need its name for %s", describe(r.src, d.Sym), user)
			refusal.Forcible = true
			return refusal
		}
	}
	return nil
}

// outsideCaller names what may call a method from outside the repository, or is "". It is for a language with CompleteFacts.
func (r *renamer) outsideCaller(d descriptor.Definition, rules *descriptor.Outside) string {
	if d.Kind != facts.Method {
		return ""
	}
	if user := reason(rules.NeededBy, d); user != "" {
		return user
	}
	if r.mayImplementOutsideType(d, rules) {
		return descriptor.OutsideType
	}
	return ""
}

// mayImplementOutsideType takes a file that marks its overrides at its word.
//
//	class Mailer extends lib.Base {
//		@Override public String toString()   // yes: nothing here declares it
//		public void flush()                  // no: it is not marked
func (r *renamer) mayImplementOutsideType(method descriptor.Definition, rules *descriptor.Outside) bool {
	switch mark := rules.OverrideAnnotation; {
	case mark != "" && strings.Contains(beforeName(method), mark):
		return len(r.resolver.NearestOverridden(method.Sym)) == 0
	case mark != "" && method.FileMatches(regexp.QuoteMeta(mark), method.Sym.File):
		return false
	case method.Is(facts.Private|facts.Static) && !rules.AnyMethodImplements:
		return false
	}
	return r.resolver.MayServeLibrary(method.Sym)
}

// outsideUser names what may know a definition from outside the repository, or is "". It is for a language without CompleteFacts.
func (r *renamer) outsideUser(d descriptor.Definition, rules *descriptor.Outside) string {
	isPublicMember := d.IsInType() && !d.Is(facts.Private)
	modifier := bindingModifier(d, rules)
	switch {
	case modifier == descriptor.Override:
		if !r.overridesInRepository(d) {
			return descriptor.OutsideType
		}
	case modifier != "":
		return "what its `" + modifier + "` stands for"
	case isPublicMember && rules.CalledMembers.Has(d.Name):
		return descriptor.OwnLibrary
	}
	if user := reason(rules.NeededBy, d); user != "" {
		return user
	}
	mayOverrideUnmarked := modifier == "" && isPublicMember && !d.Is(facts.Static) && !rules.IgnoreSupertypes
	if mayOverrideUnmarked && r.resolver.MayServeLibrary(d.Sym) && r.hasSupertypeThatMayNeed(d, rules) {
		return descriptor.OutsideType
	}
	return ""
}

// beforeName is a definition's attributes and modifiers, without its doc comment.
func beforeName(d descriptor.Definition) string {
	return d.Between(max(d.Start, min(d.DocEnd, d.Decl)), d.NameAt)
}

// bindingModifier is the first modifier that ties a definition's name to something elsewhere, or "".
func bindingModifier(d descriptor.Definition, rules *descriptor.Outside) string {
	for word := range descriptor.WordsIn(beforeName(d)) {
		if rules.Modifiers.Has(word) {
			return word
		}
	}
	return reason(rules.ModifierOf, d)
}

func (r *renamer) overridesInRepository(d descriptor.Definition) bool {
	isBase := func(base descriptor.Definition) bool { return r.mayOverride(d, base) }
	return len(r.resolver.NearestOverridden(d.Sym)) > 0 || slices.ContainsFunc(r.group, isBase)
}

// hasSupertypeThatMayNeed reports whether a member's type has a supertype outside the repository that may know its name.
//
//	class Box extends AutoCloseable {
//		def close() = {}   // yes
//		def open() = {}    // no: all the methods of AutoCloseable are known
func (r *renamer) hasSupertypeThatMayNeed(member descriptor.Definition, rules *descriptor.Outside) bool {
	isDeclaration := func(d descriptor.Definition) bool { return d.Kind != facts.Impl }
	for name := range r.supertypes(member) {
		if slices.ContainsFunc(r.TypesNamed(name), isDeclaration) || holds(rules.NeedsModifier, name) {
			continue
		}
		if methods, isKnown := knownMethods(rules.KnownSupertypes, name); !isKnown || slices.Contains(methods, member.Name) {
			return true
		}
	}
	return false
}

// knownMethods looks a type up in a list such as "Serializable Closeable:close Iterator:hasNext,next".
func knownMethods(supertypes descriptor.Words, name string) (methods []string, isKnown bool) {
	for entry := range strings.FieldsSeq(string(supertypes)) {
		if typ, list, _ := strings.Cut(entry, ":"); typ == name {
			return strings.Split(list, ","), true
		}
	}
	return nil, false
}
