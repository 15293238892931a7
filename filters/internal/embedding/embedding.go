// Package embedding opens the meaning index for a verb: it supplies the download
// helper, the background job's command line, and what the user sees meanwhile.
package embedding

import (
	"context"
	"errors"
	"os"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/home"
	"greppy/index/meaning"
	"greppy/index/meaning/model"
	"greppy/index/store"
	"greppy/schema/limits"
)

// Part is the name of the meaning index in `greppy index`.
const Part = "meaning"

// Open returns a snapshot's meaning index. With wait, it is as complete as it can be.
func Open(c *runner.Call, snapshot *store.Snapshot, wait bool) (*meaning.Index, error) {
	var bar *runner.Progress
	var shown string
	options := meaning.Options{
		Wait:       wait,
		Slice:      limits.EmbedSlice,
		Background: []string{"index", "--only", Part, "--root", snapshot.Root()},
		Fetch: func(ctx context.Context, release model.Release, dir string, progress func(int64)) error {
			// Files that are all there are only checked.
			downloads := !model.Offline() && !release.IsIn(dir)
			if downloads && home.PortsForbidden() {
				return errors.New("this sandbox has no network")
			}
			if downloads {
				c.Notice("%s", meaning.Downloading(release))
			}
			return fetch(ctx, release, dir, progress)
		},
		Progress: func(activity string, p home.Progress) {
			if activity != shown {
				if bar != nil {
					bar.Done()
				}
				bar, shown = runner.NewProgress(activity), activity
			}
			bar.Update(p)
		},
	}
	if !runner.IsTerminal(os.Stderr) {
		options.Patience = limits.BuildPatience
	}
	x, err := meaning.Open(snapshot, options)
	if bar != nil {
		bar.Done()
	}
	if err != nil {
		return nil, query.OpenFailure(err)
	}
	if x.Upgrading != nil {
		c.Notice("%s in the background; the model of 0.1.0 serves until then", meaning.Downloading(*x.Upgrading))
	}
	return x, nil
}
