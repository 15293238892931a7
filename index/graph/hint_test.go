package graph_test

import (
	"strings"
	"testing"

	"greppy/index/graph"
)

func TestFirstSentence(t *testing.T) {
	for doc, want := range map[string]string{
		"Sends one\nmessage. Then more.":                              "Sends one message.",
		"Sends a message\n\nThen more.":                               "Sends a message",
		"Takes a unit, e.g. metres (or ft. in the US). More.":         "Takes a unit, e.g. metres (or ft. in the US).",
		"Reads os.Args and `a. b`. More.":                             "Reads os.Args and `a. b`.",
		"Wraps {@link Gson#toJson} in <b>a</b> {@code List<T>}. More": "Wraps Gson.toJson in a List<T>.",
		"Makes a :class:`~flask.Flask` from ``name``.":                "Makes a `flask.Flask` from `name`.",
		"See [`Dot`] and [the book](https://example.com/a.b).":        "See `Dot` and the book.",
		"Counts things\n@param a the first":                           "Counts things",
		"@param a the first":                                          "",
		"@deprecated Use `b`.":                                        "Deprecated: Use `b`.",
		"-----\nTitle\n-----\nText.":                                  "Title",
		strings.Repeat("word ", 99):                                   strings.TrimSpace(strings.Repeat("word ", 28)) + "…",
	} {
		if got := graph.FirstSentence(doc); got != want {
			t.Errorf("FirstSentence(%q) = %q, want %q", doc, got, want)
		}
	}
}

func TestHintAndSignature(t *testing.T) {
	g, _ := open(t, `
-- a.go --
package a

// Documented says what it does. And more.
//
//go:noinline
func Documented() {}

// Echo.
func Echo() {}

func Composed(
	in <-chan int, // a comment
	size int,
) (int, error) {
	println(len(in))
	Echo()
	return 0, nil
}

type Point struct{ X, Y int }
-- a.py --
def quoted():
    r"""Quotes are dropped.

    So is the rest."""

class Child(Base):
    def check(self, value, strict=False) -> bool:
        if not quoted():
            raise ValueError(value)
-- A.java --
class A {
  /**
   * Stars are dropped.
   */
  @Deprecated
  void starred() {}

  public static <T> Map<String, T> index(List<T> items) { return null; }
}
-- a.rs --
fn apply<F: Fn(u8) -> u8>(f: F) -> Option<u8> where F: Copy { None }
-- a.ts --
export const arrow = (a: number): string => "";
`)
	for name, want := range map[string][2]string{
		"Documented": {"Documented says what it does.", "func Documented()"},
		"Echo":       {"", "func Echo()"},
		"Composed":   {"Takes in, size; returns (int, error); calls Echo.", "func Composed(in <-chan int, size int) (int, error)"},
		"Point":      {"Has X, Y.", "type Point struct"},
		"quoted":     {"Quotes are dropped.", "def quoted()"},
		"Child":      {"Extends Base; has check.", "class Child(Base)"},
		"check":      {"Takes value, strict; returns bool; calls quoted; raises ValueError.", "def check(self, value, strict=False) -> bool"},
		"starred":    {"Stars are dropped.", "void starred()"},
		"index":      {"Takes items; returns Map<String, T>.", "public static <T> Map<String, T> index(List<T> items)"},
		"apply":      {"Takes f; returns Option<u8>.", "fn apply<F: Fn(u8) -> u8>(f: F) -> Option<u8> where F: Copy"},
		"arrow":      {"Takes a; returns string.", "export const arrow = (a: number): string"},
	} {
		s := one(t, g, name)
		hint, isComposed := s.Hint()
		if isComposed != (hint != "" && s.Doc() == "") {
			t.Errorf("%s: composed is %v for %q", name, isComposed, hint)
		}
		if got := [2]string{hint, s.Signature()}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
