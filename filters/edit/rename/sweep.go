package rename

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"greppy/filters/edit/splice"
	"greppy/index/diff"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/syntax"
	"greppy/index/text/literal"
)

// sweep accounts for every place where code spells the old name. Facts leave some out: a named argument, a symbol, a
// word in a macro or a string. What is no definition, reference, comment, sentence or local variable is a stray.
func (r *renamer) sweep() error {
	if r.dialect.grammar == nil {
		return nil
	}
	for id, content := range r.filesWith(r.old) {
		f, t := r.src.Facts(id), newText(content)
		if f == nil || r.isFileLocal(r.family[0]) && r.Splices[id] == nil {
			continue
		}
		words := r.unexplained(id, f, t)
		if len(words) == 0 {
			continue
		}
		source := []byte(content)
		root := r.dialect.grammar.Parse(source, source, 0).Root()
		words = slices.DeleteFunc(words, func(at int) bool { return r.isHarmless(tokenAt(root, at), content, at) })
		for _, at := range r.withoutLocals(id, t, words) {
			r.Strays = append(r.Strays, Stray{id, splice.LineOf(content, at)})
		}
	}
	r.sweepComputed()
	r.Strays = slices.Compact(r.Strays)
	return nil
}

// sweepComputed finds where a script may put the name together from its first words and a variable, as in "format_$style".
func (r *renamer) sweepComputed() {
	var prefixes []string
	for i, c := range r.old {
		if c == '_' && i > 0 {
			prefixes = append(prefixes, regexp.QuoteMeta(r.old[:i+1]))
		}
	}
	if len(prefixes) == 0 || !listed("bash ruby php", r.language) || !r.def(r.family[0]).Kind.Callable() {
		return
	}
	computed := regexp.MustCompile(`\b(` + strings.Join(prefixes, "|") + `)"?(\$[\w{]|#\{|\{\$)`)
	for id, content := range r.filesWith(prefixes[0]) {
		for _, span := range computed.FindAllStringIndex(content, -1) {
			r.Strays = append(r.Strays, Stray{id, splice.LineOf(content, span[0])})
		}
	}
}

// fold makes PHP's names comparable, and keeps every offset.
func (r *renamer) fold(text string) string {
	if r.language != "php" || !r.def(r.family[0]).Kind.Callable() && !r.def(r.family[0]).Kind.IsType() {
		return text
	}
	folded := []byte(text)
	for i, c := range folded {
		folded[i] = literal.Lower(c)
	}
	return string(folded)
}

// filesWith yields the files of the language that hold a text. Whoever lists the unseen places names unreadable ones.
func (r *renamer) filesWith(part string) iter.Seq2[facts.FileID, string] {
	part = r.fold(part)
	return func(yield func(facts.FileID, string) bool) {
		for id := range facts.FileID(r.src.Len()) {
			if !r.speaks(r.src.Language(id)) {
				continue
			}
			raw, err := r.src.Read(id)
			if content := string(raw); err == nil && strings.Contains(r.fold(content), part) && !yield(id, content) {
				return
			}
		}
	}
}

// unexplained lists the offsets of the old name, as a whole word, that are neither a definition nor a reference.
func (r *renamer) unexplained(id facts.FileID, f *facts.File, t *text) (words []int) {
	known := map[int]bool{}
	for _, s := range r.Splices[id] {
		known[s.Start] = true
	}
	for ref := range f.RefsNamed(r.old) {
		known[t.offset(ref)] = true
	}
	for _, d := range f.Named(r.old) {
		if d.Kind == facts.Import && r.language == "lua" {
			start := t.starts[d.Line-1]
			known[start+strings.Index(t.content[start:], r.old)] = true
		}
		known[int(d.NameAt)] = known[int(d.NameAt)] || d.Kind != facts.Impl
	}
	for _, d := range f.Named("~" + r.old) {
		known[int(d.NameAt)+len("~")] = true
	}
	content, old := " "+r.fold(t.content)+"  ", r.fold(r.old)
	for from := 0; ; {
		i := strings.Index(content[from:], old)
		if i < 0 {
			return words
		}
		start, end := from+i, from+i+len(old)
		suffixed := strings.IndexByte(r.dialect.suffixes, content[end]) >= 0 && content[end+1] != '='
		if !diff.IsWordByte(content[start-1]) && !diff.IsWordByte(content[end]) && !suffixed && !known[start-1] {
			words = append(words, start-1)
		}
		from = end
	}
}

// tokenAt is the innermost node that holds an offset.
func tokenAt(n syntax.Node, at int) syntax.Node {
	for c := n.FirstToken(); c.Ok() && int(c.Start()) <= at && !n.Comment(); {
		if at < int(c.End()) {
			n, c = c, c.FirstToken()
		} else {
			c = c.NextToken()
		}
	}
	return n
}

// isHarmless reports whether syntax alone shows that a word does not mean the definition.
func (r *renamer) isHarmless(token syntax.Node, content string, at int) bool {
	kind, parent, before := token.Type(), token.Parent(), content[:at]
	quoted := strings.Contains(kind, "string") || strings.Contains(kind, "content") || strings.Contains(kind, "heredoc") || kind == "text"
	switch {
	case token.Comment() || !token.Named() && token.Text() == r.old && !parent.Is("simple_identifier", "identifier"):
		return true
	case quoted && r.language == "bash":
		return false // any string may be run
	case quoted:
		// A sentence is not looked up, unlike a name, a path, or code that is evaluated.
		code := r.isCalled(content, at) || strings.ContainsAny(before[max(at-1, 0):], `.:\>`)
		return isC(r.language) || !code && strings.ContainsAny(token.Text(), " \t\n")
	}
	switch r.language {
	case "php":
		return strings.HasSuffix(before, "$") && !strings.HasSuffix(before, "::$") || parent.Is("namespace_name") ||
			content[at:at+len(r.old)] != r.old && r.isCalled(content, at) != r.def(r.family[0]).Kind.Callable()
	case "swift", "kotlin", "scala", "csharp":
		// A label or a parameter may be named after a property, but not after a function.
		return !slices.ContainsFunc(r.family, func(s facts.Sym) bool { return !r.def(s).Kind.Callable() }) && strings.HasPrefix(content[at+len(r.old):], ": ")
	case "bash":
		return kind == "variable_name"
	case "ruby":
		// A key without a value, as in `{amount:}`, calls the method of its name.
		return strings.HasSuffix(kind, "_variable") || kind == "hash_key_symbol" && parent.Field("value").Ok() && !isCapital(r.old)
	case "elixir":
		// Variables and a map's fields are never references. A keyword names a function only before its arity.
		return kind == "identifier" && !r.isCalled(content, at) && !parent.Is("dot") || kind == "keyword" && !token.Next().Is("integer")
	}
	return false
}

func (r *renamer) isCalled(content string, at int) bool {
	return strings.HasPrefix(content[at+len(r.old):], "(") || r.language == "elixir" && strings.HasPrefix(content[at+len(r.old):], "/")
}

// withoutLocals drops the words that are a local variable. To find them it gives each word a name of its own and reads
// the file again: a use of a local then turns up as a reference, and its declaration still does not.
func (r *renamer) withoutLocals(id facts.FileID, t *text, words []int) []int {
	f := r.src.Facts(id)
	alias := func(at int) string { return fmt.Sprintf("%s_%d_", strings.TrimRight(r.old, r.dialect.suffixes), at) }
	var splices []splice.Splice
	for _, at := range words {
		splices = append(splices, splice.Splice{Start: at, End: at + len(r.old), Text: alias(at)})
	}
	content, _, err := splice.Apply(t.content, splices)
	if err != nil || len(words) == 0 {
		return words
	}
	probe, err := lang.Extract(r.src.Path(id), []byte(content))
	if err != nil {
		return words
	}
	// A member or a label is no variable, even beside one of its name.
	member := regexp.MustCompile(`(\.|->|::|[~@]|[^\s]:|[\s(,\[]:)$`)
	opening, label := regexp.MustCompile(`[(,{]\s*$`), regexp.MustCompile(`^\s*(=[^=>]|:[^:])`)
	declared, local := map[facts.DefID]bool{}, map[facts.DefID]bool{}
	scopes := map[int]facts.DefID{}
	for _, at := range words {
		before, after := t.content[max(0, at-80):at], t.content[at+len(r.old):]
		scope := functionAt(f, at)
		inBody := scope != facts.NoDef && at >= int(f.Defs[scope].BodyStart)
		if scope == facts.NoDef || member.MatchString(before) || inBody && opening.MatchString(before) && label.MatchString(after) {
			continue
		}
		_, isUse := slices.BinarySearch(probe.Mentioned, alias(at))
		local[scope] = local[scope] || isUse && declared[scope] || slices.Contains(f.ParamNames(&f.Defs[scope]), r.old)
		declared[scope], scopes[at] = declared[scope] || !isUse, scope
	}
	return slices.DeleteFunc(words, func(at int) bool {
		scope, ok := scopes[at]
		return ok && local[scope]
	})
}

// functionAt is the outermost function around an offset.
func functionAt(f *facts.File, at int) facts.DefID {
	for id, d := range f.Definitions() {
		if d.Kind.Callable() && int(d.Decl) <= at && at < int(d.End) {
			return id
		}
	}
	return facts.NoDef
}
