// Package search holds the verbs that find code by name, pattern or meaning.
package search

import "github.com/urfave/cli/v3"

// Commands returns the verbs of the family.
func Commands() []*cli.Command {
	return []*cli.Command{searchCommand(), symbolCommand(), patternCommand(), plusCommand()}
}
