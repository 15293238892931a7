package rank

import (
	"maps"
	"math"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/meaning/corpus"
)

// indicator is 1 if the condition holds, and otherwise 0.
func indicator(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// scaled maps counts from 0 to about 50 onto 0 to 1.
func scaled(count float32) float32 { return float32(math.Log1p(float64(count))) / 4 }

// measure fills in the signals of the pool.
func (s *search) measure(pool []candidate) {
	s.measureWords(pool)
	if s.vectors != nil {
		s.measureVectors(pool)
		markLeadingTypes(pool, closeness)
	} else {
		markLeadingTypes(pool, wordLead)
	}
	best := float32(math.Inf(-1))
	for i := range pool {
		c := &pool[i]
		c.relevance = s.roughScore(c.file, c.number, c.Entry) + s.nameBonus(c.Entry) + vectorPart*c.signals[closeness]
		best = max(best, c.relevance)
	}
	sharpness := 4 - 2*indicator(s.vectors != nil)
	relevance := map[int32]float32{} // by file
	for i := range pool {
		c := &pool[i]
		c.relevance = float32(math.Exp(float64(sharpness * (c.relevance - best))))
		relevance[c.file] += c.relevance
	}
	files := slices.Sorted(maps.Keys(relevance))
	links, summaries, centrality := s.link(pool, files), s.words.inSummaries(files), map[int32]float32{}
	for _, f := range files {
		var sum float32
		for _, entry := range namesOf(&s.corpus.Files[f]) {
			sum += links.of(entry.Name).centrality()
		}
		centrality[f] = scaled(sum)
	}
	for i := range pool {
		c := &pool[i]
		v := &c.signals
		v[fileRelevance], v[fileSummaryShare], v[fileCentrality] = float32(math.Log(float64(relevance[c.file])+0.05))/4, summaries[c.file], centrality[c.file]
		s.measureLinks(c, links)
		s.measureNames(c, links.of(c.Name))
		s.measureKind(c)
	}
}

// leaders is how many candidates lead by one signal.
const leaders = 10

// markLeadingTypes finds the documented types that lead by a signal, ahead of every function of their file: the doc
// comment says what was asked, and no method does. The labelled descriptions are all of functions, so
// the fitted weights alone would never list a type for one.
func markLeadingTypes(pool []candidate, by signal) {
	list, functionLeads := newShortlist(leaders), map[int32]bool{}
	for i := range pool {
		pool[i].signals[leadingType] = 0
		list.offer(rough{number: int32(i), score: pool[i].signals[by]})
	}
	for _, r := range list.sorted() {
		c := &pool[r.number]
		c.signals[leadingType] = indicator(isDocumentedType(c.Entry) && !functionLeads[c.file])
		functionLeads[c.file] = functionLeads[c.file] || c.Kind.Callable()
	}
}

// covered is the part of an entry's name that the question has.
func covered(entry *corpus.Entry, d *detail) float32 {
	return min(d.named/float32(max(entry.Lengths[corpus.Name], 1)), 1)
}

func (s *search) measureWords(pool []candidate) {
	var entries []int32
	for i := range pool {
		entries = append(entries, pool[i].number, pool[i].owner, s.corpus.Files[pool[i].file].First)
	}
	m := s.words
	details := m.details(entries)
	// A long question has more words than any definition, so a share is of its title and some of the rest.
	most := m.possibleInTitle + min(m.possible-m.possibleInTitle, m.possibleInTitle/2+10)
	for i := range pool {
		c := &pool[i]
		file := &s.corpus.Files[c.file]
		v, own, inFile := &c.signals, details[c.number], details[file.First]
		// file_name has both the words and their compound, which must not count twice.
		score, present := max(own.score, own.compoundScore), max(own.present, own.compounds)
		v[wordScore], v[wordLead], v[wordShare] = score/most, score/m.best, min(present/most, 1.5)
		v[ownerShare], v[summaryShare], v[codeShare] = own.fields[corpus.Owner]/most, own.fields[corpus.Summary]/most, own.fields[corpus.Code]/most
		v[nameCovered], v[rareIdentifier] = covered(c.Entry, own), own.rarest/8
		// Three words in a row may be chance, and six are a quotation.
		v[message] = min(max(own.phrases-1, 0)/3, 1)
		v[ownerLead], v[preambleLead], v[fileLead] = details[c.owner].score/m.best, inFile.score/m.best, m.files[c.file].score/m.bestFile
		v[fileNameCovered], v[directoryShare] = covered(&file.Entries[0], inFile), inFile.fields[corpus.Owner]/most
		c.share = max(present/m.possible, own.inTitle/m.possibleInTitle, min(inFile.fields[corpus.Name]/most+v[directoryShare], 1))
	}
}

// measureNames fills in what the question names: the definition, its owner, its file, or its place in a stack trace.
func (s *search) measureNames(c *candidate, own *links) {
	q, v := &s.question, &c.signals
	if _, isNamed := q.names[c.Name]; isNamed && q.bare {
		v[nameAsked], v[typeAsked] = 1, indicator(c.Kind.IsType())
	} else if isNamed {
		v[nameQuoted] = own.certainty()
	}
	v[memberQuoted], v[ownerQuoted] = indicator(q.members[[2]uint32{c.Owner, c.Name}]), indicator(q.names[c.Owner].inTitle)
	v[fileQuoted], v[directoryQuoted] = indicator(s.prior(c.file).named), indicator(s.prior(c.file).directoryNamed)
	if depth := slices.Index(s.options.Frames, s.sym(c)); depth >= 0 {
		v[frame] = 4 / float32(4+depth)
	}
}

func (s *search) measureLinks(c *candidate, links *linkTable) {
	file, v, own := &s.corpus.Files[c.file], &c.signals, links.of(c.Name)
	uses := file.Uses(int(c.number - file.First))
	v[callerRelevance], v[calleeRelevance] = own.callerRelevance*own.certainty(), 0
	v[namesakes], v[fanOut] = scaled(float32(max(own.Definitions-1, 0))), scaled(float32(len(uses)))
	for _, name := range uses {
		if callee := links.of(name); callee != nil && callee != own {
			v[calleeRelevance] = max(v[calleeRelevance], callee.relevance*callee.certainty())
		}
	}
}

// A body has substance from this many words on, and bulk from that many.
const substantialWords, bulkyWords = 24, 80

func (s *search) measureKind(c *candidate) {
	v, lines := &c.signals, scaled(float32(c.Lines))
	v[callable], v[heading] = indicator(c.Kind.Callable()), indicator(isProse(c.Kind))
	v[exported], v[local] = indicator(c.Is(corpus.Exported)), indicator(c.Is(corpus.Local))
	v[generated], v[test] = indicator(c.Is(corpus.Generated)), s.unwantedTest(c.Entry)
	v[peripheral], v[internal] = indicator(s.prior(c.file).peripheral), indicator(hasDirectory(s.path(c.file), "internal", "internals", "private"))
	v[height], v[typeHeight], v[fileSize] = lines*v[callable], lines*indicator(c.Kind.IsType()), scaled(float32(s.corpus.Files[c.file].Words)/50)
	size := scaled(float32(c.Lengths[corpus.Code]) + float32(c.Lengths[corpus.Prose]))
	if c.Kind.IsType() {
		size = scaled(substantialWords) // its members are definitions of their own
	}
	v[substance], v[bulk] = min(size, scaled(substantialWords)), max(size-scaled(bulkyWords), 0)
}

// unwantedTest is 1 for a test, unless tests are what the question asks for.
func (s *search) unwantedTest(entry *corpus.Entry) float32 {
	return indicator(entry.Is(corpus.Test) != s.question.forTests) * (1 - 0.7*indicator(s.question.forTests))
}

func isProse(kind facts.Kind) bool { return kind == facts.Heading || kind == facts.Key }

func hasDirectory(path string, names ...string) bool {
	for {
		dir, rest, ok := strings.Cut(path, "/")
		if !ok || slices.Contains(names, strings.TrimLeft(dir, "_.")) {
			return ok
		}
		path = rest
	}
}

// isPeripheral reports whether a file shows, measures or carries code, and is not the project itself.
func isPeripheral(path string) bool {
	// In a Java source tree, directories are packages, and com/example is as good as any.
	path, _, _ = strings.Cut(path, "src/main/")
	return hasDirectory(path, "example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "bench", "benches",
		"benchmark", "benchmarks", "playground", "fixtures", "vendor", "third_party", "node_modules", "legacy", "deprecated")
}
