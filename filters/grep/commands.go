package grep

import "github.com/urfave/cli/v3"

// Commands returns the verbs of the family. They stand in the tree for help and
// completion; their arguments go to Run untouched, never through the library.
func Commands() []*cli.Command {
	return []*cli.Command{{
		Name: "grep", ArgsUsage: "[OPTION]... PATTERN [FILE]...", Usage: "be grep, byte for byte, and faster with the index",
		Description: "Example: greppy grep -rn TODO .", SkipFlagParsing: true,
	}, {
		Name: "rg", ArgsUsage: "[OPTION]... PATTERN [PATH]...", Usage: "be ripgrep, installed or not",
		Description: "Example: greppy rg -n -t go 'func New'", SkipFlagParsing: true,
	}}
}
