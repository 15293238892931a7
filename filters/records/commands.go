// Package records holds the filters that need no index: match, show and schema.
package records

import "github.com/urfave/cli/v3"

// Commands returns the verbs of the family.
func Commands() []*cli.Command { return nil }
