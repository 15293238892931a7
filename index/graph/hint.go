package graph

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/schema"
	"greppy/schema/limits"
)

// Hint is one sentence about the definition: the first of its doc comment, else
// one composed from what it takes, returns, calls and raises, which only records carry. It is
// empty where it could only repeat the name. It reads the file, so ask only for rows that
// will be printed.
func (s Symbol) Hint() (sentence string, isComposed bool) {
	if !s.IsDefinition() {
		return "", false
	}
	if sentence = s.Summary(); sentence != "" {
		return sentence, false
	}
	// A long function has many rows, each of which would read all its calls.
	const longBytes = 2000
	if d := s.Def(); d.End-d.Start > longBytes {
		sentence = s.g.repeated().hints.get(s.Sym, s.composedHint)
	} else {
		sentence = s.composedHint()
	}
	return sentence, sentence != ""
}

func (s Symbol) composedHint() string {
	var clauses []string
	switch kind := s.Def().Kind; {
	case kind.Callable():
		calls, raises := s.callsAndRaises()
		params := keep(s.Facts().ParamNames(s.Def()), func(name string) bool { return name != "self" && name != "_" })
		clauses = []string{
			clause("takes", params, 4), clause("returns", s.results(), 1),
			clause("calls", calls, 3), clause("raises", raises, 2),
		}
	case kind.IsType():
		clauses = []string{clause("extends", SuperNames(s.Facts(), s.Def()), 3), clause("has", s.memberNames(), 4)}
	}
	sentence := strings.Join(keep(clauses, func(c string) bool { return c != "" }), "; ")
	if sentence == "" {
		return ""
	}
	if !strings.HasSuffix(sentence, "…") {
		sentence += "."
	}
	return clip(strings.ToUpper(sentence[:1])+sentence[1:], limits.HintBytes)
}

// Summary is the first sentence of the doc comment, unless that only repeats the name.
func (s Symbol) Summary() string {
	sentence := FirstSentence(s.Doc())
	// C and C++ document a function at its prototype.
	if sentence == "" && !s.Def().Is(facts.Abstract) {
		for _, prototype := range s.counterparts() {
			sentence = cmp.Or(sentence, FirstSentence(prototype.Doc()))
		}
	}
	said := strings.TrimFunc(strings.ToLower(sentence), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := fold(s.Name())
	if said == "" || fold(said) == name || fold(strings.TrimPrefix(said, "the ")) == name {
		return ""
	}
	return sentence
}

func clause(verb string, items []string, most int) string {
	if len(items) == 0 {
		return ""
	}
	if len(items) > most {
		items = append(items[:most:most], "…")
	}
	return verb + " " + strings.Join(items, ", ")
}

// results holds the declared result type, if there is one that says something.
func (s Symbol) results() []string {
	d := s.Def()
	if d.Kind == facts.Constructor || d.Kind == facts.Macro {
		return nil
	}
	text, _ := s.Text()
	tail := *d
	tail.Decl = d.NameAt
	var result string
	switch s.reading().Result {
	case descriptor.ResultBeforeName:
		result = lastType(schema.Squeeze(string(cut(text, d.Decl, d.NameAt))))
	case descriptor.ResultAfterParams:
		result = afterParameters(Signature(text, &tail))
	case descriptor.ResultAfterMark:
		result = afterResultMark(afterParameters(Signature(text, &tail)))
	}
	result = strings.TrimSpace(result)
	switch result {
	case "", "void", "None", "()", "Unit", "Void":
		return nil
	}
	return []string{clip(result, limits.HintBytes/3)}
}

// afterResultMark gives the T of "-> T where ..." or of ": T".
func afterResultMark(tail string) string {
	if result, ok := strings.CutPrefix(tail, "->"); ok {
		result, _, _ = strings.Cut(result, " where ")
		return result
	}
	if result, ok := strings.CutPrefix(tail, ":"); ok {
		return result
	}
	return ""
}

// afterParameters returns what follows the first parentheses that are not inside type parameters.
func afterParameters(signature string) string {
	depth := 0
	for at := range len(signature) {
		endsArrow := strings.HasSuffix(signature[:at], "-") || strings.HasSuffix(signature[:at], "=")
		switch c := signature[at]; {
		case c == '(', c == '[', c == '<':
			depth++
		case c == ')' && depth == 1:
			return strings.TrimSpace(signature[at+1:])
		case c == ')', c == ']', c == '>' && at > 0 && !endsArrow:
			depth--
		}
		if strings.HasPrefix(signature[at:], "<-") {
			depth-- // a channel's direction opens nothing
		}
	}
	return ""
}

// lastType returns the type that ends the text before a function's name.
func lastType(head string) string {
	depth := 0
	for at := len(strings.TrimRight(head, " *&")) - 1; at >= 0; at-- {
		switch head[at] {
		case '>':
			depth++
		case '<':
			depth--
		case ' ':
			if depth == 0 && strings.HasSuffix(head, "::") {
				return lastType(head[:at])
			} else if depth == 0 {
				return head[at+1:]
			}
		}
	}
	return head
}

// callsAndRaises names what the body calls and raises. Calls of names that the
// repository defines say the most, so library calls are named only for want of those.
func (s Symbol) callsAndRaises() (calls, raises []string) {
	var library []string
	for _, r := range s.calledNames() {
		list := &calls
		switch {
		case r.name == s.Name() || slices.Contains(ubiquitous, r.name):
			continue
		case r.raised:
			list = &raises
		case len(calls) > 3:
			continue
		case len(s.g.src.Defining(r.name)) == 0:
			list = &library
		}
		if len(*list) < 4 && !slices.Contains(*list, r.name) {
			*list = append(*list, r.name)
		}
	}
	if len(calls) == 0 {
		calls = library
	}
	return calls, raises
}

// ubiquitous are the built-in names that say nothing about a function that calls them.
var ubiquitous = []string{"len", "append", "make", "new", "Ok", "Err", "Some", "isinstance", "super", "str", "string", "int"}

// SuperNames lists what a type extends or implements, by the last part of each name.
func SuperNames(f *facts.File, d *facts.Def) (names []string) {
	for id := range f.List(d.Supers) {
		n := f.Node(id)
		for n.Op == facts.OpInstance || n.Op == facts.OpApply || n.Op == facts.OpIndex {
			n = f.Node(n.A)
		}
		if (n.Op == facts.OpName || n.Op == facts.OpMember) && !slices.Contains(names, n.Name) {
			names = append(names, n.Name)
		}
	}
	return names
}

// memberNames lists the members that are declared inside a type.
func (s Symbol) memberNames() (names []string) {
	for _, m := range s.nested() {
		if m.Parent() == s && m.Def().Kind != facts.Constructor && len(names) < 5 && !slices.Contains(names, m.Name()) {
			names = append(names, m.Name())
		}
	}
	return names
}
