package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"greppy/index/home"
	"greppy/index/meaning/terms"
	"greppy/index/meaning/vectors"
	"greppy/index/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRoot(t *testing.T) string {
	t.Setenv(home.StoreEnv, t.TempDir())
	return must(home.Root(t.TempDir()))
}

func write(root, name, text string) {
	must(0, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
}

func TestPassages(t *testing.T) {
	root := newRoot(t)
	write(root, "mail_queue.py", `# Copyright 2020 Someone.
# Licensed under the MIT license.
"""Outgoing mail."""
class Outbox:
    """Holds letters. They wait for a flush."""
    limit = 10

    def flushAll(self, smtp):
        # oldest first
        for letter in self.letters:
            smtp.deliver(letter, "high priority")

class Relay:
    """Hands each :class:`+"`~mail.queue.Letter`"+` to the next server. See https://example.com/relay"""

    def hand(self): pass
`)
	c := must(Open(must(store.Open(root, store.Options{})), home.Layers{Own: t.TempDir()}, Options{}))
	for form, want := range map[Form][]string{
		AsWords: {
			"mail queue. copyright 2020 someone licensed under the mit license outgoing mail. outbox relay. mail queue",
			"outbox. holds letters. they wait for a flush. class limit all. mail queue",
			"flush all. outbox. oldest first high priority. smtp letter letters deliver. mail queue",
			"relay. hands each mail queue letter to the next server. see https example com relay. class hand. mail queue",
			"hand. relay. pass. mail queue",
		},
		AsCode: {
			"mail_queue.py\nOutgoing mail.\nOutbox Relay flushAll hand",
			"mail_queue.py Outbox\nHolds letters. They wait for a flush.\nclass Outbox: limit = 10 flushAll",
			"mail_queue.py Outbox.flushAll\n\n" + `def flushAll(self, smtp): # oldest first for letter in self.letters: smtp.deliver(letter, "high priority")`,
			"mail_queue.py Relay\nHands each Letter to the next server. See",
			"mail_queue.py Relay.hand\n\ndef hand(self): pass",
		},
	} {
		var got []string
		c.Form = form
		c.Passages(c.Files[0].ID, func(_ vectors.Key, passage string) { got = append(got, passage) })
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s", strings.Join(got, "\n\n"))
		}
	}
}

var vocabulary = strings.Fields("open shut read write seek lock flush merge")

func postingsOf(c *Corpus, term string) (list []Posting) {
	c.Postings(term, func(p Posting, _ *Entry) { list = append(list, p) })
	return list
}

// dump is everything that a corpus can tell.
func dump(c *Corpus) string {
	var b strings.Builder
	for _, file := range c.Files {
		for i, entry := range file.Entries {
			fmt.Fprintln(&b, file.ID, file.First, entry, file.Uses(i))
		}
	}
	for _, word := range vocabulary {
		postings := postingsOf(c, terms.Stem(word))
		slices.SortFunc(postings, func(a, b Posting) int { return cmp.Compare(a.Entry, b.Entry) })
		fmt.Fprintln(&b, word, postings, c.CountNames([]uint32{NameHash(word)}))
	}
	return b.String()
}

func TestAnUpdatedIndexEqualsAFreshOne(t *testing.T) {
	root, dir, random := newRoot(t), t.TempDir(), rand.New(rand.NewPCG(1, 1))
	word := func() string { return vocabulary[random.IntN(len(vocabulary))] }
	for step := range 60 {
		name := fmt.Sprintf("f%d.go", random.IntN(20))
		segments := must(filepath.Glob(dir + "/*"))
		switch action := random.IntN(8); {
		case action == 0:
			os.Remove(filepath.Join(root, name))
		case action == 1 && len(segments) > 0:
			must(0, os.Truncate(segments[random.IntN(len(segments))], 100))
		default:
			write(root, name, fmt.Sprintf("package p\n// %s\nfunc %s() { %s(%q) }\n", word(), word(), word(), word()))
		}
		snapshot := must(store.Open(root, store.Options{}))
		if got, want := dump(must(Open(snapshot, home.Layers{Own: dir}, Options{}))), dump(must(Open(snapshot, home.Layers{Own: t.TempDir()}, Options{}))); got != want {
			t.Fatalf("step %d: got\n%s\nwant\n%s", step, got, want)
		}
		if n := len(must(os.ReadDir(dir))); n > smallSegments+1 {
			t.Fatalf("step %d: %d segments", step, n)
		}
	}
}

func TestALateBuildKeepsItsWork(t *testing.T) {
	root, dir := newRoot(t), t.TempDir()
	for i := range 3 {
		write(root, fmt.Sprintf("f%d.go", i), "package p\n"+strings.Repeat("// padding padding padding padding\n", segmentBytes/32))
	}
	snapshot := must(store.Open(root, store.Options{}))
	_, err := Open(snapshot, home.Layers{Own: dir}, Options{Deadline: time.Unix(1, 0)})
	if _, missing := Existing(snapshot, home.Layers{Own: dir}); !errors.As(err, new(*store.Busy)) || len(missing) != 2 {
		t.Fatalf("error %v, with %d files to go", err, len(missing))
	}
	if c := must(Open(snapshot, home.Layers{Own: dir}, Options{})); len(c.Files) != 3 {
		t.Fatalf("%d files", len(c.Files))
	}
}
