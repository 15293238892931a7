package web_test

import (
	"fmt"
	"testing"
)

// Two loopback servers play the parts: the user's site is local, and the other is declared public.

// reach is a page that asks a site for something in every way that it can, and then says so.
const reach = `<!doctype html><meta name="referrer" content="%[2]s"><title>Reach</title>
<img src="%[1]s/image"><iframe src="%[1]s/frame"></iframe><script src="%[1]s/script"></script>
<img src="/redirect?to=%[1]s/redirected">
<a href="%[1]s/link">Link</a> <a href="%[1]s/popup" target="_blank">Popup</a>
<script>
  const worker = new Worker(URL.createObjectURL(new Blob(['fetch("%[1]s/worker").finally(() => postMessage(0))'])));
  Promise.allSettled([
    fetch("%[1]s/fetch", {mode: "no-cors"}),
    new Promise((done) => new WebSocket("%[1]s/socket".replace("http", "ws")).onclose = done),
    new Promise((done) => worker.onmessage = done),
    new Promise((done) => onload = done),
  ]).then(() => document.title = "Done");
</script>`

var reached = []string{"/image", "/frame", "/script", "/redirected", "/fetch", "/socket", "/worker"}

func TestPublicPageCannotReachLocal(t *testing.T) {
	public := newSite(t)
	u := browsing(t, public.asPublic())
	// The user has the local site open, so the session as a whole may connect to it.
	u.run(`web do open $SITE/account :: tab new`)
	for _, referrer := range []string{"origin", "no-referrer"} {
		public.page("/"+referrer, "text/html", fmt.Sprintf(reach, u.site.URL, referrer))
		u.run(`web do open ` + public.URL + `/` + referrer + ` :: wait --title Done`).has("refused: " + u.site.URL)
		u.exits(36, `web click text=Link`).has("may not lead to a local address")
		u.exits(36, `web do assert --title Done :: click text=Popup`)
	}
	u.exits(36, `web open "`+public.URL+`/redirect?to=$SITE/redirected"`)
	u.exits(36, `web read "`+public.URL+`/redirect?to=$SITE/redirected"`)
	u.exits(36, `web do goto `+public.URL+`/origin :: extract text=Link --fields href --json | web read -`)
	for _, path := range append(reached, "/link", "/popup") {
		if u.site.wasAsked(path) {
			t.Errorf("a public page reached %s", path)
		}
	}
	u.run(`web open $SITE/account`).has("Hello")
}

func TestLocalPageReachesLocal(t *testing.T) {
	public, api := newSite(t), newSite(t)
	u := browsing(t, public.asPublic())
	u.site.page("/reach", "text/html", fmt.Sprintf(reach, api.URL, "no-referrer"))
	u.run(`web do open ` + public.URL + `/account :: open $SITE/reach :: wait --title Done :: click text=Link`).has(api.URL + "/link")
	for _, path := range reached {
		if !api.wasAsked(path) {
			t.Errorf("a local page did not reach %s", path)
		}
	}
}

func TestAddressRulesWithoutBrowser(t *testing.T) {
	public := newSite(t)
	u := withoutBrowser(t, public.asPublic())
	u.Write("page.html", "<p>Private")
	for _, verb := range []string{"open", "read", "tab new"} {
		u.exits(36, `web `+verb+` "file://$PWD/page.html"`).lacks("Private")
	}
	u.exits(36, `web read "`+public.URL+`/redirect?to=$SITE/account"`)
	if u.site.wasAsked("/account") {
		t.Error("a public redirect reached the local site")
	}
	u.run(`web read "$SITE/redirect?to=/account"`).has("Hello")
}
