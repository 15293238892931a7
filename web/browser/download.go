package browser

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/schema/limits"
)

// A Download is a file that the browser has fetched into its own directory, for the command to take away.
type Download struct {
	URL       string
	Suggested string // the page's name for it
	Staged    string // where it is; the name is the browser's
}

// A transfer is a download that no step has reported yet.
type transfer struct {
	Download
	guid     string
	bytes    int64
	ended    bool
	failure  error
	reported bool // as unfinished, so no further step waits for it
}

var errDownloadSize = schema.Errorf(schema.ExitWebLimit, "the download is larger than %d MiB", limits.WebDownloadBytes>>20)

func (b *Browser) applyDownloads(event *cdp.Event) {
	on(event, func(e *proto.BrowserDownloadWillBegin) {
		for _, t := range b.targets {
			if !t.worker && t.frame(e.FrameID) != nil {
				t.beginDownload(e)
				return
			}
		}
		for _, s := range b.sessions {
			s.cancelDownload(e.GUID) // its tab has gone
		}
	})
	on(event, func(e *proto.BrowserDownloadProgress) {
		for _, s := range b.sessions {
			if i := slices.IndexFunc(s.transfers, func(d *transfer) bool { return d.guid == e.GUID && !d.ended }); i >= 0 {
				s.advance(s.transfers[i], e)
				return
			}
		}
		// One that was refused may have been complete before it could be cancelled.
		if b.refused[e.GUID] && e.State != proto.BrowserDownloadProgressStateInProgress {
			delete(b.refused, e.GUID)
			_ = os.Remove(b.staged(e.GUID))
		}
	})
}

func (b *Browser) staged(guid string) string {
	return filepath.Join(b.downloadDir, filepath.Base(guid))
}

func (t *tab) beginDownload(e *proto.BrowserDownloadWillBegin) {
	s := t.session
	t.download = true
	t.actionDownloads++
	if t.number == 0 || len(s.transfers) >= limits.WebDownloads {
		t.noteEvent("download", fmt.Sprintf("only %d are saved in one step, and the rest were not", limits.WebDownloads))
		s.cancelDownload(e.GUID)
		return
	}
	s.transfers = append(s.transfers, &transfer{Download: Download{e.URL, e.SuggestedFilename, s.browser.staged(e.GUID)}, guid: e.GUID})
}

func (s *Session) advance(d *transfer, e *proto.BrowserDownloadProgress) {
	d.bytes, d.ended = int64(e.ReceivedBytes), e.State != proto.BrowserDownloadProgressStateInProgress
	if max(e.TotalBytes, e.ReceivedBytes) > limits.WebDownloadBytes {
		s.abandon(d, errDownloadSize)
	} else if e.State == proto.BrowserDownloadProgressStateCanceled {
		d.failure = schema.Errorf(schema.ExitWebArtifact, "the download failed")
	}
}

func (s *Session) abandon(d *transfer, why error) {
	d.ended, d.failure = true, why
	s.cancelDownload(d.guid)
	_ = os.Remove(d.Staged)
}

func (s *Session) cancelDownload(guid string) {
	s.browser.refused[guid] = true
	s.browser.process.Send("", proto.BrowserCancelDownload{GUID: guid, BrowserContextID: s.context})
}

// wantsDownload reports whether the step names a file for one.
func (r *run) wantsDownload() bool { return r.Has("out") && r.Verb != "screenshot" }

// saveShownFile starts a download of what the step has led to, if that is a file which the browser shows, as it does a
// CSV that is served as plain text. It is fetched again, so the answer to a form that was posted is left alone.
func (r *run) saveShownFile(since time.Time) {
	t, isFetched := r.tab, false
	t.locked(func() {
		isFetched = len(r.session.transfers) == 0 && slices.ContainsFunc(t.requests, func(q *request) bool {
			return q.URL == t.url && q.Method == http.MethodGet && q.Status == http.StatusOK && q.began.After(since)
		})
	})
	if isFetched {
		_ = t.call(r.ctx, t.mainFrame(), nil, "saveShownFile") // if it fails, no download begins, and the step says so
	}
}

// collectDownloads waits, until the step's deadline, for the downloads that have begun since the last step ended,
// and hands over those that are complete. It returns the failure of one that the step itself asked for.
func (r *run) collectDownloads(stepFailed bool) (err error) {
	s, wanted := r.session, r.wantsDownload() && !stepFailed
	isNew := func(d *transfer) bool { return !d.reported }
	_ = s.browser.until(r.ctx, func() bool { // what has not happened by then is reported below
		running := slices.ContainsFunc(s.transfers, func(d *transfer) bool { return isNew(d) && !d.ended })
		return !running && (!wanted || slices.ContainsFunc(s.transfers, isNew))
	})
	note := func(text string) {
		r.Events = append(r.Events, &schema.WebEvent{Type: schema.TypeWebEvent, Event: "download", Text: text})
	}
	s.browser.locked(func() {
		if wanted && !slices.ContainsFunc(s.transfers, isNew) {
			err = schema.Errorf(schema.ExitWebArtifact, "%s was done, but no download began within %s", r.Verb, r.Timeout).Try("greppy web observe")
		}
		var unfinished []*transfer
		for _, d := range s.transfers {
			if wanted && isNew(d) && !d.ended {
				s.abandon(d, schema.Errorf(schema.ExitWebTimeout, "the download did not finish within %s", r.Timeout).Try("the same step with a longer --timeout"))
			}
			switch {
			case d.failure != nil:
				note(d.URL + " was not saved (" + d.failure.Error() + ")")
				if isNew(d) && (wanted || r.inputSent && errors.Is(d.failure, errDownloadSize)) {
					err = d.failure
				}
			case !d.ended:
				note(fmt.Sprintf("%s is not complete (%d bytes so far); the step after it ends will report it", d.URL, d.bytes))
				d.reported, unfinished = true, append(unfinished, d)
			case isNew(d):
				r.Downloads = append(r.Downloads, d.Download)
			default:
				r.EarlierDownloads = append(r.EarlierDownloads, d.Download)
			}
		}
		s.transfers = unfinished
	})
	return err
}
