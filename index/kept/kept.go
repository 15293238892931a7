// Package kept saves a costly result for the next query, which often asks for it again: as JSON
// after text, with another --path, or for its next page.
//
// A result that is worth keeping has read much of the repository, so it is taken to depend on all of it:
// on the digest of the file list, and on the program. After any change it is worked out anew, so it cannot
// differ from a fresh one. The digest covers the files' stamps, so a file that is changed under a query
// and then changed back does not pass for the one that was indexed.
//
// The latest result of each kind is the file kept/KIND in the root's cache directory. That is a frame
// of package flat with one section, tagged with the program, the digest and the question. It is
// replaced by rename, so readers need no lock, and a killed writer leaves the earlier one.
package kept

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"greppy/index/flat"
	"greppy/index/home"
	"greppy/index/store"
)

// Directory is the results' place in a root's cache directory.
const Directory = "kept"

// Results are those of one state of a repository. A nil *Results has none, and keeps none.
type Results struct {
	layers home.Layers
	digest uint64
}

// Of gives the results of a snapshot.
func Of(snapshot *store.Snapshot) *Results {
	return &Results{snapshot.Layers().Sub(Directory), snapshot.Tree().Digest()}
}

// tag names the program too: another build may bind names in another way, although it reads the same index.
func (r *Results) tag(question []byte) (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintln("greppy kept", path, program.Size(), program.ModTime().UnixNano(), r.digest, xxh3.Hash128(question)), nil
}

// Get returns the result of that kind, if it answers this question about this state. It must not be changed.
func (r *Results) Get(kind string, question []byte) ([]byte, bool) {
	if r == nil {
		return nil, false
	}
	for _, path := range r.layers.Sub(kind).All() {
		data, err := home.Map(path)
		if err != nil {
			continue
		}
		if tag, err := r.tag(question); err == nil {
			if sections, _, err := flat.Open(data, tag, 1); err == nil {
				return sections[0], true
			}
		}
		home.Unmap(data)
	}
	return nil, false
}

// Put keeps a result in place of the last of its kind. If it cannot, the next query does the work again.
func (r *Results) Put(kind string, question, result []byte) {
	if r == nil || r.layers.Own == "" {
		return
	}
	tag, err := r.tag(question)
	if err != nil {
		return
	}
	_ = os.Mkdir(r.layers.Own, 0o700) // it may be there already
	_ = home.WriteFile(filepath.Join(r.layers.Own, kind), flat.Frame(tag, result))
}
