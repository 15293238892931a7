package dangling

import (
	"regexp"
	"strings"

	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/schema"
)

// judge says what has become of a suspect. The finding has no Problem if all is well.
func (s *search) judge(was suspect, now place) Finding {
	file := s.after.Facts(now.file)
	found := describe("", s.after.Path(now.file), file, now.ref)
	found.definedIn = was.target.Path()
	if was.target.IsDefinition() {
		found.Target, found.meant = was.target.ID(), was.target.Facts().Qualified(was.target.Sym.Def)
	}
	if was.Certainty == resolve.Guess {
		return s.judgeGuess(was, now, found)
	}
	spelled, rules := spelling(file, now.ref.Node), importing(file)
	root, _, _ := strings.Cut(spelled, separator)
	found.through = strings.Trim(root, `"`)
	then, fate := s.before.Fate(was.File, was.Ref), s.after.Fate(now.file, now.ref)
	// The model of a library has its names whether or not they are imported.
	if s.lostItsImport(was, now, root) {
		then, fate, found.Name = resolve.Bound, resolve.Undeclared, root
	}
	isSure := true
	switch fate {
	case then, resolve.Bound:
		return found
	case resolve.Misfit:
		if !rules.SpareArguments && was.target.IsDefinition() {
			found.Problem = schema.Misfit
		}
		if s.mayConstruct(was.target, now) {
			found.Why = resolve.WrongArity
		}
		return found
	case resolve.OnlyDeclared:
		isSure = now.ref.Relation != facts.AsImport // a prototype alone breaks nothing
	case resolve.InPackage, resolve.LeadsOutside:
		// Under another spelling, the edit has pointed it at a library on purpose.
		if spelling(s.before.Facts(was.File), was.Ref.Node) != spelled {
			return found
		}
		isSure = then != resolve.InPackage
	case resolve.Undeclared:
		if rules.IsBuiltin != nil && rules.IsBuiltin(root) || s.isTakenWhole(was, file) {
			return found
		}
		isSure = then != resolve.InPackage && s.isSurelyUndeclared(was, now)
	case resolve.Unseen:
		isSure = false
	}
	if was.target.Def().Kind.Callable() && rules.Inherited.Has(now.ref.Name) {
		return found
	}
	found.Problem = schema.Dangling
	hasMoved := s.isNewlyDefined(was.target.Name())
	if now.ref.Relation != facts.AsImport {
		// Where the facts are not complete, scopes are only approximate. They are trusted with a place that the edit left
		// alone and a name that is gone, but not to rule out a definition that has moved, or a name that was written anew.
		isApproximate := !lang.Named(file.Language).Editing.Rename.CompleteFacts && (hasMoved || s.isNew(now))
		// An extension gives way once the library's type has a member of that name.
		owner := was.target.Def().Owner
		extendsLibrary := rules.AsMembers && owner != "" && len(s.before.Defining(owner)) == 0
		isSure = isSure && !isApproximate && !extendsLibrary
	}
	if !isSure || repo.Once(s.after.Repo, suppliedKey(was.target), func() bool { return s.mayBeSupplied(was.target) }) {
		found.Why, found.Weak = resolve.UnknownReceiver, hasMoved && fate == resolve.Unseen
	}
	return found
}

// isNew reports whether the edit wrote a place's line.
func (s *search) isNew(now place) bool {
	f := s.written[s.after.Path(now.file)]
	return f != nil && f.isNewLine(now.ref.Line)
}

// isNewlyDefined reports whether the edit wrote a definition of a name.
func (s *search) isNewlyDefined(name string) bool {
	return s.definitionsAfter(name).hasNew
}

// definitions is what the repository has by one name after the edit.
type definitions struct {
	count  int
	hasNew bool
	// inWritten has the qualified names of those in the files that the edit wrote.
	inWritten map[string]bool
}

func (s *search) definitionsAfter(name string) definitions {
	type definitionsKey string
	return repo.Once(s.after.Repo, definitionsKey(name), func() definitions {
		found := definitions{inWritten: map[string]bool{}}
		for _, id := range s.after.Defining(name) {
			f, written := s.after.Facts(id), s.written[s.after.Path(id)]
			for def, d := range f.Named(name) {
				if !d.Addressable() {
					continue
				}
				if found.count++; written != nil {
					found.inWritten[f.Qualified(def)], found.hasNew = true, found.hasNew || written.isNewLine(d.Line)
				}
			}
		}
		return found
	})
}

// mayConstruct reports whether a call that no longer fits a function may mean a class of the same name.
//
//	fun Timeout(millis: Long) = Timeout().apply { … }
func (s *search) mayConstruct(target graph.Symbol, now place) bool {
	if !target.IsDefinition() || target.Def().Kind.IsType() || target.Parent().Name() == target.Name() {
		return false
	}
	for _, id := range s.after.Defining(now.ref.Name) {
		for _, d := range s.after.Facts(id).Named(now.ref.Name) {
			if d.Kind == facts.Class && lang.Named(s.after.Facts(id).Language).Rules.Overloading != resolve.NoOverloading {
				return true
			}
		}
	}
	return false
}

// isTakenWhole reports whether a wildcard import now has the module from which a name was imported.
func (s *search) isTakenWhole(was suspect, after *facts.File) bool {
	spelled := spelling(s.before.Facts(was.File), was.Ref.Node)
	for _, d := range after.Named(facts.Wildcard) {
		if !was.target.IsDefinition() && strings.HasPrefix(spelled, spelling(after, d.Type)+separator) {
			return true
		}
	}
	return false
}

// lostItsImport reports whether the first name of a path was imported, and now means nothing in its file or the repository.
func (s *search) lostItsImport(was suspect, now place, root string) bool {
	if importNamed(s.before.Facts(was.File), root) == nil {
		return false
	}
	for range s.after.Facts(now.file).Named(root) {
		return false
	}
	for ref := range s.after.Facts(now.file).RefsOn(root, facts.Lines{First: now.ref.Line, Last: now.ref.Line}) {
		if binding := s.after.BindAmong(now.file, ref); binding.Certainty == resolve.Exact && len(binding.Targets) > 0 {
			return false
		}
	}
	return true
}

// isSurelyUndeclared reports whether no library can be what a bare name means now. One that a library supplied may come by
// any wildcard or by default. One of ours was not there to hide a library's, unless the edit brought that in.
func (s *search) isSurelyUndeclared(was suspect, now place) bool {
	after := s.after.Facts(now.file)
	if !was.target.IsDefinition() {
		return lang.Named(after.Language).Editing.Rename.CompleteFacts && len(s.after.takenIn(now.file)) == 0
	}
	type takesInNoMoreKey [2]facts.FileID
	return repo.Once(s.after.Repo, takesInNoMoreKey{was.File, now.file}, func() bool {
		for spelled := range s.after.takenIn(now.file) {
			if !s.before.takenIn(was.File)[spelled] {
				return false
			}
		}
		return true
	})
}

// takenIn has the spellings of a file's wildcard imports and includes.
func (s state) takenIn(file facts.FileID) map[string]bool {
	type takenInKey facts.FileID
	return repo.Once(s.Repo, takenInKey(file), func() map[string]bool {
		f, spellings := s.Facts(file), map[string]bool{}
		for _, name := range []string{facts.Wildcard, facts.Include} {
			for _, d := range f.Named(name) {
				spellings[spelling(f, d.Type)] = true
			}
		}
		return spellings
	})
}

type suppliedKey graph.Symbol

// mayBeSupplied reports whether a lost definition may live on in a way that the facts do not show: in a library, in text that
// no longer parses, in a derived implementation, from a macro, or by a method that answers for any name.
func (s *search) mayBeSupplied(target graph.Symbol) bool {
	f := s.changed[target.Path()]
	if f == nil {
		return false
	}
	rules := importing(f.before.Facts)
	polyfill := strings.ReplaceAll(rules.Polyfill, "NAME", regexp.QuoteMeta(target.Name()))
	if polyfill != "" && regexp.MustCompile(polyfill).MatchString(f.before.Text) {
		return true
	}
	if f.after.encoded == nil || f.isGone() {
		return false
	}
	if len(f.after.Facts.Gaps) > len(f.before.Facts.Gaps) || target.Def().Trait != "" {
		return true
	}
	for word := range f.after.Facts.Words(facts.CodeKey(target.Name())) {
		if word.Kind == facts.InMacro && f.isNewLine(word.Line) {
			return true
		}
	}
	owner := target.Facts().Qualified(target.Parent().Sym.Def)
	for name := range strings.FieldsSeq(string(importing(f.after.Facts).CatchAlls)) {
		for id, d := range f.after.Facts.Named(name) {
			if d.Visible() && f.after.Facts.Qualified(f.after.Facts.Enclosing(id)) == owner {
				return true
			}
		}
	}
	return false
}

// judgeGuess lists a place that may have meant a definition, if that is gone for good. It is weak while it has others to mean.
func (s *search) judgeGuess(was suspect, now place, found Finding) Finding {
	if importing(was.target.Facts()).Inherited.Has(was.target.Name()) {
		return found
	}
	others := s.definitionsAfter(was.target.Name())
	if others.inWritten[was.target.Facts().Qualified(was.target.Sym.Def)] {
		return found
	}
	if was.IsReference() {
		binding := s.after.BindAmong(now.file, now.ref)
		if binding.Certainty == resolve.Exact && len(binding.Targets) > 0 {
			return found
		}
	}
	found.Problem, found.Why = schema.Dangling, was.Why
	file := s.after.Facts(now.file)
	isStrayWord := was.Why == resolve.Unparsed && file != nil && len(file.Gaps) == 0
	found.Weak = others.count > 0 || isStrayWord || was.Why == resolve.LibraryReceiver || was.Why == resolve.WrongArity
	return found
}
