package terms

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader_v2":           "parse HTTP Header v2",
		"userIDs URLsFor HTTPServer":   "user IDs URLs For HTTP Server",
		"__init__ $ref MAX_SIZE":       "init ref MAX SIZE",
		"utf8Decode sha256sum 3.14":    "utf8 Decode sha256sum 3 14",
		"größeÄndern 読み込む":             "größe Ändern 読 み 込 む",
		"a\xffb":                       "a b",
		strings.Repeat("f", 40) + " x": "x",
		"":                             "",
	} {
		if got := strings.Join(slices.Collect(Split(text)), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestStemJoinsTheFormsOfAWord(t *testing.T) {
	for _, pair := range [][2]string{{"retries", "retrying"}, {"validation", "validates"}, {"cached", "cache"}} {
		if a, b := Stem(pair[0]), Stem(pair[1]); a != b {
			t.Errorf("%v: %q and %q", pair, a, b)
		}
	}
}

func TestJoinedSpellingsAgree(t *testing.T) {
	identifiers := slices.Collect(Identifiers("exit_code(exitCodes, EXIT_CODE)"))
	if len(identifiers) != 3 {
		t.Fatalf("got %q", identifiers)
	}
	for _, identifier := range identifiers {
		if got := Joined(Words(identifier)...); got != Stem("exitcode") {
			t.Errorf("%s: got %q", identifier, got)
		}
	}
}

func TestPhrasesSurviveFormatting(t *testing.T) {
	quoted, shared := slices.Collect(Phrases("Error: cannot open `db`: The lock is held elsewhere")), 0
	for phrase := range Phrases("cannot open %q: the lock is held elsewhere") {
		if slices.Contains(quoted, phrase) {
			shared++
		}
	}
	if shared != 3 {
		t.Errorf("%d phrases are shared", shared)
	}
}
