package query

import (
	"greppy/index/home"
	"greppy/index/text"
	"greppy/schema/limits"
)

// RefreshTextIndex has the text index built if it is missing or stale, and the repository is large
// enough to gain from one: in the background, or now where that would be killed. A search is as
// right without it, so a failure is no error.
func (q *Query) RefreshTextIndex() {
	root, tree, job := q.Snapshot.Root(), q.Snapshot.Tree(), text.Job(q.Snapshot.Dir())
	switch {
	case tree.Len() < limits.TextIndexFiles || job.Dir == "":
	case job.Running() || !text.Stale(root, tree):
	case home.JobsDie(job.Dir):
		_ = text.Update(root, tree)
	default:
		_, _ = job.Start("", "index", "--only", "text", "--root", root)
	}
}

// ExpectSearches builds the text index now if that many searches, each of which would read the files, cost more.
func (q *Query) ExpectSearches(count int) {
	if tree := q.Snapshot.Tree(); count >= limits.TextIndexSearches && tree.Len() >= limits.TextIndexFiles && q.Snapshot.Dir() != "" {
		_ = text.Update(q.Snapshot.Root(), tree) // the searches are as right without it
	}
}
