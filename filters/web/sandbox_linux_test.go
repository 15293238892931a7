package web_test

import (
	"fmt"
	"syscall"
	"testing"

	"greppy/bin/greppy/greppytest"
)

// sandboxed returns a user whose commands each run under bubblewrap.
func sandboxed(t *testing.T, sandbox greppytest.Sandbox, env ...string) *user {
	needBrowser(t)
	u := newUser(t, env...)
	u.Repo = u.In(sandbox)
	return u
}

func TestSessionOutlivesItsSandbox(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true}, "PASSWORD="+password)
	name := u.run(`web open $SITE/login.html`).lacks("restored").ref(`textbox "User"`)
	u.run(`web fill `+name+` bob`).has("loaded the last address again", "is lost when this command ends")
	u.run(`web do fill ` + name + ` ada :: fill id=password --from-env PASSWORD :: click button`).has("Hello, ada").lacks("is lost")
	u.run(`web extract h1`).is("Hello, ada").has("restored 1 cookie and loaded the last address again")
	u.run(`web session list && web session close && web session list`).has("1 tab", "current", "closed", "no sessions")
	u.run(`web do open $SITE/account :: extract h1`).is("Hello, stranger").lacks("restored")
	u.run(`web stop; find $TMPDIR -name '*.json' -o -name 'greppy-command-*'`).has("stopped").lacks("/greppy")
}

func TestRefsOfAChangedPageAreNotRestored(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true})
	u.site.page("/list", "text/html", `<button onclick="this.before(this.cloneNode()); this.innerText = 'Delete'">Add</button>`)
	button := u.run(`web do open $SITE/list :: click button :: observe`).ref(`button "Delete"`)
	u.exits(30, `web click `+button).has("its refs have expired")
}

func TestSecretsAreNotSaved(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true}, "TOKEN=hunter2token")
	u.run(`web do open $SITE/login.html :: fill id=token --from-env TOKEN :: js 'document.cookie = "a=" + token.value; document.cookie = "b=harmless"'`)
	u.run(`find $TMPDIR -type f -exec cat {} +`).has("harmless").lacks("hunter2token")
}

func TestBrowsingWithNothingWritable(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{}, "PASSWORD="+password)
	u.run(`web do `+fmt.Sprintf(signIn, "ada")).has("Hello, ada", "the session ends with this command")
}

func TestBrowsingWithoutUnixSockets(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true, ForbiddenSockets: syscall.AF_UNIX}, "PASSWORD="+password)
	u.exits(31, `mkdir bin && ln -s "$(command -v greppy)" bin && PATH=$PWD/bin web open $SITE/account`).has("forbids Unix sockets", "headless-shell")
	if u.Shell("command -v chromium-headless-shell chrome-headless-shell").Stdout == "" {
		skipWithout(t, "no headless shell")
	}
	u.run(`web do ` + fmt.Sprintf(signIn, "ada")).has("Hello, ada")
}

func TestBrowsingWithoutANetwork(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true, ForbiddenSockets: syscall.AF_INET})
	u.exits(34, `web open $SITE`).has("forbids network sockets", "try: greppy doctor")
}

// Nothing shows this sandbox for what it is, until it has killed a runtime.
func TestKilledRuntimeIsNoticed(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true, HiddenInit: true})
	const inStore = `export GREPPY_STORE_DIR=$TMPDIR/s; `
	u.run(inStore + `web open $SITE/login.html && web status`).lacks("not running")
	u.run(inStore + `web open $SITE/account`).has("was killed")
	u.run(inStore + `web extract h1`).is("Hello, stranger").has("loaded the last address again")
}

func TestFrontEndWorkInASandbox(t *testing.T) {
	u := sandboxed(t, greppytest.Sandbox{Writable: true}, "PASSWORD="+password)
	u.site.offerDownloads()
	u.site.throwing("shop", inline(priceMap("../price.ts", priceSource)))
	u.Write("price.ts", priceSource)
	u.run(`web do ` + fmt.Sprintf(signIn, "ada") + ` :: js 'localStorage.a = 1' :: session save login.json`).has("saved 1 cookie and 1 item").lacks("is lost")
	u.run(`web stop && web session load login.json`).has("local storage is lost when this command ends")
	u.run(`web do open $SITE/account :: extract h1 :: goto $SITE/files :: click id=link`+patient+` :: goto $SITE/shop`).has("Hello, ada", "rows.csv (8 bytes)")
	u.run(`web console --json`+patient+` | greppy read - && cat $(find $TMPDIR -name rows.csv)`).has("price.ts:5-7  total", csv)
}
