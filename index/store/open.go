// Package store keeps the graph index: the facts of every source file, in
// immutable segments outside the repository. Open brings it up to date with the
// working tree, and returns a Snapshot to read it through. Readers take no lock.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"greppy/index/home"
	"greppy/index/walk"
	"greppy/schema"
)

// Options say how to behave when the index needs work. The zero value waits for
// as long as that takes.
type Options struct {
	// Patience, if positive, is about the longest that Open may take. Where the
	// build needs more, it goes on in the background and Open returns a *Busy.
	// It does not apply where background jobs are killed.
	Patience time.Duration
	// Background is the arguments that make the running binary call Open on this
	// root with no Patience. Without them, an impatient build still runs to its end.
	Background []string
	// Progress is called, by one goroutine at a time, as a build advances, whether
	// it is this process's or another's. The units are estimated work.
	Progress func(home.Progress)
	// Staying is called once if the build outlasts Patience, and goes on here since background jobs are killed.
	Staying func(home.Progress)
	// Verify checks every block now, in place of when a query reads it, and takes nothing on a watcher's word.
	Verify bool
}

// Busy is the error of an Open that ran out of patience. The build goes on.
type Busy struct{ home.Progress }

func (b *Busy) Error() string {
	return "the index is being built in the background: about " + schema.Count(b.Seconds(), "second") + " left"
}

// Job is the build of the graph in a root's cache directory. Whoever has it is the one writer.
func Job(dir string) home.Job { return home.Job{Dir: dir, Name: "graph"} }

// Open returns the index of root, a path from home.Root, after bringing it up to
// date. An index that is missing, damaged or from another version is built anew.
func Open(root string, options Options) (*Snapshot, error) {
	relaxCollector()
	o := opener{root: root, Options: options, began: time.Now()}
	var err error
	if o.layers, err = home.Cache.Layers(root); err != nil {
		return nil, err
	}
	o.graph = o.layers.Sub(graphDir)
	o.jobsDie = sync.OnceValue(func() bool { return home.JobsDie(o.layers.Own) })
	markUsed(o.layers.Own)
	old := o.load()
	tree, err := walk.Rescan(root, old.tree, old.vouched)
	if err == nil && tree == old.tree && old.complete() {
		return newSnapshot(root, o.layers, old, nil), nil
	}
	var snapshot *Snapshot
	if err == nil {
		snapshot, old, err = o.write(old, tree)
	}
	if err != nil {
		old.release()
	}
	return snapshot, err
}

type opener struct {
	Options
	root          string
	layers, graph home.Layers
	began         time.Time
	jobsDie       func() bool
}

func (o *opener) load() *manifest {
	watched := o.root
	if o.Verify {
		watched = ""
	}
	m := loadBest(o.graph, watched)
	for i, g := range m.segments {
		if o.Verify && g != nil && !g.verify() {
			home.Unmap(g.data)
			m.segments[i] = nil
		}
	}
	return m
}

// write becomes the writer and updates the index. It also returns the manifest that it started from.
func (o *opener) write(old *manifest, tree *walk.Tree) (*Snapshot, *manifest, error) {
	run, err := o.await()
	if err != nil {
		return nil, old, err
	}
	// Another writer may have done the work, or some of it, since we looked.
	if latest := o.load(); bytes.Equal(latest.data, old.data) && latest.complete() == old.complete() {
		latest.release()
	} else {
		old.release()
		old = latest
		if tree, err = walk.Rescan(o.root, old.tree, old.vouched); err != nil {
			run.End()
			return nil, old, err
		}
		if tree == old.tree && old.complete() {
			run.End()
			return newSnapshot(o.root, o.layers, old, nil), old, nil
		}
	}
	u := &update{opener: o, run: run, old: old}
	next, err := u.apply(tree)
	if err == nil {
		run.End()
		return newSnapshot(o.root, o.layers, next, old), old, nil
	}
	next.release()
	if _, busy := errors.AsType[*Busy](err); !busy {
		run.End()
		return nil, old, fmt.Errorf("cannot update the index: %w; free some space (greppy cache gc), or set %s", err, home.StoreEnv)
	}
	run.Pause()
	if _, err := Job(o.layers.Own).Start("", o.Background...); err != nil {
		return nil, old, fmt.Errorf("cannot go on indexing in the background: %w; run greppy index", err)
	}
	return nil, old, err
}

// await takes the job, relaying the progress of whoever has it meanwhile.
func (o *opener) await() (*home.Run, error) {
	job := Job(o.layers.Own)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		run, err := job.TryBegin()
		if errors.Is(err, fs.ErrNotExist) {
			// The cache was cleared just now.
			if _, err = home.Cache.ForRoot(o.root); err == nil {
				run, err = job.TryBegin()
			}
		}
		if !errors.Is(err, home.ErrLocked) {
			return run, err
		}
		progress, known := job.Progress()
		if known && o.Progress != nil {
			o.Progress(progress)
		}
		overdue := o.Patience > 0 && time.Since(o.began) > o.Patience*3/2
		if (overdue || o.tooLong(progress)) && o.mayLeave(progress) {
			return nil, &Busy{progress}
		}
		time.Sleep(pause)
	}
}

// tooLong reports whether work at this pace will outlast our patience. The first
// moments of a build say little about its pace, and the last are not worth a second call.
func (o *opener) tooLong(p home.Progress) bool {
	waited := time.Since(o.began)
	return o.Patience > 0 && waited > o.Patience/5 && p.Left > o.Patience/5 && waited+p.Left > o.Patience
}

// mayLeave reports whether a long build can be left to the background.
func (o *opener) mayLeave(p home.Progress) bool {
	if o.jobsDie() && o.Staying != nil {
		o.Staying(p)
		o.Staying = nil
	}
	return !o.jobsDie()
}

// usedFile's modification time is when the index was last opened, to within usedStep.
const (
	usedFile = "used"
	usedStep = time.Hour
)

func markUsed(dir string) {
	if dir != "" && time.Since(LastUsed(dir)) > usedStep {
		// At worst, garbage collection takes the index early and it is built again.
		_ = home.WriteFile(filepath.Join(dir, usedFile), nil)
	}
}

// LastUsed is about when the index in a root's cache directory was last opened; zero if never.
func LastUsed(dir string) time.Time {
	info, err := os.Lstat(filepath.Join(dir, usedFile))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
