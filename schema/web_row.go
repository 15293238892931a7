package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// WebRow is one element's fields, from `web extract`. Its JSON has the fields
// that were asked for, in that order and under those names.
type WebRow struct {
	Type   string     `json:"type"`
	Page   string     `json:"page" doc:"The URL of the page."`
	Fields []WebField `json:"-"`
	Untrusted
}

// A WebField has a nil value where the element lacks it.
type WebField struct {
	Name  string
	Value *string
}

// MarshalJSON writes the fields beside type, page and untrusted.
func (r *WebRow) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := NewEncoder(&out)
	out.WriteString(`{"type":"` + TypeWebRow + `"`)
	for _, field := range append(slices.Clip(r.Fields), WebField{"page", &r.Page}) {
		out.WriteByte(',')
		_ = encoder.Encode(field.Name) // a string always encodes
		out.WriteByte(':')
		_ = encoder.Encode(field.Value)
	}
	out.WriteString(`,"untrusted":true}`)
	return out.Bytes(), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *WebRow) UnmarshalJSON(data []byte) error {
	in := json.NewDecoder(bytes.NewReader(data))
	if _, err := in.Token(); err != nil {
		return err
	}
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return err
		}
		var value any
		if err := in.Decode(&value); err != nil {
			return err
		}
		name, _ := key.(string)
		switch text, isText := value.(string); {
		case name == "type":
			r.Type = text
		case name == "page":
			r.Page = text
		case isText:
			r.Fields = append(r.Fields, WebField{name, &text})
		case value == nil:
			r.Fields = append(r.Fields, WebField{Name: name})
		}
	}
	return nil
}

// PageText is a lone field as it is, or several on one line between tabs.
func (r *WebRow) PageText() string {
	cells := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		if field.Value != nil {
			cells[i] = *field.Value
		}
		if len(cells) > 1 {
			cells[i] = Squeeze(cells[i])
		}
	}
	return strings.TrimSuffix(strings.Join(cells, "\t"), "\n") + "\n"
}

// Render writes the fenced text.
func (r *WebRow) Render(t *Text) { t.fence(r) }
