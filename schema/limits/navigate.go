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
	// RowCodeBytes is where the code that a row shows in place of a hint is cut.
	RowCodeBytes = 80
	// TellingBytes is how much of a body is read for the line that bears most on a question.
	TellingBytes = 8 << 10
	// WinnerLines and WinnerBytes bound the source that search shows under a row that is far ahead.
	WinnerLines, WinnerBytes = 15, 600
	// SignatureBytes is where a signature is cut.
	SignatureBytes = 400
	// SurveyManifests is how many manifests where-am-i takes commands from.
	SurveyManifests = 4
	// SurveyModules is how many modules where-am-i shows, and SurveySymbols how many names in each.
	SurveyModules, SurveySymbols = 14, 5
	// SurveyCandidates is how many names it tries for each that it shows, and SurveySample in how many files.
	SurveyCandidates, SurveySample = 4, 16
	// SurveyRows is how many languages, entry points and test roots it shows.
	SurveyRows = 4
	// ImpactDepth is how many levels impact follows unless told.
	ImpactDepth = 6
	// ChangedRows is how many of a diff's changed definitions impact shows ahead of their callers.
	ChangedRows = 10
	// TestCommands is how many packages or files get a test command each, and TestCommandBytes how long
	// its arguments may be before it names files or directories in place of tests.
	TestCommands, TestCommandBytes = 4, 1500
	// TitleBytes is where a test's title is cut.
	TitleBytes = 300
	// Chains is the most call chains that path finds, and ChainDetour how many more calls
	// than the shortest they may have.
	Chains, ChainDetour = 8, 3
	// BriefSteps and BriefCallers cap the two lists in the text of a brief.
	BriefSteps, BriefCallers = 16, 8
	// LibraryCalls is how many calls out of the repository are named in text.
	LibraryCalls = 12
	// NamedMentions is how many of the mentions that the graph cannot resolve are named.
	NamedMentions = 5
	// StatementLines is the most lines of a statement that --code shows for a use.
	StatementLines = 8
	// RowBatch is the most records that are prepared ahead of printing.
	RowBatch = 1024
)
