package rename

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"greppy/index/facts"
)

// checkConstructs refuses a definition that gives its name to something else, in ways that the graph does not follow.
func (r *renamer) checkConstructs() error {
	if r.dialect.grammar == nil {
		return nil
	}
	for _, s := range r.family {
		t, err := r.text(s.File)
		if err != nil {
			return err
		}
		if why := r.entangled(s, t.content); why != "" {
			return refuse("%s %s; use who-calls and replace-text", describe(r.src, s), why)
		}
	}
	return nil
}

func (r *renamer) entangled(s facts.Sym, content string) string {
	f, d := r.src.Facts(s.File), r.def(s)
	parent, head := &facts.Def{}, content[min(d.Decl, d.NameAt):d.NameAt]
	if d.Parent != facts.NoDef {
		parent = &f.Defs[d.Parent]
	}
	switch r.language {
	case "c", "cpp":
		if d.Is(facts.Outward) {
			return "is made by a macro, which derives other names from this one"
		}
	case "lua":
		stored := d.Owner != "" || parent.Kind == facts.Object || strings.HasPrefix(head, "local")
		if !stored && (d.Parent != facts.NoDef || r.matches(`(?m)^local[\w ,]*\bNAME\b`, content[:d.Decl])) {
			return "is a value of a variable that is declared elsewhere"
		}
	case "ruby":
		if strings.HasPrefix(head, "attr") {
			return "is an attribute, tied to the variable @" + r.old
		}
	case "elixir":
		if parent.Kind == facts.Impl || strings.HasPrefix(content[parent.Decl:], "defprotocol") && d.Parent != facts.NoDef {
			return "is a protocol's function, and implementations are not tied to their protocol"
		}
		if strings.HasPrefix(head, "defdelegate") && !strings.Contains(content[d.NameAt:d.End], "as:") {
			return "is a delegate, whose name also picks its target"
		}
	case "php":
		for _, constructor := range f.Named("__construct") {
			if d.Kind == facts.Field && constructor.Decl < d.NameAt && d.NameAt < constructor.BodyStart &&
				r.matches(`\$NAME\b`, content[constructor.BodyStart:constructor.End]) {
				return "is a promoted property, which its constructor also reads as a variable"
			}
		}
	case "csharp":
		if short, ok := strings.CutSuffix(r.old, "Attribute"); ok && d.Kind == facts.Class && len(r.src.Mentioning(short)) > 0 {
			return "is an attribute, which is also written [" + short + "]"
		}
	}
	return ""
}

// matches tests a pattern in which NAME stands for the old name.
func (r *renamer) matches(pattern, text string) bool {
	return regexp.MustCompile(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(r.old))).MatchString(text)
}

// outsider names what may know a definition by its name from outside the repository, or is "".
func (r *renamer) outsider(s facts.Sym) string {
	f, d, content := r.src.Facts(s.File), r.def(s), r.texts[s.File].content
	member := d.Parent != facts.NoDef && (isMember(d) || f.Defs[d.Parent].Kind.IsType() || r.language == "elixir")
	private := d.Is(facts.Private) || r.language == "elixir" && strings.HasPrefix(content[d.Decl:], "defp")
	mark := r.mark(d, content)
	switch {
	case mark == "override" || mark == "final" && d.Kind == facts.Method:
		if !slices.ContainsFunc(r.family, func(base facts.Sym) bool { return r.inherits(s, base) }) && len(r.resolver.Overridden(s)) == 0 {
			return foreignType
		}
	case mark == "impl":
		return "the behaviour that it implements"
	case mark != "" && mark != "final":
		return "what its `" + mark + "` stands for"
	case member && !private && listed(r.dialect.hooks, d.Name):
		return "the language's library, which calls it without a declaration"
	}
	switch r.language {
	case "c", "cpp":
		if what := r.linker(d, content); what != "" || s != r.family[0] {
			return what
		}
		return r.paster()
	case "kotlin":
		// A platform may supply an expected class as an alias of one of its own.
		if member && slices.ContainsFunc(r.typesNamed(container(f, d)), func(t facts.Sym) bool { return r.def(t).Kind == facts.Type }) {
			return foreignType
		}
	case "elixir":
		if !private && r.matches(`(?m)^ {0,4}(@behaviour|use) `, content) && r.isCallback() {
			return "a behaviour's @callback"
		}
	case "ruby":
		if r.isAutoloaded(s) {
			return "an autoloader, which finds it by its file's name"
		}
		fallthrough
	case "csharp", "swift", "scala", "php":
		if mark == "" && member && !private && !d.Is(facts.Static) && r.resolver.MayServeLibrary(s) && r.mayBeDemanded(s) {
			return foreignType
		}
	}
	return ""
}

// mayBeDemanded reports whether a member's type has an ancestor outside the repository that may know the old name. Of the
// commonest ones, all the methods are known.
func (r *renamer) mayBeDemanded(member facts.Sym) bool {
	for name := range r.ancestors(facts.Sym{File: member.File, Def: r.def(member).Parent}) {
		_, methods, known := strings.Cut(" "+r.dialect.protocols, " "+name+":")
		methods, _, _ = strings.Cut(methods, " ")
		switch {
		case slices.ContainsFunc(r.typesNamed(name), func(s facts.Sym) bool { return r.def(s).Kind != facts.Impl }), listed(r.dialect.protocols, name):
		case known && !slices.Contains(strings.Split(methods, ","), r.old):
		case r.language == "csharp" && (name[0] != 'I' || !isCapital(name[1:])): // a class, unlike an interface, needs `override`
		default:
			return true
		}
	}
	return false
}

// mark is the first of the dialect's marks in a definition's head.
func (r *renamer) mark(d *facts.Def, content string) string {
	head := content[max(d.Start, min(d.DocEnd, d.Decl)):d.NameAt]
	switch r.language {
	case "cpp":
		head = content[d.NameAt:max(d.NameAt, d.BodyStart)]
	case "elixir":
		head = regexp.MustCompile(`(?m)^\s*@impl\b`).FindString(content[d.Start:d.NameAt])
	}
	for word := range strings.FieldsFuncSeq(head, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' }) {
		if listed(r.dialect.marks, word) {
			return word
		}
	}
	return ""
}

// linker recognises the C names that are only repeated here, and belong to a library or the compiler.
func (r *renamer) linker(d *facts.Def, content string) string {
	declaredOnly := !slices.ContainsFunc(r.family, func(s facts.Sym) bool { return !r.def(s).Is(facts.Abstract) })
	switch {
	case declaredOnly && (d.Kind == facts.Function || d.Kind == facts.Var || d.Kind == facts.Const):
		return "a library, as nothing here defines it"
	case d.Kind != facts.Macro:
	case r.matches(`(ifndef\s+|!\s*defined[\s(]*)NAME\b`, content) && !r.matches(`^#\s*define\s+NAME\s*$`, content[d.Decl:d.End]):
		return "a header or a compiler flag that defines it first"
	case len(r.old) > 1 && r.old[0] == '_' && (r.old[1] == '_' || isCapital(r.old[1:])) || len(r.uses) == 0 && !isHeader(r.src.Path(r.family[0].File)):
		return "a header that it configures"
	}
	return ""
}

// isCallback reports whether an Elixir behaviour of the repository demands the name.
func (r *renamer) isCallback() bool {
	for _, content := range r.filesWith(r.old) {
		if r.matches(`@(macro)?callback\s+NAME[\s(]`, content) {
			return true
		}
	}
	return false
}

// isAutoloaded reports whether Zeitwerk, which Rails uses, may load a constant from the file that is named after it.
func (r *renamer) isAutoloaded(s facts.Sym) bool {
	file := strings.TrimSuffix(path.Base(r.src.Path(s.File)), ".rb")
	_, rails := r.src.Lookup("config/application.rb")
	return isCapital(r.old) && strings.EqualFold(strings.ReplaceAll(file, "_", ""), r.old) && (rails || len(r.src.Mentioning("Zeitwerk")) > 0)
}
