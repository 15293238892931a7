package records

import (
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzExpression(f *testing.F) {
	for _, seed := range []string{"test=true line>=10", `symbol~/^a\/b/i`, `a.b!="x y"`, "a~/(/", "*=1", "@this=1", `a="`} {
		f.Add(seed, `{"test":true,"line":10,"symbol":"A/b","a":{"b":[1]}}`)
	}
	f.Fuzz(func(t *testing.T, text, record string) {
		e, err := parseExpression(text)
		if err != nil {
			return
		}
		e.holds(gjson.Parse(record))
		if len(e.Terms) > 0 && e.holds(gjson.Parse("{}")) {
			t.Errorf("%q matches a record without fields", text)
		}
	})
}
