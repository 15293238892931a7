package account

import (
	"iter"
	"slices"
	"strings"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/syntax"
)

// inWords judges the places in parsed code that spell a name of the definition, and are no references.
func (s *subject) inWords(name string) (uses []resolve.Use) {
	// The mark of `empty?` or `#size` is no part of a word.
	word := strings.Trim(name, "?!=#$~")
	var f *wordFile
	for id, w := range s.words(word) {
		if f == nil || f.id != id {
			f = &wordFile{subject: s, id: id, facts: s.src.Facts(id), name: name, word: word}
			f.language = lang.Named(f.facts.Language)
		}
		if why, v := f.judge(w); v != unrelated {
			use := s.guess(id, w.Line, w.Col, why, v == weak)
			use.Ref.Store = w.Store
			uses = append(uses, use)
		}
	}
	return uses
}

// words yields the words of that spelling which could reach the definition, with their files.
func (s *subject) words(word string) iter.Seq2[facts.FileID, facts.Word] {
	keys := []string{facts.CodeKey(word)}
	if s.reach == Everywhere && s.isReflected() {
		keys = append(keys, facts.StringKey(word))
	}
	return func(yield func(facts.FileID, facts.Word) bool) {
		for _, key := range keys {
			for _, id := range s.filesToJudge(key) {
				if s.isLocal() && id != s.sym.File {
					continue
				}
				for w := range s.src.Facts(id).Words(key) {
					if !yield(id, w) {
						return
					}
				}
			}
		}
	}
}

// wordFile is a file whose words are being judged. Its text is read and parsed only if a rule needs it.
type wordFile struct {
	*subject
	id         facts.FileID
	facts      *facts.File
	language   *lang.Language
	name, word string
	text       *parsedText
}

func (f *wordFile) judge(w facts.Word) (resolve.Why, verdict) {
	switch w.Kind {
	case facts.WholeString, facts.InPath, facts.InText:
		return resolve.InString, f.judgeString(w)
	case facts.InGap:
		if f.language.Sees(f.subject.language) {
			return resolve.Unparsed, strong
		}
	case facts.InMacro:
		return resolve.InMacro, f.judgeCode(w)
	}
	return resolve.Unparsed, f.judgeCode(w)
}

func (f *wordFile) judgeCode(w facts.Word) verdict {
	switch {
	case !f.language.Sees(f.subject.language):
		return unrelated
	case f.isLocal() && !f.isInside(f.file.Enclosing(f.sym.Def), w.Line):
		return unrelated
	case w.Kind == facts.AsLabel && !f.isData() && !f.labelsNameMethods():
		return unrelated // a label may be named after a field, but not after a function
	case f.isUnrelated(w):
		return unrelated
	}
	return strong
}

// labelsNameMethods reports whether a language has its own rule for labels, or keeps functions in properties.
func (f *wordFile) labelsNameMethods() bool {
	return f.language.Spelling.IsUnrelated != nil || f.isMember() && f.language.Rules != nil && f.language.Rules.Typing == resolve.PropertyBags
}

func (f *wordFile) isInside(def facts.DefID, line int32) bool {
	return f.id == f.sym.File && def != facts.NoDef && f.file.Defs[def].StartLine <= line && line <= f.file.Defs[def].EndLine
}

func (f *wordFile) judgeString(w facts.Word) verdict {
	rules, sees := &f.language.Spelling, f.language.Sees(f.subject.language)
	inAnnotation := sees && w.InAnnotation && w.Kind != facts.InText
	switch {
	case !f.isReflected() && !inAnnotation, f.name != f.word && f.isUnrelated(w):
		return unrelated
	case w.Kind == facts.InPath:
		return f.judgePath(f.name, w.Context)
	case rules.Strings == descriptor.StringsAreRun:
		return strongIf(sees || f.isDistinctive(f.name))
	case w.Kind == facts.InText:
		return weak
	case inAnnotation && (f.id == f.sym.File || f.Kind.Callable() && !f.isMember()):
		return strong
	case sees && rules.TakesNames(w.Context):
		return strong
	}
	return strongIf(f.isDistinctive(f.name) || f.namesOwnerOn(w.Line))
}

// namesOwnerOn reports whether a statement names the definition's type, as `patch.object(Mailer, "send")` does.
func (f *wordFile) namesOwnerOn(line int32) bool {
	if f.owner == "" {
		return false
	}
	for ref := range f.facts.RefsNamed(f.owner) {
		if ref.Line == line || ref.Relation != facts.AsCall && ref.Statement.First <= line && line <= ref.Statement.Last {
			return true
		}
	}
	return false
}

// isUnrelated asks the text whether a word is part of another name, or the language's syntax rules it out.
func (f *wordFile) isUnrelated(w facts.Word) bool {
	rules := &f.language.Spelling
	if rules.IsUnrelated == nil && f.language.Editing.Names.Suffixes == "" {
		return false
	}
	if f.text == nil {
		f.text = f.parse(f.id, rules.Grammar)
	}
	m, ok := f.text.mention(f.subject, w.Line, w.Col, len(f.word))
	if !ok {
		return false
	}
	// `empty?` is another name than `empty`, and `empty!=x` is not.
	suffix := ""
	if m.After != "" && strings.Contains(f.language.Editing.Names.Suffixes, m.After[:1]) && !strings.HasPrefix(m.After[1:], "=") {
		suffix = m.After[:1]
	}
	if !strings.HasSuffix(f.name, f.word+suffix) {
		return true
	}
	m.IsCalled = strings.HasPrefix(m.After[len(suffix):], "(") || rules.ArityMark != "" && strings.HasPrefix(m.After[len(suffix):], rules.ArityMark)
	return rules.IsUnrelated != nil && w.Kind < facts.WholeString && rules.IsUnrelated(m)
}

// parsedText is a file's text and tree, for the rules that look at syntax.
type parsedText struct {
	id     facts.FileID
	text   string
	starts []int
	root   syntax.Node
}

// parse gives a file that cannot be read no text.
func (a *Accountant) parse(id facts.FileID, grammar *syntax.Grammar) *parsedText {
	raw, _ := a.src.Read(id)
	text := bom.Decode(raw)
	t := &parsedText{id: id, text: string(text), starts: []int{bom.Len(text)}}
	for at, c := range text {
		if c == '\n' {
			t.starts = append(t.starts, at+1)
		}
	}
	if grammar != nil {
		t.root = grammar.Parse(text, text, 0).Root()
	}
	return t
}

func (t *parsedText) mention(s *subject, line, col int32, size int) (m descriptor.Mention, ok bool) {
	if int(line) > len(t.starts) {
		return m, false
	}
	at := t.starts[line-1] + int(col) - 1
	if at+size > len(t.text) {
		return m, false
	}
	return descriptor.Mention{
		Of:     descriptor.Definition{Def: s.Def, Sym: s.sym, Path: s.src.Path(s.sym.File), File: s.file},
		FileID: t.id, File: s.src.Facts(t.id), Token: t.root.TokenAt(int32(at)),
		Before: t.text[:at], Word: t.text[at : at+size], After: t.text[at+size:],
	}, true
}

// inOtherLanguages lists the references that the resolver cannot bind across languages, as when Python calls a C function.
func (s *subject) inOtherLanguages() (uses []resolve.Use) {
	if !s.isNamedOutside() {
		return nil
	}
	for _, use := range s.resolver.Unbound(s.sym, s.filesToJudge) {
		use.Why = resolve.OtherLanguage
		uses = append(uses, use)
	}
	if s.repeats != nil {
		return uses
	}
	// A language that has a definition of that name is talking about its own.
	var defining []*lang.Language
	speaksOfItsOwn := func(language *lang.Language) bool {
		if defining == nil {
			for _, id := range s.src.Defining(s.Name) {
				if other := lang.Named(s.src.Language(id)); !slices.Contains(defining, other) {
					defining = append(defining, other)
				}
			}
		}
		return slices.ContainsFunc(defining, language.SharesNames)
	}
	for _, id := range s.mentioningElsewhere() {
		if language := lang.Named(s.src.Language(id)); language.Sees(s.language) || speaksOfItsOwn(language) {
			continue
		}
		for ref := range s.src.Facts(id).RefsNamed(s.Name) {
			uses = append(uses, resolve.Use{File: id, Ref: ref, Certainty: resolve.Guess, Why: resolve.OtherLanguage, Weak: !s.isDistinctive(s.Name)})
		}
	}
	return uses
}

type elsewhereKey struct{ name, language string }

// mentioningElsewhere lists the files of parsed code in other languages that refer to the definition's name.
func (s *subject) mentioningElsewhere() []facts.FileID {
	return repo.Once(s.repo, elsewhereKey{s.Name, s.file.Language}, func() (files []facts.FileID) {
		for _, id := range s.src.Mentioning(s.Name) {
			if s.src.Language(id) != s.file.Language && isParsedCode(s.src, id) {
				files = append(files, id)
			}
		}
		return files
	})
}
