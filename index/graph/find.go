package graph

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
	"greppy/schema/limits"
)

// Find returns the definition that a name means, or all its overloads in one file and
// owner. The name may be written name, Owner.name, Owner::name, pkg.Owner.name,
// (*Owner).name, name(Type, Type), any of those after "file::" or "Kind::", an id,
// or file:line; the file may be any suffix of its path. It never picks: the error
// is an *UnknownError or an *AmbiguousError.
func (g *Graph) Find(name string) ([]Symbol, error) {
	found, err := g.Candidates(name)
	if err != nil {
		return nil, err
	}
	for _, s := range found[1:] {
		if s.Sym.File != found[0].Sym.File || s.Qualified() != found[0].Qualified() {
			return nil, ambiguous(name, found)
		}
	}
	return found, nil
}

// FindOne is Find for a verb that needs exactly one definition, so that overloads are
// ambiguous too.
func (g *Graph) FindOne(name string) (Symbol, error) {
	found, err := g.Candidates(name)
	if err != nil {
		return Symbol{}, err
	}
	if len(found) > 1 {
		return Symbol{}, ambiguous(name, found)
	}
	return found[0], nil
}

// Candidates lists, by position, every definition that a name could mean. If there
// is none, the error is an *UnknownError.
func (g *Graph) Candidates(name string) ([]Symbol, error) {
	written := strings.TrimSpace(name)
	if written == "" || len(written) > limits.SymbolNameBytes {
		return nil, &UnknownError{Name: name}
	}
	found, err := g.candidates(written, (*facts.Def).Visible)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		found = g.inherited(written)
	}
	if len(found) == 0 {
		found, _ = g.candidates(written, isSecondary) // its file part gave no error above
	}
	if len(found) == 0 {
		found = g.blockCandidates(written)
	}
	if len(found) == 0 {
		return nil, &UnknownError{Name: name, Nearest: g.nearest(written)}
	}
	found = g.Principal(found)
	sortByPosition(found)
	return found, nil
}

func (g *Graph) candidates(written string, among rank) ([]Symbol, error) {
	// A path may hold colons, so each one is tried as the end of the file part.
	for at := 1; at < len(written); at++ {
		if written[at] != ':' || written[at-1] == ':' {
			continue
		}
		files, err := g.filesWritten(written[:at])
		if err != nil {
			return nil, err
		}
		if found := g.inFiles(files, written[at:], among); len(found) > 0 {
			return found, nil
		}
	}
	return readings(written, func(name string) []Symbol { return g.named(name, among) }), nil
}

// filesWritten lists the files that a path, or a suffix of one, may mean.
func (g *Graph) filesWritten(written string) ([]facts.FileID, error) {
	if g.ResolvePath != nil && strings.ContainsAny(written, "./") {
		path, err := g.ResolvePath(written)
		if err != nil {
			return nil, err
		}
		written = cmp.Or(path, written)
	}
	if id, ok := g.src.Lookup(written); ok {
		return []facts.FileID{id}, nil
	}
	if !strings.ContainsAny(written, "./") {
		return nil, nil
	}
	return repo.New(g.src).EndingIn(strings.TrimPrefix(written, "./")), nil
}

// inFiles reads what follows a file part: "::symbol", ":symbol", ":line" or ":first-last".
func (g *Graph) inFiles(files []facts.FileID, rest string, among rank) []Symbol {
	if len(files) == 0 {
		return nil
	}
	if first, last, ok := lineRange(rest[1:]); ok {
		return g.atLines(files, first, last)
	}
	rest = strings.TrimPrefix(rest[1:], ":")
	if found := g.amongMany(files, rest, among); len(found) > 0 {
		return found
	}
	found := readings(rest, func(name string) (named []Symbol) {
		for _, file := range files {
			named = g.appendNamed(named, file, name, among)
		}
		return named
	})
	// An id means its own definition, and not also the members that share its name.
	exact := keep(found, func(s Symbol) bool {
		suffix, ok := strings.CutPrefix(rest, s.Qualified())
		return ok && (suffix == "" || suffix == s.idSuffix())
	})
	if len(exact) > 0 && len(files) == 1 {
		return exact
	}
	return found
}

// amongMany finds an id in a file where so many owners have its name that trying them all would be slow for a pipe of ids.
func (g *Graph) amongMany(files []facts.FileID, id string, among rank) []Symbol {
	const manyOwners = 64
	at := strings.LastIndex(id, "::")
	if len(files) > 1 || at < 0 {
		return nil
	}
	name, _, _ := strings.Cut(id[at+len("::"):], suffixMark)
	qualified, suffix := id[:at+len("::")+len(name)], id[at+len("::")+len(name):]
	owners := g.byQualified(files[0], name)
	if len(owners) < manyOwners {
		return nil
	}
	return keep(owners[qualified], func(s Symbol) bool { return among(s.Def()) && (suffix == "" || suffix == s.idSuffix()) })
}

func lineRange(text string) (first, last int, ok bool) {
	text, _, _ = strings.Cut(text, ":")
	from, to, _ := strings.Cut(text, "-")
	first, err := strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return first, last, err == nil
}

func (g *Graph) atLines(files []facts.FileID, first, last int) (found []Symbol) {
	for _, file := range files {
		if s, ok := g.LocateSpan(file, first, last); ok {
			found = append(found, s)
		}
	}
	return found
}

// LocateSpan returns the definition that "file:first-last" was printed for: the
// one with exactly that span, else the one at the first line.
func (g *Graph) LocateSpan(file facts.FileID, first, last int) (Symbol, bool) {
	s, ok := g.LocateIn(file, first)
	for outer := s; outer.IsDefinition(); outer = outer.Parent() {
		if d := outer.Def(); int(d.StartLine) == first && int(d.EndLine) == last {
			return outer, true
		}
	}
	return s, ok
}

// readings tries each way to divide a written name into qualifiers, a name and a
// suffix, since a heading or a key may itself hold any of the separators.
// The longest name that fits wins.
func readings(written string, named func(string) []Symbol) []Symbol {
	ends := []int{len(written)}
	for at := len(written) - 1; at > 0 && len(ends) < maxReadings; at-- {
		if strings.IndexByte(suffixMark+"(<[!", written[at]) >= 0 {
			ends = append(ends, at)
		}
	}
	for _, end := range ends {
		for _, start := range nameStarts(written[:end]) {
			qualified := qualifiedBy(named(written[start:end]), written[:start])
			if found := suffixedBy(qualified, written[end:]); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// maxReadings bounds the places at which a name is taken to start, and to end.
const maxReadings = 16

// nameStarts lists the offsets at which the name proper may start, the earliest first: 0, 4 and 9 in "pkg.Cart.sum".
func nameStarts(written string) []int {
	var starts []int
	for at := len(written) - 1; at > 0 && len(starts) < maxReadings; at-- {
		if strings.IndexByte(".:#/\\>", written[at-1]) >= 0 && written[at] != ':' {
			starts = append(starts, at)
		}
	}
	starts = append(starts, 0)
	slices.Reverse(starts)
	return starts
}

// suffixedBy keeps the overloads that what follows the name asks for.
func suffixedBy(symbols []Symbol, suffix string) []Symbol {
	switch {
	case suffix == "" || suffix == "()" || suffix == "!":
		return symbols
	case strings.HasPrefix(suffix, suffixMark):
		if exact := keep(symbols, func(s Symbol) bool { return s.idSuffix() == suffix }); len(exact) > 0 {
			return exact
		}
		// A label still fits after the other overloads are gone. An ordinal does not: it has moved.
		return keep(symbols, func(s Symbol) bool {
			return suffix == suffixMark+cmp.Or(suffixLabel(s.Def().Label()), s.Kind())
		})
	case suffix[0] == '(' && strings.HasSuffix(suffix, ")"):
		return keep(symbols, func(s Symbol) bool {
			return s.idSuffix() == "" || suffixLabel(s.Def().Label()) == suffixLabel(suffix)
		})
	case suffix[0] == '<' && strings.HasSuffix(suffix, ">"), suffix[0] == '[' && strings.HasSuffix(suffix, "]"):
		return symbols
	}
	return nil
}
