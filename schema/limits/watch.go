package limits

import "time"

// The watcher.
const (
	// WatcherIdle is how long it runs without a query.
	WatcherIdle = 2 * time.Hour
	// WatcherWait is how long a query waits for its answer before it checks every file.
	WatcherWait = 200 * time.Millisecond
	// WatcherStatusWait is the same for `index status` and `doctor`, and WatcherStartWait for `index --watch`.
	WatcherStatusWait = 3 * time.Second
	WatcherStartWait  = 30 * time.Second
	// WatchesPercent is the most of the user's inotify watches that it takes.
	WatchesPercent = 75
	// WatchedTreeFiles is the number of files from which `doctor` suggests it.
	WatchedTreeFiles = 10_000
)
