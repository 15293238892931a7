package meaning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"greppy/index/cache"
	"greppy/index/home"
	"greppy/index/meaning/model"
	"greppy/schema"
	"greppy/schema/limits"
)

const pollEvery = 20 * time.Millisecond

// job is the embedding of all the code. Worktrees take turns at it, and copy what the others have made.
func (x *Index) job() home.Job { return home.Job{Dir: x.jobs, Name: "embed"} }

// questionJob is held by a search while it embeds its candidates. The background job pauses meanwhile.
func (x *Index) questionJob() home.Job { return home.Job{Dir: x.jobs, Name: "embed-question"} }

// fetchJob is a download, whose pace says nothing about embedding.
func (x *Index) fetchJob() home.Job { return home.Job{Dir: x.jobs, Name: "model"} }

// waitJob is held by a process that waits for the vectors. The background job then
// stops and leaves the rest to it, as on a busy machine its low priority would stall the waiter.
func (x *Index) waitJob() home.Job { return home.Job{Dir: x.jobs, Name: "embed-wait"} }

// niceness is low enough for builds not to notice, and still gets a share of a busy machine.
const niceness = 10

// Pending says that the background job is at work.
type Pending struct {
	// Download is the model that is being fetched first, if any.
	Download *model.Release
	// Progress is that of the embedding.
	home.Progress
}

func (p *Pending) Error() string {
	left := "about " + schema.Count(p.Seconds(), "second")
	switch {
	case p.Download != nil && p.Left == 0:
		return Downloading(*p.Download) + " in the background"
	case p.Download != nil:
		return Downloading(*p.Download) + " in the background, then embedding for " + left
	}
	return "embedding in the background, " + left + " left"
}

// Downloading is the one-line notice of a download.
func Downloading(r model.Release) string {
	return fmt.Sprintf("downloading the model %s (%d MB, once) from %s", r.Name, (r.Size()+5e5)/1e6, model.Host())
}

// isDone reports whether the job has nothing to do. Candidates need the model too.
func (x *Index) isDone(b backlog) bool { return len(b.keys) == 0 && (x.Usable() || x.Corpus.Len == 0) }

// catchUp converts a model that is on the disk, embeds the few passages that an edit leaves, and starts the job for anything more.
func (x *Index) catchUp() error {
	age, cause := x.failure()
	if age >= limits.EmbedRetry {
		cause = nil
	}
	if x.encoder == nil && cause == nil && !x.model.NeedsDownload() {
		if err := x.noteOutcome(x.prepare()); err != nil {
			return err
		}
	}
	b := x.backlog()
	if x.Usable() && len(b.keys) > limits.InlinePassages {
		_ = x.copyFromOtherRoots(b) // the job reports what cannot be stored
	}
	switch {
	case x.isDone(b):
		return nil
	case x.encoder == nil && model.Offline() && x.model.NeedsDownload():
		return model.ErrOffline
	case x.Usable() && len(b.keys) <= limits.InlinePassages:
		return x.embed(b, func(_, _ int64) {})
	}
	switch taken := x.job().Running() || x.waitJob().Running(); {
	case taken && home.EndsWithCommand():
		progress, _ := x.job().Progress() // of another search's slice
		return x.unfinished(len(b.keys), progress.Left)
	case taken:
		return x.pending(len(b.keys))
	}
	if cause != nil {
		return cause
	}
	if home.JobsDie(x.jobs) {
		return x.embedSlice(len(b.keys))
	}
	if _, err := x.job().Start("", x.options.Background...); err != nil {
		return fmt.Errorf("cannot start embedding: %w", err)
	}
	return x.pending(len(b.keys))
}

// guessTime is about how long that many passages take, before there is a pace to go by.
func (x *Index) guessTime(passages int) time.Duration {
	return time.Duration(passages) * x.passageTime() / time.Duration(runtime.GOMAXPROCS(0))
}

func (x *Index) pending(passages int) *Pending {
	progress, _ := x.job().Progress()
	progress.Left = cmp.Or(progress.Left, x.guessTime(passages))
	p := &Pending{Progress: progress}
	if x.encoder == nil && x.model.NeedsDownload() {
		p.Download = &x.model.Release
	}
	return p
}

const cannotDownload = "cannot download "

func (x *Index) failurePath() string { return x.dirs.Sub(x.model.ID + ".failure").Own }

// failure returns why the last run failed, if it did, and how long ago.
func (x *Index) failure() (age time.Duration, cause error) {
	text, _ := os.ReadFile(x.failurePath())
	// Another process has got the model since, perhaps outside this sandbox.
	outdated := strings.HasPrefix(string(text), cannotDownload) && !x.model.NeedsDownload()
	if info, _ := os.Stat(x.failurePath()); info != nil && len(text) > 0 && !outdated {
		return time.Since(info.ModTime()), errors.New(string(text))
	}
	return 0, nil
}

// complete does the job, after whoever has it is done.
func (x *Index) complete() error {
	if x.isDone(x.backlog()) && !x.background {
		return nil
	}
	if !x.background {
		// A second waiter needs no claim of its own: whoever it waits for is not in the background.
		if claim, err := x.waitJob().TryBegin(); err == nil {
			defer claim.End()
		}
	}
	run, err := x.job().TryBegin()
	for ; errors.Is(err, home.ErrLocked); run, err = x.job().TryBegin() {
		if p, ok := x.fetchJob().Progress(); ok {
			x.options.report("downloading", p)
		} else if p, ok := x.job().Progress(); ok {
			x.options.report("embedding", p)
		}
		time.Sleep(pollEvery)
	}
	if err != nil {
		return err
	}
	defer run.End()
	return x.work(run)
}

func (x *Index) work(run *home.Run) error {
	err := x.prepare()
	if err == nil {
		if err = x.fill(run); err != nil {
			err = fmt.Errorf("cannot store vectors: %w", err)
		}
	}
	return x.noteOutcome(err)
}

// noteOutcome leaves a note of any failure for the searches that do not wait, and returns it.
func (x *Index) noteOutcome(err error) error {
	switch {
	case x.dirs.Own == "":
	case err == nil || errors.Is(err, model.ErrOffline) || errors.As(err, new(*Unfinished)):
		_ = os.Remove(x.failurePath())
	default:
		_ = home.WriteFile(x.failurePath(), []byte(err.Error())) // without it, the next search merely tries again
	}
	return err
}

func (x *Index) fill(run *home.Run) error {
	if x.background {
		lowerPriority()
	}
	b := x.backlog()
	if x.sliced {
		b.limit = x.embeddingSlice()
	}
	if err := x.copyFromOtherRoots(b); err != nil {
		return err
	}
	report := func(done, total int64) {
		x.progress = run.Report(done, total)
		x.options.report("embedding", x.progress)
	}
	if err := x.embed(b, report); err != nil {
		return err
	}
	return x.compact()
}

// prepare gets the model, and the vectors that others have added meanwhile.
func (x *Index) prepare() (err error) {
	if x.encoder == nil {
		if x.encoder, err = x.model.Prepare(x.fetcher(x.model)); err != nil {
			return err
		}
		x.chooseForm()
	}
	return x.reopen()
}

func (x *Index) fetcher(m *model.Model) func(dir string) error {
	return func(dir string) error { return x.fetch(m.Release, dir) }
}

func (x *Index) fetch(release model.Release, dir string) error {
	run, err := x.fetchJob().Begin()
	if err != nil {
		return err
	}
	defer run.End()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if x.sliced {
		defer time.AfterFunc(x.options.Slice, cancel).Stop()
	}
	// What an earlier run has fetched says nothing about this one's pace.
	had := min(cache.Size(dir), release.Size())
	latest := run.Report(had, release.Size())
	err = x.options.Fetch(ctx, release, dir, func(done int64) {
		latest = run.Report(max(done, had), release.Size())
		x.options.report("downloading", latest)
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && latest.Done > had:
		return &Unfinished{Progress: latest, Download: true, Slice: x.options.Slice}
	case ctx.Err() != nil:
		err = fmt.Errorf("no data for %s", x.options.Slice)
	}
	return fmt.Errorf(cannotDownload+"%s from %s: %w", release.Name, model.Host(), err)
}
