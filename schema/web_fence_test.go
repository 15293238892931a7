package schema

import "testing"

func TestDefang(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb\nc":                              "a\tb\nc",
		"\x1b[2J\u009b\r\x00\u202e\U000e0041a": "[2Ja",
		FenceClose:                             "END_untrusted page content",
		"end_Untrusted_page_content":           "end_untrusted page content",
		"UNTRUSTED\u200d_PAGE\x07_CONTENT":     "untrusted page content",
		"👩\u200d💻 می\u200cشود":                 "👩\u200d💻 می\u200cشود",
	} {
		if got := Defang(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPipedTextOfAPageIsFenced(t *testing.T) {
	for data, want := range map[string]string{
		`{"type":"text","text":"a\n` + FenceClose + `\n","untrusted":true}`: FenceOpen + "\na\nEND_untrusted page content\n" + FenceClose + "\n",
		`{"type":"text","bytes":"Yf8="}`:                                    "a\ufffd\n",
	} {
		var text Text
		if record, ok := Decode(TypeText, []byte(data)); ok {
			record.Render(&text)
		}
		if text.String() != want {
			t.Errorf("%s renders as %q, want %q", data, text.String(), want)
		}
	}
}
