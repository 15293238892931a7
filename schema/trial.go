package schema

import "strings"

// TypeTrial is the type of a trial's record, and TrialVersion its format.
const (
	TypeTrial    = "trial"
	TrialVersion = "greppy.project-trial.v1"
)

// What a trial found, and the exit codes of the last two.
const (
	TrialValid        = "valid_observation"
	TrialRegression   = "quality_regression"
	TrialInconclusive = "inconclusive"

	ExitTrialRegression   = 1
	ExitTrialInconclusive = 2
)

// BaselineEnv is set in the baseline arm of a trial, to the path of a file. Any greppy that
// starts there, by whatever name or path, creates that file and refuses to work.
const BaselineEnv = "GREPPY_TRIAL_BASELINE"

var _ = Register[Trial](TypeTrial, "One question, put to an agent without and with greppy.")

// Trial is the result of greppy trial.
type Trial struct {
	Type          string           `json:"type"`
	SchemaVersion string           `json:"schema_version"`
	Status        string           `json:"status" doc:"valid_observation, quality_regression or inconclusive."`
	Repository    TrialRepository  `json:"repository"`
	Request       TrialRequest     `json:"request"`
	Runtime       TrialRuntime     `json:"runtime"`
	Protocol      TrialProtocol    `json:"protocol"`
	Arms          []TrialArm       `json:"arms" doc:"The baseline, then greppy; fewer if the trial broke off."`
	Comparison    *TrialComparison `json:"comparison" doc:"Null unless both arms are valid."`
	Reasons       []string         `json:"reasons" doc:"Why the status is not valid_observation."`
}

// TrialRepository is what the arms worked on.
type TrialRepository struct {
	Root   string `json:"root"`
	Commit string `json:"commit"`
	Dirty  bool   `json:"dirty" doc:"There were uncommitted changes, which neither arm saw."`
}

// TrialRequest is what the user asked.
type TrialRequest struct {
	Question string   `json:"question"`
	Check    string   `json:"check"`
	Symbol   string   `json:"symbol"`
	Expect   []string `json:"expect"`
	Forbid   []string `json:"forbid"`
}

// TrialRuntime is what did the work.
type TrialRuntime struct {
	Runner        string `json:"runner"`
	RunnerVersion string `json:"runner_version"`
	Provider      string `json:"provider"`
	Model         string `json:"model"`
	GreppyVersion string `json:"greppy_version"`
	GreppySHA256  string `json:"greppy_sha256"`
	Platform      string `json:"platform"`
}

// TrialProtocol is how the trial was run.
type TrialProtocol struct {
	OrderScheme    string            `json:"order_scheme"`
	Order          []string          `json:"order"`
	MaxCalls       int               `json:"max_calls"`
	TimeoutSeconds float64           `json:"timeout_seconds"`
	PromptSHA256   map[string]string `json:"prompt_sha256" doc:"Of the task, and of what each arm adds to the system prompt."`
}

// TrialArm is one agent's attempt.
type TrialArm struct {
	Arm       string   `json:"arm" doc:"baseline or greppy."`
	Status    string   `json:"status" doc:"completed, limit, error or cancelled."`
	Valid     bool     `json:"valid"`
	Reason    string   `json:"reason,omitempty" doc:"Why it is not valid, or did not complete."`
	Correct   bool     `json:"correct"`
	Missing   []string `json:"missing,omitempty" doc:"Expected names that the answer lacks."`
	Forbidden []string `json:"forbidden,omitempty" doc:"Forbidden names that it has."`
	Answer    string   `json:"answer,omitempty"`

	ToolCalls           int   `json:"tool_calls"`
	GreppyCalls         int   `json:"greppy_calls" doc:"The tool calls that ran greppy, or tried to."`
	FilesOpened         int   `json:"source_files_opened"`
	ContextBytes        int   `json:"context_bytes" doc:"The output of all tool calls."`
	Turns               int   `json:"turns"`
	Usage               Usage `json:"usage"`
	VariableInputTokens int   `json:"variable_input_tokens" doc:"Input tokens beyond the first request's, summed over the requests."`
	WallMS              int64 `json:"wall_ms" doc:"Without set-up and indexing."`
	IndexMS             int64 `json:"index_ms" doc:"The one-time cost of the index."`
}

// TrialComparison is the greppy arm less the baseline.
type TrialComparison struct {
	Quality             string `json:"quality" doc:"better, same or worse."`
	ToolCalls           int    `json:"tool_calls"`
	FilesOpened         int    `json:"source_files_opened"`
	ContextBytes        int    `json:"context_bytes"`
	InputTokens         int    `json:"input_tokens" doc:"Cached or not."`
	VariableInputTokens int    `json:"variable_input_tokens"`
	OutputTokens        int    `json:"output_tokens"`
	WallMS              int64  `json:"wall_ms"`
}

// Render writes the status and a row for each arm.
func (r *Trial) Render(t *Text) {
	t.Linef("%s", strings.Join(append([]string{r.Status}, r.Reasons...), "; "))
	for _, arm := range r.Arms {
		t.Linef("%-8s  correct=%t  %s  %s", arm.Arm, arm.Correct, Count(arm.ToolCalls, "call"), arm.Usage)
	}
}
