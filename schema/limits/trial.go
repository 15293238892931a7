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
)
