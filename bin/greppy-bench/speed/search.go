package speed

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"greppy/index/home"
	"greppy/index/meaning"
	"greppy/index/meaning/model"
	"greppy/schema"
)

func init() {
	register(Group{"search", "a search in the tree beside rg -nw; embedding and searching each --sample (give Scrapy) beside 0.1.0", searchGroup})
}

const question = "report an error when a field is given more than once"

func searchGroup(b *Bench) error {
	if err := b.Need("rg"); err != nil {
		return err
	}
	if err := b.fetchModel(b.Greppy()); err != nil {
		return err
	}
	if err := b.searchTree(); err != nil {
		return err
	}
	samples := b.Samples
	if len(samples) == 0 {
		// A part of the standard library with about as much code as Scrapy.
		samples, _ = filepath.Glob(filepath.Join(b.Tree, "net", "http"))
	}
	for _, root := range samples {
		if err := b.searchBesideRelease(root); err != nil {
			return err
		}
	}
	return nil
}

// and returns the command with further arguments.
func (c Cmd) and(args ...string) Cmd {
	c.Args = slices.Concat(c.Args, args)
	return c
}

// fetchModel keeps the download out of what is measured.
func (b *Bench) fetchModel(greppy Cmd) error {
	dir, err := b.Scratch()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "a.go"), []byte("package a\n"), 0o600); err != nil {
		return err
	}
	if _, err := b.embed(greppy.In(dir).and("--root", dir)); err != nil {
		return Skip("no model: %v", err)
	}
	return nil
}

// embed fails unless there are vectors afterwards.
func (b *Bench) embed(greppy Cmd) (Sample, error) {
	var status strings.Builder
	resetPeakMemory()
	sample, err := b.measure(greppy.and("index", "--only", "meaning", "--json"), &status)
	if err != nil {
		return sample, err
	}
	for line := range strings.Lines(status.String()) {
		var part schema.IndexPart
		if json.Unmarshal([]byte(line), &part) == nil && part.Name == "meaning" && part.State == schema.PartReady {
			return sample, nil
		}
	}
	return sample, fmt.Errorf("%s has no vectors: %s", greppy.Dir, &status)
}

// searchTree measures a tree that is taken to be too large to embed, as the standard library is.
func (b *Bench) searchTree() error {
	subjects, err := b.subjects(b.Tree)
	if err != nil {
		return err
	}
	name, greppy := filepath.Base(b.Tree), b.ask(b.Tree).With(meaning.MinutesEnv+"=0")
	words, err := b.embed(greppy)
	if err != nil {
		return err
	}
	b.Figure("index the words of "+name, words.Wall.Seconds(), "s", Target{}, fmt.Sprintf("%s CPU, %.0f MB", FormatDuration(words.CPU), MB(words.Memory)))
	first, err := b.Once(greppy.and("search", question, "--wait"))
	if err != nil {
		return err
	}
	b.Figure("search "+name+", embedding the candidates", first.Wall.Seconds(), "s", Target{}, FormatDuration(first.CPU)+" CPU")
	s, err := b.Compare(b.rg(b.Tree, subjects.ordinary[0].name), greppy.and("search", question), greppy.and("plus", question))
	if err != nil {
		return err
	}
	b.Ratio("search "+name+", with their vectors / rg -nw", s[1], s[0], AtMost(0.7))
	b.Ratio("plus "+name+", with their vectors / rg -nw", s[2], s[0], Target{})
	return nil
}

// withAVX2 gives a binary a store of its own, and keeps it from wider kernels, which many machines lack.
func withAVX2(binary, root, store string) Cmd {
	greppy := Cmd{Args: []string{binary}, Dir: root}.With(home.StoreEnv + "=" + store)
	if runtime.GOARCH == "amd64" {
		return greppy.With("GODEBUG=cpu.avx512f=off,cpu.avxvnni=off")
	}
	return greppy
}

func (b *Bench) searchBesideRelease(root string) error {
	binary, err := b.Release()
	if err != nil {
		return err
	}
	stores, err := b.Scratch()
	if err != nil {
		return err
	}
	name, store := filepath.Base(root), filepath.Join(stores, "ours")
	ours, release := withAVX2(b.Binary, root, store), withAVX2(binary, root, filepath.Join(stores, "release"))
	if err := model.Share(store); err != nil {
		return err
	}
	if err := b.fetchModel(release); err != nil {
		return err
	}
	anywhere := ours
	ours, release = ours.and("--root", root), release.and("--root", root)
	before, err := b.embed(release)
	if err != nil {
		return err
	}
	// The first search begins the work, and index takes over the job that it leaves.
	first, err := b.Once(ours.and("search", question))
	if err != nil {
		return err
	}
	all, err := b.embed(ours)
	if err != nil {
		return err
	}
	all.Wall, all.CPU = all.Wall+first.Wall, all.CPU+first.CPU
	b.Ratio("embed "+name+" / 0.1.0", all, before, AtMost(2))
	b.Ratio("the very first search of "+name+" / embedding it", first, all, AtMost(0.1))
	s, err := b.Compare(ours.and("search", question), release.and("search", question))
	if err != nil {
		return err
	}
	b.Ratio("search "+name+" / 0.1.0", s[0], s[1], AtMost(3))
	return b.firstAnswers(anywhere, store)
}
