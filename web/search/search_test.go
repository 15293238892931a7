package search

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"greppy/schema"
	"greppy/web/policy"
)

const duckResults = `
<div class="result results_links result--ad"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1">Buy</a></div>
<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2F%3Fx%3D1&amp;rut=0">First <b>hit</b></a></h2>
  <a class="result__snippet">One &amp;
  two</a></div>
<div class="result web-result"><a class="result__a" href="https://b.test/">Second</a></div>
<div class="result web-result"><a class="result__a" href="https://b.test/">Second again</a></div>
<div class="result web-result"><a class="result__a" href="javascript:void(0)">No page</a></div>`

func TestSearch(t *testing.T) {
	for _, c := range []struct {
		name    string
		searxng bool
		status  int
		body    string
		want    string
	}{
		{"results", false, 200, duckResults, "[First hit|https://a.test/?x=1|One & two][Second|https://b.test/|]"},
		{"none", false, 200, `<div class="no-results">No results.</div>`, ""},
		{"puzzle", false, 202, `<p>One moment</p>`, "exit 37"},
		{"puzzle with 200", false, 200, `<form id="challenge-form"></form>`, "exit 37"},
		{"another layout", false, 200, `<p>Hello</p>`, "exit 34"},
		{"results", true, 200, `{"results":[{"title":"T","url":"https://a.test/","content":"C"}],"unresponsive_engines":[["x","timeout"]]}`, "[T|https://a.test/|C]"},
		{"none", true, 200, `{"results":[],"unresponsive_engines":[]}`, ""},
		{"engines blocked", true, 200, `{"results":[],"unresponsive_engines":[["x","CAPTCHA"]]}`, "exit 37"},
		{"JSON is off", true, 403, `Forbidden`, "exit 37"},
		{"a proxy's page", true, 200, `<p>Checking your browser</p>`, "exit 34"},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("q") != "a&b c" || c.searxng && (r.URL.Path != "/searx/search" || r.FormValue("format") != "json") {
				t.Errorf("%s: asked for %s", c.name, r.URL)
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		engine := duckDuckGo(server.URL)
		if c.searxng {
			engine, _ = Choose(server.URL + "/searx/")
		}
		results, err := engine.Search(t.Context(), policy.NewGuard(), "a&b c")
		got := ""
		for _, r := range results {
			got += "[" + r.Title + "|" + r.URL + "|" + r.Snippet + "]"
		}
		if err != nil {
			got = fmt.Sprint("exit ", schema.ExitCode(err))
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q (%v), want %q", engine.name, c.name, got, err, c.want)
		}
		server.Close()
	}
}
