package agent_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	script "greppy/filters/agent/gatewaytest"
	"greppy/schema/limits"
)

func (p project) serve() (server *process, id, socket string) {
	p.t.Helper()
	server = p.start("agent", "serve")
	eventually(p.t, "the socket", func() bool {
		listed := gjson.Parse(p.sh("greppy agent sessions list --json"))
		id, socket = listed.Get("session_id").Str, listed.Get("socket").Str
		return socket != ""
	})
	return server, id, socket
}

// wire is a client that knows only the protocol.
type wire struct {
	net.Conn
	lines *bufio.Reader
}

func dial(t *testing.T, socket string) wire {
	t.Helper()
	conn, err := net.Dial("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return wire{conn, bufio.NewReader(conn)}
}

func (w wire) ask(line string) gjson.Result {
	fmt.Fprintln(w, line)
	answer, _ := w.lines.ReadString('\n')
	return gjson.Parse(answer)
}

func request(method, params string) string {
	return `{"jsonrpc":"2.0","id":"x","method":"` + method + `","params":` + params + `}`
}

func TestServeAndItsClients(t *testing.T) {
	t.Parallel()
	g := script.New(t, script.Greppy("write", "a.txt", "x"), done, hang, hang, script.Say("Still here."))
	p := newProject(t, g)
	server, id, socket := p.serve()
	attached := p.Command("agent", "attach", id, "--json")
	stream, _ := attached.StdoutPipe()
	if err := attached.Start(); err != nil {
		t.Fatal(err)
	}
	events := bufio.NewReader(stream)
	first, _ := events.ReadString('\n')
	equal(t, gjson.Get(first, "socket").Str, socket)

	contains(t, p.exits(0, "agent", "send", id, "write a").Stdout, "Done.", "a.txt | 1 +", "refs/greppy/agent/"+id)
	info, _ := os.Stat(socket)
	equal(t, info.Mode(), os.ModeSocket|0o600)

	sender := p.start("agent", "send", id, "wait")
	awaitRequests(t, g, 3)
	contains(t, p.exits(0, "agent", "interrupt", id).Stdout, "interrupted")
	sender.exits(t, 130)
	sender = p.start("agent", "send", id, "wait again")
	awaitRequests(t, g, 4)
	_ = sender.Process.Signal(syscall.SIGINT)
	sender.exits(t, 130)
	equal(t, result(t, p.exits(0, "agent", "send", id[:9], "there?", "--json").Stdout).Get("answer").Str, "Still here.")

	p.exits(0, "agent", "quit", id)
	contains(t, server.exits(t, 0), id, socket)
	rest, _ := io.ReadAll(events)
	equal(t, attached.Wait(), nil)
	equal(t, gjson.GetBytes(rest, `..#(type=="result")#.status`).Raw, `["completed","cancelled","cancelled","completed"]`)
	contains(t, p.exits(2, "agent", "send", id, "late").Stderr, "not being served")
}

func TestProtocolAndLimits(t *testing.T) {
	t.Parallel()
	g := script.New(t, hang)
	server, id, socket := newProject(t, g).serve()
	describe := request("session/describe", "{}")
	w := dial(t, socket)
	equal(t, w.ask(describe).Get("[id,result.session_id,result.status]").Raw, `["x","`+id+`","idle"]`)
	for line, want := range map[string]string{
		`{"jsonrpc"`:                           `[null,-32700]`,
		`[]`:                                   `[null,-32600]`,
		`{"id":1,"method":"session/quit"}`:     `[null,-32600]`,
		request("turn/fly", "{}"):              `["x",-32601]`,
		request("turn/start", `{"prompt":""}`): `["x",-32602]`,
	} {
		equal(t, w.ask(line).Get("[id,error.code]").Raw, want)
	}
	notification := `{"jsonrpc":"2.0","method":"turn/interrupt"}`
	equal(t, w.ask(notification+"\n["+describe+","+notification+",7]").Get("#.id").Raw, `["x",null]`)

	start := request("turn/start", `{"prompt":"wait"}`)
	for turn := range int64(1 + limits.AgentQueuedTurns) {
		equal(t, w.ask(start).Get("result.turn_id").Int(), turn+1)
	}
	equal(t, w.ask(start).Get("error.code").Int(), -32001)
	equal(t, w.ask(request("turn/interrupt", `{"turn_id":3}`)).Get("result.interrupted").Bool(), true)
	equal(t, w.ask(describe).Get("result.queued").Int(), limits.AgentQueuedTurns-1)

	equal(t, w.ask(describe+strings.Repeat(" ", limits.AgentLineBytes-len(describe))).Get("id").Str, "x")
	contains(t, w.ask(strings.Repeat("x", limits.AgentLineBytes+1)).Raw, "at most")
	for range limits.AgentClients {
		w = dial(t, socket)
		equal(t, w.ask(describe).Get("id").Str, "x")
	}
	equal(t, dial(t, socket).ask(describe).Get("error.code").Int(), -32002)

	// Each turn that was accepted ends in a result.
	awaitRequests(t, g, 1)
	fmt.Fprintf(w, "%s\n%s\n", request("session/subscribe", "{}"), request("session/quit", "{}"))
	rest, _ := io.ReadAll(w.lines)
	equal(t, strings.Count(string(rest), `"status":"cancelled"`), limits.AgentQueuedTurns)
	server.exits(t, 0)
}
