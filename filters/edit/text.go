package edit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"greppy/filters/edit/fit"
	"greppy/filters/edit/splice"
	"greppy/filters/internal/runner"
	"greppy/index/diff"
	"greppy/schema"
)

func replaceTextCommand() *cli.Command {
	return command(runner.Verb{
		Name: "replace-text", Operands: "FILE OLD [NEW]", Min: 2, Max: 3,
		Summary: "replace text that occurs exactly once, or --expect times",
		Details: fromStdin + " One final newline is then dropped. With - for FILE, it works within each piped definition, " +
			"within the whole call of each piped use, or on the line of each match. Imports and closing tags without OLD are passed over.",
		Flags: []cli.Flag{
			expectFlag("OLD must occur `N` times in all"),
			&cli.BoolFlag{Name: "regex", Usage: "OLD is an RE2 expression, and NEW may use ${1} and ${name}"},
		},
		Examples: []string{
			"greppy replace-text app.py 'retries=3' 'retries=5'",
			"greppy who-calls connect --json | greppy replace-text - 'tls=False' 'tls=True'",
		},
		Run: replaceText,
	})
}

func expectFlag(usage string) cli.Flag {
	return &cli.IntFlag{Name: "expect", Usage: usage, HideDefault: true, Config: cli.IntegerConfig{Base: 10}, Validator: func(n int) error {
		if n < 1 {
			return errors.New("it must be at least 1")
		}
		return nil
	}}
}

func replaceText(c *runner.Call) (err error) {
	old, text := c.Args[1], ""
	switch {
	case len(c.Args) == 3:
		text, err = c.Args[2], refuseCapped(c.Args[2], "NEW")
	case c.Args[0] == "-":
		err = runner.Usagef("with -, stdin names the places, so NEW must be an operand")
	default:
		text, err = stdin("NEW")
		text = diff.Chomp(text)
	}
	if err != nil {
		return err
	}
	pattern, err := splice.NewPattern(old, text, c.Flags.Bool("regex"))
	if err != nil {
		return schema.Errorf(schema.ExitMalformed, "%w", err)
	}
	if c.Args[0] == "-" {
		return replacePiped(c, pattern)
	}
	return transact(c, func(e *editor) error {
		d, err := e.open(c.Args[0])
		if err != nil {
			return err
		}
		return e.replaceIn([]region{d.whole()}, pattern)
	})
}

// region is a part of a file in which to look for OLD.
type region struct {
	*document
	start, end int
	name       string
	// The region of a use is its line. Its call, from the name on, may be less than that, or go on below.
	callStart, callEnd int
	// mayLackOld marks an import or a closing tag.
	mayLackOld bool
}

func (d *document) whole() region {
	return region{document: d, end: len(d.text), name: schema.DisplayPath(d.path)}
}

// A finder lists the occurrences of OLD that count for a region.
type finder func(region, *splice.Pattern) (found []splice.Splice, overlapping bool)

func (r region) inLines(pattern *splice.Pattern) ([]splice.Splice, bool) {
	return pattern.Find(r.text, r.start, r.end)
}

// inCall finds the occurrences that touch the call, and failing that, those in the rest of its line.
func (r region) inCall(pattern *splice.Pattern) ([]splice.Splice, bool) {
	if r.isCall() {
		// Whole lines are searched, so that ^ and $ keep their meaning.
		found, overlapping := pattern.Find(r.text, r.start, max(r.end, splice.LineEnd(r.text, r.callEnd-1)))
		if found = slices.DeleteFunc(found, r.isOutsideCall); len(found) > 0 {
			return found, overlapping
		}
	}
	return r.inLines(pattern)
}

func (r region) isCall() bool { return r.callStart < r.callEnd }

func (r region) isOutsideCall(s splice.Splice) bool {
	return s.End <= r.callStart || s.Start >= r.callEnd
}

// nearestInCall prefers the line of the use, since a callback among the arguments may spell OLD again.
func (r region) nearestInCall(pattern *splice.Pattern) ([]splice.Splice, bool) {
	found, overlapping := r.inLines(pattern)
	if len(found) > 1 {
		found = slices.DeleteFunc(found, r.isOutsideCall)
	}
	if len(found) > 0 {
		return found, overlapping
	}
	return r.inCall(pattern)
}

// replaceIn replaces one occurrence in each region, or --expect in all. Regions may overlap.
func (e *editor) replaceIn(regions []region, pattern *splice.Pattern) error {
	kept := slices.DeleteFunc(slices.Clone(regions), func(r region) bool {
		if !r.mayLackOld {
			return false
		}
		found, _ := r.inLines(pattern)
		return len(found) == 0
	})
	if len(kept) > 0 {
		regions = kept
	}
	// A count that the listed lines meet was taken from them.
	lines := slices.CompactFunc(slices.Clone(regions), func(a, b region) bool {
		return a.document == b.document && a.start == b.start && a.end == b.end
	})
	documents, splices, err := e.occurrences(lines, pattern, region.inLines)
	if err != nil && slices.ContainsFunc(regions, region.isCall) {
		find := region.nearestInCall
		if e.Flags.IsSet("expect") {
			find = region.inCall
		}
		documents, splices, err = e.occurrences(regions, pattern, find)
	}
	if err != nil {
		return err
	}
	e.noteUntouchedCalls(regions, pattern, splices)
	for _, d := range documents {
		for i, s := range splices[d] {
			splices[d][i].Text = fit.Unfence(d.path, d.text, s.Start, s.Text)
		}
		if err := e.splice(d, splices[d]...); err != nil {
			return err
		}
	}
	return nil
}

// noteUntouchedCalls says where OLD stays in a call, below the line that was listed.
func (e *editor) noteUntouchedCalls(regions []region, pattern *splice.Pattern, splices map[*document][]splice.Splice) {
	var left []string
	for _, r := range regions {
		if r.callEnd <= r.end {
			continue
		}
		found, _ := r.inCall(pattern)
		for _, s := range found {
			if s.Start >= r.end && !slices.Contains(splices[r.document], s) {
				left = append(left, fmt.Sprintf("%s:%d", schema.DisplayPath(r.path), splice.LineOf(r.text, s.Start)))
			}
		}
	}
	if len(left) > 0 {
		e.Notice("OLD stays at %s further down in the calls, first at %s", schema.Count(len(left), "place"), left[0])
	}
}

// occurrences finds what is to be replaced in each document, and fails if the count is not the one that was asked for.
func (e *editor) occurrences(regions []region, pattern *splice.Pattern, find finder) ([]*document, map[*document][]splice.Splice, error) {
	type occurrence struct {
		*document
		start int
	}
	var all []occurrence
	var documents []*document
	splices, seen := map[*document][]splice.Splice{}, map[occurrence]bool{}
	for _, r := range regions {
		found, overlapping := find(r, pattern)
		switch {
		case len(found) == 0 && (!e.Flags.IsSet("expect") || len(regions) == 1):
			return nil, nil, schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: OLD occurs 0 times in %s%s", r.name, nearest(r.document, r.start, max(r.end, r.callEnd), e.Args[1]))
		case e.Flags.IsSet("expect"):
		case len(found) > 1:
			return nil, nil, schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: OLD occurs %d times in %s; make it longer, or give the total with --expect%s",
				len(found), r.name, listSites(len(found), func(i int) string { return r.site(found[i].Start) }))
		case overlapping:
			return nil, nil, schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: OLD overlaps another occurrence of itself; make it longer\n%s", r.site(found[0].Start))
		}
		for _, s := range found {
			if o := (occurrence{r.document, s.Start}); !seen[o] {
				if splices[r.document] == nil {
					documents = append(documents, r.document)
				}
				seen[o] = true
				all = append(all, o)
				splices[r.document] = append(splices[r.document], s)
			}
		}
	}
	if want := e.Flags.Int("expect"); want > 0 && len(all) != want {
		return nil, nil, schema.Errorf(schema.ExitDoesNotFit, "nothing was changed: OLD occurs %s, not %d%s",
			schema.Count(len(all), "time"), want, listSites(len(all), func(i int) string { return all[i].site(all[i].start) }))
	}
	return documents, splices, nil
}
