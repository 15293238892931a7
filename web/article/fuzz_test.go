package article

import (
	"strings"
	"testing"

	"greppy/schema"
)

func FuzzPage(f *testing.F) {
	f.Add(`<title>t</title><base href=/b/><main><h2><button>word</button><a href="#a">¶</a></h2><p>a_b <img src=i alt=x>
<table><tr><th>h<tr><td><ul><li>word</ul><pre>a
b</pre></table><table><tr><td><pre>word</pre></table></main>`, uint8(40))
	f.Fuzz(func(t *testing.T, body string, budget uint8) {
		page, err := From("http://localhost/", "text/html", body)
		if err != nil {
			return
		}
		room := len("…") + int(budget)
		for _, passage := range Passages("word", []*schema.WebDocument{page}, room, strings.Fields) {
			if room -= len(passage.Text); room < 0 {
				t.Errorf("the passages are %d bytes over the budget", -room)
			}
		}
	})
}
