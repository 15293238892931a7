package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	u := browsing(t)
	u.run(`web do goto $SITE/app.html :: read $SITE/guide.html`).is(
		`source `+u.site.URL+`/guide.html "Pool guide"`,
		"# Pools", "",
		"A pool keeps connections open between requests. See [the app]("+u.site.URL+"/app.html).", "",
		"## Eviction", "", "An idle connection is evicted after ninety seconds.", "",
		"```go", "if idle > limit {", "\tconn.Close()", "", "}", "```", "",
		"## Options", "", "| Name | Meaning |", "|---|---|", `| size | a \| b |`, "",
		"Added by a script.",
	)
	u.run(`web assert --title Tasks`)
	u.run(`web read $SITE/slow`).has(`["apple", "pear"]`)
	u.run(`web do goto $SITE/guide.html :: extract 'text=the app' --fields href --json | web read - --json`).has(`"title":"Tasks"`)
}

// withEngine gives a user a SearXNG whose results are pages of a public site, and one of the local site.
func withEngine(t *testing.T, u *user) (public *site) {
	public = newSite(t)
	public.page("/cooking", "text/html", "<title>Soup</title><p>Simmer the lentils.")
	var results []string
	for _, url := range []string{public.URL + "/cooking", public.URL + "/guide.html", u.site.URL + "/account", public.URL + "/never"} {
		results = append(results, fmt.Sprintf(`{"title": "Title", "url": %q, "content": "Snippet"}`, url))
	}
	u.site.page("/search", "application/json", `{"results": [`+strings.Join(results, ",")+`]}`)
	u.Env = append(u.Env, public.asPublic(), "GREPPY_WEB_SEARCH_URL="+u.site.URL)
	return public
}

func TestSearchAndResearch(t *testing.T) {
	for name, newUser := range map[string]func(*testing.T, ...string) *user{"browser": browsing, "http": withoutBrowser} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			public := withEngine(t, u)
			u.run(`web search pool --limit 1`).is("Title", "  "+public.URL+"/cooking", "  Snippet")
			u.exits(1, `web research when are idle connections evicted --max-sources 1`).has("no passage in 1 page")
			if public.wasAsked("/guide.html") {
				t.Error("research read more than --max-sources")
			}
			u.run(`web research when are idle connections evicted --max-sources 3 --max-bytes 150`).
				has("source "+public.URL+"/guide.html", "## Eviction\nAn idle connection", "skipped "+u.site.URL).lacks("lentils", "A pool keeps")
			u.exits(36, `web search pool --json --limit 3 | web read - --json`).has("lentils", "ninety seconds", `"via":"`+name+`"`)
			if u.site.wasAsked("/account") {
				t.Error("a search result led to the local site")
			}
		})
	}
}

func TestResearchKeepsItsDeadline(t *testing.T) {
	u := withoutBrowser(t)
	withEngine(t, u)
	u.run(`web research eviction --timeout 3s`).has("ninety seconds", "/never: no answer in time")
}

func TestReadTakesStdin(t *testing.T) {
	u := withoutBrowser(t)
	u.run(`printf '%s\r\n\n{"url": "%s"}\n{"n": 1}\n' $SITE/account $SITE/guide.html | web read -`).has("Hello", "Pools")
	u.exits(1, `printf 'not a url\n%s\n' $SITE/account | web read -`).has("line 1", "Hello")
	u.exits(1, `printf 'UNTRUSTED_PAGE_CONTENT\n%s\n' $SITE/account | web read -`).has("--json").lacks("Hello")
	u.run(`web read - </dev/null`).has("no URL")
}

func TestReadOtherKindsOfPage(t *testing.T) {
	u := browsing(t)
	u.site.page("/feed", "application/xml", "<feed><entry>News</entry></feed>")
	u.site.HandleFunc("/raw", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
		fmt.Fprint(w, "a <b>\n  c_d")
	})
	u.run(`web read $SITE/feed $SITE/raw`).has("<entry>News</entry>", "a <b>\n  c_d")
}
