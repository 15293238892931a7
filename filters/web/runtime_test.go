package web_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestSessionsAtOnce(t *testing.T) {
	u := browsing(t, "PASSWORD="+password)
	u.run(`web --session one do ` + fmt.Sprintf(signIn, "ada") + ` & GREPPY_WEB_SESSION=two web do ` + fmt.Sprintf(signIn, "bob") + ` && wait $!`)
	u.run(`web do reload :: extract h1 --session one`).is("Hello, ada")
	u.run(`web do reload :: extract h1 --session two`).is("Hello, bob")
	u.run(`web session list --session two`).has("one  1 tab", "current")
	u.run(`web session close one && web session close two`)
	u.exits(32, `web session close one`)
	u.run(`web do open $SITE/account :: extract h1 --session one; web session close one >&2`).is("Hello, stranger")
}

func TestChainsInOneSessionTakeTurns(t *testing.T) {
	browsing(t).run(`web do open $SITE/rendered.html :: wait id=late :: assert --title Fruit & web do open $SITE/account :: js 'await fetch("/slow")' :: assert --title Account && wait $!`)
}

func TestDefaultSession(t *testing.T) {
	u := withoutBrowser(t)
	name := func(u *user, prefix string) string { return u.run(prefix + ` web status`).capture(`session: (.*)`) }
	names := map[string]bool{name(withoutBrowser(t), ""): true}
	for _, prefix := range []string{"", "mkdir sub && cd sub &&", "CODEX_THREAD_ID=1", "CODEX_THREAD_ID=2", "CLAUDE_CODE_SESSION_ID=1"} {
		names[name(u, prefix)] = true
	}
	if len(names) != 5 {
		t.Errorf("two workspaces and three agents have the sessions %v", names)
	}
}

// processes lists those that name the user's store, as the runtime and all of its browser's do.
func (u *user) processes() (found []string) {
	out, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,args=").Output()
	if err != nil {
		u.t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		if strings.Contains(line, u.dir) {
			found = append(found, line)
		}
	}
	return found
}

func TestRuntimeLeavesNothingBehind(t *testing.T) {
	u := newUser(t, "GREPPY_BROWSER="+needBrowser(t))
	t.Cleanup(func() { u.Run("web", "stop") })
	kill := func(field string) {
		status := u.run(`web status --json`)
		pid, _ := strconv.Atoi(status.capture(`"` + field + `":(\d+)`))
		u.dir = u.run(`ps -ww -o args= -p ` + status.capture(`"pid":(\d+)`)).capture(`run-runtime (.*)`)
		if len(u.processes()) < 3 {
			t.Fatalf("the browser is not among %q", u.processes())
		}
		if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
	}
	gone := func() bool { return len(u.processes()) == 0 }

	u.run(`web open $SITE/account && web doctor`).has("doctor: ok, ", "Chrome/")
	kill("pid")
	eventually(t, "the browser follows its killed runtime", gone)
	u.run(`web status`).has("not running")
	u.exits(32, `web observe`)

	kill("browser_pid")
	eventually(t, "the runtime notices", func() bool { return !strings.Contains(u.run(`web status --json`).Stdout, "browser_pid") })
	u.run(`web open $SITE/account`).has("Hello")
	u.run(`web stop`).has("stopped")
	eventually(t, "stop ends everything", gone)

	u.run(`GREPPY_WEB_IDLE=1s web js 1`)
	eventually(t, "the idle runtime exits", gone)
	u.run(`ls `+u.dir).lacks("browser-", "socket")
}

func TestWithoutBrowser(t *testing.T) {
	u := withoutBrowser(t)
	u.exits(31, `web open $SITE`).has("install")
	u.exits(31, `web doctor`)
	u.run(`web status; web stop; web session`).has("none found", "was not running", "no sessions")
	u.run(`web read $SITE/guide.html`).has("plain HTTP", "# Pools").lacks("Added by a script")
	u.site.page("/latin", "text/html; charset=iso-8859-1", "<p>caf\xe9")
	u.site.page("/image", "image/png", "\x89PNG\r\n\x1a\n\x00")
	u.run(`web read $SITE/latin --json`).has(`"text":"café","via":"http"`)
	u.exits(39, `web read $SITE/image`)
	u.exits(35, `web read $SITE/never --timeout 100ms`)

	u.Write("broken", "#!/bin/sh\necho 'libnss3 is missing' >&2\n")
	u.exits(34, `chmod +x broken; GREPPY_BROWSER=./broken web doctor`).has("libnss3 is missing")
	eventually(t, "the runtime that doctor started has gone", func() bool { return strings.Contains(u.run(`web status`).Stdout, "not running") })
}

func TestUsage(t *testing.T) {
	u := withoutBrowser(t)
	for _, line := range []string{``, `clik a`, `click`, `click a b`, `click a --fields text`, `open a.test :: click a`, `status --limit 0`} {
		u.exits(64, `web `+line)
	}
	u.run(`web --help`).has("extract QUERY", "greppy web do open")
	u.run(`web fill --help`).has("--from-env", "greppy web fill id=password")
	u.run(`greppy help web click`).has("--nth")
}

func TestServiceWorker(t *testing.T) {
	u := browsing(t)
	u.site.page("/worker.js", "text/javascript", `onfetch = (e) => e.respondWith(fetch("/account"))`)
	u.run(`web do goto $SITE/app.html :: js 'await navigator.serviceWorker.register("/worker.js"); await navigator.serviceWorker.ready; 1' :: open $SITE/offline`).has("Hello, stranger")
}
