package web_test

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

const priceSource = `interface Item {
  price: { amount: number };
}

export function total(item: Item): number {
  return item.price.amount;
}

export function checkout() {
  total({} as Item);
}
`

// priceScript is priceSource without its types, and with a line that has no source.
const priceScript = `function total(item) { return item.price.amount; }
function checkout() { total({}); }
checkout();
//# sourceMappingURL=`

// priceMap leads from the script's first line to line 6 of the source, and from its second to line 10.
func priceMap(source, content string) string {
	text, _ := json.Marshal(map[string]any{"version": 3, "sources": []string{source}, "sourcesContent": []string{content}, "mappings": "AAKA;AAIA"})
	return string(text)
}

func inline(sourceMap string) string {
	return "data:application/json;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(sourceMap))
}

// throwing serves a page at /NAME that runs priceScript with a map.
func (s *site) throwing(name, mapURL string) {
	s.page("/"+name, "text/html", `<p>Shop<script src="/assets/`+name+`.js"></script>`)
	s.page("/assets/"+name+".js", "text/javascript", priceScript+mapURL)
}

func TestConsoleLeadsToTheSource(t *testing.T) {
	u := browsing(t)
	u.Write("shop/src/price.ts", "\ufeff"+priceSource)
	u.Write("other/src/price.ts", "export const other = 1;\n")
	u.site.throwing("inline", inline(priceMap("../src/price.ts", priceSource)))
	u.site.throwing("external", "price.map")
	u.site.page("/assets/price.map", "application/json", priceMap("webpack://shop/./src/price.ts", priceSource))
	for _, page := range []string{"inline", "external"} {
		u.run(`web do goto $SITE/` + page + ` :: console --errors` + patient).has(
			"error: Uncaught TypeError: Cannot read properties of undefined (reading 'amount')  shop/src/price.ts:6\n" +
				"  at shop/src/price.ts:6  total\n  at shop/src/price.ts:10  checkout\n  and 1 more frame\n")
	}
	u.run(`web console --json`+patient).has(`"file":"shop/src/price.ts","line":6,"symbol":"total"`, `/assets/external.js","line":3,"mapped":false}`)
	u.run(`web console --json | greppy read -`).has("shop/src/price.ts:5-7  total", "return item.price.amount").lacks("checkout")
	// An error that is caught and logged is placed where it was thrown.
	u.run(`web do js 'try { checkout() } catch (e) { console.warn("failed:", e) }' :: console`).has("warning: failed: TypeError: Cannot read properties of undefined (reading 'amount')  shop/src/price.ts:6")
}

func TestServedFileIsTheSourceOnlyIfItIsTheSame(t *testing.T) {
	u := browsing(t)
	const script = "function greet() {\n  console.log('hello');\n}\ngreet();\n"
	u.Write("static/same.js", script)
	u.Write("static/built.js", "// A comment that the server drops.\n"+script)
	u.site.page("/page", "text/html", `<p>Page<script src="/same.js"></script><script src="/built.js"></script>`)
	u.site.page("/same.js", "text/javascript", script)
	u.site.page("/built.js", "text/javascript", script)
	u.run(`web do goto $SITE/page :: console`+patient).has("log: hello  static/same.js:2  greet\n", "log: hello  "+u.site.URL+"/built.js:2\n")
}

func TestSourceMapsArePageContent(t *testing.T) {
	public := newSite(t)
	u := browsing(t, public.asPublic())
	outside := filepath.Join(t.TempDir(), "price.ts")
	if err := os.WriteFile(outside, []byte(priceSource), 0o600); err != nil {
		t.Fatal(err)
	}
	u.run(`ln -s ` + outside + ` price.ts`)
	u.Write("src/total.ts", priceSource)
	for name, sourceMap := range map[string]string{
		"absolute": priceMap("file://"+outside, priceSource),
		"link":     priceMap("../price.ts", priceSource),
		"broken":   `{"version":3,"sources":[],"mappings":"ACKA"}`,
	} {
		u.site.throwing(name, inline(sourceMap))
		u.run(`web do goto $SITE/` + name + ` :: console --json`).has("TypeError").lacks(`"file"`)
	}
	// A map without the source's text is believed only of a local page.
	for _, s := range []*site{u.site, public} {
		s.throwing("bare", inline(priceMap("../src/total.ts", "")))
	}
	u.run(`web do goto $SITE/bare :: console --json`).has(`"file":"src/total.ts"`)
	u.run(`web do goto ` + public.URL + `/bare :: console --json`).has(`/src/total.ts:6"`).lacks(`"file"`)

	public.throwing("local", u.site.URL+"/private.map")
	u.run(`web do goto `+public.URL+`/local :: console`).has("the source map of", "refused", "/assets/local.js:1")
	if u.site.wasAsked("/private.map") {
		t.Error("a public page's source map was fetched from a local address")
	}
}

func TestLoggedObjects(t *testing.T) {
	u := browsing(t)
	u.run(`web do goto $SITE/account :: js '
		const order = {id: 1, user: {name: "Ada", tags: ["a", {deep: true}]}, get total() { document.title = "Called" }};
		order.self = order;
		console.log("order", order, new Map([["k", new Set([1])]]));
		order.id = 2;
		console.log("%cstyled %s and %o", "color: red", "text", [[1]], 3);
		console.log(Array.from({length: 500}, (_, i) => i))' :: console`+patient+` :: assert --title Account`).
		has(`log: order {id: 1, user: {name: "Ada", tags: ["a", {deep: true}]}, total: [getter], self: [circular]} Map {"k" => Set [1]}`,
			"log: styled text and [[1]] 3", "98, 99, …]")
	u.run(`web do goto $SITE/rendered.html :: js 'alert(1)' :: console`).has("log: starting {n: 1}", "lines are as served")
}

func TestFailedRequestHasItsBody(t *testing.T) {
	u, api := browsing(t), newSite(t)
	for _, s := range []*site{u.site, api} {
		s.HandleFunc("/order", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			http.Error(w, "{\n\"error\": \"no such item\"}", http.StatusUnprocessableEntity)
		})
	}
	u.run(`web do goto $SITE/account :: js '(await fetch("/redirect?to=/order")).status' :: js 'await fetch("` + api.URL + `/order").catch(String)'`)
	u.run(`web network --errors`).has("422 GET "+u.site.URL+"/order fetch\n  | { \"error\": \"no such item\"}\n", "422 GET "+api.URL+"/order fetch net::ERR_FAILED\n  | {")
	u.run(`web network --errors --json`).has(`"body":"{\n\"error\": \"no such item\"}\n"`)
	u.run(`web js 'await fetch("/order").then((r) => r.json())'`).is(`{"error":"no such item"}`)
	u.run(`web do js 'void (document.body.onclick = () => fetch("/order"))' :: click h1` + patient).has("no change").lacks("still")
	u.run(`web do goto $SITE/missing :: network --errors`).has("| 404 page not found")
	u.run(`web network --json`).lacks("not found")
}
