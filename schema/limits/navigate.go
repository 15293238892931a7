package limits

// Limits of naming symbols and of the navigation verbs.
const (
	// SymbolNameBytes is the longest name or id that is looked up.
	SymbolNameBytes = 8 << 10
	// NearestNames is how many names are suggested for an unknown one.
	NearestNames = 5
	// AmbiguousCandidates is how many ids are printed for an ambiguous name.
	AmbiguousCandidates = 25
	// HintBytes is where a hint is cut.
	HintBytes = 140
	// SignatureBytes is where a signature is cut.
	SignatureBytes = 400
	// SurveyManifests is how many manifests where-am-i takes commands from.
	SurveyManifests = 4
	// RowBatch is the most records that are prepared ahead of printing.
	RowBatch = 1024
)
