package prompt

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestAgentsFileIsThePrompt(t *testing.T) {
	text, err := os.ReadFile("../AGENTS.md")
	if err != nil || string(text) != External {
		t.Errorf("AGENTS.md differs from the prompt (%v); run: cp prompt/external.md AGENTS.md", err)
	}
}

func TestPromptIsShortAndInOrder(t *testing.T) {
	if len(External) > 8000 {
		t.Errorf("the prompt has %d bytes; agents pay for each on every turn", len(External))
	}
	var sections []string
	for line := range strings.Lines(External) {
		if title, ok := strings.CutPrefix(line, "## "); ok {
			sections = append(sections, strings.TrimSpace(title))
		}
	}
	const want = "ROUTING, TERMS, SEARCH, NAVIGATE, READING CODE, EDIT, RUN, INDEX, AGENT, CHAIN, OUTPUT AND SCOPE, BROWSER"
	if got := strings.Join(sections, ", "); got != want {
		t.Errorf("sections: %s", got)
	}
}

func TestWithBlock(t *testing.T) {
	block := beginMark + "\n" + External + endMark + "\n"
	stale := beginMark + "\nold\n" + endMark
	for text, want := range map[string]string{
		"":                                "" + block,
		"mine\n":                          "mine\n\n" + block,
		"mine \xe9":                       "mine \xe9\n\n" + block,
		"mine\r\n":                        strings.ReplaceAll("mine\n\n"+block, "\n", "\r\n"),
		"above\n" + stale + "\nbelow":     "above\n" + block + "below",
		"\uFEFF" + stale:                  "\uFEFF" + block,
		"see `" + beginMark + "` below\n": "see `" + beginMark + "` below\n\n" + block,
		External:                          External,
	} {
		got, err := WithBlock(text)
		if again, _ := WithBlock(got); got != want || again != got {
			t.Errorf("WithBlock(%.60q) = %.80q, %v; stable: %t", text, got, err, again == got)
		}
	}
	for _, text := range []string{beginMark + "\nmine\n", endMark + "\n" + beginMark, stale + "\nmine\n" + stale} {
		if _, err := WithBlock(text); !errors.Is(err, ErrMarks) {
			t.Errorf("WithBlock(%q): %v", text, err)
		}
	}
}

func TestWithImport(t *testing.T) {
	for text, want := range map[string]string{
		"":                     "@AGENTS.md\n",
		"mine":                 "mine\n@AGENTS.md\n",
		"@AGENTS.md\r\nmine\n": "@AGENTS.md\r\nmine\n",
	} {
		if got := WithImport(text); got != want {
			t.Errorf("WithImport(%q) = %q", text, got)
		}
	}
}
