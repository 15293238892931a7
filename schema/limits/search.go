package limits

import "time"

// Search by meaning.
const (
	// QueryBytes is the size of the longest question.
	QueryBytes = 64 << 10
	// QueryWords is how many different words of a question are looked up.
	QueryWords = 96
	// QueryPhrases is how many words from its start are compared with the code's messages.
	QueryPhrases = 2000
	// PassageTokens is how much of a definition the model reads, and QueryTokens how much of a question.
	PassageTokens, QueryTokens = 256, 512
	// WordTokens replaces both for a model that reads words and not code.
	WordTokens = 96
	// InlinePassages is how many changed definitions a search embeds by itself, in a
	// fifth of a second, before it leaves the work to the background job.
	InlinePassages = 16
	// Candidates is how many of a question's best passages a search embeds, if the job has not.
	Candidates = 112
	// EmbedSlice is how long a search embeds its candidates at most, and downloads where no background job survives.
	EmbedSlice = 4 * time.Second
	// EmbedMinutes is the CPU time beyond which a tree is not embedded as a whole.
	EmbedMinutes = 10
	// PlusDepth is how many places of each ranking plus fuses, and PlusSeeds how
	// many of the best hits bring their graph neighbours.
	PlusDepth, PlusSeeds = 50, 3
	// PlusCallerFiles is the number of files with a name beyond which its callers say nothing about it.
	PlusCallerFiles = 50
	// PlusLines is the number of matching lines beyond which plus ignores the query as text.
	PlusLines = 2000
	// PlusLineBytes is the size of the longest matching line that plus lists.
	PlusLineBytes = 300
	// DownloadTries is how often a file of the model is requested without progress.
	DownloadTries = 4
	// DownloadStall is how long a download may stay silent, unless HF_HUB_DOWNLOAD_TIMEOUT says.
	DownloadStall = 30 * time.Second
	// EmbedRetry is how long searches leave a failed background job alone.
	EmbedRetry = 5 * time.Minute
	// UpgradeRetry is the time between tries to download the default model, while an older one serves.
	UpgradeRetry = time.Hour
)
