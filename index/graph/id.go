package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"greppy/index/facts"
)

// suffixMark starts each part of an id's suffix. It was chosen because no shell
// gives it a meaning, so that an id can be pasted without quotes.
const suffixMark = "@"

type fileName struct {
	file facts.FileID
	name string
}

// ID is "file::symbol", unique in the repository. Overloads, which share a file and a
// qualified name, get a suffix: their parameter types or trait (toJson@Object,Type
// and fmt@Display), else their kind (User@interface), and last an ordinal (init@2).
func (s Symbol) ID() string {
	if !s.IsDefinition() {
		return ""
	}
	return s.Path() + "::" + s.Qualified() + s.idSuffix()
}

// idSuffix is empty unless the symbol has overloads.
func (s Symbol) idSuffix() string {
	f, name := s.Facts(), s.Name()
	if isBlock(s.Def()) {
		return s.blockSuffix()
	}
	if isSecondary(s.Def()) {
		return s.secondarySuffix()
	}
	for id := range f.Named(name) {
		if id != s.Sym.Def {
			return s.g.suffixes.get(fileName{s.Sym.File, name}, func() map[facts.DefID]string {
				return idSuffixes(f, name)
			})[s.Sym.Def]
		}
	}
	return ""
}

// suffixKey names the suffixes of one name in a file that start with a word.
type suffixKey struct {
	fileName
	word string
}

// secondarySuffix numbers a secondary definition whose qualified name is another's too, or would be taken for
// another's. The ids of the others do not change for it.
func (s Symbol) secondarySuffix() string {
	return s.g.repeated().numbers.get(suffixKey{fileName{s.Sym.File, s.Name()}, "key"}, func() map[facts.DefID]string {
		primary := s.g.appendNamed(nil, s.Sym.File, s.Name(), (*facts.Def).Visible)
		return s.numbered("key", isSecondary, func(qualified string) bool {
			return len(qualifiedBy(slices.Clone(primary), strings.TrimSuffix(qualified, s.Name()))) > 0
		})
	})[s.Sym.Def]
}

// numbered gives a suffix to those namesakes of a rank in the symbol's file whose qualified name is shared or taken.
func (s Symbol) numbered(word string, among rank, isTaken func(qualified string) bool) map[facts.DefID]string {
	suffixes := map[facts.DefID]string{}
	for qualified, namesakes := range s.g.byQualified(s.Sym.File, s.Name()) {
		alike := keep(namesakes, func(other Symbol) bool { return among(other.Def()) })
		if len(alike) > 1 || len(alike) == 1 && isTaken(qualified) {
			for i, other := range alike {
				suffixes[other.Sym.Def] = suffixMark + word + strconv.Itoa(i+1)
			}
		}
	}
	return suffixes
}

// byQualified has all the definitions of a name in a file, by their qualified names.
func (g *Graph) byQualified(file facts.FileID, name string) map[string][]Symbol {
	return g.repeated().namesakes.get(fileName{file, name}, func() map[string][]Symbol {
		byQualified := map[string][]Symbol{}
		for _, s := range g.appendNamed(nil, file, name, func(*facts.Def) bool { return true }) {
			byQualified[s.Qualified()] = append(byQualified[s.Qualified()], s)
		}
		return byQualified
	})
}

// idSuffixes gives the suffix of each overload of a name in a file.
func idSuffixes(f *facts.File, name string) map[facts.DefID]string {
	groups := map[string][]facts.DefID{}
	for id, d := range f.Named(name) {
		if d.Visible() {
			qualified := f.Qualified(id)
			groups[qualified] = append(groups[qualified], id)
		}
	}
	suffixes := map[facts.DefID]string{}
	for _, overloads := range groups {
		if len(overloads) == 1 {
			continue
		}
		slices.SortFunc(overloads, func(a, b facts.DefID) int {
			return cmp.Or(cmp.Compare(f.Defs[a].NameAt, f.Defs[b].NameAt), cmp.Compare(a, b))
		})
		alike := map[string][]facts.DefID{}
		for _, id := range overloads {
			label := suffixMark + cmp.Or(suffixLabel(f.Defs[id].Label()), f.Defs[id].Kind.String())
			alike[label] = append(alike[label], id)
		}
		for label, ids := range alike {
			if len(alike) == 1 {
				label = "" // it would tell none of them apart
			}
			for i, id := range ids {
				suffixes[id] = label
				if len(ids) > 1 {
					suffixes[id] += suffixMark + strconv.Itoa(i+1)
				}
			}
		}
	}
	return suffixes
}

// suffixLabel respells parameter types or a trait in characters that need no quoting.
func suffixLabel(label string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '<':
			return '-'
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_,.-", r):
			return r
		}
		return -1
	}, strings.ReplaceAll(label, "[]", "Array"))
}
