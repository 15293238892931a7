package navigate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"greppy/filters/runner"
	"greppy/index/home"
	"greppy/prompt"
	"greppy/schema"
)

func promptCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name:    "prompt",
		Summary: "print the prompt that teaches an agent greppy, or install it",
		Details: "Without a flag it prints the built-in agent's prompt. The first line is the SHA-256 of everything from line 4.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "external", Usage: "print the prompt for any agent that has a shell"},
			&cli.BoolFlag{Name: "install", Usage: "keep that prompt in a marked block of AGENTS.md, and import it in CLAUDE.md"},
		},
		Examples: []string{"greppy prompt --external", "greppy prompt --install"},
		Run: func(c *runner.Call) error {
			if c.Flags.Bool("install") {
				return install(c)
			}
			audience, text := "builtin", prompt.Builtin()
			if c.Flags.Bool("external") {
				audience, text = "external", prompt.External
			}
			c.Put(&schema.Prompt{Type: schema.TypePrompt, Audience: audience, SHA256: prompt.Sum(text), Version: schema.Version, Text: text})
			return nil
		},
	})
}

// instructions is a file that agents read, as it is on disk.
type instructions struct {
	name, path, text string
	info             fs.FileInfo // nil if there is no such file
}

func install(c *runner.Call) error {
	agents, err := readInstructions(c.Root(), "AGENTS.md")
	if err != nil {
		return err
	}
	claude, err := readInstructions(c.Root(), "CLAUDE.md")
	if err != nil {
		return err
	}
	text, err := prompt.WithBlock(agents.text)
	if err != nil {
		return schema.Errorf(schema.ExitDoesNotFit, "AGENTS.md: %w; mend or remove them", err)
	}
	if err := agents.save(c, text); err != nil {
		return err
	}
	// Where one is a link to the other, the file would import itself.
	if claude.path == agents.path || os.SameFile(claude.info, agents.info) {
		return claude.save(c, claude.text)
	}
	return claude.save(c, prompt.WithImport(claude.text))
}

func readInstructions(root, name string) (*instructions, error) {
	f := &instructions{name: name, path: filepath.Join(root, name)}
	resolved, err := filepath.EvalSymlinks(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		link, _ := os.Readlink(f.path)
		if link = filepath.Clean(link); link == "AGENTS.md" || link == "CLAUDE.md" {
			f.path = filepath.Join(root, link)
		} else if link != "." {
			return nil, schema.Errorf(schema.ExitMalformed, "%s is a link to a file that does not exist", name)
		}
		return f, nil
	} else if err != nil {
		return nil, err
	}
	if inside, err := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(inside) {
		return nil, schema.Errorf(schema.ExitMalformed, "%s is a link to %s, outside the repository", name, resolved)
	}
	if f.info, err = os.Stat(resolved); err != nil {
		return nil, err
	}
	if !f.info.Mode().IsRegular() {
		return nil, schema.Errorf(schema.ExitMalformed, "%s is not a regular file", name)
	}
	text, err := os.ReadFile(resolved)
	f.path, f.text = resolved, string(text)
	return f, err
}

func (f *instructions) save(c *runner.Call, text string) error {
	action := "unchanged"
	if text != f.text {
		mode := fs.FileMode(0o644)
		if action = "created"; f.info != nil {
			action, mode = "updated", f.info.Mode().Perm()
		}
		if err := replaceFile(f.path, text, mode); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.name, err)
		}
	}
	c.Put(&schema.Installed{Type: schema.TypeInstalled, File: f.name, Action: action})
	return nil
}

func replaceFile(path, text string, mode fs.FileMode) error {
	pending, err := home.Create(path)
	if err != nil {
		return err
	}
	defer pending.Discard()
	_, err = pending.WriteString(text)
	if err := errors.Join(err, pending.Chmod(mode), pending.Sync()); err != nil {
		return err
	}
	return pending.Commit()
}
