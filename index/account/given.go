package account

import (
	"slices"

	"greppy/index/bom"
	"greppy/index/facts"
	"greppy/index/lang/extract"
	"greppy/index/resolve"
	"greppy/index/resolve/repo"
	"greppy/index/text"
)

// Given remembers the places that some namesakes were given, for a caller who needs each only once. It serves one goroutine.
type Given struct {
	resolve.Given
	// judged counts the members of each sort whose accounts were made.
	judged map[memberSort]int
	// markup has, for a name, the unparsed files that spell it, by each of their words.
	markup map[string]map[string][]int
}

// A memberSort is all that the words which spell a member are judged by, but for its file and its owner.
type memberSort struct {
	name, language string
	kind           facts.Kind
	flags          facts.Flags
	reach          Reach
}

// judgedInFull is how many members of one sort have every place judged. For the others, the verdict could differ only in
// their own files and in those that name their owners.
const judgedInFull = 16

// isRepeat notes that an account is made, and reports whether enough others of its sort were.
func (g *Given) isRepeat(s *subject) bool {
	if g == nil || !s.isMember() {
		return false
	}
	if g.judged == nil {
		g.judged, g.markup = map[memberSort]int{}, map[string]map[string][]int{}
	}
	sort := memberSort{s.Name, s.file.Language, s.Kind, s.Flags, s.reach}
	g.judged[sort]++
	return g.judged[sort] > judgedInFull
}

// filesToJudge lists the parsed files with a name or a word that a subject must judge.
func (s *subject) filesToJudge(key string) []facts.FileID {
	files := s.src.Mentioning(key)
	if s.repeats == nil || len(files) == 0 {
		return files
	}
	near := slices.Concat([]facts.FileID{s.sym.File}, s.src.Mentioning(s.owner), s.src.Mentioning(facts.StringKey(s.owner)))
	slices.Sort(near)
	return slices.DeleteFunc(slices.Compact(near), func(id facts.FileID) bool {
		_, hasKey := slices.BinarySearch(files, id)
		return !hasKey
	})
}

// markupNamingOwner lists the unparsed files that spell both a name and the subject's owner.
func (s *subject) markupNamingOwner(name string) []int {
	if s.repeats.markup[name] == nil {
		byWord, last := map[string][]int{}, -1
		for _, line := range s.linesWith(name, s.unparsed(name).text) {
			if line.File == last {
				continue
			}
			last = line.File
			raw, _ := s.src.Read(facts.FileID(last)) // the first accounts have judged a file that has just gone
			content := bom.Decode(raw)
			for start, end := range extract.Words(content, 0) {
				if files := byWord[string(content[start:end])]; len(files) == 0 || files[len(files)-1] != last {
					byWord[string(content[start:end])] = append(files, last)
				}
			}
		}
		s.repeats.markup[name] = byWord
	}
	return s.repeats.markup[name][s.owner]
}

// linesWith searches files for a word.
func (a *Accountant) linesWith(word string, files []int) []text.Line {
	if len(files) == 0 { // to a search, no files means every file
		return nil
	}
	return text.Word(a.src.Root(), a.src.Tree(), files, word)
}

// The keys of onceForNamesakes.
type (
	unparsedKey  string
	linesKey     string
	otherCaseKey struct{ name, language string }
)

// onceForNamesakes keeps the result of a search for a name that many definitions have, since each would repeat it.
func onceForNamesakes[V any](a *Accountant, name string, key any, search func() V) V {
	if len(a.src.Defining(name)) <= judgedInFull {
		return search()
	}
	return repo.Once(a.repo, key, search)
}
