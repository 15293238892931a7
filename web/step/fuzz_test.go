package step

import (
	"strings"
	"testing"
)

// The arguments are separated by NULs, which no argument can hold.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"--session s do fill @1 text :: click @2 :: wait text=Done :: extract css=.row --fields text,href",
		"press Control+Shift+ArrowLeft", "viewport 800x600", "open --timeout=1s -- -", "do :: ::", "--session",
	} {
		f.Add(strings.ReplaceAll(seed, " ", "\x00"))
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, "\x00")
		Peek(args)
		command, err := Parse(args)
		if err != nil {
			return
		}
		for _, s := range command.Steps {
			if Lookup(s.Verb) == nil {
				t.Errorf("%q gives the unknown verb %q", args, s.Verb)
			}
		}
	})
}
