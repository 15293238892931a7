package web_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"testing"

	"greppy/bin/greppy/greppytest"
	"greppy/schema/limits"
)

const csv = "a,b\n1,2\n"

func (s *site) offerDownloads() {
	s.page("/files", "text/html", `<a id="link" href="/export">Export</a> <a id="tab" href="/export" target="_blank">Tab</a>
		<a id="named" href="/slow" download="../.profile $(x)">Named</a> <a id="huge" href="/huge">Huge</a> <button id="none">None</button>
		<a id="shown" href="/plain.csv">Shown</a>
		<button id="blob" onclick="setTimeout(() => Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click(), 200)">Blob</button>`)
	s.page("/plain.csv", "text/plain", "a,b\r\n")
	s.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="rows.csv"`)
		_, _ = io.WriteString(w, csv)
	})
	s.HandleFunc("/huge", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Length", strconv.Itoa(limits.WebDownloadBytes+1))
		_, _ = w.Write(make([]byte, 1<<20))
		<-r.Context().Done()
	})
}

func TestDownloads(t *testing.T) {
	u := browsing(t)
	u.site.offerDownloads()
	u.run(`web goto $SITE/files`)
	for id, want := range map[string]struct{ name, content string }{
		"link": {"rows.csv", csv}, "named": {"profile___x_", `["apple", "pear"]`}, "blob": {"made.txt", "made"},
	} {
		got := u.run(`web click id=`+id+patient).has("a download began", "/web/downloads/"+want.name, "("+strconv.Itoa(len(want.content))+" bytes)")
		path := got.capture(`saved (\S+)`)
		content, err := os.ReadFile(path)
		if info, _ := os.Stat(path); err != nil || string(content) != want.content || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %s holds %q: %v", id, path, content, err)
		}
	}
	u.run(`web click id=tab --out tab.csv --json`+patient).has(`"event":"download"`, `"path":"tab.csv","bytes":8`)
	u.run(`web do open $SITE/export --out open.csv :: assert id=link`).has("saved open.csv (8 bytes)")
	u.run(`mkdir in && echo mine > in/rows.csv && web click id=link --out in` + patient + ` && cat in/rows-*.csv in/rows.csv`).has(csv + "mine\n")
	if u.Read("tab.csv") != csv || u.Read("open.csv") != csv {
		t.Error("a file of --out does not hold the download")
	}
	u.exits(37, `web click id=huge --out huge`+patient).has("larger than 256 MiB")
	u.exits(39, `web click id=link --out no/such/folder.csv`).has("there is no folder no/such")
	u.exits(39, `web click id=none --out none.csv --timeout 5s`).has("no download began")
	u.run(`ls`).lacks("huge", "none.csv")

	// A file that the browser would only show is saved too.
	u.run(`web click id=shown --out clicked.csv` + patient + ` && web open $SITE/plain.csv --out opened.csv` + patient)
	if u.Read("clicked.csv") != "a,b\r\n" || u.Read("opened.csv") != "a,b\r\n" {
		t.Error("a file that the browser shows was not saved")
	}
}

func TestPublicPageCannotDownloadFromLocal(t *testing.T) {
	public := newSite(t)
	u := browsing(t, public.asPublic())
	u.site.offerDownloads()
	public.page("/lure", "text/html", `<a download href="/redirect?to=`+u.site.URL+`/export">Get</a>`)
	u.run(`web do open $SITE/files :: open ` + public.URL + `/lure :: click a; true`).has("refused").lacks("saved /")
	if u.site.wasAsked("/export") {
		t.Error("a public page's download reached the local site")
	}
}

func TestSavedSession(t *testing.T) {
	u := browsing(t, "PASSWORD="+password)
	u.exits(32, `web session save login.json`).has("no cookies or local storage")
	u.Write("login.json", "old")
	u.run(`web do ` + fmt.Sprintf(signIn, "lovelace") + ` :: js 'void localStorage.setItem("token", "t0ken")'`)
	u.run(`web do goto $SITE/login.html :: fill id=token --from-env PASSWORD :: js 'void localStorage.setItem("typed", token.value)' :: tab close`)
	u.run(`web session save login.json && ls -l login.json`).has("saved 1 cookie and 1 item of local storage (not 1 more, which hold a secret", "-rw-------").lacks("lovelace", "t0ken")
	u.run(`cat login.json`).has(`"version": 1`).lacks("s3cr")
	u.run(`web session close`)
	u.site.asked.Clear()
	u.run(`web session load login.json --json`).has("loaded 1 cookie and 1 item", `"path":"login.json"`).lacks("lovelace", "t0ken")
	if u.site.wasAsked("/") {
		t.Error("loading a session visited the site")
	}
	u.run(`web do open $SITE/account :: extract h1 :: js localStorage.token`).has("Hello, lovelace", "t0ken")
	u.exits(39, `web session save /dev/stdout`).has("not a regular file").lacks("lovelace")
	u.Write("broken.json", `{"cookies": [{"value": hunter2}]}`)
	u.exits(39, `web do open $SITE/never :: session load broken.json`).has("step 2", "neither a saved session").lacks("hunter2")
	u.exits(39, `web session load missing.json`).has("no such file")
}

// A file of each format must keep loading. Its cookie of the user is HttpOnly.
func TestStoredSessionsLoad(t *testing.T) {
	u := browsing(t)
	for _, name := range []string{"version1.json", "playwright.json"} {
		u.run(`sed "s|http://127.0.0.1:8000|$SITE|" ` + greppytest.ModuleRoot(t) + `/web/login/testdata/` + name + ` > state.json`)
		u.run(`web --session `+name+` do session load state.json :: open $SITE/account :: extract h1 :: js '[localStorage.token, document.cookie]' && web session close `+name).
			has("loaded 2 cookies and 1 item of local storage (1 cookie had expired)", "Hello, ada", `["abc",""]`)
	}
}
