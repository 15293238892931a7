package tree

import "github.com/urfave/cli/v3"

// helpers are the verbs that live in other binaries, which keeps the browser, HTTP and
// the TUI out of this one's start-up. Each gets the verb as its first argument.
var helpers = []struct{ verb, binary, operands, summary string }{
	{"web", "greppy-web", "VERB ...", "read and operate pages in a real browser"},
	{"-p", "greppy-agent", "TASK", "have the built-in agent do one task"},
	{"agent", "greppy-agent", "", "work with the built-in agent"},
	{"trial", "greppy-agent", "", "measure an agent with and without greppy"},
}

func helperFor(verb string) string {
	for _, h := range helpers {
		if h.verb == verb {
			return h.binary
		}
	}
	return ""
}

// helperCommands stand in the tree for help and completion. Main never lets them run.
func helperCommands() []*cli.Command {
	var commands []*cli.Command
	for _, h := range helpers {
		commands = append(commands, &cli.Command{Name: h.verb, ArgsUsage: h.operands, Usage: h.summary, SkipFlagParsing: true})
	}
	return commands
}
