package speed

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/home"
	"greppy/index/text"
)

func init() {
	register(Group{"grep", "the three paths of grep and rg beside the real tools", grepSpeed})
	register(Group{"grep-memory", "peak memory on a 2 GB file and a 200 MB line, beside grep's", grepMemory})
}

// versus times a call of a tool, and the same call through greppy, having
// checked that both find the same lines.
func (b *Bench) versus(env []string, tool string, args ...string) (theirs, ours Sample, err error) {
	env = append(env, "LC_ALL=C.UTF-8")
	commands := []Cmd{b.Tool(tool, args...).With(env...), b.Greppy(append([]string{tool}, args...)...).With(env...)}
	var answers [2][]string
	for i, c := range commands {
		out, err := b.Output(c)
		if err != nil {
			return theirs, ours, Skip("%s %s finds nothing in this tree: %v", tool, strings.Join(args, " "), err)
		}
		answers[i] = slices.Sorted(strings.Lines(out))
	}
	if !slices.Equal(answers[0], answers[1]) {
		return theirs, ours, fmt.Errorf("greppy %s %s differs from the real tool", tool, strings.Join(args, " "))
	}
	s, err := b.Compare(commands...)
	if err != nil {
		return theirs, ours, err
	}
	return s[0], s[1], nil
}

func grepSpeed(b *Bench) error {
	if err := b.Need("grep", "rg"); err != nil {
		return err
	}
	if err := b.Index(b.Tree, "text"); err != nil {
		return err
	}
	for _, tool := range []struct {
		name, flags string
		faster      float64
	}{{"rg", "-n", 4}, {"grep", "-rnE", 6}} {
		for _, pattern := range []string{"ErrShortWrite", `func New[A-Z]\w*Reader\(`} {
			theirs, ours, err := b.versus(nil, tool.name, tool.flags, pattern, ".")
			if err != nil {
				return err
			}
			b.Ratio(fmt.Sprintf("%s / indexed, %s", tool.name, pattern), theirs, ours, AtLeast(tool.faster))
		}
		for _, pattern := range []string{"return", "[A-Z]{12}[0-9]{3}"} {
			theirs, ours, err := b.versus(nil, tool.name, tool.flags, pattern, ".")
			if err != nil {
				return err
			}
			b.Ratio(fmt.Sprintf("greppy / %s, %s", tool.name, pattern), ours, theirs, AtMost(1.15))
		}
	}
	emptyStore, err := b.Scratch()
	if err != nil {
		return err
	}
	for _, pattern := range []string{"ErrShortWrite", "return"} {
		theirs, ours, err := b.versus([]string{"GREPPY_ENGINE=builtin", home.StoreEnv + "=" + emptyStore}, "rg", "-n", pattern, ".")
		if err != nil {
			return err
		}
		b.Ratio("built in, no index / rg, "+pattern, ours, theirs, AtMost(1.5))
	}
	small := filepath.Join(emptyStore, "small")
	if err := os.WriteFile(small, []byte("needle\n"), 0o600); err != nil {
		return err
	}
	// A search of a directory is read in full, and an index looked for, before the tool is run.
	for _, call := range [][4]string{{"grep", "-n", small, "a file"}, {"rg", "-n", small, "a file"}, {"grep", "-rn", emptyStore, "a directory"}} {
		theirs, ours, err := b.versus(nil, call[0], call[1], "needle", call[2])
		if err != nil {
			return err
		}
		b.Excess(fmt.Sprintf("exec path - %s, on %s", call[0], call[3]), ours, theirs, AtMost(4))
	}
	return textIndexSize(b)
}

func textIndexSize(b *Bench) error {
	root, err := home.FindRoot(b.Tree)
	if err != nil {
		return err
	}
	index, err := text.Open(root)
	if err != nil {
		return err
	}
	defer index.Close()
	var source int64
	err = filepath.WalkDir(root, func(_ string, e fs.DirEntry, err error) error {
		if err == nil && e.Name() == ".git" && e.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		info, err := e.Info()
		if err == nil {
			source += info.Size()
		}
		return err
	})
	b.Figure("text index / source", float64(index.Size())/float64(source), "x", AtMost(0.2), fmt.Sprintf("%.1f MB, %.1f MB", MB(index.Size()), MB(source)))
	return err
}

func grepMemory(b *Bench) error {
	if err := b.Need("grep"); err != nil {
		return err
	}
	dir, err := b.Scratch()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "large")
	for _, input := range []struct {
		name, unit string
		megabytes  int
	}{{"2 GB file", "hay and more hay...\n", 2000}, {"200 MB line", "hay ", 200}} {
		if err := writeRepeated(path, input.unit, input.megabytes); err != nil {
			return Skip("no room for a %s: %v", input.name, err)
		}
		theirs, err := b.Once(b.Tool("grep", "-n", "need.e", path))
		if err != nil {
			return err
		}
		for _, tool := range []string{"grep", "rg"} {
			ours, err := b.Once(b.Greppy(tool, "-n", "need.e", path).With("GREPPY_ENGINE=builtin"))
			if err != nil {
				return err
			}
			if ours.Output != theirs.Output {
				return fmt.Errorf("%s: greppy %s printed %d bytes, and grep %d", input.name, tool, ours.Output, theirs.Output)
			}
			b.Figure(fmt.Sprintf("built-in %s - grep, %s", tool, input.name), MB(ours.Memory-theirs.Memory), "MB", AtMost(50),
				fmt.Sprintf("%.0f MB, %.0f MB", MB(ours.Memory), MB(theirs.Memory)))
		}
	}
	return nil
}

// writeRepeated fills a file with unit, and ends it with a needle.
func writeRepeated(path, unit string, megabytes int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	block := bytes.Repeat([]byte(unit), 1_000_000/len(unit))
	for range megabytes {
		if _, err := f.Write(block); err != nil {
			return err
		}
	}
	_, err = f.WriteString("needle\n")
	return err
}
