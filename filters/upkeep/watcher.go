package upkeep

import (
	"errors"
	"fmt"

	"greppy/filters/internal/runner"
	"greppy/index/home"
	"greppy/index/store"
	"greppy/index/text"
	"greppy/index/watch"
	"greppy/schema"
	"greppy/schema/limits"
)

// watcherPart is the watcher's row among the parts. It is there only once a watcher has been asked for,
// so that an index whose parts are all ready still says so.
const watcherPart = "watcher"

const (
	startWatcher = "greppy index --watch"
	unwatched    = "queries check every file"
)

// serveWatcher is what the process that startWatching makes does in place of a build.
func serveWatcher(root string) error {
	dir, err := home.Cache.ForRoot(root)
	if err != nil {
		return err
	}
	return watch.Serve(root, dir, limits.WatcherIdle)
}

// startWatching returns once queries gain from the watcher. Everything works without one, so a failure is only a notice.
func startWatching(c *runner.Call, snapshot *store.Snapshot) {
	root, dir := snapshot.Root(), snapshot.Dir()
	var status watch.Status
	err := watch.Start(root, dir, "index", "--watch", "--root", root)
	if err == nil {
		status, err = watch.Prepare(root, dir, store.ManifestPath, text.FileName)
	}
	if err != nil {
		c.Notice("not watching, so %s: %v", unwatched, err)
	}
	putPart(c, watcherPart, watcherState(status, err))
}

func stopWatching(c *runner.Call, root string) error {
	stopped := false
	if dir, ok := home.Cache.Existing(root); ok {
		var err error
		if stopped, err = watch.Stop(dir); err != nil {
			return schema.Errorf(schema.ExitIO, "cannot stop the watcher: %w", err)
		}
	}
	state := schema.IndexPart{State: schema.PartAbsent, Detail: "none was running"}
	if stopped {
		state.Detail = "stopped"
	}
	putPart(c, watcherPart, state)
	return nil
}

// inspectWatcher asks the watcher of the first layer that has one.
func inspectWatcher(root string) (watch.Status, error) {
	for _, dir := range home.Cache.InUseForRoot(root) {
		if status, err := watch.Inspect(root, dir); !errors.Is(err, watch.ErrAbsent) {
			return status, err
		}
	}
	return watch.Status{}, watch.ErrAbsent
}

func reportWatcher(c *runner.Call, root string) {
	if status, err := inspectWatcher(root); !errors.Is(err, watch.ErrAbsent) {
		putPart(c, watcherPart, watcherState(status, err))
	}
}

func watcherState(status watch.Status, err error) schema.IndexPart {
	if err != nil {
		return schema.IndexPart{State: schema.PartAbsent, Detail: fmt.Sprintf("%s: %v", unwatched, err)}
	}
	state := ready()
	state.PID, state.Answered, state.Restarts = int(status.PID), int(status.Answered), int(status.Restarts)
	state.Detail = fmt.Sprintf("process %d; watches %d, answers %d", status.PID, status.Watches, status.Answered)
	return state
}

// checkWatcher has something to say only of a watcher that was asked for, or of a tree that would gain from one.
func checkWatcher(root string) (check schema.Check, worthSaying bool) {
	status, err := inspectWatcher(root)
	switch {
	case err == nil:
		return found("%s", watcherState(status, nil).Detail), true
	case !errors.Is(err, watch.ErrAbsent):
		return missing(watcherState(status, err).Detail, startWatcher), true
	case !watch.Supported || home.Sandboxed():
		return check, false
	}
	snapshot, err := store.Inspect(root)
	if err != nil || snapshot.Len() < limits.WatchedTreeFiles {
		return check, false
	}
	check = found("none is needed, but it would spare each query the check of %s", schema.Count(snapshot.Len(), "file"))
	check.Fix = startWatcher
	return check, true
}
