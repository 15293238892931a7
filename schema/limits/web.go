package limits

import "time"

// Deadlines of `greppy web`. --timeout replaces a step's own.
const (
	WebLoadTimeout     = 30 * time.Second // a step that loads a page, or searches
	WebStepTimeout     = 10 * time.Second // any other step
	WebResearchTimeout = 60 * time.Second
	WebStartTimeout    = 60 * time.Second // for the browser to start
	WebQueueTimeout    = 2 * time.Minute  // for another command to leave the session
	WebIdle            = 15 * time.Minute // before an unused session, or the runtime, ends
	WebSettle          = 2 * time.Second  // for a page to stop changing
	WebReaction        = 3 * time.Second  // for what an action started to end, or a fifth of its deadline if that is more
	WebNearTimer       = 5 * time.Second  // an action's report tells of a shorter timer that it has left running
	WebFarTimer        = 30 * time.Second // the same, if the action has had no effect yet
)

// Sizes in `greppy web`.
const (
	WebPageBytes      = 8 << 10   // of text output, fences and trailer included, before it pages
	WebArticleBytes   = 24 << 10  // the same for read and dom
	WebChangeLines    = 20        // of an action's report
	WebCandidates     = 10        // listed for an ambiguous target
	WebLogEntries     = 1000      // console messages, and requests, kept for a tab
	WebTabs           = 32        // in a session
	WebPixels         = 16384     // on a side of a viewport or screenshot
	WebDocumentBytes  = 16 << 20  // of a document that read takes in
	WebStdinBytes     = 16 << 20  // of a script or a value on stdin
	WebSecretBytes    = 16 << 10  // of a secret that is matched whole; a longer one is known by its ends
	WebScreenshots    = 100       // kept in the cache
	WebDownloadBytes  = 256 << 20 // of one download
	WebDownloads      = 10        // in one step
	WebDownloadCache  = 1 << 30   // of the downloads in the cache; beyond it, those older than a day go
	WebLoginBytes     = 64 << 20  // of a file for session load
	WebBodyBytes      = 16 << 10  // of a failed request's body
	WebSmallBodyBytes = 1 << 20   // of a response that is taken to come at once; a failure's is then kept, read or not
	WebSourceMapBytes = 64 << 20  // of a source map that is fetched
	WebStackFrames    = 30        // kept of a console message's stack
	WebCodeChars      = 200       // of a frame's line of code
	WebSources        = 4         // pages that research reads
	WebPassageBytes   = 6 << 10   // of passages that research returns
)
