package meaning

import (
	"greppy/index/meaning/corpus"
	"greppy/index/meaning/model"
	"greppy/index/store"
)

// Status is how far a snapshot's index has come.
type Status struct {
	// Model is the chosen model's name or folder, if the choice is valid.
	Model string
	// Unindexed counts the files whose words are not indexed. Their passages are not counted.
	Unindexed int
	// Embedded and Passages count the code outside tests.
	Embedded, Passages int
	// TooLarge says that there is no job, and searches embed their candidates.
	TooLarge bool
	// VectorsErr is as in Index, but nil where the work has merely not been asked for.
	VectorsErr error
}

// Inspect reports the state of the index, and builds nothing.
func Inspect(snapshot *store.Snapshot) Status {
	x := newIndex(snapshot, Options{})
	x.load()
	c, unindexed := corpus.Existing(snapshot, x.dirs)
	x.Corpus = c
	x.chooseForm()
	code := x.passages(notEmbeddedAhead)
	s := Status{Unindexed: len(unindexed), Passages: len(code), VectorsErr: x.VectorsErr}
	if x.model == nil {
		return s
	}
	s.Model, s.TooLarge = x.model.Name, x.Usable() && x.tooLarge()
	for key := range code {
		if x.Usable() && x.log.Has(key) {
			s.Embedded++
		}
	}
	switch b := x.backlog(); {
	case x.isDone(b) && s.Unindexed == 0:
	case x.job().Running():
		s.VectorsErr = x.pending(len(b.keys))
	case x.encoder == nil && model.Offline() && x.model.NeedsDownload():
		s.VectorsErr = model.ErrOffline
	default:
		_, s.VectorsErr = x.failure()
	}
	return s
}
