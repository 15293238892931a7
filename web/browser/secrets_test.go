package browser

import (
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"greppy/schema"
	"greppy/schema/limits"
)

func TestALongSecretIsMasked(t *testing.T) {
	value := "BEGIN " + strings.Repeat("{é&\n", limits.WebSecretBytes/4) + "END"
	var s secrets
	if err := errors.Join(s.add("hunter2"), s.add(value), s.add(strings.Repeat("[", 1<<20))); err != nil {
		t.Fatal(err)
	}
	for _, spelled := range []string{value, url.QueryEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value))} {
		if got := s.hide("hunter2: " + spelled + "."); got != mask+": "+mask+"." {
			t.Errorf("%.40q is shown as %.80q", spelled, got)
		}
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
