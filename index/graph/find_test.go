package graph_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"greppy/index/facts"
	"greppy/index/graph"
)

const namesakes = `
-- mail/mail.go --
package mail

type Mailer struct{ Host string }

func (m *Mailer) Send() {}
func Send()             {}
func init()             {}
func init()             {}

type List[T any] struct{}

func (l *List[T]) Push(T) {}
-- queue/mail.go --
package queue

type Queue interface{ Send() }

func Host() {}
-- odd: dir/-a b@2.go --
package odd

func 中文() {}
-- src/main/java/com/acme/Codec.java --
package com.acme;

public class Codec {
  public Codec() {}
  public Codec(int size) {}
  void write(String text) {}
  void write(char[] text, int size) {}
}
-- my-crate/src/shape/mod.rs --
pub struct Dot;
impl Display for Dot {
    fn fmt(&self) {}
}
impl Debug for Dot {
    fn fmt(&self) {}
}
mod inner {
    pub struct Line;
    pub struct Dot;
}
macro_rules! dots { () => {} }
-- app.py --
class Base:
    def route(self): ...
class App(Base): ...
-- web/user.ts --
export interface User { name: string }
export const User = 1;
`

func TestFind(t *testing.T) {
	g, _ := open(t, namesakes)
	const codec, shape = "src/main/java/com/acme/Codec.java::Codec", "my-crate/src/shape/mod.rs::"
	for want, spellings := range map[string][]string{
		"mail/mail.go::Mailer::Send": {
			"Mailer.Send", "Mailer::Send", "mail.Mailer.Send", "(*Mailer).Send", "mail.(*Mailer).Send", "Mailer#Send", "Mailer.Send()",
			"mail.go::Mailer::Send", "mail/mail.go::Method::Send", "mail/mail.go:5", "mail/mail.go:Mailer.Send", " Mailer.Send\r",
		},
		"mail/mail.go::Send":                        {"mail.Send", "mail/mail.go::Send", "mail.go::Function::Send", "Function::Send"},
		"mail/mail.go::List::Push":                  {"Push", "(*List[T]).Push", "List<T>::Push", "mail.Push"},
		"mail/mail.go::init@1 mail/mail.go::init@2": {"init"},
		"queue/mail.go::Host":                       {"queue.Host", "Function::Host"},
		"queue/mail.go::Queue":                      {"Trait::Queue"},
		"odd: dir/-a b@2.go::中文":                    {"中文", "-a b@2.go::中文"},
		codec:                                       {"Codec", "com.acme.Codec", "Codec.java::Codec"},
		codec + "::Codec@constructor " + codec + "::Codec@int": {"Codec.Codec", "Constructor::Codec"},
		codec + "::write@charArray,int":                        {"write(char[], int)", "Codec.write@charArray,int"},
		shape + "Dot::fmt@Debug":                               {"Dot::fmt@Debug"},
		shape + "Dot":                                          {"my_crate::shape::Dot", "crate::shape::Dot", "my_crate::Dot"},
		shape + "Line":                                         {"Line", "inner::Line"},
		shape + "inner::Dot":                                   {"inner::Dot"},
		"app.py::Base::route":                                  {"App.route", "app.py::App::route"},
		shape + "dots":                                         {"dots!"},
		"web/user.ts::User@interface web/user.ts::User@const":  {"User"},
	} {
		for _, spelling := range spellings {
			found, err := g.Find(spelling)
			if got := strings.Join(ids(found), " "); got != want {
				t.Errorf("Find(%q) = %q, %v; want %q", spelling, got, err, want)
			}
		}
	}
}

func TestEveryPrintedNameIsAccepted(t *testing.T) {
	g, snapshot := open(t, namesakes)
	seen := map[string]bool{}
	for file := range facts.FileID(snapshot.Len()) {
		for _, s := range g.Outline(file) {
			if got, err := g.FindOne(s.ID()); got != s || seen[s.ID()] {
				t.Errorf("%s finds %s, %v", s.ID(), got.ID(), err)
			}
			seen[s.ID()] = true
			if found, _ := g.Candidates(s.Qualified()); !slices.Contains(found, s) {
				t.Errorf("%s does not find %s", s.Qualified(), s.ID())
			}
		}
	}
	if len(seen) < 20 {
		t.Errorf("only %d definitions were tried", len(seen))
	}
}

func TestNothingIsPickedSilently(t *testing.T) {
	g, _ := open(t, namesakes)
	var ambiguous *graph.AmbiguousError
	for name, count := range map[string]int{"Send": 3, "Host": 2, "mail.go::Send": 3} {
		if _, err := g.Find(name); !errors.As(err, &ambiguous) || len(ambiguous.Candidates) != count {
			t.Errorf("Find(%q): %v; want %d candidates", name, err, count)
		}
	}
	if _, err := g.FindOne("write"); !errors.As(err, &ambiguous) || !strings.Contains(err.Error(), "Codec::write@String") {
		t.Errorf("FindOne of overloads: %v", err)
	}
}

func TestNearest(t *testing.T) {
	g, _ := open(t, namesakes)
	for name, want := range map[string]string{
		"Mialer":       "Mailer",
		"mailer":       "Mailer",
		"Mailer.Sned":  "Mailer::Send",
		"Queu.Send":    "queue/mail.go::Queue::Send",
		"gone.go::Dot": "my-crate/src/shape/mod.rs::Dot",
		"init@3":       "mail/mail.go::init@1",
		"Zebra":        "",
		"":             "",
		"::":           "",
	} {
		var unknown *graph.UnknownError
		if _, err := g.Find(name); !errors.As(err, &unknown) || append(unknown.Nearest, "")[0] != want {
			t.Errorf("Find(%q): %v; want %q first", name, err, want)
		}
	}
}

func TestSearchPutsExactMatchesFirst(t *testing.T) {
	g, _ := open(t, `
-- a.go --
package a

func reparse()   {}
func ParseFile() {}
func parse()     {}
func Parse()     {}

type Lexer struct{}

func (Lexer) parseWord() {}
-- a_test.go --
package a

func ParseTest() {}
`)
	for part, want := range map[string]string{
		"Parse":     "[a.go::Parse a.go::parse a.go::ParseFile a.go::reparse a.go::Lexer::parseWord a_test.go::ParseTest]",
		"Lexer.par": "[a.go::Lexer::parseWord]",
	} {
		if found, err := g.Search(part); fmt.Sprint(ids(found)) != want {
			t.Errorf("Search(%q) = %v, %v", part, ids(found), err)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"a.go::(*T[K]).f@x@2", "mail.go:-1", "mail.go:99999999999", "<[(", "a::", "::Send", "Send(", "\xff.Send"} {
		f.Add(seed)
	}
	g, _ := open(f, namesakes)
	f.Fuzz(func(t *testing.T, name string) {
		if found, err := g.Find(name); (len(found) == 0) == (err == nil) {
			t.Errorf("Find(%q) = %v, %v", name, ids(found), err)
		}
	})
}
