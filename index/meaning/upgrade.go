package meaning

import (
	"os"
	"path/filepath"
	"time"

	"greppy/index/home"
	"greppy/schema/limits"
)

// upgrade goes for the default model while the one of 0.1.0 stands in for it. A machine may have no
// network for good, so a failure is no error, and only the first try is ever announced or waited for.
func (x *Index) upgrade() {
	wanted := x.model.StandsFor
	dir, err := wanted.Dir()
	if err != nil {
		return
	}
	tried := filepath.Join(dir, "tried")
	last, _ := os.Stat(tried)
	noteTry := func() bool { return os.MkdirAll(dir, 0o700) == nil && home.WriteFile(tried, nil) == nil }
	switch {
	case x.fetchJob().Inherited() || last == nil && x.options.Wait:
		if !noteTry() {
			return
		}
		if _, err := wanted.Prepare(x.fetcher(wanted)); err == nil {
			x.log = nil
			x.load()
		}
	case last != nil && time.Since(last.ModTime()) < limits.UpgradeRetry || home.JobsDie(x.jobs):
	case noteTry():
		if started, _ := x.fetchJob().Start("", x.options.Background...); started && last == nil {
			x.Upgrading = &wanted.Release
		}
	}
}
