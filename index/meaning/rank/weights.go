package rank

// A signal is one piece of evidence about a candidate, mostly from 0 to 1. A "share"
// is of the question's words, each weighted by its rarity.
type signal int

const (
	// What the model says.
	closeness       signal = iota // of its vector to the question's
	titleCloseness                // to that of the question's first sentence
	typical                       // to the repository's other vectors
	fileCloseness                 // of the file's own vector
	memberCloseness               // the mean over the file's definitions
	// What its words say.
	wordScore  // BM25F, as a share of the most that is possible
	wordLead   // the same, as a share of the best definition's
	wordShare  // in any field
	ownerShare // in its owner's name, which every sibling has too
	summaryShare
	codeShare
	nameCovered // the part of its name that the question has
	ownerLead   // the wordLead of its type, doc comment included
	// What its file says.
	fileLead         // BM25 of the whole text, as a share of the best file's
	preambleLead     // the wordLead of its path, imports, settings and other text outside definitions
	fileSummaryShare // in the names and first sentences of its definitions
	fileNameCovered
	directoryShare
	fileRelevance // how many good candidates the file has
	fileSize
	// What the graph says.
	callerRelevance
	calleeRelevance
	fileCentrality
	namesakes // many make it boilerplate, such as an interface's method
	fanOut    // the names that it uses
	// What it is.
	callable
	height // of a function, in lines
	typeHeight
	substance // low for a stub or a trivial wrapper
	bulk      // a huge function has some of every question
	exported
	local
	internal
	// What few questions have, so that the styles are fitted as one.
	inherited      // how much closer its documented type is than it is
	rareIdentifier // the rarest of the question's identifiers that it has
	nameQuoted     // the question has its name among other words; shared among namesakes
	memberQuoted   // as Owner.name
	ownerQuoted    // in the first sentence
	fileQuoted
	directoryQuoted
	// What the labelled questions cannot show, and is weighted by judgement.
	nameAsked   // the question is its name
	typeAsked   // and it is a type
	message     // the question quotes one of its strings
	frame       // it is in the question's stack trace; 1 for the innermost
	leadingType // see markLeadingTypes
	heading
	generated
	peripheral
	test
	signals

	firstRare, firstJudged = inherited, nameAsked
)

// evidence is what a search has to go by.
type evidence int

const (
	byWords evidence = iota
	byBoth           // words and vectors
	evidences
)

// A table has the weight of each signal: by words alone and then with vectors, for a description, a topic and a report.
type table [signals][evidences][styles]float32

// blend returns the weights for one question.
func (w *table) blend(by evidence, style [styles]float32) *[signals]float32 {
	var blended [signals]float32
	for signal := range blended {
		blended[signal] = dot(w[signal][by][:], style[:])
	}
	return &blended
}

// weights are written by TestFit, down to firstJudged. A sum is a logit: a candidate with one point more is e times
// as likely. Signals overlap, so a single weight means little. A word in the owner's name counts in wordScore
// and wordShare, for example, and ownerShare takes some of that back.
var weights = table{
	closeness:        {{0, 0, 0}, {5.7, 1, 3.6}},
	titleCloseness:   {{0, 0, 0}, {5, 0.3, 0.4}},
	typical:          {{0, 0, 0}, {1.5, -1, 0.5}},
	fileCloseness:    {{0, 0, 0}, {0.3, 0.2, 0.1}},
	memberCloseness:  {{0, 0, 0}, {-1.4, 2, 0.4}},
	wordScore:        {{8.7, 3.5, 6}, {4.4, 2.9, 3.5}},
	wordLead:         {{1.7, 2.4, 3.3}, {-1.2, 0.8, 2.1}},
	wordShare:        {{4, -0.3, 3}, {2.7, 0, 3.2}},
	ownerShare:       {{1.3, -1.8, 2.8}, {-1.8, -3.6, 0.4}},
	summaryShare:     {{-2, -0.9, -0.3}, {-2, -1.3, -1.1}},
	codeShare:        {{1.2, -2.8, -0.1}, {1.5, -2.7, -0.4}},
	nameCovered:      {{0.2, 1.1, 0.5}, {-2.6, 0.8, 0}},
	ownerLead:        {{-0.4, 0.4, 0.7}, {-0.7, 0.9, 0.3}},
	fileLead:         {{2.3, 0.6, 1.1}, {2.2, 0.7, 1.6}},
	preambleLead:     {{-0.3, 2.5, 0.8}, {-1.8, 1.7, -0.2}},
	fileSummaryShare: {{1.2, 2.7, -1.1}, {1.1, 2.4, -0.2}},
	fileNameCovered:  {{0.5, 1.2, -0.6}, {-0.3, 0.5, -0.9}},
	directoryShare:   {{2.1, 3.8, 3.5}, {1.6, 1.4, 1.3}},
	fileRelevance:    {{-0.5, 1.3, 0.8}, {-1.2, 0.7, -0.4}},
	fileSize:         {{-2.7, -1.7, -1.4}, {-2, -0.8, -0.9}},
	callerRelevance:  {{1.1, -0.5, 1.5}, {1.2, -0.7, 1.4}},
	calleeRelevance:  {{-0.3, 0.7, 0.7}, {0.1, 1.2, 0.8}},
	fileCentrality:   {{1.5, 1.9, 1.8}, {0.6, 1.8, 1.8}},
	namesakes:        {{-4.3, -2.4, 0.8}, {-5.2, -2.3, 0.8}},
	fanOut:           {{-2.2, 0, 2.6}, {0.2, 0.2, 3}},
	callable:         {{5.1, 1.6, 4}, {4.3, 1.2, 3.6}},
	height:           {{1.1, 2.3, 0.2}, {1.9, 2.3, 1.3}},
	typeHeight:       {{-1.9, 2.1, -1}, {-1.4, 1.9, -0.8}},
	substance:        {{6.3, 1.8, 1.2}, {6.3, 1.3, 0.7}},
	bulk:             {{-6, -0.4, 1.2}, {-7.4, -1.4, 0.7}},
	exported:         {{-0.6, 0.3, 0}, {-0.5, 0.2, 0.1}},
	local:            {{-1.2, -1.7, -3.2}, {-1.4, -2, -3.4}},
	internal:         {{0.2, -0.9, -0.1}, {-0.2, -1, -0.2}},
	inherited:        {{0, 0, 0}, {2.1, 2.1, 2}},
	rareIdentifier:   {{2.3, 2.4, 2.8}, {1.6, 1.8, 2.2}},
	nameQuoted:       {{2.2, 2.1, 2.2}, {2, 2, 2}},
	memberQuoted:     {{1.8, 1.8, 1.9}, {1.4, 1.4, 1.5}},
	ownerQuoted:      {{1.5, 1.2, 1.7}, {1.4, 1.2, 1.7}},
	fileQuoted:       {{1.6, 1.6, 1.6}, {2, 2, 2.1}},
	directoryQuoted:  {{2.1, 2.1, 2.2}, {2.2, 2.2, 2.3}},
	nameAsked:        {{5, 5, 5}, {5, 5, 5}},
	typeAsked:        {{1, 1, 1}, {1, 1, 1}},
	message:          {{9, 9, 9}, {9, 9, 9}},
	frame:            {{13, 13, 13}, {13, 13, 13}},
	leadingType:      {{3, 0, 1}, {6.5, 0, 1}},
	heading:          {{-3, -3, -3}, {-3, -3, -3}},
	generated:        {{-3, -3, -3}, {-3, -3, -3}},
	peripheral:       {{-3, -4, -3}, {-3, -4, -3}},
	test:             {{-7, -7, -7}, {-7, -7, -7}},
}

// crowding is charged for the better candidates of the same file. A description or a
// report has its answers wherever they are; a topic is best served by one row a file.
const crowding, topicCrowding = 0.2, 9
