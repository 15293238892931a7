package rank

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"greppy/index/meaning/corpus"
	"greppy/index/meaning/terms"
	"greppy/schema/limits"
)

// A question is the user's text, taken apart.
type question struct {
	// text is what the model reads, and title its first sentence.
	text, title string
	style       [styles]float32
	// bare is set if it is nothing but one name, which may be qualified.
	bare bool
	// forTests is set if it asks for tests: "the test for ...".
	forTests bool

	// words carry the content, one for each stem.
	words []term
	// identifiers are its names of several words, and compounds its neighbours written as one, as "file name" may be in code.
	identifiers, compounds []term
	// phrases find the messages that it quotes.
	phrases []string
	// names has how it mentions each corpus.NameHash, and members the pairs that it writes as Owner.name.
	names   map[uint32]mention
	members map[[2]uint32]bool
	// paths are the files, directories and modules that it may name, with a slash for each dot.
	paths []string
}

// A term is something to look up in the corpus.
type term struct {
	stem, word string
	inTitle    bool
	count      int
}

// emphasis is what the term counts for, before its rarity.
func (t term) emphasis() float32 {
	return (0.5 + 0.5*indicator(t.inTitle)) * (1 + 0.4*float32(math.Log(float64(t.count))))
}

// A mention is a word that is written as no English word is: in backticks, with a capital or underscore, or as a call.
type mention struct{ inTitle bool }

var patterns = sync.OnceValue(func() (p struct{ boilerplate, sentenceEnd, token, scope *regexp.Regexp }) {
	// What a form or a forge adds to an issue: comments, short headings, tick boxes, the marks of fences, and links.
	p.boilerplate = regexp.MustCompile(`(?s:<!--.*?-->)|(?m:^(#+ +\S+( \S+){0,2}|\*\*[^*\n]+\*\*:?|[-*] \[[ xX]\] .*) *$)|` + "```\\w*" + `|\bhttps?://\S*[^\s.,)]`)
	p.sentenceEnd = regexp.MustCompile(`[.?!] +[^a-z]|\n`)
	p.token = regexp.MustCompile(`[\pL\d_$]+(?:(?:[./\\#]|::|->)[\pL\d_$]+)*`)
	p.scope = regexp.MustCompile(`^(?:\w+\(([\w./-]+)\)!?|([\w./-]+)): `) // "net/http: ..." and "fix(parser): ..."
	return p
})

func parse(text string) question {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	q := question{bare: len(strings.Fields(text)) == 1, names: map[uint32]mention{}, members: map[[2]uint32]bool{}}
	if !q.bare {
		text = cmp.Or(strings.TrimSpace(patterns().boilerplate.ReplaceAllString(text, "")), text)
	}
	title, body := splitTitle(text)
	q.text, q.title, q.style = strings.Join(strings.Fields(text), " "), title, blend(title, body)
	if q.bare {
		q.style = [styles]float32{topic: 1}
	}
	first := terms.Words(title)
	for i := 1; i < min(len(first), 4); i++ {
		q.forTests = q.forTests || asksForTests(first[i-1], first[i]) && q.style[report] < 1
	}
	q.readWords(title, body)
	q.readNames(title, true)
	q.readNames(body, false)
	q.words, q.identifiers, q.compounds = strongest(q.words), strongest(q.identifiers), strongest(q.compounds)
	q.phrases = slices.Collect(terms.Phrases(text))
	q.phrases = q.phrases[:min(len(q.phrases), limits.QueryPhrases)]
	if m := patterns().scope.FindStringSubmatch(title); m != nil {
		q.paths = append(q.paths, m[1]+m[2])
	}
	q.phrases, q.paths = slices.Compact(slices.Sorted(slices.Values(q.phrases))), slices.Compact(slices.Sorted(slices.Values(q.paths)))
	return q
}

// splitTitle cuts the text after its first sentence or line of three words or more.
func splitTitle(text string) (title, body string) {
	for _, end := range patterns().sentenceEnd.FindAllStringIndex(text, 8) {
		if title = text[:end[0]+1]; len(strings.Fields(title)) >= 3 {
			return strings.TrimSpace(title), strings.TrimSpace(text[end[0]+1:])
		}
	}
	return text, ""
}

func (q *question) readWords(title, body string) {
	for i, part := range []string{title, body} {
		words := terms.Words(part)
		for at, word := range words {
			if terms.IsFiller(word) || q.style[report] > 0.5 && isChatter(word) {
				continue
			}
			q.words = append(q.words, term{stem: terms.Stem(word), word: word, inTitle: i == 0})
			if at+1 < len(words) {
				q.compounds = append(q.compounds, term{stem: terms.Joined(word, words[at+1]), inTitle: i == 0})
			}
		}
	}
	if len(q.words) == 0 {
		for _, word := range terms.Words(title) {
			q.words = append(q.words, term{stem: terms.Stem(word), word: word, inTitle: true})
		}
	}
}

// readNames notes the names and paths in a part of the question.
func (q *question) readNames(text string, inTitle bool) {
	for _, span := range patterns().token.FindAllStringIndex(text, -1) {
		before, token, after := text[:span[0]], text[span[0]:span[1]], text[span[1]:]
		parts := strings.FieldsFunc(token, func(r rune) bool { return strings.ContainsRune(`./\#:->`, r) })
		isPath := strings.ContainsAny(token, `/\`)
		if len(parts) > 1 {
			q.paths = append(q.paths, strings.Join(parts, "/"), strings.Join(parts[:len(parts)-1], "/"))
		}
		marked := strings.HasSuffix(before, "`") || strings.HasPrefix(after, "(") || len(parts) > 1 && !isPath
		for i, name := range parts {
			words := terms.Words(name)
			if joined := terms.Joined(words...); joined != "" {
				q.identifiers = append(q.identifiers, term{stem: joined, inTitle: inTitle})
			}
			// A capital makes a name of a single word, unless it starts the sentence or spells an acronym.
			capitalised := !startsSentence(before) && name != strings.ToUpper(name) && strings.ContainsFunc(name, unicode.IsUpper)
			asCode := marked || capitalised || len(words) > 1
			if q.bare {
				asCode = i == len(parts)-1
			}
			// A sigil marks a name as internal, and people leave it out.
			for _, spelling := range []string{name, "_" + name, "$" + name} {
				hash := corpus.NameHash(spelling)
				if asCode {
					q.names[hash] = mention{inTitle || q.names[hash].inTitle}
				}
				if i > 0 {
					q.members[[2]uint32{corpus.NameHash(parts[i-1]), hash}] = true
				}
			}
		}
	}
}

func startsSentence(before string) bool {
	before = strings.TrimRight(before, " -*#>")
	return before == "" || strings.ContainsRune(".?!:\n", rune(before[len(before)-1]))
}

// strongest merges the repeats of a stem, and keeps as many terms as a search looks up.
func strongest(all []term) (kept []term) {
	places := map[string]int{}
	for _, t := range all {
		if _, ok := places[t.stem]; !ok && t.stem != "" {
			places[t.stem], kept = len(kept), append(kept, t)
		}
		if t.stem != "" {
			kept[places[t.stem]].count++
		}
	}
	slices.SortStableFunc(kept, func(a, b term) int { return cmp.Compare(b.emphasis(), a.emphasis()) })
	return kept[:min(len(kept), limits.QueryWords)]
}

// asksForTests tells "tests for the parser" and "the test that checks it" from "test whether a file exists".
func asksForTests(word, next string) bool {
	return strings.TrimSuffix(word, "s") == "test" && slices.Contains([]string{"for", "of", "that"}, next)
}

// namesFile reports whether the question has a file's name with its extension, or with its directory, as a module has.
func (q *question) namesFile(file string) bool {
	if len(q.paths) == 0 {
		return false
	}
	file = strings.ReplaceAll(file, ".", "/")
	return q.namesPath(file, 2) || q.namesPath(path.Dir(file), 2)
}

// namesPath reports whether the question has at least so many parts of the end of a path, or has the path at the end of a longer one.
func (q *question) namesPath(path string, parts int) bool {
	endsWith := func(long, short string) bool {
		rest, ok := strings.CutSuffix(long, short)
		return ok && (rest == "" || rest[len(rest)-1] == '/')
	}
	return slices.ContainsFunc(q.paths, func(written string) bool {
		if endsWith(path, written) {
			return strings.Count(written, "/")+1 >= parts
		}
		return endsWith(written, path) && strings.Contains(path, "/")
	})
}
