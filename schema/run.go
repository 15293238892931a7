package schema

import (
	"strconv"
	"strings"
)

// The types of the records that bash-smart prints.
const (
	TypeVerdict    = "verdict"
	TypeDiagnostic = "diagnostic"
)

// The statuses of a Verdict.
const (
	StatusOK      = "ok"
	StatusFailed  = "failed"
	StatusUnknown = "unknown"
)

// Verdict is how a command ended, and what its log adds up to.
type Verdict struct {
	Type     string `json:"type"`
	Status   string `json:"status" doc:"ok or failed, by the exit code alone; unknown for a saved log."`
	ExitCode *int   `json:"exit_code,omitempty" doc:"Absent for a saved log."`
	Signal   string `json:"signal,omitempty" doc:"The signal that ended the command, such as SIGINT."`
	TimedOut bool   `json:"timed_out,omitempty"`
	Errors   int    `json:"errors" doc:"As the tools count them: a failed test is not also an error."`
	Warnings int    `json:"warnings"`
	Passed   int    `json:"passed" doc:"Tests."`
	Failed   int    `json:"failed" doc:"Tests."`
	Skipped  int    `json:"skipped" doc:"Tests."`
	Lines    int    `json:"lines" doc:"The length of the log."`
	Millis   int64  `json:"duration_ms,omitempty"`
	Log      string `json:"log,omitempty" doc:"The id for greppy expand; add :FIRST-LAST for some of the lines."`
}

// Diagnostic is one block of a log, and the code that it points at.
type Diagnostic struct {
	Code
	Severity string `json:"severity" doc:"error, warning, or match for a line that -e asked for."`
	Message  string `json:"message" doc:"One line; text has the whole block."`
	LogLine  int    `json:"log_line,omitempty" doc:"Where the block is in the log."`
	Count    int    `json:"count,omitempty" doc:"How often the block occurs, if more than once."`
}

var (
	_ = Register[Verdict](TypeVerdict, "How a command ended.")
	_ = Register[Diagnostic](TypeDiagnostic, "An error, failed test or warning from a build or test log.")
)

// String returns the verdict line: "FAILED — exit 1: 2 errors; 1 test failed, 40 passed".
func (v *Verdict) String() string {
	counts := v.counts()
	if v.ExitCode == nil {
		if counts == "" {
			counts = "nothing recognised"
		}
		return "saved log — " + counts
	}
	word, joint := "FAILED", ": "
	if *v.ExitCode == 0 {
		word, joint = "ok", ", "
	}
	line := word + " — exit " + strconv.Itoa(*v.ExitCode)
	if v.TimedOut {
		line += " (timed out)"
	} else if v.Signal != "" {
		line += " (" + v.Signal + ")"
	}
	if counts != "" {
		line += joint + counts
	}
	return line
}

func (v *Verdict) counts() string {
	var faults, tests, groups []string
	if v.Errors > 0 {
		faults = append(faults, Count(v.Errors, "error"))
	}
	if v.Warnings > 0 {
		faults = append(faults, Count(v.Warnings, "warning"))
	}
	outcomes := []string{" failed", " passed", " skipped"}
	for i, n := range []int{v.Failed, v.Passed, v.Skipped} {
		if n > 0 && len(tests) == 0 {
			tests = append(tests, Count(n, "test")+outcomes[i])
		} else if n > 0 {
			tests = append(tests, strconv.Itoa(n)+outcomes[i])
		}
	}
	for _, group := range [][]string{faults, tests} {
		if len(group) > 0 {
			groups = append(groups, strings.Join(group, ", "))
		}
	}
	return strings.Join(groups, "; ")
}

// Render writes the verdict line.
func (v *Verdict) Render(t *Text) { t.Linef("%s", v.String()) }

// Render writes "file:line  symbol  severity: message".
func (d *Diagnostic) Render(t *Text) {
	if d.File != "" {
		t.Location(&d.Place)
		t.WriteString("  ")
	}
	t.Linef("%s: %s", d.Severity, d.Message)
}
