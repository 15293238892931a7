package speed

import (
	"fmt"
	"os"
	"path/filepath"

	"greppy/index/home"
	"greppy/index/kept"
)

func init() {
	register(Group{"query", "names with up to 100 uses, freshness check included, beside rg -nw", queries})
	register(Group{"worst", "names with the most namesakes, the widest impact, and where-am-i, beside rg -nw", worstCases})
}

var lookups = [...]string{"search-symbol", "read", "who-calls"}

func (b *Bench) ask(root string, args ...string) Cmd {
	return b.Greppy(append([]string{"--root", root}, args...)...).In(root)
}

func (b *Bench) rg(root, name string) Cmd {
	return b.Tool("rg", "--no-config", "-nwF", "-e", name).In(root)
}

func queries(b *Bench) error {
	if err := b.Need("rg"); err != nil {
		return err
	}
	root, err := b.Copy()
	if err != nil {
		return err
	}
	subjects, err := b.subjects(root)
	if err != nil {
		return err
	}
	if err := b.lookUp(root, subjects.ordinary[0], "before the text index", nil, Target{}); err != nil {
		return err
	}
	// The first query of a tree starts to build it, and who-calls searches markup with it.
	if err := b.Index(root, "text"); err != nil {
		return err
	}
	for _, s := range subjects.ordinary {
		if err := b.lookUp(root, s, fmt.Sprintf("(%d uses)", s.uses), nil, AtMost(1.0/3)); err != nil {
			return err
		}
	}
	s := subjects.ordinary[0]
	return b.lookUp(root, s, "after an edit", func() error { return addLine(filepath.Join(root, s.file)) }, AtMost(1))
}

func (b *Bench) lookUp(root string, s subject, remark string, before func() error, target Target) error {
	commands := []Cmd{b.rg(root, s.name)}
	for _, verb := range lookups {
		c := b.ask(root, verb, s.name)
		c.Before = before
		commands = append(commands, c)
	}
	samples, err := b.Compare(commands...)
	if err != nil {
		return err
	}
	for i, verb := range lookups {
		b.Ratio(verb+" "+s.name+" "+remark, samples[i+1], samples[0], target)
	}
	return nil
}

// addLine saves a longer file as editors do, by renaming a new one over it.
func addLine(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(content, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func worstCases(b *Bench) error {
	if err := b.Need("rg"); err != nil {
		return err
	}
	subjects, err := b.subjects(b.Tree)
	if err != nil {
		return err
	}
	versus := func(verb string, s subject) error {
		samples, err := b.Compare(b.ask(b.Tree, verb, s.id), b.rg(b.Tree, s.name))
		if err == nil {
			b.Ratio(verb+" "+s.id, samples[0], samples[1], AtMost(2))
		}
		return err
	}
	for _, s := range subjects.ambiguous {
		if err := versus("who-calls", s); err != nil {
			return err
		}
	}
	for _, s := range subjects.ordinary {
		if err := versus("impact", s); err != nil {
			return err
		}
	}
	return b.wholeTree(subjects.widest)
}

// wholeTree measures the answers that concern much of the tree. Those that are kept are measured both
// as they are after any change to it, and when they are asked for again.
func (b *Bench) wholeTree(s subject) error {
	dir, err := home.Cache.ForRoot(b.Tree)
	if err != nil {
		return err
	}
	cold := func(c Cmd) Cmd {
		c.Before = func() error { return os.RemoveAll(filepath.Join(dir, kept.Directory)) }
		return c
	}
	rg, name := b.rg(b.Tree, s.name), "impact "+s.id
	samples, err := b.Compare(cold(b.ask(b.Tree, "impact", s.id)), b.ask(b.Tree, "who-calls", s.file), rg)
	if err != nil {
		return err
	}
	b.Ratio(name, samples[0], samples[2], AtMost(2))
	b.Figure(name+", memory", MB(samples[0].Memory), "MB", AtMost(200), "")
	b.Ratio("who-calls "+s.file, samples[1], samples[2], AtMost(2))
	coldAndKept := func(name string, c Cmd, target Target) error {
		samples, err := b.Compare(cold(c), c, rg)
		if err == nil {
			b.Ratio(name+", cold", samples[0], samples[2], target)
			b.Ratio(name+", kept", samples[1], samples[2], target)
		}
		return err
	}
	if err := coldAndKept(name+" --json", b.ask(b.Tree, "impact", s.id, "--json"), AtMost(5)); err != nil {
		return err
	}
	return coldAndKept("where-am-i", b.ask(b.Tree, "where-am-i"), AtMost(0.5))
}
