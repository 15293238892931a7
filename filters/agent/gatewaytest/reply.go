package gatewaytest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"greppy/filters/agent/messages"
	"greppy/schema"
)

// Reply is one scripted answer.
type Reply struct {
	Blocks     []messages.Block
	StopReason string // by default tool_use if there are calls, else end_turn
	// Usage is by default a token for every four bytes of the request, and 10 of output.
	Usage schema.Usage

	// Status, if not 0, is sent in place of a stream, with the error below.
	Status     int
	RetryAfter string
	// ErrorType without a Status is an error event that follows the blocks.
	ErrorType, ErrorMessage string
	// Drop ends the connection after the blocks, and Hang keeps it open until the client leaves.
	Drop, Hang bool
}

// Say is a final answer.
func Say(text string) Reply { return Blocks(messages.Text(text)) }

// Blocks is a reply of those blocks.
func Blocks(blocks ...messages.Block) Reply { return Reply{Blocks: blocks} }

// Greppy is a reply that calls greppy once.
func Greppy(args ...string) Reply { return Blocks(Args(args...)) }

// Args is a block that calls greppy.
func Args(args ...string) messages.Block { return Call("greppy", map[string]any{"args": args}) }

// Call is a block that calls any tool.
func Call(name string, input any) messages.Block {
	return messages.NewBlock(messages.TypeToolUse, "name", name, "input", input)
}

// RawCall is a call whose input is streamed as given, though it be broken JSON.
func RawCall(name, input string) messages.Block {
	block := Call(name, nil)
	block["input"] = json.RawMessage(input)
	return block
}

// Thinking is a thinking block.
func Thinking(text, signature string) messages.Block {
	return messages.NewBlock("thinking", "thinking", text, "signature", signature)
}

// Fail is an HTTP error that may be retried at once.
func Fail(status int, errorType, message string) Reply {
	return Reply{Status: status, ErrorType: errorType, ErrorMessage: message, RetryAfter: "0"}
}

// Stopping returns the reply with another stop reason.
func (r Reply) Stopping(reason string) Reply {
	r.StopReason = reason
	return r
}

type object = map[string]any

func (r Reply) write(w http.ResponseWriter, in *http.Request, request *Request) {
	failure := object{"type": "error", "error": object{"type": r.ErrorType, "message": r.ErrorMessage}}
	if r.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		if r.RetryAfter != "" {
			w.Header().Set("Retry-After", r.RetryAfter)
		}
		w.WriteHeader(r.Status)
		_ = json.NewEncoder(w).Encode(failure)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
		w.(http.Flusher).Flush()
	}
	usage := cmp.Or(r.Usage, schema.Usage{InputTokens: len(request.Body) / 4, OutputTokens: 10})
	opening := usage
	opening.OutputTokens = 1
	send("message_start", object{"message": object{
		"id": fmt.Sprintf("msg_%04d", request.Number), "type": "message", "role": messages.Assistant, "model": request.Get("model").Str,
		"content": []any{}, "stop_reason": nil, "stop_sequence": nil, "usage": opening,
	}})
	reason := messages.StopEndTurn
	for i, block := range r.Blocks {
		start, deltas := stream(block)
		send("content_block_start", object{"index": i, "content_block": start})
		send("ping", object{})
		for _, delta := range deltas {
			send("content_block_delta", object{"index": i, "delta": delta})
		}
		send("content_block_stop", object{"index": i})
		if block.Type() == messages.TypeToolUse {
			reason = messages.StopToolUse
		}
	}
	switch {
	case r.Hang:
		<-in.Context().Done()
	case r.Drop:
		panic(http.ErrAbortHandler)
	case r.ErrorType != "":
		send("error", failure)
	default:
		send("message_delta", object{
			"delta": object{"stop_reason": cmp.Or(r.StopReason, reason), "stop_sequence": nil},
			"usage": object{"output_tokens": usage.OutputTokens},
		})
		send("message_stop", object{})
	}
}

// stream splits a block into its empty start and its deltas.
func stream(block messages.Block) (start messages.Block, deltas []object) {
	pieces := func(kind, field, whole string) {
		for piece := range slices.Chunk([]rune(whole), max(7, len(whole)/20)) {
			deltas = append(deltas, object{"type": kind, field: string(piece)})
		}
	}
	switch block.Type() {
	case messages.TypeText:
		pieces("text_delta", "text", block.Get("text"))
		return messages.Text(""), deltas
	case "thinking":
		pieces("thinking_delta", "thinking", block.Get("thinking"))
		return Thinking("", ""), append(deltas, object{"type": "signature_delta", "signature": block.Get("signature")})
	case messages.TypeToolUse:
		deltas = []object{{"type": "input_json_delta", "partial_json": ""}}
		pieces("input_json_delta", "partial_json", string(block["input"]))
		return messages.NewBlock(messages.TypeToolUse, "id", block["id"], "name", block["name"], "input", object{}), deltas
	}
	return block, nil
}
