// Package speed is the suite behind `make bench`. It times whole processes of the
// real binary in turn with a peer, and reports ratios beside their targets.
//
// Each group of measurements is one file that calls register from init.
package speed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"greppy/index/home"
)

// A Group is a set of measurements that --only can select.
type Group struct {
	Name string
	// About says in a few words what is measured.
	About string
	// Run reports its figures through the Bench. An error made by Skip is no failure.
	Run func(*Bench) error
}

var groups []Group

func register(g Group) { groups = append(groups, g) }

type skipped struct{ reason string }

func (s skipped) Error() string { return s.reason }

// Skip ends a group that cannot be measured on this machine, and says why.
func Skip(format string, args ...any) error { return skipped{fmt.Sprintf(format, args...)} }

// Command is `greppy-bench speed`.
func Command() *cli.Command {
	about := "Groups:\n"
	for _, g := range groups {
		about += fmt.Sprintf("  %-10s %s\n", g.Name, g.About)
	}
	return &cli.Command{
		Name:                      "speed",
		Usage:                     "time and memory, as ratios to a peer measured in the same run",
		Description:               about + "\nExample:\n  greppy-bench speed --only query --tree .",
		DisableSliceFlagSeparator: true,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "tree", Usage: "measure on `DIR` (default: the Go standard library's source)"},
			&cli.StringSliceFlag{Name: "sample", Usage: "a further repository `DIR`, for groups that need other languages; repeatable"},
			&cli.StringSliceFlag{Name: "only", Usage: "run only this `GROUP`; repeatable"},
			&cli.StringFlag{Name: "greppy", Usage: "the `BINARY` to measure (default: the one beside this program)"},
			&cli.StringFlag{Name: "release", Usage: "the `BINARY` of 0.1.0 (default: built from the working directory's history)"},
			&cli.StringFlag{Name: "questions", Usage: "a `FILE` of questions on the sample, one a line: {\"query\", \"answers\": [{\"file\", \"line\"}]}"},
			&cli.IntFlag{Name: "runs", Value: 21, Usage: "the most runs of a command, of which the median counts"},
			&cli.BoolFlag{Name: "json", Usage: "print one record a figure"},
			&cli.BoolFlag{Name: "check", Usage: "exit 1 if a target is missed"},
		},
		Action: run,
	}
}

func run(ctx context.Context, cmd *cli.Command) error {
	chosen, err := choose(cmd.StringSlice("only"))
	if err != nil {
		return err
	}
	if cmd.Args().Present() || cmd.Int("runs") < 1 {
		return errors.New("speed takes no operands, and --runs at least 1; see --help")
	}
	b := &Bench{ctx: ctx, runs: cmd.Int("runs"), reporter: reporter{out: cmd.Root().Writer, json: cmd.Bool("json")}}
	b.release, b.questions = cmd.String("release"), cmd.String("questions")
	if err := b.prepare(cmd.String("greppy"), cmd.String("tree"), cmd.StringSlice("sample")); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	b.heading(b.Tree)
	var failures []error
	for _, g := range chosen {
		b.begin(g)
		if err := g.Run(b); errors.As(err, new(skipped)) {
			b.Note("skipped: %v", err)
		} else if ctx.Err() != nil {
			return errors.New("interrupted")
		} else if err != nil {
			b.Note("failed")
			failures = append(failures, fmt.Errorf("%s: %w", g.Name, err))
		}
	}
	if b.missed > 0 && cmd.Bool("check") {
		failures = append(failures, fmt.Errorf("targets missed: %d", b.missed))
	}
	return errors.Join(failures...)
}

func choose(only []string) ([]Group, error) {
	if len(only) == 0 {
		return groups, nil
	}
	var chosen []Group
	for _, name := range only {
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no group %q; greppy-bench speed --help lists them", name)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen, nil
}

func (b *Bench) prepare(binary, tree string, samples []string) (err error) {
	if binary == "" {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		binary = filepath.Join(filepath.Dir(self), "greppy")
	}
	if binary, err = exec.LookPath(binary); err != nil {
		return fmt.Errorf("%w; run make, or give --greppy", err)
	}
	if b.Binary, err = filepath.Abs(binary); err != nil {
		return err
	}
	if tree == "" {
		goroot, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			return fmt.Errorf("cannot find the Go standard library: %w; give --tree", err)
		}
		tree = filepath.Join(strings.TrimSpace(string(goroot)), "src")
	}
	roots := append([]string{tree}, samples...)
	for i := range roots {
		if roots[i], err = home.Root(roots[i]); err != nil {
			return err
		}
	}
	b.Tree, b.Samples = roots[0], roots[1:]
	if b.scratch, err = os.MkdirTemp("", "greppy-bench-"); err != nil {
		return err
	}
	// The user's own indexes are neither used nor touched.
	return os.Setenv(home.StoreEnv, filepath.Join(b.scratch, "store"))
}
