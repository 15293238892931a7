// Package gatewaytest is a scripted server of the Messages API for tests. It listens on a
// loopback port of its own, streams its replies in small pieces, and fails the test on a
// request that the real API would refuse.
//
//	g := gatewaytest.New(t, gatewaytest.Greppy("read", "Open"), gatewaytest.Say("Done."))
//	repo.Env = append(repo.Env, g.Env()...)
package gatewaytest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"greppy/filters/agent/messages"
)

// Model is the name under which the gateway lists its model.
const Model = "scripted"

// T is the part of testing.TB that a gateway needs, so that a benchmark can have one too.
type T interface {
	Errorf(format string, args ...any)
	Cleanup(func())
}

// Gateway is a running server.
type Gateway struct {
	URL string

	t        T
	reply    func(*Request) Reply
	mutex    sync.Mutex
	requests []*Request
	calls    int              // numbers the ids of tool calls
	thinking []messages.Block // as sent
}

// New serves the replies in order. One more request than there are replies fails the test.
func New(t T, script ...Reply) *Gateway {
	return Serve(t, func(r *Request) Reply {
		if r.Number >= len(script) {
			t.Errorf("request %d is beyond the script; it ends with: %s", r.Number+1, r.Last())
			return Fail(http.StatusBadRequest, "invalid_request_error", "the script has ended")
		}
		return script[r.Number]
	})
}

// Serve answers each request with what the function returns. It may block, and is called
// concurrently if the clients are concurrent.
func Serve(t T, reply func(*Request) Reply) *Gateway {
	g := &Gateway{t: t, reply: reply}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", g.message)
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"data":[{"type":"model","id":%q}],"has_more":false}`, Model)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	g.URL = server.URL
	return g
}

// Env points greppy at the gateway.
func (g *Gateway) Env() []string {
	return []string{messages.EndpointEnv + "=" + g.URL, messages.ModelEnv + "=" + Model}
}

// Requests returns the requests for messages so far.
func (g *Gateway) Requests() []*Request {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return slices.Clone(g.requests)
}

func (g *Gateway) message(w http.ResponseWriter, in *http.Request) {
	request := &Request{Header: in.Header, Arrived: time.Now()}
	var err error
	if request.Body, err = io.ReadAll(in.Body); err != nil {
		return // the client has gone
	}
	err = request.parse()
	g.mutex.Lock()
	request.Number = len(g.requests)
	g.requests = append(g.requests, request)
	if err == nil {
		err = request.check(g.thinking)
	}
	g.mutex.Unlock()
	if err != nil {
		g.t.Errorf("request %d is not valid: %v", request.Number+1, err)
		Fail(http.StatusBadRequest, "invalid_request_error", err.Error()).write(w, in, request)
		return
	}
	g.stamp(g.reply(request)).write(w, in, request)
}

// stamp gives the calls their ids, and notes the thinking that must come back.
func (g *Gateway) stamp(reply Reply) Reply {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	reply.Blocks = slices.Clone(reply.Blocks)
	for i, block := range reply.Blocks {
		switch block.Type() {
		case messages.TypeToolUse:
			g.calls++
			reply.Blocks[i] = messages.Block{
				"type": block["type"], "name": block["name"], "input": block["input"],
				"id": json.RawMessage(fmt.Sprintf(`"toolu_%04d"`, g.calls)),
			}
		case "thinking", "redacted_thinking":
			g.thinking = append(g.thinking, block)
		}
	}
	return reply
}
