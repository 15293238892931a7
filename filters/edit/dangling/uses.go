package dangling

import (
	"maps"
	"slices"
	"strings"

	"greppy/filters/edit/unused"
	"greppy/index/account"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/lang"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/schema"
	"greppy/schema/limits"
)

// A suspect is a place of before that meant something which the edit may have taken from it.
type suspect struct {
	resolve.Use
	// target is what it meant. It is no definition if that was a module, or lay outside the repository.
	target graph.Symbol
}

// findUses binds again whatever depended on a lost definition or import, or on the place of its file.
func (s *search) findUses() {
	var lost []graph.Symbol
	var suspects []suspect
	for _, path := range slices.Sorted(maps.Keys(s.changed)) {
		f := s.changed[path]
		id, ok := s.before.Lookup(path)
		// A file that is not in the graph has no users there.
		if !ok || s.before.Facts(id) == nil || len(s.before.Facts(id).Defs) != len(f.before.Facts.Defs) {
			continue
		}
		rebindAll := f.isRelocated()
		for _, def := range f.lost {
			switch d := &f.before.Facts.Defs[def]; {
			case d.Kind == facts.Module && !d.Addressable():
				suspects = append(suspects, s.importingNamespace(d.Name)...)
			case d.Kind != facts.Import:
				lost = append(lost, s.graph.Symbol(facts.Sym{File: id, Def: def}))
			case d.Name == facts.Wildcard:
				rebindAll, lost = true, append(lost, s.broughtInBy(id, d)...)
			default:
				suspects = append(suspects, s.usersOfImport(id, d)...)
			}
		}
		if rebindAll && f.after.Path != "" {
			suspects = append(suspects, s.suspectAll(id, s.before.Facts(id).Refs(nil), false)...)
		}
		if f.isGone() {
			suspects = append(suspects, s.namingFile(path)...)
		}
	}
	s.judgeAll(suspects)
	s.judgeLost(lost)
}

// judgeLost goes from the outermost definitions inward. The members of a type that is itself missing would only repeat that.
func (s *search) judgeLost(lost []graph.Symbol) {
	reach := account.Everywhere
	if len(lost) > limits.SearchedLosses {
		reach = account.ParsedCode
	}
	for len(lost) > 0 {
		isWaiting := map[graph.Symbol]bool{}
		for _, symbol := range lost {
			isWaiting[symbol] = true
		}
		var outer, inner []graph.Symbol
		for _, symbol := range lost {
			if isWaiting[symbol.Parent()] {
				inner = append(inner, symbol)
			} else {
				outer = append(outer, symbol)
			}
		}
		byName := graph.Namesakes(len(outer), func(i int) graph.Symbol { return outer[i] })
		s.judgeAll(slices.Concat(parallel.Map(byName, func(namesakes []int) []suspect { return s.usesOf(outer, namesakes, reach) })...))
		missing := map[string]bool{}
		for _, f := range s.findings {
			missing[f.Target] = missing[f.Target] || f.IsSure() && f.Problem == schema.Dangling
		}
		lost = slices.DeleteFunc(inner, func(symbol graph.Symbol) bool {
			for p := symbol.Parent(); p.IsDefinition(); p = p.Parent() {
				if p.Def().Kind.IsType() && missing[p.ID()] {
					return true
				}
			}
			return false
		})
	}
}

// usesOf lists the uses of the namesakes at some positions.
func (s *search) usesOf(symbols []graph.Symbol, namesakes []int, reach account.Reach) (suspects []suspect) {
	var given account.Given
	for _, i := range namesakes {
		symbol := symbols[i]
		for _, use := range s.graph.Accountant().UsesBeyond(symbol.Sym, reach, &given) {
			if use.Certainty != resolve.Dispatch && !use.Weak {
				suspects = append(suspects, suspect{use, symbol})
			}
		}
	}
	return suspects
}

// broughtInBy lists the definitions that a wildcard import may have passed on to other files.
func (s *search) broughtInBy(file facts.FileID, wildcard *facts.Def) []graph.Symbol {
	m, ok := s.before.ModuleOf(file, wildcard.Type)
	if !ok || m.Sym == resolve.NoSym || !wildcard.Is(facts.Exported) && !importing(s.before.Facts(file)).PassedOn {
		return nil
	}
	return slices.DeleteFunc(s.graph.Outline(m.Sym.File), func(symbol graph.Symbol) bool { return symbol.Def().Parent != m.Sym.Def })
}

// usersOfImport lists the references that went through an import, in its own file and in those that took the name from it.
func (s *search) usersOfImport(file facts.FileID, imported *facts.Def) []suspect {
	f := s.before.Facts(file)
	var suspects []suspect
	if !imported.Is(facts.Outward) {
		suspects = s.suspectAll(file, slices.Collect(unused.References(f, imported)), true)
	}
	if !imported.Is(facts.Exported) && !importing(f).PassedOn {
		return suspects
	}
	name := imported.Name
	if name == facts.WholeExport {
		name = facts.DefaultExport
	}
	sees := func(other facts.FileID) bool {
		return other != file && lang.Named(s.before.Facts(other).Language).Sees(lang.Named(f.Language))
	}
	// Two such imports have had every file with the name looked at, which is each but its own.
	key := [2]string{name, f.Language}
	if s.followedImports[key]++; s.followedImports[key] <= 2 {
		for _, other := range s.before.Mentioning(name) {
			if sees(other) {
				suspects = append(suspects, s.suspectAll(other, slices.Collect(s.before.Facts(other).RefsNamed(name)), false)...)
			}
		}
	}
	for _, taker := range s.before.takers(name)[file] {
		if sees(taker.file) {
			suspects = append(suspects, s.suspectAll(taker.file, []facts.Ref{taker.ref}, true)...)
		}
	}
	return suspects
}

// takers has, for each file, the references that take a name from it: as a member, or through a wildcard.
func (s state) takers(name string) map[facts.FileID][]place {
	type takersKey string
	return repo.Once(s.Repo, takersKey(name), func() map[facts.FileID][]place {
		takers := map[facts.FileID][]place{}
		for _, taker := range s.Mentioning(name) {
			f, hasOwn := s.Facts(taker), false
			for _, d := range f.Named(name) {
				hasOwn = hasOwn || d.Parent == facts.NoDef
			}
			for ref := range f.RefsNamed(name) {
				for _, node := range possibleSources(f, ref, hasOwn) {
					if m, ok := s.ModuleOf(taker, node); ok {
						takers[m.Sym.File] = append(takers[m.Sym.File], place{taker, ref})
					}
				}
			}
		}
		return takers
	})
}

// possibleSources lists the nodes of the modules that a reference may take its name from.
func possibleSources(f *facts.File, ref facts.Ref, hasOwn bool) (nodes []facts.NodeID) {
	switch n := f.Callee(ref.Node); {
	case n.Op == facts.OpMember:
		return []facts.NodeID{n.A}
	case n.Op == facts.OpName && !hasOwn:
		for _, d := range f.Named(facts.Wildcard) {
			nodes = append(nodes, d.Type)
		}
	}
	return nodes
}

// isPassedOn reports whether another file takes an import that its own no longer uses.
func (s *search) isPassedOn(f *changedFile, imported *facts.Def) bool {
	id, ok := s.after.Lookup(f.after.Path)
	isOther := func(taker place) bool { return taker.file != id }
	return ok && importing(f.after.Facts).PassedOn && slices.ContainsFunc(s.after.takers(imported.Name)[id], isOther)
}

// suspectAll keeps the references that surely meant something in the repository, or with anyTarget also outside it.
func (s *search) suspectAll(file facts.FileID, refs []facts.Ref, anyTarget bool) (suspects []suspect) {
	for _, ref := range refs {
		binding, use := s.before.Bind(file, ref), resolve.Use{File: file, Ref: ref}
		if binding.Certainty == resolve.Exact && len(binding.Targets) > 0 {
			suspects = append(suspects, suspect{use, s.graph.Symbol(binding.Targets[0])})
		} else if anyTarget {
			suspects = append(suspects, suspect{Use: use})
		}
	}
	return suspects
}

// A place is a reference of after.
type place struct {
	file facts.FileID
	ref  facts.Ref
}

// judgeAll follows each suspect into after. One on a line that was rewritten is known again by its spelling.
func (s *search) judgeAll(suspects []suspect) {
	type job struct {
		suspect
		now place
	}
	var jobs []job
	rewritten := map[string]bool{}
	for _, was := range suspects {
		file, exists := s.fileAfter(was.File)
		line := was.Ref.Line
		if f := s.changed[s.before.Path(was.File)]; f != nil {
			line = f.lineAfter(line)
		}
		switch {
		case exists && line != 0 && !was.IsReference():
			now := was.Ref
			now.Line = line
			jobs = append(jobs, job{was, place{file, now}})
		case exists && line != 0:
			if now, ok := refAt(s.before.Facts(was.File), s.after.Facts(file), was.Ref, line); ok {
				jobs = append(jobs, job{was, place{file, now}})
			}
		case was.Certainty == resolve.Exact:
			spelled := spelling(s.before.Facts(was.File), was.Ref.Node)
			if !rewritten[spelled] {
				rewritten[spelled] = true
				for _, now := range s.writtenAs(was.Ref.Name, spelled) {
					jobs = append(jobs, job{was, now})
				}
			}
		}
	}
	for _, found := range parallel.Map(jobs, func(j job) Finding { return s.judge(j.suspect, j.now) }) {
		if found.Problem != "" {
			s.findings = append(s.findings, found)
		}
	}
}

// refAt finds a reference on a line that the edit kept. A shorthand such as `{a}` is two, a member and a name.
func refAt(before, after *facts.File, was facts.Ref, line int32) (facts.Ref, bool) {
	if after == nil {
		return facts.Ref{}, false
	}
	for ref := range after.RefsAt(was.Name, line, was.Col) {
		if !was.Shorthand || after.Callee(ref.Node).Op == before.Callee(was.Node).Op {
			return ref, true
		}
	}
	return facts.Ref{}, false
}

// writtenAs lists the references with a spelling on the lines that the edit wrote.
func (s *search) writtenAs(name, spelled string) []place {
	type writtenKey string
	bySpelling := repo.Once(s.after.Repo, writtenKey(name), func() map[string][]place {
		bySpelling := map[string][]place{}
		for _, file := range s.after.Mentioning(name) {
			f := s.written[s.after.Path(file)]
			if f == nil {
				continue
			}
			for ref := range f.after.Facts.RefsNamed(name) {
				if now := spelling(f.after.Facts, ref.Node); f.isNewLine(ref.Line) {
					bySpelling[now] = append(bySpelling[now], place{file, ref})
				}
			}
		}
		return bySpelling
	})
	places := slices.Clip(bySpelling[spelled])
	// Without its import, a name is spelled bare.
	for _, bare := range bySpelling[name] {
		if strings.HasSuffix(spelled, separator+name) && s.written[s.after.Path(bare.file)].before.imports(name) {
			places = append(places, bare)
		}
	}
	return places
}

func (v *version) imports(name string) bool {
	return v.encoded != nil && importNamed(v.Facts, name) != nil
}
