package edit

import (
	"os"
	"path/filepath"
	"strings"

	"greppy/filters/edit/fit"
	"greppy/filters/edit/splice"
	"greppy/filters/edit/verify"
	"greppy/filters/run/buildlog"
	"greppy/schema"
	"greppy/schema/limits"
)

// verify runs the project's check on a finished edit, and prints the receipt with the outcome.
func (e *editor) verify(id string, records []*schema.Edit) error {
	// A check can be slow, and whoever gives up on it still needs the id. Records wait, as they carry the outcome.
	if !e.JSON {
		e.print(records)
		e.Flush()
	}
	var touched []string
	byPath := map[string]*schema.Edit{}
	for _, r := range records {
		touched, byPath[filepath.Join(e.Root(), r.File)] = append(touched, r.File), r
		if r.From != "" {
			touched = append(touched, r.From)
		}
	}
	results := verify.Run(e.Context, e.Root(), touched)
	for _, result := range results {
		for _, file := range result.Files {
			if r := byPath[file]; r != nil {
				r.Verify = result.Status
			}
		}
	}
	if e.JSON {
		e.print(records)
	}
	failed := false
	for _, result := range results {
		switch {
		case result.Status != verify.Skipped:
			e.Say("verify %s: %s", result.Status, result.What)
		case len(result.Files) == 1:
			e.Say("verify skipped for %s: %s", schema.DisplayPath(e.NewPath(result.Files[0]).File), result.What)
		default:
			e.Say("verify skipped for %s: %s", schema.Count(len(result.Files), "file"), result.What)
		}
		if result.Status == verify.Failed {
			failed = true
			e.diagnose(result)
		}
	}
	switch {
	case !failed:
		return nil
	case id == "":
		return schema.Errorf(schema.ExitVerifyFailed, "the check failed; this edit changed nothing")
	}
	return schema.Errorf(schema.ExitVerifyFailed, "the check failed, and the edit stays in place").Try("greppy undo %s", id)
}

// diagnose reports each fault of a failed check against its definition, or else the end of what the check printed.
func (e *editor) diagnose(result verify.Result) {
	report := buildlog.Parse(result.Output)
	locator := buildlog.Locator{Root: e.Root(), Dir: result.Dir}
	files := map[string]fit.File{}
	shown := false
	for _, d := range report.Diagnostics {
		if d.Severity == buildlog.Warning && report.Errors > 0 {
			continue
		}
		record := &schema.Code{Place: schema.Place{Type: "diagnostic"}}
		record.SetText([]byte(d.Text()))
		if place, ok := locator.Locate(d); ok {
			if _, parsed := files[place.Path]; !parsed {
				raw, _ := os.ReadFile(e.RecordPath(place.Path).Abs)
				files[place.Path] = fit.Parse(place.Path, splice.Decode(string(raw)))
			}
			defined := files[place.Path].Facts
			record.File, record.Line, record.Col, record.Symbol = place.Path, place.Line, place.Col, defined.Qualified(defined.At(int32(place.Line)))
		}
		shown = true
		e.Emit(record)
	}
	if !shown {
		e.Say("%s", strings.TrimPrefix(quote(strings.Join(report.Tail(limits.NearestLines), "\n")), "\n"))
	}
}
