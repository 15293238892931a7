package query

import "testing"

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"@1", "css=.a > b", `text="Sign \"in\""`, "text~/a\\/b/i", `role=button name="OK"`, "xpath=//a[@x='1']", "~/(/", "\xff="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if q, err := Parse(source); (q == nil) == (err == nil) {
			t.Errorf("Parse(%q) = %v, %v", source, q, err)
		}
		if text, err := ParseText(source); (text == nil) == (err == nil) {
			t.Errorf("ParseText(%q) = %v, %v", source, text, err)
		}
	})
}
