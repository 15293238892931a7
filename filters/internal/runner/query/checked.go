package query

import (
	"github.com/zeebo/xxh3"

	"greppy/filters/internal/runner"
	"greppy/index/facts"
	"greppy/index/graph"
	"greppy/index/store"
	"greppy/index/watch"
)

// checkedSnapshot is a snapshot that gives a file's text only while its facts still describe it.
// Their offsets would cut the wrong lines out of any other.
type checkedSnapshot struct {
	*store.Snapshot
	call *runner.Call
}

func (s checkedSnapshot) Read(id facts.FileID) ([]byte, error) {
	raw, err := s.Snapshot.Read(id)
	if err == nil && s.Parsed(id) && xxh3.Hash(raw) != s.Hash(id) {
		watch.Doubt(s.Layers(), s.Path(id))
		return nil, s.call.Changed(s.Path(id))
	}
	return raw, err
}

// source checks what a query reads. It leaves an edit to make its own comparison, under its lock.
func source(c *runner.Call, snapshot *store.Snapshot) graph.Source {
	if c.Repeatable() {
		return checkedSnapshot{snapshot, c}
	}
	return snapshot
}
