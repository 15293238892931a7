package limits

// Text search.
const (
	// TrigramFileBytes is the size of the largest file in the text index. A larger one is always read.
	TrigramFileBytes = 32 << 20
	// MarkupFileBytes is the size of the largest markup or configuration file that is always searched for a
	// definition's name. A larger one is searched only if nothing else uses the definition.
	MarkupFileBytes = 1 << 20
	// TextIndexFiles is the number of files from which queries build a text index unasked.
	TextIndexFiles = 500
	// TextIndexSearches is for how many definitions a verb may have to search, before it waits for that index.
	TextIndexSearches = 500
	// StaleTextShare is the part of a repository, as one in so many, that may
	// have changed before its text index is built again.
	StaleTextShare = 20
	// SelectiveShare is the most of a directory, as one part in so many, that the
	// index may leave to read. Beyond it, and SelectiveBytes, the index is not used.
	SelectiveShare = 4
	SelectiveBytes = 1 << 20
	// HeldOutputBytes is the most output that an indexed grep holds back while it
	// may still have to leave the answer to the real tool.
	HeldOutputBytes = 8 << 20
	// MatchWindowBytes is how much of a long line search-pattern shows around a match.
	MatchWindowBytes = 240
)
