package navigate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/internal/runner"
	"greppy/filters/internal/runner/query"
	"greppy/index/graph"
	"greppy/index/parallel"
	"greppy/schema"
	"greppy/schema/limits"
)

func guessesFlag() cli.Flag {
	return &cli.BoolFlag{Name: "guesses", Usage: "also follow uses that are only guessed"}
}

func depthFlag(value int, usage string) cli.Flag {
	return &cli.IntFlag{
		Name: "depth", Value: value, HideDefault: value == 0, Usage: usage, Config: cli.IntegerConfig{Base: 10},
		Validator: func(depth int) error {
			if depth < 1 {
				return errors.New("the depth is at least 1")
			}
			return nil
		},
	}
}

// A branch is a row of a tree, and whether its parent is the row that it is indented under.
type branch struct {
	*graph.Reach
	attached bool
}

// emitTree emits a forest, given in order of depth, with each row before its children.
// Where text is capped, the rows nearest the roots are the ones that are shown: cutting
// the tree off at the bottom of the page would show one deep branch and hide direct callers.
func emitTree(c *runner.Call, q *query.Query, forest []*graph.Reach, record func(r *graph.Reach, hinted bool) *schema.Code) bool {
	wanted := slices.DeleteFunc(slices.Clone(forest), func(r *graph.Reach) bool { return !q.Wants(r.Symbol) })
	if len(wanted) == 0 {
		c.Say("%s", c.NoneLeft("rows", len(forest)))
	}
	shown := len(wanted)
	var folded []*graph.Reach
	if c.Capped() {
		slices.SortStableFunc(wanted, graph.ByUrgency)
		wanted, folded = makeRoomForCallers(wanted)
		shown = max(0, min(len(wanted), limits.Rows-c.Emitted()))
	}
	rows := append(preorder(forest, wanted[:shown]), preorder(forest, wanted[shown:])...)
	marked := func(b branch, hinted bool) schema.Record {
		row := &markedRow{Code: *record(b.Reach, hinted)}
		row.Depth = &b.Depth
		if b.Parent != nil {
			row.Parent = idOrPath(b.Parent.Symbol)
			row.Relation, row.Certainty = b.Via.Ref.Relation.String(), b.Certainty.String()
			if !b.attached {
				row.marks = append(row.marks, "via "+b.Parent.Symbol.Qualified())
			}
		}
		if row.Change != "" {
			row.marks = append(row.marks, row.Change)
		}
		if b.Removed {
			row.marks = append(row.marks, "removed")
		}
		if b.Repeats > 0 {
			row.marks = append(row.marks, fmt.Sprintf("+%d repeated", b.Repeats))
		}
		return row
	}
	if !query.EmitAll(q, rows, marked) {
		return false
	}
	members := parallel.Map(preorder(forest, folded), func(b branch) schema.Record { return marked(b, false) })
	c.Fold(members, func(count int) string { return schema.Count(count, "more added member") })
	return true
}

// makeRoomForCallers takes the members of what a diff added out of its sorted rows. Of the other changed definitions,
// which the reader has just seen in the diff, it leaves a few ahead of the direct callers: first those that have any.
func makeRoomForCallers(sorted []*graph.Reach) (rows, folded []*graph.Reach) {
	var called, uncalled, callers, further []*graph.Reach
	for _, r := range sorted {
		switch {
		case r.Folded:
			folded = append(folded, r)
		case r.Touched && len(r.Children) > 0:
			called = append(called, r)
		case r.Touched:
			uncalled = append(uncalled, r)
		case r.Parent == nil || r.Parent.Removed:
			rows = append(rows, r)
		case r.Depth == 1:
			callers = append(callers, r)
		default:
			further = append(further, r)
		}
	}
	changed := slices.Concat(called, uncalled)
	ahead := min(len(changed), limits.ChangedRows)
	return slices.Concat(rows, changed[:ahead], callers, changed[ahead:], further), folded
}

// preorder lists the chosen rows of a forest, each before its children.
func preorder(forest, chosen []*graph.Reach) (rows []branch) {
	if len(chosen) == 0 {
		return nil
	}
	isChosen := make(map[*graph.Reach]bool, len(chosen))
	for _, r := range chosen {
		isChosen[r] = true
	}
	var visit func(r *graph.Reach, attached bool)
	visit = func(r *graph.Reach, attached bool) {
		chosen := isChosen[r]
		if chosen {
			rows = append(rows, branch{r, attached})
		}
		for _, child := range r.Children {
			visit(child, chosen)
		}
	}
	for _, r := range forest {
		if r.Parent == nil {
			visit(r, true)
		}
	}
	return rows
}

// guessesNotFollowed says how many guesses a walk did not follow.
func guessesNotFollowed(count int) string {
	if count == 1 {
		return "1 guess not followed (--guesses follows it)"
	}
	return fmt.Sprintf("%d guesses not followed (--guesses follows them)", count)
}
