package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"greppy/index/facts"
	"greppy/index/home"
	"greppy/index/store"
)

const (
	segmentSuffix = ".words"
	// A segment is built by one core, from about this much source.
	segmentBytes = 2 << 20
	// Edits leave small segments. When there are more than smallSegments, they become one.
	smallBytes    = segmentBytes / 8
	smallSegments = 8
)

// Job is the build of the word index in a root's cache directory.
func Job(dir string) home.Job { return home.Job{Dir: dir, Name: "words"} }

// Options say how to behave when the index needs work. The zero value waits.
type Options struct {
	// Deadline, unless zero, is when Open gives up with a *store.Busy. What it has built is kept.
	// It does not apply where background jobs are killed.
	Deadline time.Time
	// Progress is called by one goroutine at a time.
	Progress func(home.Progress)
}

func (o Options) late(job home.Job) bool {
	return !o.Deadline.IsZero() && time.Now().After(o.Deadline) && !home.JobsDie(job.Dir)
}

// Open returns the corpus of a snapshot, kept in dirs, after indexing the files that it lacks.
func Open(snapshot *store.Snapshot, dirs home.Layers, options Options) (*Corpus, error) {
	c, missing := Existing(snapshot, dirs)
	if len(missing) == 0 {
		return c, nil
	}
	job := Job(snapshot.Dir())
	run, err := job.TryBegin()
	for ; errors.Is(err, home.ErrLocked); run, err = job.TryBegin() {
		if progress, _ := job.Progress(); options.late(job) {
			return nil, &store.Busy{Progress: progress}
		}
		time.Sleep(5 * time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	defer run.End()
	// Another process may have done the work since we looked.
	segments, damaged := load(dirs)
	c, missing = assemble(snapshot, segments)
	if len(missing) == 0 {
		return c, nil
	}
	kept, retired := partitionSegments(segments)
	_, missing = assemble(snapshot, kept)
	built, err := build(snapshot, dirs.Own, missing, run, options)
	if err != nil {
		return nil, err
	}
	for _, path := range append(retired, damaged...) {
		if !slices.ContainsFunc(built, func(s *segment) bool { return s.path == path }) {
			_ = os.Remove(path) // one that stays does no harm
		}
	}
	c, _ = assemble(snapshot, append(kept, built...))
	return c, nil
}

// Existing returns as much of the corpus as dirs have, and the files that it lacks.
func Existing(snapshot *store.Snapshot, dirs home.Layers) (*Corpus, []facts.FileID) {
	segments, _ := load(dirs)
	return assemble(snapshot, segments)
}

// load opens the intact segments, largest first, and names the others.
func load(dirs home.Layers) (segments []*segment, damaged []string) {
	var checking sync.WaitGroup
	var mu sync.Mutex
	for _, dir := range dirs.All() {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if !strings.HasSuffix(file.Name(), segmentSuffix) {
				continue
			}
			checking.Go(func() {
				path := filepath.Join(dir, file.Name())
				s, err := openSegment(path)
				mu.Lock()
				defer mu.Unlock()
				if err == nil {
					s.readOnly = dir != dirs.Own
					segments = append(segments, s)
				} else {
					damaged = append(damaged, path)
				}
			})
		}
	}
	checking.Wait()
	slices.SortFunc(segments, func(a, b *segment) int {
		return cmp.Or(cmp.Compare(len(b.entries), len(a.entries)), cmp.Compare(a.path, b.path))
	})
	return segments, damaged
}

// partitionSegments picks the segments that are worth keeping, and names the others.
func partitionSegments(segments []*segment) (kept []*segment, retired []string) {
	small := 0
	for _, s := range segments {
		if s.size < smallBytes && !s.readOnly {
			small++
		}
	}
	for _, s := range segments {
		wasteful := s.liveSize*2 <= s.size || s.size < smallBytes && small > smallSegments
		if wasteful && !s.readOnly {
			retired = append(retired, s.path)
		} else {
			kept = append(kept, s)
		}
	}
	return kept, retired
}

func identity(path string, content uint64) uint64 { return xxh3.HashStringSeed(path, content) }

// build indexes files on all cores, publishing each segment as it is done. Without a dir they stay in memory.
func build(snapshot *store.Snapshot, dir string, files []facts.FileID, run *home.Run, options Options) ([]*segment, error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	var total int64
	for _, id := range files {
		total += snapshot.Size(id)
	}
	share := min(max(total/int64(runtime.GOMAXPROCS(0))+1, 2*smallBytes), segmentBytes)
	var (
		group    errgroup.Group
		mu       sync.Mutex
		built    []*segment
		progress = run.Report(0, total)
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for started := false; len(files) > 0 && (!started || !options.late(Job(snapshot.Dir()))); started = true {
		var n int
		var size int64
		for ; n < len(files) && size < share; n++ {
			size += snapshot.Size(files[n])
		}
		part := files[:n]
		files = files[n:]
		group.Go(func() error {
			s, err := buildSegment(snapshot, dir, part)
			mu.Lock()
			defer mu.Unlock()
			built, progress = append(built, s), run.Report(progress.Done+size, total)
			if options.Progress != nil {
				options.Progress(progress)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("cannot update the word index: %w; free some space (greppy cache gc), or set %s", err, home.StoreEnv)
	}
	if len(files) > 0 {
		return nil, &store.Busy{Progress: progress}
	}
	return built, nil
}

func buildSegment(snapshot *store.Snapshot, dir string, files []facts.FileID) (*segment, error) {
	b := newBuilder()
	for _, id := range files {
		// A file that has changed under us is left out, and will be missing next time.
		if source, ok := readSource(snapshot, id); ok {
			uses := source.uses()
			b.files = append(b.files, fileRecord{identity: identity(source.path, snapshot.Hash(id)), size: snapshot.Size(id), first: int32(len(b.entries))})
			source.each(func(entry Entry, description *Description, _ [forms]string) {
				b.add(entry, description, uses[entry.Def+1])
			})
		}
	}
	data := b.encode()
	if dir == "" {
		return decodeSegment("", data)
	}
	path := filepath.Join(dir, fmt.Sprintf("%016x%s", xxh3.Hash(data), segmentSuffix))
	if err := home.WriteFile(path, data); err != nil {
		return nil, err
	}
	return decodeSegment(path, data)
}
