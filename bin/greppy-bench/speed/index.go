package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/lang"
	"greppy/index/store"
)

func init() {
	register(Group{"index", "the first graph index", firstIndex})
	register(Group{"parse", "indexing languages that tree-sitter parses", parseRate})
	register(Group{"scale", "a tree ten times the size", scale})
}

// fromScratch indexes dir into an empty store on every run.
func (b *Bench) fromScratch(dir string) Cmd {
	empty := filepath.Join(b.scratch, "empty-store")
	c := b.indexing(dir, "graph").With(home.StoreEnv + "=" + empty)
	c.Before = func() error { return os.RemoveAll(empty) }
	return c
}

func firstIndex(b *Bench) error {
	if version, _ := b.Output(b.Tool("ctags", "--version")); !strings.Contains(version, "Ctags") {
		return Skip("Universal Ctags is not installed")
	}
	tags := filepath.Join(b.scratch, "tags")
	ctags := b.Tool("ctags", "-R", "-f", tags)
	ctags.Before = func() error { return os.RemoveAll(tags) }
	s, err := b.Compare(b.fromScratch(b.Tree), ctags)
	if err != nil {
		return err
	}
	b.Ratio("first index / ctags -R", s[0], s[1], AtMost(0.8))
	b.Figure("first index, peak memory", MB(s[0].Memory), "MB", AtMost(500), "ctags: "+short(MB(s[1].Memory))+" MB")
	return nil
}

// minCorpus is the least source over which a rate says more about parsing than about starting.
const minCorpus = 300_000

// parseRate measures each language on its own, wherever there is enough of it.
func parseRate(b *Bench) error {
	sources := append([]string{b.Tree}, b.Samples...)
	if len(b.Samples) == 0 {
		// Go's library has little else, and most machines have Python's.
		library, err := b.Output(b.Tool("python3", "-I", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"))
		if root, failure := home.Root(strings.TrimSpace(library)); err == nil && failure == nil {
			sources = append(sources, root)
		}
	}
	measured := false
	for _, source := range sources {
		corpora, err := b.splitByLanguage(source)
		if err != nil {
			return err
		}
		for _, c := range corpora {
			if c.bytes < minCorpus {
				continue
			}
			s, err := b.Compare(b.fromScratch(c.dir))
			if err != nil {
				return err
			}
			measured = true
			b.Figure(c.language+" in "+filepath.Base(source)+", a core", MB(c.bytes)/s[0].CPU.Seconds(), "MB/s", AtLeast(1.5),
				short(MB(c.bytes))+" MB in "+FormatDuration(s[0].CPU)+" of CPU")
		}
	}
	if !measured {
		return Skip("too little source in such languages; give --sample DIR")
	}
	return nil
}

// A corpus is a directory with one language's files from a repository.
type corpus struct {
	language, dir string
	bytes         int64
}

// maxCorpus keeps a huge installation from making the run long.
const maxCorpus = 12_000_000

func (b *Bench) splitByLanguage(root string) (corpora []*corpus, err error) {
	snapshot, err := b.open(root)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	byLanguage := map[string]*corpus{}
	for id := range facts.FileID(snapshot.Len()) {
		language := snapshot.Language(id)
		if !snapshot.Parsed(id) || !hasBodies(snapshot, id) {
			continue
		}
		if l := lang.Named(language); l == nil || l.OwnParser {
			continue
		}
		c := byLanguage[language]
		if c == nil {
			c = &corpus{language: language}
			if c.dir, err = b.Scratch(); err != nil {
				return nil, err
			}
			byLanguage[language], corpora = c, append(corpora, c)
		}
		if c.bytes < maxCorpus {
			c.bytes += snapshot.Size(id)
			to := filepath.Join(c.dir, strconv.Itoa(int(id))+filepath.Ext(snapshot.Path(id)))
			if err := copyFile(filepath.Join(root, snapshot.Path(id)), to); err != nil {
				return nil, err
			}
		}
	}
	return corpora, nil
}

// hasBodies tells code from documents and data, which only have outlines.
func hasBodies(snapshot *store.Snapshot, id facts.FileID) bool {
	_, references := snapshot.Counts(id)
	return references > 0
}

const scaleFactor = 10

func scale(b *Bench) error {
	large, err := b.tenfold()
	if err != nil {
		return err
	}
	small := filepath.Join(large, "0")
	subjects, err := b.subjects(small)
	if err != nil {
		return err
	}
	builds, err := b.Compare(b.fromScratch(small))
	if err != nil {
		return err
	}
	if _, err := b.Once(b.ask(large, "cache", "clear")); err != nil { // another group may have indexed it
		return err
	}
	// Once is enough for a run this long, and it leaves the index for the queries and for later groups.
	built, err := b.Once(b.indexing(large, "graph"))
	if err != nil {
		return err
	}
	b.growth("first index", built, builds[0])
	s := subjects.ordinary[0]
	for _, pair := range [][3]string{{"search-symbol", s.name, s.name}, {"read", "0/" + s.id, s.id}, {"who-calls", "0/" + s.id, s.id}} {
		samples, err := b.Compare(b.ask(large, pair[0], pair[1]), b.ask(small, pair[0], pair[2]))
		if err != nil {
			return err
		}
		b.growth(pair[0]+" "+s.name, samples[0], samples[1])
	}
	return nil
}

func (b *Bench) growth(name string, large, small Sample) {
	b.Ratio(name+", time", large, small, AtMost(scaleFactor))
	b.Figure(name+", memory", float64(large.Memory)/float64(small.Memory), "x", AtMost(scaleFactor),
		fmt.Sprintf("%s MB / %s MB", short(MB(large.Memory)), short(MB(small.Memory))))
}

// tenfold makes ten copies of the tree side by side; all but the first are hard links. There is one for the run.
func (b *Bench) tenfold() (string, error) {
	if b.tenfolded != "" {
		return b.tenfolded, nil
	}
	large, err := b.Scratch()
	if err == nil {
		err = replicate(b.Tree, filepath.Join(large, "0"), copyFile)
	}
	for i := 1; i < scaleFactor && err == nil; i++ {
		err = replicate(filepath.Join(large, "0"), filepath.Join(large, strconv.Itoa(i)), os.Link)
	}
	if err == nil {
		b.tenfolded = large
	}
	return large, err
}
