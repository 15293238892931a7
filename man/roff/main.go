// Roff turns the manual's Markdown into man pages, for `make man`. greppy(1) also gets
// every verb's flags, from the command tree.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	docs "github.com/urfave/cli-docs/v3"
	"github.com/urfave/cli/v3"

	"greppy/filters/tree"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: roff SOURCES OUTPUT")
		os.Exit(2)
	}
	if err := convert(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "roff:", err)
		os.Exit(1)
	}
}

// addSynopses spells out the operands, which cli-docs shows only from UsageText.
func addSynopses(parent *cli.Command, words string) {
	for _, cmd := range parent.Commands {
		cmd.UsageText = "`" + strings.TrimSpace(words+" "+cmd.Name+" "+cmd.ArgsUsage) + "`"
		addSynopses(cmd, words+" "+cmd.Name)
	}
}

func convert(sources, output string) error {
	files, err := filepath.Glob(filepath.Join(sources, "greppy*.md"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(output, 0o755); err != nil {
		return err
	}
	root := tree.Program().Root()
	addSynopses(root, "greppy")
	reference, err := docs.ToMarkdown(root)
	if err != nil {
		return err
	}
	_, verbs, _ := strings.Cut(reference, "\n# COMMANDS\n")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		name, appendix := strings.TrimSuffix(filepath.Base(file), ".md"), ""
		if name == "greppy" {
			appendix = "\n# COMMANDS\n" + verbs
		}
		if err := os.WriteFile(filepath.Join(output, name+".1"), render(name, string(text), appendix), 0o644); err != nil {
			return err
		}
	}
	return nil
}
