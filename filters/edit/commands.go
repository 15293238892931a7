// Package edit holds the verbs that change files.
package edit

import (
	"github.com/urfave/cli/v3"

	"greppy/filters/runner"
)

// Commands returns the verbs of the family.
func Commands() []*cli.Command { return nil }

// Recover runs before every verb, to settle a transaction that was interrupted.
func Recover(*runner.Call) error { return nil }
