package limits

// Limits of the answers that reach far into the graph.
const (
	// CountedDefinitions is how many definitions capped impact reaches before it stops at the end of a level.
	CountedDefinitions = 300
	// KeptItems is how many rows or files make a result worth keeping for the next query.
	KeptItems = 1000
)
