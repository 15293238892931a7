// Package upkeep holds the verbs that look after the index and the cache.
package upkeep

import "github.com/urfave/cli/v3"

// Commands returns the verbs of the family.
func Commands() []*cli.Command { return nil }
