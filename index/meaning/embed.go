package meaning

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/meaning/corpus"
	"greppy/index/meaning/encoder"
	"greppy/index/meaning/vectors"
	"greppy/schema/limits"
)

// A backlog is passages that have no vector yet.
type backlog struct {
	keys  map[vectors.Key]struct{}
	files []facts.FileID // that have them
	// limit, unless zero, is the time after which no more are begun.
	limit time.Duration
}

// notEmbeddedAhead are the entries that the job passes over. Tests wait until they are candidates.
const notEmbeddedAhead = corpus.Test | corpus.SharesPassage

// backlog returns what is left of the job.
func (x *Index) backlog() backlog {
	b := backlog{keys: map[vectors.Key]struct{}{}}
	if x.tooLarge() {
		return b
	}
	for _, file := range x.Corpus.Files {
		before := len(b.keys)
		for i := range file.Entries {
			entry := &file.Entries[i]
			if key := x.Corpus.Key(entry); !entry.Is(notEmbeddedAhead) && (x.log == nil || !x.log.Has(key)) {
				b.keys[key] = struct{}{}
			}
		}
		if len(b.keys) > before {
			b.files = append(b.files, file.ID)
		}
	}
	return b
}

// passages is the set of the keys of all entries but those with any of the traits.
func (x *Index) passages(except corpus.Traits) map[vectors.Key]bool {
	used := make(map[vectors.Key]bool, x.Corpus.Len)
	for _, file := range x.Corpus.Files {
		for i := range file.Entries {
			if entry := &file.Entries[i]; !entry.Is(except) {
				used[x.Corpus.Key(entry)] = true
			}
		}
	}
	return used
}

// copyFromOtherRoots copies the vectors that other roots, such as a second worktree, have already.
// The same root as a sandbox has stored it is one of them.
func (x *Index) copyFromOtherRoots(b backlog) error {
	layers, missing := x.Snapshot.Layers().All(), len(b.keys)
	for _, dir := range home.Cache.ReadableRoots() {
		if len(b.keys) == 0 || slices.Contains(layers, dir) {
			continue
		}
		other, err := vectors.Open(x.logPath(dir), x.encoder.Dimensions())
		if err != nil {
			continue
		}
		var records []byte
		for key := range b.keys {
			if v, ok := other.Get(key); ok {
				records = vectors.Record(records, key, v)
				delete(b.keys, key)
			}
		}
		other.Close()
		if err := x.log.Append(records); err != nil {
			return err
		}
	}
	if len(b.keys) == missing {
		return nil
	}
	return x.reopen()
}

// A batch is the passages of one pass through the model.
type batch struct {
	keys      []vectors.Key
	sequences [][]int32
	tokens    int
}

// embed works off the backlog on all cores, storing each batch as it is done.
// At its limit it stops, though not before its first batch. It leaves in b.keys what it has not done.
func (x *Index) embed(b backlog, progress func(done, total int64)) error {
	var (
		mu          sync.Mutex
		done, total = int64(0), int64(len(b.keys))
		next        batch
	)
	progress(done, total)
	group, failed := errgroup.WithContext(context.Background())
	began, flushed := time.Now(), false
	stopped := func() bool {
		timeIsUp := b.limit > 0 && flushed && time.Since(began) > b.limit
		return timeIsUp || failed.Err() != nil || x.background && x.waitJob().Running()
	}
	group.SetLimit(runtime.GOMAXPROCS(0))
	flush := func() {
		work := next
		next, flushed = batch{}, true
		group.Go(func() error {
			var records []byte
			for i, unit := range x.encoder.Embed(work.sequences...) {
				records = vectors.Record(records, work.keys[i], vectors.Quantize(unit))
			}
			mu.Lock()
			defer mu.Unlock()
			done += int64(len(work.keys))
			progress(done, total)
			return x.log.Append(records)
		})
	}
	for _, file := range b.files {
		if len(b.keys) == 0 || stopped() {
			break
		}
		x.Corpus.Passages(file, func(key vectors.Key, passage string) {
			if _, wanted := b.keys[key]; !wanted || stopped() {
				return
			}
			delete(b.keys, key)
			if x.background && x.giveWay(key) {
				mu.Lock()
				defer mu.Unlock()
				total--
				return
			}
			sequence := x.tokens(x.model.PassagePrefix+passage, limits.PassageTokens)
			next = batch{append(next.keys, key), append(next.sequences, sequence), next.tokens + len(sequence)}
			if next.tokens >= encoder.BatchTokens {
				flush()
			}
		})
	}
	if len(next.keys) > 0 {
		flush()
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return x.reopen()
}

// giveWay waits while a search embeds its candidates, and reports whether one has embedded that passage.
func (x *Index) giveWay(key vectors.Key) (embedded bool) {
	if x.questionJob().Running() {
		for began := time.Now(); x.questionJob().Running() && time.Since(began) < x.options.Slice; {
			time.Sleep(pollEvery)
		}
		_ = x.reopen() // without it, some work is merely done twice
	}
	return x.log.Has(key)
}

// compact drops old vectors once they outnumber those in use. As many again as
// are in use stay, which is what makes switching back to a branch free.
func (x *Index) compact() error {
	const slack = 4096
	if x.dirs.Own == "" || x.log.Len() <= max(2*slack, x.Corpus.Code) {
		return nil
	}
	if used := x.passages(0); x.log.Len() > 3*len(used)+2*slack {
		return x.log.Compact(func(key vectors.Key) bool { return used[key] }, len(used)+slack)
	}
	return nil
}
