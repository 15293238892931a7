package serve

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"

	"greppy/schema"
	"greppy/schema/limits"
)

// Client is a connection to a served session. Only Notify may be called concurrently.
type Client struct {
	net.Conn
	lines   *json.Decoder
	pending []json.RawMessage // events that came ahead of a response
}

// Dial connects to a session's socket.
func Dial(socket string) (*Client, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, fmt.Errorf("the session does not answer: %w", err)
	}
	return &Client{Conn: conn, lines: json.NewDecoder(conn)}, nil
}

func (c *Client) write(request envelope) error {
	line := raw(request)
	if len(line) > limits.AgentLineBytes {
		return errTooLong
	}
	_, err := c.Write(append(line, '\n'))
	return err
}

// Notify sends a request that wants no response.
func (c *Client) Notify(method string, params any) error {
	return c.write(envelope{Version: version, Method: method, Params: raw(params)})
}

// Call sends a request, and decodes its result.
func (c *Client) Call(method string, params, result any) error {
	// A server that has turned us away says why, though the write fails.
	unsent := c.write(envelope{Version: version, ID: raw(1), Method: method, Params: raw(params)})
	if errors.Is(unsent, errTooLong) {
		return unsent
	}
	for {
		var response envelope
		switch err := c.lines.Decode(&response); {
		case err != nil:
			return fmt.Errorf("the session hung up: %w", cmp.Or(unsent, err))
		case response.Method == Event:
			c.pending = append(c.pending, response.Params)
		case response.Error != nil:
			return response.Error
		default:
			return json.Unmarshal(response.Result, result)
		}
	}
}

// Next returns the next event after Subscribe, or io.EOF when the session has ended.
func (c *Client) Next() (turn int, event schema.Record, err error) {
	for event == nil {
		var notice envelope
		if len(c.pending) > 0 {
			notice.Params, c.pending = c.pending[0], c.pending[1:]
		} else if err := c.lines.Decode(&notice); err != nil {
			return 0, nil, err
		}
		var params EventParams
		if json.Unmarshal(notice.Params, &params) == nil {
			turn, event = params.ID, schema.DecodeAgentEvent(params.Event)
		}
	}
	return turn, event, nil
}
