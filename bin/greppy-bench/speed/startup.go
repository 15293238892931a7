package speed

import (
	"os"
	"path/filepath"
)

func init() {
	register(Group{"startup", "the core binary beside an empty Go program", startup})
}

func startup(b *Bench) error {
	if err := b.Need("go"); err != nil {
		return err
	}
	dir, err := b.Scratch()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "empty.go"), []byte("package main\n\nfunc main() {}\n"), 0o600); err != nil {
		return err
	}
	if _, err := b.Once(b.Tool("go", "build", "-o", "empty", "empty.go").In(dir)); err != nil {
		return err
	}
	// Unlike --version, show goes through the whole command tree, as every verb does.
	s, err := b.Compare(b.Tool(filepath.Join(dir, "empty")), b.Greppy("--version"), b.Greppy("show"))
	if err != nil {
		return err
	}
	b.Excess("--version - empty program", s[1], s[0], AtMost(3))
	b.Excess("show, with no input - empty program", s[2], s[0], AtMost(3))
	return nil
}
