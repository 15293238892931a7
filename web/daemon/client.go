package daemon

import (
	"encoding/json"
	"errors"
	"net"
	"time"

	"greppy/schema"
	"greppy/schema/limits"
)

// A Client is one connection to the runtime.
type Client struct {
	conn net.Conn
	in   *json.Decoder
}

// Dial connects to the runtime in dir. It fails if there is none, or it is on its way out.
func Dial(dir string) (*Client, error) {
	conn, err := net.Dial("unix", Socket(dir))
	if err != nil {
		return nil, err
	}
	c := &Client{conn, json.NewDecoder(conn)}
	// The greeting is the runtime's promise not to go idle under this connection.
	_ = conn.SetDeadline(time.Now().Add(limits.WebStepTimeout))
	if err := c.in.Decode(new(Reply)); err != nil {
		conn.Close()
		return nil, err
	}
	return c, nil
}

// Close lets go of the session.
func (c *Client) Close() { c.conn.Close() }

// Do sends a request. With the runtime's own error it returns the reply too, for its evidence.
func (c *Client) Do(request Request) (reply Reply, err error) {
	// The runtime keeps each step's deadline; this one is for a runtime that has hung.
	_ = c.conn.SetDeadline(time.Now().Add(request.Timeout + limits.WebQueueTimeout + 2*limits.WebStartTimeout))
	if err = json.NewEncoder(c.conn).Encode(request); err == nil {
		err = c.in.Decode(&reply)
	}
	if err != nil {
		return Reply{}, schema.Errorf(schema.ExitWebWorker, "the runtime stopped answering (%w); its tabs may be gone", err).Try("greppy web open URL")
	}
	if f := reply.Failure; f != nil {
		return reply, &schema.Error{Code: f.Code, Cause: errors.New(f.Message), Next: f.Next}
	}
	return reply, nil
}
