package records

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestExpression(t *testing.T) {
	record := gjson.Parse(`{"file":"src/a b.go","line":10,"test":false,"hint":"","price":"9","none":null,
		"url":"/x?a=1","data":{"tags":["x","y"]},"attr:data-*":"v","symbol":"Mailer::send"}`)
	for text, want := range map[string]bool{
		`line=10`: true, `line=10.0`: true, `line>9`: true, `line>=10 line<=10`: true, `line<10`: false, `line != 10`: false,
		`line>abc`: false, `price<10`: true, `file>10`: false, `file>a`: true, `line>-1`: true,
		`test=false`: true, `test!=true`: true, `test=false line=1`: false, `none=null`: true,
		`absent=1`: false, `absent!=1`: false, `absent~/.*/`: false, `absent<1`: false,
		`file="src/a b.go"`: true, `file='src/a b.go'`: true, `hint=""`: true, `url=/x?a=1`: true, `symbol=Mailer::send`: true,
		`file~/A B/i`: true, `file~/A B/`: false, `file~/^src\/a/ line=10`: true, `file~/c[/]a/`: true,
		`data.tags.1=y`: true, `.line==10`: true, `attr:data-*=v`: true, `l*=10`: false,
	} {
		if e, err := parseExpression(text); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := e.holds(record); got != want {
			t.Errorf("%s is %v", text, got)
		}
	}
	for _, text := range []string{``, `line`, `line=`, `=1`, `a="x`, `a~x`, `a~/(/`, `a~/src/main/`, `a=1 and b=2`, `a=~/x/`, `a!~/x/`} {
		if _, err := parseExpression(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
