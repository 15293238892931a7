package article

import (
	"strings"
	"testing"

	"greppy/schema"
)

func TestFrom(t *testing.T) {
	prose := strings.Repeat("<p>"+strings.Repeat("A sentence of the story, which goes on for a while. ", 6)+"</p>", 4)
	for _, c := range []struct{ name, html, want, unwanted string }{
		{"names stay as written", `<p>from_str gives Vec&lt;T&gt;`, "from_str gives Vec<T>", `\`},
		{"a fence inside code", "<pre>```\na\n```</pre>", "````\n```\na\n```\n````", "&"},
		{"line numbers", `<table><tr><td class="linenos"><pre>71</pre></td><td><pre>a = b</pre></td></tr></table>`, "```\na = b\n```", "71"},
		{"code in a cell", "<table><tr><th>Use</th></tr><tr><td><pre>a()\nb()</pre></td></tr></table>", "| `a()`", "```"},
		{"a table without a head", `<table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table>`, "| c | d |", "<"},
		{"a base", `<base href="/v2/"><a href="x">link</a>`, "[link](https://site.test/v2/x)", "docs"},
		{"buttons", `<h2><button>Why?</button></h2><p>Because. <button>Copy</button>`, "## Why?", "Copy"},
		{"clutter", `<div class="sidebar"><a href="/">Subscribe</a></div><div>` + prose + `</div>`, "A sentence", "Subscribe"},
		{"code in what looks like clutter", `<div>` + prose + `</div><div class="sidebar"><pre>make all</pre></div>`, "make all", "<"},
	} {
		got, err := From("https://site.test/docs/", "text/html", c.html)
		if err != nil || !strings.Contains(got.Text, c.want) || strings.Contains(got.Text, c.unwanted) {
			t.Errorf("%s: %v\n%s", c.name, err, got.Text)
		}
	}
}

func TestPassages(t *testing.T) {
	code := "```\n" + strings.Repeat("retry later\n\n# not a heading\n", 60) + "```"
	articles := []*schema.WebDocument{
		{URL: "a", Text: "# Intro\nWelcome [here](https://retry.test/limit)\n\n# Code\n" + code + "\n"},
		{URL: "b", Text: "# Limits\nThe retry limit is five\n"},
	}
	got := Passages("retry limit", articles, 10000, strings.Fields)
	if len(got) != 2 || got[0].URL != "b" || got[0].Text != "# Limits\nThe retry limit is five" || got[1].Text != "# Code\n"+code {
		t.Errorf("got %+v", got)
	}
	if got := Passages("later", articles, 50, strings.Fields); len(got) != 1 || len(got[0].Text) > 50 {
		t.Errorf("with 50 bytes, got %+v", got)
	}
}
