package store

import (
	"slices"

	"greppy/index/home"
)

// loadBest returns the manifest from which the least work remains, with its segments. Inside a sandbox
// there are two: the user's, which is read-only, and the sandbox's own, which goes on naming the user's
// segments for all the files that have not changed. Either may be the later one.
func loadBest(graph home.Layers, watched string) *manifest {
	best := &manifest{}
	for _, dir := range graph.All() {
		m := loadManifest(dir, watched)
		m.attach(graph)
		if m.betterThan(best) {
			best, m = m, best
		}
		m.release()
	}
	return best
}

func (m *manifest) betterThan(other *manifest) bool {
	switch {
	case m.tree == nil || other.tree == nil:
		return m.tree != nil
	case m.hasSegments() != other.hasSegments():
		return m.hasSegments()
	case m.tree.Scanned() != other.tree.Scanned():
		return m.tree.Scanned() > other.tree.Scanned()
	}
	return m.complete() && !other.complete()
}

func (m *manifest) hasSegments() bool { return !slices.Contains(m.segments, nil) }

// attach maps the segments, from whichever layer has each. From then on, a writer that removes them does no harm.
func (m *manifest) attach(graph home.Layers) {
	m.segments = make([]*segment, len(m.refs))
	dirs := graph.All()
	for i, ref := range m.refs {
		for _, dir := range dirs {
			if g := openSegment(dir, ref); g != nil {
				m.segments[i], g.readOnly = g, dir != graph.Own
				break
			}
		}
	}
}
