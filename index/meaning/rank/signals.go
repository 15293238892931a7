package rank

import (
	"math"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/meaning/corpus"
)

// A signal is one piece of evidence about a candidate, of about the range 0 to 1.
type signal int

const (
	sCos signal = iota
	sBM
	sPresent
	sName
	sOwner
	sProse
	sNamed
	sExact
	sMention
	sParentCos
	sFileCos
	sFileMean
	sFileBM
	sStem
	sStemCov
	sDir
	sFileMention
	sMass
	sShare
	sCallerName
	sCaller
	sCallee
	sCentral
	sFileCentral
	sNamesakes
	sCallable
	sType
	sMember
	sHeading
	sBorrowed
	sTest
	sAside
	sGenerated
	sPrivate
	sDoc
	sExported
	sLocal
	sSize
	sBig
	sFileSize
	sDepth
	signals
)

func one(condition bool) float32 {
	if condition {
		return 1
	}
	return 0
}

// scaled maps counts from 0 to about 50 onto 0 to 1.
func scaled(count float32) float32 { return float32(math.Log1p(float64(count))) / 4 }

// measure fills in the signals of the pool.
func (s *search) measure(pool []candidate) {
	links := s.link(pool)
	heat, total := map[int32]float32{}, float32(0)
	for _, c := range pool {
		heat[s.fileOf[c.entry]] += c.heat
		total += c.heat
	}
	files := map[int32]*[signals]float32{}
	for i := range pool {
		c := &pool[i]
		f := s.fileOf[c.entry]
		if files[f] == nil {
			files[f] = s.measureFile(f, links)
			files[f][sMass], files[f][sShare] = float32(math.Log(float64(heat[f])+0.05))/4, heat[f]/total
		}
		c.signals = *files[f]
		s.measureDefinition(c, links)
	}
}

func (s *search) measureFile(f int32, links map[uint32]*links) *[signals]float32 {
	file := &s.corpus.Files[f]
	m, path := s.matches[file.First], s.snapshot.Path(file.ID)
	var central, closeness, mentions float32
	for i, entry := range file.Entries[1:] {
		central += links[entry.Name].centrality()
		closeness += s.closeness(file.First + 1 + int32(i))
		mentions += one(!s.question.bare && slices.Contains(s.question.names, entry.Name))
	}
	return &[signals]float32{
		sFileCos: s.closeness(file.First), sFileMean: closeness / float32(len(file.Entries)+3), sFileBM: s.fileWords[f],
		sStem: m.name, sDir: m.owner, sStemCov: min(m.named/float32(max(file.Entries[0].Lengths[corpus.Name], 1)), 1),
		sFileMention: min(mentions, 2) / 2, sFileCentral: scaled(central), sFileSize: scaled(float32(len(file.Entries))),
		sAside: one(isAside(path)), sPrivate: one(hasDirectory(path, "internal", "internals", "private")), sDepth: float32(strings.Count(path, "/")) / 4,
	}
}

func (s *search) measureDefinition(c *candidate, links map[uint32]*links) {
	entry, m, v := s.entries[c.entry], s.matches[c.entry], &c.signals
	file := &s.corpus.Files[s.fileOf[c.entry]]
	l := links[entry.Name]
	v[sCos], v[sBM], v[sPresent], v[sName], v[sOwner], v[sProse] = s.closeness(c.entry), m.score, m.present, m.name, m.owner, m.prose
	v[sNamed] = min(m.named/float32(max(entry.Lengths[corpus.Name], 1)), 1)
	named := slices.Contains(s.question.names, entry.Name)
	v[sExact], v[sMention] = one(named && s.question.bare), one(named && !s.question.bare)
	v[sCallerName], v[sCaller] = l.callerName*l.certainty(), l.callerHeat*l.certainty()
	for _, name := range file.Uses(int(c.entry - file.First)) {
		if callee := links[name]; callee != nil && name != entry.Name {
			v[sCallee] = max(v[sCallee], callee.heat*callee.certainty())
		}
	}
	v[sCentral], v[sNamesakes] = scaled(l.centrality()), scaled(float32(l.definitions-1))
	v[sCallable], v[sType], v[sMember] = one(entry.Kind.Callable()), one(entry.Kind.IsType() && entry.Kind != facts.Type), one(entry.Kind == facts.Field || entry.Kind == facts.Variant)
	v[sHeading] = one(entry.Kind == facts.Heading || entry.Kind == facts.Key)
	v[sBorrowed], v[sTest], v[sGenerated] = one(entry.Is(corpus.Borrowed)), one(entry.Is(corpus.Test)), one(entry.Is(corpus.Generated))
	v[sDoc], v[sExported], v[sLocal] = one(entry.Lengths[corpus.Summary] > 0), one(entry.Is(corpus.Exported)), one(entry.Is(corpus.Local))
	size := scaled(float32(entry.Lengths[corpus.Code]) + float32(entry.Lengths[corpus.Prose]))
	v[sSize], v[sBig] = min(size, scaled(24)), max(size-scaled(80), 0)
}

func hasDirectory(path string, names ...string) bool {
	for {
		dir, rest, ok := strings.Cut(path, "/")
		if !ok || slices.Contains(names, strings.TrimLeft(dir, "_.")) {
			return ok
		}
		path = rest
	}
}

// isAside reports whether a file shows, measures or carries code, and is not the project itself.
func isAside(path string) bool {
	// In a Java source tree, directories are packages, and com/example is as good as any.
	path, _, _ = strings.Cut(path, "src/main/")
	return hasDirectory(path, "example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "bench", "benches",
		"benchmark", "benchmarks", "playground", "fixtures", "vendor", "third_party", "node_modules", "legacy", "deprecated")
}
