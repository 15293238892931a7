package account

import (
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/resolve"
	"greppy/index/syntax"
	"greppy/index/text"
	"greppy/index/text/regex"
)

// A use need not spell the definition's own name.

// underDerivedNames lists the places that spell a name which a tool derives from the definition's, and mean nothing else.
func (s *subject) underDerivedNames() (uses []resolve.Use) {
	if s.language.Spelling.Derived == nil {
		return nil
	}
	for _, name := range s.language.Spelling.Derived(s.Def) {
		// A type that declares the name itself has no need of a derived one.
		mayYield := s.Parent != facts.NoDef && s.Kind == facts.Field && !s.Is(facts.Respelled)
		if mayYield && s.resolver.Member(facts.Sym{File: s.sym.File, Def: s.Parent}, name) != nil {
			continue
		}
		places := s.inWords(name)
		if s.reach == Everywhere {
			places = append(places, s.inUnparsedFiles(name)...)
		}
		places = slices.DeleteFunc(places, func(use resolve.Use) bool { return use.Weak || use.Why == resolve.Unparsed })
		// Most languages must call an accessor by its own name.
		if interop := s.language.Rules.Interop; s.Kind == facts.Field || interop != nil && interop.ReadsAccessors {
			places = append(places, s.openReferences(name)...)
		}
		for _, use := range places {
			use.Ref.Name, use.Why = name, resolve.Derived
			uses = append(uses, use)
		}
	}
	return uses
}

// underMangledName lists the places that reach a hidden member from outside its type.
func (s *subject) underMangledName() []resolve.Use {
	if s.language.Spelling.Mangled == nil || s.owner == "" {
		return nil
	}
	name := s.language.Spelling.Mangled(s.owner, s.Name)
	if name == "" {
		return nil
	}
	uses := s.inWords(name)
	for _, id := range s.src.Mentioning(name) {
		for ref := range s.src.Facts(id).RefsNamed(name) {
			uses = append(uses, resolve.Use{File: id, Ref: ref, Certainty: resolve.Guess})
		}
	}
	for i := range uses {
		uses[i].Ref.Name, uses[i].Why = name, resolve.Derived
	}
	return uses
}

// openReferences lists the references to a name that the resolver can bind to nothing.
func (s *subject) openReferences(name string) (uses []resolve.Use) {
	for _, id := range s.filesToJudge(name) {
		if !lang.Named(s.src.Language(id)).Sees(s.language) {
			continue
		}
		for ref := range s.src.Facts(id).RefsNamed(name) {
			if binding := s.resolver.BindAmong(id, ref); binding.Certainty == resolve.Guess && !binding.Among || slices.Contains(binding.Targets, s.sym) {
				uses = append(uses, resolve.Use{File: id, Ref: ref, Certainty: resolve.Guess})
			}
		}
	}
	return uses
}

// putTogether finds where a program may make a function's name from its first words and a variable.
//
//	def visit_call(self): ...
//	getattr(self, "visit_" + kind)
func (s *subject) putTogether() (uses []resolve.Use) {
	if !s.Kind.Callable() || !s.isReflected() {
		return nil
	}
	for i, c := range s.Name {
		if c != '_' || strings.Trim(s.Name[:i], "_") == "" || i == len(s.Name)-1 {
			continue
		}
		prefix := s.Name[:i+1]
		for id, w := range s.words(prefix) {
			if lang.Named(s.src.Language(id)).SharesNames(s.language) {
				// A prefix such as "get_" is common, so it is likely only near the definition.
				use := s.guess(id, w.Line, w.Col, resolve.Derived, id != s.sym.File && s.isMember())
				use.Ref.Name = prefix
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// inOtherCase finds the name in another case, in a language that ignores it.
func (s *subject) inOtherCase() (uses []resolve.Use) {
	rules := &s.language.Spelling
	if !rules.IgnoresCaseOf(s.Def) || s.repeats != nil {
		return nil
	}
	var t *parsedText
	for _, line := range onceForNamesakes(s.Accountant, s.Name, otherCaseKey{s.Name, s.file.Language}, s.linesInOtherCase) {
		id, word := facts.FileID(line.File), line.Text[line.Start:line.End]
		if t == nil || t.id != id {
			t = s.parse(id, rules.Grammar)
		}
		m, ok := t.mention(s, int32(line.Number), int32(line.Start+1), len(word))
		m.IsCalled = strings.HasPrefix(m.After, "(")
		if ok && m.Token.Named() && m.Token.Class() == syntax.Code && !rules.IsUnrelated(m) {
			use := s.guess(id, int32(line.Number), int32(line.Start+1), resolve.Derived, false)
			use.Ref.Name = word
			uses = append(uses, use)
		}
	}
	return uses
}

func (s *subject) linesInOtherCase() (lines []text.Line) {
	re, err := regex.Compile([]string{s.Name}, regex.Options{Syntax: regex.Extended, Fixed: true, Word: true, IgnoreCase: true})
	if err != nil {
		return nil
	}
	files, narrowed := s.code.Candidates(re.Needs)
	if !narrowed {
		files = s.code.All()
	}
	files = slices.DeleteFunc(files, func(id int) bool {
		return s.src.Language(facts.FileID(id)) != s.file.Language || !s.src.Parsed(facts.FileID(id))
	})
	if len(files) == 0 { // to a search, no files means every file
		return nil
	}
	for line, err := range text.Search(s.src.Root(), s.src.Tree(), files, re) {
		if err == nil && line.Text[line.Start:line.End] != s.Name {
			lines = append(lines, line)
		}
	}
	return lines
}
