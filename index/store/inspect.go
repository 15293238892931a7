package store

import (
	"io/fs"

	"greppy/index/home"
)

// Inspect returns the index as it was last committed, for reporting on it: it may
// be out of date, and unless it is Complete, files that have not been read look
// as if they had no facts. It builds nothing: with no index it returns fs.ErrNotExist.
func Inspect(root string) (*Snapshot, error) {
	if len(home.Cache.AllForRoot(root)) == 0 {
		return nil, fs.ErrNotExist
	}
	layers, err := home.Cache.Layers(root)
	if err != nil {
		return nil, err
	}
	m := loadBest(layers.Sub(graphDir), "")
	if m.tree == nil {
		return nil, fs.ErrNotExist
	}
	m.records = append([]record(nil), m.records...)
	for i, r := range m.records {
		if r.state == parsed && m.segments[r.segment] == nil {
			m.records[i] = record{}
			m.unread++
		}
	}
	for i, g := range m.segments {
		if g == nil {
			m.segments[i] = emptySegment()
		}
	}
	return newSnapshot(root, layers, m, nil), nil
}

// emptySegment stands for a missing one, and has no names.
func emptySegment() *segment {
	g := &segment{intact: true}
	g.once.Do(func() {})
	return g
}

// Complete reports whether every file has been read, as it has for a snapshot from Open.
func (s *Snapshot) Complete() bool { return s.m.complete() }
