package upkeep

import (
	"greppy/filters/internal/embedding"
	"greppy/filters/internal/runner"
	"greppy/index/home"
	"greppy/index/store"
	"greppy/index/text"
	"greppy/schema"
)

// graphPart is the part of the index on which the others stand.
const graphPart = "graph"

const textPart = "text"

// A part is an index beside the graph.
type part struct {
	name string
	// build makes the part current, and waits until it is.
	build func(*runner.Call, *store.Snapshot) error
	// status builds nothing. It need not fill in Type and Name.
	status func(*store.Snapshot) schema.IndexPart
}

// parts are built in this order.
var parts = []part{{textPart, buildText, textStatus}, {embedding.Part, buildMeaning, meaningStatus}}

func buildText(_ *runner.Call, snapshot *store.Snapshot) error {
	return text.Update(snapshot.Root(), snapshot.Tree())
}

func textStatus(snapshot *store.Snapshot) schema.IndexPart {
	if job := text.Job(snapshot.Dir()); job.Running() {
		return building(job)
	}
	index, err := text.Open(snapshot.Root())
	if err != nil {
		return schema.IndexPart{State: schema.PartAbsent, Detail: "text searches read every file until `greppy index`"}
	}
	index.Close()
	if text.Stale(snapshot.Root(), snapshot.Tree()) {
		return schema.IndexPart{State: schema.PartPartial, Detail: "text searches read the changed files until `greppy index`"}
	}
	return ready()
}

func ready() schema.IndexPart { return schema.IndexPart{State: schema.PartReady, Percent: 100} }

// building is the state of a part whose job is running.
func building(job home.Job) schema.IndexPart {
	progress, _ := job.Progress()
	state := schema.IndexPart{State: schema.PartBuilding, Percent: progress.Percent()}
	if progress.Left > 0 {
		state.SecondsLeft = progress.Seconds()
	}
	return state
}
