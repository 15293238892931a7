package agent_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	script "greppy/filters/agent/gatewaytest"
	"greppy/filters/agent/messages"
	"greppy/schema"
)

func TestPassingFaultsAreRetried(t *testing.T) {
	t.Parallel()
	limited := script.Fail(429, "rate_limit_error", "slow down")
	limited.RetryAfter = "1"
	overloaded, dropped := script.Greppy("write", "never.txt", "x"), script.Say("Half a")
	overloaded.ErrorType, dropped.Drop = "overloaded_error", true
	g := script.New(t, overloaded, limited, script.Fail(500, "api_error", ""), script.Fail(529, "overloaded_error", ""), script.Greppy("read", "greet"), dropped, done)
	stream := newProject(t, g).exits(0, "-p", "task", "--json").Stdout
	equal(t, result(t, stream).Get("[answer,turns,proposal_ref]").Raw, `["Done.",2,""]`)
	equal(t, gjson.Get(stream, `..#(type=="error")#.retrying`).Raw, "[true,true,true,true,true]")
	requests := g.Requests()
	equal(t, string(requests[4].Body), string(requests[0].Body))
	if waited := requests[2].Arrived.Sub(requests[1].Arrived); waited < time.Second {
		t.Errorf("retry-after was 1, and it waited %s", waited)
	}
}

func TestLastingFaultsSaveTheWork(t *testing.T) {
	t.Parallel()
	later := script.Fail(429, "rate_limit_error", "quota")
	later.RetryAfter = time.Now().Add(5 * time.Hour).UTC().Format(http.TimeFormat)
	for name, c := range map[string]struct {
		reply          script.Reply
		code, requests int
		reason         string
	}{
		"bad request":    {script.Fail(400, "invalid_request_error", "no good"), 3, 2, "no good"},
		"unknown model":  {script.Fail(404, "not_found_error", "model: x"), 2, 2, "model: x"},
		"down for good":  {script.Fail(503, "api_error", "down"), 3, 9, "HTTP 503"},
		"a long wait":    {later, 3, 2, "asks for a wait"},
		"in mid-stream":  {script.Reply{ErrorType: "permission_error", ErrorMessage: "barred"}, 3, 2, "barred"},
		"refusal":        {script.Greppy("write", "b.txt", "x").Stopping("refusal"), 3, 2, "refused"},
		"unknown reason": {script.Say("Hm").Stopping("eclipse"), 3, 2, "eclipse"},
		"empty calls":    {script.Greppy(), 5, 5, "repeated or empty"},
	} {
		t.Run(name, func(t *testing.T) {
			g := script.Serve(t, func(r *script.Request) script.Reply {
				if r.Number == 0 {
					return script.Greppy("write", "a.txt", "x")
				}
				return c.reply
			})
			p := newProject(t, g)
			got := p.task(c.code, "task", "--apply")
			contains(t, got.Get("reason").Str, c.reason)
			equal(t, len(g.Requests()), c.requests)
			equal(t, p.changed(got), "A a.txt")
			equal(t, p.sh("git status --short"), "")
		})
	}
}

// The gateway itself checks that thinking comes back unchanged, and that every call is answered.
func TestThinkingStopReasonsAndCaching(t *testing.T) {
	t.Parallel()
	redacted := messages.NewBlock("redacted_thinking", "data", "c2VjcmV0")
	first := script.Blocks(script.Thinking("Let me <see> \"é\"\n", "c2ln"), redacted, script.Thinking("", "b21pdHRlZA=="), script.Args("read", "greet"))
	first.Usage = schema.Usage{InputTokens: 5, CacheReadTokens: 700, CacheWriteTokens: 30, OutputTokens: 9}
	g := script.New(t, first,
		script.Blocks(script.Args("write", "whole.txt", "x"), script.RawCall("greppy", `{"args":["write","cut.txt","ha`)).Stopping("max_tokens"),
		script.Blocks(script.RawCall("greppy", `[1]`), script.Call("bash", map[string]any{}), script.Args("-p", "again")),
		script.Say("One, ").Stopping("pause_turn"),
		script.Say("two, ").Stopping("max_tokens"),
		script.Say("three.").Stopping("stop_sequence"))
	p := newProject(t, g)
	got := p.task(0, "task")
	equal(t, got.Get("answer").Str, "One, two, three.")
	equal(t, got.Get("usage.[cache_read_input_tokens,cache_creation_input_tokens,output_tokens]").Raw, "[700,30,59]")
	equal(t, p.changed(got), "A whole.txt")
	r := g.Requests()
	equal(t, r[5].Get("messages.1.content.#.type").Raw, `["thinking","redacted_thinking","thinking","tool_use"]`)
	contains(t, r[2].Results()[1], "token limit")
	contains(t, r[3].Last(), "not a JSON object", `no tool "bash"`, "cannot start another")
	equal(t, r[4].Get("messages.@reverse.0.role").Str, "assistant")
	for _, path := range []string{"system.0", "messages.2.content.0", "messages.4.content.1"} {
		equal(t, r[2].Get(path+".cache_control.type").Str, "ephemeral")
	}
}

func TestCompaction(t *testing.T) {
	t.Parallel()
	nearlyFull := script.Greppy("read", "greet")
	nearlyFull.Usage.InputTokens = 170000
	g := script.New(t,
		nearlyFull, script.Say("first summary"),
		script.Greppy("read", "main"), script.Fail(400, "invalid_request_error", "prompt is too long: 3 tokens > 2 maximum"), script.Say("second summary"),
		script.Say("Well,").Stopping("model_context_window_exceeded"), script.Say("third summary"),
		script.Say(" done."), done)
	p := newProject(t, g)
	equal(t, p.task(0, "the task").Get("answer").Str, "Well, done.")
	p.task(0, "more", "--continue")
	for request, summary := range map[int]string{2: "first summary", 5: "second summary", 7: "third summary", 8: "third summary"} {
		contains(t, g.Requests()[request].Messages[0].Text(), "the task", summary)
	}
	equal(t, len(g.Requests()[8].Messages), 3)
}

func TestBadSetUpIsReportedBeforeAnyWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, script.New(t))
	locked := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/dead/v1/models" {
			panic(http.ErrAbortHandler)
		}
		http.Error(w, "bad key", http.StatusUnauthorized)
	}))
	defer locked.Close()
	for message, args := range map[string][]string{
		"no gateway answers":     {"task", "--endpoint", locked.URL + "/dead"},
		"GREPPY_API_KEY":         {"task", "--endpoint", locked.URL},
		"http:// or https://":    {"task", "--endpoint", "no-scheme"},
		"needs a TASK":           {" "},
		"quote it":               {"two", "words"},
		"nothing came on stdin":  {"task", "-"},
		"at least 1":             {"task", "--max-turns", "0"},
		"no flag --frob":         {"task", "--frob"},
		"no session to continue": {"--continue"},
		"there is no session":    {"--resume", "../x"},
		"not in a git":           {"task", "--root", ".."},
	} {
		contains(t, p.exits(2, append([]string{"-p"}, args...)...).Stderr, message)
	}
	equal(t, p.task(2, "task", "--endpoint", locked.URL).Get("status").Str, "error")
	contains(t, p.Shell("GREPPY_MODEL= greppy -p task").Stderr, "--model")
	contains(t, p.exits(2, "agent").Stderr, "needs a terminal")
	contains(t, p.exits(2, "agent", "apply", "nope").Stderr, "no proposal")
	contains(t, p.exits(0, "-p", "--help").Stdout, "GREPPY_ENDPOINT", "greppy -p \"")
	contains(t, p.exits(0, "agent", "doctor").Stdout, ", model "+script.Model)
	equal(t, p.sh("greppy agent sessions list; git for-each-ref refs/greppy"), "no sessions")
}

func TestAWorktreeThatCannotBeMadeEndsTheRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, script.New(t, script.Greppy("write", "a.txt", "x")))
	p.sh("echo 'notes.txt filter=broken' > .gitattributes; git config filter.broken.clean cat; git config filter.broken.smudge false; git config filter.broken.required true")
	got := p.task(3, "task")
	contains(t, got.Get("reason").Str, "cannot make the agent's worktree", "notes.txt")
	equal(t, got.Get("proposal_ref").Str, "")
}

func TestHTTPS(t *testing.T) {
	if t.Parallel(); runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE is for Linux")
	}
	g := script.New(t, done)
	target, _ := url.Parse(g.URL)
	secure := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(target))
	defer secure.Close()
	p := newProject(t, g)
	contains(t, p.exits(2, "-p", "task", "--endpoint", secure.URL).Stderr, "certificate")
	trusted := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(trusted, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	p.Env = append(p.Env, "SSL_CERT_FILE="+trusted)
	equal(t, strings.HasPrefix(p.exits(0, "-p", "task", "--endpoint", secure.URL+"/v1/").Stdout, "Done."), true)
}
