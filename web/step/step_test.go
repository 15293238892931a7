package step

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func show(line string) string {
	cmd, err := Parse(strings.Split(line, "|"))
	if errors.As(err, new(UsageError)) {
		return "usage"
	} else if err != nil {
		return "invalid"
	}
	var parts []string
	for _, s := range cmd.Steps {
		text := s.Verb
		if s.Query != nil {
			text += " <" + s.Query.Source + ">"
		}
		if text += fmt.Sprintf(" %q", s.Args); len(s.Flags) > 0 {
			text += fmt.Sprint(" ", s.Flags)
		}
		parts = append(parts, text)
	}
	return strings.Join(append(parts, cmd.Shared...), "; ")
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"--session|do|do|open|u|::|click|a|--nth=2|--json": `open ["u"]; click <a> [] map[nth:2]; --session=do; --json`,
		"fill|a|::":                    `fill <a> ["::"]`,
		"fill|a|":                      `fill <a> [""]`,
		"fill|a|-5":                    `fill <a> ["-5"]`,
		"do|fill|a|--|--x|::|back":     `fill <a> ["--x"]; back []`,
		"wait|--title|--x":             `wait [] map[title:--x]`,
		"press|Enter":                  `press ["Enter"]`,
		"press|a|Control++":            `press <a> ["Control++"]`,
		"dom|html":                     `dom ["html"]`,
		"dom|html|html":                `dom <html> ["html"]`,
		"scroll":                       `scroll ["down"]`,
		"scroll|@1|up|5":               `scroll <@1> ["up" "5"]`,
		"search|two|words":             `search ["two words"]`,
		"tab":                          `tab ["list"]`,
		"fill|a":                       "usage",
		"fill|a|b|--value-stdin":       "usage",
		"click|a|--first|--last":       "usage",
		"click|a|--nth|0":              "usage",
		"click|a|--nth":                "usage",
		"click|a|--first=yes":          "usage",
		"wait":                         "usage",
		"wait|a|--timeout|5":           "usage",
		"scroll|down|far":              "usage",
		"dialog|maybe":                 "usage",
		"tab|switch":                   "usage",
		"dom|text":                     "usage",
		"click|label=x":                "invalid",
		"extract|a|--fields|text,size": "invalid",
		"viewport|0x5":                 "invalid",
		"press|Hyper+a":                "invalid",
		"do":                           "invalid",
		"do|back|::":                   "invalid",
		"do|back|::|::|back":           "invalid",
		"do|back|::|stop":              "invalid",
	} {
		if got := show(line); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestExamplesParse(t *testing.T) {
	for _, verb := range Verbs() {
		var args []string
		for i, part := range strings.Split(verb.Example, "'") {
			if i%2 == 1 {
				args = append(args, part)
			} else {
				args = append(args, strings.Fields(part)...)
			}
		}
		if cmd, err := Parse(args); err != nil || cmd.Steps[0].Verb != verb.Name {
			t.Errorf("%s: %v", verb.Example, err)
		}
	}
}
