// Package facts holds what one source file says about itself: its definitions,
// its references, and the expressions that give them types. Facts depend on that
// file's bytes and path alone, so an edit costs one parse. Binding a reference to
// a definition is the job of package resolve.
package facts

// Version changes whenever the encoding or any extractor's output does. An index
// that carries another value must be rebuilt.
const Version = 26

// FileID is a file's position in the repository's path-sorted file list.
type FileID int32

// DefID is a definition's position in its file's Defs.
type DefID int32

// NoDef stands for the top level of a file.
const NoDef DefID = -1

// Sym names one definition in a repository.
type Sym struct {
	File FileID
	Def  DefID
}

// Source is a current view of a repository's files. It must be safe for
// concurrent use.
type Source interface {
	// Len is the number of files, source code or not.
	Len() int
	// Path is relative to the root, with forward slashes. Paths ascend bytewise with id.
	Path(id FileID) string
	// Lookup finds a file by its path.
	Lookup(path string) (FileID, bool)
	// Facts returns nil for a file that is not in the graph.
	Facts(id FileID) *File
	// Defining lists, in ascending order, the files whose Encoded.Defined has name.
	Defining(name string) []FileID
	// Mentioning lists, in ascending order, the files whose Encoded.Mentioned has name.
	Mentioning(name string) []FileID
	// Read returns a file's bytes from the working tree.
	Read(id FileID) ([]byte, error)
}

// Lines is an inclusive range of 1-based lines.
type Lines struct{ First, Last int32 }
