package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	script "greppy/filters/agent/gatewaytest"
)

// slow is a call that writes a file, notes its process in the scratch space, and does not end.
var slow = shell(`echo one > a.txt; echo $$ > "$TMPDIR/pid.new"; mv "$TMPDIR/pid.new" "$TMPDIR/pid"; exec sleep 600`)

// awaitSlow returns a function that tells whether the slow call's process, and its scratch space, are gone.
func (p project) awaitSlow() (gone func() bool) {
	p.t.Helper()
	var pid []byte
	var scratch string
	eventually(p.t, "the slow call", func() bool {
		records, _ := filepath.Glob(filepath.Join(p.Store, "state/agent/work/*/workspace.json"))
		for _, path := range records {
			record, _ := os.ReadFile(path)
			scratch = gjson.GetBytes(record, "Scratch").Str
			pid, _ = os.ReadFile(filepath.Join(scratch, "tmp", "pid"))
		}
		return len(pid) > 0
	})
	return func() bool {
		_, err := os.Stat(scratch)
		status, _ := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/cmdline")
		return err != nil && len(status) == 0
	}
}

func TestKillAndResume(t *testing.T) {
	t.Parallel()
	g := script.New(t, slow, shell("cat a.txt > b.txt"), done)
	p := newProject(t, g)
	before := p.state()
	run := p.start("-p", "the task")
	gone := p.awaitSlow()
	id := gjson.Get(p.sh("greppy agent sessions list --json"), `..#(status=="running").session_id`).Str
	_ = run.Process.Kill()
	run.exits(t, -1)
	p.sh(`printf '{"type":"mess' >> "$GREPPY_STORE_DIR"/state/agent/sessions/` + id + ".ndjson")

	// Any command of the agent's clears up.
	listed := gjson.Parse(p.sh("greppy agent sessions list --json"))
	equal(t, listed.Get("status").Str, "interrupted")
	equal(t, p.changed(listed), "A a.txt")
	equal(t, gone(), true)

	got := p.task(0, "--resume", id)
	equal(t, p.changed(got), "A a.txt A b.txt")
	equal(t, p.sh("git show "+got.Get("proposal_ref").Str+":b.txt"), "one")
	contains(t, string(g.Requests()[1].Body), "the task", "may or may not have run")
	contains(t, p.exits(0, "agent", "sessions", "show", id).Stdout, "task: the task", "> greppy bash-smart", "Done.")
	equal(t, p.state(), before)
}

func TestInterruptSavesTheWork(t *testing.T) {
	t.Parallel()
	g := script.New(t, slow, hang)
	p := newProject(t, g)
	run := p.start("-p", "task", "--json")
	gone := p.awaitSlow()
	_ = run.Process.Signal(syscall.SIGINT)
	got := result(t, run.exits(t, 130))
	equal(t, got.Get("status").Str, "cancelled")
	equal(t, p.changed(got), "A a.txt")
	equal(t, gone(), true)

	run = p.start("-p", "--continue", "--json")
	awaitRequests(t, g, 2)
	contains(t, p.exits(2, "-p", "--continue").Stderr, "another process")
	_ = run.Process.Signal(syscall.SIGTERM)
	equal(t, p.changed(result(t, run.exits(t, 130))), "A a.txt")
}

func TestLimitsThenContinue(t *testing.T) {
	t.Parallel()
	g := script.Serve(t, func(r *script.Request) script.Reply {
		switch last := r.Last(); {
		case strings.HasSuffix(last, "wait"):
			return hang
		case strings.HasPrefix(last[max(len(last)-7, 0):], "write "):
			return script.Greppy("write", last[len(last)-1:]+".txt", "x")
		}
		return done
	})
	p := newProject(t, g)
	got := p.task(5, "write a", "--max-turns", "1")
	equal(t, got.Get("[status,turns]").Raw, `["limit",1]`)
	contains(t, p.task(5, "wait", "--continue", "--deadline-secs", "1").Get("reason").Str, "deadline")
	got = p.task(0, "write b", "--continue", "--apply")
	equal(t, p.changed(got), "A a.txt A b.txt")

	// What the checkout has taken in is not proposed again.
	equal(t, p.changed(p.task(0, "write c", "--continue")), "A c.txt")

	path := filepath.Join(p.Store, "state/agent/sessions", got.Get("session_id").Str+".ndjson")
	p.sh(`sed -i.old '1s/"version":1/"version":2/' ` + path)
	contains(t, p.exits(3, "-p", "--continue").Stderr, "format 2")
}
