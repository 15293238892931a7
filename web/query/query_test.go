package query

import (
	"fmt"
	"testing"
)

func TestParse(t *testing.T) {
	for source, want := range map[string]string{
		`css=.a > b`:                   `css .a > b`,
		`a[href="x=y"]`:                `css a[href="x=y"]`,
		`textarea`:                     `css textarea`,
		`text-box > p`:                 `css text-box > p`,
		`xpath=//a[@id="x"]`:           `xpath //a[@id="x"]`,
		`//a`:                          `xpath //a`,
		`id=a b`:                       `id a b`,
		`tag=h1`:                       `tag h1`,
		`text=Sign in`:                 `text  part(Sign in)`,
		`text=css=a`:                   `text  part(css=a)`,
		`text==`:                       `text  part(=)`,
		`text="Save"`:                  `text  whole(Save)`,
		`text="a" or b`:                `text  part("a" or b)`,
		`text=');alert(1)//`:           `text  part(');alert(1)//)`,
		`text~/a/b+/i`:                 `text  regex(a/b+)i`,
		`role=Button`:                  `role button`,
		`role=button name=Save as`:     `role button part(Save as)`,
		`role=button[name="Save"]`:     `role button whole(Save)`,
		`role=link name~/^next$/i`:     `role link regex(^next$)i`,
		`role=link name=a[name=b] [c]`: `role link part(a[name=b] [c])`,
		`@12`:                          `ref 12`,
	} {
		q, err := Parse(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		got := q.Kind + " " + q.Value
		if q.Ref > 0 {
			got += fmt.Sprint(q.Ref)
		}
		if q.Text != nil {
			got += fmt.Sprintf(" %s(%s)%s", q.Text.Mode, q.Text.Value, q.Text.Flags)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, source := range []string{"", " ", "css=", "text=", "text~a", "text~/a/x", "role=", "role=a b", "label=x", "@", "@0", "@x", "@99999999999999999999"} {
		if q, err := Parse(source); err == nil {
			t.Errorf("%q parsed as %+v", source, q)
		}
	}
}

func TestParseText(t *testing.T) {
	for source, mode := range map[string]string{"/docs/": "part", `"Home"`: "whole", `~/a\d/i`: "regex"} {
		if got, err := ParseText(source); err != nil || got.Mode != mode || got.String() != source {
			t.Errorf("%s: got %+v, %v", source, got, err)
		}
	}
}
