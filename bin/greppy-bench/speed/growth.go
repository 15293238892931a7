package speed

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/rogpeppe/go-internal/txtar"
)

func init() {
	register(Group{"growth", "what ten times the input costs, for code of many shapes", growth})
}

// Each shape is a template of an archive, and ranges over the items that it has many of. The archive's comment says
// what it is, and has the shell commands to measure, each after "$ ".
//
//go:embed shapes
var shapes embed.FS

// An item is numbered from 1.
type item struct{ I, Prev int }

const (
	smallShape, largeShape = 200, 2000
	mostGrowth             = 15
	// mostShapeSeconds of CPU end a command whose cost has run away.
	mostShapeSeconds = 60
)

func growth(b *Bench) error {
	if err := b.Need("go"); err != nil {
		return err
	}
	names, err := fs.Glob(shapes, "shapes/*.txtar")
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := b.measureShape(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// measureShape runs each command once at each size, since a second run could reuse the answer of the first.
func (b *Bench) measureShape(name string) error {
	small, commands, err := b.generate(name, smallShape)
	if err != nil {
		return err
	}
	large, largeCommands, err := b.generate(name, largeShape)
	if err != nil {
		return err
	}
	for i, command := range commands {
		few, err := b.Once(b.inShell(small, command))
		if err != nil {
			return err
		}
		many, err := b.Once(b.inShell(large, largeCommands[i]))
		if err != nil {
			return err
		}
		title := strings.TrimSuffix(path.Base(name), ".txtar") + ": " + summary(command)
		b.Figure(title+", CPU", float64(many.CPU)/float64(few.CPU), "x", AtMost(mostGrowth), FormatDuration(many.CPU)+" / "+FormatDuration(few.CPU))
		b.Figure(title+", memory", float64(many.Memory)/float64(few.Memory), "x", AtMost(mostGrowth), short(MB(many.Memory))+" / "+short(MB(few.Memory))+" MB")
	}
	return nil
}

// summary is the last verb of a command, and the word after it.
func summary(command string) string {
	words := strings.Fields(command[strings.LastIndex(command, "greppy "):])[1:]
	return strings.Join(words[:min(len(words), 2)], " ")
}

func (b *Bench) inShell(dir, command string) Cmd {
	script := fmt.Sprintf(`ulimit -t %d; greppy() { "$0" "$@"; }; %s`, mostShapeSeconds, command)
	return b.Tool("sh", "-c", script, b.Binary).In(dir)
}

// generate writes a shape with a number of items, and indexes it.
func (b *Bench) generate(name string, count int) (dir string, commands []string, err error) {
	shape, err := template.ParseFS(shapes, name)
	if err != nil {
		return "", nil, err
	}
	items := make([]item, count)
	for i := range items {
		items[i] = item{i + 1, i}
	}
	var text bytes.Buffer
	if err := shape.Execute(&text, items); err != nil {
		return "", nil, err
	}
	if dir, err = b.Scratch(); err != nil {
		return "", nil, err
	}
	archive := txtar.Parse(text.Bytes())
	for _, file := range archive.Files {
		to := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
			return "", nil, err
		}
		if err := os.WriteFile(to, file.Data, 0o600); err != nil {
			return "", nil, err
		}
	}
	for line := range strings.Lines(string(archive.Comment)) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			commands = append(commands, command)
		}
	}
	return dir, commands, b.Index(dir, "graph")
}
