package main

import (
	"math/rand/v2"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
)

func TestWideAnswersInASandbox(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(0, 4))
	r := fannedRepo(t, random)
	ask := func(r *greppytest.Repo) greppytest.Result { return r.Run("impact", "base.Root", "--json") }
	readOnly, writable := r.In(greppytest.Sandbox{}), r.In(greppytest.Sandbox{Writable: true})
	settle(r)
	withoutStore := ask(readOnly)
	if want := ask(r); len(keptFiles(r)) == 0 || withoutStore.Stdout != want.Stdout || ask(readOnly).Stdout != want.Stdout {
		t.Error("the answer differs with an absent or a read-only store")
	}
	id := lastWord(r.Run("impact", "base.Root").Stdout)
	if got, want := readOnly.Run("expand", id), r.Run("expand", id); got.Stdout != want.Stdout || got.Stdout == "" {
		t.Errorf("expand where nothing can be stored: %s", got.Stderr)
	}
	if page := readOnly.Run("impact", "base.Root").Stdout; !strings.Contains(page, "… at least ") || strings.Contains(page, "greppy expand") {
		t.Errorf("where nothing can be stored:\n%s", page)
	}

	disturbWide(r, 0, random)
	settle(r)
	first, again, unstored := ask(writable), ask(writable), ask(readOnly)
	if want := ask(r).Stdout; want == withoutStore.Stdout || first.Stdout != want || again.Stdout != want || unstored.Stdout != want {
		t.Error("after an edit, the answer differs over a read-only store")
	}
}
