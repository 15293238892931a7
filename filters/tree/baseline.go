package tree

import (
	"fmt"
	"os"

	"greppy/schema"
)

// exitUnavailable is what a shell returns for a command that it cannot find.
const exitUnavailable = 127

// inBaseline reports whether this is the arm of a trial that must do without greppy, and if
// so leaves word for the trial that the arm tried.
func inBaseline() bool {
	alarm := os.Getenv(schema.BaselineEnv)
	if alarm == "" {
		return false
	}
	if file, err := os.OpenFile(alarm, os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		file.Close()
	}
	fmt.Fprintln(os.Stderr, "greppy: not available in the baseline arm of a trial")
	return true
}
