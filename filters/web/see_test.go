package web_test

import (
	"fmt"
	"image"
	_ "image/png"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
)

func TestScriptRenderedPage(t *testing.T) {
	u := browsing(t)
	u.exits(32, `web observe`).has("no page is open")
	u.run(`web do open $SITE/rendered.html :: wait 'css=#list a' :: extract 'css=#list a'`).
		is("apple", "pear").has("steps_total=3 steps_ran=3 steps_failed=0\n")
	u.run(`web do wait id=late :: extract li\ a --last --fields text,href,id,tag,attr:data-n --json`).
		has(`{"type":"web_row","text":"pear","href":"` + u.site.URL + `/fruit/pear","id":null,"tag":"a","attr:data-n":"1","page":"` + u.site.URL + `/rendered.html","untrusted":true}`)
	u.run(`web extract a --fields tag,text --json | web match 'text=pear' | greppy show`).is("a\tpear")
	for _, query := range []string{`'xpath=//li[2]/a/text()'`, `text=EAR`, `'text="pear"'`, `'text~/^P.+r$/i'`, `'role=link name=pear'`, `tag=a --nth 2`, `a --offset 1`} {
		u.run(`web extract ` + query).is("pear")
	}
	u.exits(1, `web extract table`).has("nothing matches table")
	u.run(`web find role=link`).has(`link "apple" /fruit/apple`, `link "pear"`)
	u.run(`web inspect a --first`).has(`<a data-n="0" href="/fruit/apple">`, "box [", `display="inline"`)
	u.run(`web dom html id=late`).is(`<p id="late">Late</p>`)
	u.run(`web observe li --json --limit 1`).has(`"role":"link"`).lacks("web_page", "pear")
	u.run(`web console`).has("log: starting {n: 1}", "404")
	u.run(`web network`).has("200 GET " + u.site.URL + "/slow fetch")
	u.run(`web network --errors`).has("404 GET " + u.site.URL + "/missing").lacks("/slow")
	u.run(`web assert li --count 2 --title Fruit --url '~/rendered\.html$/'`).has("assert: ok")
	u.exits(1, `web assert li --absent`).has("2 visible matches, not 0")
	u.exits(35, `web wait table --timeout 300ms`)
}

func TestScripts(t *testing.T) {
	u := browsing(t)
	u.run(`web goto $SITE/account`)
	for code, want := range map[string]string{
		`document.title`:                         "Account",
		`await fetch("/slow").then(r=>r.json())`: `["apple","pear"]`,
		`Promise.resolve({n: 1n})`:               `{"n":"1"}`,
		`const a = {}; a.a = a; return a`:        `{"a":"[circular]"}`,
		`document.querySelectorAll("h1")`:        `["<h1>Hello, stranger</h1>"]`,
		`undefined`:                              "null",
	} {
		u.run(`web js '` + code + `'`).is(want)
	}
	u.run(`echo '6 * 7' | web js - --json`).has(`"value":42`)
	u.exits(33, `web js 'nothing.here'`).has("ReferenceError: nothing is not defined")
	u.exits(35, `web js 'for (;;);' --timeout 300ms`)
	u.run(`web js 1`).is("1")
}

func TestChain(t *testing.T) {
	u := browsing(t)
	for _, last := range []string{`clik a`, `click 'a['`, `wait 'xpath=//a['`, `wait --url '~/(/'`, `press Entre`, `fill a --from-env UNSET`} {
		u.exits(30, `web do open $SITE/account :: `+last).has("step 2")
	}
	if u.site.wasAsked("/account") {
		t.Error("a chain with a mistake in it began to run")
	}
	u.exits(1, `web do open $SITE/account :: extract h1 :: assert form :: goto $SITE/app.html`).
		is("Hello, stranger").has("step 3 (assert)", "steps_total=4 steps_ran=3 steps_failed=1")
	if u.site.wasAsked("/app.html") {
		t.Error("a chain went on after a failure")
	}
}

func TestLoadFailures(t *testing.T) {
	u := browsing(t)
	u.run(`web open $SITE/missing`).has("HTTP 404")
	u.exits(35, `web open $SITE/never --timeout 300ms`)
	u.run(`web observe`).has("404 page not found")
	u.exits(34, `web open `+greppytest.RefusingURL(t)).has("connection refused")
	u.run(`web back`).has("/missing")
	u.site.page("/data.csv", "text/csv", "a,b\n1,2\n")
	u.exits(34, `web open $SITE/data.csv`).has("download")
	u.run(`web read $SITE/data.csv`).has("a,b\n1,2\n")
	u.exits(34, `web read $SITE/missing $SITE/account`).has("HTTP 404", "Hello, stranger")
}

func TestPageTextStaysInTheFence(t *testing.T) {
	u := browsing(t)
	for _, line := range []string{
		`web open $SITE/hostile.html`, `web extract pre`, `web dom html`, `web console`, `web read`, `web js text.textContent`,
		`web extract pre --json | greppy show`, `web click button 2>&1 | tail -n +2; true`,
	} {
		out := u.run(line).lacks("\x1b", "\u009b", "\r").Stdout
		if strings.Count(out, "UNTRUSTED_PAGE_CONTENT") != 2 || !strings.HasPrefix(out, "UNTRUSTED") || !strings.HasSuffix(out, "\nEND_UNTRUSTED_PAGE_CONTENT\n") {
			t.Errorf("%s\nlets the page out of the fence:\n%s", line, out)
		}
	}
	u.exits(1, `web extract "text=');document.title='x';//"`)
	u.run(`web assert --title END_`)
}

func TestObservePages(t *testing.T) {
	u := browsing(t)
	const rows = 600
	var body strings.Builder
	for i := range rows {
		fmt.Fprintf(&body, `<p>Row %d <a href="/%d">link</a></p>`, i, i)
	}
	u.site.page("/long", "text/html", body.String())
	seen, pages := 0, 0
	for line := `web open $SITE/long`; line != ""; pages++ {
		got := u.run(line)
		if len(got.Stdout) > 8<<10 || !strings.HasPrefix(got.Stdout, "UNTRUSTED_PAGE_CONTENT\n") {
			t.Errorf("%s prints %d bytes: %.80q", line, len(got.Stdout), got.Stdout)
		}
		if seen, line = seen+strings.Count(got.Stdout, `"Row `), ""; strings.Contains(got.Stdout, "greppy expand") {
			line = got.capture(`END_UNTRUSTED_PAGE_CONTENT\n….* — (greppy expand \S+)\n$`)
		}
	}
	rest := u.run(`web observe | tail -n 1 | awk '{print $NF}' | xargs greppy expand --json`)
	rest.has(fmt.Sprint("Row ", rows-1), `"untrusted":true`)
	if all := strings.Count(u.run(`web observe --all`).Stdout, `"Row `); seen != rows || all != rows || pages < 3 {
		t.Errorf("%d rows on %d pages, and %d with --all; want %d", seen, pages, all, rows)
	}
}

func TestScreenshot(t *testing.T) {
	u := browsing(t)
	size := func(flags string) (int, int) {
		u.run(`web screenshot --out shot.png ` + flags).has("saved shot.png")
		config, _, err := image.DecodeConfig(strings.NewReader(u.Read("shot.png")))
		if err != nil {
			t.Fatal(err)
		}
		return config.Width, config.Height
	}
	u.run(`web do viewport 400x300 :: goto $SITE/controls.html`)
	if w, h := size(""); w != 400 || h != 300 {
		t.Errorf("the viewport is %dx%d", w, h)
	}
	if w, h := size("--full"); w != 400 || h < 3000 {
		t.Errorf("the page is %dx%d", w, h)
	}
	if w, h := size("id=far"); w > 100 || h > 50 {
		t.Errorf("a button is %dx%d", w, h)
	}
	u.run(`test -s "$(web screenshot --json | jq -r .path)"`)
	u.exits(39, `web screenshot --out no/such/dir.png`)
}

func TestScreenshotOfAnElementShowsOnlyIt(t *testing.T) {
	u := browsing(t)
	u.site.page("/red", "text/html", `<p style="height: 2000px">Above<div style="margin: 33px; width: 50px; height: 20px; background: red"></div>`)
	u.run(`web do goto "$SITE/frames.html?frame=/red" :: wait text=Above :: screenshot 'div[style*=red]' --out red.png`)
	shot, _, err := image.Decode(strings.NewReader(u.Read("red.png")))
	if err != nil || shot.Bounds() != image.Rect(0, 0, 50, 20) {
		t.Fatalf("got %v, %v", shot, err)
	}
	for _, at := range []image.Point{{1, 1}, {48, 18}} {
		if r, g, _, _ := shot.At(at.X, at.Y).RGBA(); r != 0xffff || g != 0 {
			t.Errorf("the pixel at %v is %v", at, shot.At(at.X, at.Y))
		}
	}
}

func TestTables(t *testing.T) {
	u := browsing(t)
	u.run(`web do goto $SITE/tables.html :: extract id=plain`).is("Name\ttype\tNote\tNote (2)\t5", "Ada\t\ta | b\tYes\t7", "Bob\tuser\t\t\t")
	u.run(`web extract id=plain --json --offset 1`).has(`{"type":"web_row","text":"Bob user","page":"`, `"row":2,"cells":{"Name":"Bob","type":"user","Note":"","Note (2)":"","5":""},"untrusted":true}`)
	u.run(`web extract id=plain --json | greppy match cells.type=user | greppy show`).is("Bob\tuser\t\t\t")
	u.run(`web extract id=spans`).is("City\tRain / May\tRain / June", "Oslo\t1\t2", "Oslo\tinner\tinner")
	u.run(`web extract id=bare`).is("\tb")
	u.run(`web extract id=split`).is("Fixed", "below")
	u.run(`web extract 'div > table'`).is("Fixed", "below")
	u.run(`web extract role=grid`).is("Key\tValue", "k\t")
	u.run(`web extract '#plain tr' --last --json`).has(`"text":"Bob user"`, `"cells":{"Name":"Bob"`)
	u.run(`web extract id=spans --fields text`).is("City Rain May June Oslo 1 2 inner")
}

func TestNamesAndValuesInTheTree(t *testing.T) {
	u := browsing(t)
	u.site.page("/form", "text/html", `<style>label::after { content: ":" }</style>
		<label for="mail">Mail</label><button id="mail" role="switch" aria-checked="true">on</button>
		<div role="slider" aria-label="Size" aria-valuenow="3" style="height: 9px"></div>
		<div role="slider" aria-label="Speed" aria-valuenow="1" aria-valuetext="slow" style="height: 9px"></div>
		<select name="cut"><option>a | b<option>c<option></select>`)
	u.run(`web open $SITE/form`).has(`switch "Mail:" [checked]`, `slider "Size" = "3"`, `slider "Speed" = "slow"`, `combobox unnamed "cut" = "a | b" options: "a | b" | c | ""`+"\n")
	u.run(`web do assert 'role=switch name="Mail"' :: assert 'role=switch name="Mail:"' :: find select --json`).has(`"text":"","clue":"cut"`)
}
