package upkeep

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"greppy/filters/internal/runner"
	"greppy/index/cache"
	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/store"
	"greppy/index/walk"
	"greppy/schema"
)

// statusWait is how long status spends on bringing a finished index up to date.
const statusWait = 2 * time.Second

func status(c *runner.Call) error {
	root, err := chosenRoot(c)
	if err != nil {
		return err
	}
	snapshot, graph, err := inspect(root)
	if err != nil {
		return err
	}
	if snapshot == nil {
		putPart(c, graphPart, graph)
		return nil
	}
	report(c, snapshot, graph, parts)
	reportWatcher(c, root)
	for _, skipped := range skippedIn(snapshot) {
		if !c.Emit(skipped) {
			break
		}
	}
	return nil
}

// inspect starts no first build. The snapshot is nil if nothing has been stored yet.
func inspect(root string) (*store.Snapshot, schema.IndexPart, error) {
	absent := schema.IndexPart{State: schema.PartAbsent, Detail: "the first query builds it, or `greppy index`"}
	snapshot, _ := store.Inspect(root)
	dir, _ := home.Cache.Existing(root)
	job := store.Job(dir)
	progress, interrupted := job.Progress()
	switch {
	case job.Running():
		return snapshot, building(job), nil
	case snapshot == nil && !interrupted:
		return nil, absent, nil
	case snapshot == nil || !snapshot.Complete():
		partial := schema.IndexPart{State: schema.PartPartial, Detail: "the next query resumes it"}
		if snapshot != nil {
			partial.Percent = progress.Percent()
		}
		if cause, _, _ := strings.Cut(job.Log(), "\n"); cause != "" {
			partial.Detail += "; the last run said: " + cause
		}
		return snapshot, partial, nil
	}
	current, err := store.Open(root, store.Options{Patience: statusWait, Background: []string{"index", "--only", graphPart, "--root", root}})
	if _, busy := errors.AsType[*store.Busy](err); busy {
		return snapshot, building(job), nil
	} else if err != nil {
		return nil, absent, schema.Errorf(schema.ExitIO, "%w", err).Try("greppy doctor")
	}
	return current, ready(), nil
}

func report(c *runner.Call, snapshot *store.Snapshot, graph schema.IndexPart, others []part) {
	summary := &schema.Index{
		Type: schema.TypeIndex, Root: snapshot.Root(), Files: snapshot.Len(), Languages: map[string]int{}, Skipped: len(skippedIn(snapshot)),
	}
	for _, dir := range snapshot.Layers().All() {
		summary.Dir, summary.Bytes = cmp.Or(summary.Dir, dir), summary.Bytes+cache.Size(dir)
	}
	for id := range facts.FileID(snapshot.Len()) {
		if snapshot.Parsed(id) {
			definitions, references := snapshot.Counts(id)
			summary.Definitions += definitions
			summary.References += references
			summary.Languages[snapshot.Language(id)]++
		}
	}
	c.Put(summary)
	putPart(c, graphPart, graph)
	for _, p := range others {
		putPart(c, p.name, p.status(snapshot))
	}
}

func putPart(c *runner.Call, name string, state schema.IndexPart) {
	state.Type, state.Name = schema.TypeIndexPart, name
	c.Put(&state)
}

// skippedIn lists what is left out, with binary files last: they are many, and no surprise.
func skippedIn(snapshot *store.Snapshot) (skipped []*schema.Skipped) {
	for id := range facts.FileID(snapshot.Len()) {
		if skip := snapshot.Skip(id); skip != store.NotSkipped {
			skipped = append(skipped, &schema.Skipped{Type: schema.TypeSkipped, File: snapshot.Path(id), Reason: skip.String()})
		}
	}
	omit := func(o walk.Omission) {
		skipped = append(skipped, &schema.Skipped{Type: schema.TypeSkipped, File: o.Written(), Reason: o.Reason.String()})
	}
	for o := range snapshot.Tree().Omitted() {
		if o.Reason == walk.Symlink || o.Reason == walk.Special {
			omit(o)
		}
	}
	for _, part := range walk.LeftOut(snapshot.Root(), snapshot.Tree()) {
		omit(part.Omission)
	}
	rank := map[string]int{store.Binary.String(): 1}
	slices.SortFunc(skipped, func(a, b *schema.Skipped) int {
		return cmp.Or(rank[a.Reason]-rank[b.Reason], strings.Compare(a.File, b.File))
	})
	return skipped
}
