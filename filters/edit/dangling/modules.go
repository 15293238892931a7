package dangling

import (
	"path"
	"slices"
	"strings"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/parallel"
	"greppy/index/resolve"
	"greppy/index/specifier"
	"greppy/schema"
)

// mostClues is how many words a text is searched for. Past that, following its imports is quicker.
const mostClues = 64

// findModules lists the imports that led to a file which is gone, or from one.
func (s *search) findModules() {
	// An import of a file spells its name, or that of its directory or the one above, or else only dots.
	clues := []string{`."`, `.'`, `./"`, `./'`, `. import`}
	var moved []string
	for name, f := range s.changed {
		if f.isGone() {
			stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
			moved, clues = append(moved, name), append(clues, stem, path.Base(path.Dir(name)))
		}
	}
	if len(moved) == 0 {
		return
	}
	ids := make([]facts.FileID, s.before.Len())
	for i := range ids {
		ids[i] = facts.FileID(i)
	}
	slices.Sort(clues)
	clues = slices.Compact(clues)
	s.findings = slices.Concat(append(parallel.Map(ids, func(id facts.FileID) []Finding {
		now, exists := s.fileAfter(id)
		if !exists || !s.graph.HasCode(id) {
			return nil
		}
		raw, _ := s.after.Read(now)
		text := string(bom.Decode(raw))
		hasClue := len(clues) > mostClues || slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(text, clue) })
		if !hasClue && !slices.Contains(moved, s.before.Path(id)) || s.after.Facts(now) == nil || s.before.Facts(id) == nil {
			return nil
		}
		return s.brokenImports(importer{s.before, id}, importer{s.after, now}, text)
	}), s.findings)...)
}

// An importer is a file in one state of the repository.
type importer struct {
	state
	id facts.FileID
}

// leadsTo gives the file or package that a specifier means, as far as it is known, and reports whether there is one.
func (i importer) leadsTo(s specifier.Place) (string, bool) {
	m, ok := s.Module(i.Resolver, i.id)
	switch finds := importing(i.Facts(i.id)).Finds; {
	case ok && m.Sym != resolve.NoSym:
		return i.Path(m.Sym.File), true
	case ok:
		return "", true
	default:
		return "", finds != nil && finds(i.Repo, i.id, s.Text)
	}
}

func (s *search) brokenImports(before, after importer, text string) (findings []Finding) {
	earlierText := text
	if f := s.changed[before.Path(before.id)]; f != nil {
		earlierText = f.before.Text
	}
	led := map[string]string{}
	for _, was := range specifier.In(before.Facts(before.id), earlierText) {
		if to, ok := before.leadsTo(was); ok {
			led[was.Text] = to
		}
	}
	file, name := after.Facts(after.id), after.Path(after.id)
	for _, now := range specifier.In(file, text) {
		from, didLead := led[now.Text]
		if !didLead {
			continue
		}
		to, leads := after.leadsTo(now)
		// The search path is not known, so a namesake in another directory may or may not be found.
		isElsewhere := leads && name == before.Path(before.id) && !isSameModule(from, to)
		if leads && !isElsewhere || now.IsProse(name, text) {
			continue
		}
		found := describe(schema.Dangling, name, file, now.Ref(text))
		found.namesModule, found.definedIn = true, from
		if isElsewhere {
			found.Why = resolve.UnresolvedImport
		}
		findings = append(findings, found)
	}
	return findings
}

// isSameModule holds of a.js and a.ts, and of a.py and a/__init__.py.
func isSameModule(a, b string) bool {
	stem := func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
	return a == "" || b == "" || stem(a) == stem(b) || stem(a) == path.Dir(b) || path.Dir(a) == stem(b)
}

// namingFile lists the references that meant a file as a member of its package, as `from pkg import lib` does.
func (s *search) namingFile(file string) (suspects []suspect) {
	id, _ := s.before.Lookup(file)
	for _, name := range []string{strings.TrimSuffix(path.Base(file), path.Ext(file)), path.Base(path.Dir(file))} {
		for _, other := range s.before.Mentioning(name) {
			for ref := range s.before.Facts(other).RefsNamed(name) {
				if m, ok := s.before.ModuleOf(other, ref.Node); ok && m.Sym == resolve.Top(id) {
					suspects = append(suspects, suspect{resolve.Use{File: other, Ref: ref}, s.graph.Symbol(m.Sym)})
				}
			}
		}
	}
	return suspects
}

// importingNamespace lists the imports of a namespace that a file has stopped declaring. A library may declare it too.
func (s *search) importingNamespace(name string) (suspects []suspect) {
	for _, id := range s.before.Mentioning(name) {
		for ref := range s.before.Facts(id).RefsNamed(name) {
			if ref.Relation == facts.AsImport && s.before.Fate(id, ref) == resolve.InPackage {
				suspects = append(suspects, suspect{Use: resolve.Use{File: id, Ref: ref}})
			}
		}
	}
	return suspects
}
