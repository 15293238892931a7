package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"greppy/index/facts"
	"greppy/schema/limits"
)

// UnknownError says that a name means no definition.
type UnknownError struct {
	Name string
	// Nearest holds names or ids that Find accepts, the likeliest first.
	Nearest []string
}

func (e *UnknownError) Error() string {
	message := fmt.Sprintf("no symbol %.200q", e.Name)
	if len(e.Nearest) > 0 {
		message += "; nearest: " + strings.Join(e.Nearest, ", ")
	}
	return message
}

// AmbiguousError says that a name means several definitions.
type AmbiguousError struct {
	Name string
	// Candidates has the likeliest first.
	Candidates []Symbol
}

// Error lists the candidates' ids, one a line.
func (e *AmbiguousError) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%q names %d definitions; pass one of these ids:", e.Name, len(e.Candidates))
	shown := e.Candidates[:min(len(e.Candidates), limits.AmbiguousCandidates)]
	for _, s := range shown {
		fmt.Fprintf(&b, "\n%s  %s", s.ID(), s.Kind())
		if s.Test() {
			b.WriteString("  test")
		}
	}
	if left := len(e.Candidates) - len(shown); left > 0 {
		fmt.Fprintf(&b, "\n%d more: qualify the name (Owner.name, file::name), or list them with greppy search-symbol", left)
	}
	return b.String()
}

func ambiguous(name string, candidates []Symbol) *AmbiguousError {
	SortByProminence(candidates)
	return &AmbiguousError{name, candidates}
}

// SortByProminence puts first the namesakes that a user most likely means: the
// project's own code before tests and generated or vendored files, types and
// functions before data, and outer definitions before local ones.
func SortByProminence(symbols []Symbol) {
	obscurity := make(map[facts.Sym]int, len(symbols))
	for _, s := range symbols {
		obscurity[s.Sym] = s.obscurity()
	}
	slices.SortFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(cmp.Compare(obscurity[a.Sym], obscurity[b.Sym]), Compare(a, b))
	})
}

func (s Symbol) obscurity() (rank int) {
	d := s.Def()
	for _, obscure := range []bool{
		s.InOutline(),
		s.Test(),
		s.Facts().Generated || IsForeign(s.Path()),
		s.Parent().Def().Kind.Callable() && !d.Is(facts.Inline),
		!d.Kind.Callable() && !d.Kind.IsType(),
		d.Owner != "" || d.Parent != facts.NoDef,
	} {
		if rank *= 2; obscure {
			rank++
		}
	}
	return rank
}

// IsForeign reports whether a path holds code that is not the project's product.
func IsForeign(path string) bool {
	for dir := range strings.SplitSeq(path, "/") {
		switch dir {
		case "vendor", "node_modules", "third_party", "testdata", "fixtures", "examples", "example":
			return true
		}
	}
	return false
}

// nearest suggests what a name that means nothing was meant to be.
func (g *Graph) nearest(written string) []string {
	name, owner := lastParts(written)
	if namesakes := g.Named(name); len(namesakes) > 0 {
		// The name is right, so its owner, file or suffix was not.
		SortByProminence(namesakes)
		slices.SortStableFunc(namesakes, func(a, b Symbol) int { return cmp.Compare(a.ownerGap(owner), b.ownerGap(owner)) })
		var ids []string
		for _, s := range namesakes[:min(len(namesakes), limits.NearestNames)] {
			ids = append(ids, s.ID())
		}
		return ids
	}
	var owned, others []string
	for _, similar := range g.similarNames(name) {
		if len(owned)+len(others) == limits.NearestNames {
			break
		}
		named := g.Named(similar)
		switch members := bestFits(named, []string{owner}); {
		case owner != "" && len(members) > 0:
			owned = append(owned, members[0].Qualified())
		case len(named) == 1:
			others = append(others, named[0].Qualified())
		case len(named) > 1:
			others = append(others, similar)
		}
	}
	return append(owned, others...)
}

func (s Symbol) ownerGap(owner string) int {
	const far = 3
	gap := far
	for _, part := range qualifierParts(s.Path() + "/" + s.Qualified()) {
		gap = min(gap, editDistance(fold(owner), fold(part), far))
	}
	return gap
}

// lastParts guesses the name that was written, and the qualifier before it.
func lastParts(written string) (name, owner string) {
	if at := strings.LastIndex(written, "::"); at >= 0 {
		tail, _, _ := strings.Cut(written[at:], twinMark)
		written = written[:at] + tail
	}
	if at := strings.LastIndexByte(written, '('); at > 0 && strings.HasSuffix(written, ")") {
		written = written[:at]
	}
	parts := append([]string{"", ""}, qualifierParts(written)...)
	name, _, _ = strings.Cut(parts[len(parts)-1], twinMark)
	return name, parts[len(parts)-2]
}

// similarNames lists the defined names that are a few slips from name, or that
// contain it, the closest first.
func (g *Graph) similarNames(name string) []string {
	type scored struct {
		name string
		gap  int
	}
	var near []scored
	wanted := fold(name)
	allowed := min(len(wanted)/4, 3)
	if len(wanted) == 3 {
		allowed = 1
	}
	for defined := range g.src.DefinedNames() {
		if len(defined) < len(wanted)-allowed || wanted == "" {
			continue
		}
		folded := fold(defined)
		if gap := editDistance(wanted, folded, allowed+1); gap <= allowed {
			near = append(near, scored{defined, gap})
		} else if len(wanted) > 2 && strings.Contains(folded, wanted) {
			near = append(near, scored{defined, len(folded) - len(wanted)})
		}
	}
	slices.SortFunc(near, func(a, b scored) int { return cmp.Or(cmp.Compare(a.gap, b.gap), strings.Compare(a.name, b.name)) })
	names := make([]string, len(near))
	for i, n := range near {
		names[i] = n.name
	}
	return names
}

// fold makes snake_case, camelCase and kebab-case spellings of a name equal.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// editDistance counts insertions, deletions, substitutions and swaps of
// neighbours, and gives up at limit.
func editDistance(a, b string, limit int) int {
	const longest = 64
	if a == b {
		return 0
	}
	if len(a)-len(b) >= limit || len(b)-len(a) >= limit || len(b) >= longest {
		return limit
	}
	var rows [3][longest]int
	for j := range len(b) + 1 {
		rows[0][j] = j
	}
	for i := 1; i <= len(a); i++ {
		row, above, twoAbove := &rows[i%3], &rows[(i-1)%3], &rows[(i+1)%3]
		row[0] = i
		least := i
		for j := 1; j <= len(b); j++ {
			cost := above[j-1]
			if a[i-1] != b[j-1] {
				cost = min(cost, above[j], row[j-1]) + 1
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					cost = min(cost, twoAbove[j-2]+1)
				}
			}
			row[j], least = cost, min(least, cost)
		}
		if least >= limit {
			return limit
		}
	}
	return min(rows[len(a)%3][len(b)], limit)
}
