package meaning

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"greppy/index/home"
	"greppy/index/meaning/corpus"
	"greppy/index/meaning/encoder"
	"greppy/index/meaning/vectors"
)

// A backlog is the passages that have no vector yet.
type backlog struct {
	keys  map[vectors.Key]struct{}
	files []corpus.File // that have them, tests last
}

func (x *Index) backlog() backlog {
	b := backlog{keys: map[vectors.Key]struct{}{}}
	var tests []corpus.File
	for _, file := range x.Corpus.Files {
		before := len(b.keys)
		for _, entry := range file.Entries {
			if !entry.Is(corpus.SharesPassage) && (x.log == nil || !x.log.Has(x.Corpus.Key(&entry))) {
				b.keys[x.Corpus.Key(&entry)] = struct{}{}
			}
		}
		if len(b.keys) > before && file.Entries[0].Is(corpus.Test) {
			tests = append(tests, file)
		} else if len(b.keys) > before {
			b.files = append(b.files, file)
		}
	}
	b.files = append(b.files, tests...)
	return b
}

// passages is the set of all the keys in use.
func (x *Index) passages() map[vectors.Key]bool {
	used := make(map[vectors.Key]bool, x.Corpus.Len)
	for _, file := range x.Corpus.Files {
		for _, entry := range file.Entries {
			used[x.Corpus.Key(&entry)] = true
		}
	}
	return used
}

// copyFromOtherRoots copies the vectors that other roots, such as a second worktree, have already.
// The same root as a sandbox has stored it is one of them.
func (x *Index) copyFromOtherRoots(b backlog) error {
	layers := x.Snapshot.Layers().All()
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
	return nil
}

// A batch is the passages of one pass through the model.
type batch struct {
	keys      []vectors.Key
	sequences [][]int32
	tokens    int
}

// embed works off the backlog on all cores, storing each batch as it is done.
// A slice stops early, though not before its first batch. The caller has the job.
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
		sliceOver := x.sliced && flushed && time.Since(began) > x.options.Slice
		return sliceOver || failed.Err() != nil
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
		if len(b.keys) == 0 || stopped() || x.background && x.waitJob().Running() {
			break
		}
		x.Corpus.Passages(file.ID, func(key vectors.Key, passage string) {
			if _, wanted := b.keys[key]; !wanted || stopped() {
				return
			}
			delete(b.keys, key)
			sequence := x.tokens(x.model.PassagePrefix, passage)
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

// compact drops old vectors once they outnumber those in use. As many again as
// are in use stay, which is what makes switching back to a branch free.
func (x *Index) compact() error {
	const slack = 4096
	if used := x.passages(); x.dirs.Own != "" && x.log.Len() > 3*len(used)+2*slack {
		return x.log.Compact(func(key vectors.Key) bool { return used[key] }, len(used)+slack)
	}
	return nil
}
