package transcript

import (
	"encoding/json"
	"strings"
	"testing"

	"greppy/schema"
)

// FuzzLines checks that a transcript that opens can be shown, and sent to the model again.
func FuzzLines(f *testing.F) {
	f.Add(`{"type":"task","text":"fix\nit"}
{"type":"message","message":{"role":"user","content":[{"type":"text","text":"a"}]},"replaces":true}
{"type":"tool_start","id":"a","args":["read"]}
{"type":"tool_finish","id":"a","output":"x"}
{"type":"turn_complete","usage":{"input_tokens":1}}
{"type":"model","model":"m"}
{"type":"result","status":"completed"}`)
	f.Fuzz(func(t *testing.T, lines string) {
		var read Transcript
		for line := range strings.Lines(lines) {
			if read.take([]byte(line), false) != nil {
				return
			}
		}
		for _, event := range read.Events {
			event.Render(new(schema.Text))
		}
		if _, err := json.Marshal(read.History); err != nil {
			t.Errorf("the conversation cannot be resumed: %v", err)
		}
	})
}
