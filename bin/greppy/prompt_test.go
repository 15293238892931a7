package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"greppy/filters/tree"
	"greppy/prompt"
	"greppy/web/step"
)

// promptCommands returns the arguments of each greppy command in the prompt: those in
// backquotes, and those on an indented line, which end at two spaces. Optional parts
// count as given.
func promptCommands() (commands [][]string) {
	quoted := regexp.MustCompile("`([^`\n]*greppy [^`\n]*)`|(?m)^    (\\S+(?: \\S+)*)")
	word := regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s\[\]]+`)
	for _, match := range quoted.FindAllStringSubmatch(prompt.Builtin(), -1) {
		for stage := range strings.SplitSeq(match[1]+match[2], " | ") {
			words := word.FindAllString(stage, -1)
			for i := range words {
				words[i] = strings.Trim(words[i], `"'`)
			}
			if words[0] == "greppy" {
				commands = append(commands, words[1:])
			}
		}
	}
	return commands
}

func TestEveryCommandInThePromptParses(t *testing.T) {
	commands := promptCommands()
	if mentions := strings.Count(prompt.External, "greppy "); len(commands) != mentions {
		t.Errorf("found %d commands where the prompt has %d", len(commands), mentions)
	}
	taught := map[string]bool{}
	for _, args := range commands {
		taught[args[0]] = true
		err := tree.Program().Check(args)
		if args[0] == "web" && !slices.Contains(args, "--help") {
			_, err = step.Parse(args[1:])
		}
		if err != nil {
			t.Errorf("greppy %s: %v", strings.Join(args, " "), err)
		}
	}
	forPeople := []string{"schema", "agent", "trial", "prompt", "index", "cache", "doctor", "completion", "help"}
	for _, verb := range tree.Verbs() {
		if !taught[verb] && !slices.Contains(forPeople, verb) {
			t.Errorf("the prompt does not teach %s", verb)
		}
	}
}
