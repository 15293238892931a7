package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"greppy/index/facts"
	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/walk"
	"greppy/index/watch"
)

// A manifest is one state of the index, and replacing its file is what commits
// an update. It is the tree, followed by a flat frame of four sections:
//
//	unread    the number of records that are pending, as a u64
//	segments  id (the file's name), size, offset of the directory, number of docs
//	records   for each file of the tree: content hash, segment and doc, counts, state
//	owners    for each doc of each segment in turn: its file, or -1 once superseded
//
// The frame's tag carries the versions of this format and of the extractors.
type manifest struct {
	data    []byte // the mapping, if it came from a file
	tree    *walk.Tree
	vouched walk.Vouched // by the watcher, when the file was opened
	unread  uint64
	refs    []segmentRef
	records []record
	owners  [][]facts.FileID // by segment, then doc
	// segments has nil for one that is missing.
	segments []*segment
}

const (
	formatVersion = 4
	graphDir      = "graph"
	manifestFile  = "manifest"
	segmentSuffix = ".seg"
	noFile        = facts.FileID(-1)
)

// ManifestPath is where the manifest lies in a root's cache directory.
const ManifestPath = graphDir + "/" + manifestFile

func manifestTag() string {
	return "greppy index " + strconv.Itoa(formatVersion) + "." + strconv.Itoa(facts.Version)
}

type segmentRef struct{ id, size, start, docs uint64 }

func (r segmentRef) path(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%016x%s", r.id, segmentSuffix))
}

type record struct {
	hash                    uint64
	doc                     uint32
	definitions, references uint32
	segment                 uint16
	state                   state
	skip                    Skip
}

type state uint8

const (
	pending state = iota // not yet read: the build was interrupted
	plain                // read, and has no facts
	parsed
)

// loadManifest returns an empty manifest, with no tree, if there is no intact one.
// It asks the watcher of the root watched about it, unless that is "".
func loadManifest(dir, watched string) *manifest {
	file, err := watch.Open(watched, filepath.Dir(dir), ManifestPath)
	if err != nil {
		return &manifest{}
	}
	m, ok := decodeManifest(file)
	if !ok {
		home.Unmap(file.Data)
		return &manifest{}
	}
	return m
}

func decodeManifest(file *watch.File) (*manifest, bool) {
	s, _, err := file.Frame(manifestTag(), 4)
	if err != nil {
		return nil, false
	}
	m := &manifest{
		data: file.Data, tree: file.Tree, vouched: file.Vouched,
		unread: flat.Records[uint64](s[0])[0], refs: flat.Records[segmentRef](s[1]), records: flat.Records[record](s[2]),
	}
	if m.tree.Len() != len(m.records) {
		return nil, false
	}
	owners := flat.Records[facts.FileID](s[3])
	for _, ref := range m.refs {
		if ref.docs > uint64(len(owners)) {
			return nil, false
		}
		m.owners, owners = append(m.owners, owners[:ref.docs]), owners[ref.docs:]
	}
	return m, true
}

// complete reports whether every file has been read, and its facts are there.
func (m *manifest) complete() bool {
	return m.hasSegments() && m.unread == 0
}

func (m *manifest) release() {
	for _, g := range m.segments {
		if g != nil {
			home.Unmap(g.data)
		}
	}
	home.Unmap(m.data)
}

// commit derives the owners from the records, and makes m the state of the index in dir, if there is one.
func (m *manifest) commit(dir string) error {
	m.owners, m.unread = m.owners[:0], 0
	for _, ref := range m.refs {
		m.owners = append(m.owners, slices.Repeat([]facts.FileID{noFile}, int(ref.docs)))
	}
	for id, r := range m.records {
		switch r.state {
		case parsed:
			m.owners[r.segment][r.doc] = facts.FileID(id)
		case pending:
			m.unread++
		}
	}
	if dir == "" {
		return nil
	}
	file, err := home.Create(filepath.Join(dir, manifestFile))
	if err != nil {
		return err
	}
	defer file.Discard()
	frame := flat.Frame(manifestTag(), flat.Bytes([]uint64{m.unread}), flat.Bytes(m.refs), flat.Bytes(m.records), flat.Bytes(slices.Concat(m.owners...)))
	for _, data := range [][]byte{m.tree.Bytes(), frame} {
		if _, err := file.Write(data); err != nil {
			return err
		}
	}
	return file.Commit()
}

// removeUnused removes what m does not use: merged segments, and what a killed writer left.
// Only the writer may call it.
func (m *manifest) removeUnused(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Name() != manifestFile && !slices.ContainsFunc(m.refs, func(r segmentRef) bool { return r.path(dir) == path }) {
			_ = os.Remove(path)
		}
	}
}
