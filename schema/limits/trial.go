package limits

import "time"

// The bounds of trials and of the agent benchmarks.
const (
	TrialCalls       = 16 // the cap on a question's natural end
	TrialCodingCalls = 100
	TrialTimeout     = 15 * time.Minute // of one arm
	TrialRepetitions = 3

	// A harvested change has at most TrialChangeLines lines of code, added or removed. From
	// TrialMultiFileLines on, in two files or more, it is marked as multi-file.
	TrialMultiFileLines = 80
	TrialChangeLines    = 800
	TrialHistory        = 1000 // commits that harvest looks at

	// The model-free recipes read so many lines around a hit, and so many of a ranked search's hits.
	TrialRecipeBefore    = 30
	TrialRecipeFarBefore = 300 // when the start of the function was out of sight
	TrialRecipeAfter     = 5
	TrialRecipeReads     = 3

	// The targets of a report: a p-value, and greppy's share of what the baseline spends.
	TrialSignificance = 0.05
	TrialShare        = 0.8
	TrialByteShare    = 0.2
)
