// Package meaning finds definitions by what they do. It keeps a repository's word
// index and vectors up to date, and gives package rank whatever is ready.
package meaning

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"greppy/index/home"
	"greppy/index/meaning/corpus"
	"greppy/index/meaning/encoder"
	"greppy/index/meaning/model"
	"greppy/index/meaning/vectors"
	"greppy/index/store"
	"greppy/index/walk"
	"greppy/schema/limits"
)

// subdir is our part of a root's cache directory.
const subdir = "meaning"

// Options say how to behave when the index needs work.
type Options struct {
	// Wait makes Open do or await all the work. Otherwise it leaves the download
	// and all but a few vectors to the background job, or does a slice of the work where that is killed.
	Wait bool
	// Patience, if positive, is how long to spend on words before Open returns a *store.Busy.
	Patience time.Duration
	// Slice is how long a search embeds its candidates at most. Where background jobs are killed, it
	// also downloads for that long, and does half as long of the job.
	Slice time.Duration
	// Background is the arguments that make the running binary call Open on this root, with Wait.
	Background []string
	// Fetch downloads a release into dir until ctx ends, and reports how many bytes it has.
	Fetch func(ctx context.Context, release model.Release, dir string, progress func(done int64)) error
	// Progress, if set, is called by one goroutine at a time.
	Progress func(activity string, p home.Progress)
}

func (o *Options) report(activity string, p home.Progress) {
	if o.Progress != nil {
		o.Progress(activity, p)
	}
}

// An Index is a snapshot's words, and as many of its vectors as there are.
type Index struct {
	Snapshot *store.Snapshot
	Corpus   *corpus.Corpus
	// VectorsErr says why some or all vectors are missing. It is model.ErrOff if the
	// user wants none, a *Pending if they are on their way, and an *Unfinished if later searches will add to them.
	VectorsErr error
	// Upgrading is the model whose download has just begun, while an older one serves.
	Upgrading *model.Release

	options    Options
	dirs       home.Layers
	jobs       string  // the directory of the jobs, which all worktrees of a repository share
	minutes    float64 // of CPU time, that the job may take
	background bool    // this process is the detached job
	model      *model.Model
	encoder    *encoder.Model
	log        *vectors.Log
	sliced     bool          // this process does only a slice of the job
	progress   home.Progress // of this process's own embedding
}

func newIndex(snapshot *store.Snapshot, options Options) *Index {
	x := &Index{Snapshot: snapshot, options: options, dirs: snapshot.Layers().Sub(subdir), jobs: snapshot.Dir()}
	if main := walk.MainWorkTree(snapshot.Root()); main != snapshot.Root() && x.jobs != "" {
		if shared, err := home.Cache.ForRoot(main); err == nil {
			x.jobs = shared
		}
	}
	return x
}

// Open brings the words of a snapshot up to date, and its vectors as far as the
// options allow. Trouble with the model is no error: see Index.VectorsErr.
func Open(snapshot *store.Snapshot, options Options) (*Index, error) {
	x := newIndex(snapshot, options)
	x.background = x.job().Inherited()
	onlyUpgrades := x.fetchJob().Inherited()
	var loading sync.WaitGroup
	loading.Go(x.load)
	words := corpus.Options{Progress: func(p home.Progress) { options.report("indexing words", p) }}
	if options.Patience > 0 && !options.Wait {
		words.Deadline = time.Now().Add(options.Patience)
	}
	var err error
	x.Corpus, err = corpus.Open(snapshot, x.dirs, words)
	loading.Wait()
	if _, busy := errors.AsType[*store.Busy](err); busy {
		if _, err := x.job().Start("", options.Background...); err != nil {
			return nil, fmt.Errorf("cannot go on indexing in the background: %w; run greppy index", err)
		}
	}
	if err != nil {
		return nil, err
	}
	if x.model != nil && x.model.StandsFor != nil && !model.Offline() {
		x.upgrade()
	}
	x.chooseForm()
	switch {
	case x.model == nil || onlyUpgrades:
	case options.Wait:
		x.VectorsErr = x.complete()
	default:
		x.VectorsErr = x.catchUp()
	}
	return x, nil
}

// load opens the model and the vectors, if they are there.
func (x *Index) load() {
	if x.minutes, x.VectorsErr = allowedMinutes(); x.VectorsErr != nil {
		return
	}
	x.model, x.VectorsErr = model.Choose()
	if x.model != nil {
		x.encoder, _ = x.model.Load()
		if x.encoder != nil {
			_ = x.reopen() // a log that cannot be read is reported by whoever tries to fill it
		}
	}
}

func (x *Index) logName() string { return x.model.ID + ".vectors" }

func (x *Index) logPath(rootDir string) string { return filepath.Join(rootDir, subdir, x.logName()) }

func (x *Index) reopen() (err error) {
	if x.log != nil {
		return x.log.Refresh()
	}
	x.log, err = vectors.OpenLayers(x.dirs.Sub(x.logName()), x.encoder.Dimensions())
	return err
}

// chooseForm gives the model the passages that suit it.
func (x *Index) chooseForm() {
	if x.encoder != nil && x.encoder.Modern {
		x.Corpus.Form = corpus.AsCode
	}
}

func (x *Index) tokens(text string, limit int) []int32 {
	if x.Corpus.Form == corpus.AsWords {
		limit = limits.WordTokens
	}
	return x.encoder.Tokens(text, limit)
}

// Usable reports whether there is a model to rank by, however few vectors it has made.
func (x *Index) Usable() bool { return x.log != nil }

// Vectors is the number of stored vectors, in use or not. The index must be Usable.
func (x *Index) Vectors() int { return x.log.Total() }

// Embed returns the vector of a question. The index must be Usable.
func (x *Index) Embed(question string) vectors.Vector {
	return vectors.Quantize(x.encoder.Embed(x.tokens(x.model.QueryPrefix+question, limits.QueryTokens))[0])
}

// Vector returns the vector of a passage, if it has been embedded. The index must be Usable.
func (x *Index) Vector(key vectors.Key) (vectors.Vector, bool) { return x.log.Get(key) }
