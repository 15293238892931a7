package agent_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"greppy/bin/greppy/greppytest"
	script "greppy/filters/agent/gatewaytest"
	"greppy/filters/agent/sandbox"
	"greppy/web/chromium"
)

func TestWritesOutsideTheWorktreeAreRefused(t *testing.T) {
	if t.Parallel(); sandbox.Check() != nil {
		t.Skip(sandbox.Check())
	}
	g := script.Serve(t, func(r *script.Request) script.Reply {
		switch {
		case r.Turn() > 0:
			return done
		case r.Last() == "beside":
			return shell(`echo x > "$CHECKOUT/../beside"`)
		}
		return script.Blocks(
			script.Args("bash-smart", "--", `echo x > "$CHECKOUT/notes.txt"`),
			script.Args("bash-smart", "--", `rm "$CHECKOUT/greet.py"`),
			script.Args("bash-smart", "--", `git -C "$CHECKOUT" branch new`),
			script.Args("bash-smart", "--", `echo x > "$HOME/file"`),
			script.Args("bash-smart", "--", `echo x > node_modules/dep/index.js`),
			script.Args("bash-smart", "--", `echo x > ../../index`),
			script.Args("bash-smart", "--", `mkdir d && echo x > "$TMPDIR/t" && mv "$TMPDIR/t" d/t && echo x > /dev/null`))
	})
	p := newProject(t, g)
	p.sh("mkdir -p node_modules/dep; echo node_modules > .gitignore")
	p.Env = append(p.Env, "CHECKOUT="+p.Dir)
	before := p.state()
	equal(t, p.changed(p.task(0, "task")), "A d/t")
	equal(t, g.Requests()[1].Get("messages.2.content.#.is_error").Raw, "[true,true,true,true,true,true,false]")
	equal(t, p.state(), before)

	p.task(0, "beside")
	p.sh("test ! -e ../beside")
	p.task(0, "beside", "--allow-write", filepath.Dir(p.Dir))
	p.sh("rm ../beside")
	p.task(0, "beside", "--no-sandbox")
	p.sh("rm ../beside")
}

func TestTheKeyGoesOnlyToTheGateway(t *testing.T) {
	t.Parallel()
	const key = "test-key-0123456789"
	g := script.New(t,
		script.Blocks(script.Args("bash-smart", "--", `echo "[$GREPPY_API_KEY$SAME_KEY]"`), script.Args("read-file", "settings"), script.Args("bash-smart", "--", "greppy -p again")),
		script.Fail(400, "invalid_request_error", "no credit on "+key))
	p := newProject(t, g)
	p.Write("settings", "key="+key+"\n")
	p.Env = append(p.Env, "GREPPY_API_KEY="+key, "SAME_KEY="+key)
	got := p.exits(3, "-p", "use "+key, "--json")
	last := g.Requests()[1]
	equal(t, last.Header.Get("X-Api-Key"), key)
	contains(t, last.Last(), "[]", "key=[redacted]", "cannot start another agent")
	stored := p.sh(`find "$GREPPY_STORE_DIR" -type f -exec cat {} +`)
	contains(t, stored, "no credit on")
	equal(t, strings.Contains(got.Stdout+got.Stderr+string(last.Body)+stored, key), false)
}

func TestTheBrowserWorksInside(t *testing.T) {
	if _, err := chromium.Find(); err != nil {
		t.Skip(err)
	}
	t.Parallel()
	greppytest.Binary(t, "greppy-web")
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><body><script>document.body.innerText = "sum " + (40 + 2)</script>`)
	}))
	defer site.Close()
	g := script.New(t, script.Greppy("web", "open", site.URL), script.Greppy("web", "observe"), done)
	newProject(t, g).task(0, "look")
	contains(t, g.Requests()[2].Last(), "sum 42")
}
