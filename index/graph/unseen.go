package graph

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang"
	"greppy/index/resolve"
	"greppy/index/store"
	"greppy/index/text"
)

// Blindness says why the graph cannot see a place.
type Blindness string

// The reasons.
const (
	Skipped       Blindness = "skipped file"
	Unparsed      Blindness = "unparsed region"
	OtherLanguage Blindness = "other language"
	NotCode       Blindness = "not in the graph"
	Unreadable    Blindness = "unreadable file"
)

// Sighting is the first occurrence of a name in a file where the graph cannot tell
// whether it is a use.
type Sighting struct {
	File facts.FileID
	Path string
	Line int
	Why  Blindness
}

// Unseen lists, by path, the files in which a definition's name occurs out of the
// graph's sight: skipped files, regions that did not parse, other languages,
// templates and configuration. Prose and binary files hold no uses. It reads every
// such file, so it is for the moment before something is called unused or renamed.
func (s Symbol) Unseen() []Sighting {
	if !s.IsDefinition() {
		return nil
	}
	return s.g.unseen(s.Name(), s.Language(), &s.Sym)
}

// unseen takes the definition too if it is still in the graph, where the resolver knows what other languages make of it.
func (g *Graph) unseen(name, language string, sym *facts.Sym) []Sighting {
	found := map[facts.FileID]Sighting{}
	note := func(id facts.FileID, line int, why Blindness) {
		if _, noted := found[id]; !noted {
			found[id] = Sighting{id, g.src.Path(id), line, why}
		}
	}
	// A language that has a definition of that name is talking about its own.
	speaks := map[string]bool{family(language): true}
	for _, id := range g.src.Defining(name) {
		speaks[family(g.src.Language(id))] = true
	}
	if sym != nil {
		for _, place := range g.resolver().Unbound(*sym) {
			note(place.File, int(place.Ref.Line), OtherLanguage)
		}
	}
	search := []int{}
	for _, id := range g.src.Mentioning(name) {
		f := g.src.Facts(id)
		if len(f.Gaps) > 0 && !g.isOpaque(id) {
			search = append(search, int(id))
		}
		if !speaks[family(f.Language)] && (sym == nil || !resolve.Sees(f.Language, language)) {
			for r := range f.RefsNamed(name) {
				note(id, int(r.Line), OtherLanguage)
			}
		}
	}
	for id := range facts.FileID(g.src.Len()) {
		switch skip := g.src.Skip(id); {
		case !g.isOpaque(id):
		case skip != store.Binary && skip != store.Unreadable:
			search = append(search, int(id))
		case IsCode(g.src.Path(id)):
			if raw, err := g.src.Read(id); err != nil {
				note(id, 0, Unreadable)
			} else if bytes.Contains(raw, []byte(name)) {
				note(id, 0, Skipped)
			}
		}
	}
	slices.Sort(search)
	for _, line := range text.Word(g.src.Root(), g.src.Tree(), search, name) {
		id, number := facts.FileID(line.File), int32(line.Number)
		switch {
		case !g.isCode(id):
			note(id, line.Number, NotCode)
		case !g.src.Parsed(id):
			note(id, line.Number, Skipped)
		case slices.ContainsFunc(g.src.Facts(id).Gaps, func(gap facts.Lines) bool { return gap.First <= number && number <= gap.Last }):
			note(id, line.Number, Unparsed)
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Sighting) int { return cmp.Compare(a.File, b.File) })
}

// isOpaque reports whether a file may refer to code in ways that its facts do not record.
func (g *Graph) isOpaque(id facts.FileID) bool {
	file := g.src.Path(id)
	if g.isCode(id) {
		return !g.src.Parsed(id)
	}
	return !isInert(file)
}

// isCode is IsCode, and also true of a script that only its #! line gives away.
func (g *Graph) isCode(id facts.FileID) bool {
	file := g.src.Path(id)
	return IsCode(file) || lang.For(file) == nil && g.src.Parsed(id)
}

// HasCode reports whether a file has program text, alone or among markup.
func (g *Graph) HasCode(id facts.FileID) bool { return g.isCode(id) || isComponent(g.src.Path(id)) }

// isData is true of the formats whose facts are an outline, or only a part of the file.
func isData(file string) bool {
	return lang.OutlineOnly(file) || isComponent(file)
}

func isComponent(file string) bool { return path.Ext(file) == ".vue" || path.Ext(file) == ".svelte" }

// HasCode is IsCode, and also true of a file whose code stands among markup.
func HasCode(file string) bool { return IsCode(file) || isComponent(file) }

// isInert is true of prose, logs, lock files and media: nothing in them calls code.
func isInert(file string) bool {
	base := path.Base(file)
	switch strings.ToLower(path.Ext(base)) {
	case ".md", ".markdown", ".rst", ".adoc", ".log", ".golden", ".snap", ".stderr", ".stdout", ".diff", ".patch", ".csv", ".tsv",
		".lock", ".sum", ".map", ".po", ".pem", ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".woff", ".woff2", ".ttf",
		".mp3", ".mp4", ".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".jar", ".wasm", ".bin", ".so", ".a", ".o", ".syso":
		return true
	case ".txt":
		return base != "CMakeLists.txt" && !strings.Contains(file, "templates/")
	case "":
		return base == strings.ToUpper(base) && base != "BUILD" // LICENSE, AUTHORS
	}
	return base == "package-lock.json" || base == "pnpm-lock.yaml"
}

// family is the same for languages that call each other's definitions directly.
func family(language string) string {
	switch language {
	case "typescript", "tsx":
		return "javascript"
	case "cpp":
		return "c"
	}
	return language
}

// IsCode reports whether a path is program text in a language of the graph, as
// opposed to prose or data that only has an outline.
func IsCode(file string) bool {
	return lang.For(file) != nil && !isInert(file) && !isData(file)
}
