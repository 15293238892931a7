package graph

import (
	"cmp"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
)

// CalledImplicitly says why a definition may be used though nothing names it, as a
// clause such as "it is an entry point". It is empty if there is no sign of that.
func (s Symbol) CalledImplicitly() string {
	d, name := s.Def(), s.Name()
	if s.IsTitled() {
		return "a test runner calls it"
	} else if isBlock(d) {
		return "the code that is given its object may call it"
	}
	mark := s.registration()
	if reason := cmp.Or(s.usedUnnamed(), s.usedByPlace()); reason != "" {
		return reason
	}
	if reason := s.reservedByLanguage(); reason != "" && mark == "" {
		return reason
	}
	switch {
	case s.isLookedUpLate() && s.g.resolver().Redeclares(s.Sym):
		return "the uses of its base's member of that name may reach it"
	case !d.Kind.Callable() && !d.Kind.IsType() && mark != "":
		return "it is marked " + mark + ", which may have it used"
	case !d.Kind.Callable() && !d.Kind.IsType():
		return ""
	case s.Test() && (strings.Contains(strings.ToLower(mark), "test") || mark == "" && isTestName(name)):
		return "a test runner calls it"
	case mark != "":
		return "it is marked " + mark + ", which may have it called"
	case d.Kind.IsType():
		return ""
	case name == "main", name == s.reading().StartupFunction && d.Owner == "":
		return "it is an entry point"
	case d.Kind == facts.Constructor:
		return "making a " + s.Parent().Name() + " may run it"
	case strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		return "the language calls methods of this name"
	case d.Kind == facts.Method && s.g.resolver().MayBeCalledUnseen(s.Sym):
		return "a library may call it through a base type or interface"
	case d.Kind == facts.Method && s.g.resolver().IsDemanded(s.Sym):
		return "an interface or base type demands it"
	}
	return ""
}

// isLookedUpLate holds of a field or a static member that is sought on the object or class at hand, whatever its declared type.
func (s Symbol) isLookedUpLate() bool {
	d, rules := s.Def(), lang.Named(s.Language()).Rules
	isDynamic := rules != nil && rules.Typing != resolve.Static
	return isDynamic && s.Parent().Def().Kind == facts.Class && (d.Kind == facts.Field || d.Is(facts.Static))
}

// usedUnnamed asks the definition's language.
func (s Symbol) usedUnnamed() string {
	ask := s.reading().UsedUnnamed
	if ask == nil {
		return ""
	}
	return ask(s.declaration())
}

// declaration describes the symbol to its language.
func (s Symbol) declaration() descriptor.Declaration {
	text, _ := s.Text()
	d := descriptor.Declaration{Def: s.Def(), File: s.Facts(), ID: s.Sym.Def, Path: s.Path()}
	d.MeetsLibrary = func(class facts.DefID) bool {
		return s.g.resolver().MeetsLibrary(facts.Sym{File: s.Sym.File, Def: class})
	}
	d.Text = string(cut(text, d.Start, d.End))
	if d.Parent != facts.NoDef {
		owner := &d.File.Defs[d.Parent]
		if owner.Kind == facts.Variant && owner.Parent != facts.NoDef {
			owner = &d.File.Defs[owner.Parent] // the marks of an enum hold for its variants' fields
		}
		d.OwnerHead = string(cut(text, owner.Start, owner.NameAt))
	}
	return d
}

// registration is the first decorator, annotation or attribute that may hand the
// definition to a framework.
func (s Symbol) registration() string {
	text, _ := s.Text()
	d := s.Def()
	head := string(cut(text, d.Start, d.NameAt))
	for _, directive := range s.reading().ExportDirectives {
		if strings.Contains("\n"+head, "\n"+directive+" ") {
			return directive
		}
	}
	if d.DocStart >= d.Start && d.DocEnd <= d.NameAt && d.DocEnd > d.DocStart {
		head = string(cut(text, d.Start, d.DocStart)) + "\n" + string(cut(text, d.DocEnd, d.NameAt))
	}
	for line := range strings.Lines(head) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "@") && !strings.HasPrefix(line, "#[") {
			continue
		}
		mark := line[:strings.IndexAny(line+" ", "( ]")]
		if !slices.Contains(inertMarks, mark[strings.LastIndexAny(mark, "@[.")+1:]) {
			if mark[0] == '#' {
				return mark + "]"
			}
			return mark
		}
	}
	return ""
}

// inertMarks only describe a definition, or change how it is called by name.
var inertMarks = []string{
	"staticmethod", "classmethod", "property", "cached_property", "setter", "overload", "wraps", "cache", "lru_cache", "contextmanager",
	"dataclass", "final", "abstractmethod", "deprecated", "Deprecated", "SuppressWarnings", "SafeVarargs", "Nullable", "NonNull", "interface",
	"Override", "override", "FunctionalInterface", "inline", "cold", "cfg", "cfg_attr", "allow", "expect", "derive", "doc", "must_use", "track_caller", "repr",
	"non_exhaustive", "macro_export",
}

func isTestName(name string) bool {
	return slices.ContainsFunc([]string{"test", "Test", "Benchmark", "Example", "Fuzz", "setUp", "tearDown"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
