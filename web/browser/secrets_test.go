package browser

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"greppy/schema"
	"greppy/schema/limits"
)

func TestASecretThatCannotBeMaskedIsRefused(t *testing.T) {
	var s secrets
	if err := s.add("hunter2"); err != nil {
		t.Fatal(err)
	}
	if err := s.add(strings.Repeat("{", limits.WebSecretBytes+1)); schema.ExitCode(err) != schema.ExitWebLimit {
		t.Errorf("got %.100v", err)
	}
	if got := s.hide("a hunter2 {"); got != "a "+mask+" {" {
		t.Errorf("afterwards the text is %q", got)
	}
}

func FuzzSecret(f *testing.F) {
	f.Add("p@ss wörd\t(1)\\")
	f.Fuzz(func(t *testing.T, value string) {
		// A value reaches the runtime as JSON, and so as UTF-8.
		if value = schema.Squeeze(value); value == "" || len(value) > 100 || !utf8.ValidString(value) {
			return
		}
		var s secrets
		if err := s.add(value); err != nil {
			t.Fatal(err)
		}
		for _, spelled := range []string{value, url.QueryEscape(value)} {
			if got := s.hide(spelled); got != mask {
				t.Errorf("%q, spelled %q, is shown as %q", value, spelled, got)
			}
		}
	})
}
