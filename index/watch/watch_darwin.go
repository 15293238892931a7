package watch

import (
	"errors"
	"time"

	"greppy/index/home"
	"greppy/index/walk"
)

// Supported reports whether there is a watcher for this platform.
const Supported = false

var errPlatform = errors.New("there is no watcher for this platform")

func ask(_, _, _ string, _ walk.Stamp) (walk.Vouched, bool) { return nil, false }

// Start reports that there is no watcher.
func Start(_, _ string, _ ...string) error { return errPlatform }

// Started is never true here.
func Started() bool { return false }

// Serve reports that there is no watcher.
func Serve(_, _ string, _ time.Duration) error { return errPlatform }

// Prepare reports that there is no watcher.
func Prepare(_, _ string, _ ...string) (Status, error) { return Status{}, errPlatform }

// Inspect returns ErrAbsent.
func Inspect(_, _ string) (Status, error) { return Status{}, ErrAbsent }

// Stop has nothing to stop.
func Stop(string) (stopped bool, err error) { return false, nil }

// Doubt has nobody to tell.
func Doubt(home.Layers, string) {}
