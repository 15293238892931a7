package upkeep

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/index/cache"
	"greppy/index/home"
	"greppy/index/store"
	"greppy/index/watch"
	"greppy/schema"
)

func partNames() []string {
	names := []string{graphPart}
	for _, p := range parts {
		names = append(names, p.name)
	}
	return names
}

func indexCommand() *cli.Command {
	return runner.Command(runner.Verb{
		Name: "index", Operands: "[PATH]", Max: 1,
		Summary: "build the whole index, and wait for it",
		Details: "Queries build and update the index by themselves; this does it ahead of time, and checks\n" +
			"every stored block. PATH is anywhere in the repository to index.\n" +
			"--watch is for large trees on Linux. It builds the graph and the text index, or what --only names, and starts a\n" +
			"process that spares queries the check of every file. That exits after two hours without a query.",
		Examples: []string{"greppy index", "greppy index --only graph", "greppy index --watch", "greppy index status"},
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "only", Local: true, Usage: "build the graph and only this `PART` (" + strings.Join(partNames(), ", ") + ")"},
			&cli.BoolFlag{Name: "watch", Local: true, Usage: "also start the watcher"},
			&cli.BoolFlag{Name: "unwatch", Local: true, Usage: "stop the watcher, and build nothing"},
		},
		Verbs: []*cli.Command{runner.Command(runner.Verb{
			Name: "status", Operands: "[PATH]", Max: 1,
			Summary:  "show the index's counts, size and progress, and the files that it skips",
			Examples: []string{"greppy index status", "greppy index status --json"},
			Run:      status,
		})},
		Run: index,
	})
}

// chosenRoot is the root that the PATH operand lies in, or else the call's.
func chosenRoot(c *runner.Call) (root string, err error) {
	if len(c.Args) == 0 {
		return c.Root(), nil
	}
	path, err := c.Path(c.Args[0])
	if err != nil {
		return "", err
	}
	if c.RootGiven() {
		if !path.Inside() {
			return "", runner.Usagef("%s is not under --root %s", schema.DisplayPath(c.Args[0]), schema.DisplayPath(c.Root()))
		}
		return c.Root(), nil
	}
	if root, err = home.FindRoot(path.Abs); err != nil {
		// A file stands for its directory.
		return home.FindRoot(filepath.Dir(path.Abs))
	}
	return root, nil
}

func index(c *runner.Call) error {
	defer home.EndInherited()
	only, watching := c.Flags.StringSlice("only"), c.Flags.Bool("watch")
	for _, name := range only {
		if !slices.Contains(partNames(), name) {
			return runner.Usagef("the index has no part %q; it has %s", name, strings.Join(partNames(), ", "))
		}
	}
	root, err := chosenRoot(c)
	if err != nil {
		return err
	}
	switch unwatch := c.Flags.Bool("unwatch"); {
	case unwatch && (watching || len(only) > 0):
		return runner.Usagef("--unwatch goes with neither --watch nor --only")
	case unwatch:
		return stopWatching(c, root)
	case watching && watch.Started():
		return serveWatcher(root)
	case watching && len(only) == 0:
		only = []string{textPart} // embedding a tree that is worth watching takes many minutes
	}
	return build(c, root, only, watching)
}

func build(c *runner.Call, root string, only []string, watching bool) (err error) {
	if err := home.CheckWidth(root); err != nil && !c.RootGiven() {
		return schema.Errorf(schema.ExitUsage, "%w", err).Try("greppy index --root DIR")
	}
	// An index that is built in memory would serve nobody.
	var snapshot *store.Snapshot
	if _, err = home.Cache.Dir(); err == nil {
		snapshot, err = buildGraph(root)
	}
	if err != nil {
		return schema.Errorf(schema.ExitIO, "%w", err).Try("greppy doctor")
	}
	chosen := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return len(only) > 0 && !slices.Contains(only, p.name) })
	for _, p := range chosen {
		if err := p.build(c, snapshot); err != nil {
			c.Fail(err)
		}
	}
	cache.CollectIfDue()
	report(c, snapshot, ready(), chosen)
	if watching {
		startWatching(c, snapshot)
	}
	return nil
}

// buildGraph looks twice at files that were written just now, as by a clone: an
// index that is keyed by their stamps could not otherwise be trusted for them.
func buildGraph(root string) (*store.Snapshot, error) {
	bar := runner.NewProgress("indexing")
	defer bar.Done()
	snapshot, err := store.Open(root, store.Options{Progress: bar.Update, Verify: true})
	if err != nil {
		return nil, err
	}
	tree := snapshot.Tree()
	if wait := tree.Settling(); wait > 0 {
		time.Sleep(time.Until(time.Unix(0, tree.Scanned()).Add(wait)))
		snapshot.Close()
		return store.Open(root, store.Options{Progress: bar.Update})
	}
	return snapshot, nil
}
