package meaning

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"greppy/index/home"
	"greppy/schema"
)

// Unfinished says that a search did its slice of the work, and that more remains.
type Unfinished struct {
	// Progress has the time left at the pace of that slice.
	home.Progress
	// Download is set if the work is still the download of the model.
	Download bool
	Slice    time.Duration
}

func (u *Unfinished) Error() string {
	work := "embedded"
	if u.Download {
		work = "of the model downloaded"
	}
	return fmt.Sprintf("%d%% %s, about %s of work left; a background job may not survive here, so each search does %s of it",
		min(u.Percent(), 99), work, schema.Count(u.Seconds(), "second"), u.Slice)
}

// ErrUnstored says that vectors are missing, and are too many to make again for each search.
var ErrUnstored = errors.New("nothing can be stored here; `greppy index` outside the sandbox embeds the rest")

// ErrOutOfTime says that a search has not embedded all of its candidates.
var ErrOutOfTime = errors.New("there was no time to embed every candidate; the same search goes on with them")

// embeddingSlice leaves the other half of the time to the question's candidates.
func (x *Index) embeddingSlice() time.Duration { return max(x.options.Slice/2, 1) }

// embedSlice does as much of the background job's work as one search can wait for.
func (x *Index) embedSlice(missing int) error {
	inMemory := x.dirs.Own == ""
	if inMemory && (x.model.NeedsDownload() || x.guessTime(missing) > x.embeddingSlice()) {
		return ErrUnstored
	}
	run, err := x.job().TryBegin()
	if errors.Is(err, home.ErrLocked) {
		return x.unfinished(missing, 0)
	} else if err != nil {
		return err
	}
	x.sliced = true
	err = x.work(run)
	run.End()
	if err != nil {
		return err
	}
	switch missing = len(x.backlog().keys); {
	case missing == 0:
		return nil
	case inMemory:
		return ErrUnstored
	}
	if !home.EndsWithCommand() {
		// The last job may have been killed by chance. If this one lives, searches need no more slices.
		_, _ = x.job().Start("", x.options.Background...)
	}
	return x.unfinished(missing, x.progress.Left)
}

// unfinished takes the time left at a measured pace, or 0 if there is none.
func (x *Index) unfinished(missing int, left time.Duration) *Unfinished {
	total := len(x.passages(notEmbeddedAhead))
	progress := home.Progress{Done: int64(total - missing), Total: int64(total), Left: cmp.Or(left, x.guessTime(missing))}
	return &Unfinished{Progress: progress, Slice: x.embeddingSlice()}
}
