package limits

import "time"

// The limits on looking into the source of libraries.
const (
	// ToolchainAnswer is how long go, python3 or rustc may take to say where their files are.
	ToolchainAnswer = 10 * time.Second
	// KeptParseBytes is the size from which the facts of a library's file are kept in the cache.
	KeptParseBytes = 4 << 10
	// ImportScanFiles is how many files are searched for the import that a qualified name starts with, when no file uses that name.
	ImportScanFiles = 5000
	// LibraryNameParts is how many words a library's name may have.
	LibraryNameParts = 16
	// LibrarySites is how many places are asked what a name means, once they are known to differ.
	// MostLibrarySites is how many are asked while none has given an answer.
	LibrarySites, MostLibrarySites = 24, 200
	// LibraryMeanings is how many meanings of a library's name are shown, and how many more are listed.
	// One is not shown if the commonest is used more than RareMeaning times as often.
	LibraryMeanings, RareMeaning = 3, 8
	// ReadableColumn is the column past which a library's definition is taken to be in minified code.
	ReadableColumn = 200
	// OtherMeaningFiles is how many files are searched for a library's namesake of one of the repository's definitions.
	OtherMeaningFiles = 1000
)
