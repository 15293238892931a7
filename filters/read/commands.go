// Package read holds the verbs that print source: read, read-smart, read-file and expand.
package read

import "github.com/urfave/cli/v3"

// Commands returns the verbs of the family.
func Commands() []*cli.Command { return nil }
