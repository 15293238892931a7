package loop_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	script "greppy/filters/agent/gatewaytest"
	"greppy/filters/agent/loop"
	"greppy/filters/agent/messages"
	"greppy/schema"
)

// echo answers a call with its words. Those that start with "read" are read-only.
type echo struct{ during func(string) }

func (echo) Describe() messages.Tool {
	return messages.Tool{Name: "greppy", InputSchema: json.RawMessage(`{"type":"object"}`)}
}

func (e echo) Prepare(raw json.RawMessage) (loop.Call, error) {
	var input struct{ Args []string }
	if err := json.Unmarshal(raw, &input); err != nil || len(input.Args) == 0 {
		return loop.Call{}, errors.New("no args")
	}
	words := strings.Join(input.Args, " ")
	return loop.Call{Summary: words, ReadOnly: input.Args[0] == "read", Run: func(context.Context) loop.Result {
		if e.during != nil {
			e.during(words)
		}
		return loop.Result{Output: words}
	}}, nil
}

func newLoop(t *testing.T, g *script.Gateway) *loop.Loop {
	t.Helper()
	client, err := messages.New(g.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	return &loop.Loop{Client: client, Model: script.Model, System: "Be brief.", Tool: echo{}}
}

func TestReadersRunTogetherAndWritersInOrder(t *testing.T) {
	g := script.New(t, script.Blocks(script.Args("read", "a"), script.Args("read", "b"), script.Args("edit"), script.Args("read", "c")), script.Say("Done."))
	l := newLoop(t, g)
	var both sync.WaitGroup
	both.Add(2)
	order := make(chan string, 4)
	l.Tool = echo{func(words string) {
		if words == "read a" || words == "read b" {
			both.Done()
			both.Wait() // hangs unless they overlap
		}
		order <- words
	}}
	if got := l.Run(t.Context(), "task"); got.Status != schema.AgentCompleted || got.Calls != 4 || got.Turns != 2 || got.Answer != "Done." {
		t.Fatalf("%+v", got)
	}
	if ran := []string{<-order, <-order, <-order, <-order}; !slices.Equal(ran[2:], []string{"edit", "read c"}) {
		t.Errorf("ran in the order %q", ran)
	}
	if got := g.Requests()[1].Results(); !slices.Equal(got, []string{"read a", "read b", "edit", "read c"}) {
		t.Errorf("results: %q", got)
	}
}

func TestBudgetOfCalls(t *testing.T) {
	g := script.New(t, script.Blocks(script.Args("a"), script.Args("b")), script.Say("Guess."))
	l := newLoop(t, g)
	l.MaxCalls = 1
	got := l.Run(t.Context(), "task")
	last := g.Requests()[1]
	if got.Status != schema.AgentCompleted || got.Calls != 1 || last.Get("tool_choice.type").Str != "none" || !strings.HasPrefix(last.Results()[1], "not run") {
		t.Errorf("%+v after %s", got, last.Body)
	}
}

func TestGuard(t *testing.T) {
	cases := map[string]struct {
		reply  func(turn int) script.Reply
		status string
		turns  int
	}{
		"the same call":   {func(int) script.Reply { return script.Greppy("a") }, schema.AgentLimit, 5},
		"two in a circle": {func(n int) script.Reply { return script.Greppy("ab"[n%2 : n%2+1]) }, schema.AgentLimit, 6},
		"empty calls":     {func(int) script.Reply { return script.Greppy() }, schema.AgentLimit, 4},
		"empty replies":   {func(int) script.Reply { return script.Say(" ") }, schema.AgentLimit, 4},
		"a test after each edit": {func(n int) script.Reply {
			if n == 12 {
				return script.Say("Done.")
			} else if n%2 == 0 {
				return script.Greppy("test")
			}
			return script.Greppy("edit", strings.Repeat("x", n))
		}, schema.AgentCompleted, 13},
	}
	for name, c := range cases {
		g := script.Serve(t, func(r *script.Request) script.Reply { return c.reply(r.Number) })
		if got := newLoop(t, g).Run(t.Context(), "task"); got.Status != c.status || got.Turns != c.turns {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

// However large the results, no request is refused twice, and the task survives every summary.
func TestCompactionKeepsRequestsWithinTheWindow(t *testing.T) {
	const window = 4000
	for _, told := range []int{window, 0} {
		calls, summaries, refused := 0, 0, 0
		g := script.Serve(t, func(r *script.Request) script.Reply {
			switch {
			case len(r.Body)/4 > window:
				refused++
				return script.Fail(400, "invalid_request_error", "prompt is too long: 5000 tokens > 4000 maximum")
			case !strings.Contains(r.Messages[0].Text(), "the task"):
				t.Errorf("the task is lost: %s", r.Body)
			case strings.Contains(r.Last(), "replaced by your summary"):
				summaries++
				return script.Say("So far so good.")
			case calls < 20:
				calls++
				return script.Greppy("read", strings.Repeat("word ", 200+calls))
			}
			return script.Say("Done.")
		})
		l := newLoop(t, g)
		l.Window = told
		got := l.Run(t.Context(), "the task")
		if got.Status != schema.AgentCompleted || summaries < 2 || (refused == 0) != (told == window) {
			t.Errorf("window %d: %+v, %d summaries, %d refused", told, got, summaries, refused)
		}
	}
}
