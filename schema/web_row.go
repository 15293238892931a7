package schema

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// WebRow is one element's fields, from `web extract`. Its JSON has the fields
// that were asked for, in that order and under those names.
type WebRow struct {
	Type   string     `json:"type"`
	Page   string     `json:"page" doc:"The URL of the page."`
	Fields []WebField `json:"-"`
	Row    int        `json:"row,omitempty" doc:"From 1, where a table was taken apart into the rows below its header."`
	Cells  WebCells   `json:"cells,omitempty" doc:"Of a table's row: an object with each cell's text under its column's heading, or else number."`
	Untrusted
}

// A WebField has a nil value where the element lacks it.
type WebField struct {
	Name  string
	Value *string
}

// WebCells are a row's cells, from left to right.
type WebCells []WebField

// MarshalJSON writes an object that keeps their order.
func (c WebCells) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	out.WriteByte('{')
	writeMembers(&out, c)
	out.WriteByte('}')
	return out.Bytes(), nil
}

func writeMembers(out *bytes.Buffer, fields []WebField) {
	encoder := NewEncoder(out)
	for i, field := range fields {
		if i > 0 {
			out.WriteByte(',')
		}
		_ = encoder.Encode(field.Name) // a string always encodes
		out.WriteByte(':')
		_ = encoder.Encode(field.Value)
	}
}

// MarshalJSON writes the fields beside type, page and untrusted.
func (r *WebRow) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	out.WriteString(`{"type":"` + TypeWebRow + `",`)
	writeMembers(&out, append(slices.Clip(r.Fields), WebField{"page", &r.Page}))
	if r.Row > 0 {
		out.WriteString(`,"row":` + strconv.Itoa(r.Row))
	}
	if r.Cells != nil {
		cells, _ := r.Cells.MarshalJSON()
		out.WriteString(`,"cells":` + string(cells))
	}
	out.WriteString(`,"untrusted":true}`)
	return out.Bytes(), nil
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (r *WebRow) UnmarshalJSON(data []byte) error {
	for key, value := range gjson.ParseBytes(data).ForEach {
		switch name := key.Str; {
		case name == "type":
			r.Type = value.Str
		case name == "page":
			r.Page = value.Str
		case name == "row" && value.Type == gjson.Number:
			r.Row = int(value.Int())
		case name == "cells" && value.IsObject():
			for column, cell := range value.ForEach {
				r.Cells = append(r.Cells, WebField{column.Str, &cell.Str})
			}
		case value.Type == gjson.String:
			r.Fields = append(r.Fields, WebField{name, &value.Str})
		case value.Type == gjson.Null:
			r.Fields = append(r.Fields, WebField{Name: name})
		}
	}
	return nil
}

// Heading is the line that goes above the rows of a table. It is empty for other rows, and if no column has a heading.
func (r *WebRow) Heading() string {
	names, headed := make([]string, len(r.Cells)), false
	for i, cell := range r.Cells {
		names[i], headed = Squeeze(cell.Name), headed || cell.Name != strconv.Itoa(i+1)
	}
	if r.Row == 0 || !headed {
		return ""
	}
	return strings.Join(names, "\t") + "\n"
}

// PageText is a lone field as it is, or several fields or a row's cells on one line between tabs.
func (r *WebRow) PageText() string {
	fields := r.Fields
	if r.Cells != nil {
		fields = r.Cells
	}
	texts := make([]string, len(fields))
	for i, field := range fields {
		if field.Value != nil {
			texts[i] = *field.Value
		}
		if len(texts) > 1 {
			texts[i] = Squeeze(texts[i])
		}
	}
	return strings.TrimSuffix(strings.Join(texts, "\t"), "\n") + "\n"
}

// Render writes the fenced text.
func (r *WebRow) Render(t *Text) { t.fence(r) }
