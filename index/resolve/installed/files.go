// Package installed adds the source of a repository's libraries to its files. Nothing is indexed or downloaded: a file is
// found on the disk when an import leads to it, and parsed when a name is looked up in it.
package installed

import (
	"os"
	"path/filepath"

	"greppy/index/bom"
	"greppy/index/facts"
)

// Files is a facts.Source in which a library's file has an absolute path, and an id from Len upward. Lists of files,
// such as Defining, hold only the repository's. It serves one goroutine.
type Files struct {
	facts.Source
	// Root is the repository's, and absolute.
	Root string
	// Asker is the repository's file whose code is being followed. Its project chooses the libraries, also for what they import.
	Asker facts.FileID
	// CodeOnly asks that imports lead to a library's code, and not to the declarations of its types.
	CodeOnly bool

	extract  func(path string, text []byte) (*facts.Encoded, error)
	files    []*file
	ids      map[string]facts.FileID
	listings map[listing][]string
	missing  *Missing
}

type file struct {
	path    string
	text    []byte
	parsed  bool
	doubted bool
	encoded *facts.Encoded
	facts   *facts.File
}

const absent facts.FileID = -1

// New adds to the files of the repository at root.
func New(root string, repository facts.Source, extract func(path string, text []byte) (*facts.Encoded, error)) *Files {
	return &Files{Source: repository, Root: root, extract: extract, ids: map[string]facts.FileID{}, listings: map[listing][]string{}}
}

// Holds reports whether a file is a library's.
func (f *Files) Holds(id facts.FileID) bool { return int(id) >= f.Len() }

func (f *Files) at(id facts.FileID) *file { return f.files[int(id)-f.Len()] }

// Path is absolute for a library's file.
func (f *Files) Path(id facts.FileID) string {
	if f.Holds(id) {
		return f.at(id).path
	}
	return f.Source.Path(id)
}

// AbsDir is the absolute directory of any file.
func (f *Files) AbsDir(id facts.FileID) string {
	if f.Holds(id) {
		return filepath.Dir(f.Path(id))
	}
	return filepath.Dir(filepath.Join(f.Root, f.Path(id)))
}

// Lookup looks on the disk for an absolute path.
func (f *Files) Lookup(path string) (facts.FileID, bool) {
	if !filepath.IsAbs(path) {
		return f.Source.Lookup(path)
	}
	id, known := f.ids[path]
	if !known {
		id = absent
		if isReadable(path) {
			id = facts.FileID(f.Len() + len(f.files))
			f.files = append(f.files, &file{path: path})
		}
		f.ids[path] = id
	}
	return id, id != absent
}

// Read returns a file's text. That of a library's file is read once.
func (f *Files) Read(id facts.FileID) ([]byte, error) {
	if !f.Holds(id) {
		return f.Source.Read(id)
	}
	own := f.at(id)
	if own.text == nil {
		raw, err := os.ReadFile(own.path)
		if err != nil {
			return nil, err
		}
		own.text = bom.Decode(raw)
	}
	return own.text, nil
}

// Facts parses a library's file the first time.
func (f *Files) Facts(id facts.FileID) *facts.File {
	if !f.Holds(id) {
		return f.Source.Facts(id)
	}
	own := f.at(id)
	if !own.parsed {
		own.parsed = true
		if text, err := f.Read(id); err == nil {
			own.encoded = f.parse(own.path, text)
		}
		if own.encoded != nil {
			own.facts, _ = own.encoded.File()
		}
	}
	return own.facts
}

// Encoded is what Facts has extracted from a library's file.
func (f *Files) Encoded(id facts.FileID) *facts.Encoded { return f.at(id).encoded }

// Missing says that a library's source is not on this machine.
type Missing struct {
	// Problem is a clause such as "the source of serde is not installed".
	Problem string
	// Command would fetch it. It is ready for a shell.
	Command string
}

// Lacks records that a library's source was needed, and which command would fetch it.
func (f *Files) Lacks(library, command string) {
	f.Note(Missing{"the source of " + library + " is not installed", command})
}

// Note records why a lookup came to nothing, unless another reason came first.
func (f *Files) Note(m Missing) {
	if f.missing == nil {
		f.missing = &m
	}
}

// TakeMissing returns what was noted since it was last called, or nil.
func (f *Files) TakeMissing() (m *Missing) {
	m, f.missing = f.missing, nil
	return m
}

// Doubt records that a file may be of another version of its library than the project uses.
func (f *Files) Doubt(id facts.FileID) { f.at(id).doubted = true }

// InDoubt reports whether Doubt was told of a library's file.
func (f *Files) InDoubt(id facts.FileID) bool { return f.at(id).doubted }
