package meaning

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"greppy/index/meaning/corpus"
	"greppy/index/meaning/vectors"
	"greppy/schema/limits"
)

// MinutesEnv names the variable that replaces limits.EmbedMinutes.
const MinutesEnv = "GREPPY_EMBED_MINUTES"

func allowedMinutes() (float64, error) {
	text := os.Getenv(MinutesEnv)
	if text == "" {
		return limits.EmbedMinutes, nil
	}
	minutes, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%s=%s is not a whole number of minutes", MinutesEnv, text)
	}
	return float64(minutes), nil
}

// passageTime is about what one core needs for a passage. It goes by the model and the instruction
// set and not by a clock, so that a tree is not too large in one moment and small enough in the next.
func (x *Index) passageTime() time.Duration {
	const wordTokens, codeTokens = 37, 95
	switch {
	case x.encoder == nil:
		return 25 * time.Millisecond
	case x.Corpus.Form == corpus.AsWords:
		return wordTokens * x.encoder.TokenTime()
	}
	return codeTokens * x.encoder.TokenTime()
}

// tooLarge reports whether the job would take too long, so that only candidates are embedded.
func (x *Index) tooLarge() bool {
	return float64(x.Corpus.Code)*x.passageTime().Minutes() > x.minutes
}

// Ensure embeds and keeps the vectors that a question's best candidates lack. They are given as entries
// of the corpus, best first. It ends every vector from Vector, and reports trouble in VectorsErr.
func (x *Index) Ensure(entries []int32) {
	if !x.Usable() {
		return
	}
	b, best := backlog{keys: map[vectors.Key]struct{}{}}, map[vectors.Key]bool{}
	for _, entry := range entries {
		file, i := x.Corpus.Locate(entry)
		key := x.Corpus.Key(&file.Entries[i])
		best[key] = true
		if len(best) > limits.Candidates {
			break
		}
		if x.log.Has(key) {
			continue
		}
		b.keys[key] = struct{}{}
		if !slices.Contains(b.files, file.ID) {
			b.files = append(b.files, file.ID)
		}
	}
	if len(b.keys) == 0 {
		return
	}
	if err := x.embedCandidates(b); err != nil {
		x.VectorsErr = fmt.Errorf("cannot store vectors: %w", err)
	} else if len(b.keys) > 0 && x.VectorsErr == nil && !x.options.Wait {
		x.VectorsErr = ErrOutOfTime
	}
}

func (x *Index) embedCandidates(b backlog) error {
	if claim, err := x.questionJob().TryBegin(); err == nil {
		defer claim.End()
	}
	if err := x.copyFromOtherRoots(b); err != nil {
		return err
	}
	if !x.options.Wait {
		b.limit = x.options.Slice
	}
	if err := x.embed(b, func(_, _ int64) {}); err != nil {
		return err
	}
	return x.compact()
}
