// Package agent is the command line of the built-in agent: -p, and agent with its sub-verbs.
package agent

import (
	"os"

	"greppy/filters/agent/tool"
	"greppy/filters/runner"
	"greppy/schema"
)

// Others are the other verbs of the same binary. Each gets the whole command line, from
// its verb on, and returns the exit code.
type Others map[string]func(args []string) int

// Main runs a command line that starts with its verb, and returns the exit code.
func Main(args []string, others Others) int {
	if os.Getenv(tool.InsideEnv) != "" {
		return runner.Report(schema.Errorf(schema.ExitAgentUsage, "%w", tool.ErrNested))
	}
	if len(args) > 0 && others[args[0]] != nil {
		return others[args[0]](args)
	}
	return runner.Program{}.Run(args)
}
