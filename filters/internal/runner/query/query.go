// Package query is the runner's side toward the index: it opens it, and turns operands
// and piped input into the definitions and places that they name.
//
//	q, err := query.Open(c)
//	if err != nil {
//		return err
//	}
//	for symbol := range q.Definitions(c.Args) {
//		c.Emit(query.Definition(symbol))
//	}
package query

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"greppy/filters/internal/runner"
	"greppy/index/cache"
	"greppy/index/diff"
	"greppy/index/graph"
	"greppy/index/home"
	"greppy/index/resolve/external"
	"greppy/index/store"
	"greppy/index/walk"
	"greppy/schema"
	"greppy/schema/limits"
)

// Query is a call with the index open.
type Query struct {
	Snapshot *store.Snapshot
	Graph    *graph.Graph
	// OnDiff, if set, is handed each piped diff in place of the definitions that it touches.
	OnDiff func(files []diff.File)
	// WholeFiles makes Groups yield a file's top level, for its path or its dotted name as a module.
	WholeFiles bool
	// ReachUnindexed lets names and locations reach source files that are not indexed, such as a
	// library's. Each is parsed alone, and its symbols are External.
	ReachUnindexed bool
	// CommonMeanings lets a library's name yield each thing that the code often means by it, and not only the commonest.
	CommonMeanings bool

	call       *runner.Call
	fileGraphs map[string]*graph.Graph
	placed     map[string]placedFile
	leftOut    func() []walk.Part

	finder *external.Finder
}

// Open returns the current index of the call's root, building it first if need be. Without
// a terminal or --wait, a long build goes on in the background and the error is exit 75,
// unless background jobs are killed here.
func Open(c *runner.Call) (*Query, error) {
	root := c.Root()
	if !c.RootGiven() {
		if err := home.CheckWidth(root); err != nil {
			return nil, &schema.Error{Code: schema.ExitUsage, Cause: err, Next: "greppy --root DIR " + c.Flags.Name + " ..."}
		}
	}
	if slices.Contains(c.Args, "-") {
		// The command before the pipe may be changing files, so look at them once it has spoken.
		_, _ = c.Stdin().Peek(1)
	}
	bar := runner.NewProgress("indexing")
	options := store.Options{Progress: bar.Update, Background: []string{"index", "--only", "graph", "--root", root}}
	if !c.Wait && !runner.IsTerminal(os.Stderr) {
		options.Patience = limits.BuildPatience
		// The host may cut the command off, and this line is then all that the agent gets.
		options.Staying = func(p home.Progress) { c.Notice("%s", staying(p)) }
	}
	opened := time.Now()
	snapshot, err := store.Open(root, options)
	bar.Done()
	if err != nil {
		return nil, OpenFailure(err)
	}
	if took := time.Since(opened); snapshot.Dir() == "" && took > limits.UnstoredNotice {
		c.Notice("nothing can be stored here, so each query indexes for %s; `greppy index` outside the sandbox spares that", took.Round(time.Second))
	}
	cache.CollectIfDue()
	q := New(c, snapshot)
	if snapshot.Tree().Scanned() >= opened.UnixNano() {
		q.RefreshTextIndex() // files have changed, and a grep call never builds an index for itself
	}
	return q, nil
}

func staying(p home.Progress) string {
	left := "about " + schema.Count(p.Seconds(), "second") + " left"
	if _, err := home.Cache.Dir(); err != nil {
		return "indexing in memory, " + left
	}
	return "indexing now, as a background job may not survive here: " + left + "; if this is cut off, the same command resumes it"
}

// OpenFailure gives the error from opening a part of the index its exit code, and the command to try next.
func OpenFailure(err error) error {
	if busy, ok := errors.AsType[*store.Busy](err); ok {
		return schema.Errorf(schema.ExitPreparing, "%w", err).Try("the same command after `sleep %d`, or now with --wait", busy.Seconds())
	}
	return schema.Errorf(schema.ExitIO, "%w", err).Try("greppy doctor")
}

// New wraps a snapshot that the verb has opened in its own way.
func New(c *runner.Call, snapshot *store.Snapshot) *Query {
	q := &Query{Snapshot: snapshot, Graph: graph.New(source(c, snapshot)), call: c, fileGraphs: map[string]*graph.Graph{}, placed: map[string]placedFile{}}
	q.leftOut = sync.OnceValue(func() []walk.Part { return walk.LeftOut(snapshot.Root(), snapshot.Tree()) })
	c.SetLeftOut(func() string { return DescribeParts(q.leftOut()) })
	q.Graph.ResolvePath = func(written string) (string, error) {
		path, err := q.path(written)
		if errors.Is(err, os.ErrNotExist) {
			return "", nil
		}
		return path.File, err
	}
	return q
}

type placedFile struct {
	path runner.Path
	err  error
}

// path is Call.Path, remembered: piped lines name the same few files again and again.
func (q *Query) path(written string) (runner.Path, error) {
	placed, ok := q.placed[written]
	if !ok {
		placed.path, placed.err = q.call.Path(written)
		q.placed[written] = placed
	}
	return placed.path, placed.err
}

// Definition is a symbol's record, hint included, which reads the symbol's file.
func Definition(s graph.Symbol) *schema.Code {
	record := Row(s)
	record.Hint, record.Composed = s.Hint()
	return record
}
