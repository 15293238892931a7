package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"greppy/schema"
)

const signIn = `open $SITE/login.html :: fill text=User %s :: fill id=password --from-env PASSWORD :: click 'role=button name=Sign in'`

func TestLoginForm(t *testing.T) {
	u := browsing(t, "PASSWORD="+password)
	u.run(`web do `+fmt.Sprintf(signIn, "ada")).has("now on another page", `/account "Account"`, `h1 "Hello, ada"`)
	u.run(`web read $SITE/account`).has("# Hello, ada")
	u.run(`web do open $SITE/login.html :: fill id=password typed`).has(`~ @`, `textbox "Password" = "••••"`).lacks("typed")
}

func TestSecretsAppearNowhere(t *testing.T) {
	u := browsing(t)
	u.run(`web goto $SITE/login.html`)
	all := u.run(`echo ` + schema.ShellQuote(password) + ` | web fill id=token --value-stdin`).has("You typed ••••").Stdout
	for _, verb := range []string{
		`observe`, `extract '#token, p' --fields text,value,attr:data-value`, `inspect id=token`, `dom html`, `console`, `network`,
		`read`, `tab`, `js token.value`, `js '[token.value.toUpperCase(), btoa(unescape(encodeURIComponent(token.value)))]'`,
	} {
		all += u.run(`web ` + verb + `; web ` + verb + ` --json`).has("••••").Stdout
	}
	all += u.exits(33, `web js 'throw new Error(token.value)'`).Stderr
	logs, _ := filepath.Glob(filepath.Join(shared.store, "*", "web", "*", "runtime.log"))
	more, _ := filepath.Glob(filepath.Join(shared.store, "*", "web", "*", "browser-*", "log"))
	for _, path := range append(logs, more...) {
		text, _ := os.ReadFile(path)
		all += string(text)
	}
	if strings.Contains(strings.ToLower(all), "s3cr") || strings.Contains(all, "czNjc") {
		t.Errorf("the secret is in:\n%s", all)
	}
}

func TestSinglePageApp(t *testing.T) {
	u := browsing(t)
	entry := u.run(`web open $SITE/app.html`).ref(`textbox "New task"`)
	first := u.run(`web do type ` + entry + ` Milk :: press Enter`).has(`+ "Milk"`).ref(`button "Delete"`)
	u.run(`web do fill ` + entry + ` -- '--Eggs' :: press ` + entry + ` Enter`).has(`+ "--Eggs"`)
	u.exits(30, `web click `+first).has("no longer in the page")
	u.exits(30, `web click text=Delete`).has("matches 2 elements", `button "Delete"`)
	u.run(`web click text=Delete --last`).has(`- "--Eggs"`).lacks("Milk")
	u.run(`web click text=About`).has("the URL changed", `app.html?about "About"`, `+ h1 "About this app"`)
	u.run(`web do back :: wait --title Tasks :: extract '#view p'`).is("Milk Delete")
	u.run(`web do forward :: wait --url '?about' :: fill ` + entry + ` kept`).has(`= "kept"`)
	u.exits(30, `web forward`)
	u.run(`web reload`).has(`app.html?about`)
	u.exits(30, `web fill `+entry+` x`).has("expired")
}

func TestControls(t *testing.T) {
	u := browsing(t)
	u.Write("note.txt", "from a file")
	u.run(`web goto $SITE/controls.html`)
	for _, c := range [][2]string{
		{`fill id=notes $'two\nlines'`, `= "two lines"`},
		{`do type id=notes ' é!' :: press Shift+a :: press Control+a :: js '[notes.value, notes.selectionStart]'`, `["two\nlines é!A",0]`},
		{`do clear id=notes :: js notes.value.length`, "\n0\n"},
		{`do js 'n = 0; notes.onchange = () => n++' :: fill id=notes once :: press Tab :: js '"changes: " + n'`, "changes: 1"},
		{`type id=editor ' two'`, `= "draft two"`},
		{`fill id=editor new`, `= "new"`},
		{`fill id=day 2024-02-29`, `= "2024-02-29"`},
		{`select id=size Large`, `combobox = "Large"`},
		{`check 'text=I agree'`, `"I agree" [checked]`},
		{`check id=agree`, "no change"},
		{`do uncheck id=agree :: js agree.checked`, "false"},
		{`check id=styled`, `"Styled" [checked]`},
		{`do upload id=file note.txt :: wait 'text=from a file' :: extract id=file --fields value`, "note.txt"},
		{`do click id=arm :: click id=slow`, `+ "slow"`},
		{`click id=far --double`, `+ "far"`},
		{`scroll top`, "y 0 of"},
		{`scroll down 120`, "y 120 of"},
		{`hover id=menu`, `link "Item"`},
		{`click text=Item`, `app.html "Tasks"`},
		{`tab list`, `app.html "Tasks" [current]`},
		{`do tab close :: assert --title Controls :: tab new $SITE/account :: tab switch 1`, `"Controls"`},
	} {
		u.run(`web ` + c[0]).has(c[1])
	}
	u.exits(32, `web tab switch 2`)
	u.exits(39, `web upload id=file missing.txt`)
}

func TestRefusedActionsChangeNothing(t *testing.T) {
	u := browsing(t)
	before := u.run(`web open $SITE/controls.html`).Stdout
	for line, why := range map[string]string{
		`fill id=locked y --timeout 2s`: "it is read-only",
		`fill id=off y --timeout 2s`:    "it is disabled",
		`click id=covered --timeout 2s`: `div "Veil"`,
		`click @999`:                    "there is no ref @999",
		`fill id=short long`:            "at most 3 characters",
		`fill id=day tomorrow`:          "does not take that value",
		`fill h1 x`:                     "not a text field",
		`check h1`:                      "not a checkbox",
		`select id=size s l`:            "takes one option",
		`dialog accept`:                 "no dialog is open",
	} {
		u.exits(30, `web `+line).has(why)
	}
	if after := u.run(`web observe`).Stdout; after != before {
		t.Errorf("the page was:\n%sand is:\n%s", before, after)
	}
}

func TestDialogs(t *testing.T) {
	u := browsing(t)
	u.run(`web do goto $SITE/controls.html :: click id=alert`).has("a dialog opened", `alert dialog "Hello"`)
	u.exits(30, `web extract h1`).has("a dialog is open", `alert dialog "Hello"`)
	u.run(`web dialog accept`).has(`+ "alerted"`)
	u.run(`web do click id=confirm :: dialog dismiss :: extract id=log`).is("false").has(`confirm dialog "Sure?"`)
	u.run(`web do click id=prompt :: dialog accept Ada :: extract id=log`).is("Ada")
	u.site.page("/greeting", "text/html", `<script>alert("Early")</script><p>After`)
	u.run(`web do click id=confirm :: open $SITE/greeting`).has(`alert dialog "Early"`)
	u.run(`web read $SITE/greeting`).has("After")
	u.run(`web dialog dismiss`).has(`"After"`)
}

func TestFramesAndShadowRoots(t *testing.T) {
	u, other := browsing(t), newSite(t)
	// Another host as well as another port, which makes it another site.
	frame := strings.Replace(other.URL, "127.0.0.1", "localhost", 1) + "/inner.html"
	page := u.run(`web do goto "$SITE/frames.html?frame=` + frame + `" :: wait id=card :: observe`).has(`frame "Payment"` + "\n @")
	u.run(`web do fill ` + page.ref(`textbox "Card"`) + ` 4242 :: click ` + page.ref(`button "Pay"`)).has(`+ "Paid with 4242"`)
	u.run(`web do fill ` + page.ref(`textbox "Nickname"`) + ` Ace :: click ` + page.ref(`button "Slotted"`)).has(`+ "Ace"`)
	u.run(`web extract input --fields value`).is("Ace", "4242")
}

func TestDrag(t *testing.T) {
	u := browsing(t)
	u.run(`web goto $SITE/drag.html`)
	u.run(`web do drag text=Milk text=Tea`+patient+` :: extract li`).is("Eggs", "Tea", "Milk")
	u.run(`web drag text=Tea text=Eggs` + patient).has("in another order").lacks("no change")
	u.run(`web drag id=volume id=volume --at 80` + patient).has(`slider "Volume" = "8"`)
	for _, zone := range []string{"near", "clipped", "far"} {
		u.run(`web drag id=card id=` + zone + patient).has(`+ "card on ` + zone + `"`)
	}
	u.exits(30, `web drag id=card li`).has("li matches 3 elements", `"Tea"`)
	u.exits(30, `web drag id=card id=unseen --timeout 3s`).has("cannot drag id=unseen: it is not visible")
	u.exits(30, `web drag id=card 'a['`)
	u.exits(64, `web drag id=card id=near --at 120`)
}
