package grep

import "github.com/urfave/cli/v3"

// Commands returns the verbs of the family.
func Commands() []*cli.Command { return nil }
