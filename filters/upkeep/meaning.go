package upkeep

import (
	"errors"
	"fmt"

	"greppy/filters/internal/embedding"
	"greppy/filters/internal/runner"
	"greppy/index/home"
	"greppy/index/meaning"
	"greppy/index/meaning/model"
	"greppy/index/store"
	"greppy/schema"
)

func buildMeaning(c *runner.Call, snapshot *store.Snapshot) error {
	x, err := embedding.Open(c, snapshot, true)
	if err != nil {
		return err
	}
	// Going without a model on the user's own word is no failure, and the status says so.
	if x.VectorsErr == nil || errors.Is(x.VectorsErr, model.ErrOff) || errors.Is(x.VectorsErr, model.ErrOffline) {
		return nil
	}
	failure := schema.Errorf(schema.ExitIO, "%w; search goes by words meanwhile", x.VectorsErr)
	if home.Sandboxed() {
		return failure.Try(indexOutside)
	}
	return failure.Try("greppy index again, or set HF_ENDPOINT to a mirror or %s to a model's folder", model.Env)
}

func meaningStatus(snapshot *store.Snapshot) schema.IndexPart {
	s := meaning.Inspect(snapshot)
	state := schema.IndexPart{State: schema.PartPartial, Percent: 100 * s.Embedded / max(s.Passages, 1)}
	pending, running := errors.AsType[*meaning.Pending](s.VectorsErr)
	switch {
	case running:
		state.State, state.SecondsLeft = schema.PartBuilding, pending.Seconds()
		if pending.Download != nil {
			state.Detail = meaning.Downloading(*pending.Download)
		}
		return state
	case s.VectorsErr != nil:
		state.Detail = s.VectorsErr.Error()
	case s.Unindexed > 0 || s.Embedded < s.Passages && !s.TooLarge:
		state.Percent, state.Detail = min(state.Percent, 99), "the next search builds it, or `greppy index`"
	default:
		state = ready()
		state.Detail = fmt.Sprintf("%s from %s", schema.Count(s.Embedded, "vector"), s.Model)
		if s.Embedded < s.Passages {
			state.Detail += fmt.Sprintf("; all %d would take longer than %s allows, so each search embeds its candidates", s.Passages, meaning.MinutesEnv)
		}
		return state
	}
	if s.Embedded == 0 {
		state.State = schema.PartAbsent
		if s.VectorsErr != nil {
			state.Detail = "search goes by words alone: " + state.Detail
		}
	}
	return state
}
